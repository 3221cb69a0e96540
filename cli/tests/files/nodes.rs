//! `pointgate verify` on blobs as nodes, builders and wallets write them.

use crate::{
    support::*,
    verify::{HONEST, outcome},
};
use const_hex::encode_prefixed as hex;
use pointgate_proofs::kzg::{CELL_BYTES, example::Sidecar};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::{env, fs, path::Path};

const VALID: (u64, Vec<String>) = (1, Vec::new());

pub fn hash_of(sidecar: &Sidecar) -> String {
    format!("0x01{}", const_hex::encode(&Sha256::digest(&sidecar.commitment)[1..]))
}

fn bundle(sidecar: &Sidecar) -> Value {
    json!({"blobs": [hex(&sidecar.blob)], "commitments": [hex(&sidecar.commitment)], "proofs": [hex(&sidecar.proofs[0])]})
}

/// An SSZ container with `before` and `after` around the offsets of its variable fields.
fn container(before: &[u8], variable: &[&[u8]], after: &[u8]) -> Vec<u8> {
    let mut bytes = before.to_vec();
    let mut offset = before.len() + 4 * variable.len() + after.len();
    for field in variable {
        bytes.extend((offset as u32).to_le_bytes());
        offset += field.len();
    }
    [&bytes, after, &variable.concat()].concat()
}

#[test]
fn the_hashes_that_a_file_states_or_the_caller_demands_are_checked() {
    let (right, wrong) = (hash_of(&HONEST), format!("0x{}", "01".repeat(32)));
    let mismatch = |location: &str| (1, vec![format!("{location}: hash_mismatch")]);
    let mut object = bundle(&HONEST);
    object["nonce"] = json!("0x0");
    let mut sidecar =
        json!({"blob": object["blobs"][0], "commitment": object["commitments"][0], "proof": object["proofs"][0]});
    for (hash, is_right) in [(&wrong, false), (&right, true)] {
        (object["blobVersionedHashes"], sidecar["versioned_hash"]) = (json!([hash]), json!(hash));
        let expected = |location| if is_right { VALID } else { mismatch(location) };
        assert_eq!(outcome(object.to_string(), &["--wrapper-version=0"]), expected("$.blobs[0]"));
        assert_eq!(outcome(sidecar.to_string(), &[]), expected("$"));
        assert_eq!(outcome(bundle(&HONEST).to_string(), &["--versioned-hashes", hash]), expected("$.blobs[0]"));
    }
    assert!(verify(object.to_string(), &["--wrapper-version=0"]).stdout.contains("it is unsigned"));
    assert_eq!(outcome(object.to_string(), &[]).1, ["$.blobs[0]: not_allowed"]);
    assert_eq!(outcome(sidecar.to_string(), &["--versioned-hashes", &wrong]), mismatch("$"));
    let (twice, once) = (format!("{right}, {right}"), ["--versioned-hashes", &right]);
    assert_eq!(outcome(sidecar.to_string(), &["--versioned-hashes", &twice]).1, [format!("{right}: bad_count")]);
    assert_eq!(outcome(json!([sidecar, sidecar]).to_string(), &once).1, ["$[1]: not_allowed"]);
    object["blobVersionedHashes"] = json!([right, right]);
    assert_eq!(outcome(object.to_string(), &["--wrapper-version=0"]).1, ["$.blobs[0]: bad_count"]);
}

#[test]
fn blobs_without_proofs_are_held_against_their_hashes_in_order() {
    let other = Sidecar::with_blob_proof(2);
    let folder = tempfile::tempdir().unwrap();
    let hashes = folder.path().join("hashes");
    fs::write(&hashes, format!("\u{feff}{:#}\r\n", json!([hash_of(&HONEST), hash_of(&other)]))).unwrap();
    let flags = [&format!("--versioned-hashes=@{}", hashes.display())[..]];
    let answer = json!({"finalized": true, "data": [hex(&HONEST.blob), hex(&other.blob)]}).to_string();
    let run = verify(&answer, &[flags[0], "--json"]);
    let commitments = [&*HONEST, &other].map(|sidecar| json!({"commitment": hex(&sidecar.commitment)}));
    assert_eq!((run.code, &run.json()["results"]), (0, &json!(commitments)));
    verify(&answer, &[]).assert_could_not_check("--versioned-hashes");
    let swapped_in_ssz = [&other.blob[..], &HONEST.blob].concat();
    assert_eq!(outcome(swapped_in_ssz, &flags).1, ["$[0]: hash_mismatch", "$[1]: hash_mismatch"]);
}

#[test]
fn a_sidecar_with_a_placeholder_is_held_against_its_commitment() {
    let other = Sidecar::with_blob_proof(2);
    let sidecar = |blob: &[u8], proof: &str| json!({"blob": hex(blob), "kzg_commitment": hex(&HONEST.commitment), "kzg_proof": proof});
    let (identity, zeros) = (identity(), "00".repeat(48));
    let file = json!([
        sidecar(&HONEST.blob, &identity),
        sidecar(&other.blob, &identity),
        sidecar(&HONEST.blob, &zeros),
        sidecar(&HONEST.blob, &hex(&other.proofs[0])),
    ]);
    let run = verify(file.to_string(), &["--json"]);
    assert_eq!(findings(&run.json()), ["$[1]: equation_false", "$[3]: equation_false"]);
    assert!(run.stdout.contains("the 3 with a placeholder"), "{}", run.stdout);
    let mut bundle = bundle(&HONEST);
    bundle["proofs"] = json!([identity]);
    assert_eq!(outcome(bundle.to_string(), &[]).1, ["$.blobs[0]: equation_false"]);
}

#[test]
fn submissions_and_blocks_list_what_was_not_checked() {
    for (sidecar, code) in [(HONEST.clone(), 0), (HONEST.clone().forged(), 1)] {
        let bundle = bundle(&sidecar);
        let signature = "00".repeat(96);
        let submission =
            json!({"message": {}, "execution_payload": {}, "blobs_bundle": bundle, "signature": signature});
        let run = verify(submission.to_string(), &[]);
        assert!(
            run.code == code && run.stdout.contains("$.execution_payload, $.message, $.signature\n"),
            "{}",
            run.stdout
        );
        let block = json!({
            "signed_block": {"message": {"body": {"blob_kzg_commitments": bundle["commitments"]}}, "signature": signature},
            "kzg_proofs": bundle["proofs"],
            "blobs": bundle["blobs"],
        });
        let run = verify(block.to_string(), &[]);
        assert!(run.code == code && run.stdout.contains("the block's signature"), "{}", run.stdout);
    }
}

#[test]
fn ssz_is_read_if_its_offsets_cover_the_file() {
    let honest = Sidecar::with_cell_proofs(1);
    for (is_honest, proof) in [(true, &HONEST.proofs[0]), (false, &honest.proofs[0])] {
        let bundle = container(&[], &[&HONEST.commitment, proof, &HONEST.blob], &[]);
        let cell = [
            &honest.blob[5 * CELL_BYTES..][..CELL_BYTES],
            &honest.commitment,
            &honest.proofs[4 + usize::from(is_honest)],
        ];
        let column = container(&5u64.to_le_bytes(), &cell, &[7; 208 + 4 * 32]);
        for (file, location) in [
            (container(&[7; 236], &[&[7; 600], &bundle], &[7; 96]), "$.blobs_bundle.blobs[0]"),
            (container(&[7; 236], &[&[7; 600], &bundle, &[]], &[7; 96]), "$.blobs_bundle.blobs[0]"),
            (bundle, "$.blobs[0]"),
            ([&[0; 8], &HONEST.blob[..], &HONEST.commitment, proof, &[7; 208 + 17 * 32]].concat(), "$[0]"),
            (container(&[], &[&column], &[]), "$[0].column[0]"),
            (column, "$.column[0]"),
        ] {
            let named = Vec::from_iter((!is_honest).then(|| format!("{location}: equation_false")));
            assert_eq!(outcome(&file, &[]), (1, named));
            verify(&file[..file.len() - 1], &[]).assert_could_not_check("none of these");
        }
    }
    let of_gloas = container(&[0; 8], &[&[0; CELL_BYTES], &honest.proofs[0]], &[7; 40]);
    verify(of_gloas, &[]).assert_could_not_check("from Gloas on");
    verify(container(&[], &[&[], &[], &[]], &[]), &[]).assert_could_not_check("its list is empty");
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn the_files_of_relays_and_nodes_are_valid() {
    let folder =
        Path::new(&env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set")).join("nodes");
    for name in ["submitBlockPayloadElectra.json.gz", "submitBlockPayloadFulu.ssz.gz", "test_blobs_bundle.ssz"] {
        let run = run_subcommand("verify", &[folder.join(name).to_str().unwrap()], b"");
        assert_eq!(run.code, 0, "{name}: {}{}", run.stdout, run.stderr);
    }
}

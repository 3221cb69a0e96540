//! `pointgate verify` and `pointgate example`, on blob transactions, bundles and sidecars.

use crate::{remote::Service, support::*};
use const_hex::encode_prefixed as hex;
use pointgate_proofs::kzg::{
    CELL_BYTES,
    example::{Sidecar, transaction},
};
use serde_json::{Value, json};
use std::{fs, path::PathBuf, sync::LazyLock};

pub static HONEST: LazyLock<Sidecar> = LazyLock::new(|| Sidecar::with_blob_proof(1));

/// The number of items and the findings, from a run whose exit code agrees with them.
#[track_caller]
pub fn outcome(file: impl AsRef<[u8]>, flags: &[&str]) -> (u64, Vec<String>) {
    let run = verify(file, &[flags, &["--json"]].concat());
    let report = run.json();
    assert_eq!((run.code == 0, &report["valid"]), (findings(&report).is_empty(), &json!(run.code == 0)));
    (report["count"].as_u64().unwrap(), findings(&report))
}

fn example(arguments: &[&str]) -> Vec<u8> {
    pointgate().arg("example").args(arguments).output().unwrap().stdout
}

fn honest_and_forged() -> [String; 2] {
    let honest = Sidecar::with_cell_proofs(1);
    [honest.clone(), honest.forged()].map(|sidecar| hex(transaction(&[sidecar])))
}

fn sidecars() -> Value {
    let in_json = |it: &Sidecar| json!({"blob": hex(&it.blob), "kzg_commitment": hex(&it.commitment), "kzg_proof": hex(&it.proofs[0])});
    let mut sidecars = [&*HONEST, &*HONEST, &HONEST.clone().forged()].map(in_json);
    sidecars[0]["kzg_proof"] = json!("0xoops");
    json!({ "data": sidecars })
}

fn columns() -> Value {
    let blobs = [1, 2].map(Sidecar::with_cell_proofs);
    let column = |index: usize| {
        json!({
            "index": index.to_string(),
            "column": blobs.each_ref().map(|it| hex(&it.blob[index * CELL_BYTES..][..CELL_BYTES])),
            "kzg_commitments": blobs.each_ref().map(|it| hex(&it.commitment)),
            "kzg_proofs": blobs.each_ref().map(|it| hex(&it.proofs[index])),
        })
    };
    let mut columns = [0, 63].map(column);
    columns[1]["kzg_proofs"][1] = columns[0]["kzg_proofs"][1].clone();
    json!({"version": "fulu", "data": columns})
}

#[test]
fn the_examples_verify_unless_they_are_forged() {
    let run = verify(example(&["blob-transaction", "--blobs=1"]), &[]);
    assert!(run.code == 0 && run.stdout.ends_with("\nOK: 1 valid transaction\n"), "{}", run.stdout);
    let forged = example(&["blob-transaction", "--blobs=2", "--wrapper-version=0", "--forge", "--binary"]);
    assert_eq!(outcome(&forged, &["--wrapper-version=0"]).1, ["transaction: equation_false"]);
    for rules in [&[][..], &["--max-blobs=1", "--wrapper-version=0"]] {
        let run = verify(&forged, rules);
        assert!(run.code == 1 && run.stdout.contains(": not_allowed"), "{}", run.stdout);
    }
    for version in ["--wrapper-version=0", "--wrapper-version=1"] {
        let bundle = example(&["blob-bundle", "--blobs=2", "--forge", version]);
        assert_eq!(outcome(&bundle, &[]), (2, vec!["$.blobs[1]: equation_false".into()]));
        verify(&bundle, &["--max-blobs=1"]).assert_could_not_check("--max-blobs does not apply");
    }
}

#[test]
fn a_transaction_is_read_however_it_was_saved() {
    let [honest, forged] = honest_and_forged();
    let wrapped: Vec<_> = honest.as_bytes()[2..].chunks(60).collect();
    let in_utf_16 = format!("\u{feff}{honest}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        format!("\u{feff}# from the pool\r\n\r\n  {}  \r\n", honest.to_uppercase()).into_bytes(),
        json!(honest).to_string().into_bytes(),
        json!({"method": "eth_sendRawTransaction", "params": [honest]}).to_string().into_bytes(),
        json!([{"method": "eth_sendRawTransactionSync", "params": [honest, 5000]}]).to_string().into_bytes(),
        json!({"id": 1, "result": honest}).to_string().into_bytes(),
        json!({"id": 1, "result": {"raw": honest}}).to_string().into_bytes(),
        wrapped.join(&b'\n'),
        in_utf_16,
    ] {
        assert_eq!(outcome(file, &[]), (1, Vec::new()));
    }
    let (count, named) = outcome(format!("{honest}\n\noops\n{forged}\n0x02c0"), &[]);
    assert_eq!((count, named.join("; ")), (4, "line 3: bad_hex; line 4: equation_false; line 5: bad_encoding".into()));
    assert_eq!(outcome(json!([null, honest, forged]).to_string(), &[]).1, ["$[0]: bad_hex", "$[2]: equation_false"]);
}

#[test]
fn sidecars_are_named_by_their_place() {
    assert_eq!(outcome(sidecars().to_string(), &[]).1, ["$.data[0]: bad_hex", "$.data[2]: equation_false"]);
    assert_eq!(outcome(columns().to_string(), &[]), (4, vec!["$.data[1].column[1]: equation_false".into()]));
}

#[test]
fn a_file_that_is_not_wholly_understood_gets_no_verdict() {
    for (file, cause) in [
        (" \n", "it is empty"),
        (&order_three(), "use `pointgate check`"),
        (r#"{"blobs": ["#, "JSON is truncated"),
        (r#"{"blobs": [], "Blobs": []}"#, "occurs twice"),
        (r#"{"blobs": [], "blob": ""}"#, "or blob sidecars"),
        (r#"{"blob": "", "data": {"blobs": [], "commitments": [], "proofs": []}}"#, "more than one payload"),
        (r#"{"blobs": [""], "commitments": [""], "proofs": ["", ""]}"#, "1 or 128 proofs"),
        (r#"{"blobs": [], "commitments": [], "proofs": [""]}"#, "1 or 128 proofs"),
        (r#"{"result": [{"blob": "", "proof": ""}]}"#, "engine_getBlobs"),
        (r#"[{"blob": "", "kzg_commitment": "", "kzg_proof": ""}, {}]"#, "$[1] has no member"),
        (r#"{"index": 1, "column": [""], "kzg_commitments": [], "kzg_proofs": [""]}"#, "as many of each"),
        ("// saved\n{\"blobs\": []}", "remove the text before line 2"),
        ("[]", "its list is empty"),
        (r#"{"version": "fulu", "data": []}"#, "its list is empty"),
        (r#"{"id": 1, "error": {"code": -32000}}"#, "an error answer"),
        (r#"{"index": 1, "column": [""], "kzg_proofs": [""]}"#, "from Gloas on"),
        (r#"{"index": -1, "column": []}"#, "not a whole number"),
    ] {
        verify(file, &[]).assert_could_not_check(cause);
    }
}

#[test]
fn no_flag_is_dropped_whatever_the_file() {
    let proofs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/proofs");
    let [key, inputs] = ["g16.key.json", "g16.public.json"].map(|name| format!("{proofs}/{name}"));
    let word = &"01".repeat(32)[..];
    let flags = [
        ("key", &key[..]),
        ("inputs", &inputs),
        ("encoding", "evm"),
        ("commitment-hash", "sha256"),
        ("program-key", word),
        ("image-id", word),
        ("release", "6.1"),
        ("vk-root", word),
        ("control-root", word),
        ("bn254-control-id", word),
        ("network", "mainnet"),
        ("chain-id", "1"),
        ("max-blobs", "6"),
        ("wrapper-version", "1"),
        ("versioned-hashes", word),
        ("kind", "sp1"),
    ];
    let files = [
        (r#"["0x03f9ffff"]"#, &["chain-id", "max-blobs", "wrapper-version"][..]),
        (r#"{"blobs": [""], "commitments": [""], "proofs": [""]}"#, &["versioned-hashes"]),
        (r#"{"blob": "", "kzg_commitment": "", "kzg_proof": ""}"#, &["versioned-hashes"]),
        (r#"{"index": 1, "column": [""], "kzg_commitments": [""], "kzg_proofs": [""]}"#, &[]),
        (include_str!("deposit_data.json"), &["network"]),
    ];
    for (file, applying) in files {
        assert_eq!(verify(file, &[]).code, 1, "{file}");
        for (flag, value) in flags.iter().filter(|(flag, _)| !applying.contains(flag)) {
            verify(file, &[&format!("--{flag}={value}")]).assert_could_not_check(&format!("--{flag} "));
        }
    }
}

#[test]
fn the_json_report_is_safe_on_a_terminal() {
    let run = verify("{\"\u{9b}\u{202e}\": [], \"blob\": \"\", \"commitment\": \"\", \"proof\": \"\"}", &["--json"]);
    assert!(run.code == 1 && run.stdout.is_ascii() && run.stdout.contains("202e"), "{}", run.stdout);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("\u{9b}\u{202e}");
    fs::write(&path, include_str!("deposit_data.json")).unwrap();
    let run = run_subcommand("verify", &[path.to_str().unwrap(), "--json"], b"");
    assert!(run.stdout.is_ascii() && run.json()["file"] == path.to_str().unwrap(), "{}", run.stdout);
}

#[test]
fn several_files_each_get_a_report_and_the_worst_decides() {
    let folder = tempfile::tempdir().unwrap();
    let [honest, forged, missing] = ["a", "b", "c"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    for (path, text) in [&honest, &forged].into_iter().zip(honest_and_forged()) {
        fs::write(path, text).unwrap();
    }
    let run = run_subcommand("verify", &[&forged, &honest, "--quiet"], b"");
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    let run = run_subcommand("verify", &[&missing, &forged, &honest, "--json"], b"");
    let verdicts: Vec<_> = run.stdout.lines().map(|line| line.parse::<Value>().unwrap()["valid"].clone()).collect();
    assert_eq!((run.code, verdicts), (2, vec![json!(false), json!(false), json!(true)]));
}

#[test]
fn a_service_gives_the_same_report_even_one_blob_at_a_time() {
    let service = Service::start(&["--max-request-bytes=300KiB"]);
    let url = format!("http://{}", service.address);
    for file in [honest_and_forged().join("\n"), sidecars().to_string(), columns().to_string()] {
        let here = verify(&file, &["--json"]);
        let there = verify(&file, &["--json", "--server", &url]);
        assert_eq!((1, here.json()), (there.code, there.json()));
    }
    let [honest, _] = honest_and_forged();
    assert_eq!(outcome(honest, &["--server", &url, "--wrapper-version=0"]).1, ["line 1: not_allowed"]);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn real_files_get_their_verdicts() {
    let public = PathBuf::from(std::env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is set"));
    let path = |name: &str| public.join(name).to_str().unwrap().to_owned();
    for (file, code) in [
        ("other-tools/beacon-api/blob_sidecars_goerli.json", 0),
        ("engine-api/blobs_bundle_v1.json", 1),
        ("engine-api/blobs_bundle_v2.json", 1),
        ("proofs/blob-tx/v0-0.bin", 1),
        ("proofs/blob-tx/v1-7.bin", 1),
        ("proofs/blob-tx/v1-invalid-proof.bin", 1),
    ] {
        assert_eq!(run_subcommand("verify", &[&path(file)], b"").code, code, "{file}");
    }
    for (file, rule) in [("v0-0.bin", "--wrapper-version=0"), ("v1-7.bin", "--max-blobs=7")] {
        assert_eq!(run_subcommand("verify", &[&path(&format!("proofs/blob-tx/{file}")), rule], b"").code, 0, "{file}");
    }
    let under = |setup| run_subcommand("verify", &[&path("proofs/blob-tx/v1-1.bin"), "--kzg-setup", &path(setup)], b"");
    assert_eq!(under("kzg-setup/trusted_setup.txt").code, 0);
    assert_eq!(under("kzg-setup/trusted_setup_4096.json").code, 0);
    under("kzg-setup/trusted_setup_two_blocks.txt").assert_could_not_check("no monomial G1 block");
}

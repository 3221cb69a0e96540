//! A member that a file's writer adds or leaves out must neither switch off a check, nor make a true item false.

use crate::{support::*, verify::HONEST};
use const_hex::encode_prefixed as hex;
use pointgate_core::typed::Bn254;
use pointgate_proofs::snark::{Protocol, example::Setup};
use serde_json::{Value, json};

fn with(object: &Value, more: Value) -> String {
    let mut object = object.as_object().unwrap().clone();
    object.extend(more.as_object().unwrap().clone());
    json!(object).to_string()
}

#[test]
fn a_blocks_commitments_are_the_ones_that_count() {
    let body = |commitment: String| json!({"blob_kzg_commitments": [commitment]});
    let [honest, bad] = [hex(&HONEST.commitment), order_three()].map(body);
    let blobs = json!({"blobs": [hex(&HONEST.blob)], "kzg_proofs": [hex(&HONEST.proofs[0])]});
    assert_eq!(verify(with(&blobs, json!({"block": {"body": honest}})), &[]).code, 0);
    assert_eq!(verify(with(&blobs, json!({"block": {"body": bad}, "nonce": null})), &[]).code, 1);
    let beside = json!({"block": {"body": bad}, "nonce": null, "commitments": [hex(&HONEST.commitment)]});
    verify(with(&blobs, beside), &[]).assert_could_not_check("beside those of its block");
    let two_bodies = json!({"signed_block": {"message": {"body": honest}, "body": bad}});
    verify(with(&blobs, two_bodies), &[]).assert_could_not_check("could be the body");
}

#[test]
fn whatever_stands_beside_a_transaction_is_held_against_it() {
    let answers: [Value; 5] = serde_json::from_str(include_str!("signed_transactions.json")).unwrap();
    let (raw, object) = (json!({"raw": answers[2]["raw"]}), &answers[2]["tx"]);
    let run = |file: String| verify(file, &["--chain-id=10"]);
    assert_eq!([run(raw.to_string()).code, run(with(object, json!({"tx": object}))).code], [0, 0]);
    for part in ["chainId", "to", "value", "input", "r", "commitments", "authorizationList"] {
        run(with(&raw, json!({part: "0x05"}))).assert_could_not_check("has no member");
    }
    assert_eq!(run(with(object, json!({"tx": answers[1]["tx"]}))).code, 1);
    run(with(object, json!({"v": "0x1b", "yParity": null}))).assert_could_not_check("must be 0 or 1");
}

#[test]
fn what_a_proof_holds_beside_its_own_members_is_named() {
    let key_file = tempfile::NamedTempFile::new().unwrap();
    let key = format!("--key={}", key_file.path().display());
    for protocol in Protocol::ALL {
        let setup = Setup::<Bn254>::new(*protocol, 1, 1);
        std::fs::write(&key_file, setup.snarkjs_key().to_string()).unwrap();
        let example = setup.proof(0);
        let (proof, inputs): (Value, _) = (example.json.parse().unwrap(), example.inputs);
        let run = |file: String| verify(file, &[&key]);
        let plain = run(with(&proof, json!({"publicSignals": inputs})));
        assert!(plain.code == 0 && !plain.stdout.contains("the rest of the file"), "{}", plain.stdout);
        let bare = run(with(&proof, json!({"publicSignals": inputs, "other": proof})));
        assert!(bare.stdout.contains("the rest of the file: $.other"), "{}", bare.stdout);
        let inner: Value = with(&proof, json!({"publicSignals": ["9"]})).parse().unwrap();
        let wrapped = run(json!({"proof": inner, "publicSignals": inputs}).to_string());
        assert!(wrapped.stdout.contains("the rest of the file: $.proof.publicSignals"), "{}", wrapped.stdout);
        if let Some(points) = proof.get("polynomials") {
            let more: Value = with(points, json!({"X": points["C1"]})).parse().unwrap();
            let nested = run(with(&proof, json!({"publicSignals": inputs, "polynomials": more})));
            assert!(nested.stdout.contains("the rest of the file: $.polynomials.X"), "{}", nested.stdout);
        }
        if let Some([x, y, _]) = proof["pi_a"].as_array().map(Vec::as_slice) {
            run(with(&proof, json!({"publicSignals": inputs, "pi_a": [x, y]}))).assert_unsupported("add z = 1");
        }
    }
}

#[test]
fn an_optional_member_that_is_null_is_absent() {
    let [deposit, _]: [Value; 2] = serde_json::from_str(include_str!("deposit_data.json")).unwrap();
    assert_eq!(verify(with(&deposit, json!({"fork_version": null})), &["--network=hoodi"]).code, 0);
    let sidecar =
        json!({"blob": hex(&HONEST.blob), "commitment": hex(&HONEST.commitment), "proof": hex(&HONEST.proofs[0])});
    assert_eq!(verify(with(&sidecar, json!({"versioned_hash": null})), &[]).code, 0);
}

#[test]
fn check_sees_through_a_deposit_with_a_slot_and_a_key_in_an_object() {
    let [deposit, _]: [Value; 2] = serde_json::from_str(include_str!("deposit_data.json")).unwrap();
    let unsigned = json!({"signature": format!("c0{}", "00".repeat(95)), "slot": "1"});
    assert_eq!(check(with(&deposit, unsigned), &[]).code, 1);
    assert_eq!(check(json!([{"pubkey": deposit["pubkey"]}, {"pubkey": {"x": 1}}]).to_string(), &[]).code, 2);
}

#[test]
fn no_member_beside_a_signature_loosens_its_check() {
    let [deposit, _]: [Value; 2] = serde_json::from_str(include_str!("deposit_data.json")).unwrap();
    let bare = json!({"pubkey": deposit["pubkey"], "withdrawal_credentials": "00".repeat(32), "amount": "1"});
    assert_eq!(check(with(&bare, json!({"signature": deposit["signature"]})), &[]).code, 0);
    for disguise in [
        json!({"signature": format!("c0{}", "00".repeat(95)), "slot": "0"}),
        json!({"signature": deposit["pubkey"], "round": 1}),
        json!({"signature": "0x00", "round": 1}),
        json!({"signature": null, "blob_cells": [], "proofs": []}),
    ] {
        assert_eq!(check(with(&bare, disguise.clone()), &[]).code, 1, "{disguise}");
    }
    let beacons =
        |second: Value| json!([{"round": 1, "signature": deposit["signature"]}, {"round": 2, "signature": second}]);
    assert_eq!(check(beacons(deposit["pubkey"].clone()).to_string(), &[]).code, 0);
    for damaged in [json!(null), json!(""), json!("abcd"), json!("forged"), json!("11".repeat(32))] {
        assert_eq!(check(beacons(damaged.clone()).to_string(), &[]).code, 2, "{damaged}");
    }
}

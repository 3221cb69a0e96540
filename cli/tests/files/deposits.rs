//! `pointgate verify` on deposit files. `deposit_data.json` holds two deposits for Hoodi, signed with py_ecc by keys
//! that are not secret.

use crate::{remote::Service, support::*};
use serde_json::{Value, json};
use std::{env, fs, path::Path};

const FILE: &str = include_str!("deposit_data.json");
const ON_HOODI: [&str; 3] = ["--json", "--network", "hoodi"];
const ROOTS: [&str; 2] = ["deposit_message_root", "deposit_data_root"];

fn entries() -> [Value; 2] {
    serde_json::from_str(FILE).unwrap()
}

fn with(entry: &Value, field: &str, value: impl Into<Value>) -> Value {
    let mut entry = entry.clone();
    entry[field] = value.into();
    entry
}

fn without(entry: &Value, fields: &[&str]) -> Value {
    let mut entry = entry.clone();
    entry.as_object_mut().unwrap().retain(|field, _| !fields.contains(&field.as_str()));
    entry
}

/// Each invalid deposit as "location: reason field".
fn faults(report: &Value) -> Vec<String> {
    let fields = report["invalid"].as_array().unwrap().iter().map(|entry| entry["field"].as_str().unwrap_or_default());
    findings(report).iter().zip(fields).map(|(finding, field)| format!("{finding} {field}").trim().into()).collect()
}

fn warnings(report: &Value) -> Vec<&str> {
    report["warnings"].as_array().into_iter().flatten().map(|warning| warning["code"].as_str().unwrap()).collect()
}

#[test]
fn every_changed_field_is_named_here_and_through_a_service() {
    let [first, second] = entries();
    let [bare_first, bare_second] = [&first, &second].map(|entry| without(entry, &ROOTS));
    let file = json!([
        first,
        with(&first, "amount", 31_000_000_000u64),
        with(&first, "withdrawal_credentials", "00".repeat(32)),
        with(&first, "signature", second["signature"].clone()),
        with(&bare_second, "signature", first["signature"].clone()),
        with(&first, "fork_version", "00000000"),
        with(&first, "network_name", "mainnet"),
        with(&bare_first, "pubkey", identity()),
        with(&first, "deposit_data_root", "oops"),
    ]);
    let expected = [
        "$[1]: hash_mismatch deposit_message_root",
        "$[2]: hash_mismatch deposit_message_root",
        "$[3]: hash_mismatch deposit_data_root",
        "$[4]: equation_false",
        "$[5]: not_allowed fork_version",
        "$[6]: not_allowed network_name",
        "$[7]: identity pubkey",
        "$[8]: bad_hex deposit_data_root",
    ];
    let here = verify(file.to_string(), &ON_HOODI);
    assert_eq!((here.code, &here.json()["count"]), (1, &json!(9)));
    assert_eq!(faults(&here.json()), expected);

    let service = Service::start(&[]);
    let url = format!("http://{}", service.address);
    let there = verify(file.to_string(), &[&ON_HOODI[..], &["--server", &url]].concat());
    assert_eq!((there.code, there.json()), (1, here.json()));
}

#[test]
fn the_network_is_the_flags_or_else_the_one_that_the_file_states() {
    for network in ["hoodi", "Hoodi", "0x10000910"] {
        let run = verify(FILE, &["--json", "--network", network]);
        assert_eq!((run.code, warnings(&run.json())), (0, vec![]));
    }
    let unasked = verify(FILE, &["--json"]);
    let elsewhere = verify(FILE, &["--json", "--network", "mainnet"]);
    assert_eq!((unasked.code, faults(&unasked.json())), (1, faults(&elsewhere.json())));
    assert_eq!(faults(&elsewhere.json()), ["$[0]: not_allowed fork_version", "$[1]: not_allowed fork_version"]);

    let [first, second] = entries();
    let misnamed = with(&first, "network_name", "mainnet").to_string();
    assert_eq!(faults(&verify(misnamed, &["--json"]).json()), ["$: not_allowed network_name"]);
    let silent = without(&first, &["fork_version", "network_name"]).to_string();
    verify(&silent, &[]).assert_could_not_check("states no network");
    assert_eq!(verify(&silent, &ON_HOODI).code, 0);
    assert_eq!(faults(&verify(&silent, &["--json", "--network", "mainnet"]).json()), ["$: equation_false"]);
    let mixed = json!([first, with(&second, "fork_version", "00000000")]);
    verify(mixed.to_string(), &[]).assert_could_not_check("for hoodi and for mainnet");
    verify(FILE, &["--network", "hodi"]).assert_could_not_check("holesky, hoodi");
}

#[test]
fn files_are_read_as_tools_and_editors_write_them() {
    let [first, _] = entries();
    let mut from_a_node = with(&without(&first, &["fork_version", "network_name"]), "amount", "32000000000");
    for field in ["pubkey", "withdrawal_credentials", "signature"].iter().chain(&ROOTS) {
        from_a_node[field] = format!("0x{}", first[field].as_str().unwrap().to_uppercase()).into();
    }
    let from_notepad = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
    for (file, count) in [(json!({"data": [from_a_node]}).to_string(), 1), (from_notepad, 2)] {
        let run = verify(file, &ON_HOODI);
        assert_eq!((run.code, &run.json()["count"]), (0, &json!(count)));
    }
}

#[test]
fn an_entry_that_cannot_be_read_is_never_passed_over() {
    let [first, second] = entries();
    let cases = [
        (without(&second, &["signature"]), "$[1] has no member signature"),
        (with(&second, "amount", 32.5), "$[1].amount is not a whole number"),
        (json!(null), "$[1] has no member pubkey"),
    ];
    for (entry, cause) in cases {
        verify(json!([first, entry]).to_string(), &ON_HOODI).assert_could_not_check(cause);
    }
}

#[test]
fn deposits_that_would_lose_money_are_invalid() {
    let [first, second] = entries();
    let small = with(&without(&second, &ROOTS), "amount", 32);
    let run = verify(json!([first, small, first]).to_string(), &ON_HOODI);
    assert_eq!(faults(&run.json()), ["$[1]: not_allowed amount", "$[2]: not_allowed pubkey"]);
    let waived = verify(json!([first, first]).to_string(), &["--json", "--allow=repeated_key, not_mainnet"]);
    assert_eq!((waived.code, warnings(&waived.json())), (0, vec!["not_mainnet", "repeated_key"]));

    let cases = [
        (include_str!("deposits/gnosis.json"), &["--network", "gnosis"][..], None),
        (include_str!("deposits/gnosis-signed-for-mainnet.json"), &[], Some("network_name")),
        (include_str!("deposits/address-left-aligned.json"), &["--network", "mainnet"], Some("withdrawal_credentials")),
        (include_str!("deposits/4096-ether.json"), &[], Some("amount")),
    ];
    for (file, flags, field) in cases {
        let run = verify(file, &[flags, &["--json"]].concat());
        let expected = Vec::from_iter(field.map(|field| format!("$[0]: not_allowed {field}")));
        assert_eq!((run.code, faults(&run.json())), (i32::from(field.is_some()), expected));
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_deposit_files_are_valid_on_their_own_network_only() {
    let folder = env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set");
    for (path, network, count) in [("validators", "mainnet", 3), ("more/validators", "holesky", 2)] {
        let file = fs::read(Path::new(&folder).join(path).join("deposit_data.json")).unwrap();
        let run = verify(&file, &["--json", "--network", network]);
        assert_eq!((run.code, &run.json()["count"]), (0, &json!(count)));
        assert_eq!(verify(&file, &[]).code, i32::from(network != "mainnet"));
        assert_eq!(verify(&file, &ON_HOODI).json()["invalid_count"], count);
    }
}

//! Other projects' vectors: each alone, and each suite's scattered through one large batch, on every back end.

use super::peer::{Case, MIN_PK, Peer};
use super::{Verdict, verdicts, verify};
use crate::support::{backends, hex, list, public_json, seeded};
use pointgate_core::Group;
use pointgate_proofs::Verifier;
use rand::seq::SliceRandom;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::slice;

const BATCH: usize = 600;

/// The cases of a file, and of its namesake in `more`.
fn cases_of(file: &str) -> Vec<Value> {
    ["proofs", "more/proofs"]
        .iter()
        .flat_map(|folder| list(&public_json(&format!("{folder}/{file}"))).to_vec())
        .collect()
}

/// The field `one`, or else the list `many`.
fn values(case: &Value, one: &str, many: &str) -> Vec<Vec<u8>> {
    case.get(one).map_or_else(|| list(&case[many]), slice::from_ref).iter().map(hex).collect()
}

fn read(case: &Value) -> (Case, Verdict) {
    let verdict = match (case["output"].as_bool().unwrap(), case["malformed"] == true) {
        (true, _) => Verdict::Valid,
        (false, false) => Verdict::False,
        (false, true) => Verdict::Malformed,
    };
    let keys = values(case, "pubkey", "pubkeys");
    (Case { keys, messages: values(case, "message", "messages"), signature: hex(&case["signature"]) }, verdict)
}

fn assert_everywhere(peer: Peer<'_>, cases: &[(Case, Verdict)]) {
    let fillers = (0..=255).map(|signer| (peer.single(signer, &[signer / 2]), Verdict::Valid)).collect::<Vec<_>>();
    let mut batch = Vec::from_iter(cases.iter().chain(&fillers).cycle().take(BATCH.max(cases.len())).cloned());
    batch.shuffle(&mut seeded(3));
    for backend in backends() {
        for list in cases.chunks(1).chain([&batch[..]]) {
            let (cases, expected): (Vec<_>, Vec<_>) = list.iter().cloned().unzip();
            let report = verify(Verifier::new().backend(backend), peer, &cases);
            assert_eq!(verdicts(&report), expected, "{peer:?} on {backend}, from {:?}", cases[0]);
        }
    }
}

/// Sorts cases by tag and by the size of their keys.
fn assert_each_suite(cases: impl Iterator<Item = (String, (Case, Verdict))>) -> usize {
    let mut suites = BTreeMap::<_, Vec<_>>::new();
    for (dst, case) in cases {
        suites.entry((dst, case.0.keys[0].len())).or_default().push(case);
    }
    for ((dst, key_bytes), cases) in &suites {
        assert_everywhere(Peer { key_group: if *key_bytes == 48 { Group::G1 } else { Group::G2 }, dst }, cases);
    }
    suites.values().map(Vec::len).sum()
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_ethereum_cases() {
    let files =
        ["verify", "aggregate_verify", "fast_aggregate_verify"].map(|name| cases_of(&format!("bls/{name}.json")));
    let mut cases = Vec::from_iter(files.iter().flatten().map(read));
    cases.extend(list(&public_json("proofs/bls/sync_aggregate.json")).iter().map(read));
    for batch in cases_of("bls/batch_verify.json") {
        let item = |index: usize| {
            let [key, message, signature] =
                ["pubkeys", "messages", "signatures"].map(|field| hex(&batch[field][index]));
            let is_among = |field: &str| list(&batch[field]).contains(&index.into());
            let verdict = match (is_among("false_items"), is_among("malformed_items")) {
                (false, false) => Verdict::Valid,
                (true, _) => Verdict::False,
                (_, true) => Verdict::Malformed,
            };
            (Case { keys: vec![key], messages: vec![message], signature }, verdict)
        };
        let (items, expected): (Vec<_>, Vec<_>) = (0..list(&batch["signatures"]).len()).map(item).unzip();
        let report = verify(Verifier::new(), MIN_PK, &items);
        assert_eq!((batch["output"] == true, verdicts(&report)), (report.is_valid(), expected.clone()));
        cases.extend(items.into_iter().zip(expected));
    }
    assert!(cases.len() >= 55);
    assert_everywhere(MIN_PK, &cases);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_cases_of_every_suite() {
    let cases = cases_of("bls/suites.json");
    assert_eq!(assert_each_suite(cases.iter().map(|case| (case["dst"].as_str().unwrap().to_owned(), read(case)))), 36);
}

/// Each beacon is valid for its round, and false for the next.
#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_drand_beacons() {
    let mut cases = Vec::new();
    for chain in cases_of("drand/beacons.json") {
        // One scheme signs in G1 under the tag of G2.
        let (group, is_chained) = match chain["scheme"].as_str().unwrap() {
            "pedersen-bls-chained" => ("G2", true),
            "pedersen-bls-unchained" | "bls-unchained-on-g1" => ("G2", false),
            "bls-unchained-g1-rfc9380" => ("G1", false),
            "bls-bn254-unchained-on-g1" => continue,
            scheme => panic!("unknown scheme {scheme}"),
        };
        for beacon in list(&chain["beacons"]) {
            let previous = if is_chained { hex(&beacon["previous_signature"]) } else { Vec::new() };
            let round = beacon["round"].as_u64().unwrap();
            for (round, verdict) in [(round, Verdict::Valid), (round + 1, Verdict::False)] {
                let message = Sha256::new_with_prefix(&previous).chain_update(round.to_be_bytes()).finalize().to_vec();
                let case = Case {
                    keys: vec![hex(&chain["public_key"])],
                    messages: vec![message],
                    signature: hex(&beacon["signature"]),
                };
                cases.push((format!("BLS_SIG_BLS12381{group}_XMD:SHA-256_SSWU_RO_NUL_"), (case, verdict)));
            }
        }
    }
    assert_eq!(assert_each_suite(cases.into_iter()), 2 * (140 + 70));
}

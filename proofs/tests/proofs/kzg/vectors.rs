//! Other projects' vectors and real data, alone and hidden in batches, on every back end.

use super::{BlobItem, CellItem, Item, OpeningItem, Outcome, expect_everywhere, outcomes};
use crate::support::{backends, faults, hex, list, public_bytes, public_json};
use pointgate_proofs::kzg::{Opening, TransactionRules};
use pointgate_proofs::{Reason, Report, Verifier};
use serde_json::Value;

const FOLDERS: [&str; 2] = ["", "more/"];

fn on_every_backend<T: Item>(cases: &[(T, Outcome)], count: usize, padding: usize) {
    assert_eq!(cases.len(), count);
    for backend in backends() {
        expect_everywhere(Verifier::new().backend(backend), cases, padding);
    }
}

/// Each case of this file in both folders, with its folder.
fn cases_in(file: &str) -> Vec<(&'static str, Value)> {
    let cases = |folder| list(&public_json(&format!("{folder}{file}"))).to_vec();
    FOLDERS.into_iter().flat_map(|folder| cases(folder).into_iter().map(move |case| (folder, case))).collect()
}

fn blob(folder: &str, name: &Value, commitment: &Value, proof: &Value) -> BlobItem {
    let blob = public_bytes(&format!("{folder}proofs/kzg/blobs/{}", name.as_str().unwrap()));
    BlobItem { blob, commitment: hex(commitment), proofs: vec![hex(proof)] }
}

/// The items of a batch case. Lists of different lengths make no items, so those cases have no counterpart here.
fn batch<T: Item>(case: &Value, item: impl Fn(usize) -> T) -> Vec<(T, Outcome)> {
    let Some(false_items) = case["false_items"].as_array() else { return Vec::new() };
    let outcome = |index: usize| {
        let is_well_formed = !list(&case["malformed_items"]).contains(&index.into());
        Outcome::of(is_well_formed.then_some(!false_items.contains(&index.into())))
    };
    let (items, expected): (Vec<_>, Vec<_>) =
        (0..list(&case["proofs"]).len()).map(|it| (item(it), outcome(it))).unzip();
    let report = T::verify(Verifier::new(), &items);
    assert_eq!(outcomes(&report), expected, "{}", case["name"]);
    assert_eq!(report.is_valid(), case["output"] == true, "{}", case["name"]);
    items.into_iter().zip(expected).collect()
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn openings() {
    let case = |(_, case): (_, Value)| {
        let [commitment, z, y, proof] = ["commitment", "z", "y", "proof"].map(|field| hex(&case[field]));
        (OpeningItem { commitment, z, y, proof }, Outcome::of(case["output"].as_bool()))
    };
    on_every_backend(&cases_in("kzg-cases/verify_kzg_proof.json").into_iter().map(case).collect::<Vec<_>>(), 122, 1000);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn point_evaluation() {
    let input = hex(&public_json("proofs/precompiles/pointEvaluation.json")[0]["Input"]);
    let flipped = |position: usize| {
        let mut input = input.clone();
        input[position] ^= 1;
        input
    };
    let inputs = [input.clone(), flipped(0), flipped(31), flipped(63), flipped(95), input[1..].to_vec()];
    for backend in backends() {
        let items = inputs.each_ref().map(|input| Opening::point_evaluation(input));
        let report = Verifier::new().backend(backend).openings(&items).unwrap();
        let expected = [
            (1, Reason::HashMismatch, Some("versioned_hash")),
            (2, Reason::HashMismatch, Some("versioned_hash")),
            (3, Reason::EquationFalse, None),
            (4, Reason::EquationFalse, None),
            (5, Reason::BadLength, Some("input")),
        ];
        assert_eq!(faults(&report), expected);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn blobs() {
    let mut cases = Vec::new();
    for (folder, case) in cases_in("proofs/kzg/verify_blob_kzg_proof.json") {
        let item = blob(folder, &case["blob"], &case["commitment"], &case["proof"]);
        cases.push((item, Outcome::of(case["output"].as_bool())));
    }
    for (folder, case) in cases_in("proofs/kzg/verify_blob_kzg_proof_batch.json") {
        cases
            .extend(batch(&case, |it| blob(folder, &case["blobs"][it], &case["commitments"][it], &case["proofs"][it])));
    }
    for sidecar in list(&public_json("other-tools/beacon-api/blob_sidecars_goerli.json")["data"]) {
        let [blob, commitment, proof] = ["blob", "kzg_commitment", "kzg_proof"].map(|field| hex(&sidecar[field]));
        cases.push((BlobItem { blob, commitment, proofs: vec![proof] }, Outcome::True));
    }
    for version in [1, 2] {
        let bundle = public_json(&format!("engine-api/blobs_bundle_v{version}.json"));
        let proofs = list(&bundle["proofs"]).iter().map(hex).collect();
        let item = BlobItem { blob: hex(&bundle["blobs"][0]), commitment: hex(&bundle["commitments"][0]), proofs };
        cases.push((item, Outcome::False));
    }
    on_every_backend(&cases, 149, 64);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn cells() {
    let mut cases = Vec::new();
    for (_, case) in cases_in("proofs/kzg/verify_cell_kzg_proof_batch.json") {
        let items = batch(&case, |it| {
            let [commitment, cell, proof] = ["commitments", "cells", "proofs"].map(|field| hex(&case[field][it]));
            CellItem { commitment, index: case["cell_indices"][it].as_u64().unwrap(), cell, proof }
        });
        // The whole extensions were verified just now; of each, a spread of cells goes on to be verified alone.
        let step = if items.len() == 128 { 9 } else { 1 };
        cases.extend(items.into_iter().step_by(step));
    }
    on_every_backend(&cases, 140, 1000);
}

#[derive(Clone)]
struct Transaction(Vec<u8>);

impl Item for Transaction {
    fn verify(verifier: Verifier, items: &[Self]) -> Report {
        let transactions: Vec<_> = items.iter().map(|item| &item.0).collect();
        // The cases are of both wrappers, so each counts under the rules that admit its own.
        let [mut report, other] = [0, 1].map(|version| {
            let rules = TransactionRules::new().max_blobs(7).wrapper_version(version);
            verifier.identify(true).blob_transactions(&transactions, rules).unwrap()
        });
        report.invalid.extend(other.invalid);
        report.invalid.retain(|bad| bad.reason != Reason::NotAllowed);
        report.invalid.sort_by_key(|bad| bad.index);
        report.invalid.dedup();
        report
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn transactions() {
    let read = |file: &str| public_bytes(&format!("proofs/blob-tx/{file}"));
    let mut cases = Vec::new();
    for case in list(&public_json("proofs/blob-tx/cases.json")) {
        let bytes = read(case["file"].as_str().unwrap());
        if case["valid"] == true {
            // The sign bit of the last proof, unless that is the identity.
            let mut forged = bytes.clone();
            let flags = &mut forged[bytes.len() - 48];
            let outcome = if *flags == 0xc0 { Outcome::Malformed } else { Outcome::False };
            *flags ^= 0x20;
            cases.extend([(Transaction(bytes), Outcome::True), (Transaction(forged), outcome)]);
        } else {
            cases.push((Transaction(bytes), Outcome::Malformed));
        }
    }
    on_every_backend(&cases, 28, 26);

    let files = ["v1-invalid-modulo.bin", "v1-invalid-proof.bin", "v1-7.bin", "v0-0.bin", "v1-1.bin"].map(read);
    let report = Verifier::new().blob_transactions(&files, TransactionRules::new()).unwrap();
    let fields: Vec<_> = faults(&report).into_iter().map(|(_, _, field)| field.unwrap()).collect();
    assert_eq!(fields, ["blobs[0]", "proofs[0]", "blobs", "wrapper_version"]);
}

//! Point cases from other projects, alone and hidden in a large batch, on every method and back end.

use crate::support::{backends, bytes, list, verdicts};
use pointgate_core::{Curve, Group, Validator};
use serde_json::Value;

type Cases = Vec<(Vec<u8>, String)>;

fn read(file: &str) -> String {
    let folder =
        std::env::var("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA names the folder of public files");
    std::fs::read_to_string(format!("{folder}/{file}")).unwrap()
}

fn json(file: &str) -> Value {
    serde_json::from_str(&read(file)).unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn assert_everywhere(group: Group, cases: &Cases) {
    assert!(!cases.is_empty());
    let setup = json("kzg-setup/trusted_setup_4096.json");
    let valid = list(&setup[format!("{group}_monomial")]).iter().cycle().take(1500);
    let mut batch: Cases = valid.map(|point| (bytes(point), "valid".to_owned())).collect();
    cases.iter().enumerate().for_each(|(i, case)| batch.insert(i * 7919 % 1500, case.clone()));
    for method in Curve::Bls12_381.methods(group) {
        for &backend in backends() {
            for list in cases.chunks(1).chain([&batch[..]]) {
                let (points, expected): (Vec<_>, Vec<_>) = list.iter().cloned().unzip();
                let report =
                    Validator::new(Curve::Bls12_381, group).method(method).backend(backend).validate(&points).unwrap();
                assert_eq!(verdicts(&report), expected, "{method} on {backend}");
            }
        }
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_deserialization_cases() {
    let file = json("bls-deserialization/cases.json");
    for group in [Group::G1, Group::G2] {
        let cases = list(&file).iter().filter(|case| case["group"] == group.name());
        assert_everywhere(group, &cases.map(|case| (bytes(&case["point"]), text(&case["verdict"]))).collect());
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_kzg_points() {
    let mut cases = Cases::new();
    for case in list(&json("kzg-cases/verify_kzg_proof.json")) {
        cases.extend(
            ["commitment", "proof"].map(|field| (bytes(&case[field]), text(&case[format!("{field}_verdict")]))),
        );
    }
    for case in list(&json("kzg-cases/cell_proofs.json")) {
        for field in ["commitments", "proofs"] {
            for (index, point) in list(&case[field]).iter().map(bytes).enumerate() {
                let bad = list(&case["bad_points"]).iter().find(|bad| bad["list"] == field && bad["index"] == index);
                let good = if point[0] == 0xc0 { "identity" } else { "valid" };
                cases.push((point, bad.map_or(good.to_owned(), |bad| text(&bad["verdict"]))));
            }
        }
    }
    cases.sort();
    cases.dedup();
    assert_everywhere(Group::G1, &cases);
}

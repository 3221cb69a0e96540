//! Other projects' test cases, from the folder that `POINTGATE_PUBLIC_DATA` names.

use crate::pairing::{check, checkers, named_false, read_pairs};
use crate::support::{bytes, list};
use pointgate_core::{Curve, Encoding, Equation, Reason};
use serde_json::Value;

fn cases(path: &str) -> Vec<Value> {
    let folder = std::env::var("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA names the public test data");
    list(&serde_json::from_slice(&std::fs::read(format!("{folder}/{path}")).unwrap()).unwrap()).to_vec()
}

/// `None` for true.
fn outcome(case: &Value) -> Option<Reason> {
    let Some(error) = case["ExpectedError"].as_str() else {
        return (bytes(&case["Expected"])[31] == 0).then_some(Reason::EquationFalse);
    };
    Some(match error {
        "invalid input length" => Reason::BadLength,
        "invalid field element top bytes" | "invalid fp.Element encoding" => Reason::CoordinateOutOfRange,
        "invalid point: not on curve" => Reason::NotOnCurve,
        _ if error.ends_with("not in the correct subgroup") => Reason::NotInSubgroup,
        _ => panic!("unknown error {error}"),
    })
}

fn assert_outcomes(curve: Curve, cases: &[Value], count: usize) {
    assert_eq!(cases.len(), count);
    let inputs: Vec<_> = cases.iter().map(|case| bytes(&case["Input"])).collect();
    let equations: Vec<_> = inputs.iter().map(|input| Equation::Input(input)).collect();
    for checker in checkers(curve, Encoding::Evm) {
        let together = checker.check(&equations).unwrap().invalid;
        for (i, case) in cases.iter().enumerate() {
            let alone = checker.check(&equations[i..=i]).unwrap().invalid;
            let found = [alone.first(), together.iter().find(|bad| bad.index == i)];
            assert_eq!(found.map(|bad| bad.map(|bad| bad.reason)), [outcome(case); 2], "{}", case["Name"]);
        }
    }
}

#[test]
#[ignore = "needs the public test data in POINTGATE_PUBLIC_DATA"]
fn public_eip2537_cases_get_the_precompiles_outcomes() {
    let all = [cases("eip2537/pairing_check_bls.json"), cases("eip2537/fail-pairing_check_bls.json")].concat();
    assert_outcomes(Curve::Bls12_381, &all, 40);
}

#[test]
#[ignore = "needs the public test data in POINTGATE_PUBLIC_DATA"]
fn public_eip197_cases_get_the_precompiles_outcomes() {
    assert_outcomes(Curve::Bn254, &cases("eip197/bn256Pairing.json"), 14);
}

#[test]
#[ignore = "needs the public test data in POINTGATE_PUBLIC_DATA"]
fn public_kzg_openings_in_one_batch_name_the_false_ones() {
    let mut cases = cases("kzg-cases/verify_kzg_proof.json");
    cases.retain(|case| case["output"].is_boolean());
    let expected: Vec<usize> = (0..cases.len()).filter(|i| cases[*i]["output"] == false).collect();
    assert_eq!((cases.len(), expected.len()), (68, 32));
    let equations: Vec<_> = cases.iter().map(|case| read_pairs(&case["pairs"])).collect();
    for checker in checkers(Curve::Bls12_381, Encoding::Zcash) {
        assert_eq!(named_false(&check(checker, &equations)), expected, "{checker:?}");
    }
}

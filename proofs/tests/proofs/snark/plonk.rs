//! Every value of a PLONK or fflonk proof gates its verdict, and has one spelling.

use super::*;
use crate::support::{hex, list};
use pointgate_core::typed::{Bls12_381, Bn254, PairingCurve};
use pointgate_proofs::snark::example::Setup;
use serde_json::json;

/// The JSON pointer of each point and scalar.
fn places(proof: &Value, parent: &str) -> Vec<String> {
    let members = proof.as_object().unwrap().iter().filter(|(name, _)| !["curve", "protocol"].contains(&name.as_str()));
    let within = |(name, value): (&String, &Value)| {
        let place = format!("{parent}/{name}");
        if value.is_object() { places(value, &place) } else { vec![place] }
    };
    members.flat_map(within).collect()
}

fn each_value_matters<C: PairingCurve>(protocol: Protocol, values: usize) {
    let setup = Setup::<C>::new(protocol, 2, 4);
    let key = setup.key();
    let mut example = setup.proof(0);
    let proof: Value = example.json.parse().unwrap();
    let other: Value = setup.proof(1).json.parse().unwrap();
    assert_eq!(json_alone(&key, &proof, &example.inputs), None);
    assert_eq!(places(&proof, "").len(), values);

    for place in places(&proof, "") {
        let with = |value| {
            let mut proof = proof.clone();
            *proof.pointer_mut(&place).unwrap() = value;
            json_alone(&key, &proof, &example.inputs)
        };
        let field = format!("proof{}", place.replace('/', "."));
        assert_eq!(with(other.pointer(&place).unwrap().clone()), false_equation(), "{place}");
        if let Some(scalar) = proof.pointer(&place).unwrap().as_str() {
            assert_eq!(with(plus_r(scalar, C::CURVE).into()), malformed(Reason::ScalarOutOfRange, &field));
        } else {
            assert_eq!(with(json!(["0", "1", "0"])), malformed(Reason::Identity, &field));
            if C::CURVE == Curve::Bls12_381 {
                assert_eq!(with(bls12_381_g1_outsider()), malformed(Reason::NotInSubgroup, &field));
            }
        }
    }

    example.inputs.swap(0, 1);
    assert_eq!(alone(&key, example.as_item()), false_equation());
    example.inputs[0] = plus_r(&example.inputs[1], C::CURVE);
    assert_eq!(alone(&key, example.as_item()), malformed(Reason::ScalarOutOfRange, "inputs[0]"));
    example.inputs.pop();
    assert_eq!(alone(&key, example.as_item()), malformed(Reason::BadCount, "inputs"));
}

#[test]
fn each_value_of_a_plonk_proof_matters() {
    each_value_matters::<Bn254>(Protocol::Plonk, 15);
    each_value_matters::<Bls12_381>(Protocol::Plonk, 15);
}

#[test]
fn each_value_of_an_fflonk_proof_matters() {
    each_value_matters::<Bn254>(Protocol::Fflonk, 20);
}

#[test]
fn a_proof_of_the_other_protocol_is_malformed() {
    let [plonk, fflonk] = [Protocol::Plonk, Protocol::Fflonk].map(|protocol| Setup::<Bn254>::new(protocol, 1, 4));
    assert_eq!(alone(&plonk.key(), fflonk.proof(0).as_item()), malformed(Reason::BadEncoding, "proof"));
    assert_eq!(alone(&fflonk.key(), plonk.proof(0).as_item()), malformed(Reason::BadEncoding, "proof"));
}

#[test]
fn plonk_calldata_holds_the_proof_and_its_inputs() {
    let setup = Setup::<Bn254>::new(Protocol::Plonk, 2, 4);
    let example = setup.proof(0);
    let proof: Value = example.json.parse().unwrap();
    let word = |decimal: &str| format!("0x{:064x}", decimal.parse::<BigUint>().unwrap());
    let points = ["A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw"].map(|name| [&proof[name][0], &proof[name][1]]);
    let scalars = ["a", "b", "c", "s1", "s2", "zw"].map(|name| &proof[format!("eval_{name}")]);
    let words =
        Value::from_iter(points.as_flattened().iter().chain(&scalars).map(|value| word(value.as_str().unwrap())));
    let inputs = Value::from_iter(example.inputs.iter().map(|input| word(input)));
    let calldata = format!("{words}{inputs}");
    assert_eq!(alone(&setup.key(), Proof::new(ProofEncoding::Calldata, calldata.as_bytes(), text(&[]))), None);

    let bytes: Vec<u8> = list(&words).iter().flat_map(hex).collect();
    let in_words = |bytes| alone(&setup.key(), Proof::new(ProofEncoding::Evm, bytes, example.text_inputs()));
    assert_eq!(in_words(&bytes), None);
    assert_eq!(in_words(&bytes[32..]), malformed(Reason::BadEncoding, "proof"));
}

#[test]
fn a_wrong_inverse_is_named_as_the_contract_would_refuse_it() {
    let setup = Setup::<Bn254>::new(Protocol::Fflonk, 2, 4);
    let mut example = setup.proof(0);
    let mut proof: Value = example.json.parse().unwrap();
    proof["evaluations"]["inv"] = "1".into();
    example.json = proof.to_string();
    let invalid = verify(Verifier::new(), &setup.key(), &[example.as_item()]).invalid.remove(0);
    assert!(invalid.reason == Reason::EquationFalse && invalid.hint.unwrap().contains("`inv`"));
}

#[test]
fn a_scalar_under_another_letter_case_is_missing() {
    let setup = Setup::<Bn254>::new(Protocol::Plonk, 2, 4);
    let example = setup.proof(0);
    let proof = example.json.replace("eval_a", "Eval_a").parse().unwrap();
    assert_eq!(json_alone(&setup.key(), &proof, &example.inputs), malformed(Reason::BadEncoding, "proof.eval_a"));
}

#[test]
fn a_proof_of_snarkjs_before_0_7_is_not_called_false() {
    let setup = Setup::<Bn254>::new(Protocol::Plonk, 1, 4);
    let mut example = setup.proof(0);
    example.json = example.json.replacen('{', r#"{"eval_r": "1","#, 1);
    let items = [example.as_item(), Proof::new(ProofEncoding::Evm, &[1; 25 * 32], example.text_inputs())];
    let report = verify(Verifier::new(), &setup.key(), &items);
    assert_eq!(verdicts(&report), vec![malformed(Reason::Unsupported, "proof"); 2]);
    assert!(report.invalid.iter().all(|invalid| invalid.hint.as_ref().unwrap().contains("0.7")));
}

//! The pitfalls of Groth16 and its encodings.

use super::*;
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::snark::example::Setup;
use serde_json::json;

fn setup() -> Setup<Bn254> {
    Setup::new(Protocol::Groth16, 2, 7)
}

fn word(decimal: &str) -> Vec<u8> {
    const_hex::decode(format!("{:064x}", decimal.parse::<BigUint>().unwrap())).unwrap()
}

#[test]
fn an_input_plus_r_is_not_the_same_input() {
    let mut example = setup().proof(0);
    assert_eq!(alone(&setup().key(), example.as_item()), None);
    example.inputs[1] = plus_r(&example.inputs[1], Curve::Bn254);
    assert_eq!(alone(&setup().key(), example.as_item()), malformed(Reason::ScalarOutOfRange, "inputs[1]"));
}

#[test]
fn missing_inputs_are_not_zeros_and_surplus_ones_are_not_dropped() {
    let key = setup().key();
    let mut example = setup().proof_for(0, &[5.into(), 0.into()]);
    assert_eq!(alone(&key, example.as_item()), None);
    for inputs in [&["5"][..], &[], &["5", "0", "0"]] {
        example.inputs = inputs.iter().map(ToString::to_string).collect();
        assert_eq!(alone(&key, example.as_item()), malformed(Reason::BadCount, "inputs"));
    }
    example.inputs = vec!["0x05".into(), "1".into()];
    assert_eq!(alone(&key, example.as_item()), false_equation());
}

#[test]
fn points_must_be_members_other_than_the_identity() {
    let example = setup().proof(0);
    let cases = [
        ("pi_b", bn254_g2_outsider(), Reason::NotInSubgroup),
        ("pi_a", json!(["1", "3", "1"]), Reason::NotOnCurve),
        ("pi_a", json!(["0", "1", "0"]), Reason::Identity),
        ("pi_b", json!([["0", "0"], ["1", "0"], ["0", "0"]]), Reason::Identity),
        ("pi_c", json!(["0", "1", "0"]), Reason::Identity),
        // The generator, in Jacobian coordinates.
        ("pi_c", json!(["4", "16", "2"]), Reason::BadFlags),
    ];
    for (name, point, reason) in cases {
        let mut proof: Value = example.json.parse().unwrap();
        proof[name] = point;
        assert_eq!(json_alone(&setup().key(), &proof, &example.inputs), malformed(reason, &format!("proof.{name}")));
    }

    let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 0, 7);
    let mut proof: Value = setup.proof(0).json.parse().unwrap();
    assert_eq!(json_alone(&setup.key(), &proof, &[]), None);
    proof["pi_c"] = bls12_381_g1_outsider();
    assert_eq!(json_alone(&setup.key(), &proof, &[]), malformed(Reason::NotInSubgroup, "proof.pi_c"));
}

#[test]
fn an_empty_cut_lengthened_or_foreign_proof_is_malformed() {
    let key = Setup::<Bn254>::new(Protocol::Groth16, 0, 7).key();
    let example = setup().proof(0);
    let on_other_curve = Setup::<Bls12_381>::new(Protocol::Groth16, 0, 7).proof(0).json;
    let of_other_protocol = Setup::<Bn254>::new(Protocol::Plonk, 0, 7).proof(0).json;
    let lengthened = [&example.evm[..], &[0]].concat();
    let with_lone_pok = [&example.evm[..], &example.evm[..64]].concat();
    let mut cases = vec![
        (ProofEncoding::Evm, &example.evm[1..]),
        (ProofEncoding::Evm, &lengthened),
        (ProofEncoding::Evm, &with_lone_pok),
        (ProofEncoding::Snarkjs, on_other_curve.as_bytes()),
        (ProofEncoding::Snarkjs, of_other_protocol.as_bytes()),
        (ProofEncoding::Snarkjs, b"{}"),
    ];
    cases.extend(ProofEncoding::ALL.iter().map(|&encoding| (encoding, &[][..])));
    for (encoding, bytes) in cases {
        assert_eq!(alone(&key, Proof::new(encoding, bytes, text(&[]))), malformed(Reason::BadEncoding, "proof"));
    }
    let endless = Proof::new(ProofEncoding::Evm, &[0; 1 << 16], text(&[]));
    assert_eq!(alone(&key, endless), malformed(Reason::BadLength, "proof"));
}

#[test]
fn every_encoding_of_proofs_and_inputs_shares_one_batch() {
    let example = setup().proof(0);
    let words = [word(&example.inputs[0]), word(&example.inputs[1])].concat();
    let witness = [&[0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 2], &words[..]].concat();
    let with_secret = [&[0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2], &words[..]].concat();
    let vector: Vec<u8> =
        2u64.to_le_bytes().into_iter().chain(words.chunks(32).flat_map(|word| word.iter().rev().copied())).collect();
    // The selector of verifyProof(uint256[2],uint256[2][2],uint256[2],uint256[2]).
    let call = [&[0xf5, 0xc9, 0xd6, 0x9e], &example.evm[..], &words].concat();
    let other_call = [&[0x43, 0x75, 0x3b, 0x4d], &call[4..]].concat();
    let other_call_in_hex = const_hex::encode(&other_call);
    let w: Vec<_> = call[4..].chunks(32).map(const_hex::encode_prefixed).collect();
    let calldata = json!([w[..2], [w[2..4], w[4..6]], w[6..8], w[8..]]).to_string();
    let calldata = &calldata.as_bytes()[1..calldata.len() - 1];

    let other_inputs = || Inputs::Text(vec!["1", "2"]);
    let (items, expected): (Vec<_>, Vec<_>) = [
        (example.as_item(), None),
        (Proof::new(ProofEncoding::Gnark, &example.gnark, Inputs::Gnark(&witness)), None),
        (
            Proof::new(ProofEncoding::Gnark, &example.gnark, Inputs::Gnark(&with_secret)),
            malformed(Reason::BadEncoding, "inputs"),
        ),
        (Proof::new(ProofEncoding::Gnark, &example.gnark, other_inputs()), false_equation()),
        (Proof::new(ProofEncoding::Evm, &example.evm, Inputs::BigEndian(&words)), None),
        (
            Proof::new(ProofEncoding::Evm, &example.evm, Inputs::BigEndian(&words[..63])),
            malformed(Reason::BadLength, "inputs[1]"),
        ),
        (Proof::new(ProofEncoding::Evm, &example.evm, Inputs::Arkworks(&vector)), None),
        (Proof::new(ProofEncoding::Call, &call, text(&[])), None),
        (Proof::new(ProofEncoding::Call, &other_call, text(&[])), malformed(Reason::BadEncoding, "proof")),
        (Proof::new(ProofEncoding::Call, &call, other_inputs()), malformed(Reason::NotAllowed, "inputs")),
        (
            Proof::new(ProofEncoding::Calldata, other_call_in_hex.as_bytes(), text(&[])),
            malformed(Reason::BadEncoding, "proof"),
        ),
        (Proof::new(ProofEncoding::Calldata, calldata, example.text_inputs()), None),
        (Proof::new(ProofEncoding::Calldata, calldata, other_inputs()), malformed(Reason::NotAllowed, "inputs")),
    ]
    .into_iter()
    .unzip();
    assert_eq!(verdicts(&verify(Verifier::new(), &setup().key(), &items)), expected);
}

#[test]
fn calldata_without_0x_is_hex_throughout() {
    for (proved, verdict) in [(0x21, None), (21, false_equation())] {
        let evm = setup().proof_for(0, &[proved.into(), 0.into()]).evm;
        let w = Vec::from_iter(evm.chunks(32).map(const_hex::encode));
        let calldata = json!([w[..2], [w[2..4], w[4..6]], w[6..8], [format!("{:064x}", 0x21), format!("{:064x}", 0)]]);
        let calldata = calldata.to_string();
        assert_eq!(alone(&setup().key(), Proof::new(ProofEncoding::Calldata, calldata.as_bytes(), text(&[]))), verdict);
    }
}

#[test]
fn no_word_of_calldata_changes_the_radix_of_another() {
    let key = setup().key();
    for (proved, verdict) in [(21, None), (0x21, false_equation())] {
        let evm = setup().proof_for(0, &[proved.into(), 0.into()]).evm;
        let with = |first: String, input: &str| {
            let w = Vec::from_iter(evm.chunks(32).map(const_hex::encode_prefixed));
            let calldata = json!([[first, w[1]], [w[2..4], w[4..6]], w[6..8], [input, "0"]]).to_string();
            alone(&key, Proof::new(ProofEncoding::Calldata, calldata.as_bytes(), text(&[])))
        };
        let [prefixed, bare] = [const_hex::encode_prefixed(&evm[..32]), const_hex::encode(&evm[..32])];
        assert_eq!(with(prefixed.clone(), "21"), verdict);
        assert_eq!(with(BigUint::from_bytes_be(&evm[..32]).to_string(), "21"), verdict);
        assert_eq!(with(bare, "21"), malformed(Reason::BadHex, "proof.A"));
        assert_eq!(with(prefixed, &format!("{:064}", 21)), malformed(Reason::BadEncoding, "inputs[0]"));
    }
}

#[test]
fn a_member_in_another_letter_case_is_not_the_one_that_snarkjs_reads() {
    let example = setup().proof(0);
    let proof = example.json.replace("pi_a", "PI_A").parse().unwrap();
    assert_eq!(json_alone(&setup().key(), &proof, &example.inputs), malformed(Reason::BadEncoding, "proof"));
    for (name, other) in [("IC", "ic"), ("nPublic", "npublic"), ("vk_delta_2", "vk_Delta_2"), ("curve", "Curve")] {
        let key = setup().snarkjs_key().to_string().replace(name, other);
        assert_refused(Key::read(key.as_bytes(), None, None), &format!("must be spelt {name}"));
    }
}

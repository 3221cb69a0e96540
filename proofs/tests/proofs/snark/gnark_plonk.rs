//! gnark's PLONK: its forms, its keys, and that nothing in a proof is free.

use super::*;
use crate::support::{backends, hex, list, public_json, reasons};
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_core::Encoding;
use pointgate_core::typed::{Bls12_381, Bn254, Fr, G1, G2, PairingCurve, Point};
use pointgate_proofs::Waiver;
use pointgate_proofs::snark::example::{Example, Setup};
use serde_json::json;
use std::ops::Range;

/// Where things are in a key on bn254 with two commitments.
const SIZE: usize = 0;
const SIZE_INVERSE: usize = 8;
const ROOT: usize = 40;
const INPUT_COUNT: usize = 72;
const COSET_SHIFT: usize = 80;
const S1: usize = 112;
const QK: usize = S1 + 7 * 32;
const QC: usize = QK + 32 + 4;
const G: usize = QC + 2 * 32;
const H: usize = G + 32;
const TAU_H: usize = H + 64;
const LINES: usize = TAU_H + 64;
const INDICES: usize = LINES + 4;

fn setup() -> Setup<Bn254> {
    Setup::gnark_plonk(3, 2, 1)
}

fn with(bytes: &[u8], start: usize, new: &[u8]) -> Vec<u8> {
    [&bytes[..start], new, &bytes[start + new.len()..]].concat()
}

fn word<F: PrimeField>(scalar: F) -> Vec<u8> {
    scalar.into_bigint().to_bytes_be()
}

fn compressed(point: impl Point) -> Vec<u8> {
    point.encode(Encoding::Gnark).unwrap()
}

fn read(key: &[u8]) -> Result<Key, Error> {
    Key::read(key, None, None)
}

fn forms(example: &Example) -> [(ProofEncoding, &[u8]); 2] {
    [(ProofEncoding::Gnark, &example.gnark), (ProofEncoding::Evm, &example.evm)]
}

/// The places of a proof's points and of its scalars. In `layout`, P is a point, s a scalar and # a count.
fn places(layout: &str, point_bytes: usize) -> [Vec<Range<usize>>; 2] {
    let (mut places, mut end) = ([Vec::new(), Vec::new()], 0);
    for kind in layout.chars() {
        let start = end;
        end += [point_bytes, 32, 4]["Ps#".find(kind).unwrap()];
        "Ps".find(kind).inspect(|&list| places[list].push(start..end));
    }
    places
}

fn takes_both_forms<C: PairingCurve>(input_count: usize, commitment_count: usize) {
    let setup = Setup::<C>::gnark_plonk(input_count, commitment_count, 2);
    let (key, example) = (setup.key(), setup.proof(0));
    assert_eq!((key.protocol(), key.input_count()), (Protocol::Plonk, input_count));
    assert_eq!(key.usual_encoding(), ProofEncoding::Gnark);
    let items = forms(&example).map(|(encoding, proof)| Proof::new(encoding, proof, example.text_inputs()));
    assert_eq!(verdicts(&verify(Verifier::new(), &key, &items)), [None, None]);
}

#[test]
fn true_proofs_pass_in_both_forms_with_any_number_of_inputs_and_commitments() {
    takes_both_forms::<Bn254>(0, 0);
    takes_both_forms::<Bn254>(20, 3);
    takes_both_forms::<Bls12_381>(0, 1);
    takes_both_forms::<Bls12_381>(2, 0);
}

fn everything_gates<C: PairingCurve>() {
    let setup = Setup::<C>::gnark_plonk(2, 2, 3);
    let (key, example) = (setup.key(), setup.proof(0));
    let layouts = [("PPPPPPPP#ssssssssPs#PP", Encoding::Gnark), ("PPPPPPsssssPsPPssPP", Encoding::GnarkUncompressed)];
    for ((encoding, proof), (layout, point_encoding)) in forms(&example).into_iter().zip(layouts) {
        let [identity, generator] = [G1::<C>::identity(), G1::generator()].map(|it| it.encode(point_encoding).unwrap());
        let [points, scalars] = places(layout, generator.len());
        assert_eq!(points.last().unwrap().end, proof.len());

        let mut cases = vec![(proof.to_vec(), None)];
        for place in points {
            cases.push((with(proof, place.start, &generator), Some(Reason::EquationFalse)));
            cases.push((with(proof, place.start, &identity), Some(Reason::Identity)));
        }
        for place in scalars {
            let next = Fr::<C>::from_be_bytes_mod_order(&proof[place.clone()]) + Fr::<C>::ONE;
            let plus_r = BigUint::from_bytes_be(&proof[place.clone()]) + BigUint::from_bytes_be(&C::CURVE.order());
            cases.push((with(proof, place.start, &word(next)), Some(Reason::EquationFalse)));
            cases.push((with(proof, place.start, &plus_r.to_bytes_be()), Some(Reason::ScalarOutOfRange)));
        }
        cases.push(([proof, &[0]].concat(), Some(Reason::BadEncoding)));
        cases.push((proof[..proof.len() - 1].to_vec(), Some(Reason::BadEncoding)));
        let mut items =
            Vec::from_iter(cases.iter().map(|(proof, _)| Proof::new(encoding, proof, example.text_inputs())));
        let mut expected = Vec::from_iter(cases.iter().map(|(_, reason)| *reason));
        let [first, second] = [0, 1].map(|index| example.inputs[index].as_str());
        for inputs in [vec!["1", second], vec![first, "1"]] {
            items.push(Proof::new(encoding, proof, Inputs::Text(inputs)));
            expected.push(Some(Reason::EquationFalse));
        }
        let found = verdicts(&verify(Verifier::new(), &key, &items));
        assert_eq!(Vec::from_iter(found.into_iter().map(|verdict| Some(verdict?.0))), expected, "{encoding}");
    }
}

#[test]
fn every_point_scalar_and_input_gates_the_verdict() {
    everything_gates::<Bn254>();
    everything_gates::<Bls12_381>();
}

#[test]
fn every_point_is_tested_for_its_subgroup() {
    let setup = Setup::<Bls12_381>::gnark_plonk(1, 1, 4);
    let (key, example) = (setup.key(), setup.proof(0));
    let point = outsider::<ark_bls12_381::g1::Config>();
    let raw = [point.x, point.y].map(word).concat();
    let proofs = Vec::from_iter(places("PPPPPPsssssPsPPsP", 96)[0].iter().map(|it| with(&example.evm, it.start, &raw)));
    let items = Vec::from_iter(proofs.iter().map(|proof| Proof::new(ProofEncoding::Evm, proof, example.text_inputs())));
    let fields = ["LRO[0]", "LRO[1]", "LRO[2]", "H[0]", "H[1]", "H[2]", "Z", "batched opening", "shifted opening"];
    let expected =
        fields.iter().chain(&["commitments[0]"]).map(|name| malformed(Reason::NotInSubgroup, &format!("proof.{name}")));
    assert_eq!(verdicts(&verify(Verifier::new(), &key, &items)), Vec::from_iter(expected));
}

#[test]
fn counts_must_be_the_keys_and_a_proof_of_gnark_0_9_is_not_called_false() {
    let (key, example) = (setup().key(), setup().proof(0));
    let verdict = |encoding, proof: &[u8]| {
        let invalid = verify(Verifier::new(), &key, &[Proof::new(encoding, proof, example.text_inputs())]).invalid;
        (invalid[0].reason, invalid[0].hint.as_ref().is_some_and(|hint| hint.contains("0.9")))
    };
    let with_more_values = |more: usize| {
        let (points, rest) = example.gnark.split_at(8 * 32);
        [points, &(8 + more as u32).to_be_bytes(), &vec![0; 32 * more], &rest[4..]].concat()
    };
    assert_eq!(verdict(ProofEncoding::Gnark, &with_more_values(1)), (Reason::Unsupported, true));
    assert_eq!(verdict(ProofEncoding::Evm, &[&example.evm[..], &[0; 64]].concat()), (Reason::Unsupported, true));
    assert_eq!(verdict(ProofEncoding::Gnark, &with_more_values(2)), (Reason::BadCount, false));
    for commitment_count in [0, 3] {
        let other = Setup::<Bn254>::gnark_plonk(3, commitment_count, 1).proof(0);
        assert_eq!(verdict(ProofEncoding::Gnark, &other.gnark), (Reason::BadCount, false));
        assert_eq!(verdict(ProofEncoding::Evm, &other.evm), (Reason::BadEncoding, false));
    }
    let too_few = Proof::new(ProofEncoding::Evm, &example.evm, text(&example.inputs[1..]));
    assert_eq!(alone(&key, too_few), malformed(Reason::BadCount, "inputs"));
}

#[test]
fn a_forgery_whose_two_openings_cancel_is_named_alone_and_in_a_batch() {
    let key = setup().key();
    let examples = [setup().proof(0), setup().forgery_with_opposite_openings(1), setup().proof(2)];
    let items = examples.each_ref().map(Example::as_evm_item);
    for backend in backends() {
        let verifier = Verifier::new().backend(backend);
        assert_eq!(reasons(&verify(verifier, &key, &items)), [(1, Reason::EquationFalse)]);
        assert_eq!(reasons(&verify(verifier, &key, &items[1..2])), [(0, Reason::EquationFalse)]);
    }
}

#[test]
fn the_header_and_the_lines_of_a_key_change_no_verdict() {
    let plain = setup().gnark_key();
    let examples = [setup().proof(0), setup().proof_off_by(1, [1, 0])];
    let header = |version: u64| [0, version].map(u64::to_be_bytes).concat();
    for (header, filler) in [(Vec::new(), 0), (header(1), 0), (header(1), 0xff)] {
        let key = read(&[&header[..], &plain[..LINES], &[filler; 33_792], &plain[LINES..]].concat()).unwrap();
        let report = verify(Verifier::new(), &key, &examples.each_ref().map(Example::as_evm_item));
        assert_eq!(verdicts(&report), [None, false_equation()]);
    }
    assert_refused(read(&[&header(2)[..], &plain].concat()), "version");
    assert_refused(read(&[&[1; 8][..], &header(1)[8..], &plain].concat()), "version");
}

#[test]
fn a_key_is_refused_for_each_thing_that_no_challenge_covers() {
    type Scalar = Fr<Bn254>;
    let key = setup().gnark_key();
    let root = Scalar::from_be_bytes_mod_order(&key[ROOT..][..32]);
    let number = |number: u64| number.to_be_bytes().to_vec();
    let [no_g1, no_g2] = [compressed(G1::<Bn254>::identity()), compressed(G2::<Bn254>::identity())];
    for (start, new, cause) in [
        (SIZE, number(3 << 23), "power of two"),
        (SIZE, number(1), "power of two"),
        (SIZE_INVERSE, word(Scalar::ONE), "inverse"),
        (ROOT, word(root.square()), "order"),
        (ROOT, vec![0xff; 32], "scalar_out_of_range"),
        (INPUT_COUNT, number(u64::MAX), "inputs"),
        (COSET_SHIFT, vec![0; 32], "cosets"),
        (COSET_SHIFT, word(root), "cosets"),
        (COSET_SHIFT, word(root.sqrt().unwrap()), "cosets"),
        (INDICES, key[INDICES + 8..].to_vec(), "row"),
        (INDICES, number((1 << 25) - 3), "row"),
        (INDICES, number(u64::MAX), "row"),
        (S1, no_g1.clone(), "identity"),
        (S1 + 64, no_g1.clone(), "identity"),
        (G, no_g1.clone(), "identity"),
        (H, no_g2.clone(), "identity"),
        (TAU_H, no_g2, "identity"),
    ] {
        assert_refused(read(&with(&key, start, &new)), cause);
    }
    assert_refused(read(&[&key[..LINES], &1u32.to_be_bytes(), &number(0)].concat()), "as many");
    assert!(read(&with(&key, INDICES, &number((1 << 25) - 4))).is_ok());
    assert!(read(&with(&key, QK, &no_g1)).is_ok());
}

#[test]
fn keys_and_proofs_are_read_as_go_writes_them_in_json() {
    let (file, example) = (setup().gnark_key(), setup().proof(0));
    let decimal = |bytes: &[u8]| BigUint::from_bytes_be(bytes).to_string();
    let numbers = |raw: Vec<u8>| Vec::from_iter(raw.chunks(32).map(decimal));
    let g1 = |bytes: &[u8], start: usize| {
        let point = G1::<Bn254>::decode(Encoding::Gnark, &bytes[start..][..32]).unwrap();
        Value::from_iter(["X", "Y"].into_iter().zip(numbers(point.encode(Encoding::Raw).unwrap())))
    };
    let g2 = |start: usize| {
        let n =
            numbers(G2::<Bn254>::decode(Encoding::Gnark, &file[start..][..64]).unwrap().encode(Encoding::Raw).unwrap());
        json!({"X": {"A0": n[0], "A1": n[1]}, "Y": {"A0": n[2], "A1": n[3]}})
    };
    let run = |bytes: &[u8], start: usize, count: usize| Vec::from_iter((0..count).map(|i| g1(bytes, start + 32 * i)));
    let q = run(&file, S1 + 3 * 32, 5);
    let key = json!({
        "Size": 1 << 25, "SizeInv": decimal(&file[SIZE_INVERSE..ROOT]), "Generator": decimal(&file[ROOT..INPUT_COUNT]),
        "NbPublicVariables": 3, "Kzg": {"G2": [g2(H), g2(TAU_H)], "G1": g1(&file, G), "Lines": []}, "CosetShift": 7,
        "S": run(&file, S1, 3), "Ql": q[0], "Qr": q[1], "Qm": q[2], "Qo": q[3], "Qk": q[4], "Qcp": run(&file, QC, 2),
        "CommitmentConstraintIndexes": [5, 1005],
    });
    let bytes = &example.gnark;
    let mut proof = json!({
        "LRO": run(bytes, 0, 3), "Z": g1(bytes, 96), "H": run(bytes, 128, 3), "Bsb22Commitments": run(bytes, 584, 2),
        "BatchedProof": {"H": g1(bytes, 224), "ClaimedValues": numbers(bytes[260..516].into())},
        "ZShiftedOpening": {"H": g1(bytes, 516), "ClaimedValue": decimal(&bytes[548..580])},
    });
    let key = json_key(&key).unwrap();
    assert_eq!(json_alone(&key, &proof, &example.inputs), None);
    proof["BatchedProof"]["ClaimedValues"][0] = 1.into();
    assert_eq!(json_alone(&key, &proof, &example.inputs), false_equation());
    proof["LRO"].as_array_mut().unwrap().pop();
    assert_eq!(json_alone(&key, &proof, &example.inputs), malformed(Reason::BadEncoding, "proof"));
}

#[test]
fn a_forgeable_key_needs_its_waiver() {
    let key = setup().gnark_key();
    let h = G2::<Bn254>::decode(Encoding::Gnark, &key[H..TAU_H]).unwrap();
    let i = (-Fr::<Bn254>::ONE).sqrt().unwrap();
    let known_taus = [h, -h, h * i, -h * i].map(|tau_h| (with(&key, TAU_H, &compressed(tau_h)), Waiver::KnownTau));
    let unbound = (with(&key, QC + 32, &compressed(G1::<Bn254>::identity())), Waiver::UnboundInput);
    for (key, waiver) in known_taus.into_iter().chain([unbound]) {
        let key = read(&key).unwrap();
        assert_refused(Verifier::new().plonk(&key, &[]), waiver.name());
        let warnings = Verifier::new().allow([waiver]).plonk(&key, &[]).unwrap().warnings;
        assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.code)), [waiver.name()]);
    }
    assert_eq!(Verifier::new().plonk(&setup().key(), &[]).unwrap().warnings, []);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn real_proofs_get_their_verdicts_alone_and_in_mixed_batches() {
    let cases =
        ["snarks", "more/snarks"].map(|it| list(&public_json(&format!("{it}/gnark_plonk.json"))).to_vec()).concat();
    assert_eq!(cases.iter().map(|case| list(&case["proofs"]).len()).sum::<usize>(), 40 + 23);
    for case in &cases {
        let key = read(&hex(&case["key"])).unwrap();
        assert_eq!(key.curve().name(), case["curve"]);
        let entries = list(&case["proofs"]);
        let proofs = Vec::from_iter(entries.iter().map(|entry| hex(&entry["proof"])));
        let items = Vec::from_iter(entries.iter().zip(&proofs).map(|(entry, proof)| {
            let inputs = Inputs::Text(list(&entry["inputs"]).iter().map(|input| input.as_str().unwrap()).collect());
            Proof::new(entry["encoding"].as_str().unwrap().parse().unwrap(), proof, inputs)
        }));
        let each = Vec::from_iter(items.iter().map(|item| alone(&key, item.clone())));
        for (entry, verdict) in entries.iter().zip(&each) {
            let found = (verdict.is_none(), *verdict == false_equation());
            assert_eq!(
                found,
                (entry["valid"] == true, entry["malformed"] == false),
                "{}: {}",
                case["name"],
                entry["note"]
            );
        }
        for count in [items.len(), 70] {
            let (items, expected): (Vec<_>, Vec<_>) =
                items.iter().cloned().zip(each.clone()).cycle().take(count).unzip();
            assert_eq!(verdicts(&verify(Verifier::new(), &key, &items)), expected, "{}", case["name"]);
        }
    }
}

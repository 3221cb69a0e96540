//! Keys and setups whose points are valid and belong together, and under which anyone can forge.

use crate::{samples::*, support::*, writers::*};
use ark_bn254::{Bn254, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{FftField, Field, PrimeField};
use num_bigint::BigUint;
use pointgate_files::Standing;
use serde_json::{Value, json};
use std::num::NonZeroUsize;

#[track_caller]
fn assert_unsafe(file: impl AsRef<[u8]>, code: &str) {
    let refused = check(&file);
    assert_eq!((faults(&refused), broken(&refused)), (vec![code], vec![]), "{refused:?}");
    assert_eq!(refused.standing(), Standing::Invalid);
    let waived = check_with(&file, &with(|it| it.allow = vec![code.parse().unwrap()]));
    assert_eq!((waived.standing(), warnings(&waived)), (Standing::Valid, vec![code]), "{waived:?}");
}

fn in_snarkjs_json(key: &Key<Bn254>) -> String {
    let mut file = groth16_key::<Bn254>("bn128");
    (file["vk_alpha_1"], file["IC"]) = (decimal(key.alpha), key.inputs.iter().copied().map(decimal).collect());
    [file["vk_beta_2"], file["vk_gamma_2"], file["vk_delta_2"]] = [key.beta, key.gamma, key.delta].map(decimal);
    file.to_string().replace(r#"["0","0","1"]"#, r#"["0","1","0"]"#)
}

fn in_gnark_json(key: &Key<Bn254>) -> String {
    let g1 = |point| json!({"X": decimal::<G1Affine>(point)[0], "Y": decimal(point)[1]});
    let pair = |pair: &Value| json!({"A0": pair[0], "A1": pair[1]});
    let g2 = |point| json!({"X": pair(&decimal::<G2Affine>(point)[0]), "Y": pair(&decimal(point)[1])});
    let in_g1 = json!({"Alpha": g1(key.alpha), "K": Value::from_iter(key.inputs.iter().copied().map(g1))});
    let in_g2 = json!({"Beta": g2(key.beta), "Gamma": g2(key.gamma), "Delta": g2(key.delta)});
    json!({"G1": in_g1, "G2": in_g2, "CommitmentKeys": []}).to_string()
}

#[test]
fn a_forgeable_groth16_key_is_unsafe_in_every_layout() {
    let honest = Key::<Bn254>::new;
    let Key { alpha, beta, delta, inputs, .. } = honest();
    let with_input = |base| Key { inputs: vec![inputs[0], inputs[1], base], ..honest() };
    let blank = |key| Key { beta_g1: G1Affine::zero(), ..key };
    for (key, code) in [
        (honest(), None),
        (Key { gamma: -delta, ..honest() }, Some("gamma_equals_delta")),
        (Key { gamma: beta, ..honest() }, Some("related_key_points")),
        (Key { delta: -beta, ..honest() }, Some("related_key_points")),
        (Key { alpha: G1Affine::generator(), ..honest() }, Some("related_key_points")),
        (with_input(alpha), Some("related_key_points")),
        (with_input(G1Affine::zero()), Some("unbound_input")),
        (with_input(-inputs[1]), Some("unbound_input")),
    ] {
        for file in [key.arkworks(), in_snarkjs_json(&key).into(), in_gnark_json(&key).into()] {
            code.map_or_else(|| assert!(check(&file).is_valid()), |code| assert_unsafe(&file, code));
        }
        assert_eq!(faults(&check(blank(key).bellman())), Vec::from_iter(code));
    }
}

#[test]
fn proving_keys_and_commitment_keys_follow_the_same_rules() {
    let zkey = Sections::groth16::<Bn254>();
    // β over γ; and the second point of IC.
    assert_unsafe(zkey.changed(|it| it.body(2).copy_within(212..340, 340)), "related_key_points");
    assert_unsafe(zkey.changed(|it| it.body(3)[64..].fill(0)), "unbound_input");

    let [p, q] = [2, 3].map(|factor| powers::<G2Affine>(factor, 1, 1)[0]);
    let with_commitment =
        |q| [Key::<Bn254>::new().bellman(), counted32(0), counted32(1), uncompressed(&[p, q])].concat();
    assert!(check(with_commitment(q)).is_valid());
    assert_unsafe(with_commitment(-p), "related_key_points");
}

#[test]
fn gnark_json_has_two_points_for_each_commitment_in_any_order() {
    let honest: Value = in_gnark_json(&Key::new()).parse().unwrap();
    let [p, q, other] = ["Beta", "Gamma", "Delta"].map(|name| &honest["G2"][name]);
    let with_keys = |entries: &[String], lists: &str| {
        let rest = format!(r#""G1": {}, "G2": {}"#, honest["G1"], honest["G2"]);
        format!(r#"{{{rest}, "CommitmentKeys": [{}], "PublicAndCommitmentCommitted": {lists}}}"#, entries.join(","))
    };
    let reversed = |second| format!(r#"{{"GSigmaNeg": {second}, "G": {p}}}"#);
    assert!(check(with_keys(&[reversed(q), reversed(other)], "[[], []]")).is_valid());
    assert_unsafe(with_keys(&[reversed(q), reversed(q)], "[[], []]"), "related_key_points");
    for entry in [json!({"G": p, "GSigma": q, "GSigmaNeg": p}), json!({"G": p})] {
        assert_refused(with_keys(&[entry.to_string()], "[[]]"), "needs just one of");
    }
    assert_refused(with_keys(&[reversed(q)], "null"), "not as many commitment keys");
    let mut without_bases = honest.clone();
    without_bases["G1"]["K"] = json!([]);
    assert_refused(without_bases.to_string(), "needs at least 1");
    let point = &honest["G1"]["Alpha"];
    let proof = json!({"Ar": point, "Bs": p, "Krs": point, "Commitments": [point, null]});
    assert_refused(proof.to_string(), "Commitments[1] is missing");
}

#[test]
fn a_tau_that_can_be_read_off_is_unsafe_in_every_layout() {
    assert_unsafe(Kzg::new(1337).text(), "known_tau");
    assert_unsafe(Kzg { monomial: vec![], ..Kzg::new(42) }.text(), "known_tau");
    assert_unsafe(Sections::ptau::<Bn254>(9).bytes(), "known_tau");
    let in_gnark = |tau: Fr, count| {
        let g1 = Vec::from_iter((0..count).map(|i| (G1Affine::generator() * tau.pow([i])).into_affine()));
        [
            vector(&g1),
            uncompressed(&[G2Affine::generator(), (G2Affine::generator() * tau).into()]),
            uncompressed(&g1[..1]),
        ]
        .concat()
    };
    assert_unsafe(in_gnark(-Fr::ONE, 2), "known_tau");
    // Only the powers show an order that does not divide 96.
    assert_unsafe(in_gnark(Fr::get_root_of_unity(64).unwrap(), 33), "known_tau");
    let c0 = decimal(G1Affine::generator());
    assert_unsafe(json!({"curve": "bn128", "C0": c0, "X_2": decimal(-G2Affine::generator())}).to_string(), "known_tau");
}

/// The powers of an odd order come back to the first, and those of an even one reach its negative half way.
#[test]
fn the_order_of_tau_is_counted_across_batches() {
    for order in [13u8, 26] {
        let exponent = (BigUint::from(Fr::MODULUS) - 1u8) / order;
        let tau = Fr::GENERATOR.pow(exponent.to_u64_digits());
        let g1 = Vec::from_iter((0..14).map(|i| (G1Affine::generator() * tau.pow([i])).into_affine()));
        let g2 = [G2Affine::generator(), (G2Affine::generator() * tau).into()];
        let file = [vector(&g1), uncompressed(&g2), uncompressed(&g1[..1])].concat();
        let report = check_with(file, &with(|it| it.chunk_points = NonZeroUsize::new(3).unwrap()));
        assert_eq!(faults(&report), ["known_tau"]);
        assert!(report.faults[0].1.contains(&format!("of order {order},")), "{report:?}");
    }
}

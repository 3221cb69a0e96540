//! A key under which anyone can forge is refused, unless the caller waives that very fault.

use super::*;
use ark_ff::{Field, PrimeField};
use pointgate_core::Encoding;
use pointgate_core::typed::{Bn254, Fr, G1, G2, Point};
use pointgate_proofs::Waiver;
use pointgate_proofs::snark::{CommitmentHash, example::Setup};
use serde_json::json;

type Scalar = Fr<Bn254>;

/// A Groth16 key in arkworks' form, from the logarithms of α, β, γ and δ and of the bases.
fn groth16_key([alpha, in_g2 @ ..]: [i64; 4], bases: &[i64]) -> Key {
    let g1 = |log: i64| (G1::<Bn254>::generator() * log.into()).encode(Encoding::Arkworks).unwrap();
    let g2 = |log: i64| (G2::<Bn254>::generator() * log.into()).encode(Encoding::Arkworks).unwrap();
    let mut key = [g1(alpha), in_g2.map(g2).concat(), (bases.len() as u64).to_le_bytes().into()].concat();
    key.extend(bases.iter().copied().flat_map(g1));
    Key::read(&key, None, None).unwrap()
}

/// No other waiver will do, and under this one the items are valid.
#[track_caller]
fn assert_needs(waiver: Waiver, key: &Key, items: &[Proof<'_>]) {
    let run = if key.protocol() == Protocol::Groth16 { Verifier::groth16 } else { Verifier::plonk };
    let others = Waiver::ALL.iter().copied().filter(|other| *other != waiver);
    for verifier in [Verifier::new(), Verifier::new().allow(others)] {
        assert_refused(run(&verifier, key, items), waiver.name());
    }
    let report = run(&Verifier::new().allow([waiver]), key, items).unwrap();
    assert_eq!(Vec::from_iter(report.warnings.iter().map(|warning| warning.code)), [waiver.name()]);
    assert!(report.is_valid());
}

#[test]
fn a_forgery_from_the_points_of_a_key_passes_only_under_the_waiver() {
    // With one base K, a proof holds if AB = αβ + Kγ + Cδ. Here α = 3 and K = 11.
    for (waiver, [beta, gamma, delta], [a, b, c]) in [
        (Waiver::GammaEqualsDelta, [5, 7, 7], [3, 5, -11]),
        (Waiver::GammaEqualsDelta, [5, 7, -7], [3, 5, 11]),
        (Waiver::RelatedKeyPoints, [5, 5, 7], [3 + 11, 5 + 7, 3 + 11]),
        (Waiver::RelatedKeyPoints, [5, 7, 5], [11, 7, -3]),
    ] {
        let g1 = |log: i64| (G1::<Bn254>::generator() * log.into()).encode(Encoding::Evm).unwrap();
        let b = (G2::<Bn254>::generator() * Scalar::from(b)).encode(Encoding::Evm).unwrap();
        let forgery = [g1(a), b, g1(c)].concat();
        let item = Proof::new(ProofEncoding::Evm, &forgery, text(&[]));
        assert_needs(waiver, &groth16_key([3, beta, gamma, delta], &[11]), &[item]);
    }
}

#[test]
fn each_relation_in_a_groth16_key_has_its_code() {
    for trapdoor in [[3, 5, -5, 7], [3, 5, 7, -5], [1, 5, 7, 9], [3, -1, 7, 9], [3, 5, 7, 1]] {
        assert_needs(Waiver::RelatedKeyPoints, &groth16_key(trapdoor, &[11, 13]), &[]);
    }
    assert_needs(Waiver::RelatedKeyPoints, &groth16_key([3, 5, 7, 9], &[11, -3]), &[]);
    for bases in [[0, 13, 17], [11, 0, 17], [11, 13, 13], [11, 13, -11]] {
        assert_needs(Waiver::UnboundInput, &groth16_key([3, 5, 7, 9], &bases), &[]);
    }
    // What snarkjs writes before a contribution, and after one.
    assert_needs(Waiver::GammaEqualsDelta, &groth16_key([3, 5, 1, 1], &[11, 13]), &[]);
    assert_eq!(Verifier::new().groth16(&groth16_key([3, 5, 1, 9], &[11, 13]), &[]).unwrap().warnings, []);

    let setup = Setup::<Bn254>::new(Protocol::Groth16, 0, 7).with_commitments(&[&[]], CommitmentHash::HashToField);
    let mut key = setup.gnark_key();
    let end = key.len();
    key.copy_within(end - 128..end - 64, end - 64);
    assert_needs(Waiver::RelatedKeyPoints, &Key::read(&key, None, None).unwrap(), &[]);
}

#[test]
fn a_tau_that_can_be_guessed_is_known() {
    let with_tau = |protocol, tau: Scalar| {
        let raw = (G2::<Bn254>::generator() * tau).encode(Encoding::Raw).unwrap();
        let numbers = Vec::from_iter(raw.chunks(32).map(|number| BigUint::from_bytes_be(number).to_string()));
        let mut key = Setup::<Bn254>::new(protocol, 1, 7).snarkjs_key();
        key["X_2"] = json!([numbers[..2], numbers[2..], ["1", "0"]]);
        json_key(&key).unwrap()
    };
    let root = |order: u32| Scalar::from(5).pow((BigUint::from(Scalar::MODULUS) / order).to_u64_digits());
    for tau in [1, -1, 2, 42, 1337, -1404].map(Scalar::from).into_iter().chain([3, 4, 32, 96].map(root)) {
        assert_needs(Waiver::KnownTau, &with_tau(Protocol::Plonk, tau), &[]);
    }
    assert_needs(Waiver::KnownTau, &with_tau(Protocol::Fflonk, Scalar::ONE), &[]);
    assert_eq!(with_tau(Protocol::Plonk, Scalar::from(u64::MAX)).warnings(), []);
}

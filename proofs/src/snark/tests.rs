//! The combined equation is the product of the items' own, each raised to its own weight.
//!
//! The examples miss their equations by known powers of e(G, H), so the product's logarithm is known for any weights.

use super::circuit::Call;
use super::example::{Example, Setup};
use super::{CommitmentHash, Protocol, groth16, plonk};
use crate::Verifier;
use ark_ff::Field;
use pointgate_core::typed::{
    Bls12_381, Bn254, Claims, Fr, G1, G2, PairingCurve, Point, Product, Verification, Weights,
};
use pointgate_formats::snark::{AnyKey, json::Document};

const ERRORS: [[i64; 2]; 5] = [[3, -7], [0, 0], [-11, 13], [17, 0], [0, 19]];

fn assert_weighted<C: PairingCurve>(verification: &Verification, claims: &impl Claims<Curve = C>, equations: usize) {
    assert_eq!(claims.count(), ERRORS.len());
    for items in [&[0, 1, 2, 3, 4][..], &[2, 4], &[3]] {
        let errors: Vec<_> = items.iter().flat_map(|&item| &ERRORS[item][..equations]).collect();
        let drawn: Vec<_> =
            (0..=errors.len() as u64).map(|index| Fr::<C>::from(1_000_003u64).pow([20 + index])).collect();
        let mut weights = Weights::<C>::fixed(drawn.clone());
        let mut product = Product::new();
        claims.combine(items, &mut weights, &mut product);
        assert_eq!(weights.draw(), drawn[errors.len()], "one weight for each equation");

        assert!(!verification.is_one(&product));
        let log: Fr<C> = errors.iter().zip(&drawn).map(|(&&error, weight)| Fr::<C>::from(error) * weight).sum();
        product.push(-log, G1::generator(), G2::generator());
        assert!(verification.is_one(&product), "items {items:?}");
    }
}

fn check<C: PairingCurve>(protocol: Protocol, input_count: usize, committed: &[&[usize]]) {
    let setup = Setup::<C>::new(protocol, input_count, 1).with_commitments(committed, CommitmentHash::HashToField);
    let examples: Vec<Example> =
        ERRORS.iter().enumerate().map(|(number, &errors)| setup.proof_off_by(number, errors)).collect();
    let is_groth16 = protocol == Protocol::Groth16;
    let items: Vec<_> = examples.iter().map(if is_groth16 { Example::as_evm_item } else { Example::as_item }).collect();
    let key = setup.key();
    let statements: Vec<_> = items.iter().map(|item| item.split(&key)).collect();
    let verification = &Verifier::new().begin().unwrap();
    let call =
        Call { verification, statements: &statements, field: "proof", commitment_hash: CommitmentHash::HashToField };
    let file = if is_groth16 { setup.gnark_key() } else { setup.snarkjs_key().to_string().into() };
    let key = if is_groth16 {
        AnyKey::gnark(&file, C::CURVE)
    } else {
        AnyKey::json(&Document::parse(&file).unwrap(), C::CURVE)
    };
    match key.unwrap() {
        AnyKey::Groth16(key) => {
            let key = groth16::Key::<C>::new(&key).unwrap();
            assert_weighted(verification, &key.claims(&call).unwrap().1, if committed.is_empty() { 1 } else { 2 });
        }
        AnyKey::Plonk(key) => {
            assert_weighted(verification, &plonk::Key::<C>::new(&key).unwrap().claims(&call).unwrap().1, 1)
        }
    }
}

#[test]
fn groth16_combines_each_equation_under_its_own_weight() {
    check::<Bn254>(Protocol::Groth16, 0, &[]);
    // More inputs than the key has fixed bases.
    check::<Bn254>(Protocol::Groth16, 40, &[]);
    check::<Bls12_381>(Protocol::Groth16, 2, &[&[1], &[], &[2, 3]]);
}

#[test]
fn plonk_and_fflonk_combine_each_equation_under_its_own_weight() {
    check::<Bn254>(Protocol::Plonk, 0, &[]);
    check::<Bls12_381>(Protocol::Plonk, 3, &[]);
    check::<Bn254>(Protocol::Fflonk, 2, &[]);
}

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

fn check<C: PairingCurve>(setup: Setup<C>, equations: usize) {
    let examples: Vec<Example> =
        ERRORS.iter().enumerate().map(|(number, &errors)| setup.proof_off_by(number, errors)).collect();
    let is_gnarks = !examples[0].evm.is_empty();
    let items: Vec<_> = examples.iter().map(if is_gnarks { Example::as_evm_item } else { Example::as_item }).collect();
    let key = setup.key();
    let statements: Vec<_> = items.iter().map(|item| item.split(&key)).collect();
    let verification = &Verifier::new().begin().unwrap();
    let call =
        &Call { verification, statements: &statements, field: "proof", commitment_hash: CommitmentHash::HashToField };
    let file = if is_gnarks { setup.gnark_key() } else { setup.snarkjs_key().to_string().into() };
    let key = if is_gnarks {
        AnyKey::gnark(&file, C::CURVE).or_else(|_| AnyKey::gnark_plonk(&file, C::CURVE))
    } else {
        AnyKey::json(&Document::parse(&file).unwrap(), C::CURVE)
    };
    match key.unwrap() {
        AnyKey::Groth16(key) => {
            assert_weighted(verification, &groth16::Key::<C>::new(&key).unwrap().claims(call).unwrap().1, equations);
        }
        AnyKey::Plonk(key) => {
            assert_weighted(verification, &plonk::Key::<C>::new(&key).unwrap().claims(call).unwrap().1, equations);
        }
        AnyKey::GnarkPlonk(key) => {
            let key = plonk::gnark::Key::<C>::new(&key).unwrap();
            assert_weighted(verification, &key.claims(call).unwrap().1, equations);
        }
    }
}

#[test]
fn groth16_combines_each_equation_under_its_own_weight() {
    check(Setup::<Bn254>::new(Protocol::Groth16, 0, 1), 1);
    // More inputs than the key has fixed bases.
    check(Setup::<Bn254>::new(Protocol::Groth16, 40, 1), 1);
    let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 2, 1);
    check(setup.with_commitments(&[&[1], &[], &[2, 3]], CommitmentHash::HashToField), 2);
}

#[test]
fn plonk_and_fflonk_combine_each_equation_under_its_own_weight() {
    check(Setup::<Bn254>::new(Protocol::Plonk, 0, 1), 1);
    check(Setup::<Bls12_381>::new(Protocol::Plonk, 3, 1), 1);
    check(Setup::<Bn254>::new(Protocol::Fflonk, 2, 1), 1);
    check(Setup::<Bn254>::gnark_plonk(2, 0, 1), 2);
    check(Setup::<Bls12_381>::gnark_plonk(0, 2, 1), 2);
}

//! The weighted combination, for weights that the test chooses.

use super::claims::{Decoded, Key, SignatureClaims};
use crate::Verifier;
use pointgate_core::typed::{Bls12_381, Claims, Fr, G1, G2, Point, Product, Weights};
use std::collections::HashSet;

type Scalar = Fr<Bls12_381>;
type Term = (Scalar, G1<Bls12_381>, G2<Bls12_381>);

const DST: &[u8] = b"TEST";

fn multiple<P: Point<Curve = Bls12_381>>(factor: u64) -> P {
    P::generator() * Scalar::from(factor)
}

/// `term` puts a point of the keys' group and one of the signatures' group on their sides of the pairing.
fn assert_terms_follow_the_equation<K: Key>(term: fn(Scalar, K, K::Signature) -> Term) {
    let verification = Verifier::new().begin().unwrap();
    let messages: [&[&[u8]]; 4] = [&[b"a"], &[b"b", b"a", b"c"], &[b"left out"], &[b"c"]];
    let items = Vec::from_iter((1..).zip(messages).map(|(item, messages)| Decoded::<K> {
        signature: multiple(item),
        keys: (0..messages.len() as u64).map(|key| multiple(10 * item + key)).collect(),
        messages: messages.to_vec(),
    }));
    let claims = SignatureClaims::new(&items, |messages| verification.hash_to(messages, DST)).unwrap();
    let subset = [0, 1, 3];
    let weights = [101, 202, 303].map(Scalar::from);
    let mut product = Product::new();
    claims.combine(&subset, &mut Weights::fixed(weights.to_vec()), &mut product);

    let mut expected = Vec::new();
    for (item, weight) in subset.map(|item| &items[item]).into_iter().zip(weights) {
        for (&key, message) in item.keys.iter().zip(&item.messages) {
            expected.push(term(weight, key, verification.hash_to(&[message], DST).unwrap()[0]));
        }
        expected.push(term(-weight, K::generator(), item.signature));
    }
    let terms = product.terms();
    assert_eq!(terms.len(), expected.len());
    assert_eq!(HashSet::<Term>::from_iter(terms), HashSet::from_iter(expected));
}

#[test]
fn each_item_has_one_weight_of_its_own_on_all_of_its_terms() {
    assert_terms_follow_the_equation::<G1<Bls12_381>>(|weight, key, other| (weight, key, other));
    assert_terms_follow_the_equation::<G2<Bls12_381>>(|weight, key, other| (weight, other, key));
}

/// Of the 8² pairs of weights from a set of 8, the weakest forgeries must pass on just 8: those on one line.
#[test]
fn errors_escape_for_one_weight_in_each_set_and_no_more() {
    let verification = Verifier::new().begin().unwrap();
    let messages: &[&[u8]] = &[b"m"];
    let hash: G2<Bls12_381> = verification.hash_to(messages, DST).unwrap()[0];
    let escapes = |errors: [i64; 2]| {
        let items = errors.map(|error| Decoded::<G1<Bls12_381>> {
            signature: hash * Scalar::from(5 + error),
            keys: vec![multiple(5)],
            messages: messages.to_vec(),
        });
        let claims = SignatureClaims::new(&items, |messages| verification.hash_to(messages, DST)).unwrap();
        let passes = |pair: &u64| {
            let mut product = Product::new();
            let weights = [1 + pair / 8, 1 + pair % 8].map(Scalar::from);
            claims.combine(&[0, 1], &mut Weights::fixed(weights.to_vec()), &mut product);
            verification.is_one(&product)
        };
        (0..64).filter(passes).count()
    };
    assert_eq!([[0, 0], [0, 1], [1, -1], [2, -1]].map(escapes), [64, 0, 8, 4]);
}

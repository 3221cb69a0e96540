//! Pairing values against blst and arkworks, and batches of equations built from known discrete logarithms.

use crate::pairing::{Pairs, borrowed, check, checkers, named_false};
use ark_bls12_381::Bls12_381;
use ark_bn254::Bn254;
use ark_ec::{PrimeGroup, pairing::Pairing};
use ark_ff::{BigInteger, Field, PrimeField, UniformRand};
use ark_serialize::CanonicalSerialize;
use ark_std::rand::{SeedableRng, rngs::StdRng};
use pointgate_core::{Curve, Encoding, Method, PairingChecker};

fn compressed(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

/// The pairs with these discrete logarithms.
fn pairs<E: Pairing>(logarithms: &[[E::ScalarField; 2]]) -> Pairs {
    logarithms.iter().map(|[a, b]| (compressed(E::G1::generator() * a), compressed(E::G2::generator() * b))).collect()
}

fn agrees_with_arkworks<E: Pairing>(curve: Curve) {
    let mut rng = StdRng::seed_from_u64(1);
    for count in [1, 2, 9, 21] {
        let logarithms: Vec<_> = (0..count).map(|_| [(); 2].map(|()| E::ScalarField::rand(&mut rng))).collect();
        let exponent: E::ScalarField = logarithms.iter().map(|[a, b]| *a * b).sum();
        let value = E::pairing(E::G1::generator() * exponent, E::G2::generator()).0;
        let raw: Vec<u8> = value.to_base_prime_field_elements().flat_map(|c| c.into_bigint().to_bytes_be()).collect();
        let pairs = pairs::<E>(&logarithms);
        for checker in checkers(curve, Encoding::Arkworks) {
            assert_eq!(checker.product(&borrowed(&pairs)).unwrap(), raw, "{count} pairs, {checker:?}");
        }
    }
}

#[test]
fn values_agree_with_arkworks() {
    agrees_with_arkworks::<Bls12_381>(Curve::Bls12_381);
    agrees_with_arkworks::<ark_bls12_377::Bls12_377>(Curve::Bls12_377);
    agrees_with_arkworks::<Bn254>(Curve::Bn254);
}

#[test]
fn values_agree_with_blst() {
    use blst::min_pk::{PublicKey, Signature};
    let mut rng = StdRng::seed_from_u64(2);
    for _ in 0..4 {
        let pair = pairs::<Bls12_381>(&[[(); 2].map(|()| UniformRand::rand(&mut rng))]);
        let p = PublicKey::uncompress(&pair[0].0).unwrap();
        let q = Signature::uncompress(&pair[0].1).unwrap();
        let theirs = blst::blst_fp12::miller_loop(&q.into(), &p.into()).final_exp().to_bendian();
        // blst writes the coefficients of 1, w, w² …; `raw` has the even powers first.
        let raw: Vec<u8> = [0, 2, 4, 1, 3, 5].iter().flat_map(|power| &theirs[96 * power..][..96]).copied().collect();
        for checker in checkers(Curve::Bls12_381, Encoding::Zcash) {
            assert_eq!(checker.product(&borrowed(&pair)).unwrap(), raw, "{checker:?}");
        }
    }
}

/// Equations with `own` points of G2 to themselves and `shared` in common. Equation i is off by `error(i)`.
fn batch<E: Pairing>(count: usize, (own, shared): (usize, usize), error: impl Fn(usize) -> i64) -> Vec<Pairs> {
    let mut rng = StdRng::seed_from_u64(3);
    let mut random = || E::ScalarField::rand(&mut rng);
    let shared: Vec<_> = (0..shared).map(|_| random()).collect();
    let equation = |i| {
        let in_g2: Vec<_> = (0..own).map(|_| random()).chain(shared.iter().copied()).collect();
        let mut logarithms: Vec<_> = in_g2.into_iter().map(|b| [random(), b]).collect();
        let rest: E::ScalarField = logarithms[1..].iter().map(|[a, b]| *a * b).sum();
        logarithms[0][0] = (E::ScalarField::from(error(i)) - rest) / logarithms[0][1];
        pairs::<E>(&logarithms)
    };
    (0..count).map(equation).collect()
}

fn names_exactly_the_false_ones<E: Pairing>(curve: Curve, shape: (usize, usize)) {
    const COUNT: usize = 48;
    // Neighbours cancel: the plain product of equations 2i and 2i + 1 is 1.
    let good = batch::<E>(COUNT, shape, |_| 0);
    let bad = batch::<E>(COUNT, shape, |i| 1 - 2 * (i as i64 % 2));
    let mixed = |wrong: &[usize]| (0..COUNT).map(|i| if wrong.contains(&i) { &bad[i] } else { &good[i] }).collect();
    let auto = PairingChecker::new(curve).encoding(Encoding::Arkworks);
    assert!(check(auto, [&bad[..2].concat()]).is_valid());
    assert_eq!(check(auto, &good).method, Method::Batch);
    for checker in checkers(curve, Encoding::Arkworks) {
        assert!(check(checker, &good).is_valid(), "{checker:?}");
        let batch: Vec<_> = mixed(&[4, 5]);
        assert_eq!(named_false(&check(checker, batch)), [4, 5], "{checker:?}");
    }
    for wrong in [vec![0], vec![COUNT - 1], (0..COUNT).step_by(5).collect(), (0..COUNT).collect()] {
        assert_eq!(named_false(&check(auto, mixed(&wrong))), wrong);
        let some = named_false(&check(auto.identify(false), mixed(&wrong)));
        assert!(!some.is_empty() && some.iter().all(|index| wrong.contains(index)));
    }
}

#[test]
fn false_equations_with_distinct_points_are_named() {
    names_exactly_the_false_ones::<Bls12_381>(Curve::Bls12_381, (2, 0));
}

#[test]
fn false_kzg_openings_are_named() {
    names_exactly_the_false_ones::<Bls12_381>(Curve::Bls12_381, (0, 2));
}

#[test]
fn false_groth16_proofs_are_named() {
    names_exactly_the_false_ones::<Bn254>(Curve::Bn254, (1, 3));
}

#[test]
fn sums_that_vanish_count_for_one() {
    let [one, two] = [1, 2].map(ark_bn254::Fr::from);
    let cancelling = pairs::<Bn254>(&[[two, one], [-two, one]]);
    let lone = pairs::<Bn254>(&[[one, two]]);
    for checker in checkers(Curve::Bn254, Encoding::Arkworks) {
        let mut batch = vec![&cancelling; 80];
        assert!(check(checker, [&cancelling]).is_valid() && check(checker, batch.clone()).is_valid());
        batch[33] = &lone;
        assert_eq!(named_false(&check(checker, batch)), [33]);
    }
}

//! The condition on the points of each Tate test: they generate all of the cofactor's torsion.

use crate::Curve;
use crate::backend::{Cpu, OnPrime};
use crate::curve::record::Torsion;
use crate::curve::tests::{facts, number};
use crate::curve::{Digits, Jacobian, Law, Weierstrass};
use crate::encoding::PointCodec;
use crate::field::Prime;
use crate::membership::tate::{times_r, torsion_point};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use std::iter::successors;

/// Finds the primes ℓ of e₂ for which A = \[e₂/ℓ\]P is the identity or, if ℓ ≡ 1 mod 3, an eigenvector of τ.
struct BlindPrimes(Curve, Torsion);

impl OnPrime for BlindPrimes {
    type Output = Vec<BigInt>;

    fn run<P: Prime>(self, prime: P) -> Vec<BigInt> {
        let record = self.0.record();
        let g1 = &facts(self.0)["g1"];
        let codec = PointCodec::new(Weierstrass::base(prime, record), record);
        let curve = &codec.curve;
        let (e2, point) = torsion_point(&codec, record, &self.1);
        let e2 = BigInt::from(e2);
        let times = |point: &Jacobian<P>, n: &BigInt| curve.times(point, &Digits::new(n));
        assert_eq!([&e2, &e2], [&number(&g1["e2"]), &(3 * number(&g1["e1"]))]);
        assert!(number(&g1["remainder"]).is_one() && BigInt::from(record.p() - 1u32).is_multiple_of(&e2));
        assert_eq!(curve.contains(&point) & curve.is_identity(&times(&curve.lift(&point), &e2)), P::ALL);

        let is_blind = |prime: &BigInt| {
            let (a, at_infinity) = curve.to_affine(&times(&curve.lift(&point), &(&e2 / prime)));
            let minus_image = curve.negate(&curve.endomorphism(&a, 1));
            let is_eigenvalue = |root| curve.is_identity(&curve.add_base(&times(&curve.lift(&a), root), &minus_image));
            at_infinity != 0 || cube_roots_of_unity(prime).iter().any(|root| is_eigenvalue(root) != 0)
        };
        g1["factors"].as_array().unwrap().iter().map(|factor| number(&factor["prime"])).filter(is_blind).collect()
    }
}

/// Those other than 1.
fn cube_roots_of_unity(prime: &BigInt) -> Vec<BigInt> {
    if !(prime % 3u32).is_one() {
        return Vec::new();
    }
    let root = (2..).map(|base| BigInt::from(base).modpow(&(prime / 3), prime)).find(|root| !root.is_one()).unwrap();
    vec![prime - 1 - &root, root]
}

fn blind_primes(curve: Curve, x: u32) -> Vec<BigInt> {
    let exponent = curve.record().torsion.as_ref().unwrap().exponent;
    Cpu::scalar().on_prime(curve.record(), BlindPrimes(curve, Torsion { exponent, x }))
}

#[test]
fn every_torsion_point_generates_the_torsion() {
    for &curve in Curve::ALL {
        if let Some(torsion) = &curve.record().torsion {
            assert_eq!(blind_primes(curve, torsion.x), [], "{curve}");
        }
    }
}

#[test]
fn the_condition_refuses_points_that_the_paper_allows() {
    assert_eq!(blind_primes(Curve::Bls12_381, 17918), [859_267.into()]);
    assert_eq!(blind_primes(Curve::Bls12_377, 36), [7.into()]);
}

/// Whether the points that a record names for the test by symbols are a basis of all of the cofactor's torsion.
struct IsBasis(Curve, u32, &'static [u32]);

impl OnPrime for IsBasis {
    type Output = bool;

    fn run<P: Prime>(self, prime: P) -> bool {
        let Self(name, exponent, basis) = self;
        let record = name.record();
        let codec = PointCodec::new(Weierstrass::base(prime, record), record);
        let curve = &codec.curve;
        let mut span = vec![None];
        for point in basis.iter().map(|x| times_r(&codec, record, *x)) {
            let next = |sum: &Option<Jacobian<P>>| {
                Some(Some(sum.map_or(curve.lift(&point), |sum| curve.add_base(&sum, &point))))
            };
            span = span.into_iter().flat_map(|start| successors(Some(start), next).take(exponent as usize)).collect();
            if curve.contains(&point)
                & curve.is_identity(&curve.times(&curve.lift(&point), &Digits::new(&exponent.into())))
                == 0
            {
                return false;
            }
        }
        // With no combination but the empty one giving the identity, the combinations are all distinct.
        BigInt::from(span.len()) == number(&facts(name)["g1"]["cofactor"])
            && span.iter().flatten().all(|sum| curve.is_identity(sum) == 0)
    }
}

fn is_basis(curve: Curve, exponent: u32, basis: &'static [u32]) -> bool {
    Cpu::scalar().on_prime(curve.record(), IsBasis(curve, exponent, basis))
}

#[test]
fn the_test_by_symbols_is_offered_just_where_its_conditions_hold() {
    for &curve in Curve::ALL.iter().filter(|curve| curve.record().edwards.is_some()) {
        let p_minus_1 = curve.record().p() - 1u32;
        match curve.record().two_torsion() {
            Some(torsion) => {
                assert!(p_minus_1.is_multiple_of(&torsion.exponent.into()), "{curve}");
                assert!(is_basis(curve, torsion.exponent, torsion.basis), "{curve}");
            }
            None => assert!(is_basis(curve, 8, &[1]) && !p_minus_1.is_multiple_of(&8u32.into()), "{curve}"),
        }
    }
    assert!(!is_basis(Curve::Bandersnatch, 2, &[5]) && !is_basis(Curve::Bandersnatch, 2, &[5, 5]));
    assert!(!is_basis(Curve::Bandersnatch, 4, &[5]) && !is_basis(Curve::Jubjub, 4, &[4]));
}

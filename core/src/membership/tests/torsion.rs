//! The condition on the Tate test's point P: with τP it generates all of the e₂-torsion.

use crate::Curve;
use crate::backend::{Cpu, OnPrime};
use crate::curve::record::Torsion;
use crate::curve::tests::{facts, number};
use crate::curve::{Digits, Jacobian, Law, Weierstrass};
use crate::encoding::PointCodec;
use crate::field::Prime;
use crate::membership::tate::torsion_point;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

/// Finds the primes ℓ of e₂ for which A = \[e₂/ℓ\]P is the identity or, if ℓ ≡ 1 mod 3, an eigenvector of τ.
struct BlindPrimes(Curve, Torsion);

impl OnPrime for BlindPrimes {
    type Output = Vec<BigInt>;

    fn run<P: Prime>(self, prime: P) -> Vec<BigInt> {
        let (record, g1) = (self.0.record(), &facts(self.0)["g1"]);
        let codec = PointCodec::new(Weierstrass::base(prime, record), record);
        let (curve, (e2, point)) = (&codec.curve, torsion_point(&codec, record, &self.1));
        let (e2, times) = (BigInt::from(e2), |point: &Jacobian<P>, n: &BigInt| curve.times(point, &Digits::new(n)));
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

//! The groups that the workloads use: their encodings, and their good and bad points.

use ark_ec::{
    AffineRepr, CurveGroup,
    scalar_mul::{ScalarMul, double_and_add_affine},
    short_weierstrass::{Affine, Projective, SWCurveConfig},
};
use ark_ff::{BigInteger, Field, PrimeField, UniformRand, Zero};
use ark_serialize::CanonicalSerialize;
use ark_std::rand::{Rng, SeedableRng, rngs::StdRng};
use num_bigint::BigUint;
use std::{iter, sync::LazyLock};

pub type BlsG1 = ark_bls12_381::g1::Config;
pub type BlsG2 = ark_bls12_381::g2::Config;
pub type BnG1 = ark_bn254::g1::Config;
pub type BnG2 = ark_bn254::g2::Config;

pub trait Group: SWCurveConfig {
    const CURVE: &'static str;
    const NAME: &'static str;

    /// Appends `point` in the curve's default encoding.
    fn encode(point: &Affine<Self>, output: &mut Vec<u8>);

    /// A point of small order for each of the cofactor's least primes: what a randomised check misses most often.
    fn torsion() -> &'static [Affine<Self>];
}

macro_rules! group {
    ($config:ty, $curve:literal, $name:literal, $encoding:ident, $primes:expr) => {
        impl Group for $config {
            const CURVE: &'static str = $curve;
            const NAME: &'static str = $name;

            fn encode(point: &Affine<Self>, output: &mut Vec<u8>) {
                $encoding(point, output)
            }

            fn torsion() -> &'static [Affine<Self>] {
                static POINTS: LazyLock<Vec<Affine<$config>>> = LazyLock::new(|| $primes.map(torsion_point).to_vec());
                &POINTS
            }
        }
    };
}

group!(BlsG1, "bls12-381", "g1", zcash, [3, 11, 10177]);
group!(BlsG2, "bls12-381", "g2", zcash, [13, 23]);
group!(BnG1, "bn254", "g1", evm, []);
group!(BnG2, "bn254", "g2", evm, [10069]);

fn zcash<G: Group>(point: &Affine<G>, output: &mut Vec<u8>) {
    point.serialize_compressed(output).expect("a vector takes any write");
}

/// EIP-196 and EIP-197: x then y, each with its highest coefficient first, and zeros for the identity.
fn evm<G: Group>(point: &Affine<G>, output: &mut Vec<u8>) {
    let (x, y) = point.xy().unwrap_or_default();
    for coordinate in [x, y] {
        let coefficients: Vec<_> = coordinate.to_base_prime_field_elements().collect();
        output.extend(coefficients.iter().rev().flat_map(|coefficient| coefficient.into_bigint().to_bytes_be()));
    }
}

pub fn encoded<G: Group>(point: &Affine<G>) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::encode(point, &mut bytes);
    bytes
}

/// A point other than the identity whose order is a power of `prime`.
fn torsion_point<G: Group>(prime: u32) -> Affine<G> {
    let mut other_factors = G::COFACTOR.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb);
    assert!((&other_factors % prime).is_zero(), "{prime} does not divide the cofactor");
    while (&other_factors % prime).is_zero() {
        other_factors /= prime;
    }
    let multiplier = (other_factors * G::ScalarField::MODULUS.into()).to_u64_digits();
    let mut rng = StdRng::seed_from_u64(prime.into());
    iter::repeat_with(|| Affine::<G>::get_point_from_x_unchecked(G::BaseField::rand(&mut rng), true))
        .flatten()
        // Arkworks' other multiplications may reduce the scalar modulo r.
        .map(|point| double_and_add_affine(&point, &multiplier).into_affine())
        .find(|point| !point.is_zero())
        .expect("the search has no end")
}

/// A point whose x has no y, so that it is off the curve whether compressed or not.
pub fn off_curve<G: Group>(rng: &mut StdRng) -> Affine<G> {
    iter::repeat_with(|| G::BaseField::rand(rng))
        .find(|&x| Affine::<G>::get_ys_from_x_unchecked(x).is_none())
        .map(|x| Affine::new_unchecked(x, G::BaseField::ONE))
        .expect("the search has no end")
}

/// Distinct members of the subgroup, from a random walk: one addition each, where a random multiple takes hundreds.
pub fn members<G: Group>(count: usize, rng: &mut StdRng) -> Vec<Affine<G>> {
    let scalars: Vec<_> = (0..=count.ilog2()).map(|_| G::ScalarField::rand(rng)).collect();
    let steps = multiples::<G>(&scalars);
    let mut position = Projective::<G>::zero();
    let walk: Vec<_> = (0..count)
        .map(|_| {
            position += steps[rng.gen_range(0..steps.len())];
            position
        })
        .collect();
    Projective::normalize_batch(&walk)
}

/// Those multiples of the generator.
pub fn multiples<G: Group>(scalars: &[G::ScalarField]) -> Vec<Affine<G>> {
    G::GENERATOR.into_group().batch_mul(scalars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_evm_encoding_of_the_g2_generator_is_that_of_eip_197() {
        let x_imaginary = "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2";
        let y_real = "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa";
        let hex = const_hex::encode(encoded(&BnG2::GENERATOR));
        assert_eq!((&hex[..64], &hex[192..]), (x_imaginary, y_real));
    }

    #[test]
    fn torsion_points_have_the_small_orders_named() {
        fn check<G: Group>(orders: &[u64]) {
            assert_eq!(G::torsion().len(), orders.len());
            for (point, &order) in G::torsion().iter().zip(orders) {
                assert!(point.is_on_curve() && !point.is_zero());
                assert!(double_and_add_affine(point, [order]).is_zero(), "order {order}");
            }
        }
        check::<BlsG1>(&[3, 11, 10177]);
        check::<BlsG2>(&[13, 23]);
        check::<BnG2>(&[10069]);
    }
}

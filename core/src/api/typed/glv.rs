//! Splits a scalar k into halves a and b of 128 bits with a + bλ = k, where an automorphism of order 3 acts on both
//! groups as λ: Gallant, Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient
//! Endomorphisms".
//!
//! The halves are (k, 0) less a nearby point of the lattice of pairs with a + bλ = 0. Any lattice point gives the right
//! sum, and a near one gives halves that fit an `i128`. So they are computed mod 2^128.

use crate::coordinates::PointList;
use crate::curve::record::hexadecimal;
use crate::encoding::{EncodedList, Layout};
use crate::field::integer;
use crate::msm::{LinearCombination, Msm};
use crate::points::Backends;
use crate::{Backend, Curve, Encoding, Group};
use ark_ff::{BigInteger, PrimeField};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::Signed;

/// Quotients are found with this many bits after the point, so their error is below 2^−64.
const FRACTION_BITS: u32 = 320;
/// ψ acts on G2 as p, which has order 12 mod r. So λ is p to this power.
const G2_POWER: usize = 4;

/// What the typed interface knows of one curve's automorphism, and its generators.
pub struct Glv<F> {
    pub(super) lambda: F,
    /// Two short vectors that span the lattice, mod 2^128.
    basis: [[u128; 2]; 2],
    /// The coordinates of (1, 0) in that basis, times 2^`FRACTION_BITS`. Both are positive.
    reciprocals: [[u64; 4]; 2],
    /// The power of G1's τ that acts as λ.
    g1_power: usize,
    generators: [PointList; 2],
}

fn low_bits(value: &BigInt) -> u128 {
    u128::try_from(value & BigInt::from(u128::MAX)).expect("the mask leaves 128 bits")
}

/// Lagrange's reduction of the basis (r, 0), (−λ, 1).
fn short_basis(order: &BigInt, lambda: &BigInt) -> [[BigInt; 2]; 2] {
    let dot = |a: &[BigInt; 2], b: &[BigInt; 2]| &a[0] * &b[0] + &a[1] * &b[1];
    let mut longer = [order.clone(), BigInt::ZERO];
    let mut shorter = [-lambda, BigInt::from(1)];
    loop {
        let length = dot(&shorter, &shorter);
        let quotient = (dot(&longer, &shorter) + (&length >> 1u32)).div_floor(&length);
        longer = [0, 1].map(|i| &longer[i] - &quotient * &shorter[i]);
        if dot(&longer, &longer) >= length {
            return [shorter, longer];
        }
        std::mem::swap(&mut longer, &mut shorter);
    }
}

fn generator(backends: Backends, group: Group) -> PointList {
    let curve = backends.narrow.curve;
    let layout = Layout::new(curve, group, Encoding::Raw).expect("the curve has the group");
    let digits = curve.record().points(group).expect("the curve has the group").generator;
    let mut raw = hexadecimal(digits).magnitude().to_bytes_le();
    raw.resize(layout.width(), 0);
    raw.reverse();
    backends.narrow.decoder(group).decode(&layout, EncodedList { count: 1, bytes: &|_| &raw }).0.export()
}

impl<F: PrimeField> Glv<F> {
    pub(super) fn new(curve: Curve) -> Self {
        let record = curve.record();
        let lambda = record.p().modpow(&BigUint::from(G2_POWER), &record.r());
        let order = BigInt::from(record.r());
        let mut basis = short_basis(&order, &lambda.clone().into());
        // Each half is at most about half the sum of two entries of the basis.
        let fits = |side: usize| (basis[0][side].abs() + basis[1][side].abs()) * 9u32 < BigInt::from(1) << 131u32;
        assert!(fits(0) && fits(1) && F::MODULUS.as_ref().len() == 4, "the halves of a scalar fit an i128");

        let determinant = &basis[0][0] * &basis[1][1] - &basis[0][1] * &basis[1][0];
        let coordinates = [basis[1][1].clone(), -&basis[0][1]].map(|entry| (entry << FRACTION_BITS) / &determinant);
        for (vector, _) in basis.iter_mut().zip(&coordinates).filter(|(_, coordinate)| coordinate.sign() == Sign::Minus)
        {
            vector.iter_mut().for_each(|entry| *entry = -&*entry);
        }

        let backends = Backends::new(curve, Backend::Auto).expect("`auto` runs anywhere");
        let generators = [Group::G1, Group::G2].map(|group| generator(backends, group));
        let g = generators[0].get(0);
        let sums = [
            LinearCombination::of_integers(&[(&lambda.to_bytes_be(), g)]),
            LinearCombination::of_halves([([0, 1], g)]),
        ];
        // τ acts as one of the two cube roots of unity, and its square as the other.
        let totals = backends.msm(Group::G1, 1).evaluate(&sums);
        Self {
            lambda: F::from(lambda),
            basis: basis.map(|vector| vector.map(|entry| low_bits(&entry))),
            reciprocals: coordinates.map(|coordinate| integer::<ark_ff::BigInt<4>>(coordinate.magnitude()).0),
            g1_power: if totals[0] == totals[1] { 1 } else { 2 },
            generators,
        }
    }

    /// a and b. A scalar that was made from short halves gets those back.
    pub(super) fn split(&self, scalar: &F) -> [i128; 2] {
        let k = ark_ff::BigInt::<4>(scalar.into_bigint().as_ref().try_into().expect("a scalar has four words"));
        let mut halves = [u128::from(k.0[1]) << 64 | u128::from(k.0[0]), 0];
        for (vector, reciprocal) in self.basis.iter().zip(self.reciprocals) {
            let [fraction, low, high, _] = k.mul_high(&ark_ff::BigInt(reciprocal)).0;
            let nearest = (u128::from(high) << 64 | u128::from(low)).wrapping_add(u128::from(fraction >> 63));
            halves = [0, 1].map(|side| halves[side].wrapping_sub(nearest.wrapping_mul(vector[side])));
        }
        halves.map(u128::cast_signed)
    }

    pub(super) fn join(&self, [a, b]: [i128; 2]) -> F {
        F::from(a) + F::from(b) * self.lambda
    }

    /// For sums whose scalars [`split`](Self::split) has halved.
    pub(super) fn msm(&self, backends: Backends, group: Group) -> Msm {
        backends.msm(group, if group == Group::G1 { self.g1_power } else { G2_POWER })
    }

    pub(super) fn generator(&self, group: Group) -> &[u64] {
        self.generators[group as usize].get(0)
    }
}

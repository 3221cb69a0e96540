//! The layouts that the lane kernels share.

use crate::field::MAX_PRODUCTS;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::{arch::x86_64::__m512i, array::from_fn, mem::transmute};

pub(super) const LIMB_BITS: usize = 52;
pub(super) const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;

pub(super) const fn register(lanes: [i64; 8]) -> __m512i {
    // SAFETY: both types are 64 bytes for which every pattern is valid.
    unsafe { transmute(lanes) }
}

pub(super) const ZERO: __m512i = register([0; 8]);

/// Eight elements.
#[derive(Clone, Copy)]
pub(crate) struct Vector<const L: usize>(pub(super) [__m512i; L]);

impl<const L: usize> Vector<L> {
    pub(super) const ZERO: Self = Self([ZERO; L]);
}

/// One element, on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Cell<const L: usize>(pub(super) [i64; L]);

impl<const L: usize> Cell<L> {
    #[inline(always)]
    pub(super) fn from_words<const N: usize>(words: &[u64; N]) -> Self {
        let word = |i: usize| u128::from(words.get(i).copied().unwrap_or(0));
        let mut limbs = [0; L];
        unroll!(I < L => {
            let index = LIMB_BITS * I / 64;
            let shift = LIMB_BITS * I % 64;
            limbs[I] = ((word(index + 1) << 64 | word(index)) >> shift) as i64 & LIMB_MASK;
        });
        Self(limbs)
    }

    /// The value must fit N words.
    #[inline(always)]
    pub(super) fn to_words<const N: usize>(self) -> [u64; N] {
        let limb = |i: usize| self.0.get(i).map_or(0, |limb| *limb as u128);
        let mut words = [0; N];
        unroll!(I < N => {
            let index = 64 * I / LIMB_BITS;
            let shift = 64 * I % LIMB_BITS;
            words[I] = ((limb(index + 2) << (2 * LIMB_BITS) | limb(index + 1) << LIMB_BITS | limb(index)) >> shift) as u64;
        });
        words
    }
}

/// Eight sums of products.
#[derive(Clone, Copy)]
pub(crate) struct Wide<const L: usize> {
    pub(super) columns: [[__m512i; L]; 2],
    pub(super) bound: Bound,
}

/// The worst case of a double-width value. It depends on the formula and not on the data, and every build
/// checks it, so one run of a formula proves that it never overflows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    /// Each column is below this many times 2^52 in magnitude.
    pub column: u32,
    /// The value is below this many times 4p² in magnitude.
    pub products: u32,
}

impl Bound {
    /// 2^63 / 2^52.
    pub const COLUMN_LIMIT: u32 = 1 << 11;

    pub const fn of_product<const L: usize>() -> Self {
        Self { column: 2 * L as u32, products: 1 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { column: self.column + other.column, products: self.products + other.products }
    }

    /// Whether there is room for the reduction's own product, a carry, and the multiple of p taken off at the end.
    #[inline(always)]
    pub fn can_be_reduced<const L: usize>(self, modulus: &Modulus<L>) -> bool {
        let quotient = (4 * self.products).unbounded_shr(modulus.spare_bits) + 3;
        self.column + 2 * L as u32 + 1 + quotient < Self::COLUMN_LIMIT
    }

    /// Whether a column has room for a carry, and the top column has none to give: the value is below R²/4.
    #[inline(always)]
    pub fn can_be_carried<const L: usize>(self, modulus: &Modulus<L>) -> bool {
        self.column < Self::COLUMN_LIMIT - 1 && self.products.unbounded_shr(2 * modulus.spare_bits - 4) == 0
    }
}

#[derive(Clone)]
pub(super) struct Modulus<const L: usize> {
    pub limbs: [i64; L],
    /// R > 2^spare_bits · p.
    pub spare_bits: u32,
    /// −1/p mod 2^52.
    pub minus_inverse: i64,
    /// The weight of a unit in each of the top three limbs, highest first, as a fraction of p.
    pub limb_weights: [f64; 3],
    /// Lane q mod 8 of entry i is q times limb i, for −4 ≤ q < 4.
    pub multiples: [__m512i; L],
}

impl<const L: usize> Modulus<L> {
    pub fn new(p: &BigUint) -> Self {
        let spare_bits = (LIMB_BITS * L).saturating_sub(p.bits() as usize);
        // A sum of products, each below 4p², must stay below pR.
        assert!(spare_bits >= (4 * MAX_PRODUCTS).ilog2() as usize, "{p:x} is too long for {L} limbs");
        // A quotient by p is estimated from the top three limbs.
        assert!(spare_bits < 2 * LIMB_BITS, "{p:x} is too short for {L} limbs");
        let low_limb = |value: BigUint| (value & BigUint::from(LIMB_MASK as u64)).to_i64().unwrap_or(0);
        let limbs = from_fn(|i| low_limb(p >> (LIMB_BITS * i)));
        let minus_inverse = (-BigInt::from(p.clone())).modinv(&(BigInt::from(1) << LIMB_BITS));
        let p_float = p.to_f64().unwrap_or(f64::INFINITY);
        Self {
            limbs,
            spare_bits: spare_bits as u32,
            minus_inverse: minus_inverse.and_then(|inverse| inverse.to_i64()).expect("the modulus is odd"),
            limb_weights: from_fn(|i| 2f64.powi((LIMB_BITS * (L - 1 - i)) as i32) / p_float),
            multiples: limbs.map(|limb| register([0, 1, 2, 3, -4, -3, -2, -1].map(|q| q * limb))),
        }
    }
}

//! The layouts that the AVX2 kernels share.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::{arch::x86_64::__m256d, array::from_fn, mem::transmute};

pub(super) const LANES: usize = 4;
pub(super) const LIMB_BITS: usize = 48;
pub(super) const RADIX: f64 = (1u64 << LIMB_BITS) as f64;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;

/// A double holds every integer of up to so many units. A unit, 2^47 + 2^6, bounds a limb.
pub(super) const EXACT_UNITS: u32 = 63;

pub(super) const fn register(lanes: [f64; LANES]) -> __m256d {
    // SAFETY: both types are 32 bytes for which every pattern is valid.
    unsafe { transmute(lanes) }
}

pub(super) const fn splat(value: f64) -> __m256d {
    register([value; LANES])
}

pub(super) const ZERO: __m256d = splat(0.0);

/// Four elements.
#[derive(Clone, Copy)]
pub(crate) struct Vector<const L: usize>(pub(super) [__m256d; L]);

impl<const L: usize> Vector<L> {
    pub(super) const ZERO: Self = Self([ZERO; L]);
    pub(super) const ONE: Self = {
        let mut limbs = [ZERO; L];
        limbs[0] = splat(1.0);
        Self(limbs)
    };

    /// `value`, at most p in magnitude, in every lane.
    pub(super) fn of_integer(value: &BigInt) -> Self {
        Self(signed_limbs(value).map(splat))
    }
}

fn signed_limbs<const L: usize>(value: &BigInt) -> [f64; L] {
    let mut rest = value.clone();
    from_fn(|i| {
        let above = if i + 1 < L { (&rest + (1i64 << (LIMB_BITS - 1))) >> LIMB_BITS } else { BigInt::ZERO };
        let limb = &rest - (&above << LIMB_BITS);
        rest = above;
        limb.to_f64().expect("every integer has a nearest double")
    })
}

/// For a modulus just below 2^256, such as secp256k1's: the only limbs that are not zero in each of the five residues,
/// and then in p.
pub(super) const SPARSE_LIMBS: [[usize; 2]; 6] = [[0, 1], [1, 2], [2, 3], [3, 4], [0, 4], [0, 5]];

/// One element.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Cell<const L: usize>(pub(super) [f64; L]);

impl<const L: usize> Cell<L> {
    /// With limbs of up to two units, so not yet an element.
    #[inline(always)]
    pub(super) fn from_words<const N: usize>(words: &[u64; N]) -> Self {
        let word = |i: usize| u128::from(words.get(i).copied().unwrap_or(0));
        let mut limbs = [0.0; L];
        unroll!(I < L => {
            let index = LIMB_BITS * I / 64;
            let shift = LIMB_BITS * I % 64;
            limbs[I] = (((word(index + 1) << 64 | word(index)) >> shift) as i64 & LIMB_MASK) as f64;
        });
        Self(limbs)
    }

    /// The value mod 2^(64N), and whether it is negative.
    #[inline(always)]
    pub(super) fn to_words<const N: usize>(self) -> ([u64; N], bool) {
        let mut words = [0; N];
        // What the limbs so far leave from the current word up.
        let mut rest = 0i128;
        unroll!(I < L => {
            let index = LIMB_BITS * I / 64;
            rest += i128::from(self.0[I] as i64) << (LIMB_BITS * I % 64);
            if LIMB_BITS * (I + 1) / 64 > index {
                words[index] = rest as u64;
                rest >>= 64;
            }
        });
        (words, rest < 0)
    }
}

pub(super) type Columns<const L: usize> = [[__m256d; L]; 2];

/// Four sums of products. The columns above [`Modulus::TOP`] are zero.
#[derive(Clone, Copy)]
pub(crate) struct Wide<const L: usize> {
    pub(super) columns: Columns<L>,
    pub(super) bound: Bound,
}

/// The worst case of a double-width value. It depends on the formula and not on the data.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    /// Each column below the top one is at most so many units in magnitude.
    pub units: u32,
    /// The value is at most so many times p² in magnitude.
    pub products: u32,
}

#[derive(Clone)]
pub(super) struct Modulus<const N: usize, const L: usize> {
    /// −p.
    pub negated: Vector<L>,
    /// The weight of the top limb, as a fraction of p.
    pub top_weight: __m256d,
    /// The weight of column L + i, as its residue mod p that is nearest to zero.
    pub residues: [Vector<L>; L],
    /// The same, as a fraction of p.
    pub fractions: [__m256d; L],
    /// The most multiples of p² that keep the top column within two units.
    pub max_products: u32,
    /// Whether [`SPARSE_LIMBS`] describes it.
    pub is_sparse: bool,
}

impl<const N: usize, const L: usize> Modulus<N, L> {
    /// The highest column of a product.
    pub const TOP: usize = (2 * 64 * N - 1) / LIMB_BITS;

    /// The top limb alone must give a quotient by p, so it holds at least 12 bits. It holds at most 45, which leaves
    /// the top column room for 64 products.
    pub const fn suits(bits: u64) -> bool {
        let below_top = (LIMB_BITS * (L - 1)) as u64;
        below_top + 12 <= bits && bits <= below_top + 45 && bits.div_ceil(64) == N as u64
    }

    pub fn new(p: &BigUint) -> Self {
        const { assert!(matches!((N, L), (4, 6) | (6, 8)), "the bounds are proved for these shapes") };
        assert!(Self::suits(p.bits()), "{p:x} does not suit {L} limbs");
        let p = &BigInt::from(p.clone());
        let weight = |column: usize| BigInt::from(1) << (LIMB_BITS * column);
        let half: BigInt = p / 2;
        let residues: [BigInt; L] = from_fn(|i| (weight(L + i) + &half).mod_floor(p) - &half);
        // Rounded once, from a quotient of 126 bits.
        let fraction = |value: &BigInt| {
            let scaled: BigInt = (value << 126) / p;
            splat(scaled.to_i128().expect("the value is below p") as f64 / (1u128 << 126) as f64)
        };
        let has_only = |(value, listed): (&BigInt, &[usize; 2])| {
            signed_limbs::<L>(value).iter().enumerate().all(|(i, limb)| *limb == 0.0 || listed.contains(&i))
        };
        Self {
            is_sparse: N == 4 && residues[..L - 1].iter().chain([&-p]).zip(&SPARSE_LIMBS).all(has_only),
            negated: Vector::of_integer(&-p),
            top_weight: fraction(&weight(L - 1)),
            fractions: residues.each_ref().map(fraction),
            residues: residues.each_ref().map(Vector::of_integer),
            max_products: (weight(Self::TOP + 1) / (p * p)).to_u32().unwrap_or(u32::MAX),
        }
    }
}

//! Sums, differences, comparisons and moves in lanes.

use super::limbs::{Bound, Cell, Columns, EXACT_UNITS, LANES, Modulus, RADIX, Vector, Wide, ZERO, splat};
use crate::field::Mask;
use std::arch::x86_64::*;

/// The largest factor of [`add_scaled`], whose terms and multiple of p come to 2·|factor| + 2 units.
pub(super) const MAX_FACTOR: u32 = (EXACT_UNITS - 2) / 2;

const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

/// Leaves at most half the radix in `column`, and returns the rest as a carry of at most 32.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn split(column: &mut __m256d) -> __m256d {
    /// A double near this has no bits after the point.
    const ROUNDER: __m256d = splat((3u64 << 51) as f64);
    let carry = _mm256_sub_pd(_mm256_fmadd_pd(*column, splat(1.0 / RADIX), ROUNDER), ROUNDER);
    *column = _mm256_fnmadd_pd(carry, splat(RADIX), *column);
    carry
}

/// Brings each column but the last within one unit. No carry waits for another.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn carry(columns: &mut [__m256d]) {
    let Some((top, lower)) = columns.split_last_mut() else { return };
    let mut incoming = None;
    for column in lower {
        let outgoing = split(column);
        if let Some(incoming) = incoming {
            *column = _mm256_add_pd(*column, incoming);
        }
        incoming = Some(outgoing);
    }
    if let Some(incoming) = incoming {
        *top = _mm256_add_pd(*top, incoming);
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn round(value: __m256d) -> __m256d {
    _mm256_round_pd::<NEAREST>(value)
}

/// Takes off the nearest multiple of p, as far as the top limb tells. The limbs and that multiple must together stay
/// within [`EXACT_UNITS`].
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn normalize<const N: usize, const L: usize>(modulus: &Modulus<N, L>, mut limbs: [__m256d; L]) -> Vector<L> {
    let quotient = round(_mm256_mul_pd(limbs[L - 1], modulus.top_weight));
    unroll!(I < L => { limbs[I] = _mm256_fmadd_pd(quotient, modulus.negated.0[I], limbs[I]); });
    carry(&mut limbs);
    Vector(limbs)
}

/// a + factor·b, limb by limb: not an element.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn unreduced<const L: usize>(a: &Vector<L>, b: &Vector<L>, factor: __m256d) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm256_fmadd_pd(b.0[I], factor, limbs[I]); });
    Vector(limbs)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn add_scaled<const N: usize, const L: usize>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
    b: &Vector<L>,
    factor: i32,
) -> Vector<L> {
    assert!(factor.unsigned_abs() <= MAX_FACTOR);
    normalize(modulus, unreduced(a, b, splat(factor.into())).0)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn add<const N: usize, const L: usize>(modulus: &Modulus<N, L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
    add_scaled(modulus, a, b, 1)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn sub<const N: usize, const L: usize>(modulus: &Modulus<N, L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
    add_scaled(modulus, a, b, -1)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn sub_both<const N: usize, const L: usize>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
    b: &Vector<L>,
    c: &Vector<L>,
) -> Vector<L> {
    sub(modulus, a, &unreduced(b, c, splat(1.0)))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn sub_from_signed<const N: usize, const L: usize>(
    modulus: &Modulus<N, L>,
    mask: Mask,
    a: &Vector<L>,
    b: &Vector<L>,
) -> Vector<L> {
    sub(modulus, &negate_where(mask, a), b)
}

/// The sign bit alone in the lanes of `mask`, and nothing in the others.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn sign_bits(mask: Mask) -> __m256d {
    let shifted = _mm256_sllv_epi64(_mm256_set1_epi64x(mask.into()), _mm256_setr_epi64x(63, 62, 61, 60));
    _mm256_and_pd(_mm256_castsi256_pd(shifted), splat(-0.0))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn negate_where<const L: usize>(mask: Mask, a: &Vector<L>) -> Vector<L> {
    let signs = sign_bits(mask);
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm256_xor_pd(limbs[I], signs); });
    Vector(limbs)
}

#[target_feature(enable = "avx2,fma")]
pub(super) fn select<const L: usize>(mask: Mask, yes: &Vector<L>, no: &Vector<L>) -> Vector<L> {
    let signs = sign_bits(mask);
    let mut limbs = no.0;
    unroll!(I < L => { limbs[I] = _mm256_blendv_pd(limbs[I], yes.0[I], signs); });
    Vector(limbs)
}

/// An odd value first loses p. Each limb then hands its odd half down to the limb below.
#[target_feature(enable = "avx2,fma")]
pub(super) fn half<const N: usize, const L: usize>(modulus: &Modulus<N, L>, a: &Vector<L>) -> Vector<L> {
    let halve = |limb: __m256d| {
        let floor = _mm256_floor_pd(_mm256_mul_pd(limb, splat(0.5)));
        (floor, _mm256_fnmadd_pd(floor, splat(2.0), limb))
    };
    let even = unreduced(a, &modulus.negated, halve(a.0[0]).1);
    let mut limbs = even.0;
    unroll!(I < L => {
        let (floor, remainder) = halve(even.0[I]);
        limbs[I] = floor;
        if let Some(below) = I.checked_sub(1) {
            limbs[below] = _mm256_fmadd_pd(remainder, splat(RADIX / 2.0), limbs[below]);
        }
    });
    carry(&mut limbs);
    Vector(limbs)
}

/// Between −p and p only 0 is zero. Its lowest limb is a multiple of the radix, and so 0; likewise all the others.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn is_zero<const L: usize>(a: &Vector<L>) -> Mask {
    let mut bits = ZERO;
    unroll!(I < L => { bits = _mm256_or_pd(bits, a.0[I]); });
    let without_sign = _mm256_slli_epi64::<1>(_mm256_castpd_si256(bits));
    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(without_sign, _mm256_setzero_si256()))) as Mask
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn gather<const L: usize>(cells: [&Cell<L>; LANES]) -> Vector<L> {
    let mut limbs = [ZERO; L];
    unroll!(PAIR < L / 2 => {
        let pair = |lane: usize| _mm_setr_pd(cells[lane].0[2 * PAIR], cells[lane].0[2 * PAIR + 1]);
        let even_lanes = _mm256_setr_m128d(pair(0), pair(2));
        let odd_lanes = _mm256_setr_m128d(pair(1), pair(3));
        limbs[2 * PAIR] = _mm256_unpacklo_pd(even_lanes, odd_lanes);
        limbs[2 * PAIR + 1] = _mm256_unpackhi_pd(even_lanes, odd_lanes);
    });
    Vector(limbs)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn scatter<const L: usize, S: ?Sized>(
    a: &Vector<L>,
    mask: Mask,
    store: &mut S,
    cell: impl Fn(&mut S, usize) -> &mut Cell<L>,
) {
    unroll!(LANE < LANES => {
        if mask >> LANE & 1 == 1 {
            let limbs = &mut cell(store, LANE).0;
            unroll!(PAIR < L / 2 => {
                let low = a.0[2 * PAIR];
                let high = a.0[2 * PAIR + 1];
                let pairs = if LANE.is_multiple_of(2) { _mm256_unpacklo_pd(low, high) } else { _mm256_unpackhi_pd(low, high) };
                let pair = if LANE < 2 { _mm256_castpd256_pd128(pairs) } else { _mm256_extractf128_pd::<1>(pairs) };
                // SAFETY: the slice holds the two limbs.
                unsafe { _mm_storeu_pd(limbs[2 * PAIR..][..2].as_mut_ptr(), pair) };
            });
        }
    });
}

/// The same value in columns of one unit.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) fn carried<const N: usize, const L: usize>(wide: &Wide<L>) -> Wide<L> {
    let mut columns = wide.columns;
    carry(&mut columns.as_flattened_mut()[..=Modulus::<N, L>::TOP]);
    Wide { columns, bound: Bound { units: 1, ..wide.bound } }
}

/// a + factor·b. Carries an operand first where a column could otherwise be rounded.
#[target_feature(enable = "avx2,fma")]
pub(super) fn add_scaled_wide<const N: usize, const L: usize>(a: &Wide<L>, b: &Wide<L>, factor: i32) -> Wide<L> {
    let magnitude = factor.unsigned_abs();
    assert!(magnitude < EXACT_UNITS, "too large a factor");
    let added = magnitude * b.bound.units;
    if a.bound.units + added > EXACT_UNITS {
        return if added > a.bound.units && b.bound.units > 1 {
            add_scaled_wide::<N, L>(a, &carried::<N, L>(b), factor)
        } else {
            add_scaled_wide::<N, L>(&carried::<N, L>(a), b, factor)
        };
    }
    let mut columns: Columns<L> = [[ZERO; L]; 2];
    unroll!(HALF < 2 => { unroll!(I < L => {
        columns[HALF][I] = _mm256_fmadd_pd(b.columns[HALF][I], splat(factor.into()), a.columns[HALF][I]);
    }); });
    let products = a.bound.products.saturating_add(b.bound.products.saturating_mul(magnitude));
    Wide { columns, bound: Bound { units: a.bound.units + added, products } }
}

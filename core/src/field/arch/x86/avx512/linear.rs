//! Sums, differences and comparisons in lanes.
//!
//! A signed sum v returns to the range of an element in one carry pass. Its top limbs give v/p in floating point,
//! wrong by far less than 1/4; taking off ⌊v/p − 1/2⌋ times p then leaves a value between p/4 and 7p/4.

use super::instructions::*;
use super::limbs::{Bound, LIMB_MASK, Modulus, Vector, Wide, ZERO};

/// Carries signed limbs upward. The top limb keeps the sign.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn carry<const L: usize>(mut limbs: [__m512i; L]) -> Vector<L> {
    unroll!(I < L - 1 => {
        limbs[I + 1] = _mm512_add_epi64(limbs[I + 1], _mm512_srai_epi64::<52>(limbs[I]));
        limbs[I] = _mm512_and_si512(limbs[I], _mm512_set1_epi64(LIMB_MASK));
    });
    Vector(limbs)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
fn quotient<const L: usize>(modulus: &Modulus<L>, limbs: &[__m512i; L]) -> __m512i {
    let mut estimate = _mm512_set1_pd(-0.5);
    unroll!(I < 3 => {
        let weight = _mm512_set1_pd(modulus.limb_weights[I]);
        estimate = _mm512_fmadd_pd(_mm512_cvtepi64_pd(limbs[L - 1 - I]), weight, estimate);
    });
    _mm512_cvt_roundpd_epi64::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(estimate)
}

/// For −3p < v < 4p, whose multiples of p come from a table.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
fn normalize_small<const L: usize>(modulus: &Modulus<L>, mut limbs: [__m512i; L]) -> Vector<L> {
    let quotient = quotient(modulus, &limbs);
    unroll!(I < L => {
        limbs[I] = _mm512_sub_epi64(limbs[I], _mm512_permutexvar_epi64(quotient, modulus.multiples[I]));
    });
    carry(limbs)
}

/// For any v whose quotient times a limb still fits a column.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn normalize<const L: usize>(modulus: &Modulus<L>, limbs: [__m512i; L]) -> Vector<L> {
    carry(less_quotient(modulus, limbs))
}

/// [`normalize`], short of the carries.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn less_quotient<const L: usize>(modulus: &Modulus<L>, mut limbs: [__m512i; L]) -> [__m512i; L] {
    let quotient = quotient(modulus, &limbs);
    unroll!(I < L => {
        limbs[I] = _mm512_sub_epi64(limbs[I], _mm512_mullo_epi64(quotient, _mm512_set1_epi64(modulus.limbs[I])));
    });
    limbs
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn add<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_add_epi64(limbs[I], b.0[I]); });
    normalize_small(modulus, limbs)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn sub<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_sub_epi64(limbs[I], b.0[I]); });
    normalize_small(modulus, limbs)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn sub_both<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>, c: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_sub_epi64(limbs[I], _mm512_add_epi64(b.0[I], c.0[I])); });
    normalize(modulus, limbs)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn sub_from_signed<const L: usize>(
    modulus: &Modulus<L>,
    mask: u8,
    a: &Vector<L>,
    b: &Vector<L>,
) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_sub_epi64(_mm512_mask_sub_epi64(limbs[I], mask, ZERO, limbs[I]), b.0[I]); });
    normalize(modulus, limbs)
}

/// 2p − a: at most 2p, and so only a factor in `dot`.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn complement<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_sub_epi64(_mm512_set1_epi64(2 * modulus.limbs[I]), limbs[I]); });
    carry(limbs)
}

/// Below 4p, and so no element: only a factor in Karatsuba's third product.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn unreduced_sum<const L: usize>([a, b]: [&Vector<L>; 2]) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_add_epi64(limbs[I], b.0[I]); });
    carry(limbs)
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn negate_where<const L: usize>(modulus: &Modulus<L>, mask: u8, a: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_mask_sub_epi64(limbs[I], mask, ZERO, limbs[I]); });
    normalize_small(modulus, limbs)
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn add_scaled<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>, factor: i32) -> Vector<L> {
    // The sum and the multiple of p come to 3·(|factor| + 1) limbs.
    assert!(3 * (factor.unsigned_abs() + 2) < Bound::COLUMN_LIMIT);
    let mut limbs = a.0;
    let factor = _mm512_set1_epi64(factor.into());
    unroll!(I < L => { limbs[I] = _mm512_add_epi64(limbs[I], _mm512_mullo_epi64(b.0[I], factor)); });
    normalize(modulus, limbs)
}

#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn half<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    let one = _mm512_set1_epi64(1);
    let odd = _mm512_test_epi64_mask(limbs[0], one);
    unroll!(I < L => {
        let even = _mm512_mask_add_epi64(limbs[I], odd, limbs[I], _mm512_set1_epi64(modulus.limbs[I]));
        if let Some(below) = I.checked_sub(1) {
            limbs[below] = _mm512_add_epi64(limbs[below], _mm512_slli_epi64::<51>(_mm512_and_si512(even, one)));
        }
        limbs[I] = _mm512_srli_epi64::<1>(even);
    });
    carry(limbs)
}

/// The value below p.
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn canonical<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>) -> Vector<L> {
    let mut limbs = a.0;
    unroll!(I < L => { limbs[I] = _mm512_sub_epi64(limbs[I], _mm512_set1_epi64(modulus.limbs[I])); });
    let reduced = carry(limbs);
    select(_mm512_movepi64_mask(reduced.0[L - 1]), a, &reduced)
}

/// Below 2p, zero is 0 or p.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn is_zero<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>) -> u8 {
    let mut zero = u8::MAX;
    let mut p = u8::MAX;
    for (limb, modulus_limb) in a.0.iter().zip(&modulus.limbs) {
        zero = _mm512_mask_cmpeq_epi64_mask(zero, *limb, ZERO);
        p = _mm512_mask_cmpeq_epi64_mask(p, *limb, _mm512_set1_epi64(*modulus_limb));
        if zero | p == 0 {
            break;
        }
    }
    zero | p
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn select<const L: usize>(mask: u8, yes: &Vector<L>, no: &Vector<L>) -> Vector<L> {
    let mut limbs = no.0;
    unroll!(I < L => { limbs[I] = _mm512_mask_mov_epi64(limbs[I], mask, yes.0[I]); });
    Vector(limbs)
}

/// Column by column, lowest first.
#[inline]
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
fn combine<const L: usize>(
    a: &Wide<L>,
    b: &Wide<L>,
    added: Bound,
    mut column: impl FnMut(__m512i, __m512i) -> __m512i,
) -> Wide<L> {
    let mut columns = [[ZERO; L]; 2];
    unroll!(I < L => { columns[0][I] = column(a.columns[0][I], b.columns[0][I]); });
    unroll!(I < L => { columns[1][I] = column(a.columns[1][I], b.columns[1][I]); });
    Wide { columns, bound: a.bound.plus(added) }
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn add_wide<const L: usize>(a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
    combine(a, b, b.bound, |a, b| _mm512_add_epi64(a, b))
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn sub_wide<const L: usize>(a: &Wide<L>, b: &Wide<L>) -> Wide<L> {
    combine(a, b, b.bound, |a, b| _mm512_sub_epi64(a, b))
}

/// First hands each column's excess to the next, so that the product has room. Rounding to the nearest keeps a small
/// negative column small, which `quotient` needs for its accuracy.
#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn add_scaled_wide<const L: usize>(modulus: &Modulus<L>, a: &Wide<L>, b: &Wide<L>, factor: i32) -> Wide<L> {
    assert!(b.bound.can_be_carried(modulus), "a formula may overflow a column");
    let mut excess = ZERO;
    let scale = _mm512_set1_epi64(factor.into());
    let magnitude = factor.unsigned_abs();
    combine(a, b, Bound { column: magnitude, products: magnitude * b.bound.products }, |a, b| {
        let with_excess = _mm512_add_epi64(b, excess);
        excess = _mm512_srai_epi64::<52>(_mm512_add_epi64(b, _mm512_set1_epi64(1 << 51)));
        let digit = _mm512_sub_epi64(with_excess, _mm512_slli_epi64::<52>(excess));
        _mm512_add_epi64(a, _mm512_mullo_epi64(digit, scale))
    })
}

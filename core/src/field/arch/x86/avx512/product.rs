//! Montgomery products in lanes, written once over the 52 × 52-bit multiplier.
//!
//! The functions between a `#[target_feature]` entry point and the intrinsics are all `#[inline(always)]`; one that
//! is not would turn every instruction into a call.
#![allow(unsafe_op_in_unsafe_fn, reason = "each function here has one requirement: its multiplier's CPU features")]

use super::instructions::*;
use super::limbs::{Bound, LIMB_MASK, Modulus, Vector, Wide, ZERO};
use super::linear::{carry, complement, normalize, unreduced_sum};
use crate::field::Product;

/// Splits the product of two limbs at bit 52. Every method needs the implementation's CPU features.
pub(super) trait Multiplier {
    type Operand: Copy;
    /// What `accumulate` adds beside the low and the high half.
    const BIAS: (i64, i64);

    unsafe fn operand(limb: __m512i) -> Self::Operand;
    /// a·b mod 2^52, whatever a's higher bits are.
    unsafe fn low_half(a: __m512i, b: __m512i) -> __m512i;
    /// Adds the halves of a·b to `columns[at]` and the column above it.
    unsafe fn accumulate(columns: &mut [__m512i], at: usize, a: Self::Operand, b: Self::Operand);

    /// As `accumulate`, where the low half makes `columns[at]` a multiple of 2^52; then carries that column up.
    #[inline(always)]
    unsafe fn cancel(columns: &mut [__m512i], at: usize, a: Self::Operand, b: Self::Operand) {
        Self::accumulate(columns, at, a, b);
        columns[at + 1] = _mm512_add_epi64(columns[at + 1], _mm512_srai_epi64::<52>(columns[at]));
    }
}

pub(super) struct Ifma;

impl Multiplier for Ifma {
    type Operand = __m512i;
    const BIAS: (i64, i64) = (0, 0);

    #[inline(always)]
    unsafe fn operand(limb: __m512i) -> __m512i {
        limb
    }

    #[inline(always)]
    unsafe fn low_half(a: __m512i, b: __m512i) -> __m512i {
        _mm512_madd52lo_epu64(ZERO, a, b)
    }

    #[cfg_attr(any(not(test), host_ifma), inline(always))]
    #[cfg_attr(all(test, not(host_ifma)), inline(never))]
    unsafe fn accumulate(columns: &mut [__m512i], at: usize, a: __m512i, b: __m512i) {
        columns[at] = _mm512_madd52lo_epu64(columns[at], a, b);
        columns[at + 1] = _mm512_madd52hi_epu64(columns[at + 1], a, b);
    }

    /// The low half only rounds the column up, so it need not be computed.
    #[inline(always)]
    unsafe fn cancel(columns: &mut [__m512i], at: usize, a: __m512i, b: __m512i) {
        let carried = _mm512_srai_epi64::<52>(_mm512_add_epi64(columns[at], _mm512_set1_epi64(LIMB_MASK)));
        columns[at + 1] = _mm512_madd52hi_epu64(_mm512_add_epi64(columns[at + 1], carried), a, b);
    }
}

/// Two fused multiply-adds. For a, b < 2^52, a·b + 2^104 rounded toward zero has the high half as its mantissa.
/// Taking that off a·b + 2^104 + 2^52 is exact, and leaves the low half as a mantissa. The exponents are the bias.
struct Float;

const TWO_52: f64 = (1u64 << 52) as f64;
const TWO_104: f64 = TWO_52 * TWO_52;

impl Multiplier for Float {
    type Operand = __m512d;
    const BIAS: (i64, i64) = (TWO_52.to_bits() as i64, TWO_104.to_bits() as i64);

    #[inline(always)]
    unsafe fn operand(limb: __m512i) -> __m512d {
        _mm512_cvtepi64_pd(limb)
    }

    #[inline(always)]
    unsafe fn low_half(a: __m512i, b: __m512i) -> __m512i {
        _mm512_and_si512(_mm512_mullo_epi64(a, b), _mm512_set1_epi64(LIMB_MASK))
    }

    #[cfg_attr(any(not(test), host_ifma), inline(always))]
    #[cfg_attr(all(test, not(host_ifma)), inline(never))]
    unsafe fn accumulate(columns: &mut [__m512i], at: usize, a: __m512d, b: __m512d) {
        (columns[at], columns[at + 1]) = float_accumulate(columns[at], columns[at + 1], a, b);
    }
}

/// Assembly, because with intrinsics the compiler runs all the multiplications first and spills every half-product.
#[cfg(any(not(test), host_ifma))]
#[inline]
#[target_feature(enable = "avx512f")]
fn float_accumulate(mut low: __m512i, mut high: __m512i, a: __m512d, b: __m512d) -> (__m512i, __m512i) {
    // SAFETY: AVX-512 F instructions on the named registers alone.
    unsafe {
        std::arch::asm!(
            "vmovapd {half}, {a}",
            "vfmadd213pd {half}, {b}, {offset}, {{rz-sae}}",
            "vpaddq {high}, {high}, {half}",
            "vsubpd {half}, {both_offsets}, {half}",
            "vfmadd231pd {half}, {a}, {b}",
            "vpaddq {low}, {low}, {half}",
            a = in(zmm_reg) a,
            b = in(zmm_reg) b,
            offset = in(zmm_reg) _mm512_set1_pd(TWO_104),
            both_offsets = in(zmm_reg) _mm512_set1_pd(TWO_104 + TWO_52),
            half = out(zmm_reg) _,
            low = inout(zmm_reg) low,
            high = inout(zmm_reg) high,
            options(nomem, nostack, preserves_flags),
        );
    }
    (low, high)
}

/// The same instructions, on the model.
#[cfg(all(test, not(host_ifma)))]
fn float_accumulate(low: __m512i, high: __m512i, a: __m512d, b: __m512d) -> (__m512i, __m512i) {
    let upper = _mm512_fmadd_round_pd::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(a, b, _mm512_set1_pd(TWO_104));
    let lower = _mm512_fmadd_pd(a, b, _mm512_sub_pd(_mm512_set1_pd(TWO_104 + TWO_52), upper));
    (_mm512_add_epi64(low, _mm512_castpd_si512(lower)), _mm512_add_epi64(high, _mm512_castpd_si512(upper)))
}

pub(super) type Columns<const L: usize> = [[__m512i; L]; 2];

/// Columns that come to zero once `halves` halves of a full L × L product's bias are added.
#[inline(always)]
unsafe fn unbiased<M: Multiplier, const L: usize>(halves: i64) -> Columns<L> {
    let terms = |column: usize| (column + 1).min((2 * L - 1).saturating_sub(column)) as i64;
    let start = |column: usize| {
        let high_terms = column.checked_sub(1).map_or(0, terms);
        let half_bias =
            (M::BIAS.0 / 2).wrapping_mul(terms(column)).wrapping_add((M::BIAS.1 / 2).wrapping_mul(high_terms));
        half_bias.wrapping_mul(-halves)
    };
    let mut columns = [[ZERO; L]; 2];
    unroll!(I < L => {
        columns[0][I] = _mm512_set1_epi64(start(I));
        columns[1][I] = _mm512_set1_epi64(start(L + I));
    });
    columns
}

#[inline(always)]
unsafe fn operands<M: Multiplier, const L: usize>(a: &Vector<L>) -> [M::Operand; L] {
    let mut operands = [M::operand(ZERO); L];
    unroll!(I < L => { operands[I] = M::operand(a.0[I]); });
    operands
}

#[inline(always)]
unsafe fn modulus_operands<M: Multiplier, const L: usize>(modulus: &Modulus<L>) -> [M::Operand; L] {
    let mut limbs = Vector::ZERO;
    unroll!(I < L => { limbs.0[I] = _mm512_set1_epi64(modulus.limbs[I]); });
    operands::<M, L>(&limbs)
}

#[inline(always)]
pub(super) unsafe fn add_row<M: Multiplier, const L: usize>(
    columns: &mut Columns<L>,
    row: usize,
    a: M::Operand,
    b: &[M::Operand; L],
) {
    unroll!(J < L => { M::accumulate(columns.as_flattened_mut(), row + J, a, b[J]); });
}

/// The high columns of `columns` / R, not yet carried. Each round's multiple of p waits on the round before, so it
/// is started first and the wait is filled: `product_row(columns, i)` runs before column i is read.
#[inline(always)]
pub(super) unsafe fn reduce_rows<M: Multiplier, const L: usize>(
    modulus: &Modulus<L>,
    mut columns: Columns<L>,
    product_row: impl Fn(&mut Columns<L>, usize),
) -> [__m512i; L] {
    let p = modulus_operands::<M, L>(modulus);
    let minus_inverse = _mm512_set1_epi64(modulus.minus_inverse);
    product_row(&mut columns, 0);
    let mut next = M::operand(M::low_half(columns[0][0], minus_inverse));
    product_row(&mut columns, 1);
    unroll!(I < L => {
        let multiple = next;
        let flat = columns.as_flattened_mut();
        M::accumulate(flat, I + 1, multiple, p[1]);
        M::cancel(flat, I, multiple, p[0]);
        next = M::operand(M::low_half(flat[I + 1], minus_inverse));
        unroll!(J < L => { if const { J >= 2 } { M::accumulate(flat, I + J, multiple, p[J]); } });
        if const { I + 2 < L } {
            product_row(&mut columns, I + 2);
        }
    });
    let _ = next;
    columns[1]
}

/// `columns` + a·b, where the columns expect one product's bias.
#[inline(always)]
pub(super) unsafe fn add_product<M: Multiplier, const L: usize>(
    mut columns: Columns<L>,
    a: &Vector<L>,
    b: &Vector<L>,
) -> Columns<L> {
    let b = operands::<M, L>(b);
    unroll!(I < L => { add_row::<M, L>(&mut columns, I, M::operand(a.0[I]), &b); });
    columns
}

/// a², in columns that expect `more_products` products' bias besides.
#[inline(always)]
pub(super) unsafe fn square_columns<M: Multiplier, const L: usize>(a: &Vector<L>, more_products: i64) -> Columns<L> {
    let a = operands::<M, L>(a);
    let mut wide = unbiased::<M, L>(1 + more_products);
    let columns = wide.as_flattened_mut();
    unroll!(I < L => {
        unroll!(J < L => { if const { I < J } { M::accumulate(columns, I + J, a[I], a[J]); } });
        columns[2 * I] = _mm512_add_epi64(columns[2 * I], columns[2 * I]);
        columns[2 * I + 1] = _mm512_add_epi64(columns[2 * I + 1], columns[2 * I + 1]);
        M::accumulate(columns, 2 * I, a[I], a[I]);
    });
    wide
}

/// The entry points of one multiplier. Each needs that multiplier's CPU features.
#[derive(Clone, Copy)]
pub(super) struct ProductTable<const L: usize> {
    pub mul: unsafe fn(&Modulus<L>, &Vector<L>, &Vector<L>) -> Vector<L>,
    pub square_times: unsafe fn(&Modulus<L>, &Vector<L>, usize) -> Vector<L>,
    pub dot: unsafe fn(&Modulus<L>, &[Product<'_, Vector<L>>]) -> Vector<L>,
    pub mul_wide: unsafe fn(&Vector<L>, &Vector<L>) -> Wide<L>,
    pub square_wide: unsafe fn(&Vector<L>) -> Wide<L>,
    pub mixed_terms: unsafe fn([&Vector<L>; 2], [&Vector<L>; 2], [&Wide<L>; 2]) -> Wide<L>,
    pub squares_difference: unsafe fn(&Vector<L>, &Vector<L>) -> Wide<L>,
    pub twice_product: unsafe fn(&Vector<L>, &Vector<L>) -> Wide<L>,
    pub reduce: unsafe fn(&Modulus<L>, &Wide<L>) -> Vector<L>,
}

macro_rules! products {
    ($multiplier:ty, $features:literal) => {{
        type M = $multiplier;

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn mul<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
            let b = operands::<M, L>(b);
            carry(reduce_rows::<M, L>(
                modulus,
                unbiased::<M, L>(4),
                #[inline(always)]
                |columns, row| add_row::<M, L>(columns, row, M::operand(a.0[row]), &b),
            ))
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn square_times<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, times: usize) -> Vector<L> {
            let mut power = *a;
            for _ in 0..times {
                power = carry(reduce_rows::<M, L>(modulus, square_columns::<M, L>(&power, 1), |_, _| ()));
            }
            power
        }

        /// Up to four products of at most 4p² reduce to less than 2p.
        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn dot<const L: usize>(modulus: &Modulus<L>, products: &[Product<'_, Vector<L>>]) -> Vector<L> {
            let mut columns = unbiased::<M, L>(2 * products.len() as i64 + 2);
            for &Product { factors: [a, b], subtracted } in products {
                columns = add_product::<M, L>(columns, a, &if subtracted { complement(modulus, b) } else { *b });
            }
            carry(reduce_rows::<M, L>(modulus, columns, |_, _| ()))
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn mul_wide<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
            Wide { columns: add_product::<M, L>(unbiased::<M, L>(2), a, b), bound: Bound::of_product::<L>() }
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn mixed_terms<const L: usize>(a: [&Vector<L>; 2], b: [&Vector<L>; 2], diagonal: [&Wide<L>; 2]) -> Wide<L> {
            let mut columns = add_product::<M, L>(unbiased::<M, L>(2), &unreduced_sum(a), &unreduced_sum(b));
            unroll!(HALF < 2 => { unroll!(I < L => {
                let known = _mm512_add_epi64(diagonal[0].columns[HALF][I], diagonal[1].columns[HALF][I]);
                columns[HALF][I] = _mm512_sub_epi64(columns[HALF][I], known);
            }); });
            Wide { columns, bound: Bound { column: 4 * L as u32, products: 2 } }
        }

        /// Two squares take hardly more multiplications than one product, and need no carries.
        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn squares_difference<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
            let mut columns = square_columns::<M, L>(a, 0);
            let other = square_columns::<M, L>(b, 0);
            unroll!(HALF < 2 => { unroll!(I < L => {
                columns[HALF][I] = _mm512_sub_epi64(columns[HALF][I], other[HALF][I]);
            }); });
            Wide { columns, bound: Bound::of_product::<L>() }
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn twice_product<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
            let mut columns = add_product::<M, L>(unbiased::<M, L>(2), a, b);
            let bound = Bound::of_product::<L>();
            unroll!(HALF < 2 => { unroll!(I < L => {
                columns[HALF][I] = _mm512_add_epi64(columns[HALF][I], columns[HALF][I]);
            }); });
            Wide { columns, bound: bound.plus(bound) }
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn square_wide<const L: usize>(a: &Vector<L>) -> Wide<L> {
            Wide { columns: square_columns::<M, L>(a, 0), bound: Bound::of_product::<L>() }
        }

        #[cfg_attr(any(not(test), host_ifma), target_feature(enable = $features))]
        unsafe fn reduce<const L: usize>(modulus: &Modulus<L>, wide: &Wide<L>) -> Vector<L> {
            let mut columns = unbiased::<M, L>(2);
            unroll!(I < L => {
                columns[0][I] = _mm512_add_epi64(columns[0][I], wide.columns[0][I]);
                columns[1][I] = _mm512_add_epi64(columns[1][I], wide.columns[1][I]);
            });
            normalize(modulus, reduce_rows::<M, L>(modulus, columns, |_, _| ()))
        }

        ProductTable { mul, square_times, dot, mul_wide, square_wide, mixed_terms, squares_difference, twice_product, reduce }
    }};
}

impl<const L: usize> ProductTable<L> {
    pub const IFMA: Self = products!(Ifma, "avx512f,avx512dq,avx512ifma");
    pub const FLOAT: Self = products!(Float, "avx512f,avx512dq");
}

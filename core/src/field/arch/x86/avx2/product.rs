//! Products, and their reduction by a table of residues.
#![allow(unsafe_op_in_unsafe_fn, reason = "each function here has one requirement: AVX2 and FMA")]

use super::limbs::{Bound, Columns, EXACT_UNITS, Modulus, RADIX, SPARSE_LIMBS, Vector, Wide, ZERO, splat};
use super::linear::{carried, carry, negate_where, round, unreduced};
use crate::field::{Degree, MAX_PRODUCTS, Mask, Product, Unrolled};
use std::arch::{asm, x86_64::*};
use std::ptr;

/// Doubles within 2^99 of this are the multiples of the radix.
const OFFSET: f64 = (3u128 << 99) as f64;
/// The columns summed at a time: enough to hide a multiplication's latency, and few enough to stay in registers.
const BLOCK: usize = 4;
/// The largest columns that [`fold`] takes: it adds nine units of low parts, and seven of high parts.
const FOLDABLE_UNITS: u32 = EXACT_UNITS - 16;

/// Adding −0 changes no double, so the compiler can leave that out.
const NOTHING: __m256d = splat(-0.0);

/// A sum of products of limbs, exactly: `high` − [`OFFSET`] + `low`.
#[derive(Clone, Copy)]
struct Sum {
    high: __m256d,
    low: __m256d,
}

impl Sum {
    #[inline(always)]
    fn starting_at(low: __m256d) -> Self {
        Self { high: splat(OFFSET), low }
    }

    /// `high` takes a·b rounded to a multiple of the radix, and `low` the rest, which is at most 2^47.
    ///
    /// Assembly, because with intrinsics the compiler runs all the multiplications first and spills their results. The
    /// factors b of a block's columns lie side by side, so naming the column `K` lets them share one address register.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn add<const K: usize>(&mut self, a: __m256d, b: &__m256d) {
        // SAFETY: AVX and FMA instructions on the named registers. The address comes to `b`, which is only read.
        unsafe {
            asm!(
                "vmovapd {rest}, {high}",
                "vfmadd231pd {high}, {a}, [{row} + {offset}]",
                "vsubpd {rest}, {rest}, {high}",
                "vfmadd231pd {rest}, {a}, [{row} + {offset}]",
                "vaddpd {low}, {low}, {rest}",
                a = in(ymm_reg) a,
                row = in(reg) ptr::from_ref(b).wrapping_sub(K),
                offset = const K * size_of::<__m256d>(),
                rest = out(ymm_reg) _,
                high = inout(ymm_reg) self.high,
                low = inout(ymm_reg) self.low,
                options(readonly, nostack, preserves_flags),
            );
        }
    }

    /// The high part, as a number of the next column.
    #[inline(always)]
    unsafe fn carry(&self) -> __m256d {
        _mm256_fmsub_pd(self.high, splat(1.0 / RADIX), splat(OFFSET / RADIX))
    }
}

/// Adds to each of the first `count` columns the products that `term(row, column)` gives for each row. Returns the
/// high part of the last column, as a number of the next.
#[inline(always)]
unsafe fn add_terms<'a, const L: usize>(
    columns: &mut [__m256d],
    count: usize,
    term: impl Fn(usize, usize) -> Option<(__m256d, &'a __m256d)>,
) -> __m256d {
    let mut carry = NOTHING;
    unroll!(GROUP < (2 * L).div_ceil(BLOCK) => { add_block::<L>(columns, BLOCK * GROUP, count, &mut carry, &term); });
    carry
}

/// The same for up to [`BLOCK`] columns from `first`. `carry` comes from the column below, and goes to the one above.
#[inline(always)]
unsafe fn add_block<'a, const L: usize>(
    columns: &mut [__m256d],
    first: usize,
    count: usize,
    carry: &mut __m256d,
    term: &impl Fn(usize, usize) -> Option<(__m256d, &'a __m256d)>,
) {
    let mut sums = [Sum::starting_at(ZERO); BLOCK];
    unroll!(K < BLOCK => { if first + K < count { sums[K].low = columns[first + K]; } });
    unroll!(ROW < L + 1 => { unroll!(K < BLOCK => {
        if first + K < count && let Some((a, b)) = term(ROW, first + K) {
            sums[K].add::<K>(a, b);
        }
    }); });
    unroll!(K < BLOCK => {
        if first + K < count {
            columns[first + K] = _mm256_add_pd(sums[K].low, *carry);
            *carry = sums[K].carry();
        }
    });
}

#[inline(always)]
unsafe fn add_product<const L: usize>(columns: &mut Columns<L>, a: &Vector<L>, b: &Vector<L>) {
    let last = add_terms::<L>(
        columns.as_flattened_mut(),
        2 * L - 1,
        #[inline(always)]
        |row, column| Some((*a.0.get(row)?, b.0.get(column.checked_sub(row)?)?)),
    );
    columns[1][L - 1] = _mm256_add_pd(columns[1][L - 1], last);
}

#[inline(always)]
unsafe fn square_columns<const L: usize>(a: &Vector<L>) -> Columns<L> {
    let mut columns = [[NOTHING; L]; 2];
    columns[1][L - 1] = add_terms::<L>(
        columns.as_flattened_mut(),
        2 * L - 1,
        #[inline(always)]
        |row, column| {
            let other = a.0.get(column.checked_sub(row).filter(|other| *other >= row)?)?;
            Some((if column == 2 * row { a.0[row] } else { _mm256_add_pd(a.0[row], a.0[row]) }, other))
        },
    );
    columns
}

/// Replaces the weight of each high column by its residue, and takes off the nearest multiple of p. The columns must be
/// within [`FOLDABLE_UNITS`], and the value within [`Modulus::max_products`]. `SPARSE` leaves out the limbs that
/// are zero in a [sparse](Modulus::is_sparse) modulus, and the three lowest rows' share of the quotient.
#[inline(always)]
unsafe fn fold<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    [mut low, mut high]: Columns<L>,
) -> Vector<L> {
    let rows = const { Modulus::<N, L>::TOP + 1 - L };
    carry(&mut high[..rows]);
    let mut estimate = _mm256_mul_pd(low[L - 1], modulus.top_weight);
    unroll!(ROW < L => { if ROW < rows && (!SPARSE || ROW >= 3) { estimate = _mm256_fmadd_pd(high[ROW], modulus.fractions[ROW], estimate); } });
    let quotient = round(estimate);
    let last = add_terms::<L>(
        &mut low,
        L,
        #[inline(always)]
        |row, column| match row {
            _ if SPARSE && row <= rows && column != SPARSE_LIMBS[row][0] && column != SPARSE_LIMBS[row][1] => None,
            _ if row < rows => Some((high[row], &modulus.residues[row].0[column])),
            _ if row == rows => Some((quotient, &modulus.negated.0[column])),
            _ => None,
        },
    );
    low[L - 1] = _mm256_fmadd_pd(last, splat(RADIX), low[L - 1]);
    carry(&mut low);
    Vector(low)
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn mul<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
    b: &Vector<L>,
) -> Vector<L> {
    let mut columns = [[NOTHING; L]; 2];
    add_product(&mut columns, a, b);
    fold::<N, L, SPARSE>(modulus, columns)
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn square<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
) -> Vector<L> {
    fold::<N, L, SPARSE>(modulus, square_columns(a))
}

#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn square_times<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
    times: usize,
) -> Vector<L> {
    let mut power = *a;
    for _ in 0..times {
        power = square::<N, L, SPARSE>(modulus, &power);
    }
    power
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn dot<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    products: &[Product<'_, Vector<L>>],
) -> Vector<L> {
    // A product's columns exceed (3L − 1)/2 units by less than a part in 2^40.
    const { assert!(MAX_PRODUCTS * (3 * L - 1) < 2 * FOLDABLE_UNITS as usize) };
    assert!(products.len() <= MAX_PRODUCTS);
    let mut columns = [[ZERO; L]; 2];
    for &Product { factors: [a, b], subtracted } in products {
        add_product(&mut columns, &negate_where(if subtracted { Mask::MAX } else { 0 }, a), b);
    }
    fold::<N, L, SPARSE>(modulus, columns)
}

/// By Karatsuba: the sums P of a₀b₀ and Q of a₁b₁ give P − Q, and −P − Q is where the sum of (a₀ + a₁)(b₀ + b₁) starts.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn complex_dot<const N: usize, const L: usize, const D: usize>(
    modulus: &Modulus<N, L>,
    products: &[Product<'_, [Vector<L>; D]>],
) -> [Vector<L>; D]
where
    Degree<D>: Unrolled<D>,
{
    // Each part ends within four products of elements, or two of unreduced sums and one carried unit.
    const { assert!(D == 2 && 2 * (3 * L - 1) < FOLDABLE_UNITS as usize) };
    const FINAL_BOUND: Bound = Bound { units: FOLDABLE_UNITS, products: 4 };
    let (first, second) = match products {
        [first] => (first, None),
        [first, second] => (first, Some(second)),
        _ => panic!("a sum has one or two terms"),
    };
    let signed = |is_negated, a: &Vector<L>| negate_where(if is_negated { Mask::MAX } else { 0 }, a);

    let Product { factors: [a, b], subtracted } = *first;
    let mut real = product(&signed(!subtracted, &a[0]), &b[0], FINAL_BOUND);
    let mut imaginary = product(&signed(!subtracted, &a[1]), &b[1], FINAL_BOUND);
    if let Some(&Product { factors: [a, b], subtracted }) = second {
        accumulate(&mut real.columns, &signed(!subtracted, &a[0]), &b[0]);
        accumulate(&mut imaginary.columns, &signed(!subtracted, &a[1]), &b[1]);
    }
    unroll!(HALF < 2 => { unroll!(I < L => {
        let (minus_p, minus_q) = (real.columns[HALF][I], imaginary.columns[HALF][I]);
        real.columns[HALF][I] = _mm256_sub_pd(minus_q, minus_p);
        imaginary.columns[HALF][I] = _mm256_add_pd(minus_p, minus_q);
    }); });
    if second.is_some() {
        carry(&mut imaginary.columns.as_flattened_mut()[..=Modulus::<N, L>::TOP]);
    }
    for &Product { factors: [a, b], subtracted } in products {
        let [left, right] = [unreduced(&a[0], &a[1], splat(1.0)), unreduced(&b[0], &b[1], splat(1.0))];
        accumulate(&mut imaginary.columns, &signed(subtracted, &left), &right);
    }
    let parts = [&real, &imaginary];
    Degree::<D>::each(|i| reduce::<N, L, false>(modulus, parts[i]))
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
unsafe fn accumulate<const L: usize>(columns: &mut Columns<L>, a: &Vector<L>, b: &Vector<L>) {
    add_product(columns, a, b);
}

/// (a + b)(a − b) or 2a·b. One product of unreduced sums is within the bounds of [`fold`].
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn complex_square<const N: usize, const L: usize>(
    modulus: &Modulus<N, L>,
    a: &Vector<L>,
    b: &Vector<L>,
    index: usize,
) -> Vector<L> {
    match index {
        0 => mul::<N, L, false>(modulus, &unreduced(a, b, splat(1.0)), &unreduced(a, b, splat(-1.0))),
        _ => mul::<N, L, false>(modulus, &unreduced(a, a, splat(1.0)), b),
    }
}

/// Of two elements.
const fn product_bound<const L: usize>() -> Bound {
    Bound { units: 3 * L as u32 / 2, products: 1 }
}

/// Of two unreduced sums, whose limbs are up to two units, where the value is known to be within `products`.
const fn unreduced_bound<const L: usize>(products: u32) -> Bound {
    Bound { units: 3 * L as u32 - 1, products }
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
unsafe fn product<const L: usize>(a: &Vector<L>, b: &Vector<L>, bound: Bound) -> Wide<L> {
    let mut columns = [[NOTHING; L]; 2];
    add_product(&mut columns, a, b);
    Wide { columns, bound }
}

#[inline]
pub(super) unsafe fn mul_wide<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
    product(a, b, product_bound::<L>())
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn square_wide<const L: usize>(a: &Vector<L>) -> Wide<L> {
    Wide { columns: square_columns(a), bound: product_bound::<L>() }
}

#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn mixed_terms<const L: usize>(
    a: [&Vector<L>; 2],
    b: [&Vector<L>; 2],
    diagonal: [&Wide<L>; 2],
) -> Wide<L> {
    let whole =
        product(&unreduced(a[0], a[1], splat(1.0)), &unreduced(b[0], b[1], splat(1.0)), unreduced_bound::<L>(4));
    let units = whole.bound.units + diagonal[0].bound.units + diagonal[1].bound.units;
    assert!(units <= EXACT_UNITS, "the diagonal must be plain products");
    let mut columns = [[ZERO; L]; 2];
    unroll!(HALF < 2 => { unroll!(I < L => {
        let known = _mm256_add_pd(diagonal[0].columns[HALF][I], diagonal[1].columns[HALF][I]);
        columns[HALF][I] = _mm256_sub_pd(whole.columns[HALF][I], known);
    }); });
    Wide { columns, bound: Bound { units, products: 2 } }
}

#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn squares_difference<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
    product(&unreduced(a, b, splat(1.0)), &unreduced(a, b, splat(-1.0)), unreduced_bound::<L>(1))
}

#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn twice_product<const L: usize>(a: &Vector<L>, b: &Vector<L>) -> Wide<L> {
    product(&unreduced(a, a, splat(1.0)), b, unreduced_bound::<L>(2))
}

#[inline(never)]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn reduce<const N: usize, const L: usize, const SPARSE: bool>(
    modulus: &Modulus<N, L>,
    wide: &Wide<L>,
) -> Vector<L> {
    assert!(wide.bound.products <= modulus.max_products, "a formula may overflow a column");
    if wide.bound.units > FOLDABLE_UNITS {
        return reduce::<N, L, SPARSE>(modulus, &carried::<N, L>(wide));
    }
    fold::<N, L, SPARSE>(modulus, wide.columns)
}

//! Products on IFMA for p = 2^256 − c with a short c, in five limbs and with no Montgomery factor.
//!
//! 2^256 ≡ c, so column 5 + i comes down to column i times 16c. `docs/kernels.md` has the bounds.
#![allow(unsafe_op_in_unsafe_fn, reason = "each function here has one requirement: AVX-512 F, DQ and IFMA")]

use super::instructions::*;
use super::limbs::{LIMB_BITS, LIMB_MASK, Modulus, Vector, Wide, ZERO};
use super::linear::{carry, complement, normalize};
use super::product::{Columns, Ifma, Multiplier, ProductTable, add_product, square_columns};
use crate::field::Product;

/// The only number of limbs that these kernels are right for.
pub(super) const LIMBS: usize = 5;
/// The bits of the top limb below 2^256.
const TOP_BITS: u32 = 48;
const SPARE_BITS: u32 = LIMB_BITS as u32 - TOP_BITS;

/// Adds `column`·`factor` to the lower of two columns. The multiplier takes 52 bits, and the rest go to the higher.
#[inline(always)]
unsafe fn add_multiple<const SIGNED: bool>(pair: &mut [__m512i; 2], column: __m512i, factor: __m512i) {
    let rest = _mm512_srai_epi64::<52>(column);
    Ifma::accumulate(pair, 0, column, factor);
    pair[1] = match SIGNED {
        true => _mm512_add_epi64(pair[1], _mm512_mullo_epi64(rest, factor)),
        false => _mm512_madd52lo_epu64(pair[1], rest, factor),
    };
}

/// The same value mod p, not yet carried. Without `SIGNED`, no column may be negative, and the value is then below 2p.
#[inline(always)]
unsafe fn fold<const L: usize, const SIGNED: bool>(modulus: &Modulus<L>, [mut low, high]: Columns<L>) -> [__m512i; L] {
    let c = LIMB_MASK + 1 - modulus.limbs[0];
    let mut above = ZERO;
    unroll!(I < L => {
        let mut pair = [_mm512_add_epi64(low[I], above), ZERO];
        add_multiple::<SIGNED>(&mut pair, high[I], _mm512_set1_epi64(c << SPARE_BITS));
        [low[I], above] = pair;
    });
    let excess = _mm512_add_epi64(_mm512_slli_epi64::<SPARE_BITS>(above), _mm512_srai_epi64::<TOP_BITS>(low[L - 1]));
    low[L - 1] = _mm512_and_si512(low[L - 1], _mm512_set1_epi64((1 << TOP_BITS) - 1));
    let mut pair = [low[0], low[1]];
    add_multiple::<SIGNED>(&mut pair, excess, _mm512_set1_epi64(c));
    [low[0], low[1]] = pair;
    low
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq,avx512ifma"))]
unsafe fn mul<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, b: &Vector<L>) -> Vector<L> {
    carry(fold::<L, false>(modulus, add_product::<Ifma, L>([[ZERO; L]; 2], a, b)))
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq,avx512ifma"))]
unsafe fn square_times<const L: usize>(modulus: &Modulus<L>, a: &Vector<L>, times: usize) -> Vector<L> {
    let mut power = *a;
    for _ in 0..times {
        power = carry(fold::<L, false>(modulus, square_columns::<Ifma, L>(&power, 0)));
    }
    power
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq,avx512ifma"))]
unsafe fn dot<const L: usize>(modulus: &Modulus<L>, products: &[Product<'_, Vector<L>>]) -> Vector<L> {
    let mut columns = [[ZERO; L]; 2];
    for &Product { factors: [a, b], subtracted } in products {
        columns = add_product::<Ifma, L>(columns, a, &if subtracted { complement(modulus, b) } else { *b });
    }
    carry(fold::<L, false>(modulus, columns))
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq,avx512ifma"))]
unsafe fn reduce<const L: usize>(modulus: &Modulus<L>, wide: &Wide<L>) -> Vector<L> {
    normalize(modulus, fold::<L, true>(modulus, wide.columns))
}

impl<const L: usize> ProductTable<L> {
    pub const FOLDING: Self = Self { mul, square_times, dot, reduce, ..Self::IFMA };
}

//! Runs a [`Circuit`] with IFMA. With the floating-point multiplier, one lane of `adx` would be as fast.
//!
//! Every stage reads and writes ordinary elements, below 2p. A sum of weight w is below 2wp in magnitude, and products
//! of weight w reduce to less than (w/4 + 1)p, since R > 16p. [`largest_limb`] bounds the limbs on the way.
#![allow(unsafe_op_in_unsafe_fn, reason = "each function here has one requirement: AVX-512 F, DQ and IFMA")]

use super::instructions::*;
use super::limbs::{Bound, Modulus, Vector, ZERO, register};
use super::linear::{carry, less_quotient, unreduced_sum};
use super::product::{Columns, Ifma, add_row, reduce_rows};
use crate::field::circuit::{Circuit, Fp2Lanes, MAX_PRODUCT_WEIGHT, MAX_SUM_WEIGHT, Multiple, Place, Selection, Stage};

type Value<const L: usize> = Fp2Lanes<Vector<L>>;

/// The largest magnitude of a limb that a stage leaves uncarried, in units of 2^52: its terms, and the multiple of p
/// that is taken off.
const fn largest_limb<const L: usize>() -> u32 {
    let of_sums = MAX_SUM_WEIGHT + (2 * MAX_SUM_WEIGHT + 2);
    let of_products = (MAX_PRODUCT_WEIGHT + 1) * Bound::of_product::<L>().column + 1 + (MAX_PRODUCT_WEIGHT / 4 + 3);
    if of_sums > of_products { of_sums } else { of_products }
}

struct Memory<'a, const L: usize> {
    registers: &'a [Value<L>],
    operands: &'a [Value<L>],
}

impl<const L: usize> Memory<'_, L> {
    #[inline(always)]
    fn vector(&self, place: Place, part: usize) -> &Vector<L> {
        match place {
            Place::Register(index) => &self.registers[index].vectors[part],
            Place::Operand(index) => &self.operands[index].vectors[part],
        }
    }

    #[inline(always)]
    unsafe fn sum(&self, multiples: &[Multiple]) -> [__m512i; L] {
        let mut limbs = [ZERO; L];
        for multiple in multiples {
            let source = self.vector(multiple.place, multiple.part);
            let lanes = register(multiple.lanes.0);
            let factors = register(multiple.factors.0);
            unroll!(I < L => {
                let term = _mm512_mullo_epi64(_mm512_permutexvar_epi64(lanes, source.0[I]), factors);
                limbs[I] = _mm512_add_epi64(limbs[I], term);
            });
        }
        limbs
    }

    #[inline(always)]
    unsafe fn select(&self, selection: &Selection, part: usize) -> [__m512i; L] {
        let low = self.vector(selection.places[0], part);
        let high = self.vector(selection.places[1], part);
        let lanes = register(selection.lanes.0);
        let mut limbs = [ZERO; L];
        unroll!(I < L => { limbs[I] = _mm512_maskz_permutex2var_epi64(selection.present, low.0[I], lanes, high.0[I]); });
        limbs
    }

    /// One of Karatsuba's three products, summed over the terms.
    #[inline(always)]
    unsafe fn dot(&self, terms: &[[Selection; 2]], part: usize) -> Columns<L> {
        let mut columns = [[ZERO; L]; 2];
        for [left, right] in terms {
            let right = self.select(right, part);
            let left = self.select(left, part);
            unroll!(I < L => { add_row::<Ifma, L>(&mut columns, I, left[I], &right); });
        }
        columns
    }

    #[inline(always)]
    unsafe fn products(&self, modulus: &Modulus<L>, beta: i32, terms: &[[Selection; 2]]) -> [[__m512i; L]; 2] {
        let mut real = self.dot(terms, 0);
        let last = self.dot(terms, 1);
        let mut diagonal = real;
        unroll!(HALF < 2 => { unroll!(I < L => {
            diagonal[HALF][I] = _mm512_add_epi64(real[HALF][I], last[HALF][I]);
        }); });
        if beta == -1 {
            unroll!(HALF < 2 => { unroll!(I < L => { real[HALF][I] = _mm512_sub_epi64(real[HALF][I], last[HALF][I]); }); });
        } else {
            let beta = _mm512_set1_epi64(beta.into());
            unroll!(HALF < 2 => { unroll!(I < L => {
                real[HALF][I] = _mm512_add_epi64(real[HALF][I], _mm512_mullo_epi64(last[HALF][I], beta));
            }); });
        }
        let mut imaginary = self.dot(terms, 2);
        unroll!(HALF < 2 => { unroll!(I < L => {
            imaginary[HALF][I] = _mm512_sub_epi64(imaginary[HALF][I], diagonal[HALF][I]);
        }); });
        [reduce_rows::<Ifma, L>(modulus, real, |_, _| ()), reduce_rows::<Ifma, L>(modulus, imaginary, |_, _| ())]
    }
}

#[inline(always)]
unsafe fn store<const L: usize>(out: &mut Value<L>, modulus: &Modulus<L>, [real, imaginary]: [[__m512i; L]; 2]) {
    const { assert!(2 * largest_limb::<L>() < Bound::COLUMN_LIMIT - 1, "the sum of two limbs must fit") };
    let real = less_quotient(modulus, real);
    let imaginary = less_quotient(modulus, imaginary);
    let mut sum = real;
    unroll!(I < L => { sum[I] = _mm512_add_epi64(real[I], imaginary[I]); });
    out.vectors[0] = carry(real);
    out.vectors[1] = carry(imaginary);
    out.vectors[2] = carry(sum);
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq"))]
pub(super) fn with_sum<const L: usize>(real: &Vector<L>, imaginary: &Vector<L>) -> Value<L> {
    Fp2Lanes { vectors: [*real, *imaginary, unreduced_sum([real, imaginary])] }
}

#[cfg_attr(any(not(test), host_ifma), target_feature(enable = "avx512f,avx512dq,avx512ifma"))]
pub(super) unsafe fn run<const L: usize>(
    modulus: &Modulus<L>,
    circuit: &Circuit,
    registers: &mut [Value<L>],
    operands: &[Value<L>],
) {
    for (index, stage) in circuit.stages.iter().enumerate() {
        let memory = Memory { registers, operands };
        let out = if index + 1 == circuit.stages.len() { 0 } else { index + 1 };
        match stage {
            Stage::Sums([real, imaginary]) => {
                let limbs = [memory.sum(real), memory.sum(imaginary)];
                store(&mut registers[out], modulus, limbs);
            }
            Stage::Products(terms) => {
                let limbs = memory.products(modulus, circuit.beta, terms);
                store(&mut registers[out], modulus, limbs);
            }
        }
    }
}

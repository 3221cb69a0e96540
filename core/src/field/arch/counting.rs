//! The portable routines with counters, for the benchmarks' tables of operation counts.

use super::kernels::{Modulus, Wide, WordKernels, WordTable, Words};
use super::portable;
use num_bigint::BigUint;
use std::cell::Cell;

/// Operations of the prime field. A multiplication is one of each, and an inversion is neither.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Double-width products and squares.
    pub products: u32,
    /// Montgomery reductions.
    pub reductions: u32,
}

thread_local!(static COUNTS: Cell<Counts> = Cell::default());

impl Counts {
    /// What `work` does on this thread with the fields of this module.
    pub(crate) fn of(work: impl FnOnce()) -> Self {
        COUNTS.take();
        work();
        COUNTS.get()
    }
}

#[allow(unsafe_code)]
pub(super) fn kernels<const N: usize>(p: &BigUint) -> WordKernels<N> {
    let table = WordTable { mul, square, mul_wide, square_wide, reduce, ..portable::table() };
    // SAFETY: these routines are safe Rust.
    unsafe { WordKernels::new(p, table, None, None) }
}

extern "C" fn mul<const N: usize>(a: &Words<N>, b: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    reduce(&mul_wide(a, b), modulus)
}

extern "C" fn square<const N: usize>(a: &Words<N>, modulus: &Modulus<N>) -> Words<N> {
    mul(a, a, modulus)
}

#[inline(never)]
extern "C" fn mul_wide<const N: usize>(a: &Words<N>, b: &Words<N>) -> Wide<N> {
    COUNTS.set(Counts { products: COUNTS.get().products + 1, ..COUNTS.get() });
    portable::mul_wide(a, b)
}

extern "C" fn square_wide<const N: usize>(a: &Words<N>) -> Wide<N> {
    mul_wide(a, a)
}

#[inline(never)]
extern "C" fn reduce<const N: usize>(wide: &Wide<N>, modulus: &Modulus<N>) -> Words<N> {
    COUNTS.set(Counts { reductions: COUNTS.get().reductions + 1, ..COUNTS.get() });
    portable::reduce(wide, modulus)
}

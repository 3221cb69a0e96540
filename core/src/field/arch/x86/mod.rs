//! The kernels for x86-64. A token (`Adx`, `Avx2`, `Avx512`) proves that the CPU was asked, and every field is made
//! from one.
#![allow(unsafe_code)]

/// Repeats `$body` with the constant `$index` running from 0 to `$end`, which is at most 14.
macro_rules! unroll {
    ($index:ident < $end:expr => $body:block) => { unroll!($index, $end, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13) };
    ($index:ident, $end:expr, $body:block, $($value:literal)*) => {
        $(#[allow(unconditional_panic, arithmetic_overflow, reason = "the lint also looks at the copies past the end")]
          #[allow(clippy::absurd_extreme_comparisons, clippy::erasing_op, clippy::out_of_bounds_indexing, reason = "likewise")]
          { const $index: usize = $value; if const { $index < $end } $body };)*
    };
}

mod adx;
mod avx2;
mod avx512;
mod sha;

pub(crate) use adx::Adx;
pub(crate) use avx2::{Avx2, Avx2Field};
pub(crate) use avx512::{Avx512, Avx512Field};
pub(crate) use sha::sha256_pair;

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

const CACHE_LINE: usize = 64;

/// Starts loading `values[index]`, which is about to be read.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    // A value that starts within a line may end in one more.
    let last = (align_of::<T>() < CACHE_LINE).then_some(size_of::<T>() - 1);
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE).chain(last) {
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(offset)) };
    }
}

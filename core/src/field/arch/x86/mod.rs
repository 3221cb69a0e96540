//! The kernels for x86-64. A token (`Adx`, `Avx512`) proves that the CPU was asked, and every field is made from one.
#![allow(unsafe_code)]

mod adx;
mod lanes;

pub(crate) use adx::Adx;
pub(crate) use lanes::{Avx512, LaneField};

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

const CACHE_LINE: usize = 64;

/// Starts loading `values[index]`, which is about to be read.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(offset)) };
    }
}

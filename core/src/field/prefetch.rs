//! A hint to the cache.
#![allow(unsafe_code)]

/// Starts loading `values[index]`, which is about to be read.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    #[cfg(x86_kernels)]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(x86_kernels))]
    let _ = (values, index);
}

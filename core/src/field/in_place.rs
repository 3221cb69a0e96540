//! Builds an array by letting a call write each entry straight into its place.
//!
//! The compiler does that for an array's first entry alone, and copies the others. In a tower those copies take a
//! seventh of the time, and `array::from_fn` makes several more.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

pub(crate) struct Degree<const D: usize>;

pub(crate) trait Unrolled<const D: usize> {
    /// `entry` must not panic: that could abort the process.
    fn each<T>(entry: impl Fn(usize) -> T) -> [T; D];
}

/// Sets `out[I]` to `entry(I)`.
#[inline(always)]
fn write<T, E: Fn(usize) -> T, const I: usize, const D: usize>(out: &mut MaybeUninit<[T; D]>, entry: &E) {
    const { assert!(I < D && size_of::<T>() > if align_of::<T>() > 8 { 64 } else { 16 }) };
    let place = out.as_mut_ptr().cast::<T>().wrapping_add(I);
    #[cfg(x86_kernels)]
    {
        extern "C" fn call<T, E: Fn(usize) -> T, const I: usize>(entry: &E) -> T {
            entry(I)
        }
        // SAFETY: by the System V convention, a result too large for registers is written to the address in `rdi`,
        // and the argument is in `rsi`. That address is inside `out`.
        unsafe { std::arch::asm!("call {}", sym call::<T, E, I>, in("rdi") place, in("rsi") entry, clobber_abi("C")) };
    }
    #[cfg(not(x86_kernels))]
    // SAFETY: the address is inside `out`.
    unsafe {
        place.write(entry(I));
    }
}

macro_rules! degrees {
    ($($degree:literal: $($index:literal)*;)*) => {$(
        impl Unrolled<$degree> for Degree<$degree> {
            #[inline(always)]
            fn each<T>(entry: impl Fn(usize) -> T) -> [T; $degree] {
                // One call that fills the whole array is what the compiler can redirect to the caller's result.
                #[inline(never)]
                fn fill<T, E: Fn(usize) -> T>(out: &mut MaybeUninit<[T; $degree]>, entry: &E) {
                    $(write::<T, E, $index, $degree>(out, entry);)*
                }
                let mut out = MaybeUninit::uninit();
                fill(&mut out, &entry);
                // SAFETY: `fill` has written every entry.
                unsafe { out.assume_init() }
            }
        }
    )*};
}

degrees! { 2: 0 1; 3: 0 1 2; 5: 0 1 2 3 4; 7: 0 1 2 3 4 5 6; }

//! The word-level routines of a scalar field, chosen at run time.
#![allow(unsafe_code)]

use super::portable;

/// An element.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Words<const N: usize>(pub [u64; N]);

/// A double-width value, low half first.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Wide<const N: usize>(pub [[u64; N]; 2]);

/// The assembly reads this layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Modulus<const N: usize> {
    pub words: [u64; N],
    /// −1/p mod 2^64.
    pub minus_inverse: u64,
    /// What a result that needs no correction is corrected by.
    zeros: [u64; N],
}

impl<const N: usize> Modulus<N> {
    pub fn new(words: [u64; N]) -> Self {
        // Each Newton step doubles the correct bits; 1 is right mod 2.
        let inverse = (0..6).fold(1u64, |x, _| x.wrapping_mul(2u64.wrapping_sub(words[0].wrapping_mul(x))));
        Self { words, minus_inverse: inverse.wrapping_neg(), zeros: [0; N] }
    }
}

macro_rules! kernels {
    ($($name:ident($($argument:ident: $type:ty),* $(; $modulus:ident)?) -> $result:ty;)*) => {
        /// Each is safe to call on a CPU that has its instructions.
        #[derive(Clone, Copy)]
        pub(super) struct Kernels<const N: usize> {
            $(pub $name: unsafe extern "C" fn($($type),* $(, $modulus: &Modulus<N>)?) -> $result,)*
        }

        impl<const N: usize> Montgomery<N> {
            pub fn portable(modulus: Modulus<N>) -> Self {
                Self { modulus, kernels: Kernels { $($name: portable::$name,)* } }
            }

            $(#[inline(always)]
            pub fn $name(&self, $($argument: $type),*) -> $result {
                // SAFETY: the table is the portable one, or `use_assembly` had proof of the CPU's support. The
                // routines touch only their arguments and their result.
                unsafe { (self.kernels.$name)($($argument),* $(, &self.$modulus)?) }
            })*
        }
    };
}

kernels! {
    add(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    sub(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    mul(a: &Words<N>, b: &Words<N>; modulus) -> Words<N>;
    square(a: &Words<N>; modulus) -> Words<N>;
    mul_wide(a: &Words<N>, b: &Words<N>) -> Wide<N>;
    square_wide(a: &Words<N>) -> Wide<N>;
    reduce(wide: &Wide<N>; modulus) -> Words<N>;
    add_wide(a: &Wide<N>, b: &Wide<N>; modulus) -> Wide<N>;
    sub_wide(a: &Wide<N>, b: &Wide<N>; modulus) -> Wide<N>;
}

/// A modulus with routines that this CPU can run.
#[derive(Clone)]
pub(super) struct Montgomery<const N: usize> {
    modulus: Modulus<N>,
    kernels: Kernels<N>,
}

impl<const N: usize> Montgomery<N> {
    pub fn modulus(&self) -> &Modulus<N> {
        &self.modulus
    }

    #[cfg(x86_kernels)]
    pub fn use_assembly(&mut self, cpu: super::Adx) {
        self.kernels = cpu.kernels().unwrap_or(self.kernels);
    }
}

//! Assembly for whole elements of Fp[u]/(u² + 1). Composed from the prime field's routines, a tower spends a quarter of
//! its time between them.
#![allow(unsafe_code)]
#![cfg_attr(not(x86_kernels), allow(dead_code, reason = "towers name the type on every platform"))]

/// The words of a [`Modulus`](super::kernels::Modulus) of up to seven words, so that a tower can hold one without
/// knowing its size.
pub(super) type AnyModulus = [u64; 15];

macro_rules! kernels {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        #[derive(Clone, Copy)]
        pub(super) struct ComplexKernels<E, W> {
            $(pub $name: unsafe extern "C" fn($($type,)* &AnyModulus) -> $result,)*
        }

        impl<E, W> Complex<E, W> {
            $($(#[$doc])*
            #[inline(always)]
            pub fn $name(&self, $($argument: $type),*) -> $result {
                // SAFETY: only `Adx::complex` makes a `Complex`, with proof of the CPU's support and a modulus of the
                // routines' size. They touch only their arguments and their result.
                unsafe { (self.kernels.$name)($($argument,)* &self.modulus) }
            })*
        }
    };
}

kernels! {
    add(a: &E, b: &E) -> E;
    sub(a: &E, b: &E) -> E;
    mul_wide(a: &E, b: &E) -> W;
    square_wide(a: &E) -> W;
    reduce(wide: &W) -> E;
    add_wide(a: &W, b: &W) -> W;
    sub_wide(a: &W, b: &W) -> W;
    /// (1 + u)·a.
    twisted(a: &E) -> E;
    /// a + (1 + u)·b.
    add_twisted_wide(a: &W, b: &W) -> W;
}

/// A modulus with routines for elements `E` and double-width values `W`.
#[derive(Clone)]
pub(crate) struct Complex<E, W> {
    pub(super) modulus: AnyModulus,
    pub(super) kernels: ComplexKernels<E, W>,
}

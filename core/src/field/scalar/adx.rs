//! The assembly routines, which `build/adx.rs` writes.
#![allow(unsafe_code)]
#![allow(
    improper_ctypes_definitions,
    reason = "no C code calls them, and a large array is returned like a large struct"
)]

use super::complex::{AnyModulus, Complex, ComplexKernels};
use super::kernels::{Kernels, Modulus, Wide, Words};
use std::{any::Any, arch::naked_asm};

include!(concat!(env!("OUT_DIR"), "/adx.rs"));

/// Proof that the CPU has MULX, ADCX and ADOX.
#[derive(Clone, Copy)]
pub(crate) struct Adx(());

impl Adx {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx")).then_some(Self(()))
    }

    pub(super) fn kernels<const N: usize>(self) -> Option<Kernels<N>> {
        table()
    }

    /// For a modulus with 4p < R. There are routines only for D = 2.
    pub(super) fn complex<const N: usize, const D: usize>(
        self,
        p: &Modulus<N>,
    ) -> Option<Complex<[Words<N>; D], [Wide<N>; D]>> {
        let (kernels, mut modulus) = (table()?, AnyModulus::default());
        modulus[..N].copy_from_slice(&p.words);
        modulus[N] = p.minus_inverse;
        Some(Complex { modulus, kernels })
    }
}

fn table<T: Any + Copy>() -> Option<T> {
    TABLES.iter().find_map(|table| table.downcast_ref().copied())
}

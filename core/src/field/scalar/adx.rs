//! The assembly routines, which `build/adx.rs` writes.
#![allow(unsafe_code)]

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
        TABLES.iter().find_map(|table| table.downcast_ref().copied())
    }
}

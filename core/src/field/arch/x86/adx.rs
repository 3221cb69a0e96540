//! The assembly routines, which `build/adx.rs` writes.
#![allow(
    improper_ctypes_definitions,
    reason = "no C code calls them, and a large array is returned like a large struct"
)]

use crate::field::arch::kernels::{AnyModulus, Fp2Table, Fp7Table, Modulus, Wide, WordKernels, WordTable, Words};
use crate::field::arch::portable;
use num_bigint::BigUint;
use std::{any::Any, arch::naked_asm};

include!(concat!(env!("OUT_DIR"), "/adx.rs"));

/// Proof that the CPU has MULX, ADCX and ADOX.
#[derive(Clone, Copy)]
pub(crate) struct Adx(());

impl Adx {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx")).then_some(Self(()))
    }

    /// Fields wider than the assembly's nine words keep the portable routines.
    pub fn kernels<const N: usize>(self, p: &BigUint) -> WordKernels<N> {
        match table() {
            // SAFETY: `self` proves the instructions that the assembly uses.
            Some(routines) => unsafe { WordKernels::new(p, routines, table(), table()) },
            None => portable::kernels(p),
        }
    }
}

fn table<T: Any + Copy>() -> Option<T> {
    TABLES.iter().find_map(|table| table.downcast_ref().copied())
}

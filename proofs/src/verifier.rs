//! The options that every scheme shares. Each scheme's module adds its own methods to [`Verifier`].

use crate::kzg;
use pointgate_core::typed::{Options, Verification};
use pointgate_core::{Backend, Error};

const DEFAULT_SOUNDNESS_BITS: u32 = 128;

/// Verifies lists of items, with one method for each scheme.
///
/// It holds options only, so it is free to make and to copy. Every method fails with an [`Error`] if an option
/// is out of range or the operating system has no randomness. A bad item is never an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Verifier {
    soundness_bits: u32,
    backend: Backend,
    identify: bool,
    pub(crate) kzg_setup: Option<&'static kzg::Setup>,
}

impl Default for Verifier {
    fn default() -> Self {
        Self::new()
    }
}

impl Verifier {
    /// With the fastest back end and 128 bits of soundness, naming every bad item.
    pub fn new() -> Self {
        Self { soundness_bits: DEFAULT_SOUNDNESS_BITS, backend: Backend::Auto, identify: true, kzg_setup: None }
    }

    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`. From 1 to 256.
    pub fn soundness_bits(self, soundness_bits: u32) -> Self {
        Self { soundness_bits, ..self }
    }

    /// Forces a back end.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// With `false`, a call may stop at the first invalid item that it finds.
    pub fn identify(self, identify: bool) -> Self {
        Self { identify, ..self }
    }

    /// Starts one call's work, with its one error budget.
    pub(crate) fn begin(&self) -> Result<Verification, Error> {
        Verification::new(
            Options::new().soundness_bits(self.soundness_bits).backend(self.backend).identify(self.identify),
        )
    }
}

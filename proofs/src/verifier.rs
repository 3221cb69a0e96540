//! The options that every scheme shares. Each scheme's module adds its own methods to [`Verifier`].

use crate::{Waiver, Waivers, kzg};
use pointgate_core::typed::Verification;
use pointgate_core::{Backend, Error, Options};

/// Verifies lists of items, with one method for each scheme.
///
/// It holds options only, so it is free to make and to copy. Every method fails with an [`Error`] if an option
/// is out of range or the operating system has no randomness. A bad item is never an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Verifier {
    options: Options,
    pub(crate) allowed: Waivers,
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
        Self { options: Options::new(), allowed: Waivers::NONE, kzg_setup: None }
    }

    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`. From 1 to 256.
    pub fn soundness_bits(self, soundness_bits: u32) -> Self {
        self.options(self.options.soundness_bits(soundness_bits))
    }

    /// Forces a back end.
    pub fn backend(self, backend: Backend) -> Self {
        self.options(self.options.backend(backend))
    }

    /// With `false`, a call may stop at the first invalid item that it finds.
    pub fn identify(self, identify: bool) -> Self {
        self.options(self.options.identify(identify))
    }

    /// Sets the soundness, the back end and `identify` at once.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Waives these faults, and no others. A report lists those that it met among its warnings.
    pub fn allow(self, waivers: impl IntoIterator<Item = Waiver>) -> Self {
        Self { allowed: waivers.into_iter().collect(), ..self }
    }

    /// Starts one call's work, with its one error budget.
    pub(crate) fn begin(&self) -> Result<Verification, Error> {
        Verification::new(self.options)
    }
}

//! What every check is told, whatever it checks.

use crate::{Backend, Error};

/// How sound and how thorough a check is, and on which kernels it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Options {
    pub(crate) soundness_bits: u32,
    pub(crate) backend: Backend,
    pub(crate) identify: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// The soundness of a check that names none.
    pub const DEFAULT_SOUNDNESS_BITS: u32 = 128;
    /// The most that may be asked for, and the soundness of whatever outlives a call.
    pub const MAX_SOUNDNESS_BITS: u32 = 256;

    /// 128 bits of soundness, the fastest back end, and every bad item named.
    pub const fn new() -> Self {
        Self { soundness_bits: Self::DEFAULT_SOUNDNESS_BITS, backend: Backend::Auto, identify: true }
    }

    /// Any one bad item passes with probability at most 2^-`soundness_bits`. From 1 to 256.
    pub const fn soundness_bits(self, soundness_bits: u32) -> Self {
        Self { soundness_bits, ..self }
    }

    /// Forces a back end.
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// With `false`, a check may stop at the first bad item that it finds.
    pub const fn identify(self, identify: bool) -> Self {
        Self { identify, ..self }
    }

    /// # Errors
    /// If the bits are out of range, or the CPU lacks the back end.
    pub fn check(self) -> Result<(), Error> {
        let (bits, most) = (self.soundness_bits, Self::MAX_SOUNDNESS_BITS);
        if !(1..=most).contains(&bits) {
            return Err(Error::bad_option(
                "soundness_bits",
                format!("soundness_bits is {bits}; accepted: 1 to {most}"),
            ));
        }
        self.backend.resolve().map(drop)
    }
}

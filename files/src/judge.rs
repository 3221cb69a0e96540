//! Who decides whether points are valid: this process, or something that the caller supplies.

use crate::{CheckOptions, Error, field::PointKind};
use pointgate_core::{Method, Reason};

/// The answer for a batch of points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusals {
    /// The method that ran.
    pub method: Method,
    /// Every invalid point and every identity, by index in the batch, in order. The rule of each point's field says
    /// afterwards whether an identity is valid.
    pub refused: Vec<(usize, Reason)>,
}

impl Refusals {
    /// From the library, on rayon's global pool.
    pub fn of(kind: PointKind, packed: &[u8], options: &CheckOptions) -> Result<Self, Error> {
        let validator = kind.validator().method(options.method).soundness_bits(options.soundness_bits);
        let report = validator.backend(options.backend).reject_identity(true).validate_packed(packed)?;
        Ok(Self { method: report.method, refused: report.invalid.iter().map(|it| (it.index, it.reason)).collect() })
    }
}

/// Validates batches in place of this process.
pub trait Judge: Sync {
    /// How many batches to keep under way at once.
    fn concurrency(&self) -> usize;

    /// For points that lie back to back, by the method of the options and at no less than their soundness.
    fn judge(&self, kind: PointKind, packed: &[u8], options: &CheckOptions) -> Result<Refusals, Error>;
}

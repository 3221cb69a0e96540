//! Who decides whether points are valid: this process, or something that the caller supplies.

use crate::{Error, Options, field::Kind};
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Reason, Validator};

/// Points of one kind, back to back.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The points' curve.
    pub curve: Curve,
    /// The points' group.
    pub group: Group,
    /// The points' encoding.
    pub encoding: Encoding,
    /// Bytes per point.
    pub width: usize,
    /// The membership test to run.
    pub method: Method,
    /// The least soundness that will do.
    pub soundness_bits: u32,
    /// The points.
    pub bytes: &'a [u8],
}

impl<'a> Batch<'a> {
    pub(crate) fn new(kind: Kind, options: &Options, bytes: &'a [u8]) -> Self {
        let Kind { curve, group, encoding, width } = kind;
        Self { curve, group, encoding, width, method: options.method, soundness_bits: options.soundness_bits, bytes }
    }
}

/// The answer for a [`Batch`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdicts {
    /// The method that ran.
    pub method: Method,
    /// Every invalid point and every identity, by index in the batch, in order.
    pub refused: Vec<(usize, Reason)>,
}

impl Verdicts {
    /// See the fields.
    pub fn new(method: Method, refused: Vec<(usize, Reason)>) -> Self {
        Self { method, refused }
    }
}

/// Validates batches. It refuses every identity; the rule of each point's field is applied afterwards.
pub trait Judge: Sync {
    /// How many batches to keep under way at once.
    fn concurrency(&self) -> usize {
        1
    }

    /// Whether this is the library in this process. It is then not asked about the points of a setup, which are judged
    /// as they are decoded for the relations.
    fn is_local(&self) -> bool {
        false
    }

    /// The verdicts on `batch`, at no less than its soundness.
    fn judge(&self, batch: Batch<'_>) -> Result<Verdicts, Error>;
}

/// The library, on rayon's global pool.
#[derive(Clone, Copy, Debug)]
pub struct LocalJudge(Backend);

impl LocalJudge {
    /// A judge that runs on `backend`.
    pub fn new(backend: Backend) -> Self {
        Self(backend)
    }
}

impl Judge for LocalJudge {
    fn is_local(&self) -> bool {
        true
    }

    fn judge(&self, batch: Batch<'_>) -> Result<Verdicts, Error> {
        let report = Validator::new(batch.curve, batch.group)
            .encoding(batch.encoding)
            .method(batch.method)
            .soundness_bits(batch.soundness_bits)
            .backend(self.0)
            .reject_identity(true)
            .validate_packed(batch.bytes)?;
        Ok(Verdicts::new(report.method, report.invalid.iter().map(|invalid| (invalid.index, invalid.reason)).collect()))
    }
}

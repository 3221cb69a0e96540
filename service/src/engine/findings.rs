//! What the checks found, for one chunk and for a whole job.

use super::ByteList;
use pointgate_core::{Group, Method, Reason};

/// One invalid item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    /// Counted from the start of the job.
    pub(crate) index: u32,
    pub(crate) reason: Reason,
    /// The pair and side of an equation's bad point.
    pub(crate) place: Option<(u32, Group)>,
}

/// The findings on one chunk.
pub(super) struct Findings {
    pub(super) invalid: Vec<Finding>,
    pub(super) identity_count: usize,
    pub(super) method: Method,
    /// An entry for each item, empty where the item is invalid.
    pub(super) points: Option<ByteList>,
}

/// Everything that an answer says. It exists only once every chunk has been checked, or one has failed a job
/// that wants nothing but the verdict.
pub(crate) struct Outcome {
    pub(crate) count: usize,
    pub(crate) soundness_bits: u32,
    pub(crate) method: Method,
    pub(super) identify: bool,
    pub(super) output_width: Option<usize>,
    pub(super) chunks: Vec<Findings>,
    /// One for each of the first invalid items.
    pub(super) hints: Vec<Option<String>>,
}

impl Outcome {
    pub(crate) fn is_valid(&self) -> bool {
        self.findings().next().is_none()
    }

    pub(crate) fn invalid_count(&self) -> Option<u64> {
        self.identify.then(|| self.chunks.iter().map(|chunk| chunk.invalid.len() as u64).sum())
    }

    pub(crate) fn identity_count(&self) -> Option<u64> {
        self.identify.then(|| self.chunks.iter().map(|chunk| chunk.identity_count as u64).sum())
    }

    /// The invalid items in index order with their hints; none if the caller did not ask for them.
    pub(crate) fn invalid(&self) -> impl Iterator<Item = (&Finding, Option<&str>)> {
        let hints = self.hints.iter().map(Option::as_deref).chain(std::iter::repeat(None));
        self.findings().take_while(|_| self.identify).zip(hints)
    }

    pub(crate) fn has_points(&self) -> bool {
        self.output_width.is_some()
    }

    /// The output points, empty where the input is invalid.
    pub(crate) fn points(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().flat_map(|chunk| &chunk.points).flat_map(ByteList::iter)
    }

    /// Room enough for the rendered answer, hints aside.
    pub(crate) fn rendered_size(&self) -> usize {
        use super::job::{RENDERED_ENTRY_BYTES, RENDERED_HEAD_BYTES, RENDERED_POINT_FRAME};
        let entries = self.invalid_count().unwrap_or(0) as usize;
        let points =
            self.output_width.map_or(0, |width| self.count * RENDERED_POINT_FRAME + (self.count - entries) * 2 * width);
        RENDERED_HEAD_BYTES + entries * RENDERED_ENTRY_BYTES + points
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.chunks.iter().flat_map(|chunk| &chunk.invalid)
    }
}

//! What the checks found, in one chunk and in a whole job.

use pointgate_core::{Group, Invalid, Method, Reason, Warning};
use pointgate_proofs::schemes::Computed;
use std::collections::{BTreeMap, BTreeSet};

/// The longest entry of `invalid` without its hint, in either transport.
pub(super) const RENDERED_ENTRY_BYTES: usize = 96;
/// An answer's fixed fields.
pub(super) const RENDERED_HEAD_BYTES: usize = 256;
/// What JSON puts around the digits of an output point: quotes, `0x` and a comma.
pub(super) const RENDERED_POINT_FRAME: usize = 5;

/// How many items are invalid, by the name of the reason.
pub(crate) type Rejections = BTreeMap<&'static str, u64>;

/// One invalid item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) index: u32,
    pub(crate) reason: Reason,
    pub(crate) site: Site,
}

/// Where in an item its fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Item,
    /// One of an equation's points.
    Operand {
        pair: u32,
        group: Group,
    },
    /// Such as `proofs[17]`.
    Field(Box<str>),
}

impl Site {
    pub(crate) fn operand(&self) -> Option<(u32, Group)> {
        if let Self::Operand { pair, group } = *self { Some((pair, group)) } else { None }
    }

    pub(crate) fn field(&self) -> Option<&str> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }
}

impl Finding {
    /// The library's entry, less its hint, as item `index` of a job.
    pub(super) fn new(index: usize, invalid: &Invalid) -> Self {
        let site = match (invalid.pair.zip(invalid.group), &invalid.field) {
            (Some((pair, group)), _) => Site::Operand { pair: pair as u32, group },
            (None, field) => field.as_deref().map_or(Site::Item, |field| Site::Field(field.into())),
        };
        Self { index: index as u32, reason: invalid.reason, site }
    }
}

/// One chunk's part of a pool's report. Indices count from the start of the chunk's job.
pub(super) struct ChunkFindings {
    pub(super) count: usize,
    pub(super) invalid: Vec<Finding>,
    pub(super) identity_count: usize,
    pub(super) method: Method,
    pub(super) points: OutputPoints,
    pub(super) warnings: Vec<Warning>,
    /// The library's, one for each of the first invalid items.
    pub(super) hints: Vec<Option<String>>,
    pub(super) results: Vec<Option<Computed>>,
}

/// A point for each item, or no bytes where the item is invalid.
#[derive(Default)]
pub(super) struct OutputPoints {
    bytes: Vec<u8>,
    lengths: Vec<u16>,
}

impl OutputPoints {
    pub(super) fn new<'a>(points: impl ExactSizeIterator<Item = &'a [u8]>, width: usize) -> Self {
        let mut bytes = Vec::with_capacity(points.len() * width);
        let lengths = points.inspect(|point| bytes.extend_from_slice(point)).map(|point| point.len() as u16).collect();
        Self { bytes, lengths }
    }

    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[..];
        self.lengths.iter().map_while(move |&length| rest.split_off(..usize::from(length)))
    }
}

/// Everything that an answer says. It exists only once every chunk has been checked, or one has failed a job
/// that wants nothing but the verdict.
pub(crate) struct Outcome {
    pub(crate) count: usize,
    pub(crate) soundness_bits: u32,
    pub(super) identify: bool,
    pub(super) output_width: Option<usize>,
    pub(super) chunks: Vec<ChunkFindings>,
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

    /// The method that ran on the first chunk.
    pub(crate) fn method_name(&self) -> &'static str {
        self.chunks[0].method.name()
    }

    /// Each once, although many chunks may have it.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Warning> {
        let mut seen = BTreeSet::new();
        let all = self.chunks.iter().flat_map(|chunk| &chunk.warnings);
        all.filter(move |warning| seen.insert((warning.code, &warning.detail)))
    }

    /// One for each item, if the operation computes any and the caller asked for more than the verdict.
    pub(crate) fn results(&self) -> impl Iterator<Item = Option<&Computed>> {
        let chunks = &self.chunks[..];
        let has_any = chunks.iter().any(|chunk| !chunk.results.is_empty());
        chunks
            .iter()
            .filter(move |_| has_any)
            .flat_map(|chunk| (0..chunk.count).map(|index| chunk.results.get(index)?.as_ref()))
    }

    pub(crate) fn has_points(&self) -> bool {
        self.output_width.is_some()
    }

    /// The output points, empty where the input is invalid.
    pub(crate) fn points(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().flat_map(|chunk| chunk.points.iter())
    }

    /// Room enough for the rendered answer, hints and results aside.
    pub(crate) fn rendered_size(&self) -> usize {
        let entries = self.invalid_count().unwrap_or(0) as usize;
        let points =
            self.output_width.map_or(0, |width| self.count * RENDERED_POINT_FRAME + (self.count - entries) * 2 * width);
        RENDERED_HEAD_BYTES + entries * RENDERED_ENTRY_BYTES + points
    }

    pub(super) fn rejections(&self) -> Rejections {
        let mut rejections = Rejections::new();
        for run in self.chunks.iter().flat_map(|chunk| chunk.invalid.chunk_by(|a, b| a.reason == b.reason)) {
            *rejections.entry(run[0].reason.name()).or_default() += run.len() as u64;
        }
        rejections
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.chunks.iter().flat_map(|chunk| &chunk.invalid)
    }
}

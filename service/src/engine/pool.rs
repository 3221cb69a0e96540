//! Runs the chunks of several jobs as one library call, and hands each job its own findings.
//!
//! Pooling costs no soundness. The call runs at the highest soundness that any member asked for, with randomness
//! drawn after all the input is fixed, and its bound holds for each bad item whatever the other items are.

use super::{
    findings::{ChunkFindings, Finding, OutputPoints},
    job::Job,
};
use crate::{
    answer::HINTED_ENTRIES,
    error::{ApiError, ErrorKind, Result},
    request::Value,
};
use pointgate_core::{Backend, Interrupted, Options, Reason, Report, Warning};
use pointgate_proofs::schemes::Computed;
use prometheus::IntCounter;
use std::{
    mem,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    slice,
};

/// A run of one job's items.
pub(super) struct Chunk<'a> {
    pub(super) job: &'a Job,
    pub(super) items: Range<usize>,
}

/// The items of chunks whose operations are equal, and what the library must do to serve them all.
pub(crate) struct Pool<'a> {
    chunks: &'a [Chunk<'a>],
    pub(crate) soundness_bits: u32,
    pub(crate) identify: bool,
}

impl<'a> Pool<'a> {
    fn new(chunks: &'a [Chunk<'a>]) -> Self {
        let soundness_bits = chunks.iter().map(|chunk| chunk.job.options.soundness_bits).max().unwrap_or(0);
        // Stopping at one caller's bad item would leave its neighbours unchecked.
        let identify = !matches!(chunks, [alone] if alone.job.stops_early());
        Self { chunks, soundness_bits, identify }
    }

    fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.items.len()).sum()
    }

    pub(crate) fn options(&self, backend: Backend) -> Options {
        Options::new().soundness_bits(self.soundness_bits).identify(self.identify).backend(backend)
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = Value<'a>> {
        self.chunks.iter().flat_map(|chunk| chunk.items.clone().map(|index| chunk.job.request.item(index)))
    }

    /// For items that are points. Text that was not hex has no bytes, which the library refuses as too short.
    pub(crate) fn check_points(
        &self,
        check: impl FnOnce(&[&[u8]]) -> Result<Report, pointgate_core::Error>,
    ) -> Result<Report<Computed>> {
        let mut points = Vec::with_capacity(self.len());
        let mut not_hex = Vec::new();
        self.items().for_each(|point| {
            not_hex.extend((!point.is_hex()).then_some(points.len()));
            points.push(point.bytes().unwrap_or_default());
        });
        let mut report = check(&points)?;
        for invalid in report.invalid.iter_mut().filter(|invalid| not_hex.binary_search(&invalid.index).is_ok()) {
            invalid.reason = Reason::BadHex;
        }
        Ok(report.map_results(|()| Computed::Absent))
    }
}

/// One result for each chunk. Their operations must be equal.
pub(super) fn run(chunks: &[Chunk<'_>], panics: &IntCounter) -> Vec<Result<ChunkFindings>> {
    isolating_panics(chunks, panics, &|chunks| distribute(call_library(chunks)?, chunks))
}

/// Runs the members together. If that panics it runs each alone, so that only the one at fault fails.
fn isolating_panics<M, T>(members: &[M], panics: &IntCounter, run: &impl Fn(&[M]) -> Result<Vec<T>>) -> Vec<Result<T>> {
    match catch_unwind(AssertUnwindSafe(|| run(members))) {
        Ok(Ok(results)) => results.into_iter().map(Ok).collect(),
        Ok(Err(error)) => members.iter().map(|_| Err(error.clone())).collect(),
        Err(payload) if payload.is::<Interrupted>() => resume_unwind(payload),
        Err(_) => {
            panics.inc();
            match members {
                [_] => vec![Err(ApiError::panicked())],
                _ => members.iter().flat_map(|one| isolating_panics(slice::from_ref(one), panics, run)).collect(),
            }
        }
    }
}

fn call_library(chunks: &[Chunk<'_>]) -> Result<Report<Computed>> {
    chunks[0].job.operation().run(&Pool::new(chunks))
}

/// An item that is missing from `invalid` counts as valid, so the report has to be about exactly these items.
fn covers(report: &Report<Computed>, pool: &Pool<'_>) -> bool {
    report.count == pool.len()
        && report.soundness_bits >= pool.soundness_bits
        && report.invalid.is_sorted_by(|left, right| left.index < right.index)
        && report.invalid.last().is_none_or(|last| last.index < report.count)
        && [0, report.count].contains(&report.results.len())
}

fn distribute(mut report: Report<Computed>, chunks: &[Chunk<'_>]) -> Result<Vec<ChunkFindings>> {
    if !covers(&report, &Pool::new(chunks)) {
        return Err(ErrorKind::Internal.because("the check's report does not match its input; nothing was decided"));
    }
    let mut results = mem::take(&mut report.results).into_iter();
    let mut start = 0;
    let shares = chunks.iter().map(|chunk| {
        let place = start..start + chunk.items.len();
        start = place.end;
        let results = results.by_ref().take(place.len()).filter(|_| chunk.job.options.identify).collect();
        ChunkFindings { results, ..share(&report, place, chunk) }
    });
    Ok(shares.collect())
}

/// The part of `report`, less its results, that is about `chunk`, whose items were at `place` in the pool.
fn share(report: &Report<Computed>, place: Range<usize>, Chunk { job, items }: &Chunk<'_>) -> ChunkFindings {
    // A job that stops early has no memory set aside for a list.
    let wanted = if job.stops_early() { 1 } else { usize::MAX };
    let invalid = within(&report.invalid, &place, |invalid| invalid.index).iter().take(wanted);
    let points = report.points.as_ref().zip(job.operation().output_width()).map(|(encoded, width)| {
        OutputPoints::new(place.clone().map(|index| encoded.get(index).unwrap_or_default()), width)
    });
    // A warning about a neighbour's items is none of this caller's business.
    let is_own = |warning: &&Warning| warning.items.is_empty() || !within(&warning.items, &place, |&it| it).is_empty();
    ChunkFindings {
        count: items.len(),
        hints: invalid.clone().take(HINTED_ENTRIES).map(|invalid| invalid.hint.clone()).collect(),
        invalid: invalid.map(|invalid| Finding::new(invalid.index - place.start + items.start, invalid)).collect(),
        identity_count: within(&report.identities, &place, |&index| index).len(),
        method: report.method,
        points: points.unwrap_or_default(),
        warnings: report.warnings.iter().filter(is_own).map(|it| Warning::new(it.code, &it.detail)).collect(),
        results: Vec::new(),
    }
}

fn within<'a, T>(sorted: &'a [T], range: &Range<usize>, index: impl Fn(&T) -> usize) -> &'a [T] {
    let before = |bound| sorted.partition_point(|entry| index(entry) < bound);
    &sorted[before(range.start)..before(range.end)]
}

#[cfg(test)]
mod tests;

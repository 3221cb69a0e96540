//! Runs the chunks of several jobs as one library call, and hands each job its own findings.
//!
//! Pooling costs no soundness. The call runs at the highest soundness that any member asked for, with randomness
//! drawn after all the input is fixed, and its bound holds for each bad item whatever the other items are.

use super::{
    findings::{ChunkFindings, Finding, Findings, OutputPoints, Site},
    job::Job,
};
use crate::{
    error::{ApiError, ErrorKind, Result},
    request::Value,
};
use pointgate_core::{Interrupted, Reason, Report};
use prometheus::IntCounter;
use std::{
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

    fn items(&self) -> impl Iterator<Item = Value<'a>> {
        self.chunks.iter().flat_map(|chunk| chunk.items.clone().map(|index| chunk.job.request.item(index)))
    }

    /// For items that are points. Text that was not hex has no bytes, which the library refuses as too short.
    pub(crate) fn check_points(
        &self,
        check: impl FnOnce(&[&[u8]]) -> Result<Report, pointgate_core::Error>,
    ) -> Result<Findings> {
        let mut points = Vec::with_capacity(self.len());
        let mut not_hex = Vec::new();
        self.items().for_each(|point| {
            not_hex.extend((!point.is_hex()).then_some(points.len() as u32));
            points.push(point.bytes().unwrap_or_default());
        });
        let mut findings = Findings::from(check(&points)?);
        for finding in findings.invalid.iter_mut().filter(|finding| not_hex.binary_search(&finding.index).is_ok()) {
            finding.reason = Reason::BadHex;
        }
        Ok(findings)
    }

    /// Finds `bad_hex` in the items for which `bad_hex` gives a site, and has `check` decide the others.
    pub(crate) fn check_those_in_hex(
        &self,
        bad_hex: impl Fn(Value<'a>) -> Option<Site>,
        check: impl FnOnce(&[Value<'a>]) -> Result<Findings>,
    ) -> Result<Findings> {
        let mut set_aside = Vec::new();
        let mut kept = Vec::with_capacity(self.len());
        let mut kept_indices = Vec::with_capacity(self.len());
        for (index, item) in (0..).zip(self.items()) {
            match bad_hex(item) {
                Some(site) => set_aside.push(Finding { index, reason: Reason::BadHex, site }),
                None => {
                    kept.push(item);
                    kept_indices.push(index);
                }
            }
        }
        let mut findings = check(&kept)?;
        check_coverage(&findings, kept.len())?;
        findings.count += set_aside.len();
        findings.identities.iter_mut().for_each(|index| *index = kept_indices[*index] as usize);
        findings.invalid.iter_mut().for_each(|finding| finding.index = kept_indices[finding.index as usize]);
        findings.invalid.append(&mut set_aside);
        findings.invalid.sort_by_key(|finding| finding.index);
        Ok(findings)
    }
}

/// One result for each chunk. Their operations must be equal.
pub(super) fn run(chunks: &[Chunk<'_>], panics: &IntCounter) -> Vec<Result<ChunkFindings>> {
    isolating_panics(chunks, panics, &|chunks| distribute(&call_library(chunks)?, chunks))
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

fn call_library(chunks: &[Chunk<'_>]) -> Result<Findings> {
    chunks[0].job.operation().run(&Pool::new(chunks))
}

/// An item that is missing from `invalid` counts as valid, so the findings have to be about exactly these items.
fn check_coverage(findings: &Findings, count: usize) -> Result<()> {
    let covers = findings.count == count
        && findings.invalid.is_sorted_by(|left, right| left.index < right.index)
        && findings.invalid.last().is_none_or(|last| (last.index as usize) < count);
    if covers { Ok(()) } else { Err(mismatch()) }
}

fn mismatch() -> ApiError {
    ErrorKind::Internal.because("the check's report does not match its input; nothing was decided")
}

fn distribute(findings: &Findings, chunks: &[Chunk<'_>]) -> Result<Vec<ChunkFindings>> {
    let pool = Pool::new(chunks);
    check_coverage(findings, pool.len())?;
    if findings.soundness_bits < pool.soundness_bits {
        return Err(mismatch());
    }
    let mut start = 0;
    let shares = chunks.iter().map(|chunk| {
        let place = start..start + chunk.items.len();
        start = place.end;
        share(findings, place, chunk)
    });
    Ok(shares.collect())
}

/// The part of `findings` that is about `chunk`, whose items were at `place` in the pool.
fn share(findings: &Findings, place: Range<usize>, Chunk { job, items }: &Chunk<'_>) -> ChunkFindings {
    let invalid = within(&findings.invalid, &place, |finding| finding.index as usize).iter().map(|finding| Finding {
        index: (finding.index as usize - place.start + items.start) as u32,
        ..finding.clone()
    });
    let points = findings.points.as_ref().zip(job.operation().output_width()).map(|(encoded, width)| {
        OutputPoints::new(place.clone().map(|index| encoded.get(index).unwrap_or_default()), width)
    });
    // A job that stops early has no memory set aside for a list.
    let wanted = if job.stops_early() { 1 } else { usize::MAX };
    ChunkFindings {
        invalid: invalid.take(wanted).collect(),
        identity_count: within(&findings.identities, &place, |&index| index).len(),
        method: findings.method,
        points: points.unwrap_or_default(),
        warnings: findings.warnings.clone(),
    }
}

fn within<'a, T>(sorted: &'a [T], range: &Range<usize>, index: impl Fn(&T) -> usize) -> &'a [T] {
    let before = |bound| sorted.partition_point(|entry| index(entry) < bound);
    &sorted[before(range.start)..before(range.end)]
}

#[cfg(test)]
mod tests;

//! Runs the chunks of several jobs as one library call, and hands each job its own findings.
//!
//! Pooling costs no soundness. The call runs at the highest soundness that any member asked for, with randomness
//! drawn after all the input is fixed, and its bound holds for each bad item whatever the other items are.

use super::{
    ByteList,
    findings::{Finding, Findings},
    job::{Check, Items, Job},
};
use crate::error::{ApiError, ErrorKind, Result};
use pointgate_core::Report;
use prometheus::IntCounter;
use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    slice,
};

/// A run of one job's items.
pub(super) struct Chunk<'a> {
    pub(super) job: &'a Job,
    pub(super) items: Range<usize>,
}

/// One result for each chunk. All of them must have the check `check`.
pub(super) fn run(check: Check, chunks: &[Chunk<'_>], panics: &IntCounter) -> Vec<Result<Findings>> {
    isolating_panics(chunks, panics, &|chunks| distribute(&call_library(check, chunks)?, chunks))
}

/// Runs the members together. If that panics it runs each alone, so that only the one at fault fails.
fn isolating_panics<M, T>(members: &[M], panics: &IntCounter, run: &impl Fn(&[M]) -> Result<Vec<T>>) -> Vec<Result<T>> {
    match catch_unwind(AssertUnwindSafe(|| run(members))) {
        Ok(Ok(results)) => results.into_iter().map(Ok).collect(),
        Ok(Err(error)) => members.iter().map(|_| Err(error.clone())).collect(),
        Err(_) => {
            panics.inc();
            match members {
                [_] => vec![Err(ApiError::panicked())],
                _ => members.iter().flat_map(|one| isolating_panics(slice::from_ref(one), panics, run)).collect(),
            }
        }
    }
}

fn call_library(check: Check, chunks: &[Chunk<'_>]) -> Result<Report> {
    let bits = chunks.iter().map(|chunk| chunk.job.soundness_bits).max().unwrap_or(0);
    // Stopping at one caller's bad item would leave its neighbours unchecked.
    let identify = !matches!(chunks, [alone] if alone.job.stops_early());
    let (mut all_points, mut all_equations) = (Vec::new(), Vec::new());
    for Chunk { job, items } in chunks {
        match &job.items {
            Items::Points { points, .. } => all_points.extend(items.clone().map(|index| points.get(index))),
            Items::Equations { equations, .. } => all_equations.extend(items.clone().map(|index| equations.get(index))),
        }
    }
    Ok(match check {
        Check::Membership(validator) => validator.soundness_bits(bits).identify(identify).validate(&all_points)?,
        Check::Cofactor(arithmetic) => arithmetic.clear_cofactor(&all_points)?,
        Check::Pairing(checker) => checker.soundness_bits(bits).identify(identify).check(&all_equations)?,
    })
}

fn distribute(report: &Report, chunks: &[Chunk<'_>]) -> Result<Vec<Findings>> {
    // An item that is missing from `invalid` counts as valid, so the report has to be about exactly these items.
    let count: usize = chunks.iter().map(|chunk| chunk.items.len()).sum();
    let covers_the_pool = report.count == count
        && report.invalid.is_sorted_by(|left, right| left.index < right.index)
        && report.invalid.last().is_none_or(|last| last.index < count)
        && chunks.iter().all(|chunk| chunk.job.soundness_bits <= report.soundness_bits);
    if !covers_the_pool {
        return Err(ErrorKind::Internal.because("the check's report does not match its input; nothing was decided"));
    }
    let mut start = 0;
    let shares = chunks.iter().map(|chunk| {
        let place = start..start + chunk.items.len();
        start = place.end;
        share(report, place, chunk)
    });
    Ok(shares.collect())
}

/// The part of `report` that is about `chunk`, whose items were at `place` in the pool.
fn share(report: &Report, place: Range<usize>, Chunk { job, items }: &Chunk<'_>) -> Findings {
    let invalid = within(&report.invalid, &place, |invalid| invalid.index).iter().map(|invalid| {
        let index = invalid.index - place.start + items.start;
        let point = invalid.pair.zip(invalid.group);
        Finding {
            index: index as u32,
            reason: job.reason(index, invalid.reason, point),
            place: point.map(|(pair, group)| (pair as u32, group)),
        }
    });
    let points = report.points.as_ref().zip(job.output_width).map(|(encoded, width)| {
        let mut points = ByteList::with_capacity(place.len(), place.len() * width);
        place.clone().for_each(|index| points.push(encoded.get(index).unwrap_or_default()));
        points
    });
    Findings {
        invalid: invalid.collect(),
        identity_count: within(&report.identities, &place, |&index| index).len(),
        method: report.method,
        points,
    }
}

fn within<'a, T>(sorted: &'a [T], range: &Range<usize>, index: impl Fn(&T) -> usize) -> &'a [T] {
    let before = |bound| sorted.partition_point(|entry| index(entry) < bound);
    &sorted[before(range.start)..before(range.end)]
}

#[cfg(test)]
mod tests;

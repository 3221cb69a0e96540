//! Names every false equation: check a set, and on failure split it and check each part afresh.
//!
//! An equation is named only when it fails alone. It is left unnamed only when it holds alone, or when its set passes
//! a full-strength check whose randomness was drawn after the set was fixed. Its j-th check gets `bits` + j bits, so
//! their errors add up to less than 2^−bits.

use crate::Error;
use crate::membership::Goal;
use crate::membership::random::Randomness;
use std::ops::Range;

/// A failed set splits eight ways, not two: the parts fill the lanes, and the sums are redone a third as often.
const PARTS: usize = 8;
/// What may be lost on checks that fail, as a share of checking every equation alone. No check starts unless its
/// failure could be paid for, so no placement of false equations costs more.
const WASTE_ALLOWED: f64 = 0.42;
/// A check must cost less than this share of checking its equations alone.
const WORTHWHILE: f64 = 0.9;

/// The ways to test equations, which are known by their indices. Times affect only speed.
pub(super) trait Trials {
    /// Additive over the equations.
    fn alone_time(&self, equations: &[u32]) -> f64;
    fn combined_time(&self, sets: &[&[u32]], bits: u32) -> f64;
    /// Whether each holds, by a deterministic test.
    fn alone(&self, equations: &[u32]) -> Vec<bool>;
    /// Whether each set passes: always if it has no false equation, else with probability at most 2^−bits.
    fn combined(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool>;
}

#[derive(Default)]
pub(super) struct Findings {
    /// In no order. Without `Goal::identify`, at least one if there is any.
    pub false_equations: Vec<u32>,
    /// Whether any randomised check ran.
    pub combined: bool,
}

/// Equations with no verdict yet.
struct Open {
    range: Range<usize>,
    /// The checks that they have been through.
    failures: u32,
}

/// The sets to check next, which cover a prefix of `open`, and their time; `None` if no check is worth its risk.
fn affordable<'a>(
    trials: &dyn Trials,
    mut open: &'a [u32],
    parts: usize,
    bits: u32,
    allowance: f64,
) -> Option<(Vec<&'a [u32]>, f64)> {
    while open.len() > parts {
        let sets: Vec<_> = open.chunks(open.len().div_ceil(parts)).collect();
        let time = trials.combined_time(&sets, bits);
        if time >= WORTHWHILE * trials.alone_time(open) {
            break;
        }
        if time <= allowance {
            return Some((sets, time));
        }
        open = &open[..open.len() * 3 / 4];
    }
    None
}

fn failing_alone(trials: &dyn Trials, equations: &[u32], goal: Goal) -> Vec<u32> {
    const BETWEEN_STOPS: usize = 64;
    let mut found = Vec::new();
    for part in equations.chunks(if goal.identify { usize::MAX } else { BETWEEN_STOPS }) {
        let holds = trials.alone(part);
        found.extend((0..part.len()).filter(|i| !holds[*i]).map(|i| part[i]));
        if !goal.identify && !found.is_empty() {
            break;
        }
    }
    found
}

/// Sifts the equations from 0 to `count`. `seed` is called for each randomised check, once its sets are fixed.
pub(super) fn sift(
    trials: &dyn Trials,
    count: usize,
    goal: Goal,
    mut seed: impl FnMut() -> Result<Randomness, Error>,
) -> Result<Findings, Error> {
    let all: Vec<u32> = (0..count as u32).collect();
    let (mut findings, mut allowance) = (Findings::default(), WASTE_ALLOWED * trials.alone_time(&all));
    let (mut pending, mut alone) = (vec![Open { range: 0..count, failures: 0 }], Vec::new());
    while let Some(Open { range, failures }) = pending.pop() {
        let (open, bits) = (&all[range.clone()], goal.bits + failures + 1);
        let parts = if failures == 0 { 1 } else { PARTS };
        let Some((sets, time)) = affordable(trials, open, parts, bits, allowance) else {
            if goal.identify {
                // Later, with the others, so that they fill the lanes.
                alone.extend_from_slice(open);
                continue;
            }
            findings.false_equations = failing_alone(trials, open, goal);
            if findings.false_equations.is_empty() { continue } else { return Ok(findings) }
        };
        let passed = trials.combined(&sets, bits, &mut seed()?);
        findings.combined = true;
        allowance -= time;
        let (mut start, below) = (range.start, pending.len());
        for (i, set) in sets.iter().enumerate() {
            if passed[i] {
                allowance += trials.alone_time(set);
            } else {
                pending.push(Open { range: start..start + set.len(), failures: failures + 1 });
            }
            start += set.len();
        }
        // What was left out goes first, to earn allowance, unless one false equation is all that is wanted.
        pending.insert(if goal.identify { pending.len() } else { below }, Open { range: start..range.end, failures });
    }
    findings.false_equations = failing_alone(trials, &alone, goal);
    Ok(findings)
}

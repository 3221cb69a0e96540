//! Names every outsider: certify, and on failure locate some, remove them and certify the rest afresh.
//!
//! An element is named only by an exact test. It is left unnamed only by an exact test or by a full-strength check
//! with randomness of its own. Attempt j gets `bits` + j bits, so the errors of all attempts add up to less than
//! 2^−bits.

use super::batch::{self, Strength};
use super::condense::Condensed;
use super::locate::locate;
use super::plan::Condensing;
use super::random::Randomness;
use super::{Elements, Exact, Strategy};
use crate::Error;

/// What may go to failed checks and to bisection, as a share of testing every element exactly. Past it, outsiders are
/// too dense for anything but exact tests.
const WASTE_ALLOWED: f64 = 0.16;
/// A prefiltered attempt is at most four checks, which share its error.
pub(super) const PREFILTER_EXTRA_BITS: u32 = 2;

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub bits: u32,
    /// Whether to go on after the first outsider.
    pub identify: bool,
}

/// The `indices` whose verdict is false.
pub(super) fn failures(indices: &[u32], verdicts: Vec<bool>) -> Vec<u32> {
    assert_eq!(indices.len(), verdicts.len(), "every element needs a verdict");
    indices.iter().zip(verdicts).filter(|(_, member)| !member).map(|(index, _)| *index).collect()
}

fn test_each(elements: &dyn Elements, test: Exact, indices: &[u32], goal: Goal) -> Vec<u32> {
    const BETWEEN_STOPS: usize = 256;
    let mut found = Vec::new();
    for part in indices.chunks(if goal.identify { usize::MAX } else { BETWEEN_STOPS }) {
        found.extend(failures(part, elements.test(test, part)));
        if !goal.identify && !found.is_empty() {
            break;
        }
    }
    found
}

/// One randomised check of `indices`. A failure, here and below, reports the cost spent.
fn directly(
    elements: &dyn Elements,
    indices: &[u32],
    strength: &Strength,
    randomness: &mut Randomness,
) -> Result<(), f64> {
    let (shape, cost) = elements.profile().best_shape(indices.len(), strength);
    batch::check(elements, indices, strength, &shape, randomness).map_err(|share| share * cost)
}

/// Refused draws also lead to a check at `plan.rest`, so the bound does not depend on how often that happens.
pub(super) fn condensed(
    elements: &dyn Elements,
    indices: &[u32],
    plan: &Condensing,
    randomness: &mut Randomness,
) -> Result<(), f64> {
    let Some(draws) = plan.condenser.draw(indices.len(), randomness) else {
        return directly(elements, indices, &plan.rest, randomness);
    };
    let Condensed { sums, count } =
        plan.condenser.run(elements, indices, &draws, plan.together).map_err(|share| share * plan.cost)?;
    let all: Vec<u32> = (0..count as u32).collect();
    directly(&*sums, &all, &plan.rest, randomness).map_err(|cost| cost + plan.cost)
}

/// One randomised check of `indices`, condensed first where that is cheaper.
pub(super) fn combinations(
    elements: &dyn Elements,
    indices: &[u32],
    strength: &Strength,
    randomness: &mut Randomness,
) -> Result<(), f64> {
    match elements.profile().best_check(indices.len(), strength).0 {
        Some(plan) => condensed(elements, indices, &plan, randomness),
        None => directly(elements, indices, strength, randomness),
    }
}

/// Checks that the residues of `indices` are all powers: one by one, or through random products if that is cheaper.
fn prefilter(elements: &dyn Elements, indices: &[u32], bits: u32, randomness: &mut Randomness) -> bool {
    elements.residues(indices).into_iter().all(|(residues, count)| {
        let (profile, all) = (residues.profile(), (0..count as u32).collect::<Vec<_>>());
        let strength = profile.strength(bits);
        if profile.exact_cost(count) <= profile.best_check(count, &strength).1 {
            residues.test(profile.fastest_exact(), &all).into_iter().all(|is_power| is_power)
        } else {
            combinations(&*residues, &all, &strength, randomness).is_ok()
        }
    })
}

/// `Ok` with probability at most 2^−bits if any of `indices` is an outsider, and always otherwise.
pub(super) fn certify(
    elements: &dyn Elements,
    indices: &[u32],
    prefiltered: bool,
    bits: u32,
    randomness: &mut Randomness,
) -> Result<(), f64> {
    let profile = elements.profile();
    if !prefiltered {
        return combinations(elements, indices, &profile.strength(bits), randomness);
    }
    let bits = bits + PREFILTER_EXTRA_BITS;
    let filter_cost = profile.prefilter_cost(indices.len(), bits);
    if !prefilter(elements, indices, bits, randomness) {
        return Err(filter_cost);
    }
    combinations(elements, indices, &profile.strength_after_prefilter(bits), randomness)
        .map_err(|cost| cost + filter_cost)
}

pub(super) fn sift(
    elements: &dyn Elements,
    mut indices: Vec<u32>,
    prefiltered: bool,
    goal: Goal,
    randomness: &mut Randomness,
) -> Vec<u32> {
    let profile = elements.profile();
    let (mut found, mut allowance) = (Vec::new(), WASTE_ALLOWED * profile.exact_cost(indices.len()));
    for attempt in 1.. {
        let Err(spent) = certify(elements, &indices, prefiltered, goal.bits + attempt, randomness) else { break };
        allowance -= spent;
        let Some(located) = locate(elements, &indices, &mut allowance, randomness) else {
            found.extend(test_each(elements, profile.fastest_exact(), &indices, goal));
            break;
        };
        found.extend(located);
        found.sort_unstable();
        if !goal.identify && !found.is_empty() {
            break;
        }
        indices.retain(|index| found.binary_search(index).is_err());
    }
    found
}

/// The elements among `indices` that are outside the subgroup, in no order; without `goal.identify`, at least one.
pub(crate) fn outsiders(
    elements: &dyn Elements,
    indices: Vec<u32>,
    strategy: Strategy,
    goal: Goal,
) -> Result<Vec<u32>, Error> {
    Ok(match strategy {
        _ if indices.is_empty() => Vec::new(),
        Strategy::CurveEquation => Vec::new(),
        Strategy::Exact(test) => test_each(elements, test, &indices, goal),
        Strategy::WithoutRoots => test_each(elements, Exact::Endomorphism, &indices, goal),
        Strategy::Batch { prefiltered } => sift(elements, indices, prefiltered, goal, &mut Randomness::from_os()?),
    })
}

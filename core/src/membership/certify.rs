//! One full-strength check that a set has no outsider, by the cheapest route.

use super::combine;
use super::condense::Condensed;
use super::elements::{Elements, Failure};
use super::plan::Condensing;
use super::strength::{Filter, PREFILTER_EXTRA_BITS, Strength};
use crate::batch::Randomness;

/// One randomised check of `indices`.
fn directly(
    elements: &dyn Elements,
    indices: &[u32],
    strength: &Strength,
    randomness: &mut Randomness,
) -> Result<(), Failure> {
    let (shape, cost) = elements.profile().best_shape(indices.len(), strength);
    combine::check(elements, indices, strength, &shape, randomness).map_err(|share| Failure::costing(share * cost))
}

/// The sums are fewer than the elements, and may be condensed again. Refused draws also lead to a check at `plan.rest`,
/// so the bound does not depend on how often that happens.
pub(super) fn condensed(
    elements: &dyn Elements,
    indices: &[u32],
    plan: &Condensing,
    randomness: &mut Randomness,
) -> Result<(), Failure> {
    let Some(draws) = plan.condenser.draw(indices.len(), randomness) else {
        return directly(elements, indices, &plan.rest, randomness);
    };
    let Condensed { sums, count } = plan
        .condenser
        .run(elements, indices, &draws, plan.tables)
        .map_err(|failure| Failure { cost: failure.cost * plan.cost, ..failure })?;
    let all: Vec<u32> = (0..count as u32).collect();
    // Suspects among the sums name no element.
    combinations(&*sums, &all, &plan.rest, randomness).map_err(|failure| Failure::costing(failure.cost + plan.cost))
}

/// One randomised check of `indices`, condensed first where that is cheaper.
pub(super) fn combinations(
    elements: &dyn Elements,
    indices: &[u32],
    strength: &Strength,
    randomness: &mut Randomness,
) -> Result<(), Failure> {
    match elements.profile().best_check(indices.len(), strength).0 {
        Some(plan) => condensed(elements, indices, &plan, randomness),
        None => directly(elements, indices, strength, randomness),
    }
}

/// Checks that the residues of `indices` are all powers: one by one, or through random products if that is cheaper.
fn prefilter(elements: &dyn Elements, indices: &[u32], bits: u32, randomness: &mut Randomness) -> bool {
    elements.residues(indices).into_iter().all(|(residues, count)| {
        let profile = residues.profile();
        let all: Vec<u32> = (0..count as u32).collect();
        let strength = profile.strength(bits);
        if profile.exact_cost(count) <= profile.best_check(count, &strength).1 {
            residues.test(profile.fastest_exact(), &all).into_iter().all(|is_power| is_power)
        } else {
            combinations(&*residues, &all, &strength, randomness).is_ok()
        }
    })
}

/// `Ok` with probability at most 2^−bits if any of `indices` is an outsider, and always otherwise. With
/// [`Filter::CubicOfPoints`] they must all be triples.
pub(super) fn certify(
    elements: &dyn Elements,
    indices: &[u32],
    filter: Filter,
    bits: u32,
    randomness: &mut Randomness,
) -> Result<(), Failure> {
    let profile = elements.profile();
    match filter {
        Filter::None => return combinations(elements, indices, &profile.strength(bits), randomness),
        Filter::CubicOfSums | Filter::CubicOfPoints => {
            return combinations(elements, indices, &Strength::cubic(bits, filter), randomness);
        }
        Filter::Residues => {}
    }
    let bits = bits + PREFILTER_EXTRA_BITS;
    let filter_cost = profile.prefilter_cost(indices.len(), bits);
    if !prefilter(elements, indices, bits, randomness) {
        return Err(Failure::costing(filter_cost));
    }
    combinations(elements, indices, &profile.strength_after_prefilter(bits), randomness)
        .map_err(|failure| Failure { cost: failure.cost + filter_cost, ..failure })
}

//! The search for outsiders: certify, and on failure locate some, remove them and certify the rest.

use super::certify::certify;
use super::elements::Elements;
use super::locate::{Allowance, Suspects, locate};
use super::plan::{Exact, Strategy};
use super::strength::Filter;
use crate::Error;
use crate::batch::{Goal, Last, Randomness, Step, Tests, search, test_alone};
use std::mem::take;

struct MembershipTests<'a> {
    elements: &'a dyn Elements,
    filter: Filter,
    allowance: Allowance,
    /// The sums among which outsiders were last looked for.
    nodes_searched: usize,
    /// Those that the last failed check came across.
    suspects: Vec<u32>,
}

impl Tests for MembershipTests<'_> {
    fn alone(&mut self, items: &[u32], _: u32, _: &mut Randomness) -> Vec<bool> {
        self.elements.test(self.elements.profile().fastest_exact(), items)
    }

    fn together(&mut self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let check = |set: &&[u32]| {
            let Err(failure) = certify(self.elements, set, self.filter, bits, randomness) else { return true };
            self.allowance.charge(failure.cost);
            self.suspects = failure.suspects;
            false
        };
        sets.iter().map(check).collect()
    }

    fn next_step(&mut self, open: &[u32], last: Last, bits: u32, randomness: &mut Randomness) -> Step {
        let expects_outsiders = match last {
            Last::Nothing => false,
            Last::FailedCheck => true,
            // By the birthday bound, some of so many have shared a node, and may have cancelled there.
            Last::Named(count) => count * count > self.nodes_searched,
        };
        if !expects_outsiders {
            return Step::Check { count: open.len(), set_size: open.len() };
        }
        let suspects = take(&mut self.suspects);
        if !suspects.is_empty() && self.allowance.spend(self.elements.profile().exact_cost(suspects.len())).is_some() {
            self.nodes_searched = open.len();
            return Step::Suspects(suspects);
        }
        let Some(Suspects { elements, nodes }) = locate(self.elements, open, bits, &mut self.allowance, randomness)
        else {
            return Step::Alone;
        };
        self.nodes_searched = nodes;
        Step::Suspects(elements)
    }
}

pub(super) fn search_in_batches(
    elements: &dyn Elements,
    indices: Vec<u32>,
    filter: Filter,
    goal: Goal,
    randomness: &mut Randomness,
) -> Vec<u32> {
    // A point that is no triple has failed an exact test.
    let (indices, mut named): (Vec<u32>, Vec<u32>) = match filter {
        Filter::CubicOfPoints => indices.into_iter().partition(|index| elements.triples()[*index as usize]),
        _ => (indices, Vec::new()),
    };
    if !goal.identify && !named.is_empty() {
        return named;
    }
    let allowance = Allowance::new(elements.profile().exact_cost(indices.len()));
    let mut tests = MembershipTests { elements, filter, allowance, nodes_searched: 0, suspects: Vec::new() };
    named.extend(search(&mut tests, indices, goal, randomness));
    named
}

/// The elements among `indices` that are outside the subgroup; without `goal.identify`, at least one.
pub(crate) fn outsiders(
    elements: &dyn Elements,
    indices: Vec<u32>,
    strategy: Strategy,
    goal: Goal,
) -> Result<Vec<u32>, Error> {
    let test_each = |test| test_alone(&indices, goal.identify, |part| elements.test(test, part));
    Ok(match strategy {
        _ if indices.is_empty() => Vec::new(),
        Strategy::CurveEquation => Vec::new(),
        Strategy::Exact(test) => test_each(test),
        Strategy::WithoutRoots => test_each(Exact::Endomorphism),
        Strategy::Batch(filter) => search_in_batches(elements, indices, filter, goal, &mut Randomness::from_os()?),
    })
}

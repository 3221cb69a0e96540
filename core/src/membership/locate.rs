//! Finds suspects by bisection, in a tree of plain sums over the elements in a random order.
//!
//! This is a weak check: outsiders can cancel within a node. It gives no verdict, and so affects only speed.

use super::elements::{Elements, Sums, filled, outsiders_among};
use crate::batch::{Randomness, failures};
use crate::curve::Addition;

/// The tree stops at nodes of 2^8 elements: testing all of them costs a few percent of a batch, and higher nodes would
/// hide more outsiders.
const HIGHEST_LEVEL: usize = 8;
/// A level has at least a block of lanes.
const FEWEST_NODES: usize = 8;
/// The nodes of a level whose verdicts stand for the rest. The order is secret, so no sender can skew them.
const SAMPLE: u32 = 64;
const LEAF_SAMPLE: usize = 32;
/// Where more of a level's nodes fail, too many others hide outsiders that cancel, and a lower level is searched.
/// However dense they are, outsiders of order 2 fail only half of the nodes.
const CROWDED: f64 = 0.3;
/// What may go to failed checks and to bisection, as a share of testing every element exactly, before a sample has
/// shown that bisection will pay.
const WASTE_ALLOWED: f64 = 0.16;
/// Later rounds find what cancelled in the first: at [`CROWDED`] about a third. Each builds a tree of its own.
const ALL_ROUNDS: f64 = 1.4;
const LATER_TREES: f64 = 3.0;
/// The tests that lead from a failing node to its failing children: if the first passes, the second need not be tested.
const TESTS_PER_LEVEL: f64 = 1.5;
/// Where this share of a sample's failures are no triples, the cubic symbol stands in for the exact test. The next round
/// finds the others.
const SEEN_BY_SYMBOL: f64 = 0.85;

/// What a search may still spend before it gives up and tests every element exactly.
pub(super) struct Allowance {
    left: f64,
    /// It is raised once at most, so that the search ends.
    was_raised: bool,
}

impl Allowance {
    pub fn new(exact_cost: f64) -> Self {
        Self { left: WASTE_ALLOWED * exact_cost, was_raised: false }
    }

    pub fn charge(&mut self, cost: f64) {
        self.left -= cost;
    }

    /// `None` if the cost is not covered.
    pub fn spend(&mut self, cost: f64) -> Option<()> {
        self.charge(cost);
        (self.left >= 0.0).then_some(())
    }
}

pub(super) struct Suspects {
    pub elements: Vec<u32>,
    /// The number of nodes at the level where the search began.
    pub nodes: usize,
}

/// Level 0 is the leaves. A node of a higher level is the sum of two below it.
struct Tree<'a> {
    sums: Sums<'a>,
    shape: TreeShape,
    /// Whether a node fails only if it is no triple.
    by_symbol: bool,
}

#[derive(Clone, Copy)]
struct TreeShape {
    leaves: usize,
}

impl TreeShape {
    fn nodes(self, level: usize) -> u32 {
        self.leaves.div_ceil(1 << level) as u32
    }

    fn first_slot(self, level: usize) -> u32 {
        (1..level).map(|lower| self.nodes(lower)).sum()
    }
}

impl<'a> Tree<'a> {
    fn new(mut sums: Sums<'a>, leaves: &[u32], height: usize) -> Self {
        let shape = TreeShape { leaves: leaves.len() };
        sums.add_elements((0..).zip(leaves).map(|(node, &source)| Addition { slot: node / 2, source, negate: false }));
        for level in 1..height {
            let first = shape.first_slot(level);
            let first_parent = shape.first_slot(level + 1);
            let to_parent = |node| Addition { slot: first_parent + node / 2, source: first + node, negate: false };
            sums.add_slots((0..shape.nodes(level)).map(to_parent));
        }
        Self { sums, shape, by_symbol: false }
    }

    /// Those of `nodes` that are outside the subgroup, in their order, at a level above the leaves.
    fn failing(&self, level: usize, nodes: impl Iterator<Item = u32>) -> Vec<u32> {
        let first = self.shape.first_slot(level);
        let slots = nodes.filter(|node| *node < self.shape.nodes(level)).map(|node| first + node);
        let failing = if self.by_symbol {
            let slots = filled(&self.sums, slots);
            failures(&slots, self.sums.table().triples(&slots))
        } else {
            outsiders_among(&self.sums, slots)
        };
        failing.into_iter().map(|slot| slot - first).collect()
    }

    /// The nodes at `level` that fail, given their parents that do.
    fn failing_children(&self, level: usize, parents: &[u32], lanes: usize) -> Vec<u32> {
        if 2 * parents.len() <= lanes {
            return self.failing(level, parents.iter().flat_map(|parent| [2 * parent, 2 * parent + 1]));
        }
        let left = self.failing(level, parents.iter().map(|parent| 2 * parent));
        let mut children = self.failing(level, left.iter().map(|child| child + 1));
        children.extend(
            parents.iter().map(|parent| 2 * parent + 1).filter(|right| left.binary_search(&(right - 1)).is_err()),
        );
        // A sampled parent may have failed the exact test alone. Then the symbol blames its right child, if it has one.
        children.retain(|child| *child < self.shape.nodes(level));
        children.extend(left);
        children.sort_unstable();
        children
    }
}

/// The tests that find the outsiders, when this share of the nodes at `level` fail.
fn search_tests(shape: TreeShape, level: usize, failing_share: f64) -> usize {
    let tests = f64::from(shape.nodes(level)) * (1.0 + failing_share * TESTS_PER_LEVEL * level as f64);
    (ALL_ROUNDS * tests) as usize
}

/// Elements of `indices` that are likely outsiders, or `None` if exact tests of all are the cheaper way on. The check
/// that follows will get `bits`.
pub(super) fn locate(
    elements: &dyn Elements,
    indices: &[u32],
    bits: u32,
    allowance: &mut Allowance,
    randomness: &mut Randomness,
) -> Option<Suspects> {
    let profile = elements.profile();
    let mut level = ((indices.len() / FEWEST_NODES).checked_ilog2()? as usize).clamp(1, HIGHEST_LEVEL);
    let tree_cost = profile.additions_cost(indices.len() as f64);
    allowance.spend(tree_cost)?;
    let mut leaves = indices.to_vec();
    randomness.choose(&mut leaves, indices.len());
    let shape = TreeShape { leaves: leaves.len() };
    let slots = shape.first_slot(level + 1) as usize;
    let mut table = elements.table(slots);
    let mut tree = Tree::new(Sums::new(&mut *table, slots), &leaves, level);

    let (sampled, mut failing) = loop {
        let sampled = shape.nodes(level).min(SAMPLE);
        allowance.spend(profile.exact_cost(sampled as usize))?;
        let failing = tree.failing(level, 0..sampled);
        match failing.len() as f64 / f64::from(sampled) {
            ..=CROWDED => break (sampled, failing),
            ..0.5 if level > 1 => level -= 1,
            _ if level > 2 => level -= 2,
            _ => return None,
        }
    };

    if profile.cubic.is_some() && !failing.is_empty() {
        tree.by_symbol = true;
        tree.by_symbol =
            tree.failing(level, failing.iter().copied()).len() as f64 >= SEEN_BY_SYMBOL * failing.len() as f64;
    }
    let tests_cost = |count| if tree.by_symbol { profile.symbols_cost(count) } else { profile.exact_cost(count) };

    let failing_share = failing.len() as f64 / f64::from(sampled);
    // Each failing node ends in a pair of leaves, whose tests are exact in any case.
    let leaf_tests = (2.0 * failing_share * f64::from(shape.nodes(level))) as usize;
    let cost =
        tests_cost(search_tests(shape, level, failing_share)) + profile.exact_cost(leaf_tests) - tests_cost(leaf_tests);
    if cost > allowance.left && !allowance.was_raised && !failing.is_empty() {
        let all_costs = cost + LATER_TREES * tree_cost + profile.best_check(indices.len(), &profile.strength(bits)).1;
        // Outsiders of order 2 look rare in every sum when nearly all elements are such. Leaves tell the truth.
        let sample = &leaves[..leaves.len().min(LEAF_SAMPLE)];
        let is_dense = || 2 * failures(sample, elements.test(profile.fastest_exact(), sample)).len() > sample.len();
        if all_costs > profile.exact_cost(indices.len()) || is_dense() {
            return None;
        }
        *allowance = Allowance { left: allowance.left + all_costs, was_raised: true };
    }

    let nodes = shape.nodes(level);
    allowance.spend(tests_cost((nodes - sampled) as usize))?;
    failing.extend(tree.failing(level, sampled..nodes));
    for level in (1..level).rev() {
        allowance.spend(tests_cost((TESTS_PER_LEVEL * failing.len() as f64) as usize))?;
        failing = tree.failing_children(level, &failing, profile.lanes);
    }
    allowance.spend(profile.exact_cost(2 * failing.len()))?;
    let pairs = failing.iter().flat_map(|&node| leaves[2 * node as usize..].iter().take(2));
    Some(Suspects { elements: pairs.copied().collect(), nodes: nodes as usize })
}

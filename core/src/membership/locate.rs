//! Finds outsiders by bisection, in a tree of plain sums over the elements in a random order.
//!
//! This is a weak check: outsiders can cancel within a node. It names only elements that fail the exact test, and
//! says nothing about the rest.

use super::Elements;
use super::random::Randomness;
use super::sieve::failures;
use super::sums::Sums;
use crate::curve::Addition;

/// The tree stops at nodes of 2^8 elements: testing all of them costs a few percent of a batch, and higher nodes would
/// hide more outsiders.
const HIGHEST_LEVEL: usize = 8;
/// A level has at least a block of lanes.
const FEWEST_NODES: usize = 8;

/// Some of the outsiders among `indices`, or `None` if finding them would cost more than `allowance`, which is
/// reduced by what was spent.
pub(super) fn locate(
    elements: &dyn Elements,
    indices: &[u32],
    allowance: &mut f64,
    randomness: &mut Randomness,
) -> Option<Vec<u32>> {
    let profile = elements.profile();
    let mut spend = |cost: f64| {
        *allowance -= cost;
        (*allowance >= 0.0).then_some(())
    };
    let height = ((indices.len() / FEWEST_NODES).checked_ilog2()? as usize).clamp(1, HIGHEST_LEVEL);
    spend(profile.additions_cost(indices.len() as f64))?;

    let mut leaves = indices.to_vec();
    randomness.shuffle(&mut leaves);
    let nodes = |level: usize| leaves.len().div_ceil(1 << level) as u32;
    let first_slot = |level: usize| (1..level).map(nodes).sum::<u32>();
    let slots = first_slot(height + 1) as usize;
    let mut table = elements.table(slots);
    let mut sums = Sums::new(&mut *table, slots);
    let to_parent = |level: usize, node: u32, source: u32| Addition {
        slot: first_slot(level + 1) + node / 2,
        source,
        negate: false,
    };
    sums.add_elements((0..).zip(&leaves).map(|(node, &leaf)| to_parent(0, node, leaf)));
    for level in 1..height {
        sums.add_slots((0..nodes(level)).map(|node| to_parent(level, node, first_slot(level) + node)));
    }

    let mut level = height;
    let mut suspects: Vec<u32> = (0..nodes(level)).collect();
    while level > 0 {
        spend(profile.exact_cost(suspects.len()))?;
        let first = first_slot(level);
        let failed = sums.outsiders(suspects.iter().map(|node| first + node));
        // Where many nodes of a whole level fail, many others hide outsiders that cancel: look again, lower down.
        if suspects.len() == nodes(level) as usize && 3 * failed.len() > suspects.len() {
            level = level.saturating_sub(2);
            suspects = (0..nodes(level)).collect();
        } else {
            level -= 1;
            let children = failed.iter().flat_map(|slot| [0, 1].map(|side| 2 * (slot - first) + side));
            suspects = children.filter(|node| *node < nodes(level)).collect();
        }
    }
    spend(profile.exact_cost(suspects.len()))?;
    let suspects: Vec<u32> = suspects.iter().map(|node| leaves[*node as usize]).collect();
    Some(failures(&suspects, elements.test(profile.fastest_exact(), &suspects)))
}

//! The randomised check: random linear combinations, each given the exact test.
//!
//! A coefficient of k digits is uniform over radix^k consecutive integers. While that is at most the least prime of
//! the cofactor, its combination misses a given outsider with probability at most radix^−k. All digits are
//! independent, so `digits` of them in all miss with probability at most radix^−digits. A
//! [cubic filter](super::cubic) keeps that bound with four digits to a coefficient.

use super::elements::{Elements, Sums, filled, outsiders_among};
use super::strength::{Filter, Shape, Strength};
use crate::batch::Randomness;
use crate::curve::Addition;
use crate::msm::buckets::{Pass, fold, join};
use crate::parallel;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Draws a number for each element in each pass, and returns the slot of each digit's sum.
pub(super) fn digit_sums(
    sums: &mut Sums<'_>,
    indices: &[u32],
    passes: &[Pass],
    strength: &Strength,
    randomness: &mut Randomness,
) -> Vec<u32> {
    let draws: Vec<_> =
        passes.iter().map(|pass| randomness.uniform(pass.radix.numbers(pass.width), indices.len())).collect();
    sums.spread(indices, passes.len(), |pass, place, index| passes[pass].addition(draws[pass][place], index));
    fold(sums, passes);
    let slots = passes.iter().flat_map(|pass| (0..pass.width).map(|digit| pass.digit_sum(digit)));
    slots.take(strength.digits as usize).collect()
}

/// Whether each digit sum is a triple, but for the first of each coefficient: the exact test then answers for that one.
fn are_triples(sums: &Sums<'_>, digit_sums: &[u32], strength: &Strength) -> bool {
    let others = digit_sums.chunks(strength.digits_per_coefficient() as usize).flat_map(|run| &run[1..]);
    !sums.table().triples(&filled(sums, others.copied())).contains(&false)
}

/// Joins neighbouring digit sums, and returns the slot of each combination.
pub(super) fn combine(sums: &mut Sums<'_>, digit_sums: &[u32], strength: &Strength) -> Vec<u32> {
    let runs: Vec<&[u32]> = digit_sums.chunks(strength.digits_per_integer as usize).collect();
    join(sums, strength.radix, &runs);
    let joined: Vec<u32> = runs.iter().map(|run| run[0]).collect();
    if !strength.filter.is_cubic() {
        return joined;
    }
    let pairs = joined.chunks_exact(2);
    let turned = filled(sums, pairs.clone().map(|pair| pair[1]));
    sums.table_mut().turn(&turned);
    sums.add_slots(pairs.map(|pair| Addition { slot: pair[0], source: pair[1], negate: false }));
    joined.into_iter().step_by(2).collect()
}

/// `Ok` if every combination is in the subgroup. Otherwise some element is certainly outside it, and the error is
/// the share of the passes that ran.
pub(super) fn check(
    elements: &dyn Elements,
    indices: &[u32],
    strength: &Strength,
    shape: &Shape,
    randomness: &mut Randomness,
) -> Result<(), f64> {
    let widths = shape.widths(strength);
    let started = AtomicUsize::new(0);
    let failed = AtomicUsize::new(0);
    let jobs = widths.chunks(shape.together).map(|widths| (widths, randomness.fork()));
    let passed = parallel::map(jobs, |(widths, mut randomness)| {
        if failed.load(Relaxed) > 0 {
            return false;
        }
        started.fetch_add(widths.len(), Relaxed);
        let (passes, slots) = Pass::side_by_side(strength.radix, widths);
        let mut table = elements.table(slots);
        let mut sums = Sums::new(&mut *table, slots);
        let digit_sums = digit_sums(&mut sums, indices, &passes, strength, &mut randomness);
        let passed = (strength.filter != Filter::CubicOfSums || are_triples(&sums, &digit_sums, strength)) && {
            let combinations = combine(&mut sums, &digit_sums, strength);
            outsiders_among(&sums, combinations.into_iter()).is_empty()
        };
        failed.fetch_add(usize::from(!passed), Relaxed);
        passed
    });
    if passed.into_iter().all(|passed| passed) {
        Ok(())
    } else {
        Err(started.into_inner() as f64 / widths.len() as f64)
    }
}

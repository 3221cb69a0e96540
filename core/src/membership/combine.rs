//! The randomised check: random linear combinations, each given the exact test.
//!
//! A coefficient of k digits is uniform over radix^k consecutive integers. While that is at most the least prime of
//! the cofactor, its combination misses a given outsider with probability at most radix^−k. All digits are
//! independent, so `digits` of them in all miss with probability at most radix^−digits.

use super::elements::{Elements, Sums, outsiders_among};
use super::strength::{Shape, Strength};
use crate::batch::Randomness;
use crate::msm::buckets::{Pass, fold, join};
use crate::parallel;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Draws a number for each element in each pass, and returns the slot of each combination.
pub(super) fn combine(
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
    let coefficients = |pass: &Pass| {
        let digit_sums: Vec<u32> = (0..pass.width.min(strength.digits)).map(|digit| pass.digit_sum(digit)).collect();
        digit_sums.chunks(strength.digits_per_coefficient as usize).map(<[u32]>::to_vec).collect::<Vec<_>>()
    };
    let runs: Vec<Vec<u32>> = passes.iter().flat_map(coefficients).collect();
    join(sums, strength.radix, &runs);
    runs.iter().map(|run| run[0]).collect()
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
        let combinations = combine(&mut sums, indices, &passes, strength, &mut randomness);
        let outsiders = outsiders_among(&sums, combinations.into_iter());
        failed.fetch_add(outsiders.len(), Relaxed);
        outsiders.is_empty()
    });
    if passed.into_iter().all(|passed| passed) {
        Ok(())
    } else {
        Err(started.into_inner() as f64 / widths.len() as f64)
    }
}

//! The randomised check: random linear combinations, each given the exact test.
//!
//! A coefficient of k digits is uniform over radix^k consecutive integers. While that is at most the least prime of
//! the cofactor, its combination misses a given outsider with probability at most radix^−k. All digits are
//! independent, so `digits` of them in all miss with probability at most radix^−digits.

use super::Elements;
use super::buckets::{Pass, Radix, fold, join};
use super::random::Randomness;
use super::sums::Sums;
use crate::parallel;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What soundness needs of a check. The planner cannot change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strength {
    pub radix: Radix,
    /// The fewest with radix^digits ≥ 2^bits.
    pub digits: u32,
    /// The most with radix^this ≤ the least prime.
    pub digits_per_coefficient: u32,
}

impl Strength {
    pub fn new(bits: u32, least_prime: u32, can_negate: bool) -> Self {
        let radix = if can_negate && least_prime >= 3 { Radix::Ternary } else { Radix::Binary };
        // The search starts too low, since a ternary digit is worth less than 1.6 bits.
        let mut digits = if radix == Radix::Binary { bits } else { bits * 5 / 8 };
        while BigUint::from(radix as u32).pow(digits).bits() <= bits.into() {
            digits += 1;
        }
        Self { radix, digits, digits_per_coefficient: least_prime.ilog(radix as u32) }
    }
}

/// How a check is laid out, which affects only its speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// The most digits in a pass. With fewer digits than this in all, the one pass draws spare ones, which spread its
    /// elements over more buckets and are not tested.
    pub width: u32,
    /// Passes that share one table and one stream of additions.
    pub together: usize,
}

impl Shape {
    /// The width of each pass: as even as they can be.
    pub fn widths(&self, strength: &Strength) -> Vec<u32> {
        let total = strength.digits.max(self.width);
        let passes = total.div_ceil(self.width);
        (0..passes).map(|pass| (total + pass) / passes).collect()
    }
}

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
    let (started, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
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
        let outsiders = sums.outsiders(combinations.into_iter());
        failed.fetch_add(outsiders.len(), Relaxed);
        outsiders.is_empty()
    });
    if passed.into_iter().all(|passed| passed) {
        Ok(())
    } else {
        Err(started.into_inner() as f64 / widths.len() as f64)
    }
}

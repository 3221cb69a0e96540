//! Many linear combinations from one addition per element.
//!
//! A pass gives each element a number of `width` digits and adds the element to the bucket of that number. Folding
//! the buckets then leaves, for each digit position, Σ digit · element. Sharing a pass among combinations follows
//! Commonware's batch subgroup check.

use super::accumulator::Accumulator;
use super::table::Table;
use crate::curve::Addition;
use std::ops::RangeInclusive;

/// The digits of a coefficient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Radix {
    /// {0, 1}.
    Binary = 2,
    /// {−1, 0, 1}. A number and its negative share a bucket.
    Ternary = 3,
}

impl Radix {
    pub fn power(self, digits: u32) -> i32 {
        (self as i32).pow(digits)
    }

    /// The numbers that `digits` digits write, each in exactly one way.
    pub fn numbers(self, digits: u32) -> RangeInclusive<i32> {
        let span = self.power(digits);
        let lowest = if self == Self::Ternary { -(span / 2) } else { 0 };
        lowest..=lowest + span - 1
    }
}

/// One pass: its buckets are the slots from `first_slot`, one for each positive number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub radix: Radix,
    pub width: u32,
    pub first_slot: u32,
}

impl Pass {
    /// Passes of these widths side by side, and the slots that they take.
    pub fn side_by_side(radix: Radix, widths: &[u32]) -> (Vec<Self>, usize) {
        let mut slots = 0;
        let passes = widths.iter().map(|&width| {
            let pass = Self { radix, width, first_slot: slots };
            slots += radix.numbers(width).end().unsigned_abs();
            pass
        });
        (passes.collect(), slots as usize)
    }

    fn bucket(&self, number: i32) -> u32 {
        self.first_slot + number.unsigned_abs() - 1
    }

    /// Adds `source` to the bucket of `number`; zero has none.
    #[inline]
    pub fn addition(&self, number: i32, source: u32) -> Option<Addition> {
        (number != 0).then(|| Addition { slot: self.bucket(number), source, negate: number < 0 })
    }

    /// The first slot and the count of the buckets whose highest digit is `digit`.
    fn led_by(&self, digit: u32) -> (u32, u32) {
        let count = self.radix.power(digit);
        (self.bucket(count + self.radix.numbers(digit).start()), count.unsigned_abs())
    }

    /// Where [`fold`] leaves Σ (digit at this position) · element.
    pub fn digit_sum(&self, digit: u32) -> u32 {
        self.led_by(digit).0
    }
}

/// Turns filled buckets into digit sums, for about two additions a bucket.
pub(crate) fn fold(sums: &mut Accumulator<'_, impl Table + ?Sized>, passes: &[Pass]) {
    let widest = passes.iter().map(|pass| pass.width).max().unwrap_or(0);
    // From the top: a bucket led by `digit` also counts toward the number that its lower digits write.
    for digit in (1..widest).rev() {
        sums.add_slots(passes.iter().filter(|pass| digit < pass.width).flat_map(|pass| {
            let lower = pass.radix.numbers(digit).zip(pass.led_by(digit).0..);
            lower.filter_map(|(number, source)| pass.addition(number, source))
        }));
    }
    // Each digit's sum is now that of the buckets that it leads.
    let mut runs: Vec<_> = passes.iter().flat_map(|pass| (0..pass.width).map(|digit| pass.led_by(digit))).collect();
    halve(sums, &mut runs, 1);
}

/// Adds the upper half of each run (first slot, count) to its lower half, until none is longer than `longest`.
pub(crate) fn halve(sums: &mut Accumulator<'_, impl Table + ?Sized>, runs: &mut [(u32, u32)], longest: u32) {
    while runs.iter().any(|(_, count)| *count > longest) {
        sums.add_slots(runs.iter().flat_map(|&(first, count)| {
            (first..first + count / 2).map(move |slot| Addition {
                slot,
                source: slot + count.div_ceil(2),
                negate: false,
            })
        }));
        runs.iter_mut().for_each(|(_, count)| *count = count.div_ceil(2));
    }
}

/// Joins each run of digit sums, lowest first, into Σ radix^i · run[i]. The result replaces the run's first sum.
pub(crate) fn join(sums: &mut Accumulator<'_, impl Table + ?Sized>, radix: Radix, runs: &[&[u32]]) {
    let longest = runs.iter().map(|run| run.len()).max().unwrap_or(0);
    for higher in (1..longest).rev() {
        let steps = runs.iter().filter(|run| higher < run.len());
        let additions = steps.map(|run| Addition { slot: run[higher - 1], source: run[higher], negate: false });
        (0..radix as u32).for_each(|_| sums.add_slots(additions.clone()));
    }
}

//! Pippenger's method, on indices alone.
//!
//! Scalars are cut into signed windows. Each point goes to the bucket of its digit, and folding the buckets leaves one
//! sum for each bit of the window, for Horner's rule to join.

use super::accumulator::Accumulator;
use super::buckets::{Pass, Radix, fold, halve};
use super::combination::LinearCombination;
use super::table::Table;
use crate::curve::Addition;

const WIDEST_WINDOW: u32 = 14;
/// The additions that a round should have, to share its inversion well.
const ROUND_ADDITIONS: usize = 1024;
/// The most points that go to one slot. A fuller bucket takes more slots, so that equal scalars, whose additions
/// would otherwise wait on each other, still share their inversions.
const DEEPEST_SLOT: usize = 32;
/// Clearing a bucket and visiting it twice, as timed on Zen 4.
const BUCKET_NANOSECONDS: f64 = 14.0;

/// The nominal nanoseconds of one group on one back end. They affect only speed.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub lanes: usize,
    /// Of one affine addition among many.
    pub addition: f64,
    pub inversion: f64,
    /// Of a doubling and an addition in all lanes.
    pub horner_step: f64,
}

impl Timing {
    /// The best width of window for `scalars` scalars of `bits` bits, and the time until Horner's rule. `neighbours`
    /// such sums share their inversions.
    pub(super) fn best_width(&self, scalars: f64, bits: u32, neighbours: usize) -> (u32, f64) {
        let time = |width: u32| {
            let buckets = f64::from(1u32 << (width - 1));
            let filled = buckets * (1.0 - (-scalars / buckets).exp());
            // A bucket's first point is a copy, and folding adds each filled bucket about twice.
            let folding = (2.0 * (filled - f64::from(width))).max(0.0);
            let additions = (scalars * (1.0 - 0.5 / buckets) - filled).max(0.0) + folding;
            let fold_rounds = f64::from(2 * (width - 2));
            f64::from(bits.div_ceil(width)) * (additions * self.addition + buckets * BUCKET_NANOSECONDS)
                + fold_rounds * self.inversion / neighbours as f64
        };
        let timed = (2..=WIDEST_WINDOW).map(|width| (width, time(width)));
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a width")
    }
}

/// Some neighbouring bits of all the scalars of one sum.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub sum: &'a LinearCombination<'a>,
    /// The index of the sum's first point among the table's elements. Its image, if any, comes right after each point.
    pub first_element: u32,
    pub first_bit: u32,
    pub width: u32,
}

/// A slot, and whether its value is minus what the table holds.
#[derive(Clone, Copy)]
pub(crate) struct Signed {
    pub slot: u32,
    pub negate: bool,
}

/// Booth's digit of a scalar in two's complement, from `width` bits at `first` and the bit below: within
/// ±2^(width − 1), with no carry from one digit to the next.
pub(super) fn digit(scalar: &[u64], first: u32, width: u32) -> i32 {
    let bits_from = |bit: u32| {
        let word = bit as usize / 64;
        let next = scalar.get(word + 1).copied().unwrap_or(0);
        ((u128::from(next) << 64 | u128::from(scalar[word])) >> (bit % 64)) as u32
    };
    let bits = first.checked_sub(1).map_or_else(|| bits_from(0) << 1, bits_from) & ((2 << width) - 1);
    bits.div_ceil(2) as i32 - ((bits >> width) << width) as i32
}

impl<'a> Window<'a> {
    /// The windows of a sum, lowest first: as even as they can be, and at most `widest`.
    pub fn all(sum: &'a LinearCombination<'a>, first_element: u32, widest: u32) -> impl Iterator<Item = Self> {
        let count = sum.bits.div_ceil(widest);
        let boundary = move |window: u32| (window * sum.bits).div_ceil(count);
        (0..count).map(move |window| {
            let first_bit = boundary(window);
            Self { sum, first_element, first_bit, width: boundary(window + 1) - first_bit }
        })
    }

    pub fn buckets(&self) -> u32 {
        1 << (self.width - 1)
    }
}

/// Additions that fill a table, and leave some sums ready for Horner's rule.
pub(crate) trait Plan {
    fn slots(&self) -> usize;
    /// For each bit in turn: the slot that it weighs, or `None` for the identity. A plan runs once.
    fn run(&mut self, table: &mut dyn Table) -> Vec<Option<Signed>>;
}

/// The additions of some windows that share a table, in rounds whose slots are distinct.
pub(super) struct BucketPlan {
    /// One for each window. It is a bit narrower than the window, and so folds all magnitudes but the largest. That
    /// one's bucket comes right after the pass's own, and is already the sum for the top bit.
    passes: Vec<Pass>,
    rounds: Vec<Vec<Addition>>,
    /// The buckets that overflow, and for each the first and the count of its further slots.
    overflowing: Vec<u32>,
    overflows: Vec<(u32, u32)>,
    slots: usize,
}

impl BucketPlan {
    pub(super) fn new(windows: &[Window<'_>]) -> Self {
        let mut passes = Vec::with_capacity(windows.len());
        let mut additions = Vec::with_capacity(windows.iter().map(|window| window.sum.scalars().len()).sum());
        let mut buckets = 0;
        for window in windows {
            let pass = Pass { radix: Radix::Binary, width: window.width - 1, first_slot: buckets };
            for (element, scalar) in (window.first_element..).zip(window.sum.scalars()) {
                additions.extend(pass.addition(digit(scalar, window.first_bit, window.width), element));
            }
            passes.push(pass);
            buckets += window.buckets();
        }
        Self::in_rounds(passes, buckets, &additions)
    }

    /// One window of `width` bits, in which each of these elements has its digit.
    pub(super) fn of_digits(width: u32, digits: Vec<(i32, u32)>) -> Self {
        let pass = Pass { radix: Radix::Binary, width: width - 1, first_slot: 0 };
        let mut additions = Vec::with_capacity(digits.len());
        additions.extend(digits.into_iter().filter_map(|(digit, element)| pass.addition(digit, element)));
        Self::in_rounds(vec![pass], 1 << (width - 1), &additions)
    }

    fn in_rounds(passes: Vec<Pass>, buckets: u32, additions: &[Addition]) -> Self {
        let depth_bits = (additions.len() / ROUND_ADDITIONS).clamp(4, DEEPEST_SLOT).ilog2();
        let depth = 1 << depth_bits;
        let mut loads = vec![0u32; buckets as usize];
        additions.iter().for_each(|addition| loads[addition.slot as usize] += 1);

        let mut slots = buckets;
        let mut overflowing = Vec::new();
        let mut overflows = Vec::new();
        let mut first_further_slot = vec![0; loads.len()];
        for (bucket, load) in (0..).zip(&loads).filter(|(_, load)| **load > depth) {
            let further = (load - 1) >> depth_bits;
            first_further_slot[bucket as usize] = slots;
            overflowing.push(bucket);
            overflows.push((slots, further));
            slots += further;
        }

        let mut rounds = vec![Vec::new(); depth as usize];
        for addition in additions {
            let bucket = addition.slot as usize;
            loads[bucket] -= 1;
            let further = (loads[bucket] >> depth_bits).checked_sub(1);
            let slot = further.map_or(addition.slot, |nth| first_further_slot[bucket] + nth);
            rounds[(loads[bucket] & (depth - 1)) as usize].push(Addition { slot, ..*addition });
        }
        Self { passes, rounds, overflowing, overflows, slots: slots as usize }
    }
}

impl Plan for BucketPlan {
    fn slots(&self) -> usize {
        self.slots
    }

    fn run(&mut self, table: &mut dyn Table) -> Vec<Option<Signed>> {
        let mut sums = Accumulator::for_distinct_slots(table, self.slots);
        self.rounds.drain(..).for_each(|round| sums.add_elements(round.into_iter()));
        halve(&mut sums, &mut self.overflows, 1);
        let merges = self.overflowing.iter().zip(&self.overflows);
        sums.add_slots(merges.map(|(&slot, &(source, _))| Addition { slot, source, negate: false }));
        fold(&mut sums, &self.passes);

        let slots = self.passes.iter().flat_map(|pass| (0..=pass.width).map(|bit| pass.digit_sum(bit)));
        slots.map(|slot| sums.sign(slot).map(|negate| Signed { slot, negate })).collect()
    }
}

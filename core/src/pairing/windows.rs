//! Many sums Σ (a + bτ)·P at once, by Pippenger's method: a set of buckets for each window of each sum.
//!
//! Sums of any size, down to one term, go through the same stream of affine additions.

use crate::membership::buckets::{Pass, Radix, fold, join};
use crate::membership::sums::Sums;
use crate::membership::{Profile, Table};

/// (a + bτ) times a point.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// The indices of P and τ(P).
    pub points: [u32; 2],
    /// a and b.
    pub scalars: [i128; 2],
}

/// One window's share of a sum.
pub(super) struct WindowSum {
    pub slot: u32,
    /// As [`Sums::sign`].
    pub sign: Option<bool>,
}

/// Sums that share one table and one thread.
pub(super) struct Batch<'a> {
    pub sums: Vec<&'a [Term]>,
    /// Of a scalar, in two's complement.
    pub bits: u32,
    /// Of a window.
    pub width: u32,
}

/// Booth's recoding: digits from −2^(width−1) to 2^(width−1), with no carry from one to the next.
fn digit(scalar: i128, window: usize, width: u32) -> i32 {
    let (start, spare) = (window as u32 * width, i32::BITS - width);
    let below = if start == 0 { 0 } else { (scalar >> (start - 1)) as i32 & 1 };
    (((scalar >> start) as i32) << spare >> spare) + below
}

/// The best width for a sum of this many terms, and its cost in multiplications of a block of lanes.
pub(super) fn best_width(profile: &Profile, terms: usize, bits: u32) -> (u32, f64) {
    const WIDEST: u32 = 10;
    const DOUBLING: f64 = 8.0;
    const MIXED_ADDITION: f64 = 12.0;
    let cost = |width: u32| {
        let (points, buckets, span) = (2.0 * terms as f64, f64::from(1 << (width - 1)), f64::from(width));
        let additions = points + points.min(buckets) + buckets / 8.0 + 2.0 * span - 6.0;
        let horner = (span * DOUBLING + MIXED_ADDITION) / profile.lanes as f64;
        f64::from(bits.div_ceil(width)) * (profile.additions_cost(additions) + horner)
    };
    (3..=WIDEST).map(|width| (width, cost(width))).fold((2, cost(2)), |a, b| if b.1 < a.1 { b } else { a })
}

impl<'a> Batch<'a> {
    /// Keeps the order of the sums, so it works best on sums sorted by length.
    pub fn cut(profile: &Profile, sums: impl Iterator<Item = &'a [Term]>, bits: u32) -> Vec<Self> {
        /// Enough to share inversions well, while the table stays in the cache.
        const SLOTS: usize = 2048;
        let mut batches: Vec<Self> = Vec::new();
        for sum in sums {
            let width = best_width(profile, sum.len(), bits).0;
            let has_room = |batch: &Self| {
                batch.slots() < SLOTS || batch.slots() < 2 * SLOTS && !batch.sums.len().is_multiple_of(profile.lanes)
            };
            match batches.last_mut() {
                Some(batch) if batch.width == width && has_room(batch) => batch.sums.push(sum),
                _ => batches.push(Self { sums: vec![sum], bits, width }),
            }
        }
        batches
    }

    pub fn windows(&self) -> usize {
        self.bits.div_ceil(self.width) as usize
    }

    pub fn slots(&self) -> usize {
        (self.sums.len() * self.windows()) << (self.width - 1)
    }

    /// For each sum, for each window from the lowest: Σ digit · point.
    pub fn window_sums(&self, table: &mut dyn Table) -> Vec<WindowSum> {
        let (width, windows) = (self.width, self.windows());
        // A pass one bit narrower than the window folds all magnitudes but the largest, whose bucket comes right after
        // the pass's own and is already the sum for the top bit.
        let pass = |i: usize| Pass { radix: Radix::Binary, width: width - 1, first_slot: (i as u32) << (width - 1) };
        let passes: Vec<Pass> = (0..self.sums.len() * windows).map(pass).collect();
        let mut sums = Sums::new(table, self.slots());
        let longest = self.sums.iter().map(|sum| sum.len()).max().unwrap_or(0);
        // A term of each sum in turn, so that additions to one bucket lie far apart.
        let terms = (0..longest).flat_map(|i| {
            self.sums.iter().zip(passes.chunks(windows)).filter_map(move |(sum, passes)| Some((sum.get(i)?, passes)))
        });
        sums.add_elements(terms.flat_map(|(term, passes)| {
            (0..2).flat_map(move |half| {
                let (scalar, point) = (term.scalars[half], term.points[half]);
                passes.iter().enumerate().filter_map(move |(i, pass)| pass.addition(digit(scalar, i, width), point))
            })
        }));
        fold(&mut sums, &passes);
        let runs: Vec<Vec<u32>> = passes.iter().map(|pass| (0..width).map(|i| pass.digit_sum(i)).collect()).collect();
        join(&mut sums, Radix::Binary, &runs);
        runs.iter().map(|run| WindowSum { slot: run[0], sign: sums.sign(run[0]) }).collect()
    }
}

//! Multi-scalar multiplication by buckets, on indices alone, so that it is compiled once.
//!
//! Scalars are cut into signed windows. Each point goes to the bucket of its digit, and folding the buckets leaves one
//! sum for each bit of the window, for Horner's rule to join.

use super::terms::Term;
use crate::curve::Addition;
use crate::membership::{Pass, Radix, Sums, Table, fold};
use crate::parallel;
use std::ops::Range;

/// The most points that go to one slot. A fuller bucket takes more slots, so that equal scalars, whose additions
/// would otherwise wait on each other, still share their inversions.
const DEPTH: u32 = 32;
const WIDEST: u32 = 13;
/// Windows share a table until they have about this many additions.
const JOB_ADDITIONS: usize = 1 << 14;

/// Booth's digit of a big-endian scalar, from `span` bits at `first` and the bit below: within ±2^(span − 1).
fn digit(scalar: &[u8], first: usize, span: u32) -> i32 {
    let bits_from = |bit: usize| {
        let bytes = scalar.iter().rev().skip(bit / 8).take(4).rev();
        bytes.fold(0u32, |word, byte| word << 8 | u32::from(*byte)) >> (bit % 8)
    };
    let bits = first.checked_sub(1).map_or_else(|| bits_from(0) << 1, bits_from) & ((2 << span) - 1);
    bits.div_ceil(2) as i32 - ((bits >> span) << span) as i32
}

/// Σ `scalars[i]` · element i over `indices`.
pub(super) struct Plan<'a> {
    scalars: &'a [&'a [u8]],
    indices: &'a [u32],
    /// The bits of a bucket's number. A window has one more, for the sign.
    width: u32,
    windows: usize,
}

impl<'a> Plan<'a> {
    pub fn new(scalars: &'a [&'a [u8]], indices: &'a [u32]) -> Self {
        let bits = 8 * scalars.iter().map(|scalar| scalar.len()).max().unwrap_or(0);
        let windows = |width: u32| (bits + 1).div_ceil(width as usize + 1);
        let width = (1..=WIDEST).min_by_key(|&width| windows(width) * (indices.len() + (2 << width))).unwrap_or(1);
        Self { scalars, indices, width, windows: windows(width) }
    }

    /// More than the bit of any term.
    pub fn bits(&self) -> usize {
        self.windows * (self.width as usize + 1)
    }

    /// Runs of windows, from the highest.
    pub fn jobs(&self) -> Vec<Range<usize>> {
        let together = (JOB_ADDITIONS / self.indices.len().max(1)).clamp(1, self.windows.div_ceil(parallel::threads()));
        (0..self.windows).step_by(together).rev().map(|first| first..self.windows.min(first + together)).collect()
    }

    pub fn job(&self, windows: Range<usize>) -> Job {
        let (passes, buckets) = Pass::side_by_side(Radix::Binary, &vec![self.width; windows.len()]);
        let (span, mut additions) = (self.width + 1, Vec::with_capacity(windows.len() * self.indices.len()));
        for (window, pass) in windows.clone().zip(&passes) {
            for &index in self.indices {
                let digit = digit(self.scalars[index as usize], window * span as usize, span);
                if digit.abs() == 1 << self.width {
                    // The one magnitude that has no bucket.
                    additions.extend([pass.addition(digit / 2, index); 2].into_iter().flatten());
                } else {
                    additions.extend(pass.addition(digit, index));
                }
            }
        }
        Job::new(passes, windows.start * span as usize, buckets, additions)
    }
}

/// Some windows that share a table.
pub(super) struct Job {
    passes: Vec<Pass>,
    first_bit: usize,
    /// Within a round, the slots are distinct.
    rounds: Vec<Vec<Addition>>,
    /// The buckets that overflow, each with its further slots.
    overflows: Vec<(u32, Range<u32>)>,
    pub slots: usize,
}

impl Job {
    fn new(passes: Vec<Pass>, first_bit: usize, buckets: usize, additions: Vec<Addition>) -> Self {
        let mut loads = vec![0u32; buckets];
        additions.iter().for_each(|addition| loads[addition.slot as usize] += 1);
        let (mut slots, mut overflows, mut further) = (buckets as u32, Vec::new(), vec![0; buckets]);
        for (bucket, load) in loads.iter().enumerate().filter(|(_, load)| **load > DEPTH) {
            further[bucket] = slots;
            slots += (load - 1) / DEPTH;
            overflows.push((bucket as u32, further[bucket]..slots));
        }
        let mut rounds = vec![Vec::new(); DEPTH as usize];
        for addition in additions {
            let bucket = addition.slot as usize;
            loads[bucket] -= 1;
            let slot = (loads[bucket] / DEPTH).checked_sub(1).map_or(addition.slot, |nth| further[bucket] + nth);
            rounds[(loads[bucket] % DEPTH) as usize].push(Addition { slot, ..addition });
        }
        Self { passes, first_bit, rounds, overflows, slots: slots as usize }
    }

    /// The windows' share of the sum, highest bit first. The sources are slots of `table`.
    pub fn run(mut self, table: &mut dyn Table) -> Vec<Term> {
        let (mut sums, plus) = (Sums::new(table, self.slots), |slot, source| Addition { slot, source, negate: false });
        self.rounds.into_iter().for_each(|round| sums.add_elements(round.into_iter()));
        while self.overflows.iter().any(|(_, run)| run.len() > 1) {
            let mut additions = Vec::new();
            for (_, run) in &mut self.overflows {
                let upper = run.end - run.len() as u32 / 2..run.end;
                run.end = upper.start;
                additions.extend(run.clone().zip(upper).map(|(slot, source)| plus(slot, source)));
            }
            sums.add_slots(additions.into_iter());
        }
        sums.add_slots(self.overflows.iter().map(|(bucket, run)| plus(*bucket, run.start)));
        fold(&mut sums, &self.passes);

        let mut terms = Vec::new();
        for (window, pass) in self.passes.iter().enumerate().rev() {
            for digit in (0..pass.width).rev() {
                let (slot, bit) = (pass.digit_sum(digit), window * (pass.width as usize + 1) + digit as usize);
                terms.extend(sums.sign(slot).map(|negate| Term {
                    bit: self.first_bit + bit,
                    source: slot as usize,
                    negate,
                }));
            }
        }
        terms
    }
}

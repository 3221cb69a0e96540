//! Shrinks a large batch to a few thousand bucket sums, of which one is an outsider if any element is.
//!
//! Each pass adds each element to a random bucket, with a random sign if the cofactor is odd: one of W draws. Then
//!
//! - one outsider always shows;
//! - two can hide only by sharing their bucket in every pass, and such draws are refused;
//! - three or more hide in one pass with probability at most 3/W², as `docs/soundness.md` proves.
//!
//! A pass of [`batch`](super::batch) is worth only 1/W, because of the pairs. So about half as many passes are needed.

use super::Elements;
use super::batch::Strength;
use super::buckets::{Radix, halve};
use super::random::Randomness;
use super::sums::Sums;
use crate::curve::Addition;
use crate::parallel;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The passes of a condensation. The planner chooses their number, and cannot weaken them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condenser {
    signed: bool,
    passes: u32,
    buckets: u32,
}

/// The non-empty buckets of all passes.
pub(super) struct Condensed<'a> {
    pub sums: Box<dyn Elements + 'a>,
    pub count: usize,
}

impl Condenser {
    /// With `fewest_buckets` or more in each pass, and the strength that the sums then need. The two errors add up to
    /// at most that of `strength`. `None` if so few passes would need too many buckets.
    pub fn new(strength: &Strength, passes: u32, fewest_buckets: u32) -> Option<(Self, Strength)> {
        let (radix, signed) = (strength.radix as u32, strength.radix == Radix::Ternary);
        let rest = Strength { digits: strength.digits + 1, ..*strength };
        // The least W with (3/W²)^passes ≤ (radix − 1)/radix^rest.digits.
        let bound = BigUint::from(3u32).pow(passes) * BigUint::from(radix).pow(rest.digits) / (radix - 1);
        let draws = u16::try_from(bound.nth_root(2 * passes) + 1u32).ok()?;
        let buckets = u32::from(draws).div_ceil(1 << u32::from(signed)).max(fewest_buckets);
        Some((Self { signed, passes, buckets }, rest))
    }

    pub fn passes(&self) -> usize {
        self.passes as usize
    }

    /// In each pass.
    pub fn buckets(&self) -> usize {
        self.buckets as usize
    }

    /// W.
    pub fn draws(&self) -> u32 {
        self.buckets << u32::from(self.signed)
    }

    /// For each pass, a draw for each of `count` elements; `None` if two elements may share all their buckets.
    pub fn draw(&self, count: usize, randomness: &mut Randomness) -> Option<Vec<Vec<i32>>> {
        let streams = (0..self.passes).map(|_| randomness.fork());
        let draws: Vec<Vec<i32>> =
            parallel::map(streams, |mut stream| stream.uniform(0..=self.draws() as i32 - 1, count));
        // Equal buckets give equal keys. Where more than 64 bits overlap, that can only refuse more.
        let (mut keys, bits) = (vec![0u64; count], self.buckets.ilog2() + 1);
        for pass in &draws {
            for (key, draw) in keys.iter_mut().zip(pass) {
                *key = key.rotate_left(bits) ^ u64::from(self.bucket(*draw));
            }
        }
        parallel::sort(&mut keys);
        keys.windows(2).all(|pair| pair[0] != pair[1]).then_some(draws)
    }

    fn bucket(&self, draw: i32) -> u32 {
        draw.unsigned_abs() >> u32::from(self.signed)
    }

    /// The bucket sums, up to sign, with `together` passes sharing a table. An error means that some element is
    /// certainly an outsider, and gives the share of the passes that ran.
    pub fn run<'a>(
        &self,
        elements: &'a dyn Elements,
        indices: &[u32],
        draws: &[Vec<i32>],
        together: usize,
    ) -> Result<Condensed<'a>, f64> {
        let jobs: Vec<&[Vec<i32>]> = draws.chunks(together).collect();
        let (spare, spares) = (together as u32 * self.buckets, self.buckets.div_ceil(4));
        let (started, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (sums, count) = elements.derive(jobs.len(), (spare + spares) as usize, &|job, table| {
            if failed.load(Relaxed) > 0 {
                return Vec::new();
            }
            started.fetch_add(jobs[job].len(), Relaxed);
            let mut sums = Sums::new(table, (spare + spares) as usize);
            let (draws, buckets, sign_bit) = (jobs[job], self.buckets, i32::from(self.signed));
            sums.spread(indices, draws.len(), move |pass, place, source| {
                let draw = draws[pass][place];
                Some(Addition { slot: pass as u32 * buckets + self.bucket(draw), source, negate: draw & sign_bit != 0 })
            });
            if job == 0 {
                failed.fetch_add(self.probe(&mut sums, spare, spares), Relaxed);
            }
            (0..spare).filter(|slot| sums.sign(*slot).is_some()).collect()
        });
        match failed.into_inner() {
            0 => Ok(Condensed { sums, count }),
            _ => Err(started.into_inner() as f64 / draws.len() as f64),
        }
    }

    /// The outsiders among a few sums of the first pass's buckets. It lets most bad batches fail early.
    fn probe(&self, sums: &mut Sums<'_>, spare: u32, spares: u32) -> usize {
        const PROBES: u32 = 8;
        sums.add_slots((0..self.buckets).map(|source| Addition {
            slot: spare + source % spares,
            source,
            negate: false,
        }));
        let mut run = [(spare, spares)];
        halve(sums, &mut run, PROBES);
        sums.outsiders(spare..spare + run[0].1).len()
    }
}

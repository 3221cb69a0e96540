//! Shrinks a large batch to a few thousand bucket sums, of which one is an outsider if any element is.
//!
//! Each pass adds each element to a random bucket, with a random sign if the cofactor is odd: one of W draws. Then
//!
//! - one outsider always shows;
//! - two can hide only by sharing their bucket in every pass, and such draws are refused;
//! - three or more hide in one pass with probability at most 3/W², as `docs/soundness.md` proves.
//!
//! A pass of [`combine`](super::combine) is worth only 1/W, because of the pairs. So about half as many passes are needed.

use super::elements::{Elements, Sums, outsiders_among};
use super::strength::Condenser;
use crate::batch::Randomness;
use crate::curve::Addition;
use crate::msm::buckets::halve;
use crate::parallel;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The non-empty buckets of all passes.
pub(super) struct Condensed<'a> {
    pub sums: Box<dyn Elements + 'a>,
    pub count: usize,
}

impl Condenser {
    /// For each pass, a draw for each of `count` elements; `None` if two elements may share all their buckets.
    pub fn draw(&self, count: usize, randomness: &mut Randomness) -> Option<Vec<Vec<i32>>> {
        let streams = (0..self.passes).map(|_| randomness.fork());
        let draws: Vec<Vec<i32>> =
            parallel::map(streams, |mut stream| stream.uniform(0..=self.draws() as i32 - 1, count));
        // Equal buckets give equal keys. Where more than 64 bits overlap, that can only refuse more.
        let mut keys = vec![0u64; count];
        let bits = self.buckets.ilog2() + 1;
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
        // The probe's slots come after the buckets.
        let first_spare = together as u32 * self.buckets;
        let spares = self.buckets.div_ceil(4);
        let slots = (first_spare + spares) as usize;
        let started = AtomicUsize::new(0);
        let failed = AtomicUsize::new(0);
        let (sums, count) = elements.derive(jobs.len(), slots, &|job, table| {
            if failed.load(Relaxed) > 0 {
                return Vec::new();
            }
            started.fetch_add(jobs[job].len(), Relaxed);
            let mut sums = Sums::new(table, slots);
            let draws = jobs[job];
            let buckets = self.buckets;
            let sign_bit = i32::from(self.signed);
            sums.spread(indices, draws.len(), move |pass, place, source| {
                let draw = draws[pass][place];
                Some(Addition { slot: pass as u32 * buckets + self.bucket(draw), source, negate: draw & sign_bit != 0 })
            });
            if job == 0 {
                failed.fetch_add(self.probe(&mut sums, first_spare, spares), Relaxed);
            }
            (0..first_spare).filter(|slot| sums.sign(*slot).is_some()).collect()
        });
        match failed.into_inner() {
            0 => Ok(Condensed { sums, count }),
            _ => Err(started.into_inner() as f64 / draws.len() as f64),
        }
    }

    /// The outsiders among a few sums of the first pass's buckets. It lets most bad batches fail early.
    fn probe(&self, sums: &mut Sums<'_>, first_spare: u32, spares: u32) -> usize {
        const PROBES: u32 = 8;
        sums.add_slots((0..self.buckets).map(|source| Addition {
            slot: first_spare + source % spares,
            source,
            negate: false,
        }));
        let mut run = [(first_spare, spares)];
        halve(sums, &mut run, PROBES);
        outsiders_among(sums, first_spare..first_spare + run[0].1).len()
    }
}

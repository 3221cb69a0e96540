//! Shrinks a large batch to a few thousand bucket sums, of which one is an outsider if any element is.
//!
//! Each pass adds each element to a bucket, with a random sign if the cofactor is odd. Outsiders hide only by cancelling
//! in every pass, and the fewer they are, the likelier that is. A pass of [`combine`](super::combine) with W draws is
//! worth only 1/W, because of pairs. Here small sets are ruled out first, as `docs/soundness.md` proves:
//!
//! - After a [grid](super::grid) they are eight or more, and hide in a further pass with probability at most 128/W⁴.
//! - With no grid, draws in which two elements share every bucket are refused. Three or more hide in one pass with
//!   probability at most 3/W².

use super::elements::{Elements, Failure, Sums, outsiders_among};
use super::strength::Condenser;
use crate::batch::Randomness;
use crate::curve::Addition;
use crate::msm::buckets::halve;
use crate::parallel;
use std::iter::once;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The non-empty buckets of all passes.
pub(super) struct Condensed<'a> {
    pub sums: Box<dyn Elements + 'a>,
    pub count: usize,
}

/// Which passes share a table, and so a stream of additions. It affects only speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tables {
    /// The passes of the first table, after which a bad batch can fail.
    pub first: usize,
    /// The most passes in any other.
    pub others: usize,
}

impl Tables {
    pub fn split<T>(self, passes: &[T]) -> impl Iterator<Item = &[T]> {
        let (first, others) = passes.split_at(self.first);
        once(first).chain(others.chunks(self.others))
    }
}

impl Condenser {
    /// For each pass, a draw for each of `count` elements; `None` if two elements may share all their buckets.
    pub fn draw(&self, count: usize, randomness: &mut Randomness) -> Option<Vec<Vec<i32>>> {
        let streams = (0..self.passes).map(|_| randomness.fork());
        let draws: Vec<Vec<i32>> =
            parallel::map(streams, |mut stream| stream.uniform(0..=self.draws() as i32 - 1, count));
        if let Some(grid) = self.grid {
            return Some(grid.draw(count, randomness).into_iter().chain(draws).collect());
        }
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

    /// The bucket sums, up to sign. The cost of a failure is the share of the passes that ran.
    pub fn run<'a>(
        &self,
        elements: &'a dyn Elements,
        indices: &[u32],
        draws: &[Vec<i32>],
        tables: Tables,
    ) -> Result<Condensed<'a>, Failure> {
        let bucket_counts = self.bucket_counts();
        assert_eq!(draws.len(), bucket_counts.len(), "every pass needs its draws");
        let jobs: Vec<(&[Vec<i32>], &[u32])> = tables.split(draws).zip(tables.split(&bucket_counts)).collect();
        // The probe's slots come after the buckets.
        let first_spare = jobs.iter().map(|(_, counts)| counts.iter().sum()).max().unwrap_or(0);
        let slots = (first_spare + spares(bucket_counts[0])) as usize;
        let started = AtomicUsize::new(0);
        let failing_buckets = OnceLock::new();
        let (sums, count) = elements.derive(jobs.len(), slots, &|job, table| {
            if failing_buckets.get().is_some() {
                return Vec::new();
            }
            let (draws, counts) = jobs[job];
            started.fetch_add(draws.len(), Relaxed);
            let first_slots: Vec<u32> = (0..counts.len()).map(|pass| counts[..pass].iter().sum()).collect();
            let sign_bit = i32::from(self.signed);
            let mut sums = Sums::new(table, slots);
            sums.spread(indices, draws.len(), move |pass, place, source| {
                let draw = draws[pass][place];
                Some(Addition { slot: first_slots[pass] + self.bucket(draw), source, negate: draw & sign_bit != 0 })
            });
            if job == 0
                && let Err(buckets) = probe(&mut sums, counts[0], first_spare)
            {
                failing_buckets.get_or_init(|| buckets);
            }
            (0..first_spare).filter(|slot| sums.sign(*slot).is_some()).collect()
        });
        let Some(failing_buckets) = failing_buckets.into_inner() else { return Ok(Condensed { sums, count }) };
        let suspects = indices.iter().zip(&draws[0]).filter(|(_, draw)| failing_buckets.contains(&self.bucket(**draw)));
        Err(Failure {
            cost: started.into_inner() as f64 / draws.len() as f64,
            suspects: suspects.map(|(index, _)| *index).collect(),
        })
    }
}

/// The sums that [`probe`] tests: a block of lanes.
const PROBES: u32 = 8;
/// With more failing probes or buckets than this, there are likely many outsiders, and bisection finds them sooner.
const FEW: usize = 2;

/// The slots that [`probe`] needs. Halving them leaves each bucket in the probe of its number mod [`PROBES`].
fn spares(buckets: u32) -> u32 {
    (buckets / 4).next_power_of_two().max(PROBES)
}

/// Tests a few sums of the first `buckets` slots, which lets most bad batches fail early. An error has the buckets that
/// are outsiders, if they are few.
fn probe(sums: &mut Sums<'_>, buckets: u32, first_spare: u32) -> Result<(), Vec<u32>> {
    let spares = spares(buckets);
    sums.add_slots((0..buckets).map(|source| Addition { slot: first_spare + source % spares, source, negate: false }));
    halve(sums, &mut [(first_spare, spares)], PROBES);
    let failing_probes = outsiders_among(sums, first_spare..first_spare + PROBES);
    match failing_probes.len() {
        0 => Ok(()),
        1..=FEW => {
            let is_suspect = |bucket: &u32| failing_probes.contains(&(first_spare + bucket % PROBES));
            let failing = outsiders_among(sums, (0..buckets).filter(is_suspect));
            Err(if failing.len() <= FEW { failing } else { Vec::new() })
        }
        _ => Err(Vec::new()),
    }
}

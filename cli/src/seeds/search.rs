//! The search of §2.2 of the paper, outwards from a given seed.
//!
//! The candidates are z = 2^v·z′ − 1 with z′ odd and z ≡ 1 mod 3: an arithmetic progression with a step of 6·2^v. Each
//! number that has to be prime is a polynomial along it, so a small prime ℓ divides it at places that repeat every ℓ
//! steps. A sieve strikes those out, and leaves a few candidates in a million to test.

use super::bls12::{Bls12, weight};
use super::primes::{SMALL_PRIMES, is_probable_prime};
use num_bigint::BigUint;
use num_traits::Zero;
use rayon::prelude::*;
use std::ops::Range;

/// |z| has 63 or 64 bits, which keeps p within 384 bits, and r and r′ within 256.
pub(super) const MAGNITUDES: Range<i128> = 1 << 62..1 << 64;
const SIEVE_BOUND: u32 = 2048;
/// Candidates that one thread sieves at a time, in its own cache.
const SEGMENT: i128 = 1 << 17;

/// What the paper leaves open in its six conditions.
pub(super) struct Conditions {
    /// v, of the trace z + 1.
    pub two_adicity: u32,
    pub strong_gt: bool,
    pub max_weight: Option<u64>,
}

impl Conditions {
    /// The cheapest to test comes first. With e/6 prime, the least prime left is as large as it can be.
    fn required_primes(&self, z: i128) -> impl Iterator<Item = BigUint> {
        let Bls12 { e, r, embedded_order, p, g2_cofactor, gt_cofactor, .. } = Bls12::new(z.into());
        [e / 6u32, r, embedded_order, p, g2_cofactor].into_iter().chain(self.strong_gt.then_some(gt_cofactor))
    }

    fn hold_for(&self, z: i128) -> bool {
        self.max_weight.is_none_or(|most| weight(&z.into()) <= most)
            && self.required_primes(z).all(|number| is_probable_prime(&number))
    }
}

pub(super) struct Search {
    conditions: Conditions,
    near: i128,
    /// Candidate k is `origin` + k·`step`. Candidate 0 is the first that is not below `near`.
    origin: i128,
    step: i128,
    /// The k for which the candidate has the right size, and the sign of `near`.
    candidates: Range<i128>,
    /// Each small prime, and the k mod that prime at which it divides a required prime.
    strikes: Vec<(u32, Vec<u32>)>,
    /// The segments done on each side of `near`.
    radius: i128,
}

impl Search {
    /// For a 2-adicity from 2 to 60, and a seed of one of the `MAGNITUDES`.
    pub fn new(conditions: Conditions, near: i128) -> Self {
        let power = 1i128 << conditions.two_adicity;
        let step = 6 * power;
        let residue = if power % 3 == 2 { power - 1 } else { 5 * power - 1 };
        let origin = near + (residue - near).rem_euclid(step);
        let first_from = |z: i128| (z - origin + step - 1).div_euclid(step);
        let seeds = if near > 0 { MAGNITUDES } else { 1 - MAGNITUDES.end..1 - MAGNITUDES.start };

        let products: Vec<BigUint> =
            (0..SIEVE_BOUND).map(|k| conditions.required_primes(origin + i128::from(k) * step).product()).collect();
        // 2 and 3 divide the polynomials' denominators, so their pattern is another.
        let primes = SMALL_PRIMES.iter().copied().filter(|prime| (5..SIEVE_BOUND).contains(prime));
        let roots = |prime: u32| (0..prime).filter(|k| (&products[*k as usize] % prime).is_zero()).collect();
        let strikes = primes.map(|prime| (prime, roots(prime))).collect();
        let candidates = first_from(seeds.start)..first_from(seeds.end);
        Self { conditions, near, origin, step, candidates, strikes, radius: 0 }
    }

    fn within_size(&self, segments: Range<i128>) -> Range<i128> {
        let clamp = |segment: i128| (segment * SEGMENT).clamp(self.candidates.start, self.candidates.end);
        clamp(segments.start)..clamp(segments.end)
    }

    pub fn total(&self) -> u64 {
        (self.candidates.end - self.candidates.start) as u64
    }

    pub fn examined(&self) -> u64 {
        let done = self.within_size(-self.radius..self.radius);
        (done.end - done.start) as u64
    }

    fn seeds_in(&self, segment: i128) -> Vec<i128> {
        let candidates = self.within_size(segment..segment + 1);
        if candidates.is_empty() {
            return Vec::new();
        }
        let mut survives = vec![true; (candidates.end - candidates.start) as usize];
        for (prime, roots) in &self.strikes {
            let shift = (-candidates.start).rem_euclid(i128::from(*prime)) as u32;
            for root in roots {
                let first = ((root + shift) % prime) as usize;
                survives.iter_mut().skip(first).step_by(*prime as usize).for_each(|candidate| *candidate = false);
            }
        }
        let survivors = candidates.zip(survives).filter(|(_, survives)| *survives);
        survivors.map(|(k, _)| self.origin + k * self.step).filter(|z| self.conditions.hold_for(*z)).collect()
    }
}

/// Each turn widens the search on both sides, and gives the seeds that this adds, nearest first.
impl Iterator for Search {
    type Item = Vec<i128>;

    fn next(&mut self) -> Option<Vec<i128>> {
        if self.examined() == self.total() {
            return None;
        }
        let inner = self.radius;
        self.radius += rayon::current_num_threads() as i128;
        let segments = (inner..self.radius).into_par_iter().flat_map(|segment| [segment, -1 - segment]);
        let mut seeds: Vec<i128> = segments.flat_map(|segment| self.seeds_in(segment)).collect();
        seeds.sort_by_key(|z| z.abs_diff(self.near));
        Some(seeds)
    }
}

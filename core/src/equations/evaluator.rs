//! Products of pairings, spread over lanes and threads, and what they cost.

use crate::encoding::Layout;
use crate::membership::Profile;
use crate::pairing::{Engine, MillerValue, Pair};
use crate::points::{Backends, Context};
use crate::{Encoding, Group, PairingAlgorithm, parallel};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter::successors;

/// The pairs in one lane of a Miller loop. Fewer would not be worth a thread; more would not stay in the cache.
const SHORTEST_TRACK: usize = 4;
const LONGEST_TRACK: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Evaluator {
    backends: Backends,
    algorithm: PairingAlgorithm,
}

/// Of G1, whose unit of cost is also the pairing's.
fn profile(context: &Context) -> &'static Profile {
    context.decoder(Group::G1).profile()
}

impl Evaluator {
    /// For a curve that has a G2.
    pub fn new(backends: Backends, algorithm: PairingAlgorithm) -> Self {
        Self { backends, algorithm }
    }

    /// The engine on which `count` multiplications take least time, and that time in nanoseconds.
    fn fastest(&self, count: impl Fn(&dyn Engine) -> f64) -> (&'static dyn Engine, f64) {
        let count = &count;
        let timed = self.backends.each().flat_map(|context| {
            context.engines().map(move |engine| (engine, count(engine) * profile(context).nanoseconds))
        });
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a back end")
    }

    fn for_miller_loops(&self, products: usize, pairs: usize) -> (&'static dyn Engine, f64) {
        self.fastest(|engine| {
            let cost = engine.cost(self.algorithm);
            let rows = pairs.div_ceil(engine.lanes());
            let loops = products.div_ceil(engine.lanes()).max(rows.div_ceil(LONGEST_TRACK));
            rows as f64 * cost.pair + loops as f64 * cost.squarings
        })
    }

    fn for_final_powers(&self, products: usize) -> (&'static dyn Engine, f64) {
        self.fastest(|engine| products.div_ceil(engine.lanes()) as f64 * engine.cost(self.algorithm).final_power)
    }

    /// The nanoseconds of `products` products, of `pairs` pairs in all.
    pub fn time(&self, products: usize, pairs: usize) -> f64 {
        self.for_miller_loops(products, pairs).1 + self.for_final_powers(products).1
    }

    /// The same, where other products fill the spare lanes.
    pub fn shared_time(&self, products: usize, pairs: usize) -> f64 {
        let cost = self.backends.wide.engine().cost(self.algorithm);
        let Profile { lanes, nanoseconds, .. } = *profile(self.backends.wide);
        let count = pairs as f64 * cost.pair + products as f64 * (cost.squarings + cost.final_power);
        count * nanoseconds / lanes as f64
    }

    /// For each product, some Miller values that multiply to its own.
    pub fn miller_values(&self, products: &[Vec<Pair<'_>>]) -> Vec<Vec<MillerValue>> {
        let pairs = products.iter().map(Vec::len).sum();
        let engine = self.for_miller_loops(products.len(), pairs).0;
        let lanes = engine.lanes();
        let rows = pairs.div_ceil(lanes).max(1);
        let threads = parallel::threads().min(rows / SHORTEST_TRACK).max(1);
        let length = rows.div_ceil(rows.div_ceil(LONGEST_TRACK).next_multiple_of(threads));

        let mut tracks: Vec<(usize, &[Pair<'_>])> = Vec::new();
        for (product, pairs) in products.iter().enumerate() {
            tracks.extend(pairs.chunks(length).map(|track| (product, track)));
        }
        tracks.sort_by_key(|(_, track)| Reverse(track.len()));
        let (owners, tracks): (Vec<usize>, Vec<&[Pair<'_>]>) = tracks.into_iter().unzip();
        let values = parallel::map(tracks.chunks(lanes), |block| engine.miller(self.algorithm, block));

        let mut factors = vec![Vec::new(); products.len()];
        for (owner, value) in owners.into_iter().zip(values.into_iter().flatten()) {
            factors[owner].push(value);
        }
        factors
    }

    /// The words of each product's value.
    fn words(&self, products: &[Vec<Pair<'_>>]) -> Vec<Vec<u64>> {
        self.finish(&self.miller_values(products))
    }

    /// The same, from each product's Miller values.
    pub fn finish(&self, factors: &[Vec<MillerValue>]) -> Vec<Vec<u64>> {
        let engine = self.for_final_powers(factors.len()).0;
        parallel::map(factors.chunks(engine.lanes()), |block| engine.finish(block)).concat()
    }

    /// The value of each product in the `raw` encoding, back to back.
    pub fn values(&self, products: &[Vec<Pair<'_>>]) -> Vec<u8> {
        let layout = Layout::new(self.backends.wide.curve, Group::Gt, Encoding::Raw).expect("the curve has pairings");
        self.words(products).iter().flat_map(|words| layout.element(words)).collect()
    }

    /// For the values v and vᵏ, where v ≠ 1 and 1 ≤ k ≤ `most`: that k, by baby steps and giant steps.
    pub fn exponent(&self, base: &[u64], power: &[u64], most: usize) -> Option<usize> {
        let [base, power] = &[base, power].map(<[u64]>::to_vec);
        let engine = self.backends.narrow.engine();
        let steps = |from: &Vec<u64>, by| successors(Some(from.clone()), move |at| Some(engine.multiply(at, by)));
        let stride = most.isqrt() + 1;
        let baby_steps: HashMap<_, _> = steps(power, base).zip(0..).take(stride).collect();
        let giant = steps(base, base).nth(stride - 1)?;
        let mut giant_steps = steps(&giant, &giant).zip((1..=stride).map(|count| count * stride));
        let found = giant_steps.find_map(|(value, exponent)| Some(exponent - baby_steps.get(&value)?));
        found.filter(|exponent| *exponent <= most)
    }

    /// Whether each product is 1.
    pub fn are_one(&self, products: &[Vec<Pair<'_>>]) -> Vec<bool> {
        self.words(products).iter().map(|words| is_one(words)).collect()
    }
}

pub(crate) fn is_one(words: &[u64]) -> bool {
    words[0] == 1 && words[1..].iter().all(|word| *word == 0)
}

#[cfg(test)]
mod tests {
    use super::is_one;

    /// No input could show this: one value in 2^64 has the low word 1.
    #[test]
    fn every_word_of_a_value_counts() {
        let one: [u64; 48] = std::array::from_fn(|place| u64::from(place == 0));
        assert!(is_one(&one));
        for place in 0..one.len() {
            let mut other = one;
            other[place] ^= 2;
            assert!(!is_one(&other), "{place}");
        }
    }
}

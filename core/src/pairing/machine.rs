//! Products of pairings, spread over lanes and threads, and what they cost.

use super::Pair;
use super::engine::{Engine, Pairs, engine};
use crate::backend::Cpu;
use crate::encoding::Layout;
use crate::membership::Profile;
use crate::{Curve, Encoding, Group, PairingAlgorithm, parallel};
use std::cmp::Reverse;

/// The pairs in one lane of a Miller loop. Fewer would not be worth a thread; more would not stay in the cache.
const SHORTEST_TRACK: usize = 4;
const LONGEST_TRACK: usize = 64;

pub(super) struct Machine {
    pub engine: &'static dyn Engine,
    /// For final exponentiations too few to fill the lanes.
    narrow: &'static dyn Engine,
    algorithm: PairingAlgorithm,
    target: Layout,
}

impl Machine {
    /// For a curve that has a G2.
    pub fn new(curve: Curve, algorithm: PairingAlgorithm, cpu: Cpu, narrow: Cpu) -> Self {
        let target = Layout::new(curve, Group::Gt, Encoding::Raw).expect("the options were checked");
        Self { engine: engine(curve, cpu), narrow: engine(curve, narrow), algorithm, target }
    }

    /// Of G1.
    pub fn profile(&self) -> &Profile {
        self.engine.profiles()[0]
    }

    /// The faster engine for this many final exponentiations, and its time in nanoseconds.
    fn finisher(&self, products: usize) -> (&'static dyn Engine, f64) {
        let [wide, narrow] = [self.engine, self.narrow].map(|engine| {
            let Profile { lanes, nanoseconds, .. } = *engine.profiles()[0];
            (engine, products.div_ceil(lanes) as f64 * engine.counts(self.algorithm).final_power * nanoseconds)
        });
        if narrow.1 < wide.1 { narrow } else { wide }
    }

    /// The nanoseconds of `products` products, of `pairs` pairs in all.
    pub fn time(&self, products: usize, pairs: usize) -> f64 {
        let (counts, Profile { lanes, nanoseconds, .. }) = (self.engine.counts(self.algorithm), self.profile());
        let rows = pairs.div_ceil(*lanes);
        let loops = products.div_ceil(*lanes).max(rows.div_ceil(LONGEST_TRACK));
        (rows as f64 * counts.pair + loops as f64 * counts.squarings) * nanoseconds + self.finisher(products).1
    }

    /// The same, where other products fill the spare lanes.
    pub fn shared_time(&self, products: usize, pairs: usize) -> f64 {
        let (counts, Profile { lanes, nanoseconds, .. }) = (self.engine.counts(self.algorithm), self.profile());
        let count = pairs as f64 * counts.pair + products as f64 * (counts.squarings + counts.final_power);
        count * nanoseconds / *lanes as f64
    }

    /// The value of each product in the `raw` encoding, back to back.
    pub fn values(&self, points: &dyn Pairs, products: &[&[Pair]]) -> Vec<u8> {
        let lanes = self.profile().lanes;
        let rows = products.iter().map(|pairs| pairs.len()).sum::<usize>().div_ceil(lanes).max(1);
        let threads = parallel::threads().min(rows / SHORTEST_TRACK).max(1);
        let length = rows.div_ceil(rows.div_ceil(LONGEST_TRACK).next_multiple_of(threads));

        let mut tracks: Vec<(usize, &[Pair])> = Vec::new();
        for (product, pairs) in products.iter().enumerate() {
            tracks.extend(pairs.chunks(length).map(|track| (product, track)));
        }
        tracks.sort_by_key(|(_, track)| Reverse(track.len()));
        let (owners, tracks): (Vec<usize>, Vec<&[Pair]>) = tracks.into_iter().unzip();
        let values = parallel::map(tracks.chunks(lanes), |block| points.miller(self.algorithm, block));

        let mut factors = vec![Vec::new(); products.len()];
        for (owner, value) in owners.into_iter().zip(values.into_iter().flatten()) {
            factors[owner].push(value);
        }
        let finisher = self.finisher(products.len()).0;
        parallel::map(factors.chunks(finisher.profiles()[0].lanes), |block| finisher.finish(&self.target, block))
            .concat()
    }

    /// Whether each product is 1.
    pub fn are_one(&self, points: &dyn Pairs, products: &[&[Pair]]) -> Vec<bool> {
        let one = self.engine.one(&self.target);
        self.values(points, products).chunks_exact(one.len()).map(|value| value == one).collect()
    }
}

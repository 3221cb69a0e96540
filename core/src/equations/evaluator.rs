//! Products of pairings, spread over lanes and threads, and what they cost.

use crate::encoding::Layout;
use crate::membership::Profile;
use crate::pairing::{MillerValue, Pair};
use crate::points::{Backends, Context};
use crate::{Encoding, Group, PairingAlgorithm, parallel};
use std::cmp::Reverse;

/// The pairs in one lane of a Miller loop. Fewer would not be worth a thread; more would not stay in the cache.
const SHORTEST_TRACK: usize = 4;
const LONGEST_TRACK: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Evaluator {
    backends: Backends,
    algorithm: PairingAlgorithm,
    target: Layout,
}

/// Of G1, whose unit of cost is also the pairing's.
fn profile(context: &Context) -> &'static Profile {
    context.decoder(Group::G1).profile()
}

impl Evaluator {
    /// For a curve that has a G2.
    pub fn new(backends: Backends, algorithm: PairingAlgorithm) -> Self {
        let target = Layout::new(backends.wide.curve, Group::Gt, Encoding::Raw).expect("the options were checked");
        Self { backends, algorithm, target }
    }

    /// The back end on which `count` multiplications take less time, and that time in nanoseconds.
    fn faster(&self, count: impl Fn(&Context, usize) -> f64) -> (&'static Context, f64) {
        let timed = self.backends.each().map(|context| {
            let Profile { lanes, nanoseconds, .. } = *profile(context);
            (context, count(context, lanes) * nanoseconds)
        });
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a back end")
    }

    fn for_miller_loops(&self, products: usize, pairs: usize) -> (&'static Context, f64) {
        self.faster(|context, lanes| {
            let counts = context.engine().counts(self.algorithm);
            let rows = pairs.div_ceil(lanes);
            let loops = products.div_ceil(lanes).max(rows.div_ceil(LONGEST_TRACK));
            rows as f64 * counts.pair + loops as f64 * counts.squarings
        })
    }

    fn for_final_powers(&self, products: usize) -> (&'static Context, f64) {
        self.faster(|context, lanes| {
            products.div_ceil(lanes) as f64 * context.engine().counts(self.algorithm).final_power
        })
    }

    /// The nanoseconds of `products` products, of `pairs` pairs in all.
    pub fn time(&self, products: usize, pairs: usize) -> f64 {
        self.for_miller_loops(products, pairs).1 + self.for_final_powers(products).1
    }

    /// The same, where other products fill the spare lanes.
    pub fn shared_time(&self, products: usize, pairs: usize) -> f64 {
        let counts = self.backends.wide.engine().counts(self.algorithm);
        let Profile { lanes, nanoseconds, .. } = *profile(self.backends.wide);
        let count = pairs as f64 * counts.pair + products as f64 * (counts.squarings + counts.final_power);
        count * nanoseconds / lanes as f64
    }

    /// For each product, some Miller values that multiply to its own.
    fn miller_values(&self, products: &[Vec<Pair<'_>>]) -> Vec<Vec<MillerValue>> {
        let pairs = products.iter().map(Vec::len).sum();
        let context = self.for_miller_loops(products.len(), pairs).0;
        let lanes = profile(context).lanes;
        let rows = pairs.div_ceil(lanes).max(1);
        let threads = parallel::threads().min(rows / SHORTEST_TRACK).max(1);
        let length = rows.div_ceil(rows.div_ceil(LONGEST_TRACK).next_multiple_of(threads));

        let mut tracks: Vec<(usize, &[Pair<'_>])> = Vec::new();
        for (product, pairs) in products.iter().enumerate() {
            tracks.extend(pairs.chunks(length).map(|track| (product, track)));
        }
        tracks.sort_by_key(|(_, track)| Reverse(track.len()));
        let (owners, tracks): (Vec<usize>, Vec<&[Pair<'_>]>) = tracks.into_iter().unzip();
        let values = parallel::map(tracks.chunks(lanes), |block| context.engine().miller(self.algorithm, block));

        let mut factors = vec![Vec::new(); products.len()];
        for (owner, value) in owners.into_iter().zip(values.into_iter().flatten()) {
            factors[owner].push(value);
        }
        factors
    }

    /// The value of each product in the `raw` encoding, back to back.
    pub fn values(&self, products: &[Vec<Pair<'_>>]) -> Vec<u8> {
        let factors = self.miller_values(products);
        let context = self.for_final_powers(products.len()).0;
        parallel::map(factors.chunks(profile(context).lanes), |block| context.engine().finish(&self.target, block))
            .concat()
    }

    /// Whether each product is 1.
    pub fn are_one(&self, products: &[Vec<Pair<'_>>]) -> Vec<bool> {
        let one = self.backends.narrow.engine().one(&self.target);
        self.values(products).chunks_exact(one.len()).map(|value| value == one).collect()
    }
}

//! Claims that sums of points are the identity, which need no pairing.

use super::claims::Weights;
use super::curves::Fr;
use super::elimination::Valued;
use super::point::{Point, combination, distinct_terms, evaluate};
use crate::batch::Randomness;
use crate::equations::{EquationTests, WeightSize};
use crate::msm::Msm;
use crate::parallel;
use crate::points::Backends;
use std::collections::HashMap;

/// The most terms that are held at once, when each item is checked alone.
const TERMS_AT_ONCE: usize = 1 << 15;
/// Fewer are checked alone after a failure in about the time that elimination takes.
const FEWEST_TO_ELIMINATE: usize = 8;

/// Well-formed items, each of which claims that one sum of points is the identity.
pub trait SumClaims: Sync {
    /// The group of the sums.
    type Point: Point;

    /// The number of items.
    fn count(&self) -> usize;

    /// The terms that one item adds to a combination. For planning only.
    fn terms_per_item(&self) -> usize;

    /// The terms that every combination has, whatever its items. For planning only.
    fn constant_terms(&self) -> usize {
        0
    }

    /// Whether `combine` multiplies the sum of the k-th of its items by the k-th weight, and by no other. A lone false
    /// item is then named sooner, and **soundness rests on it**.
    fn weighs_in_order(&self) -> bool {
        false
    }

    /// The terms of the sums of `items`, which ascend. **Soundness rests on each item's sum being multiplied by one
    /// weight of its own.** Terms with equal points may be left apart: they are merged afterwards.
    ///
    /// It is called again with subsets when a batch fails.
    #[expect(clippy::type_complexity, reason = "an alias would hide the shape from callers")]
    fn combine(
        &self,
        items: &[usize],
        weights: &mut Weights<<Self::Point as Point>::Curve>,
    ) -> Vec<(Fr<<Self::Point as Point>::Curve>, Self::Point)>;
}

/// [`SumClaims`] as the search sees them.
pub(super) struct SumTests<'a, P> {
    pub claims: &'a dyn SumClaims<Point = P>,
    pub backends: Backends,
    pub msm: Msm,
}

impl<P: Point> SumTests<'_, P> {
    fn are_identity(&self, sets: Vec<(&[u32], Weights<P::Curve>)>) -> Vec<bool> {
        self.totals(sets).iter().map(Point::is_identity).collect()
    }

    fn totals(&self, sets: Vec<(&[u32], Weights<P::Curve>)>) -> Vec<P> {
        let sums = parallel::map(sets.into_iter(), |(set, mut weights)| {
            self.claims.combine(&Vec::from_iter(set.iter().map(|item| *item as usize)), &mut weights)
        });
        let merged = parallel::map(sums.iter(), |terms| {
            combination(distinct_terms(terms.iter().map(|(scalar, point)| (*scalar, point))).into_iter())
        });
        evaluate(self.backends, &merged)
    }

    /// The nominal time of `sets` sums of `items` items each. About half of the items' terms have a bare weight.
    fn time(&self, sets: usize, items: usize) -> f64 {
        let halves = 2 * self.claims.constant_terms() + (3 * items * self.claims.terms_per_item()).div_ceil(2);
        self.msm.time(sets, halves, i128::BITS)
    }
}

impl<P: Point> EquationTests for SumTests<'_, P> {
    fn alone_time(&self, items: &[u32]) -> f64 {
        self.time(items.len(), 1)
    }

    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        f64::from(self.weight_size(bits).rounds) * self.time(sets.len(), sets.first().map_or(0, |set| set.len()))
    }

    /// Exactly, with the weight 1.
    fn alone(&self, items: &[u32], _: u32, _: &mut Randomness) -> Vec<bool> {
        let terms = self.claims.constant_terms() + self.claims.terms_per_item();
        let each_alone = |items: &[u32]| self.are_identity(items.chunks(1).map(|set| (set, Weights::ones())).collect());
        items.chunks(TERMS_AT_ONCE.div_ceil(terms.max(1))).flat_map(each_alone).collect()
    }

    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let size = self.weight_size(bits);
        size.all_rounds(sets.len(), || {
            self.are_identity(sets.iter().map(|set| (*set, Weights::random(size, randomness.fork()))).collect())
        })
    }
}

impl<P: Point> Valued for SumTests<'_, P> {
    type Curve = P::Curve;
    type Value = P;

    fn weight_size(&self, bits: u32) -> WeightSize {
        WeightSize::new(bits, self.backends.wide.order_bits, 1)
    }

    fn suits_elimination(&self, items: &[u32]) -> bool {
        self.claims.weighs_in_order() && items.len() >= FEWEST_TO_ELIMINATE
    }

    fn error(&self, items: &[u32], weights: Weights<P::Curve>) -> Option<P> {
        self.totals(vec![(items, weights)]).pop().filter(|total| !total.is_identity())
    }

    fn error_time(&self, items: &[u32]) -> f64 {
        self.time(1, items.len())
    }

    /// By baby steps and giant steps.
    fn exponent(&self, base: &P, power: &P, most: usize) -> Option<usize> {
        let stride = most.isqrt() + 1;
        let steps = |from: &P, by: usize| {
            let step =
                |count: usize| combination([(1u64.into(), from), (((count * by) as u64).into(), base)].into_iter());
            evaluate::<P>(self.backends, &Vec::from_iter((0..=stride).map(step)))
        };
        let baby_steps: HashMap<P, usize> = steps(power, 1).into_iter().zip(0..stride).collect();
        let mut giant_steps = steps(&P::identity(), stride).into_iter().enumerate().skip(1);
        let found = giant_steps.find_map(|(count, point)| Some(count * stride - baby_steps.get(&point)?));
        found.filter(|multiple| *multiple <= most)
    }
}

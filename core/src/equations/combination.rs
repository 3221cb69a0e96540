//! The randomised check of a set of plain equations: is the product of their random powers 1?
//!
//! An equation's weight moves to its points of G1, and then all pairs with the same point of G2 merge into one.

use super::encoded::IndexPair;
use super::merge::{Factor, G2Point, Merger};
use super::splitting::EquationTests;
use super::weights::WeightSize;
use crate::batch::Randomness;
use crate::coordinates::PointList;
use crate::msm::LinearCombination;
use crate::pairing::{Pair, Witness};

/// Equations with no identity among their points. Their verdicts count only if all the points are members.
pub(super) struct PlainEquations<'a> {
    pub merger: Merger,
    pub g1: &'a PointList,
    pub g2: &'a PointList,
    /// One for each point of G2, or none if those are known to be members.
    pub witnesses: &'a [Witness],
    pub equations: &'a [&'a [IndexPair]],
    pub order_bits: u32,
}

impl<'a> PlainEquations<'a> {
    pub fn pairs(&self, equation: u32) -> Vec<Pair<'a>> {
        let pair = |pair: &IndexPair| Pair {
            g1: self.g1.get(pair.g1 as usize),
            g2: self.g2.get(pair.g2 as usize),
            lines: None,
            witness: self.witnesses.get(pair.g2 as usize),
        };
        self.equations[equation as usize].iter().map(pair).collect()
    }

    /// One factor for each point of G2, in their order. Calls `draw` once for each equation, in order.
    pub fn merge(&self, set: &[u32], mut draw: impl FnMut() -> [i128; 2]) -> Vec<Factor<'a>> {
        let mut terms = Vec::new();
        for &equation in set {
            let weight = draw();
            terms.extend(self.equations[equation as usize].iter().map(|pair| (weight, *pair)));
        }
        terms.sort_by_key(|(_, pair)| pair.g2);
        let factor = |run: &[([i128; 2], IndexPair)]| {
            let sum = run.iter().map(|(weight, pair)| (*weight, self.g1.get(pair.g1 as usize)));
            let index = run[0].1.g2 as usize;
            let q = G2Point { coordinates: self.g2.get(index), lines: None, witness: self.witnesses.get(index) };
            Factor::SumInG1(LinearCombination::of_halves(sum), q)
        };
        terms.chunk_by(|a, b| a.1.g2 == b.1.g2).map(factor).collect()
    }

    /// Once a loop has met an outsider no verdict will count, so the search had best end.
    fn unless_spoiled(&self, count: usize, test: impl FnOnce() -> Vec<bool>) -> Vec<bool> {
        if self.witnesses.iter().any(|witness| witness.is_member() == Some(false)) { vec![true; count] } else { test() }
    }

    /// Whether each set passes every round. A set of true equations always does.
    pub fn check(&self, sets: &[&[u32]], size: WeightSize, randomness: &mut Randomness) -> Vec<bool> {
        size.all_rounds(sets.len(), || {
            self.merger.are_one(sets.iter().map(|set| self.merge(set, || size.draw(randomness))).collect())
        })
    }
}

impl EquationTests for PlainEquations<'_> {
    fn alone_time(&self, equations: &[u32]) -> f64 {
        let pairs = equations.iter().map(|&equation| self.equations[equation as usize].len()).sum();
        self.merger.evaluator.shared_time(equations.len(), pairs)
    }

    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        let size = WeightSize::new(bits, self.order_bits, 1);
        let mut lengths = Vec::new();
        for set in sets {
            let pairs = set.iter().flat_map(|&equation| self.equations[equation as usize]);
            let mut g2: Vec<u32> = pairs.map(|pair| pair.g2).collect();
            g2.sort_unstable();
            lengths.extend(g2.chunk_by(u32::eq).map(<[u32]>::len));
        }
        lengths.sort_unstable();
        let sums =
            lengths.chunk_by(usize::eq).map(|alike| self.merger.g1.time(alike.len(), 2 * alike[0], size.half_bits));
        f64::from(size.rounds) * (sums.sum::<f64>() + self.merger.evaluator.time(sets.len(), lengths.len()))
    }

    fn alone(&self, equations: &[u32], _: u32, _: &mut Randomness) -> Vec<bool> {
        let products = Vec::from_iter(equations.iter().map(|&equation| self.pairs(equation)));
        self.unless_spoiled(products.len(), || self.merger.evaluator.are_one(&products))
    }

    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        self.unless_spoiled(sets.len(), || self.check(sets, WeightSize::new(bits, self.order_bits, 1), randomness))
    }
}

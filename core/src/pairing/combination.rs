//! The randomised check of a set of equations: is the product of their random powers 1?
//!
//! An equation's exponent moves to its points of G1, and then all pairs with the same point of G2 merge into one. The
//! exponent is a + bλ, where τ acts on G1 as λ, which halves the doublings.

use super::Pair;
use super::engine::Points;
use super::machine::Machine;
use super::sift::Trials;
use super::windows::{Batch, Term, best_width};
use crate::membership::random::Randomness;

/// The most terms in one sum, so that threads can share the pairs of one point.
const LONGEST_SUM: usize = 4096;

/// What soundness needs of a check. A round misses a false equation with probability at most 2^(−2·`half_bits`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strength {
    pub rounds: u32,
    /// Of each of a and b.
    pub half_bits: u32,
}

impl Strength {
    /// For a group whose order r has `order_bits` bits.
    pub fn new(bits: u32, order_bits: u32) -> Self {
        // Two exponents that agree mod r differ by an a + bτ whose norm r divides. That norm is below
        // 3 · 2^(2·half_bits) < r, so it is zero: all exponents are distinct.
        let most = ((order_bits - 3) / 2).min(i128::BITS);
        let rounds = bits.div_ceil(2 * most);
        Self { rounds, half_bits: bits.div_ceil(2 * rounds) }
    }

    /// The nanoseconds that one round spends on a sum.
    pub fn sum_time(&self, machine: &Machine, terms: usize) -> f64 {
        best_width(machine.profile(), terms, self.half_bits).1 * machine.profile().nanoseconds
    }
}

/// Equations whose points are all in their subgroups, with no identity among them.
pub(super) struct Combiner<'a> {
    pub machine: &'a Machine,
    pub points: &'a dyn Points,
    /// The index of τ(P) less that of P.
    pub image_offset: u32,
    pub equations: &'a [&'a [Pair]],
    pub order_bits: u32,
}

/// The pairs of one set that share a point of G2.
pub(super) struct Sum {
    pub set: usize,
    pub g2: u32,
    pub terms: Vec<Term>,
}

impl Combiner<'_> {
    /// Longest first. Calls `draw` once for each equation, in order.
    pub fn merge(&self, sets: &[&[u32]], mut draw: impl FnMut() -> [i128; 2]) -> Vec<Sum> {
        let mut sums = Vec::new();
        for (set, members) in sets.iter().enumerate() {
            let mut terms = Vec::new();
            for &equation in *members {
                let scalars = draw();
                let term = |pair: &Pair| (pair.g2, Term { points: [pair.g1, pair.g1 + self.image_offset], scalars });
                terms.extend(self.equations[equation as usize].iter().map(term));
            }
            terms.sort_by_key(|(g2, _)| *g2);
            for run in terms.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(LONGEST_SUM)) {
                sums.push(Sum { set, g2: run[0].0, terms: run.iter().map(|(_, term)| *term).collect() });
            }
        }
        sums.sort_by_key(|sum| std::cmp::Reverse(sum.terms.len()));
        sums
    }

    /// Whether each set passes every round. A set of true equations always does.
    pub fn check(&self, sets: &[&[u32]], strength: Strength, randomness: &mut Randomness) -> Vec<bool> {
        let mut passed = vec![true; sets.len()];
        for _ in 0..strength.rounds {
            let sums = self.merge(sets, || [(); 2].map(|()| randomness.signed(strength.half_bits)));
            let batches = Batch::cut(self.machine.profile(), sums.iter().map(|sum| &*sum.terms), strength.half_bits);
            let (points, vanished) = self.points.sums(&batches);
            let mut products = vec![Vec::new(); sets.len()];
            for (index, sum) in sums.iter().enumerate().filter(|(index, _)| !vanished[*index]) {
                products[sum.set].push(Pair { g1: index as u32, g2: sum.g2 });
            }
            let verdicts = self.machine.are_one(&*points, &products.iter().map(Vec::as_slice).collect::<Vec<_>>());
            passed.iter_mut().enumerate().for_each(|(set, passed)| *passed &= verdicts[set]);
            if !passed.contains(&true) {
                break;
            }
        }
        passed
    }
}

impl Trials for Combiner<'_> {
    fn alone_time(&self, equations: &[u32]) -> f64 {
        let pairs = equations.iter().map(|&equation| self.equations[equation as usize].len()).sum();
        self.machine.shared_time(equations.len(), pairs)
    }

    fn combined_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        let (strength, sums) = (Strength::new(bits, self.order_bits), self.merge(sets, || [0; 2]));
        let merging: f64 = sums.iter().map(|sum| strength.sum_time(self.machine, sum.terms.len())).sum();
        f64::from(strength.rounds) * (merging + self.machine.time(sets.len(), sums.len()))
    }

    fn alone(&self, equations: &[u32]) -> Vec<bool> {
        let products: Vec<_> = equations.iter().map(|&equation| self.equations[equation as usize]).collect();
        self.machine.are_one(self.points, &products)
    }

    fn combined(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        self.check(sets, Strength::new(bits, self.order_bits), randomness)
    }
}

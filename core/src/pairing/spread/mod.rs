//! One product of a few pairings, spread across the lanes, on the curves of embedding degree 12.
//!
//! The loops beside this module give each lane a pairing of its own, which wastes the lanes on the lone product that
//! ends every batch. Here they share the independent multiplications within each step.

mod fp12;
mod lines;

use super::ate::PairingCost;
use super::engine::{Engine, MillerValue, Pair};
use super::final_power::FinalPower;
use super::power::CyclotomicGroup;
use crate::backend::Cpu;
use crate::coordinates::{self, element_words};
use crate::curve::record::{Pairing, Twist};
use crate::curve::{Affine, Record};
use crate::field::circuit::{CrossLane, Fp2Lanes, OnCrossLane};
use crate::field::{Elem, Extension, Field, MAX_LANES, Ring, Small};
use crate::{Curve, PairingAlgorithm};
use fp12::{Fp12, LineValues};
use lines::{LineBlock, LineFormulas, Lines, Step};
use std::sync::Arc;

type Fp2<P> = Extension<P, 2>;
type Value<P> = Fp2Lanes<Elem<P>>;

/// The powers of w in the order of an element's words: the even ones, then the odd ones.
const POWERS_IN_ORDER: [usize; 6] = [0, 2, 4, 1, 3, 5];

// The time of each step in multiplications of eight lanes, as measured on BLS12-381. They affect only speed.
const SQUARING_COST: f64 = 8.0;
/// To find a line, evaluate it and multiply by it.
const LINE_COST: f64 = 11.0;
const PRODUCT_COST: f64 = 11.0;

struct SpreadAte<P: CrossLane> {
    fp12: Fp12<P>,
    line_formulas: LineFormulas<P>,
    xi: Small,
    twist: Twist,
    final_power: FinalPower,
}

impl<P: CrossLane> SpreadAte<P> {
    /// `mirrored` is the point of G1 with its x negated, in every lane.
    fn evaluate(&self, lines: &LineBlock<P>, mirrored: &Affine<P>) -> LineValues<P> {
        let fp2 = &self.fp12.fp2;
        let x = &fp2.mul_prime(&lines.x, &mirrored.x);
        let y = &fp2.mul_prime(&lines.y, &mirrored.y);
        let (first, last) = match self.twist {
            Twist::D => (y, &lines.constant),
            Twist::M => (&lines.constant, y),
        };
        let lanes = |parts| fp2.prime().fp2_lanes(parts);
        [lanes(first), lanes(x), lanes(last), lanes(&fp2.scale(x, self.xi)), lanes(&fp2.scale(last, self.xi))]
    }

    fn import(&self, words: &[u64]) -> Value<P> {
        let mut lanes = [words; POWERS_IN_ORDER.len()];
        for (coefficient, power) in words.chunks_exact(element_words::<Fp2<P>>()).zip(POWERS_IN_ORDER) {
            lanes[power] = coefficient;
        }
        self.fp12.fp2.prime().fp2_lanes(&coordinates::import(&self.fp12.fp2, &lanes, 0))
    }

    fn export(&self, value: &Value<P>) -> Vec<u64> {
        let words = element_words::<Fp2<P>>();
        let mut lanes = vec![0; POWERS_IN_ORDER.len() * words];
        coordinates::export(&self.fp12.fp2, value.parts(), &mut lanes, words, 0);
        POWERS_IN_ORDER.map(|power| &lanes[power * words..][..words]).concat()
    }

    /// The lines of each pair: those of its cache, or new ones, which fill an empty cache.
    fn lines(&self, pairs: &[Pair<'_>]) -> Vec<Arc<Lines<P>>> {
        let mut lines: Vec<_> = pairs.iter().map(|pair| pair.lines?.get()).collect();
        let missing: Vec<usize> = (0..pairs.len()).filter(|&index| lines[index].is_none()).collect();
        for indices in missing.chunks(lines::POINTS) {
            let points: Vec<_> = indices.iter().map(|&index| &pairs[index]).collect();
            for (&index, found) in indices.iter().zip(self.line_formulas.lines(&points)) {
                let found = lines[index].insert(Arc::new(found));
                pairs[index].lines.inspect(|cache| cache.fill(found.clone()));
            }
        }
        lines.into_iter().map(|lines| lines.expect("the missing ones were just computed")).collect()
    }

    fn miller_loop(&self, pairs: &[Pair<'_>]) -> Value<P> {
        let prime = self.fp12.fp2.prime();
        let lines = self.lines(pairs);
        let mirror = |pair: &Pair<'_>| {
            let Affine { x, y } = coordinates::import_points(prime, &[pair.g1]);
            Affine { x: prime.neg(&x), y }
        };
        let mirrored: Vec<_> = pairs.iter().map(mirror).collect();
        let mut product = self.fp12.accumulator(&self.fp12.one());
        let mut values = Vec::with_capacity(pairs.len());
        for (block, steps) in self.line_formulas.steps.chunks(MAX_LANES).enumerate() {
            values.clear();
            values.extend(mirrored.iter().zip(&lines).map(|(mirrored, lines)| self.evaluate(&lines[block], mirrored)));
            for (lane, step) in steps.iter().enumerate() {
                if *step == Step::Double && block + lane > 0 {
                    product.square();
                }
                values.iter().for_each(|lines| product.mul_line(lines, lane));
            }
        }
        product.value()
    }
}

impl<P: CrossLane> Engine for SpreadAte<P> {
    fn lanes(&self) -> usize {
        1
    }

    fn cost(&self, algorithm: PairingAlgorithm) -> PairingCost {
        let steps = &self.line_formulas.steps;
        PairingCost {
            squarings: steps.iter().filter(|step| **step == Step::Double).count() as f64 * SQUARING_COST,
            pair: if algorithm == PairingAlgorithm::Miller { steps.len() as f64 * LINE_COST } else { f64::INFINITY },
            final_power: self.final_power.cost() * PRODUCT_COST,
        }
    }

    fn miller(&self, _: PairingAlgorithm, tracks: &[&[Pair<'_>]]) -> Vec<MillerValue> {
        tracks.iter().map(|pairs| self.export(&self.miller_loop(pairs))).collect()
    }

    fn finish(&self, products: &[Vec<MillerValue>]) -> Vec<Vec<u64>> {
        let fp12 = &self.fp12;
        let finish = |values: &Vec<MillerValue>| {
            let product = values.iter().map(|words| self.import(words)).reduce(|a, b| fp12.mul(&a, &b));
            let cyclotomic = fp12.easy_part(&product.unwrap_or_else(|| fp12.one()));
            self.export(&self.final_power.hard_part(fp12, &cyclotomic))
        };
        products.iter().map(finish).collect()
    }

    fn multiply(&self, left: &[u64], right: &[u64]) -> Vec<u64> {
        self.export(&self.fp12.mul(&self.import(left), &self.import(right)))
    }

    fn line_cache_bytes(&self) -> usize {
        self.line_formulas.steps.len().div_ceil(MAX_LANES) * size_of::<LineBlock<P>>()
    }
}

/// `None` unless the curve has embedding degree 12 and a b that circuits can multiply by, and the back end can cross
/// lanes.
pub(crate) fn build_spread_engine(curve: Curve, cpu: Cpu) -> Option<Box<dyn Engine>> {
    let record = Some(curve.record()).filter(|record| record.b.len() == 1)?;
    cpu.on_cross_lane(record, Build(record, record.pairing.as_ref()?))
}

struct Build(&'static Record, &'static Pairing);

impl OnCrossLane for Build {
    type Output = Box<dyn Engine>;

    fn run<P: CrossLane>(self, prime: P) -> Box<dyn Engine> {
        let Self(record, pairing) = self;
        let fp2 = Fp2::new(prime, Small::integer(pairing.non_residue));
        Box::new(SpreadAte {
            fp12: Fp12::new(fp2.clone(), pairing.xi, pairing.twist),
            line_formulas: LineFormulas::new(fp2, record, pairing),
            xi: pairing.xi,
            twist: pairing.twist,
            final_power: FinalPower::new(pairing.formula.hard_part, &record.seed(), false),
        })
    }
}

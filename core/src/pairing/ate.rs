//! The optimal ate pairing of one curve, on decoded points of order r.

use super::affine;
use super::final_power::FinalPower;
use super::lines::{Line, RunningPoint};
use crate::curve::record::{Formula, Pairing, Twist};
use crate::curve::{Affine, Cyclotomic, Digits, HalfField, Law, TwistElem, Weierstrass, evaluate};
use crate::field::{Cost, Elem, Extension, Field, Mask, PrimeElem, Ring, Small};
use crate::{Curve, PairingAlgorithm};
use std::sync::Arc;

/// An element of the field of degree k.
pub(super) type Fpk<H> = [Elem<H>; 2];

pub(super) struct Ate<H: HalfField> {
    pub g1: Weierstrass<H::Prime>,
    pub g2: Weierstrass<H::Twist>,
    pub gt: Cyclotomic<H>,
    pub twist: Twist,
    /// The a of the curve over Fp.
    pub a: i32,
    /// Of the twist.
    pub thrice_b: TwistElem<H>,
    pub formula: &'static Formula,
    pub length: Digits,
    pub final_power: FinalPower,
}

/// One pair in each lane, with its place in the Miller loop.
pub(super) struct PairState<H: HalfField> {
    /// P with its x negated, as lines want it.
    pub mirrored: Affine<H::Prime>,
    pub q: Affine<H::Twist>,
    /// What a digit of 1 adds, and of −1. A negative length starts from −Q, and so needs no inversion afterwards.
    pub signed: [Affine<H::Twist>; 2],
    pub running: RunningPoint<H::Twist>,
    /// The other lanes hold some valid pair, and count for 1.
    pub live: Mask,
    pub lines: LineSource<H>,
}

/// Where the projective loop on a sextic twist gets a pair's lines, which depend on Q alone.
pub(super) enum LineSource<H: HalfField> {
    Computed,
    /// Computed, and kept in order.
    Recorded(Vec<Line<H::Twist>>),
    /// From a recording, of which so many are used. The running point stays where it began.
    Replayed {
        lines: Arc<Vec<MonicLine<H>>>,
        used: usize,
        scales: Scales<H>,
    },
}

/// The slope and the constant of a line whose coefficient of y is 1.
pub(super) type MonicLine<H> = [TwistElem<H>; 2];
/// −x/y and 1/y of P, by which the terms of a [`MonicLine`] are multiplied.
pub(super) type Scales<H> = [PrimeElem<H>; 2];

impl<H: HalfField> PairState<H> {
    #[inline(never)]
    pub fn new(ate: &Ate<H>, p: &Affine<H::Prime>, q: &Affine<H::Twist>, live: Mask) -> Self {
        let signed = if ate.length.negative { [ate.g2.negate(q), *q] } else { [*q, ate.g2.negate(q)] };
        let running = RunningPoint::at(&ate.g2.field, &signed[0]);
        Self {
            mirrored: Affine { x: ate.g1.field.neg(&p.x), y: p.y },
            q: *q,
            signed,
            running,
            live,
            lines: LineSource::Computed,
        }
    }
}

/// In prime-field multiplications.
pub(crate) struct PairingCost {
    /// What the pairs of one loop share.
    pub squarings: f64,
    pub pair: f64,
    pub final_power: f64,
}

impl<H: HalfField> Ate<H> {
    #[inline(never)]
    pub fn new(field: H::Twist, curve: Curve, pairing: &'static Pairing) -> Self {
        let record = curve.record();
        let formula = &pairing.formula;
        let g2 = Weierstrass::twist(field.clone(), record, pairing);
        Self {
            g1: Weierstrass::base(field.prime().clone(), record),
            thrice_b: field.scale(&g2.b, Small::integer(3)),
            g2,
            gt: Cyclotomic::new(field, pairing.xi),
            twist: pairing.twist,
            a: record.a,
            formula,
            length: Digits::new(&evaluate(formula.length, &record.seed())),
            final_power: FinalPower::new(formula.hard_part, &record.seed(), H::TWIST_DEGREE == 6),
        }
    }

    /// In each lane, the product of the pairings of all the pairs, short of the final exponentiation.
    pub fn miller_loop(&self, algorithm: PairingAlgorithm, states: &mut [PairState<H>]) -> Fpk<H> {
        if const { H::TWIST_DEGREE == 6 } {
            let mut value = match algorithm {
                PairingAlgorithm::Miller if states.len() >= affine::FEWEST_PAIRS => self.affine_loop(states),
                PairingAlgorithm::Miller => self.sextic_loop(states),
                PairingAlgorithm::EllipticNet => self.nets(states),
            };
            self.close(&mut value, states);
            value
        } else {
            self.quadratic_loops(states)
        }
    }

    pub fn count_multiplications(&self, algorithm: PairingAlgorithm) -> PairingCost {
        // What a tower's additions and calls come to, over its multiplications.
        let overhead = if self.g2.field.is_fused() { 1.3 } else { 1.9 };
        let product = overhead * <Extension<H, 2>>::MUL_COST;
        let doublings = self.length.tail.len() as f64;
        let additions = self.length.additions() as f64;
        let (squaring, line) = match algorithm {
            _ if H::TWIST_DEGREE == 2 => (1.7, 5.0),
            PairingAlgorithm::Miller => (0.75, 1.25),
            PairingAlgorithm::EllipticNet => (0.0, 4.8),
        };
        PairingCost {
            squarings: doublings * squaring * product,
            pair: (doublings + additions + self.formula.closing.len() as f64) * line * product,
            final_power: self.final_power.cost() * product,
        }
    }
}

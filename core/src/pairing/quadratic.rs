//! The half-length Miller loops of the BW10 and BW14 curves: Algorithm 2 of Dai, He, Peng, Yang and Zhao, "Revisiting
//! Pairing-friendly Curves with Embedding Degrees 10 and 14".
//!
//! The first loop computes f_z(P) and also evaluates each line at τ̂(P). The second multiplies those values together
//! while it raises a conjugate of f_z(P) to the z. Unlike the paper's, it takes either sign of z, and many pairs: one
//! stored product a step serves them all.

use super::ate::{Ate, Fpk, PairState};
use super::lines::Line;
use crate::curve::record::Twist;
use crate::curve::{Affine, HalfField, Law};
use crate::field::{Field, Ring, Small};

impl<H: HalfField> Ate<H> {
    #[inline(never)]
    pub(super) fn quadratic_loops(&self, states: &mut [PairState<H>]) -> Fpk<H> {
        let f = &self.gt.field;
        let mut first = None;
        let mut at_dual = vec![None; self.length.tail.len()];
        for (&digit, at_dual) in self.length.tail.iter().zip(&mut at_dual) {
            if let Some(first) = &mut first {
                *first = f.square(first);
            }
            for state in states.iter_mut() {
                // τ̂ is the inverse of τ, whose order is 3 or 4.
                let dual = self.g1.endomorphism(&state.mirrored, if self.a == 0 { 2 } else { 3 });
                for term in &[0, digit][..1 + usize::from(digit != 0)] {
                    let line = self.step(state, *term);
                    self.times_dense_line(&mut first, &line, &state.mirrored);
                    self.times_dense_line(at_dual, &line, &dual);
                }
            }
        }
        let Some(first) = &first else { return f.one() };

        let twisted = self.gt.frobenius(first, self.formula.twisting);
        let signed = [&twisted, &f.conjugate(&twisted, 1)];
        let factor = |digit: i8| signed[usize::from((digit < 0) != self.length.negative)];
        let mut value = *factor(1);
        for (&digit, lines) in self.length.tail.iter().zip(at_dual.iter().flatten()) {
            value = f.mul(&f.square(&value), lines);
            if digit != 0 {
                value = f.mul(&value, factor(digit));
            }
        }
        if let Some(power) = self.formula.level_line
            && let Some(lines) = &self.level_lines(states)
        {
            value = f.mul(&f.mul(&value, first), &self.gt.frobenius(lines, power));
        }
        value
    }

    /// Doubles the running point if `term` is 0, and otherwise adds that multiple of the pair's ±Q.
    #[inline(never)]
    fn step(&self, state: &mut PairState<H>, term: i8) -> Line<H::Twist> {
        let q = &self.g2.field;
        let point = &state.signed[usize::from(term < 0)];
        let mut line = match (self.a, term) {
            (0, 0) => state.running.double_jacobian(q),
            (0, _) => state.running.add_jacobian(q, point),
            (a, 0) => state.running.double_weighted(q, a),
            _ => state.running.add_weighted(q, point),
        };
        line.confine(q, state.live);
        line
    }

    /// The product of the horizontal lines through each Q.
    #[inline(never)]
    fn level_lines(&self, states: &[PairState<H>]) -> Option<Fpk<H>> {
        let q = &self.g2.field;
        let mut product = None;
        for state in states {
            let mut line = Line { y: q.one(), x: q.zero(), constant: q.neg(&state.q.y) };
            line.confine(q, state.live);
            self.times_dense_line(&mut product, &line, &state.mirrored);
        }
        product
    }

    /// Multiplies `product`, where `None` is 1, by the line at a mirrored point of G1.
    #[inline(never)]
    fn times_dense_line(&self, product: &mut Option<Fpk<H>>, line: &Line<H::Twist>, at: &Affine<H::Prime>) {
        let q = &self.g2.field;
        let xi = Small::GENERATOR;
        let x = q.mul_prime(&line.x, &at.x);
        let y = q.mul_prime(&line.y, &at.y);
        let halves = match self.twist {
            Twist::D => [y, q.add_scaled(&x, &line.constant, xi)],
            Twist::M => [q.add_scaled(&line.constant, &x, xi), q.scale(&y, xi)],
        };
        let value = [H::from_parts(|_| halves[0]), H::from_parts(|_| halves[1])];
        match product {
            Some(product) => *product = self.gt.field.mul(product, &value),
            None => *product = Some(value),
        }
    }
}

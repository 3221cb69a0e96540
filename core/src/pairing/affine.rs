//! Miller's loop on a sextic twist for many pairs at once, in affine coordinates.
//!
//! The pairs share one inversion a step, which makes a step no dearer than a projective one. The gain is in the lines:
//! divided by the y of P they have a coefficient 1, and so a third fewer products. As in [`lines`](super::lines), no
//! step is exceptional for points of order r.

use super::ate::{Ate, Fpk, PairState, Scales};
use super::lines::RunningPoint;
use crate::curve::record::Twist;
use crate::curve::{Affine, HalfField, TwistElem};
use crate::field::{Field, LazyReduction, Mask, Packing, Product, Ring};
use std::mem::swap;

/// With fewer, the inversions cost more than the lines save.
pub(super) const FEWEST_PAIRS: usize = 6;

struct AffineState<'a, H: HalfField> {
    state: &'a mut PairState<H>,
    running: Affine<H::Twist>,
    /// They are zero outside the live lanes, which leaves lines that count for 1.
    scales: Scales<H>,
    /// The lanes in which a step has divided by zero. They end with Z = 0, as they would in projective coordinates.
    exceptional: Mask,
}

impl<H: HalfField> Ate<H> {
    #[inline(never)]
    pub(super) fn affine_loop(&self, states: &mut [PairState<H>]) -> Fpk<H> {
        let p = &self.g1.field;
        // The value, and room for the next: each line then needs no copy of it.
        let mut room = [self.gt.field.one(); 2];
        let mut values = room.each_mut();
        let mut inverses: Vec<_> =
            states.iter().map(|state| p.select(state.live, &state.mirrored.y, &p.zero())).collect();
        p.invert_all(&mut inverses);
        let mut affine_states = Vec::with_capacity(states.len());
        let mut runs = Vec::with_capacity(states.len());
        for (state, inverse) in states.iter_mut().zip(&inverses) {
            affine_states.push(AffineState {
                running: state.signed[0],
                scales: [p.mul(&state.mirrored.x, inverse), *inverse],
                exceptional: 0,
                state,
            });
        }
        for (step, &digit) in self.length.tail.iter().enumerate() {
            if step > 0 {
                *values[0] = self.gt.field.square(values[0]);
            }
            for term in &[0, digit][..1 + usize::from(digit != 0)] {
                self.affine_steps(&mut values, &mut affine_states, *term, &mut runs);
            }
        }
        let q = &self.g2.field;
        for AffineState { state, running, exceptional, .. } in &mut affine_states {
            state.running = RunningPoint { x: running.x, y: running.y, z: q.select(*exceptional, &q.zero(), &q.one()) };
        }
        *values[0]
    }

    /// Doubles each running point if `term` is 0, and otherwise adds that multiple of its base.
    #[inline(never)]
    fn affine_steps(
        &self,
        [value, spare]: &mut [&mut Fpk<H>; 2],
        affine_states: &mut [AffineState<'_, H>],
        term: i8,
        runs: &mut Vec<TwistElem<H>>,
    ) {
        let q = &self.g2.field;
        let side = usize::from(term < 0);
        runs.clear();
        for AffineState { state, running, .. } in affine_states.iter() {
            runs.push(if term == 0 { q.double(&running.y) } else { q.sub(&state.signed[side].x, &running.x) });
        }
        q.invert_all(runs);
        for (AffineState { state, running: Affine { x, y }, scales, exceptional }, inverse) in
            affine_states.iter_mut().zip(runs.iter())
        {
            *exceptional |= q.is_zero(inverse);
            let (slope, other_x) = if term == 0 {
                let xx = q.square(x);
                (q.mul(&q.add(&q.double(&xx), &xx), inverse), &*x)
            } else {
                (q.mul(&q.sub(&state.signed[side].y, y), inverse), &state.signed[side].x)
            };
            let constant = q.sub(&q.mul(&slope, x), y);
            *x = q.sub_both(&q.square(&slope), x, other_x);
            *y = q.sub(&constant, &q.mul(&slope, x));
            self.times_monic_line(spare, value, &q.mul_prime(&slope, &scales[0]), &q.mul_prime(&constant, &scales[1]));
            swap(value, spare);
        }
    }

    /// `old` times 1 + xw + cw³ on a D twist, and times c + xw² + w³ on an M twist, where w⁶ = ξ. Multiplying two lines
    /// together first has fewer products, but in lanes its double-width sums cost more than that saves.
    #[inline(never)]
    fn times_monic_line(&self, value: &mut Fpk<H>, old: &Fpk<H>, x: &TwistElem<H>, c: &TwistElem<H>) {
        let q = &self.g2.field;
        let xi = self.gt.xi;
        let x = [x, &q.scale(x, xi)];
        let c = [c, &q.scale(c, xi)];
        // The coefficient of w^(power − shift), and whether that wraps around.
        let below = |power: usize, shift: usize| {
            let from = (power + 6 - shift) % 6;
            (&H::parts(&old[from % 2])[from / 2], usize::from(power < shift))
        };
        for power in 0..6 {
            let [with_one, with_x, with_c] = match self.twist {
                Twist::D => [0, 1, 3],
                Twist::M => [3, 2, 0],
            }
            .map(|shift| below(power, shift));
            let rest = q.dot(&[Product::of(with_x.0, x[with_x.1]), Product::of(with_c.0, c[with_c.1])]);
            H::parts_mut(&mut value[power % 2])[power / 2] =
                if with_one.1 == 1 { q.add_scaled(&rest, with_one.0, xi) } else { q.add(&rest, with_one.0) };
        }
    }
}

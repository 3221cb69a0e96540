//! Miller's loop on a sextic twist: BN, BLS12 and KSS18. All pairs share its squarings.

use super::ate::{Ate, Fpk, LineSource, PairState};
use super::lines::{Line, RunningPoint};
use crate::curve::record::{Closing, Twist};
use crate::curve::{HalfField, Law, TwistElem};
use crate::field::{Field, LazyReduction, Ring, Small};

/// (a₀ + a₁v + a₂v²)(b₀ + b₁v) with v³ = ξ, in five products.
#[inline(never)]
fn times_linear<Q: Field>(q: &Q, xi: Small, a: &[Q::Elem], b0: &Q::Elem, b1: &Q::Elem) -> [Q::Wide; 3] {
    let low = q.mul_wide(&a[0], b0);
    let high = q.mul_wide(&a[1], b1);
    [
        q.add_scaled_wide(&low, &q.mul_wide(&a[2], b1), xi),
        q.sub_wide(&q.mul_wide(&q.add(&a[0], &a[1]), &q.add(b0, b1)), &q.add_wide(&low, &high)),
        q.add_wide(&high, &q.mul_wide(&a[2], b0)),
    ]
}

impl<H: HalfField> Ate<H> {
    #[inline(never)]
    pub(super) fn sextic_loop(&self, states: &mut [PairState<H>]) -> Fpk<H> {
        let q = &self.g2.field;
        let mut value = self.gt.field.one();
        for (step, &digit) in self.length.tail.iter().enumerate() {
            if step > 0 {
                value = self.gt.field.square(&value);
            }
            for state in states.iter_mut() {
                self.times_next_line(&mut value, state, |state| state.running.double_homogeneous(q, &self.thrice_b));
                if digit != 0 {
                    let side = usize::from(digit < 0);
                    self.times_next_line(&mut value, state, |it| it.running.add_homogeneous(q, &it.signed[side]));
                }
            }
        }
        value
    }

    /// Multiplies in the lines that follow the loop.
    #[inline(never)]
    pub(super) fn close(&self, value: &mut Fpk<H>, states: &mut [PairState<H>]) {
        let curve = &self.g2;
        let q = &self.g2.field;
        for state in states {
            for closing in self.formula.closing {
                let (Closing::Add(power) | Closing::Subtract(power) | Closing::Double(power)) = *closing;
                let image = curve.endomorphism(&state.q, power);
                self.times_next_line(value, state, |state| match closing {
                    Closing::Add(_) => state.running.add_homogeneous(q, &image),
                    Closing::Subtract(_) => state.running.add_homogeneous(q, &curve.negate(&image)),
                    Closing::Double(_) => {
                        state.running = RunningPoint::at(q, &image);
                        state.running.double_homogeneous(q, &self.thrice_b)
                    }
                });
            }
        }
    }

    /// Multiplies by the line of the next step, which `step` would take.
    #[inline(always)]
    fn times_next_line(
        &self,
        value: &mut Fpk<H>,
        state: &mut PairState<H>,
        step: impl FnOnce(&mut PairState<H>) -> Line<H::Twist>,
    ) {
        let q = &self.g2.field;
        if const { H::LANES == 1 }
            && let LineSource::Replayed { lines, used, scales } = &mut state.lines
        {
            let [slope, constant] = &lines[*used];
            *used += 1;
            return self.times_monic_halves(value, &q.mul_prime(slope, &scales[0]), &q.mul_prime(constant, &scales[1]));
        }
        let mut line = step(state);
        if const { H::LANES == 1 }
            && let LineSource::Recorded(lines) = &mut state.lines
        {
            lines.push(line.clone());
        }
        self.times_line(value, &mut line, state);
    }

    /// Multiplies by 1 + xw + cw³ on a D twist, and by c + xw² + w³ on an M twist, in 10 products and 6 reductions.
    #[inline(never)]
    fn times_monic_halves(&self, value: &mut Fpk<H>, x: &TwistElem<H>, c: &TwistElem<H>) {
        let q = &self.g2.field;
        let xi = self.gt.xi;
        let [low, high] = if matches!(self.twist, Twist::D) { [x, c] } else { [c, x] };
        let of_even = times_linear(q, xi, H::parts(&value[0]), low, high);
        let of_odd = times_linear(q, xi, H::parts(&value[1]), low, high);
        match self.twist {
            Twist::D => {
                for (i, part) in H::parts_mut(&mut value[0]).iter_mut().enumerate() {
                    let term = q.reduce(&of_odd[(i + 2) % 3]);
                    *part = if i == 0 { q.add_scaled(part, &term, xi) } else { q.add(part, &term) };
                }
                for (part, term) in H::parts_mut(&mut value[1]).iter_mut().zip(&of_even) {
                    *part = q.add(part, &q.reduce(term));
                }
            }
            Twist::M => {
                // A product, plus one half of the value times v^shift.
                let plus_shifted = |product: &[_; 3], half, shift: usize| {
                    H::from_parts(|i| {
                        let (own, term) = (q.reduce(&product[i]), &H::parts(half)[(i + 3 - shift) % 3]);
                        if i < shift { q.add_scaled(&own, term, xi) } else { q.add(&own, term) }
                    })
                };
                *value = [plus_shifted(&of_even, &value[1], 2), plus_shifted(&of_odd, &value[0], 1)];
            }
        }
    }

    /// Multiplies by the line at P, in 13 products and 6 reductions of Fq. With its terms y, x and c, that is
    /// y + xw + cw³ on a D twist and c + xw² + yw³ on an M twist.
    #[inline(never)]
    fn times_line(&self, value: &mut Fpk<H>, line: &mut Line<H::Twist>, state: &PairState<H>) {
        let q = &self.g2.field;
        let xi = self.gt.xi;
        line.confine(q, state.live);
        let x = &q.mul_prime(&line.x, &state.mirrored.x);
        let y = &q.mul_prime(&line.y, &state.mirrored.y);
        let c = &line.constant;
        let sum = self.gt.field.base().add(&value[0], &value[1]);
        let x_plus_y = &q.add(x, y);
        let even = H::parts(&value[0]);
        let odd = H::parts(&value[1]);
        let sum = H::parts(&sum);
        // One half of the value meets two terms of the line, and the other half meets y alone.
        let (dense, mixed, other) = match self.twist {
            Twist::D => (times_linear(q, xi, odd, x, c), times_linear(q, xi, sum, x_plus_y, c), even),
            Twist::M => (times_linear(q, xi, even, c, x), times_linear(q, xi, sum, c, x_plus_y), odd),
        };
        let thin = [q.mul_wide(&other[0], y), q.mul_wide(&other[1], y), q.mul_wide(&other[2], y)];
        let crossed = |i: usize| q.sub_wide(&mixed[i], &dense[i]);
        match self.twist {
            Twist::D => {
                value[0] = H::from_parts(|i| match i {
                    0 => q.reduce(&q.add_scaled_wide(&thin[0], &dense[2], xi)),
                    _ => q.reduce(&q.add_wide(&thin[i], &dense[i - 1])),
                });
                value[1] = H::from_parts(|i| q.reduce(&q.sub_wide(&crossed(i), &thin[i])));
            }
            Twist::M => {
                value[0] = H::from_parts(|i| match i {
                    2 => q.reduce(&q.add_wide(&dense[2], &thin[0])),
                    _ => q.reduce(&q.add_scaled_wide(&dense[i], &thin[i + 1], xi)),
                });
                value[1] = H::from_parts(|i| match i {
                    0 => q.reduce(&q.add_scaled_wide(&crossed(0), &thin[2], xi.times(-1))),
                    _ => q.reduce(&q.sub_wide(&crossed(i), &thin[i - 1])),
                });
            }
        }
    }
}

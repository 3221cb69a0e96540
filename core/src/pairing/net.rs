//! The Miller function from an elliptic net of rank two on the twist: Cai, Hu and Zhao, "The Elliptic Net Algorithm
//! Revisited".
//!
//! The second vector is W(i−1, 1), W(i, 1) and W(i+1, 1). The first lies in Fq, as do the factors by which its steps
//! rescale it, so the final exponentiation removes them all and W(n, 1) alone stands for f_n.

use super::ate::{Ate, Fpk, PairState};
use super::lines::RunningPoint;
use crate::curve::net::{Column, Net};
use crate::curve::record::Twist;
use crate::curve::{HalfField, TwistElem};
use crate::field::{Field, Packing, Ring};

/// The inverses of the constants that the recurrence divides by.
struct Divisors<H: HalfField> {
    /// Of W(−1, 1), which lies in the half field.
    near: H::Elem,
    /// Of W(2, 1) and −W(2, −1), for the digits −1 and 1.
    far: [Fpk<H>; 2],
}

impl<H: HalfField> Ate<H> {
    /// Leaves each running point where Miller's loop would.
    #[inline(never)]
    pub(super) fn nets(&self, states: &mut [PairState<H>]) -> Fpk<H> {
        let f = &self.gt.field;
        let q = &self.g2.field;
        let mut value = f.one();
        let mut second = vec![f.one(); 3];
        for state in states {
            crate::checkpoint::poll();
            let mut first = Net::new(&self.g2, &state.signed[0]);
            let divisors = self.start(state, &mut second);
            for &digit in &self.length.tail {
                self.step_second(&mut second, first.step(digit), digit, &divisors);
            }
            value = f.select(state.live, &f.mul(&value, &second[1]), &value);
            let end = first.multiple();
            state.running = RunningPoint { x: q.mul(&end.x, &end.z), y: end.y, z: q.mul(&q.square(&end.z), &end.z) };
        }
        value
    }

    /// coefficient · w^power, for a power below 6.
    #[inline(never)]
    fn monomial(&self, coefficient: &TwistElem<H>, power: usize) -> Fpk<H> {
        let mut value = self.gt.field.zero();
        value[power % 2] = H::from_parts(|i| if i == power / 2 { *coefficient } else { self.g2.field.zero() });
        value
    }

    /// Centres the second vector on 1, for the pair's ±Q = (x₁, y₁) and the image (x₂, y₂) of P on the twist.
    #[inline(never)]
    fn start(&self, state: &PairState<H>, second: &mut [Fpk<H>]) -> Divisors<H> {
        let f = &self.gt.field;
        let half = self.gt.field.base();
        let q = &self.g2.field;
        let (scale, power_of_x) = match self.twist {
            Twist::M => (q.one(), 2),
            Twist::D => (q.invert(&q.scale(&q.one(), self.gt.xi)), 4),
        };
        let x2 = self.monomial(&q.neg(&q.mul_prime(&scale, &state.mirrored.x)), power_of_x)[0];
        let y2 = self.monomial(&q.mul_prime(&scale, &state.mirrored.y), 3)[1];
        let x1 = self.monomial(&state.signed[0].x, 0)[0];
        let y1 = self.monomial(&state.signed[0].y, 0)[0];

        let run = half.sub(&x1, &x2);
        let sum = half.add(&half.double(&x1), &x2);
        let near = half.invert(&run);
        let slope_squared = f.square(&[half.mul(&y1, &near), half.neg(&half.mul(&y2, &near))]);
        second[..2].fill(f.one());
        second[2] = [half.sub(&sum, &slope_squared[0]), half.neg(&slope_squared[1])];
        // −W(2, −1) is the conjugate of W(2, 1), times (x₁ − x₂)².
        let inverse = f.invert(&second[2]);
        let near_squared = half.square(&near);
        let opposite = [half.mul(&inverse[0], &near_squared), half.neg(&half.mul(&inverse[1], &near_squared))];
        Divisors { near, far: [inverse, opposite] }
    }

    #[inline(never)]
    fn step_second(&self, second: &mut [Fpk<H>], columns: &[Column<H::Twist>], digit: i8, divisors: &Divisors<H>) {
        let f = &self.gt.field;
        let half = self.gt.field.base();
        let q = &self.g2.field;
        let square = f.square(&second[1]);
        let neighbours = f.mul(&second[0], &second[2]);
        // The recurrence is linear over Fq, so each coefficient is a column of its own.
        let mut own = Vec::with_capacity(6);
        for i in 0..6 {
            own.push(Column::new(q, &H::parts(&square[i / 3])[i % 3], &H::parts(&neighbours[i / 3])[i % 3]));
        }
        for (j, term) in second.iter_mut().enumerate() {
            let column = j + (digit + 1) as usize;
            for (parity, part) in term.iter_mut().enumerate() {
                *part = H::from_parts(|i| columns[column].minor(q, &own[3 * parity + i]));
                if column == 3 {
                    *part = half.mul(part, &divisors.near);
                }
            }
            if column.is_multiple_of(4) {
                *term = f.mul(term, &divisors.far[column / 4]);
            }
        }
    }
}

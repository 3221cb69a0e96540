//! The steps of a Miller loop that keeps its verticals, whether its lines are stored or evaluated at once.
//!
//! It builds g_m, with divisor m(P) + (−mP) − (m+1)(O), as a numerator and a denominator. In a quadrupling it is the
//! denominator's line that is squared; the paper's Table 3 prints the reverse.

use crate::curve::Digits;
use num_bigint::{BigInt, BigUint};

pub(super) const NUMERATOR: usize = 0;
pub(super) const DENOMINATOR: usize = 1;

/// The second point of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Through {
    Itself,
    Base,
    MinusBase,
}

/// A fraction of monic functions, built from multiples of a base point P.
pub(super) trait Walker {
    type Point: Copy;

    fn base(&self) -> Self::Point;
    fn negate(&self, point: &Self::Point) -> Self::Point;
    /// Multiplies `side` by the line through the two points, and returns their sum.
    fn line(&mut self, side: usize, point: &Self::Point, through: Through) -> Self::Point;
    fn vertical(&mut self, side: usize, at: &Self::Point);
    /// Squares both sides.
    fn square(&mut self);
}

pub(super) struct Schedule {
    digits: Vec<i8>,
    ending: Ending,
}

enum Ending {
    None,
    /// An order of 2m ends in T = mP of order 2, whose tangent is its vertical.
    OrderTwo,
    /// f_m is g_m over the vertical at mP.
    Vertical,
}

impl Schedule {
    /// For f_order = g_(order − 1), at a point of that order.
    pub fn to_order(order: &BigUint) -> Self {
        let mut digits = Digits::non_adjacent(&BigInt::from(order - 1u32)).tail;
        let ending = if digits.pop_if(|last| *last == -1).is_some() { Ending::OrderTwo } else { Ending::None };
        Self { digits, ending }
    }

    /// For f_m, with divisor m(P) − (mP) − (m−1)(O), at a point of an order far above m.
    pub fn to_multiple(m: &BigUint) -> Self {
        Self { digits: Digits::non_adjacent(&m.clone().into()).tail, ending: Ending::Vertical }
    }

    pub fn run(&self, walk: &mut impl Walker) {
        let base = walk.base();
        walk.vertical(NUMERATOR, &base);
        let mut t = base;
        let mut digits = self.digits.iter();
        while let Some(digit) = digits.next() {
            // Square and divide by the tangent at −T. The vertical at U = 2T is still owed.
            walk.square();
            let minus_u = walk.line(DENOMINATOR, &walk.negate(&t), Through::Itself);
            let u = walk.negate(&minus_u);
            t = match digit {
                1 => walk.line(NUMERATOR, &u, Through::Base),
                -1 => {
                    walk.vertical(DENOMINATOR, &base);
                    walk.line(NUMERATOR, &u, Through::MinusBase)
                }
                _ => match digits.next() {
                    None => {
                        walk.vertical(NUMERATOR, &u);
                        u
                    }
                    Some(&next) => double_again(walk, &u, next),
                },
            };
        }
        if matches!(self.ending, Ending::OrderTwo) {
            walk.square();
        }
        if !matches!(self.ending, Ending::None) {
            walk.vertical(DENOMINATOR, &t);
        }
    }
}

/// The second of two doublings, which together need no vertical, and its digit.
fn double_again<W: Walker>(walk: &mut W, u: &W::Point, digit: i8) -> W::Point {
    walk.square();
    let v = walk.line(NUMERATOR, u, Through::Itself);
    match digit {
        1 => {
            walk.vertical(DENOMINATOR, &v);
            walk.line(NUMERATOR, &v, Through::Base)
        }
        -1 => {
            let opposite = walk.line(DENOMINATOR, &walk.negate(&v), Through::Base);
            walk.vertical(NUMERATOR, &opposite);
            walk.negate(&opposite)
        }
        _ => v,
    }
}

//! The Miller function of a fixed torsion point, as a list of lines.

use super::schedule::{DENOMINATOR, NUMERATOR, Schedule, Through, Walker};
use crate::curve::{Affine, Law, Weierstrass};
use crate::field::{Prime, Small};
use num_bigint::BigUint;

/// What happens to one side of the fraction.
enum Step<P: Prime> {
    Square,
    /// Times x − x₀.
    Vertical(P::Elem),
    /// Times y − slope·x − intercept.
    Line {
        slope: P::Elem,
        intercept: P::Elem,
    },
}

pub(crate) struct MillerLines<P: Prime> {
    steps: Vec<(usize, Step<P>)>,
}

/// Affine arithmetic on multiples of the torsion point, none of which is at infinity or doubled at y = 0.
struct Walk<'a, P: Prime> {
    curve: &'a Weierstrass<P>,
    base: Affine<P>,
    steps: Vec<(usize, Step<P>)>,
}

impl<P: Prime> Walk<'_, P> {
    /// The slope through two points, and their sum.
    fn chord(&self, a: &Affine<P>, b: &Affine<P>) -> (P::Elem, Affine<P>) {
        let f = &self.curve.field;
        let (rise, run) = match f.equal(&a.x, &b.x) {
            0 => (f.sub(&b.y, &a.y), f.sub(&b.x, &a.x)),
            _ => (f.add_scaled(&self.curve.a.unwrap_or(f.zero()), &f.square(&a.x), Small::integer(3)), f.double(&a.y)),
        };
        let slope = f.mul(&rise, &f.invert(&run));
        let x = f.sub(&f.square(&slope), &f.add(&a.x, &b.x));
        (slope, Affine { x, y: f.sub(&f.mul(&slope, &f.sub(&a.x, &x)), &a.y) })
    }
}

impl<P: Prime> Walker for Walk<'_, P> {
    type Point = Affine<P>;

    fn base(&self) -> Affine<P> {
        self.base
    }

    fn negate(&self, point: &Affine<P>) -> Affine<P> {
        self.curve.negate(point)
    }

    fn line(&mut self, side: usize, a: &Affine<P>, through: Through) -> Affine<P> {
        let b = match through {
            Through::Itself => *a,
            Through::Base => self.base,
            Through::MinusBase => self.negate(&self.base),
        };
        let f = &self.curve.field;
        let (slope, sum) = self.chord(a, &b);
        self.steps.push((side, Step::Line { slope, intercept: f.sub(&a.y, &f.mul(&slope, &a.x)) }));
        sum
    }

    fn vertical(&mut self, side: usize, at: &Affine<P>) {
        self.steps.push((side, Step::Vertical(at.x)));
    }

    fn square(&mut self) {
        self.steps.extend([(NUMERATOR, Step::Square), (DENOMINATOR, Step::Square)]);
    }
}

impl<P: Prime> MillerLines<P> {
    /// For a point of the given order.
    pub fn new(curve: &Weierstrass<P>, point: &Affine<P>, order: &BigUint) -> Self {
        Self::following(curve, point, &Schedule::to_order(order))
    }

    pub(super) fn following(curve: &Weierstrass<P>, point: &Affine<P>, schedule: &Schedule) -> Self {
        let mut walk = Walk { curve, base: *point, steps: Vec::new() };
        schedule.run(&mut walk);
        Self { steps: walk.steps }
    }

    /// In multiplications.
    pub fn cost_at_one_point(&self) -> usize {
        self.steps.iter().map(|(_, step)| if matches!(step, Step::Line { .. }) { 2 } else { 1 }).sum()
    }

    /// Of `evaluate`.
    pub fn cost(&self) -> usize {
        1 + 2 * self.cost_at_one_point()
    }

    /// [numerator, denominator] at R, then at τ²R, on a curve with a = 0.
    pub fn evaluate(&self, curve: &Weierstrass<P>, r: &Affine<P>) -> [[P::Elem; 2]; 2] {
        self.evaluate_at(&curve.field, &[r.x, curve.endomorphism(r, 2).x], &r.y)
    }

    /// [numerator, denominator] at each of some points that share their y.
    #[inline(never)]
    pub fn evaluate_at<const N: usize>(&self, f: &P, xs: &[P::Elem; N], y: &P::Elem) -> [[P::Elem; 2]; N] {
        let mut fractions = [[f.one(); 2]; N];
        for (side, step) in &self.steps {
            let values = fractions.iter_mut().map(|fraction| &mut fraction[*side]).zip(xs);
            match step {
                Step::Square => values.for_each(|(value, _)| *value = f.square(value)),
                Step::Vertical(at) => values.for_each(|(value, x)| *value = f.mul(value, &f.sub(x, at))),
                Step::Line { slope, intercept } => {
                    let height = f.sub(y, intercept);
                    values.for_each(|(value, x)| *value = f.mul(value, &f.sub(&height, &f.mul(slope, x))));
                }
            }
        }
        fractions
    }
}

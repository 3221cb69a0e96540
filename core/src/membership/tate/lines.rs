//! The Miller function of a fixed torsion point, as a list of lines, evaluated at R and τ²R in one loop.
//!
//! It builds g_m, with divisor m(P) + (−mP) − (m+1)(O), up to m = order − 1, as a numerator and a denominator.
//! In a quadrupling it is the denominator's line that is squared; the paper's Table 3 prints the reverse.

use crate::curve::{Affine, Digits, Law, Weierstrass};
use crate::field::{Prime, Small};
use num_bigint::{BigInt, BigUint};

pub(super) const NUMERATOR: usize = 0;
pub(super) const DENOMINATOR: usize = 1;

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
    steps: Vec<(usize, Step<P>)>,
}

impl<P: Prime> Walk<'_, P> {
    /// The slope through two points, and their sum.
    fn chord(&self, a: &Affine<P>, b: &Affine<P>) -> (P::Elem, Affine<P>) {
        let f = &self.curve.field;
        let (rise, run) = match f.equal(&a.x, &b.x) {
            0 => (f.sub(&b.y, &a.y), f.sub(&b.x, &a.x)),
            _ => (f.scale(&f.square(&a.x), Small::integer(3)), f.double(&a.y)),
        };
        let slope = f.mul(&rise, &f.invert(&run));
        let x = f.sub(&f.square(&slope), &f.add(&a.x, &b.x));
        (slope, Affine { x, y: f.sub(&f.mul(&slope, &f.sub(&a.x, &x)), &a.y) })
    }

    /// Multiplies `side` by the line through a and b, and returns a + b.
    fn line(&mut self, side: usize, a: &Affine<P>, b: &Affine<P>) -> Affine<P> {
        let (f, (slope, sum)) = (&self.curve.field, self.chord(a, b));
        self.steps.push((side, Step::Line { slope, intercept: f.sub(&a.y, &f.mul(&slope, &a.x)) }));
        sum
    }

    fn vertical(&mut self, side: usize, at: &Affine<P>) {
        self.steps.push((side, Step::Vertical(at.x)));
    }

    fn square(&mut self) {
        self.steps.extend([(NUMERATOR, Step::Square), (DENOMINATOR, Step::Square)]);
    }

    /// Squares, and divides by the tangent at −T. The caller owes the vertical at 2T, which it returns.
    fn double(&mut self, t: &Affine<P>) -> Affine<P> {
        self.square();
        let opposite = self.curve.negate(t);
        self.curve.negate(&self.line(DENOMINATOR, &opposite, &opposite))
    }
}

impl<P: Prime> MillerLines<P> {
    /// For a point of the given order, on a curve with a = 0.
    pub fn new(curve: &Weierstrass<P>, point: &Affine<P>, order: &BigUint) -> Self {
        let mut digits = Digits::non_adjacent(&BigInt::from(order - 1u32)).tail;
        // An order of 2m ends in T = mP of order 2, whose tangent is its vertical.
        let ends_at_order_two = digits.pop_if(|last| *last == -1).is_some();
        let (mut walk, minus) = (Walk { curve, steps: Vec::new() }, curve.negate(point));
        walk.vertical(NUMERATOR, point);
        let (mut t, mut digits) = (*point, digits.into_iter());
        while let Some(digit) = digits.next() {
            let u = walk.double(&t);
            t = match digit {
                1 => walk.line(NUMERATOR, &u, point),
                -1 => {
                    walk.vertical(DENOMINATOR, point);
                    walk.line(NUMERATOR, &u, &minus)
                }
                _ => match digits.next() {
                    None => {
                        walk.vertical(NUMERATOR, &u);
                        u
                    }
                    // Two doublings at once, which need no vertical.
                    Some(next) => {
                        walk.square();
                        let v = walk.line(NUMERATOR, &u, &u);
                        match next {
                            1 => {
                                walk.vertical(DENOMINATOR, &v);
                                walk.line(NUMERATOR, &v, point)
                            }
                            -1 => {
                                let difference = curve.negate(&walk.line(DENOMINATOR, point, &curve.negate(&v)));
                                walk.vertical(NUMERATOR, &difference);
                                difference
                            }
                            _ => v,
                        }
                    }
                },
            };
        }
        if ends_at_order_two {
            walk.square();
            walk.vertical(DENOMINATOR, &t);
        }
        Self { steps: walk.steps }
    }

    /// Of `evaluate`, in multiplications.
    pub fn cost(&self) -> usize {
        1 + self.steps.iter().map(|(_, step)| if matches!(step, Step::Line { .. }) { 4 } else { 2 }).sum::<usize>()
    }

    /// [numerator, denominator] at R, then at τ²R.
    #[inline(never)]
    pub fn evaluate(&self, curve: &Weierstrass<P>, r: &Affine<P>) -> [[P::Elem; 2]; 2] {
        let f = &curve.field;
        let (xs, mut fractions) = ([r.x, curve.endomorphism(r, 2).x], [[f.one(); 2]; 2]);
        for (side, step) in &self.steps {
            let values = fractions.iter_mut().map(|fraction| &mut fraction[*side]).zip(&xs);
            match step {
                Step::Square => values.for_each(|(value, _)| *value = f.square(value)),
                Step::Vertical(at) => values.for_each(|(value, x)| *value = f.mul(value, &f.sub(x, at))),
                Step::Line { slope, intercept } => {
                    let height = f.sub(&r.y, intercept);
                    values.for_each(|(value, x)| *value = f.mul(value, &f.sub(&height, &f.mul(slope, x))));
                }
            }
        }
        fractions
    }
}

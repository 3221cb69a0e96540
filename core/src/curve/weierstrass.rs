//! The group law of y² = x³ + ax + b, in Jacobian coordinates.
//!
//! The formulas never use b, so they say nothing about the curve equation. They are complete: the exceptional cases
//! are looked for and patched, which costs a test of one limb when there are none. Z = 0 is the point at infinity.

use super::constant::Constant;
use super::law::double_and_add;
use super::record::{Pairing, Twist, hexadecimal};
use super::{Digits, Law, Record};
use crate::field::{Exponent, Field, Mask, Prime, Small};

pub(crate) struct Affine<F: Field> {
    pub x: F::Elem,
    pub y: F::Elem,
}

/// (X/Z², Y/Z³).
pub(crate) struct Jacobian<F: Field> {
    pub x: F::Elem,
    pub y: F::Elem,
    pub z: F::Elem,
}

impl<F: Field> Copy for Affine<F> {}
impl<F: Field> Clone for Affine<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Field> Copy for Jacobian<F> {}
impl<F: Field> Clone for Jacobian<F> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The coefficient a, as a doubling needs it.
enum Coefficient<'a, E> {
    Zero,
    /// It saves two products.
    MinusThree,
    Any(&'a E),
}

impl<'a, E> From<Option<&'a E>> for Coefficient<'a, E> {
    fn from(a: Option<&'a E>) -> Self {
        a.map_or(Self::Zero, Self::Any)
    }
}

/// The highest in use is Ψ^15, which is ψ on BW14-351.
const ENDOMORPHISM_POWERS: usize = 16;

#[derive(Clone)]
pub(crate) struct Weierstrass<F: Field> {
    pub field: F,
    /// `None` for zero.
    pub a: Option<F::Elem>,
    a_is_minus_three: bool,
    pub b: F::Elem,
    /// Ψ^i multiplies the i-th conjugates of x and y by entry i.
    endomorphisms: Vec<[Constant<F>; 2]>,
}

/// What τ multiplies x and y by.
fn automorphism<F: Field>(field: &F, record: &Record) -> [F::Elem; 2] {
    let root = field.constant(&[hexadecimal(record.root_of_unity)]);
    if record.a == 0 { [root, field.one()] } else { [field.neg(&field.one()), root] }
}

impl<P: Prime> Weierstrass<P> {
    /// The curve of G1.
    pub fn base(field: P, record: &Record) -> Self {
        let one = field.one();
        let tau = automorphism(&field, record);
        Self::new(field, record, [one, one], tau)
    }
}

impl<F: Field> Weierstrass<F> {
    /// The curve of G2, over Fq.
    pub fn twist(field: F, record: &Record, pairing: &Pairing) -> Self {
        // The map to E is (x·s², y·s³), with s = w or 1/w. Write t for the twist's degree.
        let xi = field.scale(&field.one(), pairing.xi);
        let (s_to_t, s_to_minus_t) = match pairing.twist {
            Twist::D => (xi, field.invert(&xi)),
            Twist::M => (field.invert(&xi), xi),
        };
        let t = pairing.twist_degree();
        let gamma = Exponent::new(&((record.p() - 1u32) / t)).raise(&field, &s_to_t);
        let squared_and_cubed = |a: &F::Elem| [field.square(a), field.mul(&field.square(a), a)];
        let psi = squared_and_cubed(&gamma);
        let (scales, endomorphism) = if t == 2 {
            let tau = automorphism(&field, record);
            (squared_and_cubed(&s_to_minus_t), [field.mul(&psi[0], &tau[0]), field.mul(&psi[1], &tau[1])])
        } else {
            ([field.zero(), s_to_minus_t], psi)
        };
        Self::new(field, record, scales, endomorphism)
    }

    /// With the record's a and b multiplied by `scales`.
    fn new(field: F, record: &Record, scales: [F::Elem; 2], endomorphism: [F::Elem; 2]) -> Self {
        let mut endomorphisms = Vec::with_capacity(ENDOMORPHISM_POWERS);
        let mut factors = [field.one(); 2];
        for _ in 0..ENDOMORPHISM_POWERS {
            endomorphisms.push([Constant::new(&field, &factors[0]), Constant::new(&field, &factors[1])]);
            for i in 0..2 {
                factors[i] = field.mul(&endomorphism[i], &field.conjugate(&factors[i], 1));
            }
        }
        Self {
            a: (record.a != 0).then(|| field.scale(&scales[0], Small::integer(record.a))),
            a_is_minus_three: record.a == -3 && F::DEGREE == 1,
            b: field.mul(&scales[1], &field.constant(&[hexadecimal(record.b)])),
            endomorphisms,
            field,
        }
    }

    /// x³ + ax + b.
    #[inline(never)]
    pub fn y_squared(&self, x: &F::Elem) -> F::Elem {
        let f = &self.field;
        match &self.a {
            None => f.add(&f.mul(&f.square(x), x), &self.b),
            Some(a) => f.add(&f.mul(&f.add(&f.square(x), a), x), &self.b),
        }
    }

    pub fn contains(&self, point: &Affine<F>) -> Mask {
        self.field.equal(&self.field.square(&point.y), &self.y_squared(&point.x))
    }

    /// The point, and the lanes in which it is at infinity.
    pub fn to_affine(&self, point: &Jacobian<F>) -> (Affine<F>, Mask) {
        (self.rescaled(point, &self.field.invert(&point.z)), self.is_identity(point))
    }

    /// [`to_affine`](Self::to_affine) for the price of one inversion.
    #[inline(never)]
    pub fn all_to_affine(&self, points: &[Jacobian<F>]) -> Vec<(Affine<F>, Mask)> {
        let mut scales = Vec::with_capacity(points.len());
        for point in points {
            scales.push(point.z);
        }
        self.field.invert_all(&mut scales);
        let mut affine = Vec::with_capacity(points.len());
        for point in points {
            affine.push((self.rescaled(point, &scales[affine.len()]), self.is_identity(point)));
        }
        affine
    }

    /// (X·scale², Y·scale³).
    #[inline(never)]
    pub fn rescaled(&self, point: &Jacobian<F>, scale: &F::Elem) -> Affine<F> {
        let f = &self.field;
        let square = self.field.square(scale);
        Affine { x: f.mul(&point.x, &square), y: f.mul(&point.y, &f.mul(&square, scale)) }
    }

    #[inline(never)]
    pub fn select(&self, mask: Mask, yes: &Jacobian<F>, no: &Jacobian<F>) -> Jacobian<F> {
        let f = &self.field;
        Jacobian {
            x: f.select(mask, &yes.x, &no.x),
            y: f.select(mask, &yes.y, &no.y),
            z: f.select(mask, &yes.z, &no.z),
        }
    }

    /// Multiplies by 2^`times`.
    pub fn double_times(&self, point: &mut Jacobian<F>, times: usize) {
        let a = if self.a_is_minus_three { Coefficient::MinusThree } else { self.a.as_ref().into() };
        self.double_on(a, point, times);
    }

    /// The textbook double, scaled by 1/2 to save its small multiples. Each short step is followed by a product that
    /// does not need it, so that the CPU overlaps them.
    #[inline(never)]
    fn double_on(&self, a: Coefficient<'_, F::Elem>, point: &mut Jacobian<F>, times: usize) {
        let f = &self.field;
        let Jacobian { x, y, z } = point;
        f.inlined(
            #[inline(always)]
            || {
                for _ in 0..times {
                    // With a = −3 this is x² − z⁴, a third of the slope's numerator as x² is with a = 0.
                    let xx = match a {
                        Coefficient::MinusThree if const { F::DEGREE == 1 } => {
                            let zz = f.square(z);
                            f.mul(&f.add(x, &zz), &f.sub(x, &zz))
                        }
                        _ => f.square(x),
                    };
                    let yy = f.square(y);
                    let slope = match a {
                        Coefficient::Zero | Coefficient::MinusThree => f.add(&xx, &f.half(&xx)),
                        Coefficient::Any(a) => f.add(&xx, &f.half(&f.add(&xx, &f.mul(a, &f.square_times(z, 2))))),
                    };
                    let scaled_x = f.mul(x, &yy);
                    let slope_squared = f.square(&slope);
                    let fourth_power = f.square_wide(&yy);
                    *x = f.sub_both(&slope_squared, &scaled_x, &scaled_x);
                    let drop = f.sub(&scaled_x, x);
                    *z = f.mul(y, z);
                    *y = f.reduce(&f.sub_wide(&f.mul_wide(&slope, &drop), &fourth_power));
                }
            },
        );
    }

    #[inline(never)]
    fn add_affine_on(&self, a: Option<&F::Elem>, left: &Jacobian<F>, right: &Affine<F>) -> Jacobian<F> {
        let f = &self.field;
        let zz = f.square(&left.z);
        let run = f.sub(&f.mul(&right.x, &zz), &left.x);
        let rise = f.sub(&f.mul(&right.y, &f.mul(&zz, &left.z)), &left.y);
        let run_squared = f.square(&run);
        let run_cubed = f.mul(&run_squared, &run);
        let scaled_x = f.mul(&run_squared, &left.x);
        let x = f.add_scaled(&f.sub(&f.square(&rise), &run_cubed), &scaled_x, Small::integer(-2));
        // Opposite points give Z = 0, rightly.
        let mut sum =
            Jacobian { y: f.cross(&rise, &f.sub(&scaled_x, &x), &left.y, &run_cubed), z: f.mul(&left.z, &run), x };
        let equal = f.is_zero(&run) & f.is_zero(&rise);
        if equal != 0 {
            let mut double = *left;
            self.double_on(a.into(), &mut double, 1);
            sum = self.select(equal, &double, &sum);
        }
        match self.is_identity(left) {
            0 => sum,
            at_infinity => self.select(at_infinity, &self.lift(right), &sum),
        }
    }

    /// Runs `work` on the isomorphic curve where a point with this `z` is affine, so that adding it is cheap. The
    /// closure gets that curve's a. Lanes with z = 0 come back at infinity.
    fn where_affine(&self, z: &F::Elem, work: impl FnOnce(Option<&F::Elem>) -> Jacobian<F>) -> Jacobian<F> {
        let f = &self.field;
        let mut result = work(self.a.as_ref().map(|a| f.mul(a, &f.square_times(z, 2))).as_ref());
        result.z = f.mul(&result.z, z);
        result
    }
}

impl<F: Field> Law for Weierstrass<F> {
    type Sum = Jacobian<F>;

    fn lift(&self, point: &Affine<F>) -> Jacobian<F> {
        Jacobian { x: point.x, y: point.y, z: self.field.one() }
    }

    fn is_identity(&self, point: &Jacobian<F>) -> Mask {
        self.field.is_zero(&point.z)
    }

    fn negate(&self, point: &Affine<F>) -> Affine<F> {
        Affine { x: point.x, y: self.field.neg(&point.y) }
    }

    #[inline(never)]
    fn endomorphism(&self, point: &Affine<F>, power: usize) -> Affine<F> {
        let f = &self.field;
        let [x, y] = &self.endomorphisms[power];
        Affine { x: x.times(f, &f.conjugate(&point.x, power)), y: y.times(f, &f.conjugate(&point.y, power)) }
    }

    fn double(&self, point: &Jacobian<F>) -> Jacobian<F> {
        let mut double = *point;
        self.double_times(&mut double, 1);
        double
    }

    fn add_base(&self, left: &Jacobian<F>, right: &Affine<F>) -> Jacobian<F> {
        self.add_affine_on(self.a.as_ref(), left, right)
    }

    #[inline(never)]
    fn add(&self, left: &Jacobian<F>, right: &Jacobian<F>) -> Jacobian<F> {
        let Affine { x, y } = self.rescaled(left, &right.z);
        let moved = Jacobian { x, y, z: left.z };
        let sum = self.where_affine(&right.z, |a| self.add_affine_on(a, &moved, &Affine { x: right.x, y: right.y }));
        self.select(self.is_identity(right), left, &sum)
    }

    #[inline(never)]
    fn times(&self, point: &Jacobian<F>, digits: &Digits) -> Jacobian<F> {
        let base = Affine { x: point.x, y: point.y };
        let opposite = self.negate(&base);
        let signed = if digits.negative { [&opposite, &base] } else { [&base, &opposite] };
        self.where_affine(&point.z, |a| {
            let double = |sum: &mut _, times| self.double_on(a.into(), sum, times);
            let add = |sum: &_, term: &_| self.add_affine_on(a, sum, term);
            double_and_add(self.lift(signed[0]), signed, digits, double, add)
        })
    }

    fn step_costs(&self) -> (f64, f64) {
        (if self.a.is_some() { 10.0 } else { 7.0 } * F::MUL_COST, 11.0 * F::MUL_COST)
    }
}

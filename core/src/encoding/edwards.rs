//! Twisted Edwards points, carried to and from the Weierstrass curve on which all arithmetic runs.
//!
//! On ax² + y² = 1 + dx²y², put u = (1 + y)/(1 − y) and v = u/x. For the form's scale s, the map
//!
//! (x, y) ↦ (αu + β, sαv), with α = s²(a − d)/4 and β = s²(a + d)/6,
//!
//! is an isomorphism of groups. It has two exceptions, both with x = 0. (0, 1) is the identity. (0, −1) has order 2 and
//! needs u = v = 0, which the formulas below give because they take the inverse and the reciprocal root of 0 to be 0.
//!
//! The Edwards addition law is never used, so it does not matter that Bandersnatch's is incomplete.

use crate::curve::Affine;
use crate::curve::record::{EdwardsForm, hexadecimal};
use crate::field::{Field, Mask, Small, SquareRoots};

/// In multiplications, beside the root or the inversion.
pub(super) const MAP_COST: f64 = 14.0;

pub(super) struct EdwardsPoint<F: Field> {
    pub x: F::Elem,
    pub y: F::Elem,
}

/// For a prime field.
pub(super) struct EdwardsMap<F: Field> {
    a: F::Elem,
    d: F::Elem,
    scale: F::Elem,
    alpha: F::Elem,
    beta: F::Elem,
    scaled_alpha: F::Elem,
}

impl<F: Field> EdwardsMap<F> {
    pub fn new(f: &F, form: &EdwardsForm) -> Self {
        let a = f.constant(&[form.a.into()]);
        let d = f.constant(&[hexadecimal(form.d)]);
        let scale = f.constant(&[hexadecimal(form.scale)]);
        let twelfth = f.mul(&f.square(&scale), &f.invert(&f.constant(&[12.into()])));
        let alpha = f.mul(&f.scale(&twelfth, Small::integer(3)), &f.sub(&a, &d));
        let beta = f.mul(&f.double(&twelfth), &f.add(&a, &d));
        Self { a, d, scale, alpha, beta, scaled_alpha: f.mul(&scale, &alpha) }
    }

    /// x² is the first of these over the second. They are never both 0, as a ≠ d.
    fn x_squared(&self, f: &F, y: &F::Elem) -> [F::Elem; 2] {
        let y_squared = f.square(y);
        [f.sub(&f.one(), &y_squared), f.sub(&self.a, &f.mul(&self.d, &y_squared))]
    }

    pub fn contains(&self, f: &F, point: &EdwardsPoint<F>) -> Mask {
        let [numerator, denominator] = self.x_squared(f, &point.y);
        f.equal(&f.mul(&f.square(&point.x), &denominator), &numerator)
    }

    fn image(&self, f: &F, u: &F::Elem, v: &F::Elem) -> Affine<F> {
        Affine { x: f.add(&f.mul(&self.alpha, u), &self.beta), y: f.mul(&self.scaled_alpha, v) }
    }

    /// For a point of the curve other than the identity.
    pub fn to_weierstrass(&self, f: &F, EdwardsPoint { x, y }: &EdwardsPoint<F>) -> Affine<F> {
        let v = f.mul(&f.add(&f.one(), y), &f.invert(&f.mul(&f.sub(&f.one(), y), x)));
        self.image(f, &f.mul(&v, x), &v)
    }

    /// An x for this y, the image of (x, y), and the lanes in which there is such an x.
    ///
    /// For x² = n/m, one reciprocal root w of nm gives x = nw, 1/x = mw and 1/n = mw², so nothing is inverted.
    pub fn decompress(&self, f: &F, roots: &SquareRoots<F>, y: &F::Elem) -> (F::Elem, Affine<F>, Mask) {
        let [numerator, denominator] = self.x_squared(f, y);
        let w = roots.reciprocal_root(f.prime(), &F::coefficients(&f.mul(&numerator, &denominator))[0]).0;
        let x = f.mul_prime(&numerator, &w);
        let x_inverse = f.mul_prime(&denominator, &w);
        let u = f.mul(&f.square(&f.add(&f.one(), y)), &f.mul_prime(&x_inverse, &w));
        let exists = f.equal(&f.mul(&f.square(&x), &denominator), &numerator);
        (x, self.image(f, &u, &f.mul(&u, &x_inverse)), exists)
    }

    /// x = u/v and y = (u − 1)/(u + 1).
    ///
    /// If v = 0 ≠ u or u = −1, the point is at infinity in this form and has no coordinates. It comes out as (0, 1):
    /// callers refuse to write any other point as the identity.
    pub fn to_edwards(&self, f: &F, point: &Affine<F>) -> EdwardsPoint<F> {
        let alpha_u = f.sub(&point.x, &self.beta);
        let y_denominator = f.add(&alpha_u, &self.alpha);
        let inverse = f.invert(&f.mul(&point.y, &y_denominator));
        let x = f.mul(&f.mul(&self.scale, &alpha_u), &f.mul(&y_denominator, &inverse));
        let y = f.mul(&f.sub(&alpha_u, &self.alpha), &f.mul(&point.y, &inverse));
        EdwardsPoint { x, y: f.select(f.is_zero(&inverse), &f.negate_where(f.is_zero(&alpha_u), &f.one()), &y) }
    }
}

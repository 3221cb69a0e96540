//! The simplified Shallue–van de Woestijne–Ulas map onto an isogenous curve, then the isogeny: §6.6.2 and §6.6.3.
//!
//! As in Wahby and Boneh, "Fast and simple constant-time hashing to the BLS12-381 elliptic curve", one root decides
//! between the two candidates for x and serves either, and nothing is inverted.

use super::hasher::Map;
use super::to_field::sign;
use crate::curve::record::{Element, IsogenousCurve, hexadecimal};
use crate::curve::{Affine, Jacobian};
use crate::encoding::PointCodec;
use crate::field::{Field, Packing, PrimeElem, Ring, SquareRoots};

/// An [`IsogenousCurve`] over a field of degree 1 or 2.
pub(super) struct SwuMap<F: Field> {
    a: F::Elem,
    b: F::Elem,
    z: F::Elem,
    /// Turns what [`SquareRoots::reciprocal_root`] gives for a non-square n into 1/√(n·norm(z)).
    z_correction: PrimeElem<F>,
    kernel: Vec<F::Elem>,
    x_numerator: Vec<F::Elem>,
    y_numerator: Vec<F::Elem>,
}

impl<F: Field> SwuMap<F> {
    pub fn new(codec: &PointCodec<F>, record: &IsogenousCurve) -> Self {
        let field = &codec.curve.field;
        let roots = roots(codec);
        let prime = field.prime();
        let element = |digits: &Element| field.constant(&Vec::from_iter(digits.iter().copied().map(hexadecimal)));
        let polynomial = |coefficients: &[Element]| coefficients.iter().map(element).collect();
        let z = element(&record.z);
        let z_norm = roots.norm(prime, &z);
        Self {
            a: element(&record.a),
            b: element(&record.b),
            z,
            z_correction: prime.invert(&prime.mul(&z_norm, &roots.reciprocal_root(prime, &z_norm).0)),
            kernel: polynomial(record.kernel),
            x_numerator: polynomial(record.x_numerator),
            y_numerator: polynomial(record.y_numerator),
        }
    }

    /// Write g(x) = x³ + ax + b. The candidates are x₁ and x₂ = zu²·x₁, and g(x₂) = (zu²·u)²·z·g(x₁).
    fn isogenous_point(&self, f: &F, roots: &SquareRoots<F>, u: &F::Elem) -> Affine<F> {
        let prime = f.prime();
        let zuu = f.mul(&self.z, &f.square(u));
        let d = f.add(&f.square(&zuu), &zuu);

        // x₁ = numerator/denominator, and g(x₁) = cubic/denominator³. Neither denominator nor cubic is ever zero.
        let numerator = f.mul(&self.b, &f.add(&d, &f.one()));
        let denominator = f.mul(&self.a, &f.select(f.is_zero(&d), &self.z, &f.neg(&d)));
        let lower_terms = f.add(&f.mul(&self.a, &numerator), &f.mul(&self.b, &denominator));
        let cubic = f.add(&f.mul(&f.square(&numerator), &numerator), &f.mul(&lower_terms, &f.square(&denominator)));

        // In the lanes of `second`, g(x₁) is no square, and z·g(x₁) takes its place.
        let radicand = f.mul(&cubic, &denominator);
        let (norm_reciprocal, second) = roots.reciprocal_root(prime, &roots.norm(prime, &radicand));
        let norm_reciprocal = prime.select(second, &prime.mul(&norm_reciprocal, &self.z_correction), &norm_reciprocal);
        let cubic = f.select(second, &f.mul(&cubic, &self.z), &cubic);
        let reciprocal = roots.reciprocal_sqrt(f, &f.mul(&cubic, &denominator), &norm_reciprocal);

        // reciprocal² = 1/(cubic·denominator), which also inverts the denominator.
        let root = f.mul(&cubic, &reciprocal);
        let inverse = f.mul(&root, &reciprocal);
        let x = f.mul(&numerator, &inverse);
        let y = f.mul(&root, &inverse);
        let x = f.select(second, &f.mul(&x, &zuu), &x);
        let y = f.select(second, &f.mul(&y, &f.mul(&zuu, u)), &y);
        Affine { x, y: f.negate_where(sign(f, u) ^ sign(f, &y), &y) }
    }
}

impl<F: Field> Map<F> for SwuMap<F> {
    /// A point of the isogeny's kernel gives Z = 0, which is the identity, as the RFC has it.
    #[inline(never)]
    fn point(&self, codec: &PointCodec<F>, u: &F::Elem) -> Jacobian<F> {
        let f = &codec.curve.field;
        let Affine { x, y } = self.isogenous_point(f, roots(codec), u);
        Jacobian {
            x: evaluate(f, &self.x_numerator, &x),
            y: f.mul(&y, &evaluate(f, &self.y_numerator, &x)),
            z: evaluate(f, &self.kernel, &x),
        }
    }
}

fn roots<F: Field>(codec: &PointCodec<F>) -> &SquareRoots<F> {
    codec.roots.as_ref().expect("the field has degree 1 or 2")
}

/// Horner's rule.
fn evaluate<F: Field>(f: &F, coefficients: &[F::Elem], x: &F::Elem) -> F::Elem {
    let step = |value: F::Elem, coefficient: F::Elem| f.add(&f.mul(&value, x), &coefficient);
    coefficients.iter().rev().copied().reduce(step).unwrap_or(f.zero())
}

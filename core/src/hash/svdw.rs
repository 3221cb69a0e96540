//! The Shallue–van de Woestijne map (§6.6.1), which suits any curve. It branches, so its field has one lane.

use super::hasher::Map;
use super::to_field::sign;
use crate::curve::{Affine, Jacobian, Law};
use crate::encoding::PointCodec;
use crate::field::{Exponent, Field, Prime, Small, SquareRoots};

/// Zero is a square. In a field of one step, a is a square exactly when its norm is.
#[inline(never)]
fn is_square<F: Field>(f: &F, a: &F::Elem) -> bool {
    let mut norm = *a;
    for power in 1..F::DEGREE {
        norm = f.mul(&norm, &f.conjugate(a, power));
    }
    f.is_zero(a) | f.prime().is_residue(&F::coefficients(&norm)[0], 1) != 0
}

pub(super) struct SvdwMap<F: Field> {
    roots: SquareRoots<F>,
    half_above_p: Exponent,
    /// Z, g(Z), −Z/2, the even root of −g(Z)·(3Z² + 4A), and −4g(Z)/(3Z² + 4A).
    constants: [F::Elem; 5],
}

impl<F: Field> SvdwMap<F> {
    /// With the Z of Appendix H.1: the first of 1, −1, 2, −2, … that suits.
    pub fn new(codec: &PointCodec<F>) -> Self {
        let curve = &codec.curve;
        let f = &curve.field;
        let half_above_p = Exponent::new(&((f.prime().modulus() + 1u32) >> 1));
        let mut map = Self { roots: SquareRoots::new(f), half_above_p, constants: [f.zero(); 5] };
        let mut candidate = 0;
        loop {
            candidate = i32::from(candidate <= 0) - candidate;
            let z = f.constant(&[candidate.into()]);
            let g = curve.y_squared(&z);
            let centre = f.neg(&f.half(&z));
            let slope = f.constant(&[(3 * candidate * candidate).into()]);
            let slope = curve.a.as_ref().map_or(slope, |a| f.add_scaled(&slope, a, Small::integer(4)));
            let radicand = f.neg(&f.mul(&g, &slope));
            if f.is_zero(&radicand) == 0
                && is_square(f, &radicand)
                && (is_square(f, &g) || is_square(f, &curve.y_squared(&centre)))
            {
                let ratio = f.scale(&f.mul(&g, &f.invert(&slope)), Small::integer(-4));
                map.constants = [z, g, centre, map.root(codec, &radicand, &f.zero()), ratio];
                return map;
            }
        }
    }

    /// The root of a square that has the sign of `model`.
    #[inline(never)]
    fn root(&self, codec: &PointCodec<F>, square: &F::Elem, model: &F::Elem) -> F::Elem {
        let f = &codec.curve.field;
        let root = match &codec.roots {
            Some(roots) => roots.sqrt(f, square).0,
            None => self.roots.odd_degree_root(f, &self.half_above_p, square),
        };
        f.negate_where(sign(f, &root) ^ sign(f, model), &root)
    }
}

impl<F: Field> Map<F> for SvdwMap<F> {
    #[inline(never)]
    fn point(&self, codec: &PointCodec<F>, u: &F::Elem) -> Jacobian<F> {
        let curve = &codec.curve;
        let f = &curve.field;
        let [z, g, centre, radical, ratio] = &self.constants;
        let scaled = f.mul(&f.square(u), g);
        let below = f.sub(&f.one(), &scaled);
        let above = f.add(&f.one(), &scaled);
        let inverse = f.invert(&f.mul(&below, &above));
        let offset = f.mul(&f.mul(u, &below), &f.mul(&inverse, radical));
        let mut x = f.sub(centre, &offset);
        if !is_square(f, &curve.y_squared(&x)) {
            x = f.add(centre, &offset);
            if !is_square(f, &curve.y_squared(&x)) {
                x = f.add(z, &f.mul(ratio, &f.square(&f.mul(&f.square(&above), &inverse))));
            }
        }
        curve.lift(&Affine { x, y: self.root(codec, &curve.y_squared(&x), u) })
    }
}

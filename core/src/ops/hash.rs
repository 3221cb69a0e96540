//! RFC 9380: `hash_to_field` with `expand_message_xmd` and SHA-256, and the Shallue–van de Woestijne map.

use crate::curve::{Affine, Weierstrass};
use crate::encoding::PointCodec;
use crate::field::{Exponent, Field, Prime, Ring, Small, SquareRoots};
use crate::hash::Expander;
use ark_ff::BigInteger;
use num_bigint::{BigInt, BigUint, Sign};

const SECURITY_BITS: u64 = 128;

/// §5.2: `count` coefficients, not yet reduced.
pub(crate) fn hash_to_field(message: &[u8], dst: &[u8], p: &BigUint, count: usize) -> Vec<BigInt> {
    let width = (p.bits() + SECURITY_BITS).div_ceil(8) as usize;
    let mut bytes = vec![0; count * width];
    Expander::new(dst).fill(message, &mut bytes);
    bytes.chunks(width).map(|bytes| BigInt::from_bytes_be(Sign::Plus, bytes)).collect()
}

/// Zero is a square. In a field of one step, a is a square exactly when its norm is.
#[inline(never)]
fn is_square<F: Field>(f: &F, a: &F::Elem) -> bool {
    let mut norm = *a;
    for power in 1..F::DEGREE {
        norm = f.mul(&norm, &f.conjugate(a, power));
    }
    f.is_zero(a) | f.prime().is_residue(&F::coefficients(&norm)[0], 1) != 0
}

/// §4.1: whether the lowest non-zero coefficient is odd.
#[inline(never)]
fn sign<F: Field>(f: &F, a: &F::Elem) -> bool {
    let lowest = F::coefficients(a).iter().find(|coefficient| f.prime().is_zero(coefficient) == 0);
    lowest.is_some_and(|coefficient| f.prime().export(coefficient)[0].is_odd())
}

/// §6.6.1, over a field of one lane.
pub(crate) struct CurveMap<F: Field> {
    roots: SquareRoots<F>,
    half_above_p: Exponent,
    /// Z, g(Z), −Z/2, the even root of −g(Z)·(3Z² + 4A), and −4g(Z)/(3Z² + 4A).
    constants: [F::Elem; 5],
}

impl<F: Field> CurveMap<F> {
    /// With the Z of Appendix H.1: the first of 1, −1, 2, −2, … that suits.
    pub fn new(codec: &PointCodec<F>) -> Self {
        let (curve, f) = (&codec.curve, &codec.curve.field);
        let half_above_p = Exponent::new(&((f.prime().modulus() + 1u32) >> 1));
        let mut map = Self { roots: SquareRoots::new(f), half_above_p, constants: [f.zero(); 5] };
        let mut candidate = 0;
        loop {
            candidate = i32::from(candidate <= 0) - candidate;
            let z = f.constant(&[candidate.into()]);
            let (g, centre) = (curve.y_squared(&z), f.neg(&f.half(&z)));
            let slope = f.constant(&[(3 * candidate * candidate).into()]);
            let slope = curve.a.as_ref().map_or(slope, |a| f.add_scaled(&slope, a, Small::integer(4)));
            let radicand = f.neg(&f.mul(&g, &slope));
            if f.is_zero(&radicand) == 0
                && is_square(f, &radicand)
                && (is_square(f, &g) || is_square(f, &curve.y_squared(&centre)))
            {
                let ratio = f.scale(&f.mul(&g, &f.invert(&slope)), Small::integer(-4));
                map.constants = [z, g, centre, map.root(codec, &radicand, false), ratio];
                return map;
            }
        }
    }

    /// The root of a square that has this sign.
    #[inline(never)]
    fn root(&self, codec: &PointCodec<F>, square: &F::Elem, odd: bool) -> F::Elem {
        let f = &codec.curve.field;
        let root = match &codec.roots {
            Some(roots) => roots.sqrt(f, square).0,
            None => self.roots.odd_degree_root(f, &self.half_above_p, square),
        };
        if sign(f, &root) == odd { root } else { f.neg(&root) }
    }

    #[inline(never)]
    pub fn point(&self, codec: &PointCodec<F>, coefficients: &[BigInt]) -> Affine<F> {
        let (curve, [z, g, centre, radical, ratio]): (&Weierstrass<F>, _) = (&codec.curve, &self.constants);
        let (f, u) = (&curve.field, curve.field.constant(coefficients));
        let scaled = f.mul(&f.square(&u), g);
        let (below, above) = (f.sub(&f.one(), &scaled), f.add(&f.one(), &scaled));
        let inverse = f.invert(&f.mul(&below, &above));
        let offset = f.mul(&f.mul(&u, &below), &f.mul(&inverse, radical));
        let mut x = f.sub(centre, &offset);
        if !is_square(f, &curve.y_squared(&x)) {
            x = f.add(centre, &offset);
            if !is_square(f, &curve.y_squared(&x)) {
                x = f.add(z, &f.mul(ratio, &f.square(&f.mul(&f.square(&above), &inverse))));
            }
        }
        Affine { x, y: self.root(codec, &curve.y_squared(&x), sign(f, &u)) }
    }
}

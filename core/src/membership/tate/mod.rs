//! The exact test of Dai, He, Koshelev, Peng and Yang, "Revisiting subgroup membership testing on pairing-friendly
//! curves via the Tate pairing": R is in G1 exactly when it pairs to 1 with a basis {P, τP} of the e₂-torsion.
//!
//! We depart from the paper where it accepts outsiders. Its Lemma 1 asks too little of P: see `Torsion::x`. And where
//! 3 divides e₁, {P, 3τP} is no basis, so both pairings take the long exponent.

mod lines;
mod power;
mod schedule;
mod symbols;
mod variants;

pub(super) use lines::MillerLines;
pub(super) use symbols::SymbolTest;
pub(crate) use variants::TateVariants;

use crate::curve::record::Torsion;
use crate::curve::{Affine, Digits, Law, Record, Weierstrass, evaluate};
use crate::encoding::PointCodec;
use crate::field::{Mask, Prime};
use num_bigint::{BigInt, BigUint};
use power::PowerTest;

/// e₂, and a point P of that order.
pub(super) fn torsion_point<P: Prime>(
    codec: &PointCodec<P>,
    record: &Record,
    torsion: &Torsion,
) -> (BigUint, Affine<P>) {
    (evaluate(torsion.exponent, &record.seed()).into_parts().1, times_r(codec, record, torsion.x))
}

/// \[r\](x, y), for either y.
pub(super) fn times_r<P: Prime>(codec: &PointCodec<P>, record: &Record, x: u32) -> Affine<P> {
    let curve = &codec.curve;
    let x = curve.field.constant(&[x.into()]);
    let y = codec.roots.as_ref().map_or(x, |roots| roots.sqrt(&curve.field, &curve.y_squared(&x)).0);
    curve.to_affine(&curve.times(&curve.lift(&Affine { x, y }), &Digits::new(&BigInt::from(record.r())))).0
}

/// The final exponentiations of the two pairings.
pub(super) struct FinalPowers([PowerTest; 2]);

impl FinalPowers {
    fn new(record: &Record, e2: &BigUint) -> Self {
        let long = (record.p() - 1u32) / e2;
        let e1 = e2 / 3u32;
        let short = if (&e1 % 3u32) == BigUint::ZERO { long.clone() } else { &long * 3u32 };
        Self([long, short].map(|exponent| PowerTest::new(&exponent, record.seed().magnitude())))
    }

    /// The lanes in which both fractions [N, D] reduce to 1. A line vanishes only on the torsion, so a zero rejects;
    /// without this check 0/0 would pass.
    fn accept<P: Prime>(&self, field: &P, [[n1, d1], [n2, d2]]: &[[P::Elem; 2]; 2]) -> Mask {
        let inverse = field.invert(&field.mul(d1, d2));
        let values = [field.mul(&field.mul(n1, d2), &inverse), field.mul(&field.mul(n2, d1), &inverse)];
        self.0
            .iter()
            .zip(&values)
            .fold(P::ALL, |mask, (test, value)| mask & !field.is_zero(value) & test.is_one(field, value))
    }
}

/// Algorithm 5, on the precomputed lines of Algorithms 3 and 4.
pub(super) struct Tate<P: Prime> {
    lines: MillerLines<P>,
    powers: FinalPowers,
}

impl<P: Prime> Tate<P> {
    pub fn new(curve: &Weierstrass<P>, record: &Record, (e2, point): &(BigUint, Affine<P>)) -> Self {
        Self { lines: MillerLines::new(curve, point, e2), powers: FinalPowers::new(record, e2) }
    }

    /// In multiplications, less the one inversion.
    pub fn cost(&self) -> f64 {
        (self.lines.cost() + 5 + self.powers.0.iter().map(PowerTest::cost).sum::<usize>()) as f64
    }

    pub fn members(&self, curve: &Weierstrass<P>, points: &Affine<P>) -> Mask {
        self.powers.accept(&curve.field, &self.lines.evaluate(curve, points))
    }
}

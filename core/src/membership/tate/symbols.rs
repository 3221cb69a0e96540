//! The exact test of Koshelev, "Subgroup membership testing on elliptic curves via the Tate pairing", for a cofactor
//! that is a small power of 2.
//!
//! Let n be the exponent of the cofactor's torsion, and a divisor of p − 1. Then the subgroup is nE, and the Tate
//! pairing of order n between that torsion and E/nE is non-degenerate. So R is a member exactly when, for each T of
//! a basis, the Miller function of T is an n-th power at R. Its lines vanish only on the torsion, so a zero rejects.

use super::{MillerLines, times_r};
use crate::curve::record::TwoTorsion;
use crate::curve::{Affine, Record, Weierstrass};
use crate::encoding::PointCodec;
use crate::field::{Exponent, Mask, Prime};
use crate::membership::plan::GCD_COST;

pub(crate) struct SymbolTest<P: Prime> {
    functions: Vec<MillerLines<P>>,
    /// n − 1. A denominator counts as this power of itself, which differs from its inverse by an n-th power.
    inverse: Exponent,
    /// (p − 1)/n, or `None` where the binary GCD gives the Legendre symbol faster.
    final_power: Option<Exponent>,
}

impl<P: Prime> SymbolTest<P> {
    pub fn new(codec: &PointCodec<P>, record: &Record, torsion: &TwoTorsion) -> Self {
        let function = |x: &u32| MillerLines::new(&codec.curve, &times_r(codec, record, *x), &torsion.exponent.into());
        Self {
            functions: torsion.basis.iter().map(function).collect(),
            inverse: Exponent::new(&(torsion.exponent - 1).into()),
            final_power: (torsion.exponent > 2 || P::LANES > 1)
                .then(|| Exponent::new(&((record.p() - 1u32) / torsion.exponent))),
        }
    }

    /// In multiplications.
    pub fn cost(&self) -> f64 {
        let symbol = self.final_power.as_ref().map_or(GCD_COST, |power| power.cost() as f64);
        let finish = self.inverse.cost() as f64 + 1.0 + symbol;
        self.functions.iter().map(|function| function.cost_at_one_point() as f64 + finish).sum()
    }

    pub fn members(&self, curve: &Weierstrass<P>, points: &Affine<P>) -> Mask {
        let f = &curve.field;
        self.functions.iter().fold(P::ALL, |members, function| {
            let [[numerator, denominator]] = function.evaluate_at(f, &[points.x], &points.y);
            let value = f.mul(&numerator, &self.inverse.raise(f, &denominator));
            match &self.final_power {
                Some(power) => members & f.is_one(&power.raise(f, &value)),
                None => f.is_residue(&value, members),
            }
        })
    }
}

//! The prefilter of Koshelev, El Housni and Fotiadis, "Batch subgroup membership testing on pairing-friendly curves".
//!
//! A point is in ℓE exactly when the Miller functions of a basis of the ℓ-torsion are ℓ-th powers at it. Zero is not a
//! power here: the paper is silent on it, and counting it as one lets the torsion itself through. All constants are
//! derived from the torsion point, because the printed tables have lost digits.
//!
//! The values are themselves elements of a group with a subgroup, so the same batch code checks them. Each value is
//! an element of its own and gets its own random exponent; one exponent for a point's two values would be unsound.

use super::elements::Elements;
use super::plan::{Exact, GCD_COST, Profile, SymbolProfile};
use super::stored::{ExactTests, StoredElements};
use super::tate::MillerLines;
use crate::backend::Cpu;
use crate::curve::{Affine, Digits, Law, Summable, Units, Weierstrass};
use crate::field::{Exponent, Mask, Prime};
use crate::parallel;
use num_bigint::{BigInt, BigUint};

/// Fp* with its subgroup of ℓ-th powers.
struct Powers<P: Prime> {
    units: Units<P>,
    /// (p − 1)/ℓ, or `None` for the Legendre symbol, which the binary GCD gives faster.
    exponent: Option<Exponent>,
    profile: Profile,
}

impl<P: Prime> ExactTests for Powers<P> {
    type Group = Units<P>;

    fn group(&self) -> &Units<P> {
        &self.units
    }

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn test(&self, _: Exact, values: &P::Elem) -> Mask {
        let field = &self.units.0;
        match &self.exponent {
            Some(exponent) => field.is_one(&exponent.raise(field, values)),
            None => field.is_residue(values, P::ALL),
        }
    }
}

enum Function<P: Prime> {
    /// y − √b. The 3-torsion is cyclic on the curves that have a prefilter, so one value is enough.
    Tangent(P::Elem),
    /// At R and τ²R. A denominator D counts as D^(ℓ−1), which differs from 1/D by an ℓ-th power.
    Miller(MillerLines<P>, Exponent),
}

/// A residue symbol of the points of `G`.
pub(super) trait Symbol<G: Summable>: Send + Sync {
    fn profile(&self) -> SymbolProfile;
    /// The values at `indices`, and their number.
    fn values(&self, group: &G, stored: &[G::Stored], indices: &[u32]) -> (Box<dyn Elements + '_>, usize);
}

pub(super) struct PowerSymbol<P: Prime> {
    function: Function<P>,
    powers: Powers<P>,
}

impl<P: Prime> PowerSymbol<P> {
    /// Of order `prime`, given the Tate test's point and its order e₂.
    #[inline(never)]
    pub fn new(curve: &Weierstrass<P>, (e2, torsion): &(BigUint, Affine<P>), prime: u32, cpu: Cpu) -> Self {
        let point = curve.to_affine(&curve.times(&curve.lift(torsion), &Digits::new(&BigInt::from(e2 / prime)))).0;
        let function = match prime {
            3 => Function::Tangent(point.y),
            _ => Function::Miller(MillerLines::new(curve, &point, &prime.into()), Exponent::new(&(prime - 1).into())),
        };
        let exponent = (prime != 2).then(|| Exponent::new(&((curve.field.modulus() - 1u32) / prime)));
        let cost =
            exponent.as_ref().map_or(P::LANES as f64 * GCD_COST / cpu.multiplication_time(), |e| e.cost() as f64);
        let units = Units(curve.field.clone());
        let profile = Profile::new(&units, cpu, Some(prime), vec![(Exact::Order, cost)]);
        Self { function, powers: Powers { units, exponent, profile } }
    }
}

impl<P: Prime> Symbol<Weierstrass<P>> for PowerSymbol<P> {
    fn profile(&self) -> SymbolProfile {
        let (values_per_element, evaluation) = match &self.function {
            Function::Tangent(_) => (1, 1),
            Function::Miller(lines, inverse) => (2, lines.cost() + 2 * (inverse.cost() + 1)),
        };
        SymbolProfile { values_per_element, evaluation: evaluation as f64, values: self.powers.profile.clone() }
    }

    fn values(
        &self,
        curve: &Weierstrass<P>,
        stored: &[[P::Cell; 2]],
        indices: &[u32],
    ) -> (Box<dyn Elements + '_>, usize) {
        let f = &curve.field;
        let units = &self.powers.units;
        let SymbolProfile { values_per_element, evaluation, .. } = self.profile();
        let count = values_per_element * indices.len();
        let job = parallel::job_size(P::LANES, evaluation);
        let mut values = vec![P::BLANK; count];
        parallel::map_chunks(&mut values, values_per_element * job, &|start, values| {
            let indices = &indices[start / values_per_element..][..values.len() / values_per_element];
            for (block, values) in indices.chunks(P::LANES).zip(values.chunks_mut(values_per_element * P::LANES)) {
                let points = curve.pick(stored, block);
                match &self.function {
                    Function::Tangent(height) => units.store(&f.sub(&points.y, height), values),
                    Function::Miller(lines, inverse) => {
                        for ([numerator, denominator], out) in
                            lines.evaluate(curve, &points).iter().zip(values.chunks_mut(block.len()))
                        {
                            units.store(&f.mul(numerator, &inverse.raise(f, denominator)), out);
                        }
                    }
                }
            }
        });
        (Box::new(StoredElements::new(&self.powers, values)), count)
    }
}

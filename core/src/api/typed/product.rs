//! Products of pairings, term by term, and how their terms merge.

use super::curves::{Fr, PairingCurve};
use super::point::{G1, G2, combination, coordinates, distinct_terms};
use super::prepared::{FixedBases, G2Operand};
use crate::equations::{Factor, G2Point};
use crate::msm::LinearCombination;
use ark_ff::One;
use foldhash::fast::RandomState;
use std::collections::HashMap;

/// Π e(scalar·P, Q), not yet evaluated.
///
/// Push every term as the equation has it. Terms with the same Q become one pairing with a sum in G1, and those with
/// the same P and Q one term of that sum. Terms that are alone with their Q and share their P become one pairing with a
/// sum in G2. A bare [weight](super::Weights) as a scalar, or its negative, costs half as much as a full scalar.
#[derive(Clone, Debug)]
#[must_use]
pub struct Product<'a, C: PairingCurve> {
    pairings: Vec<Pairing<'a, C>>,
    /// The pairing of each Q.
    places: HashMap<G2<C>, usize, RandomState>,
}

/// The terms that share a point of G2.
#[derive(Clone, Debug)]
struct Pairing<'a, C: PairingCurve> {
    q: G2Operand<'a, C>,
    terms: Vec<(Fr<C>, G1<C>)>,
    fixed: Vec<FixedSum<'a, C>>,
}

/// e(scalar·P, Q), where neither point merges with another term's.
pub(super) type LoneTerm<C> = (Fr<C>, G1<C>, G2<C>);

/// Scalars, one for each of the first bases.
type FixedSum<'a, C> = (Vec<Fr<C>>, &'a FixedBases<G1<C>>);

impl<C: PairingCurve> Default for Product<'_, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, C: PairingCurve> Product<'a, C> {
    /// The empty product, which is 1.
    pub fn new() -> Self {
        Self { pairings: Vec::new(), places: HashMap::default() }
    }

    /// Multiplies by e(scalar·p, q).
    pub fn push(&mut self, scalar: Fr<C>, p: G1<C>, q: impl Into<G2Operand<'a, C>>) {
        self.pairing(q.into()).terms.push((scalar, p));
    }

    /// Multiplies by e(Σ scalars\[i\]·bases\[i\], q).
    ///
    /// # Panics
    /// If there are more scalars than bases.
    pub fn push_fixed(&mut self, scalars: &[Fr<C>], bases: &'a FixedBases<G1<C>>, q: impl Into<G2Operand<'a, C>>) {
        assert!(scalars.len() <= bases.len(), "every scalar needs a base");
        self.pairing(q.into()).fixed.push((scalars.to_vec(), bases));
    }

    /// Multiplies by e(Σ scalar·p, q), for code that reads like its equation.
    pub fn times(mut self, terms: impl IntoIterator<Item = (Fr<C>, G1<C>)>, q: impl Into<G2Operand<'a, C>>) -> Self {
        self.pairing(q.into()).terms.extend(terms);
        self
    }

    /// Every term that was pushed, for tests. Not part of the stable interface.
    #[cfg(any(test, feature = "measure"))]
    #[doc(hidden)]
    pub fn terms(&self) -> Vec<(Fr<C>, G1<C>, G2<C>)> {
        let terms =
            self.pairings.iter().map(|pairing| pairing.all_terms().map(|(scalar, p)| (scalar, *p, pairing.q.point)));
        terms.flatten().collect()
    }

    fn pairing(&mut self, q: G2Operand<'a, C>) -> &mut Pairing<'a, C> {
        let place = *self.places.entry(q.point).or_insert(self.pairings.len());
        if place == self.pairings.len() {
            self.pairings.push(Pairing { q, terms: Vec::new(), fixed: Vec::new() });
        }
        let pairing = &mut self.pairings[place];
        pairing.q.lines = pairing.q.lines.or(q.lines);
        pairing.q.partner = pairing.q.partner.or(q.partner);
        pairing
    }

    /// Multiplies by `other` to the power `weight`.
    pub(super) fn push_power(&mut self, other: &Self, weight: Fr<C>) {
        for Pairing { q, terms, fixed } in &other.pairings {
            let own = self.pairing(*q);
            own.terms.extend(terms.iter().map(|(scalar, p)| (weight * scalar, *p)));
            for (scalars, bases) in fixed {
                own.fixed.push((scalars.iter().map(|scalar| weight * scalar).collect(), bases));
            }
        }
    }

    /// Each point of G2, with the number of its terms.
    pub(super) fn term_counts(&self) -> impl Iterator<Item = (&G2<C>, usize)> {
        self.pairings.iter().map(|pairing| (&pairing.q.point, pairing.all_terms().count()))
    }

    /// As few pairings as merging leaves.
    pub(super) fn factors(&self) -> Vec<Factor<'_>> {
        let (lone, mut factors) = self.lone_terms_and_factors();
        factors.extend(lone.into_iter().filter_map(|(scalar, p, q)| lone_factor(scalar, p, q)));
        factors
    }

    /// The terms that merge with no other, in their order, and the factors of all the rest.
    #[expect(clippy::type_complexity, reason = "it is a `LoneTerm` by reference")]
    pub(super) fn lone_terms_and_factors(&self) -> (Vec<(Fr<C>, &G1<C>, &G2<C>)>, Vec<Factor<'_>>) {
        let mut factors = Vec::new();
        // The terms that are alone with a Q that is not prepared, and the same by their P.
        let mut lone = Vec::new();
        let mut by_p: HashMap<&G1<C>, Vec<_>, RandomState> = HashMap::default();
        for pairing in &self.pairings {
            let Some(point) = coordinates(&pairing.q.point) else { continue };
            let q = G2Point { coordinates: point, lines: pairing.q.lines, witness: None };
            // Multiples save doublings only where the sum has no other term that needs them.
            if let ([], [(scalars, bases)]) = (&pairing.terms[..], &pairing.fixed[..]) {
                factors.push(Factor::SumInG1(LinearCombination::of_halves(bases.short_terms(scalars)), q));
                continue;
            }
            match (&pairing.distinct_terms()[..], pairing.q.partner) {
                (&[(scalar, p)], Some(partner)) if scalar.is_one() && *p == partner.point => {
                    factors.push(Factor::Known(&partner.value));
                }
                (&[(scalar, p)], _) if q.lines.is_none() => {
                    lone.push((scalar, p, &pairing.q.point));
                    by_p.entry(p).or_default().push((scalar, &pairing.q.point));
                }
                (terms, _) => factors.push(Factor::SumInG1(combination(terms.iter().copied()), q)),
            }
        }
        lone.retain(|(_, p, _)| by_p[p].len() == 1);
        for (p, terms) in by_p.into_iter().filter(|(_, terms)| terms.len() > 1) {
            factors.extend(coordinates(p).map(|p| Factor::SumInG2(p, combination(terms.into_iter()))));
        }
        (lone, factors)
    }
}

/// `None` if Q is the identity.
pub(super) fn lone_factor<'a, C: PairingCurve>(scalar: Fr<C>, p: &'a G1<C>, q: &'a G2<C>) -> Option<Factor<'a>> {
    let q = G2Point { coordinates: coordinates(q)?, lines: None, witness: None };
    Some(Factor::SumInG1(combination([(scalar, p)].into_iter()), q))
}

impl<C: PairingCurve> Pairing<'_, C> {
    fn all_terms(&self) -> impl Iterator<Item = (Fr<C>, &G1<C>)> {
        let fixed = self.fixed.iter().flat_map(|(scalars, bases)| scalars.iter().copied().zip(bases.points()));
        self.terms.iter().map(|(scalar, p)| (*scalar, p)).chain(fixed)
    }

    /// With the scalars of equal points added up.
    fn distinct_terms(&self) -> Vec<(Fr<C>, &G1<C>)> {
        if self.terms.len() == 1 && self.fixed.is_empty() {
            return self.all_terms().collect();
        }
        distinct_terms(self.all_terms())
    }
}

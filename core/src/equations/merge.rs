//! Products in which pairings that share a point have merged into one, of that point with a sum.

use super::evaluator::{Evaluator, is_one};
use crate::coordinates::Coordinates;
use crate::msm::{LinearCombination, Msm};
use crate::pairing::{LineCache, MillerValue, Pair, Witness};

/// A member of G2 other than the identity, prepared or not.
#[derive(Clone, Copy)]
pub(crate) struct G2Point<'a> {
    pub coordinates: &'a Coordinates,
    pub lines: Option<&'a LineCache>,
    /// As [`Pair::witness`].
    pub witness: Option<&'a Witness>,
}

/// One pairing of a product. All its points are members other than the identity.
pub(crate) enum Factor<'a> {
    SumInG1(LinearCombination<'a>, G2Point<'a>),
    SumInG2(&'a Coordinates, LinearCombination<'a>),
    /// One whose Miller loop ran beforehand.
    Known(&'a MillerValue),
}

/// The side of a [`Factor`] that is no sum.
enum Fixed<'a> {
    G1(&'a Coordinates),
    G2(G2Point<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Merger {
    pub evaluator: Evaluator,
    pub g1: Msm,
    pub g2: Msm,
}

impl Merger {
    /// Whether each product is 1.
    pub fn are_one(&self, products: Vec<Vec<Factor<'_>>>) -> Vec<bool> {
        self.evaluator.finish(&self.miller_values(products)).iter().map(|value| is_one(value)).collect()
    }

    /// As [`Evaluator::miller_values`].
    pub fn miller_values(&self, products: Vec<Vec<Factor<'_>>>) -> Vec<Vec<MillerValue>> {
        let known = |factor: &Factor<'_>| if let Factor::Known(value) = factor { Some(value.to_vec()) } else { None };
        let known: Vec<Vec<_>> = products.iter().map(|factors| factors.iter().filter_map(known).collect()).collect();
        let mut values = self.with_pairs(products, |pairs| self.evaluator.miller_values(pairs));
        values.iter_mut().zip(known).for_each(|(values, known)| values.extend(known));
        values
    }

    /// As [`Evaluator::finish`], for one product.
    pub fn value(&self, product: Vec<Factor<'_>>) -> Vec<u64> {
        self.evaluator.finish(&self.miller_values(vec![product])).remove(0)
    }

    /// Evaluates the sums of all products together. A pairing with a sum that is the identity is 1, and is left out.
    /// So are those that are [`Factor::Known`].
    pub(super) fn with_pairs<T>(&self, products: Vec<Vec<Factor<'_>>>, work: impl FnOnce(&[Vec<Pair<'_>>]) -> T) -> T {
        let mut pairs = vec![Vec::new(); products.len()];
        let mut g1_sums = Vec::new();
        let mut g2_sums = Vec::new();
        // Each factor's product, its fixed side, and the place of its sum.
        let mut places = Vec::new();
        for (product, factors) in products.into_iter().enumerate() {
            for factor in factors {
                let (sums, sum, fixed) = match factor {
                    Factor::SumInG1(sum, q) => (&mut g1_sums, sum, Fixed::G2(q)),
                    Factor::SumInG2(p, sum) => (&mut g2_sums, sum, Fixed::G1(p)),
                    Factor::Known(_) => continue,
                };
                places.push((product, fixed, sums.len()));
                sums.push(sum);
            }
        }
        let g1_totals = self.g1.evaluate(&g1_sums);
        let g2_totals = self.g2.evaluate(&g2_sums);
        for (product, fixed, sum) in places {
            pairs[product].extend(match fixed {
                Fixed::G2(q) => g1_totals[sum].as_deref().map(|g1| Pair {
                    g1,
                    g2: q.coordinates,
                    lines: q.lines,
                    witness: q.witness,
                }),
                Fixed::G1(g1) => g2_totals[sum].as_deref().map(|g2| Pair { g1, g2, lines: None, witness: None }),
            });
        }
        work(&pairs)
    }
}

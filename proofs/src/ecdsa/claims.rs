//! Signatures whose key and point are both known, settled by one random linear combination.

use crate::Error;
use ark_ff::AdditiveGroup;
use pointgate_core::typed::{Fr, G1, Point, PrimeOrderCurve, SumClaims, Verification, Weights};

/// Below this, computing each sum exactly is faster.
const FEWEST_COMBINED: usize = 32;

/// That `nonce_point` = `of_generator`·G + `of_key`·`key`. With h/s and r/s as the factors, this holds just when the
/// signature recovers that key.
#[derive(Clone, Copy)]
pub(crate) struct KeyClaim<C: PrimeOrderCurve> {
    pub of_generator: Fr<C>,
    pub of_key: Fr<C>,
    pub key: G1<C>,
    pub nonce_point: G1<C>,
}

pub(super) struct KeyClaims<'a, C: PrimeOrderCurve>(pub &'a [&'a KeyClaim<C>]);

impl<C: PrimeOrderCurve> SumClaims for KeyClaims<'_, C> {
    type Point = G1<C>;

    fn count(&self) -> usize {
        self.0.len()
    }

    fn terms_per_item(&self) -> usize {
        2
    }

    fn constant_terms(&self) -> usize {
        1
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine(&self, items: &[usize], weights: &mut Weights<C>) -> Vec<(Fr<C>, G1<C>)> {
        let mut terms = Vec::with_capacity(2 * items.len() + 1);
        let mut of_generator = Fr::<C>::ZERO;
        for claim in items.iter().map(|item| self.0[*item]) {
            let weight = weights.draw();
            of_generator += weight * claim.of_generator;
            terms.extend([(weight * claim.of_key, claim.key), (-weight, claim.nonce_point)]);
        }
        terms.push((of_generator, G1::generator()));
        terms
    }
}

/// The places of the false claims, ascending.
pub(crate) fn false_claims<'a, C: PrimeOrderCurve>(
    verification: &Verification,
    claims: impl Iterator<Item = Option<&'a KeyClaim<C>>>,
) -> Result<Vec<usize>, Error> {
    let (places, claims): (Vec<_>, Vec<&KeyClaim<C>>) =
        claims.enumerate().filter_map(|(place, it)| Some((place, it?))).unzip();
    let false_ones = if claims.len() < FEWEST_COMBINED {
        let sums = Vec::from_iter(claims.iter().map(|claim| (claim.of_generator, claim.of_key, claim.key)));
        let totals = verification.generator_sums(&sums);
        (0..claims.len()).filter(|&index| totals[index] != claims[index].nonce_point).collect()
    } else {
        verification.false_sums(&KeyClaims(&claims))?
    };
    Ok(false_ones.into_iter().map(|index| places[index]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use pointgate_core::typed::{Options, P256, Secp256k1};

    /// In logarithms, claim i is wrong by i + 1, so any slip in a weight or a term changes the total.
    fn each_claim_has_a_weight_of_its_own<C: PrimeOrderCurve>() {
        let times = |log: u64| G1::<C>::generator() * Fr::<C>::from(log);
        let claim = |i: u64| KeyClaim::<C> {
            of_generator: (100 + i).into(),
            of_key: (7 + i).into(),
            key: times(3 + i % 2),
            nonce_point: times(100 + i + (7 + i) * (3 + i % 2) - (i + 1)),
        };
        let claims = [0, 1, 2, 3].map(claim);
        let mut weights = Weights::fixed([10u64, 1_000, 100_000].map(Fr::<C>::from).to_vec());
        let terms = KeyClaims(&claims.each_ref()).combine(&[0, 2, 3], &mut weights);
        assert_eq!(Verification::new(Options::new()).unwrap().msm(terms), times(10 + 3 * 1_000 + 4 * 100_000));
    }

    #[test]
    fn the_combination_is_the_naive_one() {
        each_claim_has_a_weight_of_its_own::<Secp256k1>();
        each_claim_has_a_weight_of_its_own::<P256>();
    }
}

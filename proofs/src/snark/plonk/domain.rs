//! The n = 2^power roots of unity that number a circuit's gates. The first ones hold the public inputs.

use crate::Error;
use crate::snark::circuit::MAX_INPUTS;
use crate::snark::points::{bad_key, key_scalar};
use ark_ff::{BigInteger, PrimeField};
use pointgate_formats::snark::PlonkKey;

/// snarkjs takes its roots of unity from the least non-square, which is 5 in both fields.
const NON_SQUARE: u64 = 5;

pub(super) struct Domain<F> {
    pub size: u64,
    /// ω, of order n.
    pub root: F,
    pub input_count: usize,
}

/// The domain's polynomials at a challenge ξ.
pub(super) struct AtChallenge<F> {
    /// ξⁿ − 1.
    pub vanishing: F,
    /// L₀(ξ).
    pub first_lagrange: F,
    /// PI(ξ) = −Σ xᵢ·Lᵢ(ξ).
    pub public_inputs: F,
}

impl<F: PrimeField> Domain<F> {
    pub fn new(key: &PlonkKey<'_>) -> Result<Self, Error> {
        let whole_number = |name: &str, number: u64, most: u64| -> Result<u64, Error> {
            let number = (number <= most).then_some(number);
            number.ok_or_else(|| bad_key(format_args!("{name} must be a whole number from 0 to {most}")))
        };
        let power = whole_number("power", key.power, F::TWO_ADICITY.into())?;
        let input_count = whole_number("nPublic", key.input_count, (1u64 << power).min(MAX_INPUTS as u64))?;
        let domain = Self::with_power(power as u32, input_count as usize);
        if key_scalar::<F>(&key.root)? != domain.root {
            return Err(bad_key(format_args!("w is not snarkjs's root of unity for power {power}")));
        }
        Ok(domain)
    }

    fn with_power(power: u32, input_count: usize) -> Self {
        let mut order = F::MODULUS;
        order.sub_with_borrow(&1u64.into());
        Self { size: 1 << power, root: F::from(NON_SQUARE).pow(order >> power), input_count }
    }

    /// Whether the domain and its two shifted copies are disjoint, as the permutation argument needs.
    pub fn has_distinct_cosets(&self, shifts: [F; 2]) -> bool {
        let [first, second] = shifts.map(|shift| shift.pow([self.size]));
        first != second && [first, second].iter().all(|coset| !coset.is_zero() && !coset.is_one())
    }

    /// What [`at`](Self::at) divides by: n(ξ − 1), and n·Π(ξ − ωⁱ) over the inputs.
    pub fn denominators(&self, xi: F) -> [F; 2] {
        let size = F::from(self.size);
        let gaps: F = self.roots().take(self.input_count).map(|root| xi - root).product();
        [size * (xi - F::ONE), size * gaps]
    }

    /// With Lᵢ(ξ) = ωⁱ(ξⁿ − 1)/(n(ξ − ωⁱ)), given the inverses of the [`denominators`](Self::denominators).
    pub fn at(&self, xi: F, inputs: &[F], [over_first, over_inputs]: [F; 2]) -> AtChallenge<F> {
        // Σ xᵢωⁱ/(ξ − ωⁱ) as one fraction.
        let mut numerator = F::ZERO;
        let mut denominator = F::ONE;
        for (input, root) in inputs.iter().zip(self.roots()) {
            numerator = numerator * (xi - root) + root * input * denominator;
            denominator *= xi - root;
        }
        let vanishing = self.vanishing(xi);
        AtChallenge {
            vanishing,
            first_lagrange: vanishing * over_first,
            public_inputs: -vanishing * numerator * over_inputs,
        }
    }

    /// ξⁿ − 1.
    pub fn vanishing(&self, xi: F) -> F {
        xi.pow([self.size]) - F::ONE
    }

    fn roots(&self) -> impl Iterator<Item = F> {
        std::iter::successors(Some(F::ONE), |root| Some(*root * self.root))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_bls12_381::Fr;
    use ark_ff::Field;

    #[test]
    fn polynomials_are_those_of_the_product_formula_and_have_no_value_at_a_pole() {
        let domain = Domain::<Fr>::with_power(3, 3);
        let roots: Vec<Fr> = (0..8).map(|i| domain.root.pow([i])).collect();
        let xi = Fr::from(1234);
        let lagrange = |i: usize| -> Fr {
            roots.iter().filter(|root| **root != roots[i]).map(|root| (xi - root) / (roots[i] - root)).product()
        };
        let inputs = [5, 6, 7].map(Fr::from);
        let at = domain.at(xi, &inputs, domain.denominators(xi).map(|value| value.inverse().unwrap()));
        assert_eq!(at.vanishing, roots.iter().map(|root| xi - root).product::<Fr>());
        assert_eq!(at.first_lagrange, lagrange(0));
        assert_eq!(at.public_inputs, -(0..3).map(|i| inputs[i] * lagrange(i)).sum::<Fr>());

        assert!(roots[..3].iter().all(|&pole| domain.denominators(pole).contains(&Fr::from(0))));
        assert!(Domain::with_power(3, 0).denominators(roots[0]).contains(&Fr::from(0)));
    }
}

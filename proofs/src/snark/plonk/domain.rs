//! The n roots of unity that number a circuit's gates. The first ones hold the public inputs.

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
    /// k₁ and k₂, which label the second and third columns of wires.
    pub shifts: [F; 2],
    pub input_count: usize,
    /// The roots of the rows that hold further inputs, which the verifier derives from a proof.
    hidden_roots: Vec<F>,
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
    pub fn new(
        size: u64,
        root: F,
        shifts: [F; 2],
        input_count: usize,
        hidden_rows: impl IntoIterator<Item = u64>,
    ) -> Result<Self, Error> {
        // The permutation argument needs the domain and its two shifted copies to be disjoint.
        let [first, second] = shifts.map(|shift| shift.pow([size]));
        if first == second || [first, second].iter().any(|coset| coset.is_zero() || coset.is_one()) {
            return Err(bad_key("1 and its two shifts do not lie in distinct cosets of the domain"));
        }
        let hidden_roots = hidden_rows.into_iter().map(|row| root.pow([row])).collect();
        Ok(Self { size, root, shifts, input_count, hidden_roots })
    }

    pub fn of_snarkjs(key: &PlonkKey<'_>) -> Result<Self, Error> {
        let whole_number = |name: &str, number: u64, most: u64| -> Result<u64, Error> {
            let number = (number <= most).then_some(number);
            number.ok_or_else(|| bad_key(format_args!("{name} must be a whole number from 0 to {most}")))
        };
        let power = whole_number("power", key.power, F::TWO_ADICITY.into())?;
        let input_count = whole_number("nPublic", key.input_count, (1u64 << power).min(MAX_INPUTS as u64))?;
        let root = snarkjs_root(power as u32);
        if key_scalar::<F>(&key.root)? != root {
            return Err(bad_key(format_args!("w is not snarkjs's root of unity for power {power}")));
        }
        let shifts = [key_scalar(&key.shifts[0])?, key_scalar(&key.shifts[1])?];
        Self::new(1 << power, root, shifts, input_count as usize, [])
    }

    /// (a + βξ + γ)(b + βk₁ξ + γ)(c + βk₂ξ + γ): the wires under their own labels.
    pub fn labelled_wires(&self, [a, b, c]: [F; 3], beta: F, gamma: F, xi: F) -> F {
        let [k1, k2] = self.shifts;
        let label = beta * xi;
        (a + label + gamma) * (b + k1 * label + gamma) * (c + k2 * label + gamma)
    }

    /// What [`at`](Self::at) divides by: n(ξ − 1), and n·Π(ξ − ωⁱ) over the inputs.
    pub fn denominators(&self, xi: F) -> [F; 2] {
        let size = F::from(self.size);
        let gaps: F = self.input_roots().map(|root| xi - root).product();
        [size * (xi - F::ONE), size * gaps]
    }

    /// With Lᵢ(ξ) = ωⁱ(ξⁿ − 1)/(n(ξ − ωⁱ)), given the inverses of the [`denominators`](Self::denominators).
    pub fn at(&self, xi: F, inputs: &[F], [over_first, over_inputs]: [F; 2]) -> AtChallenge<F> {
        // Σ xᵢωⁱ/(ξ − ωⁱ) as one fraction.
        let mut numerator = F::ZERO;
        let mut denominator = F::ONE;
        for (input, root) in inputs.iter().zip(self.input_roots()) {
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

    /// The ωⁱ of the public inputs, and then of the hidden ones.
    fn input_roots(&self) -> impl Iterator<Item = F> {
        let powers = std::iter::successors(Some(F::ONE), |root| Some(*root * self.root));
        powers.take(self.input_count).chain(self.hidden_roots.iter().copied())
    }
}

/// Of order 2^`power`.
fn snarkjs_root<F: PrimeField>(power: u32) -> F {
    let mut order = F::MODULUS;
    order.sub_with_borrow(&1u64.into());
    F::from(NON_SQUARE).pow(order >> power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_bls12_381::Fr;
    use ark_ff::Field;

    #[test]
    fn polynomials_are_those_of_the_product_formula_and_have_no_value_at_a_pole() {
        let with =
            |inputs, hidden| Domain::<Fr>::new(8, snarkjs_root(3), [2, 3].map(Fr::from), inputs, hidden).unwrap();
        let domain = with(2, Some(5));
        let roots: Vec<Fr> = (0..8).map(|i| domain.root.pow([i])).collect();
        let xi = Fr::from(1234);
        let lagrange = |i: usize| -> Fr {
            roots.iter().filter(|root| **root != roots[i]).map(|root| (xi - root) / (roots[i] - root)).product()
        };
        let inputs = [5, 6, 7].map(Fr::from);
        let at = domain.at(xi, &inputs, domain.denominators(xi).map(|value| value.inverse().unwrap()));
        assert_eq!(at.vanishing, roots.iter().map(|root| xi - root).product::<Fr>());
        assert_eq!(at.first_lagrange, lagrange(0));
        assert_eq!(at.public_inputs, -(inputs[0] * lagrange(0) + inputs[1] * lagrange(1) + inputs[2] * lagrange(5)));

        assert!([0, 1, 5].iter().all(|&pole| domain.denominators(roots[pole]).contains(&Fr::from(0))));
        assert!(with(0, None).denominators(roots[0]).contains(&Fr::from(0)));
    }
}

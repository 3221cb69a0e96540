//! The final exponentiation: the easy part, then the hard part by the record's addition chain.

use super::power::{CyclotomicGroup, Power};
use crate::curve::chain::{self, Chain, Exponent, Step};
use crate::curve::{Cyclotomic, HalfField};
use crate::field::{Field, Ring};
use num_bigint::BigInt;

pub(super) struct FinalPower {
    pub steps: Vec<Step<Power>>,
}

impl FinalPower {
    pub fn new(hard_part: Chain, seed: &BigInt, may_compress: bool) -> Self {
        let prepare = |step| match step {
            Step::Power(base, Exponent::Seed) => Step::Power(base, Power::new(seed, may_compress)),
            Step::Power(base, Exponent::Integer(n)) => Step::Power(base, Power::new(&BigInt::from(n), may_compress)),
            Step::Frobenius(base, power) => Step::Frobenius(base, power),
            Step::Product(left, right) => Step::Product(left, right),
        };
        Self { steps: chain::steps(hard_part).into_iter().map(prepare).collect() }
    }

    /// In multiplications of the whole field.
    pub fn cost(&self) -> f64 {
        const EASY_PART: f64 = 6.0;
        const FROBENIUS: f64 = 0.3;
        let cost = |step: &Step<Power>| match step {
            Step::Power(_, power) => power.cost,
            Step::Frobenius(..) => FROBENIUS,
            Step::Product(..) => 1.0,
        };
        EASY_PART + self.steps.iter().map(cost).sum::<f64>()
    }

    #[inline(never)]
    pub fn raise<H: HalfField>(&self, group: &Cyclotomic<H>, value: &[H::Elem; 2]) -> [H::Elem; 2] {
        self.hard_part(group, &easy_part(group, value))
    }

    /// For a value that has been through the easy part.
    #[inline(never)]
    pub fn hard_part<G: CyclotomicGroup>(&self, group: &G, value: &G::Element) -> G::Element {
        let mut values = Vec::with_capacity(self.steps.len() + 1);
        values.push(*value);
        for step in &self.steps {
            values.push(match *step {
                Step::Power(base, ref power) => power.raise(group, &values[base]),
                Step::Frobenius(base, power) => group.frobenius(&values[base], power),
                Step::Product(left, right) => group.mul(&values[left], &values[right]),
            });
        }
        values[self.steps.len()]
    }
}

/// The power (p^k − 1)/Φ_k(p), which lands in the cyclotomic subgroup. It sends w and every proper subfield to 1, so
/// Miller values matter only up to such factors.
#[inline(never)]
pub(super) fn easy_part<H: HalfField>(group: &Cyclotomic<H>, value: &[H::Elem; 2]) -> [H::Elem; 2] {
    let f = &group.field;
    let unitary = f.mul(&f.conjugate(value, 1), &f.invert(value));
    f.mul(&group.frobenius(&unitary, if H::TWIST_DEGREE == 6 { H::Twist::DEGREE } else { 1 }), &unitary)
}

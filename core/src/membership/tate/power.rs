//! Whether f^e = 1, through the expansion of e in the seed where that is shorter (the paper's Table 4).

use crate::field::{Exponent, Field, Mask};
use num_bigint::BigUint;
use num_integer::Integer;

pub(super) enum PowerTest {
    Direct(Exponent),
    /// e = Σ cᵢ·|z|^i, as (cᵢ < 0, |cᵢ|). The negative terms go to the other side of the equation, so f must not be 0.
    Split {
        seed: Exponent,
        coefficients: Vec<(bool, Exponent)>,
    },
}

impl PowerTest {
    pub fn new(exponent: &BigUint, seed: &BigUint) -> Self {
        let mut rest = exponent.clone();
        let mut coefficients = Vec::new();
        while rest != BigUint::ZERO {
            let (quotient, digit) = rest.div_rem(seed);
            let negative = &digit * 2u32 > *seed;
            coefficients.push((negative, Exponent::new(&if negative { seed - digit } else { digit })));
            rest = quotient + u32::from(negative);
        }
        let direct = Self::Direct(Exponent::new(exponent));
        let split = Self::Split { seed: Exponent::new(seed), coefficients };
        if split.cost() < direct.cost() { split } else { direct }
    }

    /// In multiplications.
    pub fn cost(&self) -> usize {
        match self {
            Self::Direct(exponent) => exponent.cost(),
            Self::Split { seed, coefficients } => {
                let terms = coefficients.iter().filter(|(_, magnitude)| !magnitude.is_zero());
                (coefficients.len() - 1) * seed.cost() + terms.map(|(_, magnitude)| magnitude.cost() + 1).sum::<usize>()
            }
        }
    }

    pub fn is_one<F: Field>(&self, field: &F, value: &F::Elem) -> Mask {
        match self {
            Self::Direct(exponent) => field.is_one(&exponent.raise(field, value)),
            Self::Split { seed, coefficients } => {
                let mut sides = [field.one(); 2];
                let mut power = *value;
                for (i, (negative, magnitude)) in coefficients.iter().enumerate() {
                    if i > 0 {
                        power = seed.raise(field, &power);
                    }
                    if !magnitude.is_zero() {
                        let side = &mut sides[usize::from(*negative)];
                        *side = field.mul(side, &magnitude.raise(field, &power));
                    }
                }
                field.equal(&sides[0], &sides[1])
            }
        }
    }
}

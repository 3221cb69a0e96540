//! Endomorphisms of the form Σ c_i(z)·Ψ^i, evaluated by Horner's rule in the seed z.

use super::polynomial::{InSeed, Polynomial};
use super::{Digits, Law};
use num_bigint::BigInt;

/// Beyond this, a coefficient is multiplied out and not added term by term.
const LARGEST_REPEATED: u32 = 3;

pub(crate) struct Relation {
    seed: Digits,
    /// From the highest power of the seed down: the terms (coefficient, power of Ψ).
    rows: Vec<Vec<(i32, usize)>>,
    images: usize,
}

impl Relation {
    /// `coefficients` are polynomials in one variable, not all zero.
    pub fn new(coefficients: InSeed<Vec<Polynomial>>, seed: &BigInt) -> Self {
        let polynomials = coefficients(Polynomial::SEED);
        let mut rows = Vec::new();
        for (image, polynomial) in polynomials.iter().enumerate() {
            for (coefficient, power) in polynomial.terms() {
                rows.resize(rows.len().max(power + 1), Vec::new());
                rows[power].push((coefficient, image));
            }
        }
        rows.reverse();
        let divisor = polynomials.iter().map(|polynomial| polynomial.seed_divisor).max().unwrap_or(1);
        Self { seed: Digits::new(&(seed / divisor)), rows, images: polynomials.len() }
    }

    /// In prime-field multiplications.
    pub fn cost(&self, law: &impl Law) -> f64 {
        self.rows.len().saturating_sub(1) as f64 * law.times_cost(&self.seed)
            + f64::from(self.additions()) * law.step_costs().1
    }

    fn additions(&self) -> u32 {
        let terms = self.rows.iter().flatten().map(|(coefficient, _)| coefficient.unsigned_abs().min(LARGEST_REPEATED));
        terms.sum::<u32>().saturating_sub(1)
    }

    #[inline(never)]
    pub fn apply<G: Law>(&self, law: &G, base: &G::Base) -> G::Sum {
        let mut images = vec![None; self.images];
        let mut sum: Option<G::Sum> = None;
        for row in &self.rows {
            sum = sum.map(|sum| law.times(&sum, &self.seed));
            for &(coefficient, power) in row {
                let image = images[power].get_or_insert_with(|| law.endomorphism(base, power));
                let term = if coefficient < 0 { &law.negate(image) } else { image };
                let count = coefficient.unsigned_abs();
                if count > LARGEST_REPEATED {
                    let multiple = law.times(&law.lift(term), &Digits::new(&count.into()));
                    sum = Some(sum.map_or(multiple, |sum| law.add(&sum, &multiple)));
                    continue;
                }
                for _ in 0..count {
                    sum = Some(sum.as_ref().map_or_else(|| law.lift(term), |sum| law.add_base(sum, term)));
                }
            }
        }
        sum.expect("a relation has a term")
    }
}

//! Multiplication by a fixed element, at the price of the smallest field that holds it.

use crate::field::{Field, PrimeElem, Ring};

#[derive(Clone)]
pub(super) enum Constant<F: Field> {
    One,
    Prime(PrimeElem<F>),
    General(F::Elem),
}

impl<F: Field> Constant<F> {
    /// `value` is the same in every lane.
    #[inline(never)]
    pub fn new(field: &F, value: &F::Elem) -> Self {
        match F::coefficients(value) {
            _ if field.is_one(value) != 0 => Self::One,
            [first, rest @ ..] if rest.iter().all(|c| field.prime().is_zero(c) != 0) => Self::Prime(*first),
            _ => Self::General(*value),
        }
    }

    pub fn times(&self, field: &F, a: &F::Elem) -> F::Elem {
        match self {
            Self::One => *a,
            Self::Prime(constant) => field.mul_prime(a, constant),
            Self::General(constant) => field.mul(a, constant),
        }
    }
}

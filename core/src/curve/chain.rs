//! Addition chains, for the hard part of a final exponentiation.
//!
//! A record writes its chain as a Rust function of the input, such as `|f| f.pow_z(1) * f.inverse()`. Running that
//! function once lists its steps, which every field and back end then follows.

use std::cell::RefCell;
use std::ops::Mul;

pub(crate) type Chain = fn(Value<'_>) -> Value<'_>;

/// Makes the next value from earlier ones, which it names by number. Value 0 is the input, and the last is the result.
#[derive(Clone, Copy)]
pub(crate) enum Step<Exponent> {
    Power(usize, Exponent),
    /// To the power pⁿ.
    Frobenius(usize, usize),
    Product(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Exponent {
    Seed,
    Integer(i32),
}

/// A power of the chain's input.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    steps: &'a RefCell<Vec<Step<Exponent>>>,
    number: usize,
}

pub(crate) fn steps(chain: Chain) -> Vec<Step<Exponent>> {
    let steps = RefCell::new(Vec::new());
    let result = chain(Value { steps: &steps, number: 0 }).number;
    assert_eq!(result, steps.borrow().len(), "a chain ends in its result");
    steps.into_inner()
}

impl Value<'_> {
    fn then(self, step: Step<Exponent>) -> Self {
        let mut steps = self.steps.borrow_mut();
        steps.push(step);
        Self { number: steps.len(), ..self }
    }

    pub fn pow(self, exponent: i32) -> Self {
        self.then(Step::Power(self.number, Exponent::Integer(exponent)))
    }

    pub fn inverse(self) -> Self {
        self.pow(-1)
    }

    /// To the power zⁿ, for the seed z.
    pub fn pow_z(self, n: usize) -> Self {
        (0..n).fold(self, |value, _| value.then(Step::Power(value.number, Exponent::Seed)))
    }

    /// To the power pⁿ.
    pub fn pow_p(self, n: usize) -> Self {
        self.then(Step::Frobenius(self.number, n))
    }
}

impl Mul for Value<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.then(Step::Product(self.number, other.number))
    }
}

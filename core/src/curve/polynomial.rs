//! Polynomials in a curve's seed. Records write them as Rust expressions, such as `|z| z.pow(3) - 2 * z + 1`.

use num_bigint::BigInt;
use std::array;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The highest power in use is z¹⁸, on BW19-286.
const COEFFICIENTS: usize = 19;

/// A polynomial as a record holds it: an expression in the seed.
pub(crate) type InSeed<T = Polynomial> = fn(Polynomial) -> T;

/// A polynomial with integer coefficients in z/d, where d divides the seed z. Only KSS18 has a d other than 1.
#[derive(Clone, Copy)]
pub(crate) struct Polynomial {
    /// Lowest first.
    coefficients: [i32; COEFFICIENTS],
    pub(super) seed_divisor: u32,
}

pub(crate) fn constant(value: i32) -> Polynomial {
    let mut coefficients = [0; COEFFICIENTS];
    coefficients[0] = value;
    Polynomial { coefficients, seed_divisor: 1 }
}

pub(crate) fn evaluate(polynomial: InSeed, seed: &BigInt) -> BigInt {
    polynomial(Polynomial::SEED).at(seed)
}

pub(crate) fn evaluate_all(polynomials: InSeed<Vec<Polynomial>>, seed: &BigInt) -> Vec<BigInt> {
    polynomials(Polynomial::SEED).iter().map(|polynomial| polynomial.at(seed)).collect()
}

impl Polynomial {
    pub(super) const SEED: Self = {
        let mut coefficients = [0; COEFFICIENTS];
        coefficients[1] = 1;
        Self { coefficients, seed_divisor: 1 }
    };

    /// A power of the variable itself.
    pub fn pow(self, power: usize) -> Self {
        assert!(self.coefficients == Self::SEED.coefficients && power < COEFFICIENTS);
        Self { coefficients: array::from_fn(|i| i32::from(i == power)), ..self }
    }

    /// (coefficient, power), for each coefficient other than zero.
    pub(super) fn terms(&self) -> impl Iterator<Item = (i32, usize)> {
        self.coefficients.into_iter().zip(0..).filter(|(coefficient, _)| *coefficient != 0)
    }

    fn at(&self, seed: &BigInt) -> BigInt {
        let variable = seed / self.seed_divisor;
        self.terms().map(|(coefficient, power)| coefficient * variable.pow(power as u32)).sum()
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        assert_eq!(self.seed_divisor, other.seed_divisor, "a polynomial has one variable");
        Self { coefficients: array::from_fn(|i| self.coefficients[i] + other.coefficients[i]), ..self }
    }
}

impl Add<i32> for Polynomial {
    type Output = Self;

    fn add(mut self, constant: i32) -> Self {
        self.coefficients[0] += constant;
        self
    }
}

impl<T: Neg<Output = T>> Sub<T> for Polynomial
where
    Self: Add<T, Output = Self>,
{
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-other)
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        Self { coefficients: self.coefficients.map(Neg::neg), ..self }
    }
}

impl Mul<Polynomial> for i32 {
    type Output = Polynomial;

    fn mul(self, polynomial: Polynomial) -> Polynomial {
        Polynomial { coefficients: polynomial.coefficients.map(|coefficient| self * coefficient), ..polynomial }
    }
}

/// The variable z/d, from the seed z.
impl Div<u32> for Polynomial {
    type Output = Self;

    fn div(self, seed_divisor: u32) -> Self {
        assert!(self.coefficients == Self::SEED.coefficients && self.seed_divisor == 1);
        Self { seed_divisor, ..self }
    }
}

//! Signed binary digits of a fixed multiplier.

use num_bigint::{BigInt, Sign};

/// A non-zero integer as ±(1, then `tail`) in base 2, with digits in {−1, 0, 1}.
#[derive(Clone)]
pub(crate) struct Digits {
    pub negative: bool,
    /// Highest first, without the leading 1.
    pub tail: Vec<i8>,
}

impl Digits {
    /// The non-adjacent form.
    pub fn non_adjacent(value: &BigInt) -> Self {
        let once = value.magnitude();
        let thrice = value.magnitude() * 3u32;
        let tail = (1..thrice.bits().saturating_sub(1)).rev().map(|i| i8::from(thrice.bit(i)) - i8::from(once.bit(i)));
        Self { negative: value.sign() == Sign::Minus, tail: tail.collect() }
    }

    /// The fewest additions, then the fewest doublings: a leading 1 0 −1 is 1 1.
    pub fn new(value: &BigInt) -> Self {
        let mut digits = Self::non_adjacent(value);
        if digits.tail.starts_with(&[0, -1]) {
            digits.tail.splice(..2, [1]);
        }
        digits
    }

    #[inline(never)]
    pub fn additions(&self) -> usize {
        self.tail.iter().filter(|digit| **digit != 0).count()
    }
}

//! A fixed power of a cyclotomic element, by the cheapest mix of compressed squarings, signed digits and windows.

use crate::curve::{Cyclotomic, Digits, HalfField, Law};
use crate::field::Exponent;
use num_bigint::{BigInt, Sign};

// Costs in multiplications of the whole field, on a sextic twist. They affect only speed.
const SQUARING: f64 = 0.36;
const COMPRESSED_SQUARING: f64 = 0.24;
const DECOMPRESSION: f64 = 0.45;
const INVERSION: f64 = 1.6;

enum Chain {
    Signed(Digits),
    Windows(Exponent),
}

/// ±(Σ ±2^position + high · 2^cut).
pub(super) struct Power {
    negative: bool,
    /// The non-zero digits below the cut, lowest first: (position, whether it is −1).
    low: Vec<(usize, bool)>,
    /// The squarings done in compressed form. Where digits are dense, decompressing each costs more than that saves.
    cut: usize,
    high: Chain,
    /// In multiplications of the whole field.
    pub cost: f64,
}

impl Power {
    /// `exponent` is not zero.
    pub fn new(exponent: &BigInt, may_compress: bool) -> Self {
        let (negative, mut high) = (exponent.sign() == Sign::Minus, BigInt::from(exponent.magnitude().clone()));
        let digits = Digits::new(&high);
        let (mut best, mut low) = (Self::with_cut(negative, &[], 0, &high), Vec::new());
        for (position, &digit) in digits.tail.iter().rev().chain(&[1]).enumerate() {
            if digit != 0 && may_compress {
                let other = Self::with_cut(negative, &low, position, &high);
                best = if other.cost < best.cost { other } else { best };
                low.push((position, digit < 0));
            }
            high = (high - digit) / 2;
        }
        best
    }

    fn with_cut(negative: bool, low: &[(usize, bool)], cut: usize, high: &BigInt) -> Self {
        let (digits, windows) = (Digits::new(high), Exponent::new(high.magnitude()));
        let (squarings, signed_steps) = (digits.tail.len(), digits.tail.len() + digits.additions());
        let products = low.len() + signed_steps.min(windows.cost()).saturating_sub(squarings);
        let mut cost = products as f64 + squarings as f64 * SQUARING;
        if cut > 0 {
            cost += cut as f64 * COMPRESSED_SQUARING + (low.len() + 1) as f64 * DECOMPRESSION + INVERSION;
        }
        let high = if windows.cost() + 1 < signed_steps { Chain::Windows(windows) } else { Chain::Signed(digits) };
        Self { negative, low: low.to_vec(), cut, high, cost }
    }

    #[inline(never)]
    pub fn raise<H: HalfField>(&self, group: &Cyclotomic<H>, base: &[H::Elem; 2]) -> [H::Elem; 2] {
        let inverse = self.negative.then(|| group.negate(base));
        let base = inverse.as_ref().unwrap_or(base);
        if const { H::TWIST_DEGREE == 6 } && self.cut > 0 {
            return self.raise_compressed(group, base);
        }
        self.high.raise(group, base)
    }

    #[inline(never)]
    fn raise_compressed<H: HalfField>(&self, group: &Cyclotomic<H>, base: &[H::Elem; 2]) -> [H::Elem; 2] {
        let (mut square, mut kept) = (group.compress(base), Vec::with_capacity(self.low.len() + 1));
        for position in 1..=self.cut {
            group.square_compressed(&mut square);
            if position == self.cut || self.low.iter().any(|digit| digit.0 == position) {
                kept.push(square);
            }
        }
        let kept = group.decompress(&kept);
        let mut from_top = kept.iter().rev();
        // Only the digit at position 0 has no entry.
        let mut power = self.high.raise(group, from_top.next().unwrap_or(base));
        for &(_, negative) in self.low.iter().rev() {
            let factor = from_top.next().unwrap_or(base);
            power = if negative { group.add(&power, &group.negate(factor)) } else { group.add(&power, factor) };
        }
        power
    }
}

impl Chain {
    #[inline(never)]
    fn raise<H: HalfField>(&self, group: &Cyclotomic<H>, base: &[H::Elem; 2]) -> [H::Elem; 2] {
        match self {
            Self::Signed(digits) if digits.tail.is_empty() => *base,
            Self::Signed(digits) => group.times(base, digits),
            Self::Windows(windows) => windows.raise_with(&group.field, base, |power, times| {
                let mut power = *power;
                for _ in 0..times {
                    power = group.double(&power);
                }
                power
            }),
        }
    }
}

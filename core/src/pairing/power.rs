//! A fixed power of a cyclotomic element, by the cheapest mix of compressed squarings, signed digits and windows.

use crate::curve::{Cyclotomic, Digits, HalfField, Law, double_and_add};
use crate::field::Exponent;
use num_bigint::{BigInt, Sign};

// Costs in multiplications of the whole field, on a sextic twist. They affect only speed.
const SQUARING: f64 = 0.36;
const COMPRESSED_SQUARING: f64 = 0.24;
const DECOMPRESSION: f64 = 0.45;
const INVERSION: f64 = 1.6;

/// What a final exponentiation needs of the cyclotomic subgroup, however its elements are laid out.
pub(super) trait CyclotomicGroup: Sized {
    type Element: Copy;

    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    /// Replaces a with a^(2^times).
    fn square_times(&self, a: &mut Self::Element, times: usize);
    /// Over the half field. In the subgroup that is the inverse.
    fn conjugate(&self, a: &Self::Element) -> Self::Element;
    /// a^(p^power).
    fn frobenius(&self, a: &Self::Element, power: usize) -> Self::Element;
    /// a^|`power`|.
    fn raise_to_magnitude(&self, a: &Self::Element, power: &Power) -> Self::Element;
}

impl<H: HalfField> CyclotomicGroup for Cyclotomic<H> {
    type Element = [H::Elem; 2];

    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element {
        self.add(a, b)
    }

    fn square_times(&self, a: &mut Self::Element, times: usize) {
        (0..times).for_each(|_| *a = self.double(a));
    }

    fn conjugate(&self, a: &Self::Element) -> Self::Element {
        self.negate(a)
    }

    fn frobenius(&self, a: &Self::Element, power: usize) -> Self::Element {
        self.endomorphism(a, power)
    }

    fn raise_to_magnitude(&self, a: &Self::Element, power: &Power) -> Self::Element {
        if const { H::TWIST_DEGREE == 6 } && power.cut > 0 {
            power.raise_compressed(self, a)
        } else {
            power.raise_plainly(self, a)
        }
    }
}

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
        let negative = exponent.sign() == Sign::Minus;
        let mut high = BigInt::from(exponent.magnitude().clone());
        let digits = Digits::new(&high);
        let mut best = Self::with_cut(negative, &[], 0, &high);
        let mut low = Vec::new();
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
        let digits = Digits::new(high);
        let windows = Exponent::new(high.magnitude());
        let squarings = digits.tail.len();
        let signed_steps = digits.tail.len() + digits.additions();
        let products = low.len() + signed_steps.min(windows.cost()).saturating_sub(squarings);
        let mut cost = products as f64 + squarings as f64 * SQUARING;
        if cut > 0 {
            cost += cut as f64 * COMPRESSED_SQUARING + (low.len() + 1) as f64 * DECOMPRESSION + INVERSION;
        }
        let high = if windows.cost() + 1 < signed_steps { Chain::Windows(windows) } else { Chain::Signed(digits) };
        Self { negative, low: low.to_vec(), cut, high, cost }
    }

    #[inline(never)]
    pub fn raise<G: CyclotomicGroup>(&self, group: &G, base: &G::Element) -> G::Element {
        let inverse = self.negative.then(|| group.conjugate(base));
        group.raise_to_magnitude(inverse.as_ref().unwrap_or(base), self)
    }

    /// To the magnitude of an exponent that was planned without compression.
    pub fn raise_plainly<G: CyclotomicGroup>(&self, group: &G, base: &G::Element) -> G::Element {
        assert_eq!(self.cut, 0);
        self.high.raise(group, base)
    }

    #[inline(never)]
    fn raise_compressed<H: HalfField>(&self, group: &Cyclotomic<H>, base: &[H::Elem; 2]) -> [H::Elem; 2] {
        let mut square = group.compress(base);
        let mut kept = Vec::with_capacity(self.low.len() + 1);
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
    fn raise<G: CyclotomicGroup>(&self, group: &G, base: &G::Element) -> G::Element {
        let mul = |a: &G::Element, b: &G::Element| group.mul(a, b);
        match self {
            Self::Signed(digits) if digits.tail.is_empty() => *base,
            Self::Signed(digits) => {
                let square_times = |power: &mut G::Element, times| group.square_times(power, times);
                double_and_add(*base, [base, &group.conjugate(base)], digits, square_times, mul)
            }
            Self::Windows(windows) => {
                let square_times = |power: &G::Element, times| {
                    let mut power = *power;
                    group.square_times(&mut power, times);
                    power
                };
                windows.raise_with(base, square_times, mul).expect("the exponent is not zero")
            }
        }
    }
}

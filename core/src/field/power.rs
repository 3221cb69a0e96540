//! Powers with a fixed exponent, by sliding windows.

use super::Field;
use num_bigint::BigUint;

/// An exponent, cut into odd windows.
#[derive(Clone)]
pub(crate) struct Exponent {
    /// From the top: the index of an odd power to multiply by, and the squarings that follow.
    windows: Vec<(usize, usize)>,
    odd_powers: usize,
    /// If not zero, the first window is this many ones, and its power comes from a chain of its own.
    leading_ones: u64,
}

impl Exponent {
    pub fn new(exponent: &BigUint) -> Self {
        const WIDEST: u64 = 5;
        let run = (0..exponent.bits()).rev().take_while(|bit| exponent.bit(*bit)).count() as u64;
        let plans = [0, run].into_iter().flat_map(|run| (1..=WIDEST).map(move |width| Self::cut(exponent, width, run)));
        plans.min_by_key(Self::cost).expect("there are plans")
    }

    fn cut(exponent: &BigUint, width: u64, leading_ones: u64) -> Self {
        let mut windows: Vec<(usize, usize)> = Vec::from_iter((leading_ones > 0).then_some((0, 0)));
        let mut end = exponent.bits() - leading_ones;
        while end > 0 {
            let is_window = exponent.bit(end - 1);
            let mut start = if is_window { end.saturating_sub(width) } else { end - 1 };
            while is_window && !exponent.bit(start) {
                start += 1;
            }
            if let Some((_, squarings)) = windows.last_mut() {
                *squarings += (end - start) as usize;
            }
            if is_window {
                let value = (start..end).rev().fold(0, |value, bit| 2 * value + usize::from(exponent.bit(bit)));
                windows.push((value / 2, 0));
            }
            end = start;
        }
        let odd_powers = windows.iter().map(|(index, _)| index + 1).max().unwrap_or(0);
        Self { windows, odd_powers, leading_ones }
    }

    pub fn is_zero(&self) -> bool {
        self.windows.is_empty()
    }

    /// In multiplications and squarings.
    pub fn cost(&self) -> usize {
        let table = if self.odd_powers > 1 { self.odd_powers } else { 0 };
        let ones = self.leading_ones;
        let chain = ones.checked_ilog2().map_or(0, |steps| ones as usize + (steps + ones.count_ones()) as usize - 2);
        table + chain + self.windows.iter().map(|(_, squarings)| 1 + squarings).sum::<usize>().saturating_sub(1)
    }

    #[inline(never)]
    pub fn raise<F: Field>(&self, field: &F, base: &F::Elem) -> F::Elem {
        let square_times = |power: &F::Elem, times| field.square_times(power, times);
        self.raise_with(base, square_times, |a, b| field.mul(a, b)).unwrap_or_else(|| field.one())
    }

    /// In any group. `None` if the exponent is zero.
    #[inline(always)]
    pub fn raise_with<T: Copy>(
        &self,
        base: &T,
        square_times: impl Fn(&T, usize) -> T,
        mul: impl Fn(&T, &T) -> T,
    ) -> Option<T> {
        let (&(first, squarings), rest) = self.windows.split_first()?;
        let mut odd = Vec::with_capacity(self.odd_powers);
        odd.push(*base);
        if self.odd_powers > 1 {
            let square = square_times(base, 1);
            for i in 1..self.odd_powers {
                odd.push(mul(&odd[i - 1], &square));
            }
        }
        let mut power = odd[first];
        // Each step doubles the number of ones so far, and may add one.
        for step in (0..self.leading_ones.checked_ilog2().unwrap_or(0)).rev() {
            power = mul(&square_times(&power, (self.leading_ones >> (step + 1)) as usize), &power);
            if self.leading_ones >> step & 1 == 1 {
                power = mul(&square_times(&power, 1), base);
            }
        }
        power = square_times(&power, squarings);
        for &(index, squarings) in rest {
            power = square_times(&mul(&power, &odd[index]), squarings);
        }
        Some(power)
    }
}

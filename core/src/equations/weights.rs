//! The random exponents of equations. A weight is a + bλ, where an automorphism acts as λ, which halves the doublings.

use crate::batch::Randomness;

/// What soundness needs of a check. A round misses a false equation with probability at most degree/2^(2·`half_bits`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WeightSize {
    pub rounds: u32,
    /// Of each of a and b.
    pub half_bits: u32,
}

impl WeightSize {
    /// For a group whose order r has `order_bits` bits, where an equation's exponent is a product of at most `degree`
    /// weights.
    pub fn new(bits: u32, order_bits: u32, degree: u32) -> Self {
        // Two weights that agree mod r differ by an a + bτ whose norm r divides. That norm is below
        // 3 · 2^(2·half_bits) < r, so it is zero: all weights are distinct.
        let most = ((order_bits - 3) / 2).min(i128::BITS);
        let lost_to_degree = u64::from(degree).next_power_of_two().ilog2();
        let rounds = bits.div_ceil(2 * most - lost_to_degree);
        Self { rounds, half_bits: (bits.div_ceil(rounds) + lost_to_degree).div_ceil(2) }
    }

    /// a and b.
    pub fn draw(&self, randomness: &mut Randomness) -> [i128; 2] {
        [(); 2].map(|()| randomness.signed(self.half_bits))
    }

    /// Whether each of `sets` sets passes every round.
    pub fn all_rounds(&self, sets: usize, mut round: impl FnMut() -> Vec<bool>) -> Vec<bool> {
        let mut passed = vec![true; sets];
        for _ in 0..self.rounds {
            let verdicts = round();
            passed.iter_mut().enumerate().for_each(|(set, passed)| *passed &= verdicts[set]);
            if !passed.contains(&true) {
                break;
            }
        }
        passed
    }
}

//! The only source of randomness. No caller can seed it or see its output.

use crate::Error;
use rand::distr::{Distribution, Uniform};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use std::ops::RangeInclusive;

/// A clone repeats the draws, and whoever uses both must pay for that in bits.
#[derive(Clone)]
pub(crate) struct Randomness(ChaCha20Rng);

impl Randomness {
    /// Call this after the input is fixed.
    pub fn from_os() -> Result<Self, Error> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|error| Error::Randomness(error.to_string()))?;
        Ok(Self(ChaCha20Rng::from_seed(seed)))
    }

    #[cfg(test)]
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha20Rng::seed_from_u64(seed))
    }

    /// An independent stream, for another thread.
    pub fn fork(&mut self) -> Self {
        Self(ChaCha20Rng::from_rng(&mut self.0))
    }

    /// Independent integers, exactly uniform: `Uniform` samples by rejection.
    pub fn uniform(&mut self, range: RangeInclusive<i32>, count: usize) -> Vec<i32> {
        let uniform = Uniform::try_from(range).expect("a range of buckets is not empty");
        (0..count).map(|_| uniform.sample(&mut self.0)).collect()
    }

    /// Exactly uniform over the integers of `bits` bits in two's complement, for 1 to 128 bits.
    pub fn signed(&mut self, bits: u32) -> i128 {
        (i128::from(self.0.next_u64()) << 64 | i128::from(self.0.next_u64())) >> (i128::BITS - bits)
    }

    /// Moves `count` of `items` to the front, and returns them. Every choice in every order is exactly as likely.
    pub fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        let end = u32::try_from(items.len()).expect("items have 32-bit indices");
        for place in 0..count {
            let remaining = Uniform::new(place as u32, end).expect("there are enough items");
            items.swap(place, remaining.sample(&mut self.0) as usize);
        }
        &items[..count]
    }
}

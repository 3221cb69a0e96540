//! Shares one bound on the error among the searches of a call.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// An error of 2^−bits, to be spent in any number of shares.
#[derive(Debug)]
pub(crate) struct Budget {
    bits: u32,
    shares: AtomicU64,
}

impl Budget {
    pub fn new(bits: u32) -> Self {
        Self { bits, shares: AtomicU64::new(0) }
    }

    /// The bits of the next share, were it taken now. For planning only.
    pub fn next_share(&self) -> u32 {
        self.share(self.shares.load(Relaxed) + 1)
    }

    /// The bits that the next search must reach.
    pub fn take_share(&self) -> u32 {
        self.share(self.shares.fetch_add(1, Relaxed) + 1)
    }

    /// The 2^m shares from number 2^m on get 2m + 1 more bits each, so 2^−(m+1) of the budget together.
    fn share(&self, number: u64) -> u32 {
        self.bits + 2 * number.ilog2() + 1
    }
}

#[cfg(test)]
mod tests {
    use super::Budget;

    #[test]
    fn any_number_of_shares_stays_within_the_whole() {
        const UNIT_BITS: u32 = 140;
        let budget = Budget::new(100);
        let mut spent = 0u64;
        for taken in 1..(1u64 << 12) {
            let announced = budget.next_share();
            assert_eq!(budget.take_share(), announced);
            spent += 1 << (UNIT_BITS - announced);
            if (taken + 1).is_power_of_two() {
                assert_eq!(spent, (1 << 40) - (1 << 40) / (taken + 1));
            }
        }
    }
}

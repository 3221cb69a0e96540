//! How many digits, passes and buckets a randomised check needs for its bound. All is counted in integers.

use crate::msm::buckets::Radix;
use num_bigint::BigUint;

/// A prefiltered attempt is at most four checks, which share its error.
pub(super) const PREFILTER_EXTRA_BITS: u32 = 2;

/// What soundness needs of a check. The planner cannot change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strength {
    pub radix: Radix,
    /// The fewest with radix^digits ≥ 2^bits.
    pub digits: u32,
    /// The most with radix^this ≤ the least prime.
    pub digits_per_coefficient: u32,
}

impl Strength {
    pub fn new(bits: u32, least_prime: u32, can_negate: bool) -> Self {
        let radix = if can_negate && least_prime >= 3 { Radix::Ternary } else { Radix::Binary };
        // The search starts too low, since a ternary digit is worth less than 1.6 bits.
        let mut digits = if radix == Radix::Binary { bits } else { bits * 5 / 8 };
        while BigUint::from(radix as u32).pow(digits).bits() <= bits.into() {
            digits += 1;
        }
        Self { radix, digits, digits_per_coefficient: least_prime.ilog(radix as u32) }
    }
}

/// How a check is laid out, which affects only its speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// The most digits in a pass. With fewer digits than this in all, the one pass draws spare ones, which spread its
    /// elements over more buckets and are not tested.
    pub width: u32,
    /// Passes that share one table and one stream of additions.
    pub together: usize,
}

impl Shape {
    /// The width of each pass: as even as they can be.
    pub fn widths(&self, strength: &Strength) -> Vec<u32> {
        let total = strength.digits.max(self.width);
        let passes = total.div_ceil(self.width);
        (0..passes).map(|pass| (total + pass) / passes).collect()
    }
}

/// The passes of a condensation. The planner chooses their number, and cannot weaken them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condenser {
    pub signed: bool,
    pub passes: u32,
    pub buckets: u32,
}

impl Condenser {
    /// With `fewest_buckets` or more in each pass, and the strength that the sums then need. The two errors add up to
    /// at most that of `strength`. `None` if so few passes would need too many buckets.
    pub fn new(strength: &Strength, passes: u32, fewest_buckets: u32) -> Option<(Self, Strength)> {
        let radix = strength.radix as u32;
        let signed = strength.radix == Radix::Ternary;
        let rest = Strength { digits: strength.digits + 1, ..*strength };
        // The least W with (3/W²)^passes ≤ (radix − 1)/radix^rest.digits.
        let bound = BigUint::from(3u32).pow(passes) * BigUint::from(radix).pow(rest.digits) / (radix - 1);
        let draws = u16::try_from(bound.nth_root(2 * passes) + 1u32).ok()?;
        let buckets = u32::from(draws).div_ceil(1 << u32::from(signed)).max(fewest_buckets);
        Some((Self { signed, passes, buckets }, rest))
    }

    pub fn passes(&self) -> usize {
        self.passes as usize
    }

    /// In each pass.
    pub fn buckets(&self) -> usize {
        self.buckets as usize
    }

    /// W.
    pub fn draws(&self) -> u32 {
        self.buckets << u32::from(self.signed)
    }
}

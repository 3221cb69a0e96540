//! How many digits, passes and buckets a randomised check needs for its bound. All is counted in integers.

use super::grid::Grid;
use crate::msm::buckets::Radix;
use num_bigint::BigUint;
use std::iter::repeat_n;

/// A prefiltered attempt is at most four checks, which share its error.
pub(super) const PREFILTER_EXTRA_BITS: u32 = 2;

/// The residue symbols that let a check use larger coefficients, and so fewer exact tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    None,
    /// All that the record lists, in checks of their own.
    Residues,
    /// The cubic symbol of each digit sum.
    CubicOfSums,
    /// The cubic symbol of each point, which came with its square root. Only triples are checked.
    CubicOfPoints,
}

impl Filter {
    /// Whether coefficients are a + bτ.
    pub(super) fn is_cubic(self) -> bool {
        matches!(self, Self::CubicOfSums | Self::CubicOfPoints)
    }
}

/// What soundness needs of a check. The planner cannot change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strength {
    pub radix: Radix,
    /// The fewest with radix^digits ≥ 2^bits.
    pub digits: u32,
    /// The most with radix^this ≤ the least prime. After a cubic filter, those of each of a and b.
    pub digits_per_integer: u32,
    pub filter: Filter,
}

impl Strength {
    pub fn new(bits: u32, least_prime: u32, can_negate: bool) -> Self {
        let radix = if can_negate && least_prime >= 3 { Radix::Ternary } else { Radix::Binary };
        // The search starts too low, since a ternary digit is worth less than 1.6 bits.
        let mut digits = if radix == Radix::Binary { bits } else { bits * 5 / 8 };
        while BigUint::from(radix as u32).pow(digits).bits() <= bits.into() {
            digits += 1;
        }
        Self { radix, digits, digits_per_integer: least_prime.ilog(radix as u32), filter: Filter::None }
    }

    /// With a cubic filter: a and b run from −4 to 4.
    pub fn cubic(bits: u32, filter: Filter) -> Self {
        Self { digits_per_integer: 2, filter, ..Self::new(bits, 3, true) }
    }

    /// The digits that share an exact test.
    pub fn digits_per_coefficient(&self) -> u32 {
        self.digits_per_integer << u32::from(self.filter.is_cubic())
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

/// The passes of a condensation: a grid's, if it has one, and then those of independent draws. The planner chooses
/// their number, and cannot weaken them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condenser {
    pub signed: bool,
    pub grid: Option<Grid>,
    /// Of independent draws.
    pub passes: u32,
    /// In each of those.
    pub buckets: u32,
}

/// Outsiders hide in one pass of W independent draws with probability at most `numerator`/W^`power`.
struct PassBound {
    numerator: u32,
    power: u32,
    /// The bound holds from this many buckets on.
    fewest_buckets: u32,
}

/// For three outsiders or more. Pairs are refused.
const AFTER_REFUSING_PAIRS: PassBound = PassBound { numerator: 3, power: 2, fewest_buckets: 1 };
/// For eight or more, with signs. Fewer never hide in a grid.
const AFTER_A_GRID: PassBound = PassBound { numerator: 128, power: 4, fewest_buckets: 64 };

impl Condenser {
    /// With `fewest_buckets` or more in each independent pass, and the strength that the sums then need. The two errors
    /// add up to at most that of `strength`. `None` if so few passes would need too many buckets, or if no bound is proved
    /// for such a grid.
    pub fn new(strength: &Strength, grid: Option<Grid>, passes: u32, fewest_buckets: u32) -> Option<(Self, Strength)> {
        let radix = strength.radix as u32;
        let signed = strength.radix == Radix::Ternary;
        if grid.is_some_and(|grid| !signed || !Grid::SIDES.contains(&grid.side)) {
            return None;
        }
        let rest = Strength { digits: strength.digits + 1, ..*strength };
        let pass = if grid.is_some() { AFTER_A_GRID } else { AFTER_REFUSING_PAIRS };
        let [hiding, all] = grid.map_or([1u32, 1].map(BigUint::from), Grid::hiding);
        // hiding/all · (numerator/W^power)^passes ≤ (radix − 1)/radix^rest.digits, if W^(power·passes) exceeds this.
        let bound = hiding * BigUint::from(pass.numerator).pow(passes) * BigUint::from(radix).pow(rest.digits)
            / (all * (radix - 1));
        let draws = match passes {
            0 => (bound == BigUint::ZERO).then_some(0)?,
            _ => u16::try_from(bound.nth_root(pass.power * passes) + 1u32).ok()?,
        };
        let buckets = u32::from(draws).div_ceil(1 << u32::from(signed)).max(pass.fewest_buckets).max(fewest_buckets);
        Some((Self { signed, grid, passes, buckets }, rest))
    }

    /// The number of buckets in each pass.
    pub fn bucket_counts(&self) -> Vec<u32> {
        let lines = self.grid.into_iter().flat_map(|grid| [grid.lines(); Grid::AXES]);
        lines.chain(repeat_n(self.buckets, self.passes as usize)).collect()
    }

    /// The buckets of all passes.
    pub fn sums(&self) -> usize {
        self.bucket_counts().iter().sum::<u32>() as usize
    }

    /// W.
    pub fn draws(&self) -> u32 {
        self.buckets << u32::from(self.signed)
    }
}

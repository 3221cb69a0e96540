//! Straus's method for many sums of one point P and its image τP, on indices alone.
//!
//! Two scalars leave buckets nearly empty, and some lane then needs an addition at every bit. So each sum gets a table
//! of every aP + bτP with a and b from −2 to 2, and Horner's rule adds one entry for every two bits.

use super::accumulator::Accumulator;
use super::combination::LinearCombination;
use super::table::Table;
use super::windows::{Plan, Signed, digit};
use crate::curve::Addition;

const WIDTH: u32 = 2;
/// Entry a + `RADIX`·b is aP + bτP.
const RADIX: i32 = 5;
/// Entries 1 to 12 have slots. The others are their negatives, and the identity.
const ENTRIES: u32 = 12;

/// The tables of some sums, whose points and images alternate among the elements.
pub(super) struct JointPlan<'a>(&'a [&'a LinearCombination<'a>]);

impl<'a> JointPlan<'a> {
    /// `None` unless each sum is of one point and its image.
    pub fn new(sums: &'a [&'a LinearCombination<'a>]) -> Option<Self> {
        sums.iter().all(|sum| sum.has_images && sum.points.len() == 1).then_some(Self(sums))
    }
}

/// For an entry other than 0.
fn place(sum: u32, entry: i32) -> Signed {
    Signed { slot: sum * ENTRIES + entry.unsigned_abs() - 1, negate: entry < 0 }
}

impl Plan for JointPlan<'_> {
    fn slots(&self) -> usize {
        self.0.len() * ENTRIES as usize
    }

    fn run(&mut self, table: &mut dyn Table) -> Vec<Option<Signed>> {
        let count = self.0.len() as u32;
        let mut entries = Accumulator::for_distinct_slots(table, self.slots());
        // Each of `targets` is the entry `step` below it, plus P if that is 1 and τP if it is `RADIX`.
        for (step, targets) in [(1, 1..=1), (1, 2..=2), (RADIX, 3..=7), (RADIX, 8..=12)] {
            let each = (0..count).flat_map(|sum| targets.clone().map(move |entry| (sum, entry)));
            entries.add_slots(each.clone().filter(|(_, entry)| *entry != step).map(|(sum, entry)| {
                let Signed { slot: source, negate } = place(sum, entry - step);
                Addition { slot: place(sum, entry).slot, source, negate }
            }));
            entries.add_elements(each.map(|(sum, entry)| Addition {
                slot: place(sum, entry).slot,
                source: 2 * sum + u32::from(step == RADIX),
                negate: false,
            }));
        }

        let mut bit_sums = Vec::with_capacity(self.0.iter().map(|sum| sum.bits as usize).sum());
        for (index, sum) in (0..).zip(self.0) {
            bit_sums.extend((0..sum.bits).map(|bit| {
                if !bit.is_multiple_of(WIDTH) {
                    return None;
                }
                let digits = sum.scalars().map(|scalar| digit(scalar, bit, WIDTH));
                let entry = digits.zip([1, RADIX]).map(|(digit, value)| digit * value).sum();
                let Signed { slot, negate } = (entry != 0).then(|| place(index, entry))?;
                Some(Signed { slot, negate: negate ^ entries.sign(slot)? })
            }));
        }
        bit_sums
    }
}

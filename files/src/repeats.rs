//! Finds points that occur twice in a field whose points should differ.

use crate::{
    Concern,
    field::{Locator, PointField},
    scan::{FieldId, FoundPoint, Outline},
};
use std::hash::{BuildHasher, RandomState};

/// 32 MiB of entries, and about as many points as Ethereum has validators.
const MAX_ENTRIES: usize = 1 << 21;
const FIELD_BITS: u32 = 8;

/// Valid encodings are canonical, so equal points have equal bytes. Only a keyed hash of them is kept.
#[derive(Default)]
pub(crate) struct Repeats {
    hasher: RandomState,
    fields: Vec<FieldId>,
    /// A hash whose low bits are the field's index in `fields`, and the point's place.
    entries: Vec<(u64, [u32; 2])>,
    incomplete: bool,
}

impl Repeats {
    pub fn push(&mut self, field: &PointField, point: &FoundPoint<'_>) {
        if field.distinct && point.flaw.is_none() {
            self.incomplete |= self.record(field, point).is_none();
        }
    }

    fn record(&mut self, field: &PointField, point: &FoundPoint<'_>) -> Option<()> {
        let index = self.fields.iter().position(|&id| id == point.slot.field).unwrap_or(self.fields.len());
        if index >> FIELD_BITS > 0 || self.entries.len() == MAX_ENTRIES {
            return None;
        }
        if index == self.fields.len() {
            self.fields.push(point.slot.field);
        }
        let [first, second] = point.slot.place.map(|number| u32::try_from(number).ok());
        // Under a path such as `$[*].pubkeys[*]`, each inner array is a list of its own.
        let array = first.filter(|_| field.locator == Locator::Path && field.name.matches('*').count() == 2);
        self.entries.push((self.hasher.hash_one((array, point.bytes)) << FIELD_BITS | index as u64, [first?, second?]));
        Some(())
    }

    pub fn report(mut self, outline: &mut Outline) {
        if self.incomplete {
            outline.not_checked.push(format!("whether points repeat, beyond the first {}", self.entries.len()));
        }
        self.entries.sort_unstable();
        let repeats = || self.entries.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        let Some(&[(hash, earlier), (_, later)]) = repeats().min_by_key(|pair| pair[1].1) else { return };
        let id = self.fields[hash as usize % (1 << FIELD_BITS)];
        let locate = |place: [u32; 2]| outline.fields[usize::from(id.0)].0.locate(place.map(u64::from));
        let mut text = format!("{} repeats {}", locate(later), locate(earlier));
        if let others @ 1.. = repeats().count() - 1 {
            text += &format!(", and {others} more repeat an earlier point");
        }
        outline.concerns.push(Concern::RepeatedPoint, text);
    }
}

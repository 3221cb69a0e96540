//! Memory for sums, which are known by their slots.

use crate::curve::{Addition, Summable};

/// Where the `source` of an [`Addition`] points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Elements,
    Table,
}

/// Slots that each hold one element other than the point at infinity.
pub(crate) trait Table {
    /// Sets each slot to its source, ignoring `negate`.
    fn copy(&mut self, from: Source, copies: &[Addition]);
    /// As [`Summable::add_all`].
    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>);
}

/// Sums of some elements of a real group.
pub(crate) struct SumTable<'a, G: Summable> {
    pub group: &'a G,
    pub elements: &'a [G::Stored],
    pub slots: Vec<G::Stored>,
    pub scratch: G::Scratch,
}

impl<'a, G: Summable> SumTable<'a, G> {
    #[inline(never)]
    pub fn new(group: &'a G, elements: &'a [G::Stored], slots: usize) -> Self {
        Self { group, elements, slots: vec![G::BLANK; slots], scratch: Default::default() }
    }
}

impl<G: Summable> Table for SumTable<'_, G> {
    fn copy(&mut self, from: Source, copies: &[Addition]) {
        for &Addition { slot, source, .. } in copies {
            self.slots[slot as usize] = match from {
                Source::Elements => self.elements[source as usize],
                Source::Table => self.slots[source as usize],
            };
        }
    }

    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>) {
        let inputs = (from == Source::Elements).then_some(self.elements);
        self.group.add_all(&mut self.slots, inputs, additions, &mut self.scratch, cancelled);
    }
}

//! Turns a stream of "add this to that slot" into large batches of independent additions.
//!
//! A slot starts at the identity, so its first term is a copy. It then stands for ± what the table holds, so a copy
//! never negates. A slot takes one addition per batch; further ones wait for the next.

use super::table::{Source, Table};
use crate::checkpoint;
use crate::curve::Addition;
use std::hint::select_unpredictable;
use std::mem::replace;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The last batch that adds to it. Batches count from 1.
    batch: u32,
    filled: bool,
    negated: bool,
}

/// Adds into the slots of a table, and remembers which of them hold the identity.
pub(crate) struct Accumulator<'a, T: ?Sized> {
    table: &'a mut T,
    slots: Vec<Slot>,
    batch: u32,
    batch_size: usize,
    source: Source,
    queues: [Vec<Addition>; 3],
}

const COPIES: usize = 0;
const ADDITIONS: usize = 1;
const WAITING: usize = 2;

/// With more additions to an inversion, their working memory leaves the cache.
const LARGEST_BATCH: usize = 1024;

/// The additions that share an inversion: fewer in a small table, where most would collide.
pub(crate) fn batch_size(slots: usize) -> usize {
    (slots / 3).clamp(1, LARGEST_BATCH).next_multiple_of(8)
}

impl<'a, T: Table + ?Sized> Accumulator<'a, T> {
    /// For a caller that never names a slot twice in one call, so that no addition has to wait.
    pub fn for_distinct_slots(table: &'a mut T, slots: usize) -> Self {
        Self { batch_size: LARGEST_BATCH, ..Self::new(table, slots) }
    }

    pub fn new(table: &'a mut T, slots: usize) -> Self {
        Self {
            table,
            slots: vec![Slot::default(); slots],
            batch: 1,
            batch_size: batch_size(slots),
            source: Source::Elements,
            queues: Default::default(),
        }
    }

    /// slot += ±element for each, complete on return.
    pub fn add_elements(&mut self, additions: impl Iterator<Item = Addition>) {
        self.source = Source::Elements;
        additions.for_each(|addition| self.push(addition));
        self.drain();
    }

    /// For each of `indices` and each pass, the `addition(pass, place in indices, index)` that there is. The passes of
    /// one element follow each other, so that it is fetched once.
    pub fn spread(&mut self, indices: &[u32], passes: usize, addition: impl Fn(usize, usize, u32) -> Option<Addition>) {
        self.source = Source::Elements;
        for (place, &index) in indices.iter().enumerate() {
            for pass in 0..passes {
                if let Some(addition) = addition(pass, place, index) {
                    self.push(addition);
                }
            }
        }
        self.drain();
    }

    /// slot += ±(another slot) for each, complete on return. No slot may be both a source and a target.
    pub fn add_slots(&mut self, additions: impl Iterator<Item = Addition>) {
        self.source = Source::Table;
        additions.for_each(|addition| {
            if let Some(negated) = self.sign(addition.source) {
                self.push(Addition { negate: addition.negate ^ negated, ..addition });
            }
        });
        self.drain();
    }

    /// `None` for the identity; otherwise whether the slot's value is minus what the table holds.
    pub fn sign(&self, slot: u32) -> Option<bool> {
        let Slot { filled, negated, .. } = self.slots[slot as usize];
        filled.then_some(negated)
    }

    pub fn table(&self) -> &T {
        self.table
    }

    /// Its elements may be replaced between calls, but not its slots.
    pub fn table_mut(&mut self) -> &mut T {
        self.table
    }

    #[inline(always)]
    fn push(&mut self, addition: Addition) {
        if self.place(addition) >= self.batch_size {
            self.run_batch();
        }
    }

    /// Returns the length of the queue that took it.
    #[inline(always)]
    fn place(&mut self, addition: Addition) -> usize {
        let slot = &mut self.slots[addition.slot as usize];
        let Slot { batch, filled, negated } = *slot;
        // The usual case has a branch, so that the next addition need not wait to learn where this one is written.
        if filled & (batch != self.batch) {
            slot.batch = self.batch;
            let queue = &mut self.queues[ADDITIONS];
            queue.push(Addition { negate: addition.negate ^ negated, ..addition });
            return queue.len();
        }
        *slot = Slot { batch, filled: true, negated: select_unpredictable(filled, negated, addition.negate) };
        // One that waits keeps its own sign, since the slot's may change first.
        let queue = &mut self.queues[select_unpredictable(filled, WAITING, COPIES)];
        queue.push(addition);
        queue.len()
    }

    #[inline(never)]
    fn run_batch(&mut self) {
        checkpoint::poll();
        let [copies, additions, _] = &mut self.queues;
        self.table.copy(self.source, copies);
        copies.clear();
        if !additions.is_empty() {
            let mut cancelled = Vec::new();
            self.table.add(self.source, additions, &mut cancelled);
            additions.clear();
            cancelled.into_iter().for_each(|slot| self.slots[slot as usize].filled = false);
        }
        self.batch += 1;
        let waiting = replace(&mut self.queues[WAITING], Vec::with_capacity(self.batch_size));
        for addition in waiting {
            self.place(addition);
        }
    }

    /// An addition waits only behind one that is queued, so nothing waits once the queues are empty.
    fn drain(&mut self) {
        while !(self.queues[COPIES].is_empty() && self.queues[ADDITIONS].is_empty()) {
            self.run_batch();
        }
    }
}

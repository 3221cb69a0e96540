//! Collects verdicts in bounded memory. They arrive in any order, and the result does not depend on it.

use crate::{
    Error, Refusals,
    chunk::Chunk,
    scan::{FieldId, Flaw, Slot},
};
use pointgate_core::{Method, Reason};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

/// How many invalid points get a hint, as in the service's answers.
const HINTED: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FieldTally {
    pub invalid: u64,
    pub identities: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    max_listed: usize,
    /// Points that have a verdict, good or bad.
    pub decided: u64,
    /// The `max_listed` invalid points that come first in the file.
    pub listed: BinaryHeap<(Slot, Reason)>,
    /// The first invalid points, with their bytes.
    pub samples: BTreeMap<Slot, (Flaw, Vec<u8>)>,
    pub reasons: BTreeMap<Reason, u64>,
    fields: BTreeMap<FieldId, FieldTally>,
    /// The size and first index of the largest chunk, and the method that ran on it.
    largest: Option<(usize, Reverse<Option<Slot>>, Method)>,
}

impl Tally {
    pub fn new(max_listed: usize) -> Self {
        Self { max_listed, ..Self::default() }
    }

    pub fn field(&self, field: FieldId) -> FieldTally {
        self.fields.get(&field).copied().unwrap_or_default()
    }

    pub fn method(&self) -> Option<Method> {
        self.largest.map(|(.., method)| method)
    }

    pub fn add_flawed(&mut self, slot: Slot, flaw: Flaw, bytes: &[u8]) {
        self.decided += 1;
        self.refuse(slot, flaw, bytes);
    }

    pub fn add_chunk(&mut self, chunk: &Chunk, verdicts: &Refusals) -> Result<(), Error> {
        let refused = &verdicts.refused;
        if !refused.is_sorted_by(|left, right| left.0 < right.0)
            || refused.last().is_some_and(|&(index, _)| index >= chunk.slots.len())
        {
            return Err(Error::Judge("the verdicts name points out of order or outside the batch".into()));
        }
        let width = chunk.kind.width;
        for &(index, reason) in refused {
            self.refuse(chunk.slots[index], Flaw::new(reason), &chunk.bytes[index * width..][..width]);
        }
        self.decided += chunk.slots.len() as u64;
        let this = (chunk.slots.len(), Reverse(chunk.slots.first().copied()), verdicts.method);
        self.largest = self.largest.max(Some(this));
        Ok(())
    }

    fn refuse(&mut self, slot: Slot, flaw: Flaw, bytes: &[u8]) {
        let field = self.fields.entry(slot.field).or_default();
        if flaw.reason == Reason::Identity {
            field.identities += 1;
            if slot.identity_allowed {
                return;
            }
        }
        field.invalid += 1;
        *self.reasons.entry(flaw.reason).or_default() += 1;

        if self.listed.len() < self.max_listed {
            self.listed.push((slot, flaw.reason));
        } else if let Some(mut last) = self.listed.peek_mut().filter(|last| slot < last.0) {
            *last = (slot, flaw.reason);
        }
        if self.samples.len() < HINTED || self.samples.last_key_value().is_some_and(|(last, _)| slot < *last) {
            self.samples.insert(slot, (flaw, bytes.to_vec()));
            if self.samples.len() > HINTED {
                self.samples.pop_last();
            }
        }
    }
}

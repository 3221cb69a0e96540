//! Fills a [`Request`] for a reader. Two bytes on the wire can become many slots, so memory is leased before it is
//! allocated, and a list is stopped as soon as it passes the limit on points.

use super::{DEPTHS, Field, Kind, Request, Slot, Span};
use crate::{
    engine::Lease,
    error::{ErrorKind, Result},
    settings::Settings,
};

/// The address of a slot.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    depth: usize,
    position: usize,
}

impl Place {
    /// Where the request's own fields start.
    pub(crate) const REQUEST: Self = Self { depth: 0, position: 0 };

    /// The place of field `index` of the object that starts here.
    pub(crate) fn field(self, index: usize) -> Self {
        Self { position: self.position + index, ..self }
    }

    pub(crate) fn is_in_an_item(self) -> bool {
        self.depth > 0
    }
}

pub(crate) struct Builder<'a> {
    request: Request,
    /// The entries of all the lists that stand at each depth.
    entry_counts: [usize; DEPTHS],
    /// Already covers the body, and grows with the request.
    lease: &'a mut Lease,
    settings: &'a Settings,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(fields: &'static [Field], lease: &'a mut Lease, settings: &'a Settings) -> Self {
        let slots = [vec![Slot::Absent; fields.len()], Vec::new(), Vec::new()];
        let request =
            Request { fields, slots, bytes: Vec::new(), texts: String::new(), packed: None, packed_width: None };
        Self { request, entry_counts: [0; DEPTHS], lease, settings }
    }

    pub(crate) fn is_set(&self, place: Place) -> bool {
        !matches!(self.request.slots[place.depth][place.position], Slot::Absent)
    }

    pub(crate) fn set(&mut self, place: Place, slot: Slot) {
        self.request.slots[place.depth][place.position] = slot;
    }

    /// Adds an entry to the list at `list`, and gives its place. A list must be filled before the next of its depth.
    pub(crate) fn add_entry(&mut self, list: Place, kind: &Kind) -> Result<Place> {
        self.entry_counts[list.depth] += 1;
        check_point_count(self.request.list_name(), self.entry_counts[list.depth], self.settings)?;
        let depth = list.depth + 1;
        let slots = &mut self.request.slots[depth];
        let position = slots.len();
        let end = position + kind.slots();
        let capacity = lease_capacity(self.lease, slots.capacity(), end, size_of::<Slot>())?;
        slots.reserve_exact(capacity - position);
        slots.resize(end, Slot::Absent);
        let start = match self.request.slots[list.depth][list.position] {
            Slot::List(earlier) if !earlier.range().is_empty() => earlier.range().start,
            _ => position,
        };
        self.set(list, Slot::List(Span::new(start..end)));
        Ok(Place { depth, position })
    }

    pub(crate) fn text(&mut self, text: &str) -> Result<Span> {
        let texts = &mut self.request.texts;
        let start = texts.len();
        let capacity = lease_capacity(self.lease, texts.capacity(), start + text.len(), 1)?;
        texts.reserve_exact(capacity - start);
        texts.push_str(text);
        Ok(Span::new(start..texts.len()))
    }

    /// Makes room for all that [`hex`](Self::hex) can decode from a body of this length.
    pub(crate) fn expect_hex(&mut self, body_length: usize) -> Result<()> {
        self.lease.grow(body_length / 2)?;
        self.request.bytes.reserve_exact(body_length / 2);
        Ok(())
    }

    /// Hex in either case, with or without `0x`, and with any white space around it.
    pub(crate) fn hex(&mut self, text: &str) -> Slot {
        let text = text.trim();
        let prefix = if matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]) { 2 } else { 0 };
        let bytes = &mut self.request.bytes;
        let start = bytes.len();
        bytes.resize(start + (text.len() - prefix) / 2, 0);
        if const_hex::decode_to_slice(text, &mut bytes[start..]).is_ok() {
            return Slot::Bytes(Span::new(start..bytes.len()));
        }
        bytes.truncate(start);
        Slot::NotHex
    }

    pub(crate) fn finish(self) -> Request {
        self.request
    }

    /// For a request whose bytes, the `packed` ones included, are spans of the message that it was read from.
    pub(crate) fn finish_within(self, message: Vec<u8>, packed: Option<Span>) -> Request {
        Request { bytes: message, packed, ..self.request }
    }
}

/// The capacity, in elements of `size` bytes, to which a vector may grow in order to hold `needed`.
fn lease_capacity(lease: &mut Lease, capacity: usize, needed: usize, size: usize) -> Result<usize> {
    if needed <= capacity {
        return Ok(capacity);
    }
    let larger = needed.max(2 * capacity);
    lease.grow((larger - capacity) * size)?;
    Ok(larger)
}

pub(crate) fn check_point_count(field: &str, count: usize, settings: &Settings) -> Result<()> {
    let limit = settings.max_points;
    if count <= limit {
        return Ok(());
    }
    let cause = format_args!("the request has more than {limit} points (--max-points); send it in smaller parts");
    Err(ErrorKind::TooLarge.because(cause).in_field(field))
}

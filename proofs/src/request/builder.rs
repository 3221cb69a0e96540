//! Fills a [`Request`] for a reader. Two bytes on the wire can become many slots, so a [`Meter`] is asked before memory
//! is allocated, and before a list grows.

use super::{DEPTHS, Field, Kind, Request, Slot, Span};
use pointgate_formats::hex;

/// Holds a request to its host's limits while it is read.
pub trait Meter {
    type Error;

    /// Asks for more memory.
    fn reserve(&mut self, bytes: usize) -> Result<(), Self::Error>;

    /// Asks whether the request whose items are called `list` may have so many entries at one depth.
    fn count(&mut self, list: &'static str, entries: usize) -> Result<(), Self::Error>;
}

/// The address of a slot.
#[derive(Clone, Copy)]
pub struct Place {
    depth: usize,
    position: usize,
}

impl Place {
    /// Where the request's own fields start.
    pub const REQUEST: Self = Self { depth: 0, position: 0 };

    /// The place of field `index` of the object that starts here.
    pub fn field(self, index: usize) -> Self {
        Self { position: self.position + index, ..self }
    }

    pub fn is_in_an_item(self) -> bool {
        self.depth > 0
    }
}

pub struct Builder<M> {
    request: Request,
    /// The entries of all the lists that stand at each depth.
    entry_counts: [usize; DEPTHS],
    meter: M,
}

impl<M: Meter> Builder<M> {
    pub fn new(fields: &'static [Field], meter: M) -> Self {
        let slots = [vec![Slot::Absent; fields.len()], Vec::new(), Vec::new()];
        let request = Request {
            fields,
            slots,
            bytes: Vec::new(),
            texts: String::new(),
            packed: None,
            packed_width: None,
            key_cache: Default::default(),
        };
        Self { request, entry_counts: [0; DEPTHS], meter }
    }

    pub fn is_set(&self, place: Place) -> bool {
        !matches!(self.request.slots[place.depth][place.position], Slot::Absent)
    }

    pub fn set(&mut self, place: Place, slot: Slot) {
        self.request.slots[place.depth][place.position] = slot;
    }

    /// Adds an entry to the list at `list`, and gives its place. A list must be filled before the next of its depth.
    pub fn add_entry(&mut self, list: Place, kind: &Kind) -> Result<Place, M::Error> {
        self.entry_counts[list.depth] += 1;
        self.meter.count(self.request.list_name(), self.entry_counts[list.depth])?;
        let depth = list.depth + 1;
        let slots = &mut self.request.slots[depth];
        let position = slots.len();
        let end = position + kind.slots();
        let capacity = grown(&mut self.meter, slots.capacity(), end, size_of::<Slot>())?;
        slots.reserve_exact(capacity - position);
        slots.resize(end, Slot::Absent);
        let start = match self.request.slots[list.depth][list.position] {
            Slot::List(earlier) if !earlier.range().is_empty() => earlier.range().start,
            _ => position,
        };
        self.set(list, Slot::List(Span::new(start..end)));
        Ok(Place { depth, position })
    }

    pub fn text(&mut self, text: &str) -> Result<Span, M::Error> {
        let texts = &mut self.request.texts;
        let start = texts.len();
        let capacity = grown(&mut self.meter, texts.capacity(), start + text.len(), 1)?;
        texts.reserve_exact(capacity - start);
        texts.push_str(text);
        Ok(Span::new(start..texts.len()))
    }

    /// Makes room for all that [`hex`](Self::hex) can decode from a body of this length.
    pub fn expect_hex(&mut self, body_length: usize) -> Result<(), M::Error> {
        self.meter.reserve(body_length / 2)?;
        self.request.bytes.reserve_exact(body_length / 2);
        Ok(())
    }

    /// Needs the room that [`expect_hex`](Self::expect_hex) made.
    pub fn hex(&mut self, text: &str) -> Slot {
        let bytes = &mut self.request.bytes;
        let start = bytes.len();
        if hex::append(text, bytes) { Slot::Bytes(Span::new(start..bytes.len())) } else { Slot::NotHex }
    }

    pub fn bytes(&mut self, more: &[u8]) -> Result<Span, M::Error> {
        let bytes = &mut self.request.bytes;
        let start = bytes.len();
        let capacity = grown(&mut self.meter, bytes.capacity(), start + more.len(), 1)?;
        bytes.reserve_exact(capacity - start);
        bytes.extend_from_slice(more);
        Ok(Span::new(start..bytes.len()))
    }

    pub fn finish(self) -> Request {
        self.request
    }

    /// For a request whose bytes, the `packed` ones included, are spans of the message that it was read from.
    pub fn finish_within(self, message: Vec<u8>, packed: Option<Span>) -> Request {
        Request { bytes: message, packed, ..self.request }
    }
}

/// The capacity, in elements of `size` bytes, to which a vector may grow in order to hold `needed`.
fn grown<M: Meter>(meter: &mut M, capacity: usize, needed: usize, size: usize) -> Result<usize, M::Error> {
    if needed <= capacity {
        return Ok(capacity);
    }
    let larger = needed.max(2 * capacity);
    meter.reserve((larger - capacity) * size)?;
    Ok(larger)
}

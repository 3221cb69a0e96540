//! A request as a transport, a file or a binding gave it: its options and its list of items, with nothing yet interpreted.
//!
//! The values are stored flat, in a few allocations whatever their number. Each has a [`Slot`] at its depth: the
//! request's own fields at depth 0, the items at depth 1, and the entries of an item's lists at depth 2.
//!
//! This module is for pointgate's own crates, and may change in any release.

mod builder;
mod datum;
mod draft;
mod fields;
mod view;

pub use builder::{Builder, Meter, Place};
pub use datum::{Datum, Member};
pub use draft::Draft;
pub use fields::{Field, Kind, Path, Presence, REST_ONLY};
pub use view::{Record, Value};

use crate::{Error, signatures::KeyCache};
use std::{ops::Range, sync::Weak};

const DEPTHS: usize = 3;

/// A range of offsets. A request is under 4 GiB.
#[derive(Clone, Copy)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy)]
pub enum Slot {
    Absent,
    /// Text that stood where hex should.
    NotHex,
    Bytes(Span),
    Text(Span),
    /// The text of a JSON object.
    Json(Span),
    Flag(bool),
    /// In native byte order; a `u64` would make every slot a third larger.
    Number([u8; 8]),
    /// The slots of its entries, at the next depth.
    List(Span),
}

impl Slot {
    pub fn number(number: u64) -> Self {
        Self::Number(number.to_ne_bytes())
    }
}

pub struct Request {
    /// The options, then the list of items.
    fields: &'static [Field],
    slots: [Vec<Slot>; DEPTHS],
    bytes: Vec<u8>,
    texts: String,
    /// Items that lie back to back in `bytes`, in place of a list.
    packed: Option<Span>,
    /// The width of a packed item, once the options have told it.
    packed_width: Option<usize>,
    key_cache: Weak<KeyCache>,
}

impl Request {
    pub fn options(&self) -> Record<'_> {
        Record::new(self, self.fields, 0, 0)
    }

    pub fn has_options(&self) -> bool {
        self.slots[0][..self.fields.len() - 1].iter().any(|slot| !matches!(slot, Slot::Absent))
    }

    fn list_field(&self) -> &'static Field {
        &self.fields[self.fields.len() - 1]
    }

    pub fn list_name(&self) -> &'static str {
        self.list_field().name
    }

    pub fn count(&self) -> usize {
        match self.packed.zip(self.packed_width) {
            Some((packed, width)) => packed.range().len() / width,
            None => self.options().at(self.fields.len() - 1).len(),
        }
    }

    pub fn item(&self, index: usize) -> Value<'_> {
        match self.packed.zip(self.packed_width) {
            Some((packed, width)) => {
                let start = packed.range().start + index * width;
                Value::of_bytes(self, Span::new(start..start + width))
            }
            None => self.options().at(self.fields.len() - 1).entry(index),
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Value<'_>> {
        (0..self.count()).map(|index| self.item(index))
    }

    /// The same request as REST takes it, with only some of its items.
    pub fn part(&self, items: Range<usize>) -> Datum<'_> {
        let items = self.list_field().with(Datum::list(items.map(|index| self.item(index))));
        Datum::Object(self.options().options().chain([items]).collect())
    }

    /// Gives its items their sender's cache, which stays theirs when they share a call with those of other requests.
    /// A request that waits does not keep alive a cache that its host has let go.
    pub fn set_key_cache(&mut self, cache: Weak<KeyCache>) {
        self.key_cache = cache;
    }

    /// Takes a binary body as items that lie back to back.
    pub fn set_packed_body(&mut self, body: Vec<u8>) {
        self.packed = Some(Span::new(0..body.len()));
        self.bytes = body;
    }

    /// Takes a binary body as the first field of the only item.
    pub fn set_item_body(&mut self, body: Vec<u8>) {
        let Kind::List(item) = self.list_field().kind else { unreachable!("a request ends with its list") };
        let start = self.slots[1].len();
        self.slots[1].resize(start + item.slots(), Slot::Absent);
        self.slots[1][start] = Slot::Bytes(Span::new(0..body.len()));
        self.slots[0][self.fields.len() - 1] = Slot::List(Span::new(start..start + item.slots()));
        self.bytes = body;
    }

    /// Cuts packed input, if there is any, into items of `width` bytes.
    pub fn unpack(&mut self, width: usize) -> Result<(), Error> {
        let Some(length) = self.packed.map(|packed| packed.range().len()) else { return Ok(()) };
        let left = length % width;
        if left != 0 {
            let list = self.list_name();
            let cause = format_args!("{length} bytes is not a whole number of {width}-byte points ({left} left over)");
            return Err(Error::bad_option(list, format!("{list}: {cause}")));
        }
        self.packed_width = Some(width);
        Ok(())
    }

    pub fn memory(&self) -> usize {
        let slots: usize = self.slots.iter().map(Vec::capacity).sum();
        self.bytes.capacity() + self.texts.capacity() + slots * size_of::<Slot>()
    }
}

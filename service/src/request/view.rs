//! How an operation looks at a [`Request`].

use super::{Field, Kind, Request, Slot, Span};
use crate::error::{ApiError, Result};
use std::str::FromStr;

/// The value of a field, or an entry of a list. Asked for what it is not, it has nothing.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    request: &'a Request,
    kind: &'static Kind,
    slot: Slot,
    depth: usize,
    /// Its first slot at that depth.
    position: usize,
}

impl<'a> Value<'a> {
    pub(super) fn of_bytes(request: &'a Request, span: Span) -> Self {
        Self { request, kind: &Kind::Bytes, slot: Slot::Bytes(span), depth: 1, position: 0 }
    }

    /// False only for text that stood where hex should.
    pub(crate) fn is_hex(self) -> bool {
        !matches!(self.slot, Slot::NotHex)
    }

    pub(crate) fn bytes(self) -> Option<&'a [u8]> {
        let Slot::Bytes(span) = self.slot else { return None };
        Some(&self.request.bytes[span.range()])
    }

    pub(crate) fn text(self) -> Option<&'a str> {
        let Slot::Text(span) = self.slot else { return None };
        Some(&self.request.texts[span.range()])
    }

    /// The text of a JSON object. Over gRPC it may be any text at all.
    pub(crate) fn json(self) -> Option<&'a str> {
        let Slot::Json(span) = self.slot else { return None };
        Some(&self.request.texts[span.range()])
    }

    pub(crate) fn number(self) -> Option<u64> {
        let Slot::Number(bytes) = self.slot else { return None };
        Some(u64::from_ne_bytes(bytes))
    }

    /// The number of a list's entries.
    pub(crate) fn len(self) -> usize {
        match (self.kind, self.slot) {
            (Kind::List(entry), Slot::List(slots)) => slots.range().len() / entry.slots(),
            _ => 0,
        }
    }

    /// Panics past the end of the list, like a slice.
    pub(crate) fn entry(self, index: usize) -> Self {
        let (Kind::List(kind), Slot::List(slots)) = (self.kind, self.slot) else { panic!("the list is empty") };
        let depth = self.depth + 1;
        let offset = index * kind.slots();
        let slot = self.request.slots[depth][slots.range()][offset];
        Self { request: self.request, kind, slot, depth, position: slots.range().start + offset }
    }

    pub(crate) fn entries(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.len()).map(move |index| self.entry(index))
    }

    /// The fields of an object.
    pub(crate) fn record(self) -> Record<'a> {
        let fields = if let Kind::Object(_, fields) = self.kind { *fields } else { &[] };
        Record::new(self.request, fields, self.depth, self.position)
    }
}

/// The fields of a request or of an object in it. Asking for a field that it does not declare is a bug, and panics.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    request: &'a Request,
    fields: &'static [Field],
    depth: usize,
    start: usize,
}

impl<'a> Record<'a> {
    pub(super) fn new(request: &'a Request, fields: &'static [Field], depth: usize, start: usize) -> Self {
        Self { request, fields, depth, start }
    }

    pub(super) fn at(self, index: usize) -> Value<'a> {
        let Self { request, fields, depth, start } = self;
        let position = start + index;
        Value { request, kind: &fields[index].kind, slot: request.slots[depth][position], depth, position }
    }

    pub(crate) fn declares(self, field: Field) -> bool {
        self.fields.iter().any(|declared| declared.name == field.name)
    }

    pub(crate) fn get(self, field: Field) -> Value<'a> {
        let index = self.fields.iter().position(|declared| declared.name == field.name);
        self.at(index.unwrap_or_else(|| panic!("`{field}` is not declared")))
    }

    /// No bytes if the field is absent, as in protobuf.
    pub(crate) fn bytes(self, field: Field) -> &'a [u8] {
        self.get(field).bytes().unwrap_or_default()
    }

    pub(crate) fn byte_strings(self, field: Field) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.get(field).entries().map(|entry| entry.bytes().unwrap_or_default())
    }

    pub(crate) fn texts(self, field: Field) -> impl ExactSizeIterator<Item = &'a str> {
        self.get(field).entries().map(|entry| entry.text().unwrap_or_default())
    }

    /// The flag, or its default.
    pub(crate) fn flag(self, field: Field) -> bool {
        match self.get(field).slot {
            Slot::Flag(flag) => flag,
            _ => matches!(field.kind, Kind::Flag { default: true }),
        }
    }

    /// Reads one of the library's names, and blames the field if it is unknown.
    pub(crate) fn name<T: FromStr<Err = pointgate_core::Error>>(self, field: Field) -> Result<Option<T>> {
        self.get(field).text().map(str::parse).transpose().map_err(|error| ApiError::from(error).in_field(field))
    }

    /// The first field or entry of a list that is not hex, written like `proofs[17]`.
    pub(crate) fn first_bad_hex(self) -> Option<String> {
        self.fields.iter().enumerate().find_map(|(index, field)| {
            let value = self.at(index);
            let entry = value.entries().position(|entry| !entry.is_hex());
            entry.map(|entry| format!("{field}[{entry}]")).or_else(|| (!value.is_hex()).then(|| field.name.into()))
        })
    }
}

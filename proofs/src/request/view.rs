//! How a scheme or an operation looks at a [`Request`].

use super::{Datum, Field, Kind, Member, Request, Slot, Span};
use crate::{Error, signatures::KeyCache};
use std::{str::FromStr, sync::Arc};

/// The value of a field, or an entry of a list. Asked for what it is not, it has nothing.
#[derive(Clone, Copy)]
pub struct Value<'a> {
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
    pub fn is_hex(self) -> bool {
        !matches!(self.slot, Slot::NotHex)
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        let Slot::Bytes(span) = self.slot else { return None };
        Some(&self.request.bytes[span.range()])
    }

    pub fn text(self) -> Option<&'a str> {
        let Slot::Text(span) = self.slot else { return None };
        Some(&self.request.texts[span.range()])
    }

    /// The text of a JSON object. Over gRPC it may be any text at all.
    pub fn json(self) -> Option<&'a str> {
        let Slot::Json(span) = self.slot else { return None };
        Some(&self.request.texts[span.range()])
    }

    pub fn number(self) -> Option<u64> {
        let Slot::Number(bytes) = self.slot else { return None };
        Some(u64::from_ne_bytes(bytes))
    }

    /// The number of a list's entries.
    #[expect(clippy::len_without_is_empty, reason = "a value need not be a list")]
    pub fn len(self) -> usize {
        match (self.kind, self.slot) {
            (Kind::List(entry), Slot::List(slots)) => slots.range().len() / entry.slots(),
            _ => 0,
        }
    }

    /// Panics past the end of the list, like a slice.
    pub fn entry(self, index: usize) -> Self {
        let (Kind::List(kind), Slot::List(slots)) = (self.kind, self.slot) else { panic!("the list is empty") };
        let depth = self.depth + 1;
        let offset = index * kind.slots();
        let slot = self.request.slots[depth][slots.range()][offset];
        Self { request: self.request, kind, slot, depth, position: slots.range().start + offset }
    }

    pub fn entries(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.len()).map(move |index| self.entry(index))
    }

    /// The fields of an object.
    pub fn record(self) -> Record<'a> {
        Record::new(self.request, self.kind.fields(), self.depth, self.position)
    }
}

impl<'a> From<Value<'a>> for Datum<'a> {
    fn from(value: Value<'a>) -> Self {
        if let Kind::Object(..) = value.kind {
            return Self::Object(value.record().members().collect());
        }
        match value.slot {
            Slot::Absent => Self::Absent,
            Slot::NotHex => Self::NotHex,
            Slot::Bytes(_) => value.bytes().into(),
            Slot::Text(_) => value.text().into(),
            Slot::Json(_) => Self::Json(value.json().unwrap_or_default().into()),
            Slot::Flag(flag) => Self::Flag(flag),
            Slot::Number(_) => value.number().into(),
            Slot::List(_) => Self::list(value.entries()),
        }
    }
}

/// The fields of a request or of an object in it. Asking for a field that it does not declare is a bug, and panics.
#[derive(Clone, Copy)]
pub struct Record<'a> {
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

    pub fn fields(self) -> &'static [Field] {
        self.fields
    }

    pub fn declares(self, field: Field) -> bool {
        self.fields.iter().any(|declared| declared.name == field.name)
    }

    pub fn get(self, field: Field) -> Value<'a> {
        let index = self.fields.iter().position(|declared| declared.name == field.name);
        self.at(index.unwrap_or_else(|| panic!("`{field}` is not declared")))
    }

    /// No bytes if the field is absent, as in protobuf.
    pub fn bytes(self, field: Field) -> &'a [u8] {
        self.get(field).bytes().unwrap_or_default()
    }

    pub fn byte_strings(self, field: Field) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.get(field).entries().map(|entry| entry.bytes().unwrap_or_default())
    }

    pub fn texts(self, field: Field) -> impl ExactSizeIterator<Item = &'a str> {
        self.get(field).entries().map(|entry| entry.text().unwrap_or_default())
    }

    /// The cache of the request's sender, if the host keeps one.
    pub fn key_cache(self) -> Option<Arc<KeyCache>> {
        self.request.key_cache.upgrade()
    }

    /// The flag, or its default.
    pub fn flag(self, field: Field) -> bool {
        match self.get(field).slot {
            Slot::Flag(flag) => flag,
            _ => matches!(field.kind, Kind::Flag { default: true }),
        }
    }

    /// Reads one of the library's names, and blames the field if it is unknown.
    pub fn name<T: FromStr<Err = Error>>(self, field: Field) -> Result<Option<T>, Error> {
        self.get(field).text().map(str::parse).transpose().map_err(|mut error| {
            if let Error::BadOption { option, .. } = &mut error {
                *option = field.name;
            }
            error
        })
    }

    /// The fields that are set.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let members = self.fields.iter().enumerate().map(move |(index, field)| field.with(self.at(index)));
        members.filter(|member| member.value != Datum::Absent)
    }

    /// Of a whole request: the fields that are set, less its items.
    pub fn options(self) -> impl Iterator<Item = Member<'a>> {
        Self { fields: &self.fields[..self.fields.len() - 1], ..self }.members()
    }

    /// The first field or entry of a list that is not hex, written like `proofs[17]`.
    pub fn first_bad_hex(self) -> Option<String> {
        self.fields.iter().enumerate().find_map(|(index, field)| {
            let value = self.at(index);
            let in_entries = value.entries().enumerate().find_map(|(place, entry)| match entry.kind {
                Kind::Object(..) => entry.record().first_bad_hex().map(|inner| format!("{field}[{place}].{inner}")),
                _ => (!entry.is_hex()).then(|| format!("{field}[{place}]")),
            });
            in_entries.or_else(|| (!value.is_hex()).then(|| field.name.into()))
        })
    }
}

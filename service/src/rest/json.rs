//! Reads a JSON request in one pass, decoding hex straight into the request's flat storage.
//!
//! Derived deserializers would allocate for each point, meet the point limit only at the end, and quote a wrong
//! value in full, however long. Here a value is read only where the request's fields have a place for it, which also
//! bounds the nesting.

use super::names::Seen;
use crate::{
    engine::Lease,
    error::{ApiError, ErrorKind, Result},
    request::{Builder, Field, Kind, Limits, Path, Place, Presence, Request, Slot, Span},
    settings::Settings,
};
use serde::{
    Deserialize,
    de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use std::fmt;

pub(crate) fn read(fields: &'static [Field], body: &[u8], lease: &mut Lease, settings: &Settings) -> Result<Request> {
    let mut reader = Reader { builder: Builder::new(fields, Limits { lease, settings }), refusal: None };
    reader.builder.expect_hex(body.len())?;
    let mut json = serde_json::Deserializer::from_slice(body);
    let kind = Kind::Object("", fields);
    let request = Expected { reader: &mut reader, kind, place: Place::REQUEST, path: Path::Body, may_be_null: false };
    if let Err(error) = request.deserialize(&mut json).and_then(|()| json.end()) {
        let malformed = || ErrorKind::BadRequest.because(format_args!("the body is not valid JSON: {error}"));
        return Err(reader.refusal.unwrap_or_else(malformed));
    }
    Ok(reader.builder.finish())
}

struct Reader<'a> {
    builder: Builder<'a>,
    /// Why reading stopped, where the JSON itself is well formed.
    refusal: Option<ApiError>,
}

impl Reader<'_> {
    fn check<T, E: de::Error>(&mut self, result: Result<T>) -> Result<T, E> {
        result.map_err(|refusal| {
            self.refusal = Some(refusal);
            E::custom("refused")
        })
    }

    fn refuse<E: de::Error>(&mut self, path: Path<'_>, cause: impl fmt::Display) -> Result<(), E> {
        self.check(Err(ApiError::bad_field(path, cause)))
    }
}

/// Reads one value into its place.
struct Expected<'r, 'a> {
    reader: &'r mut Reader<'a>,
    kind: Kind,
    place: Place,
    path: Path<'r>,
    may_be_null: bool,
}

impl Expected<'_, '_> {
    fn mismatch<E: de::Error>(self, found: &str) -> Result<(), E> {
        self.reader.refuse(self.path, format_args!("expected {}, found {found}", self.kind.expected()))
    }

    fn store<E: de::Error>(self, slot: Slot) -> Result<(), E> {
        self.reader.builder.set(self.place, slot);
        Ok(())
    }

    fn store_text<E: de::Error>(self, text: &str, slot: fn(Span) -> Slot) -> Result<(), E> {
        let span = self.reader.builder.text(text);
        let span = self.reader.check(span)?;
        self.store(slot(span))
    }

    /// In an item, a number that no `u64` holds is that item's fault: it reads as one that is too large.
    fn unfit_number<E: de::Error>(self, found: &str) -> Result<(), E> {
        match self.kind {
            Kind::Number if self.place.is_in_an_item() => self.store(Slot::number(u64::MAX)),
            _ => self.mismatch(found),
        }
    }

    /// Checks what an object must have, once all its fields are read.
    fn close<E: de::Error>(self, fields: &[Field]) -> Result<(), E> {
        let is_set = |index| self.reader.builder.is_set(self.place.field(index));
        let with = |presence| fields.iter().enumerate().filter(move |(_, field)| field.presence == presence);
        // The operation reports a missing name itself, with the names that would do.
        let missing = with(Presence::Required).find(|&(at, field)| !is_set(at) && !matches!(field.kind, Kind::Name(_)));
        if let Some((_, field)) = missing {
            let cause = format_args!("this field is required: {}", field.kind.expected());
            return self.reader.refuse(Path::Field(&self.path, field.name), cause);
        }
        let chosen = with(Presence::Alternative).filter(|&(index, _)| is_set(index)).count();
        if chosen == 1 || with(Presence::Alternative).next().is_none() {
            return Ok(());
        }
        let names: Vec<_> = with(Presence::Alternative).map(|(_, field)| format!("`{field}`")).collect();
        self.reader.refuse(self.path, format_args!("expected either {}", names.join(" or ")))
    }
}

impl<'de> DeserializeSeed<'de> for Expected<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        let (Kind::Json | Kind::BytesOrJson { .. }) = self.kind else { return json.deserialize_any(self) };
        let raw = <&RawValue>::deserialize(json)?;
        if raw.get().starts_with('{') {
            return self.store_text(raw.get(), Slot::Json);
        }
        raw.deserialize_any(self).map_err(de::Error::custom)
    }
}

impl<'de> Visitor<'de> for Expected<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind.expected())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        match self.kind {
            Kind::Name(_) | Kind::Text => self.store_text(text, Slot::Text),
            Kind::Bytes | Kind::BytesOrJson { .. } => match self.reader.builder.hex(text) {
                Slot::NotHex if !self.place.is_in_an_item() => self.mismatch("a string that is not hex"),
                slot => self.store(slot),
            },
            _ => self.mismatch("a string"),
        }
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        if let Kind::Flag { .. } = self.kind { self.store(Slot::Flag(flag)) } else { self.mismatch("a boolean") }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        if let Kind::Number = self.kind { self.store(Slot::number(number)) } else { self.mismatch("a number") }
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.unfit_number("a negative number")
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.unfit_number("a floating-point number")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        if self.may_be_null { Ok(()) } else { self.mismatch("null") }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let Kind::List(kind) = self.kind else { return self.mismatch("an array") };
        let Self { reader, place: list, path, .. } = self;
        reader.builder.set(list, Slot::List(Span::new(0..0)));
        let mut index = 0;
        while array.next_element_seed(Entry { reader, list, kind, path: Path::Entry(&path, index) })?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Kind::Object(_, fields) = self.kind else { return self.mismatch("an object") };
        let mut seen = Seen::new(fields);
        while let Some(index) = object.next_key_seed(Key { reader: self.reader, seen: &mut seen, object: self.path })? {
            let field @ Field { name, kind, .. } = fields[index];
            object.next_value_seed(Expected {
                reader: self.reader,
                kind,
                place: self.place.field(index),
                path: Path::Field(&self.path, name),
                may_be_null: field.is_optional() || matches!(kind, Kind::Name(_)),
            })?;
        }
        self.close(fields)
    }
}

/// Reads the next entry of a list.
struct Entry<'r, 'a> {
    reader: &'r mut Reader<'a>,
    list: Place,
    kind: &'static Kind,
    path: Path<'r>,
}

impl<'de> DeserializeSeed<'de> for Entry<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        let Self { reader, list, kind, path } = self;
        let place = reader.builder.add_entry(list, kind);
        let place = reader.check(place)?;
        Expected { reader, kind: *kind, place, path, may_be_null: false }.deserialize(json)
    }
}

/// Reads the name of one of an object's fields, and gives its index.
struct Key<'r, 'a> {
    reader: &'r mut Reader<'a>,
    seen: &'r mut Seen,
    object: Path<'r>,
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<usize, D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.reader.check(self.seen.meet(name, self.object))
    }
}

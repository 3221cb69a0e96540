//! Makes a [`Request`] from values, for callers that read no wire format: files, bindings and examples.

use super::{Builder, Datum, Field, Kind, Member, Meter, Place, Request, Slot, Span};
use crate::Error;

/// A request that is being filled. A field that is unknown, repeated or of the wrong kind is an error, as on REST.
pub struct Draft {
    fields: &'static [Field],
    builder: Builder<Addressable>,
}

/// Keeps a request within what a [`Span`] can address.
struct Addressable {
    reserved: usize,
}

impl Meter for Addressable {
    type Error = Error;

    fn reserve(&mut self, bytes: usize) -> Result<(), Error> {
        self.reserved = self.reserved.saturating_add(bytes);
        let too_large = |_| Error::bad_option("items", "the items take over 4 GiB; verify them in parts".into());
        u32::try_from(self.reserved).map(drop).map_err(too_large)
    }

    fn count(&mut self, _: &'static str, _: usize) -> Result<(), Error> {
        Ok(())
    }
}

impl Draft {
    /// `fields` are the options, then the list of items.
    pub fn new(fields: &'static [Field]) -> Self {
        Self { fields, builder: Builder::new(fields, Addressable { reserved: 0 }) }
    }

    /// Sets options. An absent value sets nothing.
    ///
    /// # Panics
    /// After the first item, since a list among the options would cut the list of items in two.
    pub fn options<'a>(&mut self, options: impl IntoIterator<Item = Member<'a>>) -> Result<(), Error> {
        let last = self.fields.len() - 1;
        assert!(!self.builder.is_set(Place::REQUEST.field(last)), "options come before items");
        self.object(&self.fields[..last], Place::REQUEST, options)
    }

    /// Adds an item.
    pub fn item<'a>(&mut self, members: impl IntoIterator<Item = Member<'a>>) -> Result<(), Error> {
        let last = self.fields.len() - 1;
        let Kind::List(kind) = self.fields[last].kind else { unreachable!("a request ends with its list") };
        let place = self.builder.add_entry(Place::REQUEST.field(last), kind)?;
        self.object(kind.fields(), place, members)
    }

    /// The request.
    pub fn finish(self) -> Request {
        self.builder.finish()
    }

    fn object<'a>(
        &mut self,
        fields: &[Field],
        place: Place,
        members: impl IntoIterator<Item = Member<'a>>,
    ) -> Result<(), Error> {
        for Member { name, value } in members.into_iter().filter(|member| member.value != Datum::Absent) {
            let index = fields.iter().position(|field| field.name == name);
            let index = index.ok_or_else(|| Error::not_among(name, format_args!("`{name}` does not apply"), fields))?;
            if self.builder.is_set(place.field(index)) {
                return Err(Error::bad_option(name, format!("{name}: given more than once")));
            }
            self.value(name, &fields[index].kind, place.field(index), value)?;
        }
        Ok(())
    }

    fn value(&mut self, name: &'static str, kind: &Kind, place: Place, value: Datum<'_>) -> Result<(), Error> {
        let slot = match (kind, value) {
            (Kind::Bytes | Kind::BytesOrJson { .. }, Datum::Bytes(bytes)) => Slot::Bytes(self.builder.bytes(&bytes)?),
            (Kind::Bytes | Kind::BytesOrJson { .. }, Datum::NotHex) if place.is_in_an_item() => Slot::NotHex,
            (Kind::Json | Kind::BytesOrJson { .. }, Datum::Json(text)) => Slot::Json(self.builder.text(&text)?),
            (Kind::Name(_) | Kind::Text, Datum::Text(text)) => Slot::Text(self.builder.text(&text)?),
            (Kind::Flag { .. }, Datum::Flag(flag)) => Slot::Flag(flag),
            (Kind::Number, Datum::Number(number)) => Slot::number(number),
            (Kind::Object(_, fields), Datum::Object(members)) => return self.object(fields, place, members),
            (Kind::List(kind), Datum::List(entries)) => {
                self.builder.set(place, Slot::List(Span::new(0..0)));
                return entries.into_iter().try_for_each(|entry| {
                    let entry_place = self.builder.add_entry(place, kind)?;
                    self.value(name, kind, entry_place, entry)
                });
            }
            _ => return Err(Error::bad_option(name, format!("{name}: expected {}", kind.expected()))),
        };
        self.builder.set(place, slot);
        Ok(())
    }
}

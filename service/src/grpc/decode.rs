//! Reads a protobuf message into a request, by the operation's fields.
//!
//! Generated decoders allocate as they go, and two bytes on the wire can decode to a hundred. Here each entry is
//! counted and paid for first, and byte strings stay where they are in the message.

use crate::{
    engine::Lease,
    error::{ApiError, ErrorKind, Result},
    operations::{BinaryBody, GrpcMethod, Interface},
    request::{Builder, Field, Kind, Limits, Path, Place, Presence, Request, Slot, Span},
    settings::Settings,
};
use std::{fmt::Display, ops::Range};

pub(super) fn read(
    interface: &'static Interface,
    method: &GrpcMethod,
    message: Vec<u8>,
    lease: &mut Lease,
    settings: &Settings,
) -> Result<Request> {
    let fields = &interface.fields[..];
    let mut reader = Reader { message: &message, builder: Builder::new(fields, Limits { lease, settings }) };
    let packed_number =
        if let Some(BinaryBody::Packed { number }) = interface.binary_body { Some(number) } else { None };
    reader.refuse_unknown(fields, packed_number, 0..message.len(), Path::Body)?;
    reader.object(fields, 0..message.len(), Place::REQUEST, Path::Body)?;
    if let Some(flag) = method.unsets {
        let index = fields.iter().position(|field| field.name == flag.name).expect("the flag is declared");
        reader.builder.set(Place::REQUEST.field(index), Slot::Flag(false));
    }
    let packed = packed_number.map(|number| reader.packed(number)).transpose()?.flatten();
    if packed.is_some() && reader.builder.is_set(Place::REQUEST.field(fields.len() - 1)) {
        let list = fields[fields.len() - 1];
        return Err(ApiError::bad_field("packed", format_args!("give `{list}` or `packed`, not both")));
    }
    let Reader { builder, .. } = reader;
    Ok(builder.finish_within(message, packed))
}

struct Reader<'m, 'b> {
    message: &'m [u8],
    builder: Builder<'b>,
}

impl Reader<'_, '_> {
    /// Protobuf would pass over an unknown field. Here it may be a newer client's demand, which must not be dropped.
    fn refuse_unknown(&self, fields: &[Field], also: Option<u32>, extent: Range<usize>, path: Path<'_>) -> Result<()> {
        let mut wire = Wire { message: self.message, rest: extent };
        while let Some((number, _)) = wire.next_field()? {
            let has_it = |field: &Field| {
                field.number == number
                    || matches!(field.kind, Kind::BytesOrJson { json_number } if json_number == number)
            };
            if also != Some(number) && !fields.iter().any(has_it) {
                let cause = format_args!("unknown field number {number}; the client may be newer than this server");
                return Err(ApiError::bad_field(path, cause));
            }
        }
        Ok(())
    }

    /// The entries of two lists may be interleaved on the wire, so each list takes a pass of its own.
    fn object(&mut self, fields: &[Field], extent: Range<usize>, place: Place, path: Path<'_>) -> Result<()> {
        self.single_fields(fields, extent.clone(), place, path)?;
        for (index, field) in fields.iter().enumerate() {
            if let Kind::List(kind) = field.kind {
                self.list(field.number, kind, extent.clone(), place.field(index), Path::Field(&path, field.name))?;
            }
        }
        let is_chosen = |&(index, field): &(usize, &Field)| {
            field.presence == Presence::Alternative && self.builder.is_set(place.field(index))
        };
        let mut chosen = fields.iter().enumerate().filter(is_chosen).map(|(_, field)| field);
        match chosen.next().zip(chosen.next()) {
            Some((one, other)) => Err(ApiError::bad_field(path, format_args!("give `{one}` or `{other}`, not both"))),
            None => Ok(()),
        }
    }

    /// As protobuf has it, the last value of a field stands.
    fn single_fields(&mut self, fields: &[Field], extent: Range<usize>, place: Place, path: Path<'_>) -> Result<()> {
        let mut wire = Wire { message: self.message, rest: extent };
        let (mut in_bytes, mut in_json) = (0u64, 0u64);
        while let Some((number, payload)) = wire.next_field()? {
            for (index, field) in fields.iter().enumerate() {
                let path = Path::Field(&path, field.name);
                let slot = match field.kind {
                    Kind::List(_) => continue,
                    Kind::BytesOrJson { json_number } if number == json_number => {
                        Slot::Json(self.text(payload.delimited(path)?, path)?)
                    }
                    kind if number == field.number => match self.value(kind, &payload, path)? {
                        Slot::Text(span) | Slot::Json(span)
                            if span.range().is_empty() && field.presence != Presence::Explicit =>
                        {
                            Slot::Absent
                        }
                        Slot::Flag(false) if matches!(kind, Kind::Flag { default: false }) => Slot::Absent,
                        slot => slot,
                    },
                    _ => continue,
                };
                in_bytes |= u64::from(matches!(slot, Slot::Bytes(_))) << index;
                in_json |= u64::from(matches!(slot, Slot::Json(_))) << index;
                if in_bytes & in_json != 0 {
                    return Err(ApiError::bad_field(path, format_args!("give `{field}` or `{field}_json`, not both")));
                }
                self.builder.set(place.field(index), slot);
            }
        }
        Ok(())
    }

    fn list(&mut self, number: u32, kind: &Kind, extent: Range<usize>, list: Place, path: Path<'_>) -> Result<()> {
        let mut wire = Wire { message: self.message, rest: extent };
        let mut index = 0;
        while let Some(payload) = wire.next_numbered(number)? {
            if let (Kind::Number, Payload::Delimited(run)) = (kind, &payload) {
                self.numbers(run.clone(), list)?;
                continue;
            }
            let path = Path::Entry(&path, index);
            let place = self.builder.add_entry(list, kind)?;
            if let Kind::Object(_, fields) = kind {
                self.refuse_unknown(fields, None, payload.delimited(path)?, path)?;
                self.object(fields, payload.delimited(path)?, place, path)?;
            } else {
                let slot = self.value(*kind, &payload, path)?;
                self.builder.set(place, slot);
            }
            index += 1;
        }
        Ok(())
    }

    /// Protobuf writes a list of numbers as one run of varints.
    fn numbers(&mut self, run: Range<usize>, list: Place) -> Result<()> {
        let mut wire = Wire { message: self.message, rest: run };
        while !wire.rest.is_empty() {
            let place = self.builder.add_entry(list, &Kind::Number)?;
            self.builder.set(place, Slot::number(wire.varint()? as u64));
        }
        Ok(())
    }

    fn packed(&self, number: u32) -> Result<Option<Span>> {
        let mut wire = Wire { message: self.message, rest: 0..self.message.len() };
        let mut last = 0..0;
        while let Some(payload) = wire.next_numbered(number)? {
            last = payload.delimited("packed")?;
        }
        Ok((!last.is_empty()).then(|| Span::new(last)))
    }

    fn value(&mut self, kind: Kind, payload: &Payload, path: Path<'_>) -> Result<Slot> {
        match (kind, payload) {
            (Kind::Flag { .. }, &Payload::Varint(flag)) => Ok(Slot::Flag(flag != 0)),
            (Kind::Number, &Payload::Varint(number)) => Ok(Slot::number(number)),
            (Kind::Name(_) | Kind::Text, _) => self.text(payload.delimited(path)?, path).map(Slot::Text),
            (Kind::Json, _) => self.text(payload.delimited(path)?, path).map(Slot::Json),
            (Kind::Bytes | Kind::BytesOrJson { .. }, _) => Ok(Slot::Bytes(Span::new(payload.delimited(path)?))),
            _ => Err(wrong_wire_type(path)),
        }
    }

    fn text(&mut self, extent: Range<usize>, path: Path<'_>) -> Result<Span> {
        self.builder.text(str::from_utf8(&self.message[extent]).map_err(|error| ApiError::bad_field(path, error))?)
    }
}

/// What follows a field's key.
enum Payload {
    Varint(u64),
    Delimited(Range<usize>),
    Fixed,
}

impl Payload {
    fn delimited(&self, field: impl Display) -> Result<Range<usize>> {
        if let Self::Delimited(extent) = self { Ok(extent.clone()) } else { Err(wrong_wire_type(field)) }
    }
}

/// Steps through the fields in a part of a message.
struct Wire<'m> {
    message: &'m [u8],
    rest: Range<usize>,
}

impl Wire<'_> {
    fn next_field(&mut self) -> Result<Option<(u32, Payload)>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let key = u32::try_from(self.varint()?).ok().filter(|key| key >> 3 != 0);
        let key = key.ok_or_else(|| malformed("a field's number is out of range"))?;
        let payload = match key & 7 {
            0 => Payload::Varint(self.varint()? as u64),
            1 => self.take(8).map(|_| Payload::Fixed)?,
            2 => self.varint().and_then(|length| self.take(length)).map(Payload::Delimited)?,
            5 => self.take(4).map(|_| Payload::Fixed)?,
            _ => return Err(malformed("a field has a wire type that proto3 does not")),
        };
        Ok(Some((key >> 3, payload)))
    }

    fn next_numbered(&mut self, wanted: u32) -> Result<Option<Payload>> {
        while let Some((number, payload)) = self.next_field()? {
            if number == wanted {
                return Ok(Some(payload));
            }
        }
        Ok(None)
    }

    fn varint(&mut self) -> Result<usize> {
        let mut rest = &self.message[self.rest.clone()];
        let value = prost::decode_length_delimiter(&mut rest).map_err(|_| malformed("a varint is invalid"))?;
        self.rest.start = self.rest.end - rest.len();
        Ok(value)
    }

    fn take(&mut self, length: usize) -> Result<Range<usize>> {
        if length > self.rest.len() {
            return Err(malformed("a field runs past the end"));
        }
        self.rest.start += length;
        Ok(self.rest.start - length..self.rest.start)
    }
}

fn wrong_wire_type(field: impl Display) -> ApiError {
    ApiError::bad_field(field, "this field has the wrong wire type")
}

fn malformed(cause: &str) -> ApiError {
    ErrorKind::BadFraming.because(format_args!("the message is not valid protobuf: {cause}"))
}

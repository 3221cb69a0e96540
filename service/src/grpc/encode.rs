//! Writes outcomes as response messages.
//!
//! Protobuf messages laid end to end decode as one, with their lists joined. So the long lists are written a few
//! entries at a time, and never exist whole as values.

use super::framing::PREFIX_BYTES;
use crate::{
    catalog::Catalog,
    engine::Outcome,
    error::{ErrorKind, Result},
    request::{Datum, Field},
};
use bytes::Bytes;
use pointgate_proto::v1::{CurveInfo, EncodingInfo, GroupInfo, Invalid, ListCurvesResponse};
use prost::{Message, encoding};

const ENTRIES_AT_A_TIME: usize = 1024;

/// One outgoing message behind its prefix.
pub(crate) struct Framed(Vec<u8>);

impl Framed {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        let mut buffer = Vec::with_capacity(PREFIX_BYTES + bytes);
        buffer.extend([0; PREFIX_BYTES]);
        Self(buffer)
    }

    pub(crate) fn append(&mut self, fields: &impl Message) -> Result<()> {
        fields.encode(&mut self.0).map_err(|error| ErrorKind::Internal.because(error))
    }

    /// `holding` makes a message with only the list, from a run of its entries.
    pub(crate) fn append_list<T, M: Message>(
        &mut self,
        entries: impl Iterator<Item = T>,
        holding: impl Fn(Vec<T>) -> M,
    ) -> Result<()> {
        let mut entries = entries.peekable();
        while entries.peek().is_some() {
            self.append(&holding(entries.by_ref().take(ENTRIES_AT_A_TIME).collect()))?;
        }
        Ok(())
    }

    /// Each object as an entry of the list `number`. An absent one is an empty message.
    pub(crate) fn append_objects<'a>(
        &mut self,
        number: u32,
        fields: &[Field],
        objects: impl Iterator<Item = &'a Datum<'a>>,
    ) {
        let mut entry = Vec::new();
        for object in objects {
            entry.clear();
            fields.iter().for_each(|field| write_field(field.number, object.get(field.name), &mut entry));
            write_delimited(number, &entry, &mut self.0);
        }
    }

    pub(crate) fn finish(mut self) -> Result<Vec<u8>> {
        let length = u32::try_from(self.0.len() - PREFIX_BYTES)
            .map_err(|_| ErrorKind::TooLarge.because("the answer is over 4 GiB; send the request in smaller parts"))?;
        self.0[1..PREFIX_BYTES].copy_from_slice(&length.to_be_bytes());
        Ok(self.0)
    }
}

/// In a list, an absent entry has no bytes.
fn write_field(number: u32, value: &Datum<'_>, out: &mut Vec<u8>) {
    match value {
        Datum::Absent | Datum::NotHex => {}
        Datum::Bytes(bytes) => write_delimited(number, bytes, out),
        Datum::Text(text) | Datum::Json(text) => write_delimited(number, text.as_bytes(), out),
        Datum::Flag(flag) => encoding::bool::encode(number, flag, out),
        Datum::Number(value) => encoding::uint64::encode(number, value, out),
        Datum::List(entries) => entries.iter().for_each(|entry| match entry {
            Datum::Absent => write_delimited(number, &[], out),
            entry => write_field(number, entry, out),
        }),
        Datum::Object(_) => unreachable!("a result holds no object"),
    }
}

fn write_delimited(number: u32, bytes: &[u8], out: &mut Vec<u8>) {
    encoding::encode_key(number, encoding::WireType::LengthDelimited, out);
    encoding::encode_varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}

pub(super) fn list_curves() -> Result<Vec<u8>> {
    let strings = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    let curves = Catalog::new().curves.into_iter().map(|curve| {
        let groups = curve.groups.into_iter().map(|group| {
            let encodings = group.encodings.iter().map(|it| EncodingInfo { name: it.name.into(), width: it.width });
            GroupInfo {
                name: group.name.into(),
                encodings: encodings.collect(),
                default_encoding: group.default_encoding.into(),
                methods: strings(group.methods),
            }
        });
        CurveInfo {
            name: curve.name.into(),
            groups: groups.collect(),
            pairing_algorithms: strings(curve.pairing_algorithms),
        }
    });
    let mut message = Framed::with_capacity(0);
    message.append(&ListCurvesResponse { curves: curves.collect() })?;
    message.finish()
}

pub(crate) fn entries(outcome: &Outcome, first_index: u64) -> impl Iterator<Item = Invalid> {
    outcome.invalid().map(move |(finding, hint)| Invalid {
        index: first_index + u64::from(finding.index),
        reason: finding.reason.name().into(),
        hint: hint.unwrap_or_default().into(),
        pair: finding.site.operand().map(|(pair, _)| pair.into()),
        group: finding.site.operand().map_or("", |(_, group)| group.name()).into(),
    })
}

pub(crate) fn points(outcome: &Outcome) -> impl Iterator<Item = Bytes> {
    outcome.points().map(Bytes::copy_from_slice)
}

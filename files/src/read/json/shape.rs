//! JSON layouts as tables of members, and the one walk over them.

use super::{
    decimal,
    value::{Object, Value},
};
use crate::{
    Error,
    error::malformed,
    field::{Field, IdentityRule, Kind, Locator, Place, Role},
    scan::{FieldId, Flaw, Scan},
};
use pointgate_core::{Curve, Encoding, Group, Reason};
use std::fmt;

/// A kind of JSON object that holds points.
pub(super) struct Shape {
    /// With its article.
    pub name: &'static str,
    /// Any one of these keys identifies it.
    pub marks: &'static [&'static str],
    /// Whether an array of them is a layout too.
    pub repeats: bool,
    /// Whether such an array may have null in place of one.
    pub may_be_null: bool,
    pub read: Reader,
}

type Reader = fn(&Object, Cursor<'_>, &mut Scan<'_>) -> Result<(), Error>;

impl Shape {
    pub const fn single(name: &'static str, marks: &'static [&'static str], read: Reader) -> Self {
        Self { name, marks, repeats: false, may_be_null: false, read }
    }

    pub const fn repeated(name: &'static str, marks: &'static [&'static str], read: Reader) -> Self {
        Self { repeats: true, ..Self::single(name, marks, read) }
    }
}

/// Where an object is. In an array of records, `path` has a `*` that stands for `record`.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub path: &'a str,
    pub record: Option<u64>,
}

impl fmt::Display for Cursor<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.record {
            Some(record) => formatter.write_str(&self.path.replace('*', &record.to_string())),
            None => formatter.write_str(self.path),
        }
    }
}

impl Cursor<'_> {
    pub fn required<'v>(self, object: &'v Object, key: &str) -> Result<&'v Value, Error> {
        object.get(key).ok_or_else(|| malformed!("{self}.{key} is missing"))
    }

    pub fn array<'v>(self, object: &'v Object, key: &str) -> Result<&'v [Value], Error> {
        match self.required(object, key)? {
            Value::Array(elements) => Ok(elements),
            _ => Err(malformed!("{self}.{key} is not an array")),
        }
    }
}

/// How points are written.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    /// Compressed BLS12-381 in hex.
    Ethereum,
    /// snarkjs's decimal coordinates.
    Decimal(Curve),
}

/// A member that holds points.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub key: &'static str,
    pub group: Group,
    pub identity: IdentityRule,
    pub content: Content,
    pub role: Option<Role>,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    One,
    Many,
    Nested(&'static [Member]),
}

impl Member {
    pub const fn one(key: &'static str, group: Group, identity: IdentityRule) -> Self {
        Self { key, group, identity, content: Content::One, role: None }
    }

    pub const fn many(key: &'static str, group: Group, identity: IdentityRule) -> Self {
        Self { content: Content::Many, ..Self::one(key, group, identity) }
    }

    pub const fn nested(key: &'static str, members: &'static [Member]) -> Self {
        Self { content: Content::Nested(members), ..Self::one(key, Group::G1, IdentityRule::Illegal) }
    }
}

/// Reads `members`, all of which must be present, in the file's order.
pub(super) fn read_members(
    object: &Object,
    cursor: Cursor<'_>,
    members: &[Member],
    notation: Notation,
    scan: &mut Scan<'_>,
) -> Result<(), Error> {
    members.iter().try_for_each(|member| cursor.required(object, member.key).map(drop))?;
    for (key, value) in object.iter() {
        let Some(member) = members.iter().find(|member| member.key.eq_ignore_ascii_case(key)) else { continue };
        let path = format!("{}.{}", cursor.path, member.key);
        let (name, points) = match (member.content, value) {
            (Content::One, _) => (path, std::slice::from_ref(value)),
            (Content::Many, _) => (path + "[*]", cursor.array(object, key)?),
            (Content::Nested(members), Value::Object(inner)) => {
                read_members(inner, Cursor { path: &path, ..cursor }, members, notation, scan)?;
                continue;
            }
            (Content::Nested(_), _) => return Err(malformed!("{cursor}.{key} is not an object")),
        };
        let kind = match notation {
            Notation::Ethereum => Kind::ethereum(member.group)?,
            Notation::Decimal(curve) => Kind::new(curve, member.group, Encoding::Raw)?,
        };
        let field = scan.field(Field::new(name, kind, member.identity, Locator::JsonPath).with_role(member.role))?;
        for (index, point) in (0..).zip(points) {
            let place = cursor.record.map_or([index, 0], |record| [record, index]);
            match notation {
                Notation::Ethereum => hex(point, field, place, scan)?,
                Notation::Decimal(_) => match decimal::to_raw(point, kind) {
                    Ok(bytes) => scan.bytes(field, place, &bytes)?,
                    Err(flaw) => scan.flawed(field, place, flaw)?,
                },
            }
        }
    }
    Ok(())
}

pub(super) fn hex(value: &Value, field: FieldId, place: Place, scan: &mut Scan<'_>) -> Result<(), Error> {
    match value {
        Value::Text(text) => scan.hex(field, place, text.as_bytes()),
        Value::LongText => scan.flawed(field, place, Flaw::new(Reason::BadLength)),
        _ => scan.flawed(field, place, Flaw::hinted(Reason::BadHex, "expected a string of hex digits")),
    }
}

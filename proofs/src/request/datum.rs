//! A field's value on its own: on its way into a [`Draft`](super::Draft), out of a request, or in a result.

use super::Kind;
use pointgate_formats::hex;
use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A value of any [`Kind`]. It serializes as REST has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum<'a> {
    /// Null.
    Absent,
    /// Text that stood where hex should. It makes its item `bad_hex`.
    NotHex,
    /// Bytes.
    Bytes(Cow<'a, [u8]>),
    /// A string or a name.
    Text(Cow<'a, str>),
    /// The text of a JSON object.
    Json(Cow<'a, str>),
    /// True or false.
    Flag(bool),
    /// A whole number.
    Number(u64),
    /// The entries of a list.
    List(Vec<Datum<'a>>),
    /// The fields of an object.
    Object(Vec<Member<'a>>),
}

/// A field with its value, as [`Field::with`](super::Field::with) makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member<'a> {
    /// The field's name.
    pub name: &'static str,
    /// Its value.
    pub value: Datum<'a>,
}

impl<'a> Datum<'a> {
    /// The bytes that `text` spells, or [`NotHex`](Self::NotHex).
    pub fn hex(text: &str) -> Self {
        hex::decode(text).map_or(Self::NotHex, Self::from)
    }

    /// A list of these entries.
    pub fn list<T: Into<Self>>(entries: impl IntoIterator<Item = T>) -> Self {
        Self::List(entries.into_iter().map(Into::into).collect())
    }

    /// Reads back what a datum of this kind serialized to. Members that the kind does not have are passed over, since
    /// a later server may add some to a result.
    pub fn from_json(kind: &Kind, json: &serde_json::Value) -> Option<Self> {
        use serde_json::Value as Json;
        Some(match (kind, json) {
            (_, Json::Null) => Self::Absent,
            (Kind::Name(_) | Kind::Text, Json::String(text)) => text.clone().into(),
            (Kind::Bytes | Kind::BytesOrJson { .. }, Json::String(text)) => hex::decode(text)?.into(),
            (Kind::Json | Kind::BytesOrJson { .. }, Json::Object(_)) => Self::Json(json.to_string().into()),
            (Kind::Flag { .. }, Json::Bool(flag)) => Self::Flag(*flag),
            (Kind::Number, Json::Number(number)) => Self::Number(number.as_u64()?),
            (Kind::List(kind), Json::Array(entries)) => {
                Self::List(entries.iter().map(|entry| Self::from_json(kind, entry)).collect::<Option<_>>()?)
            }
            (Kind::Object(_, fields), Json::Object(members)) => {
                let known = fields.iter().filter_map(|field| Some((field, members.get(field.name)?)));
                let read = known.map(|(field, json)| Some(field.with(Self::from_json(&field.kind, json)?)));
                Self::Object(read.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// An object's member of this name.
    pub fn get(&self, name: &str) -> &Self {
        let Self::Object(members) = self else { return &Self::Absent };
        members.iter().find(|member| member.name == name).map_or(&Self::Absent, |member| &member.value)
    }
}

impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent => json.serialize_unit(),
            Self::NotHex => json.serialize_str("not hex"),
            Self::Bytes(bytes) => json.serialize_str(&hex::encode(bytes)),
            Self::Text(text) => json.serialize_str(text),
            Self::Json(text) => serde_json::from_str::<&RawValue>(text).map_err(S::Error::custom)?.serialize(json),
            Self::Flag(flag) => json.serialize_bool(*flag),
            Self::Number(number) => json.serialize_u64(*number),
            Self::List(entries) => json.collect_seq(entries),
            Self::Object(members) => {
                let given = members.iter().filter(|member| member.value != Self::Absent);
                json.collect_map(given.map(|member| (member.name, &member.value)))
            }
        }
    }
}

macro_rules! conversions {
    ($($source:ty => $variant:ident,)*) => {$(
        impl<'a> From<$source> for Datum<'a> {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    &'a [u8] => Bytes,
    &'a Vec<u8> => Bytes,
    Vec<u8> => Bytes,
    &'a str => Text,
    &'a String => Text,
    String => Text,
    bool => Flag,
    u64 => Number,
    Vec<Member<'a>> => Object,
}

impl<const N: usize> From<[u8; N]> for Datum<'_> {
    fn from(bytes: [u8; N]) -> Self {
        bytes.to_vec().into()
    }
}

impl<'a, T: Into<Datum<'a>>> From<Option<T>> for Datum<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

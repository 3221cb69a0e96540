//! How an operation describes its request. The JSON, query and protobuf readers and the OpenAPI document all follow
//! this description.

use std::fmt;

/// One field of a request, or of an object within it.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    /// Its number in the protobuf message, or [`REST_ONLY`].
    pub(crate) number: u32,
    pub(crate) kind: Kind,
    pub(crate) presence: Presence,
    pub(crate) description: &'static str,
}

/// No protobuf field has this number.
pub(crate) const REST_ONLY: u32 = 0;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A string from a closed set, which the function lists.
    Name(fn() -> Vec<&'static str>),
    Text,
    Flag {
        default: bool,
    },
    Number,
    /// Hex in JSON.
    Bytes,
    /// In JSON, hex or an object. Protobuf has a second field, a string called `<name>_json`, for the object's text.
    BytesOrJson {
        json_number: u32,
    },
    /// Lists nest two deep at most.
    List(&'static Kind),
    /// Only as the entry of a list. It has this name in the OpenAPI document.
    Object(&'static str, &'static [Field]),
}

/// What JSON must hold. Protobuf cannot tell an absent field from an empty one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// May be absent or null.
    Optional,
    Required,
    /// An object has exactly one of its alternatives.
    Alternative,
}

impl Field {
    pub(crate) const fn new(name: &'static str, number: u32, kind: Kind, description: &'static str) -> Self {
        Self { name, number, kind, presence: Presence::Optional, description }
    }

    pub(crate) const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    pub(crate) const fn alternative(self) -> Self {
        Self { presence: Presence::Alternative, ..self }
    }

    /// The same field in a message that numbers it otherwise.
    pub(crate) const fn numbered(self, number: u32) -> Self {
        Self { number, ..self }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Kind {
    /// What a JSON value of this kind has to be, for error messages.
    pub(crate) const fn expected(&self) -> &'static str {
        match self {
            Self::Name(_) => "a name, as a string",
            Self::Text => "a string",
            Self::Flag { .. } => "true or false",
            Self::Number => "a whole number",
            Self::Bytes => "a hex string",
            Self::BytesOrJson { .. } => "a hex string or an object",
            Self::List(Self::Bytes) => "an array of hex strings",
            Self::List(Self::Object(..)) => "an array of objects",
            Self::List(_) => "an array of strings",
            Self::Object(..) => "an object",
        }
    }

    /// How many slots a value of this kind takes as the entry of a list.
    pub(super) const fn slots(&self) -> usize {
        match self {
            Self::Object(_, fields) => fields.len(),
            _ => 1,
        }
    }
}

/// Where a value stands in a request, written like `equations[2].pairs[0].g1`.
#[derive(Clone, Copy)]
pub(crate) enum Path<'a> {
    Body,
    Field(&'a Path<'a>, &'a str),
    Entry(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => formatter.write_str("body"),
            Self::Field(Self::Body, name) => formatter.write_str(name),
            Self::Field(parent, name) => write!(formatter, "{parent}.{name}"),
            Self::Entry(parent, index) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

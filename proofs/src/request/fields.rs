//! How a request is described. The JSON, query and protobuf readers, the OpenAPI document, the `.proto` and the
//! bindings all follow this description.

use super::{Datum, Member};
use std::fmt;

/// One field of a request, of an object within it, or of a result.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in JSON, protobuf and Python.
    pub name: &'static str,
    /// Its number in the protobuf message, which is permanent; or [`REST_ONLY`].
    pub number: u32,
    /// What it holds.
    pub kind: Kind,
    /// Whether it must be given.
    pub presence: Presence,
    /// Whether protobuf has a number as `uint32`, not `uint64`.
    pub is_narrow: bool,
    /// Whether an operator may fix this option for a named key, in `NAME.options.json`.
    pub is_pinnable: bool,
    /// One or two sentences, for every generated document.
    pub description: &'static str,
}

/// No protobuf field has this number.
pub const REST_ONLY: u32 = 0;

/// What a [`Field`] holds.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A string from a closed set, which the function lists.
    Name(fn() -> Vec<&'static str>),
    /// Any string.
    Text,
    /// True or false.
    Flag {
        /// What an absent one means.
        default: bool,
    },
    /// A whole number below 2^64.
    Number,
    /// Hex in JSON.
    Bytes,
    /// An object in JSON, and its text elsewhere.
    Json,
    /// In JSON, hex or an object.
    BytesOrJson {
        /// Protobuf has a second field, a string called `<name>_json`, for the object's text.
        json_number: u32,
    },
    /// Lists nest two deep at most.
    List(&'static Kind),
    /// Only as the entry of a list. The name is that of its type in OpenAPI, protobuf and the bindings.
    Object(&'static str, &'static [Field]),
}

/// Whether a [`Field`] must be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// May be absent or null. Protobuf cannot tell that from empty.
    Optional,
    /// May be absent or null, and every transport tells that from empty. It suits a demand, such as a hash to match:
    /// an empty one must fail, not vanish.
    Explicit,
    /// JSON must have it.
    Required,
    /// An object has exactly one of its alternatives.
    Alternative,
}

impl Field {
    /// An optional field.
    pub const fn new(name: &'static str, number: u32, kind: Kind, description: &'static str) -> Self {
        Self { name, number, kind, presence: Presence::Optional, is_narrow: false, is_pinnable: false, description }
    }

    /// See [`Presence::Explicit`].
    pub const fn explicit(self) -> Self {
        Self { presence: Presence::Explicit, ..self }
    }

    /// See [`Presence::Required`].
    pub const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    /// See [`Presence::Alternative`].
    pub const fn alternative(self) -> Self {
        Self { presence: Presence::Alternative, ..self }
    }

    /// See [`is_narrow`](Self::is_narrow).
    pub const fn narrow(self) -> Self {
        Self { is_narrow: true, ..self }
    }

    /// See [`is_pinnable`](Self::is_pinnable).
    pub const fn pinnable(self) -> Self {
        Self { is_pinnable: true, ..self }
    }

    /// The same field in a message that numbers it otherwise.
    pub const fn numbered(self, number: u32) -> Self {
        Self { number, ..self }
    }

    /// Whether JSON may leave it out, or make it null.
    pub const fn is_optional(&self) -> bool {
        matches!(self.presence, Presence::Optional | Presence::Explicit)
    }

    /// This field with a value.
    pub fn with<'a>(self, value: impl Into<Datum<'a>>) -> Member<'a> {
        Member { name: self.name, value: value.into() }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Kind {
    /// What a JSON value of this kind has to be, for error messages.
    pub const fn expected(&self) -> &'static str {
        match self {
            Self::Name(_) => "a name, as a string",
            Self::Text => "a string",
            Self::Flag { .. } => "true or false",
            Self::Number => "a whole number",
            Self::Bytes => "a hex string",
            Self::BytesOrJson { .. } => "a hex string or an object",
            Self::List(Self::Bytes) => "an array of hex strings",
            Self::List(Self::Number) => "an array of whole numbers",
            Self::List(Self::Object(..)) => "an array of objects",
            Self::List(_) => "an array of strings",
            Self::Json | Self::Object(..) => "an object",
        }
    }

    /// The fields of an object; none for any other kind.
    pub const fn fields(&self) -> &'static [Field] {
        if let Self::Object(_, fields) = self { fields } else { &[] }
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
#[derive(Clone, Copy, Debug)]
pub enum Path<'a> {
    /// The request itself.
    Body,
    /// A field of an object.
    Field(&'a Path<'a>, &'a str),
    /// An entry of a list.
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

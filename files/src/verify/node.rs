//! JSON values that know their place in the file.

use anyhow::{Context, Result, bail};
use pointgate_core::Reason;
use pointgate_formats::{hex, json::Value};
use pointgate_proofs::Fault;
use std::{fmt, rc::Rc};

/// It displays as its path, such as `$.data[2]`.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    /// The entries of an array share its path, and add their `index`.
    path: Rc<str>,
    index: Option<usize>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: "$".into(), index: None }
    }

    pub fn has(&self, keys: &[&str]) -> bool {
        self.value.object().is_some_and(|object| keys.iter().any(|key| object.has(key)))
    }

    pub fn optional(&self, key: &str) -> Option<Self> {
        let (key, value) = self.value.object()?.member(key)?;
        Some(Self { value, path: format!("{self}.{key}").into(), index: None })
    }

    pub fn member(&self, key: &str) -> Result<Self> {
        self.optional(key).with_context(|| format!("{self} has no member {key}"))
    }

    /// The members that have these names. Null is none.
    pub fn given(&self, names: &[&str]) -> impl Iterator<Item = Self> {
        names.iter().filter_map(|name| self.optional(name)).filter(|member| *member.value != Value::Null)
    }

    /// The one of them that is [`given`](Self::given). With two, another program might read the other.
    pub fn one_of(&self, names: &[&str]) -> Result<Option<Self>> {
        let mut found = self.given(names);
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => bail!("both {one} and {other} could be the {}", names[0]),
            (member, _) => Ok(member),
        }
    }

    /// [`one_of`](Self::one_of), for a member that must be there.
    pub fn required(&self, names: &[&str]) -> Result<Self> {
        self.one_of(names)?.map_or_else(|| self.member(names[0]), Ok)
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        self.each_entry().map(Iterator::collect).with_context(|| format!("{self} is not an array"))
    }

    pub fn each_entry(&self) -> Option<impl Iterator<Item = Self> + use<'a>> {
        let values = self.value.array()?;
        let path: Rc<str> = self.to_string().into();
        Some(values.iter().enumerate().map(move |(index, value)| Self {
            value,
            path: path.clone(),
            index: Some(index),
        }))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.text().with_context(|| format!("{self} is not a string"))
    }

    /// A whole number, bare or in a string: decimal, or hex after `0x`.
    pub fn number(&self) -> Result<u64> {
        let number = match self.value {
            Value::Count(count) => Some(*count),
            Value::Text(text) if hex::digits(text) == text.trim() => text.trim().parse().ok(),
            Value::Text(text) => u64::from_str_radix(hex::digits(text), 16).ok(),
            _ => None,
        };
        number.with_context(|| format!("{self} is not a whole number below 2^64"))
    }

    /// The bytes of a hex string. Anything else is a fault in this field of the item.
    pub fn hex(&self, field: &str) -> Result<Vec<u8>, Fault> {
        match self.value {
            Value::Text(text) => decode_hex(text, field),
            Value::Array(_) | Value::Object(_) => Err(Fault::new(Reason::Unsupported, field).hint("write it in hex")),
            _ => Err(Fault::new(Reason::BadHex, field)),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)?;
        self.index.map_or(Ok(()), |index| write!(formatter, "[{index}]"))
    }
}

/// The bytes of an item's field. Base64 may well spell good ones, so it is not called bad.
pub(super) fn decode_hex(text: &str, field: &str) -> Result<Vec<u8>, Fault> {
    hex::decode(text).ok_or_else(|| {
        if is_base64(text) {
            Fault::new(Reason::Unsupported, field).hint("it looks like base64; write it in hex")
        } else {
            Fault::new(Reason::BadHex, field)
        }
    })
}

/// Whether it has the alphabet of base64, and too many letters for damaged hex.
pub(super) fn is_base64(text: &str) -> bool {
    const SHORTEST: usize = 32;
    let letters = || text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    text.len() >= SHORTEST
        && letters().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_=".contains(&byte))
        && letters().filter(|byte| !byte.is_ascii_hexdigit()).count() >= SHORTEST / 4
}

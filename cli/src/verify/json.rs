//! JSON values that know their place in the file.
//!
//! Keys match in any letter case, as they do for Go's decoder. A repeated key is refused, because another program
//! might read the value that was passed over.

use super::judge::Fault;
use anyhow::{Context, Result, bail};
use pointgate_core::Reason;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::{cell::Cell, collections::HashSet, fmt};

/// Bounds the memory of a tree of tiny values.
const MAX_VALUES: usize = 1 << 21;
/// The members under which API answers and JSON-RPC requests carry their payload.
const ENVELOPES: [&str; 5] = ["result", "data", "params", "blobsBundle", "blobs_bundle"];

pub(super) fn parse(text: &str) -> serde_json::Result<Value> {
    Inspection { values: &Cell::new(0) }.deserialize(&mut serde_json::Deserializer::from_str(text))?;
    serde_json::from_str(text)
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    /// Such as `$.data[2]`.
    pub path: String,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: "$".into() }
    }

    /// What the envelopes hold, or this node if it is none.
    pub fn payload(self) -> Result<Self> {
        let mut enveloped = ENVELOPES.iter().filter_map(|key| self.optional(key));
        match (enveloped.next(), enveloped.next()) {
            (None, _) => Ok(self.clone()),
            (Some(inner), None) if !self.holds_items() => inner.payload(),
            _ => bail!("{} is ambiguous: it has more than one payload", self.path),
        }
    }

    /// Whether the object has a blob, a proof or a signature of its own, which must not be passed over.
    fn holds_items(&self) -> bool {
        let keys = ["blob", "blobs", "column", "proof", "proofs", "kzg_proof", "kzg_proofs", "signature"];
        keys.iter().any(|key| self.optional(key).is_some())
    }

    pub fn optional(&self, key: &str) -> Option<Self> {
        let (key, value) = self.value.as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(key))?;
        Some(Self { value, path: format!("{}.{key}", self.path) })
    }

    pub fn member(&self, key: &str) -> Result<Self> {
        self.optional(key).with_context(|| format!("{} has no member {key}", self.path))
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        let values = self.value.as_array().with_context(|| format!("{} is not an array", self.path))?;
        let entry = |(index, value)| Self { value, path: format!("{}[{index}]", self.path) };
        Ok(values.iter().enumerate().map(entry).collect())
    }

    /// A whole number, bare or in a string: decimal, or hex after `0x`.
    pub fn number(&self) -> Result<u64> {
        let of_text = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let number = self.value.as_u64().or_else(|| self.value.as_str().and_then(of_text));
        number.with_context(|| format!("{} is not a whole number below 2^64", self.path))
    }

    /// The bytes of a hex string. Anything else is a fault in this field of the item.
    pub fn hex(&self, field: &str) -> Result<Vec<u8>, Fault> {
        self.value.as_str().and_then(decode_hex).ok_or_else(|| Fault::new(Reason::BadHex, field))
    }
}

/// With `0x`, `0X` or neither.
pub(super) fn decode_hex(text: &str) -> Option<Vec<u8>> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    const_hex::check_raw(digits).then(|| const_hex::decode(digits).ok())?
}

/// A pass that builds nothing: it counts the values, and looks for repeated keys.
#[derive(Clone, Copy)]
struct Inspection<'a> {
    values: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Inspection<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.values.update(|count| count + 1);
        if self.values.get() > MAX_VALUES {
            return Err(Error::custom(format_args!("more than {MAX_VALUES} values")));
        }
        parser.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Inspection<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = members.next_key::<String>()? {
            // Upper case first, so that the letters which Go folds into ASCII ones collide with them.
            if !keys.insert(key.to_uppercase().to_lowercase()) {
                return Err(Error::custom(format_args!("the key \"{key:.40}\" occurs twice")));
            }
            members.next_value_seed(self)?;
        }
        Ok(())
    }
}

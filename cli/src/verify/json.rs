//! JSON values that know their place in the file.

use super::judge::Fault;
use anyhow::{Context, Result, bail};
use pointgate_core::Reason;
use pointgate_formats::{
    hex,
    json::{ENVELOPES, Value},
};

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
        let mut enveloped = ENVELOPES.iter().chain(&["params"]).filter_map(|key| self.optional(key));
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
        let (key, value) = self.value.object()?.member(key)?;
        Some(Self { value, path: format!("{}.{key}", self.path) })
    }

    pub fn member(&self, key: &str) -> Result<Self> {
        self.optional(key).with_context(|| format!("{} has no member {key}", self.path))
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        let values = self.value.array().with_context(|| format!("{} is not an array", self.path))?;
        let entry = |(index, value)| Self { value, path: format!("{}[{index}]", self.path) };
        Ok(values.iter().enumerate().map(entry).collect())
    }

    /// A whole number, bare or in a string: decimal, or hex after `0x`.
    pub fn number(&self) -> Result<u64> {
        let of_text = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        let number =
            if let Value::Count(count) = *self.value { Some(count) } else { self.value.text().and_then(of_text) };
        number.with_context(|| format!("{} is not a whole number below 2^64", self.path))
    }

    /// The bytes of a hex string. Anything else is a fault in this field of the item.
    pub fn hex(&self, field: &str) -> Result<Vec<u8>, Fault> {
        self.value.text().and_then(hex::decode).ok_or_else(|| Fault::new(Reason::BadHex, field))
    }
}

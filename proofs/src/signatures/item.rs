//! A signature with its keys and messages, and the rules on how many of each it has.

use super::suite::Sharing;
use crate::report::Fault;
use pointgate_core::Reason;
use std::collections::HashMap;
use std::slice;

/// One signature, and what it is said to sign. The methods are the fields of a REST item.
///
/// | Keys | Messages | The draft's name |
/// |---|---|---|
/// | [`public_key`](Self::public_key) | [`message`](Self::message) | `Verify` |
/// | [`public_keys`](Self::public_keys) | [`message`](Self::message) | `FastAggregateVerify` |
/// | [`public_keys`](Self::public_keys) | [`messages`](Self::messages) | `AggregateVerify` |
///
/// An item with no key or no message, or with both forms of either, is [`Reason::BadCount`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Signed<'a> {
    signature: &'a [u8],
    public_key: Option<&'a [u8]>,
    public_keys: Option<Vec<&'a [u8]>>,
    message: Option<&'a [u8]>,
    messages: Option<Vec<&'a [u8]>>,
}

impl<'a> Signed<'a> {
    /// A signature or an aggregate of signatures, so far without keys and messages.
    pub fn new(signature: &'a [u8]) -> Self {
        Self { signature, public_key: None, public_keys: None, message: None, messages: None }
    }

    /// The one signer.
    pub fn public_key(self, public_key: &'a [u8]) -> Self {
        Self { public_key: Some(public_key), ..self }
    }

    /// The signers of an aggregate. A key that is listed twice must have signed twice.
    pub fn public_keys(self, public_keys: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self { public_keys: Some(public_keys.into_iter().collect()), ..self }
    }

    /// What every key signed. It may have any length, zero too.
    pub fn message(self, message: &'a [u8]) -> Self {
        Self { message: Some(message), ..self }
    }

    /// What each key signed, in the order of the keys.
    pub fn messages(self, messages: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self { messages: Some(messages.into_iter().collect()), ..self }
    }

    pub(super) fn statement(&self, sharing: Sharing) -> Result<Statement<'_>, Fault> {
        let (keys, key_field) = match (&self.public_key, &self.public_keys) {
            (Some(key), None) => (slice::from_ref(key), KeyField::Single("public_key")),
            (None, Some(keys)) if !keys.is_empty() => (&keys[..], KeyField::List),
            (None, None) => return Err(Fault::new(Reason::BadCount, "public_key")),
            _ => return Err(Fault::new(Reason::BadCount, KEY_LIST)),
        };
        let messages = match (&self.message, &self.messages) {
            (Some(message), None) => slice::from_ref(message),
            (None, Some(messages)) if messages.len() == keys.len() => messages,
            (None, None) => return Err(Fault::new(Reason::BadCount, "message")),
            _ => return Err(Fault::new(Reason::BadCount, "messages")),
        };
        if sharing != Sharing::AnyKeys && keys.len() > 1 {
            let mut signers = HashMap::new();
            let is_shared = |(key, message)| {
                signers.insert(message, key).is_some_and(|earlier| sharing == Sharing::Nobody || earlier != key)
            };
            if let Some(repeat) = keys.iter().zip(messages.iter().cycle()).position(is_shared) {
                let field = if messages.len() == 1 { KEY_LIST.into() } else { format!("messages[{repeat}]") };
                return Err(Fault::new(Reason::NotAllowed, field));
            }
        }
        Ok(Statement { signature: self.signature, keys, messages, key_field })
    }
}

pub(super) const KEY_LIST: &str = "public_keys";

/// Where an item keeps its keys.
#[derive(Clone, Copy)]
pub(super) enum KeyField {
    Single(&'static str),
    List,
}

/// An item whose counts are in order: it has a key or more, and either one message or one for each key.
pub(super) struct Statement<'a> {
    pub signature: &'a [u8],
    pub keys: &'a [&'a [u8]],
    pub messages: &'a [&'a [u8]],
    pub key_field: KeyField,
}

impl Statement<'_> {
    pub fn key_fault(&self, position: usize, reason: Reason) -> Fault {
        match self.key_field {
            KeyField::Single(field) => Fault::new(reason, field),
            KeyField::List => Fault::new(reason, format!("{KEY_LIST}[{position}]")),
        }
    }
}

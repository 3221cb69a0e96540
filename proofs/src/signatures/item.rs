//! A signature with its keys and messages, and the rules on how many of each it has.

use super::KeyCache;
use super::signers::{Selection, Signers};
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
/// Under a [`KeySet`](super::KeySet), [`signers`](Self::signers), [`signer_bitlist`](Self::signer_bitlist) or
/// [`indices`](Self::indices) stands in place of the keys.
///
/// An item with no key or no message, or with two forms of either, is [`Reason::BadCount`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Signed<'a> {
    signature: &'a [u8],
    public_key: Option<&'a [u8]>,
    public_keys: Option<Vec<&'a [u8]>>,
    signers: Option<&'a [u8]>,
    signer_bitlist: Option<&'a [u8]>,
    indices: Option<Vec<u64>>,
    key_cache: Option<&'a KeyCache>,
    message: Option<&'a [u8]>,
    messages: Option<Vec<&'a [u8]>>,
}

impl<'a> Signed<'a> {
    /// A signature or an aggregate of signatures, so far without keys and messages.
    pub fn new(signature: &'a [u8]) -> Self {
        Self {
            signature,
            public_key: None,
            public_keys: None,
            signers: None,
            signer_bitlist: None,
            indices: None,
            key_cache: None,
            message: None,
            messages: None,
        }
    }

    /// The one signer.
    pub fn public_key(self, public_key: &'a [u8]) -> Self {
        Self { public_key: Some(public_key), ..self }
    }

    /// The signers of an aggregate. A key that is listed twice must have signed twice.
    pub fn public_keys(self, public_keys: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self { public_keys: Some(public_keys.into_iter().collect()), ..self }
    }

    /// The signers within a key set, as an SSZ bitvector such as `sync_committee_bits`: key i is bit i mod 8 of byte
    /// ⌊i/8⌋.
    pub fn signers(self, bitvector: &'a [u8]) -> Self {
        Self { signers: Some(bitvector), ..self }
    }

    /// The same as an SSZ bitlist, such as `aggregation_bits`, which has a 1 after the last key's bit.
    pub fn signer_bitlist(self, bitlist: &'a [u8]) -> Self {
        Self { signer_bitlist: Some(bitlist), ..self }
    }

    /// The same as places in the key set, from 0. They may come in any order, but none twice.
    pub fn indices(self, indices: impl IntoIterator<Item = u64>) -> Self {
        Self { indices: Some(indices.into_iter().collect()), ..self }
    }

    /// Looks for the item's own keys in `cache`, and leaves there those that had to be validated.
    pub fn key_cache(self, cache: &'a KeyCache) -> Self {
        Self { key_cache: Some(cache), ..self }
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
        if let Some(signers) = self.forms_of_signers().next() {
            return Err(Fault::new(Reason::BadCount, signers.field()).hint("it needs a key set"));
        }
        let (keys, key_field) = match (&self.public_key, &self.public_keys) {
            (Some(key), None) => (slice::from_ref(key), KeyField::Single("public_key")),
            (None, Some(keys)) if !keys.is_empty() => (&keys[..], KeyField::List),
            (None, None) => return Err(Fault::new(Reason::BadCount, "public_key")),
            _ => return Err(Fault::new(Reason::BadCount, KEY_LIST)),
        };
        let messages = self.messages_of(keys.len(), keys.iter(), KEY_LIST, sharing)?;
        Ok(Statement { signature: self.signature, keys, messages, key_field, key_cache: self.key_cache })
    }

    pub(super) fn by_committee<K: Eq>(&self, keys: &[K], sharing: Sharing) -> Result<CommitteeStatement<'_>, Fault> {
        // Otherwise the sender could choose keys that the caller never listed.
        if self.public_key.is_some() || self.public_keys.is_some() {
            let field = if self.public_key.is_some() { "public_key" } else { KEY_LIST };
            return Err(Fault::new(Reason::NotAllowed, field).hint("under a key set, an item names its signers"));
        }
        let mut forms = self.forms_of_signers();
        let signers = match (forms.next(), forms.next()) {
            (Some(signers), None) => signers,
            (_, second) => {
                let fault = Fault::new(Reason::BadCount, second.map_or("signers", Signers::field));
                return Err(fault.hint("give one of signers, signer_bitlist and indices"));
            }
        };
        let selection = signers.select(keys.len())?;
        let own_keys = signers.places(keys.len()).map(|place| &keys[place]);
        let messages = self.messages_of(selection.count(), own_keys, signers.field(), sharing)?;
        Ok(CommitteeStatement { signature: self.signature, signers, selection, messages })
    }

    fn forms_of_signers(&self) -> impl Iterator<Item = Signers<'_>> {
        let indices = self.indices.as_deref().map(Signers::Indices);
        [self.signers.map(Signers::Bitvector), self.signer_bitlist.map(Signers::Bitlist), indices].into_iter().flatten()
    }

    /// One message, or one for each of the `count` keys.
    fn messages_of<K: Copy + Eq>(
        &self,
        count: usize,
        keys: impl Iterator<Item = K>,
        key_field: &str,
        sharing: Sharing,
    ) -> Result<&[&'a [u8]], Fault> {
        let messages = match (&self.message, &self.messages) {
            (Some(message), None) => slice::from_ref(message),
            (None, Some(messages)) if messages.len() == count => messages,
            (None, None) => return Err(Fault::new(Reason::BadCount, "message")),
            _ => return Err(Fault::new(Reason::BadCount, "messages")),
        };
        if sharing == Sharing::AnyKeys || count == 1 {
            return Ok(messages);
        }
        let may_share = |earlier: K, key: K| sharing == Sharing::OneKey && earlier == key;
        if messages.len() == 1 {
            let mut first = None;
            let is_allowed =
                keys.into_iter().all(|key| first.replace(key).is_none_or(|earlier| may_share(earlier, key)));
            return if is_allowed { Ok(messages) } else { Err(Fault::new(Reason::NotAllowed, key_field)) };
        }
        let mut signers = HashMap::new();
        let is_refused = |(key, message)| signers.insert(message, key).is_some_and(|earlier| !may_share(earlier, key));
        match keys.zip(messages).position(is_refused) {
            Some(repeat) => Err(Fault::new(Reason::NotAllowed, format!("messages[{repeat}]"))),
            None => Ok(messages),
        }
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
    pub key_cache: Option<&'a KeyCache>,
}

/// The same for an item that names its signers within a committee.
pub(super) struct CommitteeStatement<'a> {
    pub signature: &'a [u8],
    pub signers: Signers<'a>,
    pub selection: Selection,
    pub messages: &'a [&'a [u8]],
}

impl Statement<'_> {
    pub fn key_fault(&self, position: usize, reason: Reason) -> Fault {
        match self.key_field {
            KeyField::Single(field) => Fault::new(reason, field),
            KeyField::List => Fault::new(reason, format!("{KEY_LIST}[{position}]")),
        }
    }
}

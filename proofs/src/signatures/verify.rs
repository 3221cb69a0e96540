//! From bytes to verdicts: validate the points, sum the keys of each shared message, then check the equations.

use super::claims::{Decoded, Key, SignatureClaims};
use super::item::{KEY_LIST, Statement};
use super::suite::KeyGroup;
use super::{Signed, Suite};
use crate::report::{Fault, InField, Verdicts};
use crate::{Report, Verifier};
use pointgate_core::typed::{Bls12_381, G1, G2, Point, Verification};
use pointgate_core::{Encoding, Error, Options, Reason};
use std::collections::HashMap;
use std::mem::take;

/// The soundness of whatever outlives a call.
const LASTING_BITS: u32 = 256;

/// An item whose keys are members. It has one message, or one for each key.
pub(super) struct Keyed<'a, K> {
    pub signature: &'a [u8],
    pub keys: Vec<K>,
    pub messages: &'a [&'a [u8]],
    /// What is at fault if keys sum to the identity.
    pub key_field: &'static str,
}

pub(super) type KeyedItems<'a, K> = Vec<Result<Keyed<'a, K>, Fault>>;

impl Verifier {
    /// Verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
    ///
    /// Where several keys sign one message, the caller vouches that each has a proof of possession.
    ///
    /// # Errors
    /// Also if the suite's tag is empty.
    pub fn signatures(&self, items: &[Signed<'_>], suite: Suite<'_>) -> Result<Report, Error> {
        let sharing = suite.sharing();
        self.statements(items.iter().map(|item| item.statement(sharing)).collect(), suite)
    }

    pub(super) fn statements(
        &self,
        items: Vec<Result<Statement<'_>, Fault>>,
        suite: Suite<'_>,
    ) -> Result<Report, Error> {
        match suite.key_group {
            KeyGroup::G1 => self.statements_with::<G1<Bls12_381>>(items, suite.dst),
            KeyGroup::G2 => self.statements_with::<G2<Bls12_381>>(items, suite.dst),
        }
    }

    fn statements_with<K: Key>(&self, items: Vec<Result<Statement<'_>, Fault>>, dst: &[u8]) -> Result<Report, Error> {
        let verification = self.begin()?;
        let fills_a_cache = items.iter().flatten().any(|item| item.key_cache.is_some());
        let lasting = fills_a_cache.then(|| self.soundness_bits(LASTING_BITS).begin()).transpose()?;
        // The keys' error counts against the call's bound too. Only a call at 256 bits has too little left over for it.
        let for_keys = lasting.as_ref().filter(|_| verification.soundness_bits() < LASTING_BITS);
        let items = validate_keys::<K>(for_keys.unwrap_or(&verification), items)?;
        verify_keyed(&verification, items, Encoding::Zcash, |messages| verification.hash_to(messages, dst))
    }
}

/// For keys that will be kept.
pub(super) fn lasting_verification() -> Result<Verification, Error> {
    Verification::new(Options::new().soundness_bits(LASTING_BITS))
}

/// Applies `KeyValidate` to every key on its own: a sum can hide an identity, or outsiders that cancel.
fn validate_keys<'a, K: Key>(
    verification: &Verification,
    items: Vec<Result<Statement<'a>, Fault>>,
) -> Result<KeyedItems<'a, K>, Error> {
    // The identity, which is no key, stands for each key that no cache has.
    let mut unknown: Vec<&[u8]> = Vec::new();
    let mut look_up = |item: Statement<'a>| {
        let mut cache = item.key_cache.map(|cache| cache.lock());
        let keys = item.keys.iter().map(|&bytes| {
            cache.as_mut().and_then(|cache| cache.get(bytes)).unwrap_or_else(|| {
                unknown.push(bytes);
                K::identity()
            })
        });
        (Vec::from_iter(keys), item)
    };
    let items = Vec::from_iter(items.into_iter().map(|item| item.map(&mut look_up)));
    let validated = verification.validate::<K>(Encoding::Zcash, &unknown)?;

    let mut validated = validated.as_slice().iter();
    let mut complete = |(mut keys, item): (Vec<K>, Statement<'a>)| {
        let mut cache = item.key_cache.map(|cache| cache.lock());
        let mut fault = None;
        for (position, key) in keys.iter_mut().enumerate().filter(|(_, key)| key.is_identity()) {
            match validated.next().expect("each unknown key was validated").and_then(refuse_identity) {
                Ok(valid) => {
                    *key = valid;
                    cache.iter_mut().for_each(|cache| cache.insert(item.keys[position], valid));
                }
                Err(reason) => fault = fault.or(Some((position, reason))),
            }
        }
        match fault {
            Some((position, reason)) => Err(item.key_fault(position, reason)),
            None => Ok(Keyed { signature: item.signature, keys, messages: item.messages, key_field: KEY_LIST }),
        }
    };
    Ok(items.into_iter().map(|item| item.and_then(&mut complete)).collect())
}

/// The verdicts on items whose keys are settled. `hash` gives each message its point.
pub(super) fn verify_keyed<K: Key>(
    verification: &Verification,
    items: KeyedItems<'_, K>,
    encoding: Encoding,
    hash: impl FnOnce(&[&[u8]]) -> Result<Vec<K::Signature>, Error>,
) -> Result<Report, Error> {
    let signatures: Vec<&[u8]> = items.iter().flatten().map(|item| item.signature).collect();
    let signatures = verification.validate::<K::Signature>(encoding, &signatures)?;
    let mut signatures = signatures.as_slice().iter();
    let mut items = Vec::from_iter(items.into_iter().map(|item| {
        let Keyed { keys, messages, key_field, .. } = item?;
        let signature = signatures.next().expect("each signature was validated").in_field("signature")?;
        Ok((Decoded { signature, keys, messages: messages.to_vec() }, key_field))
    }));
    sum_keys(verification, items.iter_mut().flatten().map(|(item, _)| item));
    let (verdicts, well_formed) = Verdicts::sort_out(items.into_iter().map(|item| {
        let (item, key_field) = item?;
        if item.keys.iter().any(K::is_identity) { Err(Fault::new(Reason::Identity, key_field)) } else { Ok(item) }
    }));
    let claims = SignatureClaims::new(&well_formed, hash)?;
    Ok(verdicts.into_report(verification.false_items(&claims)?, verification.soundness_bits()))
}

/// Leaves each item its distinct messages, each with the sum of the keys that signed it.
fn sum_keys<'a, 'b: 'a, K: Key>(verification: &Verification, items: impl Iterator<Item = &'a mut Decoded<'b, K>>) {
    let mut aggregates = Vec::from_iter(items.filter(|item| item.keys.len() > 1));
    let mut signers = Vec::new();
    for item in &mut aggregates {
        if item.messages.len() == 1 {
            signers.push(take(&mut item.keys));
            continue;
        }
        let mut places = HashMap::new();
        for (key, message) in take(&mut item.keys).into_iter().zip(take(&mut item.messages)) {
            let place = *places.entry(message).or_insert_with(|| {
                item.messages.push(message);
                signers.push(Vec::new());
                signers.len() - 1
            });
            signers[place].push(key);
        }
    }
    let mut sums = verification.sum_each(signers.iter().map(|keys| keys.iter().map(|key| (1, key)))).into_iter();
    for item in aggregates {
        item.keys.extend(sums.by_ref().take(item.messages.len()));
    }
}

/// Under the identity as key, the identity is a signature on every message.
pub(super) fn refuse_identity<K: Point>(key: K) -> Result<K, Reason> {
    if key.is_identity() { Err(Reason::Identity) } else { Ok(key) }
}

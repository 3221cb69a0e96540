//! From bytes to verdicts: validate the points, sum the keys of each shared message, then check the equations.

use super::claims::{Decoded, Key, SignatureClaims};
use super::item::{KEY_LIST, Statement};
use super::suite::KeyGroup;
use super::{Signed, Suite};
use crate::report::{Fault, InField, Verdicts};
use crate::{Report, Verifier};
use ark_ff::Field;
use pointgate_core::typed::{Bls12_381, Fr, G1, G2, Verification};
use pointgate_core::{Encoding, Error, Reason};
use std::collections::HashMap;
use std::mem::take;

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
        let verification = self.begin()?;
        match suite.key_group {
            KeyGroup::G1 => verify::<G1<Bls12_381>>(&verification, items, suite.dst),
            KeyGroup::G2 => verify::<G2<Bls12_381>>(&verification, items, suite.dst),
        }
    }
}

fn verify<K: Key>(
    verification: &Verification,
    items: Vec<Result<Statement<'_>, Fault>>,
    dst: &[u8],
) -> Result<Report, Error> {
    let mut items = validate::<K>(verification, items)?;
    sum_keys(verification, &mut items);
    let (verdicts, well_formed) = Verdicts::sort_out(items);
    let claims = SignatureClaims::new(verification, &well_formed, dst)?;
    Ok(verdicts.into_report(verification.false_items(&claims)?, verification.soundness_bits()))
}

/// Applies `KeyValidate` to every key on its own: a sum can hide an identity, or outsiders that cancel.
fn validate<'a, K: Key>(
    verification: &Verification,
    items: Vec<Result<Statement<'a>, Fault>>,
) -> Result<Vec<Result<Decoded<'a, K>, Fault>>, Error> {
    let keys: Vec<&[u8]> = items.iter().flatten().flat_map(|item| item.keys).copied().collect();
    let signatures: Vec<&[u8]> = items.iter().flatten().map(|item| item.signature).collect();
    let keys = verification.validate::<K>(Encoding::Zcash, &keys)?;
    let signatures = verification.validate::<K::Signature>(Encoding::Zcash, &signatures)?;

    let mut keys_read = 0;
    let mut signatures_read = 0;
    let mut take_points = |item: Statement<'a>| {
        let own_keys = &keys.as_slice()[keys_read..][..item.keys.len()];
        let signature = signatures.at(signatures_read);
        keys_read += own_keys.len();
        signatures_read += 1;
        let key = |(position, key): (usize, &Result<K, Reason>)| {
            key.and_then(refuse_identity).map_err(|reason| item.key_fault(position, reason))
        };
        Ok(Decoded {
            keys: own_keys.iter().enumerate().map(key).collect::<Result<_, _>>()?,
            signature: signature.in_field("signature")?,
            messages: item.messages.to_vec(),
        })
    };
    Ok(items.into_iter().map(|item| item.and_then(&mut take_points)).collect())
}

/// Leaves each item its distinct messages, each with the sum of the keys that signed it.
fn sum_keys<K: Key>(verification: &Verification, items: &mut [Result<Decoded<'_, K>, Fault>]) {
    let is_aggregate = |item: &Decoded<'_, K>| item.keys.len() > 1;
    let mut signers = Vec::new();
    for item in items.iter_mut().flatten().filter(|item| is_aggregate(item)) {
        let terms = item.keys.iter().map(|&key| (Fr::<Bls12_381>::ONE, key));
        if item.messages.len() == 1 {
            signers.push(terms.collect());
            continue;
        }
        let mut places = HashMap::new();
        for (term, message) in terms.zip(take(&mut item.messages)) {
            let place = *places.entry(message).or_insert_with(|| {
                item.messages.push(message);
                signers.push(Vec::new());
                signers.len() - 1
            });
            signers[place].push(term);
        }
    }
    let mut sums = verification.msm_each(&signers).into_iter();
    for entry in items {
        let Some(item) = entry.as_mut().ok().filter(|item| is_aggregate(item)) else { continue };
        item.keys = sums.by_ref().take(item.messages.len()).collect();
        if item.keys.iter().any(K::is_identity) {
            *entry = Err(Fault::new(Reason::Identity, KEY_LIST));
        }
    }
}

/// Under the identity as key, the identity is a signature on every message.
fn refuse_identity<K: Key>(key: K) -> Result<K, Reason> {
    if key.is_identity() { Err(Reason::Identity) } else { Ok(key) }
}

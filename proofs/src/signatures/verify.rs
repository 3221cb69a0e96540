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

impl Verifier {
    /// Verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
    ///
    /// Where several keys sign one message, the caller vouches that each has a proof of possession.
    ///
    /// # Errors
    /// Also if the suite's tag is empty.
    pub fn signatures(&self, items: &[Signed<'_>], suite: Suite<'_>) -> Result<Report, Error> {
        let allows_shared_messages = suite.allows_shared_messages();
        self.statements(items.iter().map(|item| item.statement(allows_shared_messages)).collect(), suite)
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
            messages: item.messages,
        })
    };
    Ok(items.into_iter().map(|item| item.and_then(&mut take_points)).collect())
}

/// Gives each item that has one message for several keys their sum as its one key.
fn sum_keys<K: Key>(verification: &Verification, items: &mut [Result<Decoded<'_, K>, Fault>]) {
    let needs_sum = |item: &Decoded<'_, K>| item.keys.len() > item.messages.len();
    let terms = |item: &Decoded<'_, K>| item.keys.iter().map(|&key| (Fr::<Bls12_381>::ONE, key)).collect();
    let terms: Vec<_> = items.iter().flatten().filter(|item| needs_sum(item)).map(terms).collect();
    let aggregates = items.iter_mut().filter(|item| item.as_ref().is_ok_and(needs_sum));
    for (item, sum) in aggregates.zip(verification.msm_each(&terms)) {
        match refuse_identity(sum).in_field(KEY_LIST) {
            Ok(sum) => item.iter_mut().for_each(|item| item.keys = vec![sum]),
            Err(fault) => *item = Err(fault),
        }
    }
}

/// Under the identity as key, the identity is a signature on every message.
fn refuse_identity<K: Key>(key: K) -> Result<K, Reason> {
    if key.is_identity() { Err(Reason::Identity) } else { Ok(key) }
}

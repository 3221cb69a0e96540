//! A committee whose keys are validated once, and the aggregates that name their signers within it.

mod json;

use super::claims::Key;
use super::signers::{Committee, Selection};
use super::suite::KeyGroup;
use super::verify::{Keyed, KeyedItems, lasting_verification, refuse_identity, verify_keyed};
use super::{Signed, Suite};
use crate::report::Fault;
use crate::{Report, Verifier};
use num_bigint::BigUint;
use pointgate_core::typed::{Bls12_381, G1, G2, Verification};
use pointgate_core::{Encoding, Error, Reason};
use std::fmt::{self, Display};

/// The keys that are validated as one batch. More would save little, and take more memory.
const BATCH: usize = 1 << 16;

/// The keys of a committee, with its suite, each key's weight and the share of the weight that must sign.
///
/// Making one validates every key, exactly or at 256 bits, so make it once and keep it.
#[derive(Clone)]
pub struct KeySet {
    keys: Keys,
    dst: Vec<u8>,
    assume_possession: bool,
    /// `None` if each is 1.
    weights: Option<Vec<u128>>,
    total_weight: u128,
    /// A numerator and a denominator.
    threshold: [u64; 2],
}

#[derive(Clone)]
enum Keys {
    G1(Committee<G1<Bls12_381>>),
    G2(Committee<G2<Bls12_381>>),
}

fn refusal(cause: impl Display) -> Error {
    Error::bad_option("key_set", format!("key_set: {cause}"))
}

impl KeySet {
    /// The most keys in a set.
    pub const MAX_KEYS: usize = 1 << 21;

    /// Compressed keys, in the committee's order. A key may be listed more than once. Each weighs 1, and there is no
    /// threshold.
    ///
    /// # Errors
    /// If there are no keys or too many, or the tag is empty. The first key that is no member of its group, or is the
    /// identity, is refused with its index.
    pub fn new(suite: Suite<'_>, keys: &[impl AsRef<[u8]> + Sync]) -> Result<Self, Error> {
        Self::validated(suite, keys, &|_, _| {})
    }

    fn validated(
        suite: Suite<'_>,
        keys: &[impl AsRef<[u8]> + Sync],
        progress: &dyn Fn(usize, usize),
    ) -> Result<Self, Error> {
        if !(1..=Self::MAX_KEYS).contains(&keys.len()) {
            return Err(refusal(format_args!("it has {} keys, not 1 to {}", keys.len(), Self::MAX_KEYS)));
        }
        if suite.dst.is_empty() {
            return Err(refusal("its dst is empty"));
        }
        Ok(Self {
            total_weight: keys.len() as u128,
            keys: match suite.key_group {
                KeyGroup::G1 => Keys::G1(committee(keys, progress)?),
                KeyGroup::G2 => Keys::G2(committee(keys, progress)?),
            },
            dst: suite.dst.to_vec(),
            assume_possession: suite.assume_possession,
            weights: None,
            threshold: [0, 1],
        })
    }

    /// Gives each key its weight, such as its stake.
    ///
    /// # Errors
    /// Unless there is one for each key, and their sum is above 0 and below 2^128.
    pub fn weights(self, weights: Vec<u128>) -> Result<Self, Error> {
        Ok(Self { total_weight: total_weight(&weights, self.key_count())?, weights: Some(weights), ..self })
    }

    /// A true aggregate whose signers have less than this share of the whole weight is [`Reason::BelowThreshold`].
    /// Where the suite lets keys share a message, they then must.
    ///
    /// # Errors
    /// Unless the share is above 0 and at most 1.
    pub fn threshold(self, numerator: u64, denominator: u64) -> Result<Self, Error> {
        Ok(Self { threshold: share(numerator, denominator)?, ..self })
    }

    /// How many keys it lists.
    pub fn key_count(&self) -> usize {
        match &self.keys {
            Keys::G1(committee) => committee.keys().len(),
            Keys::G2(committee) => committee.keys().len(),
        }
    }

    /// The suite under which its keys sign.
    pub fn suite(&self) -> Suite<'_> {
        let suite = if matches!(self.keys, Keys::G1(_)) { Suite::min_pk(&self.dst) } else { Suite::min_sig(&self.dst) };
        suite.assume_possession(self.assume_possession)
    }

    /// About how many bytes it holds, for a cache's budget.
    pub fn memory(&self) -> usize {
        let keys = match &self.keys {
            Keys::G1(committee) => size_of_val(committee.keys()),
            Keys::G2(committee) => size_of_val(committee.keys()),
        };
        size_of::<Self>()
            + self.dst.len()
            + keys
            + self.weights.as_ref().map_or(0, |own| own.capacity() * size_of::<u128>())
    }

    fn signed_weight(&self, selection: &Selection) -> u128 {
        self.weights.as_ref().map_or(selection.count() as u128, |own| selection.weight(own, self.total_weight))
    }

    /// The least weight that meets the threshold.
    fn required_weight(&self) -> u128 {
        let [numerator, denominator] = self.threshold;
        let rounded_up = (BigUint::from(self.total_weight) * numerator + (denominator - 1)) / denominator;
        rounded_up.try_into().expect("a share is at most 1")
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("KeySet").field("key_count", &self.key_count()).finish_non_exhaustive()
    }
}

fn total_weight(weights: &[u128], key_count: usize) -> Result<u128, Error> {
    if weights.len() != key_count {
        return Err(refusal(format_args!("it has {} weights for {key_count} keys", weights.len())));
    }
    let total = weights.iter().try_fold(0u128, |sum, weight| sum.checked_add(*weight));
    total
        .filter(|total| *total > 0)
        .ok_or_else(|| refusal("its weights must add up to more than 0 and less than 2^128"))
}

fn share(numerator: u64, denominator: u64) -> Result<[u64; 2], Error> {
    let is_share = (1..=denominator).contains(&numerator);
    is_share.then_some([numerator, denominator]).ok_or_else(|| refusal("its threshold must be above 0 and at most 1"))
}

/// A key is in one batch only, so each batch may have the whole error budget.
fn committee<K: Key>(
    encoded: &[impl AsRef<[u8]> + Sync],
    progress: &dyn Fn(usize, usize),
) -> Result<Committee<K>, Error> {
    let mut keys = Vec::with_capacity(encoded.len());
    for batch in encoded.chunks(BATCH) {
        let verification = lasting_verification()?;
        for key in verification.members::<K>(verification.decode(Encoding::Zcash, batch)?)?.as_slice() {
            keys.push(key.and_then(refuse_identity).map_err(|reason| bad_key(keys.len(), reason))?);
        }
        progress(keys.len(), encoded.len());
    }
    Ok(Committee::new(&lasting_verification()?, keys))
}

fn bad_key(index: usize, reason: Reason) -> Error {
    refusal(format_args!("keys[{index}] is invalid: {reason}"))
}

impl Verifier {
    /// Verifies aggregates by keys of the set. Each item names its signers, and has no keys of its own. The result of a
    /// valid item is its signers' weight.
    ///
    /// The caller vouches that the set is the right one, and that each key has a proof of possession.
    pub fn signatures_by(&self, key_set: &KeySet, items: &[Signed<'_>]) -> Result<Report<u128>, Error> {
        let verification = self.begin()?;
        let (report, selections) = match &key_set.keys {
            Keys::G1(committee) => verify(&verification, key_set, committee, items)?,
            Keys::G2(committee) => verify(&verification, key_set, committee, items)?,
        };
        let required = key_set.required_weight();
        Ok(with_results(report, verification.identifies(), |index| {
            let weight = key_set.signed_weight(selections[index].as_ref().expect("the item is well formed"));
            if weight < required { Err(below_threshold(weight, required)) } else { Ok(weight) }
        }))
    }
}

fn verify<K: Key>(
    verification: &Verification,
    key_set: &KeySet,
    committee: &Committee<K>,
    items: &[Signed<'_>],
) -> Result<(Report, Vec<Option<Selection>>), Error> {
    let suite = key_set.suite();
    let sharing = suite.sharing();
    // Otherwise one member could reach the threshold with the others' old signatures.
    let needs_one_message = suite.has_possession() && key_set.required_weight() > 0;
    let claims = Vec::from_iter(items.iter().map(|item| match item.by_committee(committee.keys(), sharing)? {
        claim if needs_one_message && claim.messages.len() > 1 => {
            Err(Fault::new(Reason::NotAllowed, "messages").hint("a threshold counts the signers of one message"))
        }
        claim => Ok(claim),
    }));
    let on_one_message = claims.iter().flatten().filter(|claim| claim.messages.len() == 1);
    let mut sums =
        committee.sums(verification, &Vec::from_iter(on_one_message.map(|claim| &claim.selection))).into_iter();
    let keyed = claims.iter().map(|claim| {
        let claim = claim.as_ref().map_err(Fault::clone)?;
        let keys = match claim.messages {
            [_] => Vec::from_iter(sums.next()),
            _ => claim.signers.places(committee.keys().len()).map(|place| committee.keys()[place]).collect(),
        };
        Ok(Keyed { signature: claim.signature, keys, messages: claim.messages, key_field: claim.signers.field() })
    });
    let keyed: KeyedItems<'_, K> = keyed.collect();
    let report =
        verify_keyed(verification, keyed, Encoding::Zcash, |messages| verification.hash_to(messages, suite.dst))?;
    Ok((report, claims.into_iter().map(|claim| Some(claim.ok()?.selection)).collect()))
}

pub(super) fn below_threshold(signed: impl Display, required: impl Display) -> Fault {
    let hint = format!("its signers weigh {signed}, and the threshold is {required}");
    Fault { reason: Reason::BelowThreshold, field: None, hint: Some(hint) }
}

/// Has `judge` give each true item its result, or a last fault.
pub(super) fn with_results<R>(
    report: Report,
    identifies: bool,
    judge: impl Fn(usize) -> Result<R, Fault>,
) -> Report<R> {
    let mut report = report.map_results(|()| unreachable!("it has no results"));
    // A search that stopped early leaves open which of the others are true.
    if !identifies && !report.is_valid() {
        return report;
    }
    let mut earlier = std::mem::take(&mut report.invalid).into_iter().peekable();
    for index in 0..report.count {
        let verdict = match earlier.next_if(|invalid| invalid.index == index) {
            Some(invalid) => Err(invalid),
            None => judge(index).map_err(|fault| fault.of_item(index)),
        };
        let result = verdict.map_err(|invalid| report.invalid.push(invalid)).ok();
        report.results.extend(identifies.then_some(result));
    }
    report
}

//! Arbitrum's AnyTrust: keysets and data availability certificates, in the bytes that nitro writes.
//!
//! Keys are in G2 and signatures in G1 of BLS12-381, uncompressed and without flags. A message's point is the map of
//! one field element, which is its Keccak-256 after a byte that keeps validity proofs apart from signatures.

use super::key_set::{below_threshold, with_results};
use super::signers::{Committee, Selection, Signers};
use super::verify::{Keyed, KeyedItems, lasting_verification, refuse_identity, verify_keyed};
use crate::report::{Fault, InField};
use crate::{Report, Verifier, Waiver, Waivers, Warning};
use pointgate_core::typed::{Bls12_381, Fr, G1, G2, Point, Verification};
use pointgate_core::{Encoding, Error, Reason};
use sha3::{Digest, Keccak256};
use std::fmt::Display;
use std::slice;

type PublicKey = G2<Bls12_381>;

const KEY_BYTES: usize = 192;
const SIGNATURE_BYTES: usize = 96;
/// A certificate's mask has a bit for each.
const MAX_KEYS: u64 = 64;
const HEADER: u8 = 0x80;
const HEADER_WITH_VERSION: u8 = 0x88;
const LATEST_VERSION: u8 = 1;

/// The first byte of the element that is mapped to the curve.
#[derive(Clone, Copy)]
enum Purpose {
    Signature = 0,
    ValidityProof = 1,
}

/// The keys of a data availability committee, and how many of its members are assumed to be honest.
///
/// Reading one validates every key and verifies every validity proof, exactly or at 256 bits, so read it once and keep it.
#[derive(Clone, Debug)]
pub struct AnyTrustKeyset {
    committee: Committee<PublicKey>,
    assumed_honest: usize,
    hash: [u8; 32],
    /// The first key that came without a validity proof.
    unproven: Option<usize>,
}

/// What the committee of a valid certificate promised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnyTrustPromise {
    /// The hash of the data that it keeps.
    pub data_hash: [u8; 32],
    /// Until when, in seconds since 1970.
    pub timeout: u64,
    /// Which hash that is: Keccak-256 under 0, and nitro's tree hash under 1.
    pub version: u8,
}

fn refusal(cause: impl Display) -> Error {
    Error::bad_option("keyset", format!("keyset: {cause}"))
}

fn take<'a, const N: usize>(rest: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

/// What the `zcash` encoding would read otherwise than nitro: the identity is all zeros here, and there are no flags.
fn flagless(point: &[u8]) -> Result<&[u8], Reason> {
    const FLAGS: u8 = 0xe0;
    match point {
        _ if point.iter().all(|byte| *byte == 0) => Err(Reason::Identity),
        [first, ..] if first & FLAGS != 0 => Err(Reason::BadFlags),
        _ => Ok(point),
    }
}

/// A key's bytes, and those of its validity proof.
type Member<'a> = (&'a [u8], Option<&'a [u8]>);

fn member<'a>(rest: &mut &'a [u8]) -> Option<Member<'a>> {
    let length = u16::from_be_bytes(*take(rest)?);
    let (&proof_length, points) = rest.split_off(..usize::from(length))?.split_first()?;
    let (proof, key) = points.split_at_checked(proof_length.into())?;
    let fits = [0, SIGNATURE_BYTES].contains(&proof.len()) && key.len() == KEY_BYTES;
    fits.then_some((key, Some(proof).filter(|proof| !proof.is_empty())))
}

impl AnyTrustKeyset {
    /// The bytes of the longest keyset.
    pub(crate) const MAX_BYTES: usize = 16 + MAX_KEYS as usize * (3 + SIGNATURE_BYTES + KEY_BYTES);

    /// Reads the `keysetBytes` of a `SetValidKeyset` event.
    ///
    /// # Errors
    /// If the bytes are no keyset. A bad key, or one whose validity proof is false, is refused with its index.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut rest = bytes;
        let mut number =
            || take(&mut rest).map(|word| u64::from_be_bytes(*word)).ok_or_else(|| refusal("it is cut short"));
        let (assumed_honest, count) = (number()?, number()?);
        if !(1..=MAX_KEYS).contains(&count) {
            return Err(refusal(format_args!("it states {count} keys, not 1 to {MAX_KEYS}")));
        }
        if !(1..=count).contains(&assumed_honest) {
            return Err(refusal(format_args!("it assumes {assumed_honest} of its {count} members to be honest")));
        }
        let read =
            |index| member(&mut rest).ok_or_else(|| refusal(format_args!("keys[{index}] is invalid: bad_length")));
        let members = (0..count).map(read).collect::<Result<Vec<_>, _>>()?;
        if !rest.is_empty() {
            return Err(refusal(format_args!("{} bytes follow its last key", rest.len())));
        }

        let verification = lasting_verification()?;
        let keys = proven_keys(&verification, &members)?;
        Ok(Self {
            committee: Committee::new(&verification, keys),
            assumed_honest: assumed_honest as usize,
            hash: keyset_hash(bytes),
            unproven: members.iter().position(|(_, proof)| proof.is_none()),
        })
    }

    /// The hash under which the chain registers it, and by which certificates name it.
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }

    /// About how many bytes it holds, for a cache's budget.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(self.committee.keys())
    }

    /// Fails if it has a fault that is not waived, and otherwise gives those that were.
    pub(crate) fn admit(&self, allowed: Waivers) -> Result<Vec<Warning>, Error> {
        let Some(index) = self.unproven else { return Ok(Vec::new()) };
        let waiver = Waiver::UnprovenKey;
        let detail = format!("keys[{index}] has no validity proof, so its owner may be able to sign for the others");
        match allowed.contains(waiver) {
            true => Ok(vec![Warning::new(waiver.name(), detail)]),
            false => Err(refusal(format_args!("{waiver}: {detail}"))),
        }
    }
}

fn proven_keys(verification: &Verification, members: &[Member<'_>]) -> Result<Vec<PublicKey>, Error> {
    let encoded = Vec::from_iter(members.iter().map(|(key, _)| *key));
    let validated = verification.validate::<PublicKey>(Encoding::ZcashUncompressed, &encoded)?;
    let key = |index: usize| {
        let key = flagless(encoded[index]).and(validated.at(index)).and_then(refuse_identity);
        key.map_err(|reason| refusal(format_args!("keys[{index}] is invalid: {reason}")))
    };
    let keys = (0..members.len()).map(key).collect::<Result<Vec<_>, _>>()?;

    let proofs = Vec::from_iter(members.iter().enumerate().filter_map(|(index, (_, proof))| Some((index, (*proof)?))));
    let items = proofs.iter().map(|&(index, proof)| keyed(proof, keys[index], &encoded[index]));
    match verify(verification, items.collect(), Purpose::ValidityProof)?.invalid.first() {
        Some(bad) => {
            Err(refusal(format_args!("the validity proof of keys[{}] is invalid: {}", proofs[bad.index].0, bad.reason)))
        }
        None => Ok(keys),
    }
}

fn keyed<'a>(signature: &'a [u8], key: PublicKey, message: &'a &'a [u8]) -> Result<Keyed<'a, PublicKey>, Fault> {
    let signature = flagless(signature).in_field("signature")?;
    Ok(Keyed { signature, keys: vec![key], messages: slice::from_ref(message), key_field: "signers_mask" })
}

fn hash_each(verification: &Verification, messages: &[&[u8]], purpose: Purpose) -> Vec<G1<Bls12_381>> {
    let element = |message: &&[u8]| {
        let mut element = [0; 48];
        element[0] = purpose as u8;
        element[16..].copy_from_slice(&Keccak256::digest(message));
        element
    };
    verification.map_to_g1(&Vec::from_iter(messages.iter().map(element))).expect("each is below 2^377")
}

fn verify(verification: &Verification, items: KeyedItems<'_, PublicKey>, purpose: Purpose) -> Result<Report, Error> {
    verify_keyed(verification, items, Encoding::ZcashUncompressed, |messages| {
        Ok(hash_each(verification, messages, purpose))
    })
}

fn keyset_hash(keyset: &[u8]) -> [u8; 32] {
    let mut hash = Keccak256::new_with_prefix([0xfe]).chain_update(Keccak256::digest(keyset)).finalize();
    hash[0] ^= 0x80;
    hash.into()
}

struct Certificate<'a> {
    promise: AnyTrustPromise,
    message: &'a [u8],
    selection: Selection,
    signature: &'a [u8],
}

impl<'a> Certificate<'a> {
    fn read(bytes: &'a [u8], keyset: &AnyTrustKeyset) -> Result<Self, Fault> {
        let bad_length = || Fault::new(Reason::BadLength, "certificate");
        let mut rest = bytes;
        let has_version = match *take(&mut rest).ok_or_else(bad_length)? {
            [HEADER] => false,
            [HEADER_WITH_VERSION] => true,
            _ => return Err(Fault::new(Reason::BadEncoding, "header").hint("a certificate starts with 0x80 or 0x88")),
        };
        let keyset_hash: &[u8; 32] = take(&mut rest).ok_or_else(bad_length)?;
        let signed = rest;
        let data_hash = *take(&mut rest).ok_or_else(bad_length)?;
        let timeout = u64::from_be_bytes(*take(&mut rest).ok_or_else(bad_length)?);
        let [version] = if has_version { *take(&mut rest).ok_or_else(bad_length)? } else { [0] };
        let mask = u64::from_be_bytes(*take(&mut rest).ok_or_else(bad_length)?);
        if rest.len() != SIGNATURE_BYTES {
            return Err(bad_length());
        }
        if version > LATEST_VERSION {
            return Err(Fault::new(Reason::Unsupported, "version").hint("only versions 0 and 1 are known"));
        }
        if *keyset_hash != keyset.hash {
            return Err(Fault::new(Reason::HashMismatch, "keyset_hash").hint("it is for another keyset"));
        }
        let indices = Vec::from_iter((0..MAX_KEYS).filter(|index| mask >> index & 1 == 1));
        let selection = Signers::Indices(&indices).select(keyset.committee.keys().len());
        Ok(Self {
            promise: AnyTrustPromise { data_hash, timeout, version },
            // The data's hash, the timeout, and the version unless it is 0.
            message: &signed[..size_of_val(&data_hash) + size_of_val(&timeout) + usize::from(version != 0)],
            selection: selection.map_err(|fault| Fault { field: Some("signers_mask".into()), ..fault })?,
            signature: rest,
        })
    }
}

impl Verifier {
    /// Verifies that each certificate is for this keyset, and is signed by all but fewer than its honest members.
    ///
    /// The caller vouches that the chain has registered the keyset, and judges the data's hash and the timeout.
    ///
    /// # Errors
    /// Also if a key has no validity proof, unless [`Waiver::UnprovenKey`] is allowed.
    pub fn anytrust(
        &self,
        keyset: &AnyTrustKeyset,
        certificates: &[impl AsRef<[u8]>],
    ) -> Result<Report<AnyTrustPromise>, Error> {
        let warnings = keyset.admit(self.allowed)?;
        let verification = self.begin()?;
        let items = Vec::from_iter(certificates.iter().map(|bytes| Certificate::read(bytes.as_ref(), keyset)));
        let selections = Vec::from_iter(items.iter().flatten().map(|item| &item.selection));
        let mut sums = keyset.committee.sums(&verification, &selections).into_iter();
        let keyed = items.iter().map(|item| {
            let item = item.as_ref().map_err(Fault::clone)?;
            keyed(item.signature, sums.next().expect("each item has a sum"), &item.message)
        });
        let mut report = verify(&verification, keyed.collect(), Purpose::Signature)?;
        report.warnings = warnings;
        let required = keyset.committee.keys().len() + 1 - keyset.assumed_honest;
        Ok(with_results(report, verification.identifies(), |index| {
            let Certificate { promise, selection, .. } = items[index].as_ref().expect("the item is well formed");
            if selection.count() < required { Err(below_threshold(selection.count(), required)) } else { Ok(*promise) }
        }))
    }
}

/// A keyset of three members with the secrets 1, 2 and 3, and a certificate by the first two. A forged one names all.
pub(crate) fn example(forge: bool) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let verification = Verifier::new().begin()?;
    let sign = |secret: u64, message: &[u8], purpose| {
        (hash_each(&verification, &[message], purpose)[0] * Fr::<Bls12_381>::from(secret))
            .encode(Encoding::ZcashUncompressed)
    };
    let mut keyset = [2u64, 3].map(u64::to_be_bytes).concat();
    for secret in 1..=3 {
        let key = (PublicKey::generator() * Fr::<Bls12_381>::from(secret)).encode(Encoding::ZcashUncompressed)?;
        let member = [vec![SIGNATURE_BYTES as u8], sign(secret, &key, Purpose::ValidityProof)?, key].concat();
        keyset.extend((member.len() as u16).to_be_bytes().into_iter().chain(member));
    }
    let message = [&Keccak256::digest(b"hello")[..], &1_900_000_000u64.to_be_bytes(), &[LATEST_VERSION]].concat();
    let mask = if forge { 0b111u64 } else { 0b011 }.to_be_bytes();
    let signature = sign(1 + 2, &message, Purpose::Signature)?;
    let certificate = [&[HEADER_WITH_VERSION][..], &keyset_hash(&keyset), &message, &mask, &signature].concat();
    Ok((keyset, certificate))
}

//! What a network admits, of the transactions that are well formed.

use super::envelope::{Authorisation, BLOB, Envelope};
use crate::ecdsa::{Signature, Word};
use crate::kzg::TransactionRules;
use crate::report::Fault;
use crate::{Error, Reason, Waiver, Waivers};
use pointgate_core::typed::Secp256k1;

/// The first byte of a versioned hash (EIP-4844).
pub(super) const KZG_HASH_VERSION: u8 = 1;

/// A network's chain, and its rules for blobs. A transaction that breaks one is [`Reason::NotAllowed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Rules {
    /// `None` only for [`Verifier::blob_transactions`](crate::Verifier::blob_transactions), which names no chain.
    pub(super) chain_id: Option<u64>,
    pub(super) blobs: TransactionRules,
}

impl Rules {
    /// For this chain, with Ethereum's rules for blobs.
    pub const fn new(chain_id: u64) -> Self {
        Self { chain_id: Some(chain_id), blobs: TransactionRules::new() }
    }

    /// Other rules for type 3.
    pub const fn blobs(self, blobs: TransactionRules) -> Self {
        Self { blobs, ..self }
    }

    /// The cheap way to check the rules themselves.
    ///
    /// # Errors
    /// If the chain is 0, which is what a forgotten number looks like, or no blobs could meet the rules.
    pub fn check(&self) -> Result<(), Error> {
        if self.chain_id == Some(0) {
            return Err(Error::bad_option("chain_id", "chain_id: give the chain's number, from 1".into()));
        }
        self.blobs.check()
    }

    /// The waiver that the transaction needs, if any. A sidecar is judged where it is read.
    pub(super) fn admit(&self, envelope: &Envelope<'_>, allowed: Waivers) -> Result<Option<Waiver>, Fault> {
        let (waiver, field) = match (envelope.chain_id, self.chain_id) {
            (None, _) => (Waiver::Unprotected, "chain_id"),
            (Some(named), Some(own)) if named != own => {
                return Err(Fault::new(Reason::NotAllowed, "chain_id").hint(format!("it is for chain {named}")));
            }
            _ if envelope.kind == BLOB && envelope.sidecar.is_none() => {
                self.admit_bare_hashes(&envelope.versioned_hashes)?;
                (Waiver::MissingBlobs, "blobs")
            }
            _ => return Ok(None),
        };
        match allowed.contains(waiver) {
            true => Ok(Some(waiver)),
            false => Err(Fault::new(Reason::NotAllowed, field).hint(format!("{waiver}: {}", hazard(waiver)))),
        }
    }

    fn admit_bare_hashes(&self, hashes: &[&[u8]]) -> Result<(), Fault> {
        if hashes.is_empty() {
            return Err(Fault::new(Reason::BadCount, "versioned_hashes"));
        }
        if let Some(index) = hashes.iter().position(|hash| hash[0] != KZG_HASH_VERSION) {
            return Err(Fault::new(Reason::BadEncoding, format!("versioned_hashes[{index}]")));
        }
        self.blobs.admit_count(hashes.len())
    }
}

/// What one of the two waivers lets through.
pub(super) fn hazard(waiver: Waiver) -> &'static str {
    match waiver {
        Waiver::Unprotected => "a transaction that names no chain can be replayed on any",
        _ => "a type 3 transaction came without its blobs, so they were not verified",
    }
}

/// With the low s of EIP-2.
pub(super) fn signature(r: &Word, s: &Word, y_is_odd: bool) -> Result<Signature<Secp256k1>, Fault> {
    let signature = Signature::new(r, s, Some(y_is_odd)).map_err(|name| Fault::new(Reason::ScalarOutOfRange, name))?;
    match signature.has_high_s() {
        true => Err(Fault::new(Reason::NotAllowed, "s").hint("s is above n/2, which EIP-2 forbids")),
        false => Ok(signature),
    }
}

/// `None` if EIP-7702 skips this entry of the transaction's list, whatever the state.
pub(super) fn authority_signature(envelope: &Envelope<'_>, entry: &Authorisation<'_>) -> Option<Signature<Secp256k1>> {
    let (high, low) = entry.chain_id.split_last_chunk()?;
    let chain_id = high.iter().all(|byte| *byte == 0).then(|| u64::from_be_bytes(*low));
    let applies = (chain_id == Some(0) || chain_id == envelope.chain_id) && entry.nonce < u64::MAX;
    (applies && entry.y_parity <= 1).then(|| signature(&entry.r, &entry.s, entry.y_parity == 1).ok())?
}

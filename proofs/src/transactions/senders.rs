//! From the bytes of some transactions to their senders, with each step shared among them.

use super::envelope::Envelope;
use super::rules::{self, Rules};
use super::{Recovered, Transaction};
use crate::ecdsa::{Address, Failure, KeyClaim, Signature, Statement, addresses, public_key, reduced, signers};
use crate::keccak::Messages;
use crate::kzg::Wrapped;
use crate::report::Fault;
use crate::{Error, Reason, Waiver, Waivers};
use pointgate_core::typed::{Secp256k1, Verification};

/// A transaction with no fault so far. **It is valid only once its claim and its sidecar are settled.**
pub(super) struct Examined<'a> {
    pub recovered: Recovered,
    pub waiver: Option<Waiver>,
    /// That the key which came with it is the one that it recovers.
    pub claim: Option<KeyClaim<Secp256k1>>,
    pub sidecar: Option<Wrapped<'a>>,
}

struct Admitted<'a> {
    envelope: Envelope<'a>,
    waiver: Option<Waiver>,
    signature: Signature<Secp256k1>,
    /// One for each authorisation, or `None` if it is skipped.
    authority_signatures: Vec<Option<Signature<Secp256k1>>>,
}

impl<'a> Admitted<'a> {
    fn read(item: &Transaction<'a>, rules: Rules, allowed: Waivers) -> Result<Self, Fault> {
        let envelope = Envelope::read(item.bytes)?;
        let waiver = rules.admit(&envelope, allowed)?;
        let signature = rules::signature(&envelope.r, &envelope.s, envelope.y_is_odd)?;
        if item.sender.is_some_and(|sender| sender.len() != size_of::<Address>()) {
            return Err(Fault::new(Reason::BadLength, "sender"));
        }
        let authority_signatures =
            envelope.authorisations.iter().map(|entry| rules::authority_signature(&envelope, entry)).collect();
        Ok(Self { envelope, waiver, signature, authority_signatures })
    }
}

pub(super) fn examine<'a>(
    verification: &Verification,
    items: &[Transaction<'a>],
    rules: Rules,
    allowed: Waivers,
) -> Result<Vec<Result<Examined<'a>, Fault>>, Error> {
    let admitted = Vec::from_iter(items.iter().map(|item| Admitted::read(item, rules, allowed)));

    // Each transaction's own signature, then those of its authorities. The transactions themselves are hashed last.
    let mut messages = Messages::default();
    let mut signatures = Vec::with_capacity(items.len());
    for (item, admitted) in items.iter().zip(&admitted) {
        let Ok(Admitted { envelope, signature, authority_signatures, .. }) = admitted else { continue };
        messages.push(|bytes| envelope.write_signed_message(bytes));
        signatures.push((*signature, item.public_key));
        for (entry, signature) in envelope.authorisations.iter().zip(authority_signatures) {
            let Some(signature) = signature else { continue };
            messages.push(|bytes| entry.write_signed_message(bytes));
            signatures.push((*signature, None));
        }
    }
    admitted.iter().flatten().for_each(|it| messages.push(|bytes| it.envelope.write(bytes)));
    let digests = messages.digests();
    let (signed_hashes, hashes) = digests.split_at(signatures.len());
    let statements = signatures.into_iter().zip(signed_hashes).map(|((signature, public_key), hash)| Statement {
        hash: reduced::<Secp256k1>(hash),
        signature,
        public_key,
    });

    let signers = signers(verification, &Vec::from_iter(statements))?;
    let mut addresses = addresses(signers.iter().flatten().map(|signer| &signer.key)).into_iter();
    let mut signers = signers.into_iter().map(|signer| Ok((signer?, addresses.next().expect("each has an address"))));
    let mut next_signer = || signers.next().expect("each signature has an entry");
    let mut hashes = hashes.iter();

    let examined = items.iter().zip(admitted).map(|(item, admitted)| {
        let Admitted { envelope, waiver, authority_signatures, .. } = admitted?;
        // All of its entries are taken before any fault, so that the next transaction starts at its own.
        let hash = *hashes.next().expect("each transaction has a hash");
        let own = next_signer();
        let authorities = authority_signatures.iter().map(|it| it.and_then(|_| Some(next_signer().ok()?.1))).collect();

        let (signer, sender) = own.map_err(|failure| match failure {
            Failure::Key(reason) => Fault::new(reason, "public_key"),
            Failure::NoPoint => Fault::new(Reason::NotOnCurve, "r").hint("no point has r as its x"),
            Failure::False => Fault::new(Reason::Identity, "s").hint("the signature recovers the point at infinity"),
        })?;
        if item.sender.is_some_and(|stated| stated != sender) {
            let source = if item.public_key.is_some() { "`public_key` is that of" } else { "it recovers" };
            let hint = format!("{source} {}", const_hex::encode_prefixed(sender));
            return Err(Fault::new(Reason::EquationFalse, "sender").hint(hint));
        }
        let Envelope { kind, versioned_hashes, sidecar, .. } = envelope;
        Ok(Examined {
            recovered: Recovered { sender, hash, public_key: public_key(&signer.key), kind, authorities },
            waiver,
            claim: signer.claim,
            sidecar: sidecar.map(|entries| Wrapped { versioned_hashes, entries }),
        })
    });
    Ok(examined.collect())
}

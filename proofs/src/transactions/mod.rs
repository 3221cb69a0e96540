//! Ethereum's signed transactions, from raw bytes to sender and hash: legacy ones, and types 1 to 4.
//!
//! An altered transaction mostly recovers another sender, and is valid as that sender's. Balances, nonces, gas and fees
//! are left to the caller.
//!
//! ```
//! use pointgate_proofs::Verifier;
//! use pointgate_proofs::transactions::{Rules, Transaction, example};
//!
//! let bytes = example::signed(2, 10, 0);
//! let report = Verifier::new().transactions(&[Transaction::new(&bytes)], Rules::new(10))?;
//! let recovered = report.results[0].as_ref().expect("it is valid");
//!
//! // Another node confirms the sender from its key, which in a batch is several times faster.
//! let known = Transaction::new(&bytes).public_key(&recovered.public_key);
//! assert_eq!(Verifier::new().transactions(&[known], Rules::new(10))?.results, report.results);
//! # Ok::<(), pointgate_proofs::Error>(())
//! ```

pub(crate) mod envelope;
pub mod example;
mod rules;
mod senders;

pub use rules::Rules;

use crate::ecdsa::{Address, JOB_SIGNATURES, PublicKey, false_claims};
use crate::kzg::{TransactionRules, Wrapped};
use crate::report::Fault;
use crate::schemes::verify_sorted_out;
use crate::{Error, Reason, Report, Verifier, Waiver, Warning};
use envelope::{BLOB, Envelope};
use pointgate_core::Method;
use pointgate_core::typed::parallel_map;
use senders::{Examined, examine};

/// A signed transaction, and what the caller demands of its signer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Transaction<'a> {
    bytes: &'a [u8],
    sender: Option<&'a [u8]>,
    public_key: Option<&'a [u8]>,
}

impl<'a> Transaction<'a> {
    /// As `eth_sendRawTransaction` takes it.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, sender: None, public_key: None }
    }

    /// The address that it must recover.
    pub fn sender(self, sender: &'a [u8]) -> Self {
        Self { sender: Some(sender), ..self }
    }

    /// The key that it must recover, in SEC1 or as x‖y. The key need not be trusted, and saves most of the work.
    pub fn public_key(self, public_key: &'a [u8]) -> Self {
        Self { public_key: Some(public_key), ..self }
    }
}

/// What a valid transaction comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recovered {
    /// Who signed it.
    pub sender: Address,
    /// The hash that names it.
    pub hash: [u8; 32],
    /// The sender's key.
    pub public_key: PublicKey,
    /// Its type, or 0 for a legacy transaction.
    pub kind: u8,
    /// For type 4: the signer of each authorisation, or `None` for one that EIP-7702 skips whatever the state.
    pub authorities: Vec<Option<Address>>,
}

impl Verifier {
    /// The verdicts on signed transactions, and the sender of each valid one. The blobs of type 3 are verified too.
    ///
    /// [`Waiver::Unprotected`] admits a legacy transaction that names no chain, and [`Waiver::MissingBlobs`] one of
    /// type 3 as a block holds it.
    pub fn transactions(&self, items: &[Transaction<'_>], rules: Rules) -> Result<Report<Recovered>, Error> {
        rules.check()?;
        let setup_warnings = self.admit_kzg_setup()?;
        let verification = self.begin()?;
        let mut examined = Vec::with_capacity(items.len());
        let jobs = items.chunks(JOB_SIGNATURES);
        for job in parallel_map(jobs, |items| examine(&verification, items, rules, self.allowed)) {
            examined.extend(job?);
        }

        for index in false_claims(&verification, examined.iter().map(|it| it.as_ref().ok()?.claim.as_ref()))? {
            examined[index] = Err(Fault::new(Reason::EquationFalse, "public_key").hint("it recovers another key"));
        }

        let with_blobs = examined.iter_mut().enumerate();
        let (places, sidecars): (Vec<_>, Vec<Wrapped<'_>>) =
            with_blobs.filter_map(|(index, it)| Some((index, it.as_mut().ok()?.sidecar.take()?))).unzip();
        if !sidecars.is_empty() {
            for invalid in self.sidecars(&verification, &sidecars, rules.blobs)?.invalid {
                examined[places[invalid.index]] =
                    Err(Fault { reason: invalid.reason, field: invalid.field, hint: invalid.hint });
            }
        }

        let mut report = Report::valid(items.len(), verification.soundness_bits(), Method::Batch);
        report.warnings = [setup_warnings, warnings(&examined)].concat();
        let verdict = |(index, examined): (_, Result<Examined<'_>, Fault>)| {
            examined.map(|it| it.recovered).map_err(|fault| report.invalid.push(fault.of_item(index))).ok()
        };
        let results = examined.into_iter().enumerate().map(verdict).collect();
        // A search that stops early leaves claims open, and their senders unproven.
        report.results = if verification.identifies() { results } else { Vec::new() };
        Ok(report)
    }

    /// The verdicts on blob transactions in their network form, as `eth_sendRawTransaction` takes them.
    ///
    /// A valid one is canonical RLP, its signature recovers a sender, and its blobs match its versioned hashes,
    /// commitments and proofs. [`transactions`](Self::transactions) also checks the chain and reports that sender.
    pub fn blob_transactions(
        &self,
        transactions: &[impl AsRef<[u8]> + Sync],
        rules: TransactionRules,
    ) -> Result<Report, Error> {
        let in_network_form = transactions.iter().map(AsRef::as_ref).map(|bytes| match bytes {
            [BLOB, ..] if Envelope::read(bytes).is_ok_and(|envelope| envelope.sidecar.is_none()) => {
                Err(Fault::new(Reason::BadEncoding, "wrapper").hint("it has no blobs, like the form in a block"))
            }
            [BLOB, ..] => Ok(Transaction::new(bytes)),
            _ => Err(Fault::new(Reason::BadEncoding, "type")),
        });
        let rules = Rules { chain_id: None, blobs: rules };
        let mut report = verify_sorted_out(in_network_form, |items| self.transactions(items, rules))?;
        report.results.clear();
        Ok(report.map_results(drop))
    }
}

/// One for each waiver that a valid transaction needed.
fn warnings(examined: &[Result<Examined<'_>, Fault>]) -> Vec<Warning> {
    let warning = |waiver: Waiver| {
        let needs = |index: &usize| examined[*index].as_ref().is_ok_and(|it| it.waiver == Some(waiver));
        let items = Vec::from_iter((0..examined.len()).filter(needs));
        let mut warning = (!items.is_empty()).then(|| Warning::new(waiver.name(), rules::hazard(waiver)))?;
        warning.items = items;
        Some(warning)
    };
    [Waiver::Unprotected, Waiver::MissingBlobs].into_iter().filter_map(warning).collect()
}

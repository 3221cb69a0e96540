//! `/v1/verify/blob-transactions`.

use super::{CURVE, EXTENSION_WEIGHT, MEMORY_PER_WEIGHT};
use crate::{
    Backend, Error, Report, Verifier,
    kzg::{
        BLOB_BYTES, TransactionRules,
        example::{Sidecar, transaction},
    },
    request::{Draft, Field, Kind, Record},
    schemes::{
        Computed, Context,
        ecdsa::SIGNATURE_MEMORY,
        scheme::{Scheme, no_results},
    },
    transactions::envelope::Extent,
};
use pointgate_core::Curve;
use std::time::Duration;

pub const TRANSACTION: Field =
    Field::new("transaction", 1, Kind::Bytes, "The network form, as `eth_sendRawTransaction` takes it.");
pub const MAX_BLOBS: Field =
    Field::new("max_blobs", 4, Kind::Number, "A transaction with more blobs is `not_allowed`. The default is 6.")
        .narrow();
pub const WRAPPER_VERSION: Field = Field::new(
    "wrapper_version",
    5,
    Kind::Number,
    "The other wrapper is `not_allowed`: 0 has blob proofs, and 1, the default, has cell proofs.",
)
.narrow();

pub(in crate::schemes) fn blob_rules(options: Record<'_>) -> TransactionRules {
    let mut rules = TransactionRules::new();
    if let Some(most) = options.get(MAX_BLOBS).number() {
        rules = rules.max_blobs(most.try_into().unwrap_or(usize::MAX));
    }
    if let Some(version) = options.get(WRAPPER_VERSION).number() {
        rules = rules.wrapper_version(version.try_into().unwrap_or(u8::MAX));
    }
    rules
}

/// As if it were all blobs with cell proofs, which is the most work for its length.
pub(in crate::schemes) fn blob_weight(sidecar_bytes: usize) -> usize {
    sidecar_bytes / BLOB_BYTES * EXTENSION_WEIGHT
}

#[derive(PartialEq)]
pub(in crate::schemes) struct BlobTransactions {
    rules: TransactionRules,
}

impl Scheme for BlobTransactions {
    const NAME: &str = "blob-transactions";
    const SUMMARY: &str = "Verifies the signatures, blobs, commitments, proofs and hashes of blob transactions.";
    const ITEM: &Kind = &Kind::Object("BlobTransactionItem", &[TRANSACTION]);
    const OPTIONS: &[Field] = &[MAX_BLOBS, WRAPPER_VERSION];
    const TAKES_BINARY_BODY: bool = true;

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let sidecar = Sidecar::with_cell_proofs(0);
        request.item([TRANSACTION.with(transaction(&[if forge { sidecar.forged() } else { sidecar }]))])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.verifier.admit_kzg_setup()?;
        let rules = blob_rules(options);
        rules.check().map(|()| Self { rules })
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    fn weight(&self, item: Record<'_>) -> usize {
        let bytes = item.bytes(TRANSACTION);
        let body_bytes = Extent::of(bytes).body_bytes;
        let own_memory = SIGNATURE_MEMORY + Extent::MEMORY_PER_BODY_BYTE * body_bytes;
        own_memory.div_ceil(MEMORY_PER_WEIGHT) + blob_weight(bytes.len() - body_bytes)
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let transactions: Vec<_> = items.iter().map(|item| item.bytes(TRANSACTION)).collect();
        verifier.blob_transactions(&transactions, self.rules).map(no_results)
    }
}

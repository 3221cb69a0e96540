//! `/v1/verify/blob-transactions`.

use super::{CURVE, EXTENSION_WEIGHT, Kzg, MEMORY_PER_WEIGHT};
use crate::{
    error::Result,
    operations::{
        Context,
        verify::{Call, Scheme},
    },
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve};
use pointgate_proofs::{
    Report,
    kzg::{BLOB_BYTES, TransactionRules},
};
use serde_json::json;
use std::time::Duration;

const TRANSACTION: Field =
    Field::new("transaction", 1, Kind::Bytes, "The network form, as `eth_sendRawTransaction` takes it.");
const MAX_BLOBS: Field =
    Field::new("max_blobs", 4, Kind::Number, "If given, a transaction with more blobs is `not_allowed`.");
const WRAPPER_VERSION: Field = Field::new(
    "wrapper_version",
    5,
    Kind::Number,
    "If given, the other wrapper is `not_allowed`: 0 has blob proofs, and 1 has cell proofs.",
);

#[derive(PartialEq)]
pub(in crate::operations) struct Transactions {
    kzg: Kzg,
    rules: TransactionRules,
}

impl Scheme for Transactions {
    const NAME: &str = "blob-transactions";
    const GRPC_METHOD: &str = "VerifyBlobTransactions";
    const SUMMARY: &str = "Verify the blobs, commitments, proofs and versioned hashes of blob transactions";
    const ITEM: &Kind = &Kind::Object("BlobTransactionItem", &[TRANSACTION]);
    const OPTIONS: &[Field] = &[MAX_BLOBS, WRAPPER_VERSION];
    const TAKES_BINARY_BODY: bool = true;

    /// A transaction is too long to show, so this one is `bad_encoding`.
    fn example() -> serde_json::Value {
        json!({"max_blobs": 6, "items": [{"transaction": "0x03c0"}]})
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self> {
        let mut rules = TransactionRules::new();
        if let Some(most) = options.get(MAX_BLOBS).number() {
            rules = rules.max_blobs(most.try_into().unwrap_or(usize::MAX));
        }
        if let Some(version) = options.get(WRAPPER_VERSION).number() {
            rules = rules.wrapper_version(version.try_into().unwrap_or(u8::MAX));
        }
        rules.check()?;
        Ok(Self { kzg: Kzg::new(context), rules })
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    /// As if it were all blobs with cell proofs, which is the most work for its length.
    fn weight(&self, item: Record<'_>) -> usize {
        item.bytes(TRANSACTION).len() / BLOB_BYTES * EXTENSION_WEIGHT
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        let transactions: Vec<_> = items.iter().map(|item| item.bytes(TRANSACTION)).collect();
        Ok(self.kzg.verifier(call).blob_transactions(&transactions, self.rules)?)
    }
}

//! `/v1/verify/blobs`.

use super::{COMMITMENT, CURVE, EXTENSION_WEIGHT, Kzg, MEMORY_PER_WEIGHT, identity_in_hex, zeros_in_hex};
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
    kzg::{BLOB_BYTES, Blob},
};
use serde_json::json;
use std::time::Duration;

const BLOB: Field = Field::new("blob", 2, Kind::Bytes, "4,096 big-endian scalars, 131,072 bytes.");
const PROOFS: Field = Field::new(
    "proofs",
    3,
    Kind::List(&Kind::Bytes),
    "The one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594 in order.",
);
const VERSIONED_HASH: Field =
    Field::new("versioned_hash", 4, Kind::Bytes, "If given, the commitment must have this versioned hash.");

/// Hashing and evaluating a blob take as long as this many cell proofs.
const BLOB_PROOF_WEIGHT: usize = 32;

#[derive(PartialEq)]
pub(in crate::operations) struct Blobs(Kzg);

impl Scheme for Blobs {
    const NAME: &str = "blobs";
    const GRPC_METHOD: &str = "VerifyBlobs";
    const SUMMARY: &str = "Verify blobs against their KZG commitments and proofs";
    const ITEM: &Kind = &Kind::Object("BlobItem", &[COMMITMENT, BLOB, PROOFS, VERSIONED_HASH]);

    /// A blob is too long to show, so this one is `bad_length`.
    fn example() -> serde_json::Value {
        json!({"items": [{"blob": zeros_in_hex(32), "commitment": identity_in_hex(), "proofs": [identity_in_hex()]}]})
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self> {
        Ok(Self(Kzg::new(context)))
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    fn weight(&self, item: Record<'_>) -> usize {
        match item.get(PROOFS).len() {
            proofs if item.bytes(BLOB).len() != BLOB_BYTES => proofs.min(EXTENSION_WEIGHT),
            1 => BLOB_PROOF_WEIGHT,
            _ => EXTENSION_WEIGHT,
        }
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        let blobs = items.iter().map(|item| {
            let blob = Blob::new(item.bytes(BLOB), item.bytes(COMMITMENT), item.byte_strings(PROOFS));
            match item.get(VERSIONED_HASH).bytes() {
                Some(hash) => blob.versioned_hash(hash),
                None => blob,
            }
        });
        Ok(self.0.verifier(call).blobs(&Vec::from_iter(blobs))?)
    }
}

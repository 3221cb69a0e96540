//! `/v1/verify/blobs`.

use super::{COMMITMENT, CURVE, EXTENSION_WEIGHT, MEMORY_PER_WEIGHT};
use crate::{
    Backend, Error, Report, Verifier,
    kzg::{BLOB_BYTES, Blob, example::Sidecar},
    request::{Datum, Draft, Field, Kind, Record},
    schemes::{
        Computed, Context,
        scheme::{Scheme, no_results},
    },
};
use pointgate_core::Curve;
use std::time::Duration;

pub const BLOB: Field = Field::new("blob", 2, Kind::Bytes, "4,096 big-endian scalars, 131,072 bytes.");
pub const PROOFS: Field = Field::new(
    "proofs",
    3,
    Kind::List(&Kind::Bytes),
    "The one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594 in order.",
);
pub const VERSIONED_HASH: Field =
    Field::new("versioned_hash", 4, Kind::Bytes, "If given, the commitment must have this versioned hash.").explicit();

/// Hashing and evaluating a blob take as long as this many cell proofs.
const BLOB_PROOF_WEIGHT: usize = 32;

#[derive(PartialEq)]
pub(in crate::schemes) struct Blobs;

impl Scheme for Blobs {
    const NAME: &str = "blobs";
    const SUMMARY: &str = "Verifies blobs against their KZG commitments and proofs.";
    const ITEM: &Kind = &Kind::Object("BlobItem", &[BLOB, COMMITMENT, PROOFS, VERSIONED_HASH]);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let sidecar = Sidecar::with_blob_proof(0);
        let Sidecar { blob, commitment, proofs, .. } = if forge { sidecar.forged() } else { sidecar };
        request.item([BLOB.with(blob), COMMITMENT.with(commitment), PROOFS.with(Datum::list(proofs))])
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.verifier.admit_kzg_setup().map(|_| Self)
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

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let blobs = items.iter().map(|item| {
            let blob = Blob::new(item.bytes(BLOB), item.bytes(COMMITMENT), item.byte_strings(PROOFS));
            match item.get(VERSIONED_HASH).bytes() {
                Some(hash) => blob.versioned_hash(hash),
                None => blob,
            }
        });
        verifier.blobs(&Vec::from_iter(blobs)).map(no_results)
    }
}

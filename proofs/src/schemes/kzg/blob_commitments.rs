//! `/v1/verify/blob-commitments`.

use super::{CURVE, MEMORY_PER_WEIGHT};
use crate::{
    Backend, Error, Report, Verifier,
    kzg::{CommittedBlob, Setup, example::Sidecar, versioned_hash},
    request::{Draft, Field, Kind, Record},
    schemes::{Computed, Context, scheme::Scheme},
};
use pointgate_core::{Curve, Group, Validator};
use std::time::Duration;

pub use super::blobs::BLOB;
pub const COMMITMENT: Field = Field::new(
    "commitment",
    1,
    Kind::Bytes,
    "If given, it must be the blob's: 48 bytes. In a batch that is far cheaper to check than a hash alone.",
)
.explicit();
pub const VERSIONED_HASH: Field = Field::new(
    "versioned_hash",
    4,
    Kind::Bytes,
    "If given, the blob's commitment must have it. An item needs this, or `commitment`, or both.",
)
.explicit();
pub const BLOBS_COMMITMENT: Field = Field::new("commitment", 12, Kind::Bytes, "The blob's KZG commitment, 48 bytes.");

/// The unit of weight is a blob with its commitment. One sum over the Lagrange points takes as long as this many.
const SUM_WEIGHT: usize = 96;
/// It also takes as long as validating this many compressed points.
const SUM_POINTS: usize = 768;

#[derive(PartialEq)]
pub(in crate::schemes) struct BlobCommitments;

impl Scheme for BlobCommitments {
    const NAME: &str = "blob-commitments";
    const SUMMARY: &str = "Verifies blobs against their versioned hashes or KZG commitments, with no proofs.";
    const ITEM: &Kind = &Kind::Object("CommittedBlobItem", &[COMMITMENT, BLOB, VERSIONED_HASH]);
    const RESULT: &[Field] = &[BLOBS_COMMITMENT];
    const RESULT_BYTES: usize = crate::kzg::POINT_BYTES;
    /// One sum at a time: its digits, additions and buckets.
    const CALL_BYTES: usize = 3 << 20;
    const TABLE_BYTES: usize = Setup::TABLE_BYTES;

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let Sidecar { mut blob, commitment, .. } = Sidecar::with_blob_proof(0);
        blob[31] ^= u8::from(forge);
        request.item([BLOB.with(blob), VERSIONED_HASH.with(versioned_hash(&commitment))])
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.verifier.admit_kzg_setup()?;
        context.verifier.lagrange().map(|_| Self)
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    fn weight(&self, item: Record<'_>) -> usize {
        let needs_a_sum = item.bytes(BLOB).len() == crate::kzg::BLOB_BYTES && item.get(COMMITMENT).bytes().is_none();
        if needs_a_sum { SUM_WEIGHT } else { 1 }
    }

    /// With the one sum that the given commitments share.
    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        let sum = Duration::from_nanos(Validator::new(CURVE, Group::G1).backend(backend).estimated_cost(SUM_POINTS)?);
        Ok(sum.mul_f64(1.0 + weight as f64 / SUM_WEIGHT as f64))
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let blobs = items.iter().map(|item| {
            let blob = CommittedBlob::new(item.bytes(BLOB));
            let blob = item.get(COMMITMENT).bytes().map_or(blob, |commitment| blob.commitment(commitment));
            item.get(VERSIONED_HASH).bytes().map_or(blob, |hash| blob.versioned_hash(hash))
        });
        let report = verifier.blob_commitments(&Vec::from_iter(blobs))?;
        Ok(report.map_results(|commitment| vec![BLOBS_COMMITMENT.with(commitment)].into()))
    }
}

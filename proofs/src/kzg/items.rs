//! The items as callers give them, and what each one claims.

use super::claim::{EncodedClaim, Place, Stated, Statement};
use super::{BLOB_SCALARS, BlobValues, CELLS_PER_BLOB, CellValues, Fr, POINT_BYTES};
use crate::Reason;
use crate::report::{Fault, InField};
use crate::scalar::{self, SCALAR_BYTES};
use ark_ff::PrimeField;
use pointgate_core::typed::sha256_each;
use sha2::{Digest, Sha256};

pub(super) const HASH_BYTES: usize = 32;

/// A blob with its commitment and proofs.
#[derive(Clone, Debug)]
#[must_use]
pub struct Blob<'a> {
    blob: &'a [u8],
    commitment: &'a [u8],
    proofs: Vec<&'a [u8]>,
    versioned_hash: Option<&'a [u8]>,
    place: Place,
}

impl<'a> Blob<'a> {
    /// `proofs` are the one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594 in order.
    pub fn new(blob: &'a [u8], commitment: &'a [u8], proofs: impl IntoIterator<Item = &'a [u8]>) -> Self {
        // One proof too many is enough to tell that the count is wrong.
        let proofs = proofs.into_iter().take(CELLS_PER_BLOB + 1).collect();
        Self { blob, commitment, proofs, versioned_hash: None, place: Place::Blob }
    }

    /// Also requires the commitment to have this versioned hash.
    pub fn versioned_hash(self, hash: &'a [u8]) -> Self {
        Self { versioned_hash: Some(hash), ..self }
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub(super) fn claim(&self) -> Result<EncodedClaim<'a>, Fault> {
        let Self { commitment, place, .. } = *self;
        let values = BlobValues::new(self.blob).map_err(|reason| place.in_blob(reason))?;
        if commitment.len() != POINT_BYTES {
            return Err(place.in_commitment(Reason::BadLength));
        }
        if let Some(hash) = self.versioned_hash {
            check_versioned_hash(hash, commitment).map_err(|reason| place.in_versioned_hash(reason))?;
        }
        let stated = match self.proofs.len() {
            1 => Stated::AtChallenge(values),
            CELLS_PER_BLOB => Stated::Outright(Statement::Extension(values)),
            _ => return Err(Fault::new(Reason::BadCount, "proofs")),
        };
        Ok(EncodedClaim { commitment, stated, proofs: self.proofs.clone(), place })
    }
}

/// One cell of a blob's extension, with its proof.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cell<'a> {
    commitment: &'a [u8],
    index: u64,
    cell: &'a [u8],
    proof: &'a [u8],
}

impl<'a> Cell<'a> {
    /// `index` is the cell's column, below 128.
    pub fn new(commitment: &'a [u8], index: u64, cell: &'a [u8], proof: &'a [u8]) -> Self {
        Self { commitment, index, cell, proof }
    }

    pub(super) fn claim(&self) -> Result<EncodedClaim<'a>, Fault> {
        if self.index >= CELLS_PER_BLOB as u64 {
            return Err(Fault::new(Reason::BadIndex, "index"));
        }
        let values = CellValues::new(self.cell).in_field("cell")?;
        Ok(EncodedClaim::single(self.commitment, Statement::Cell { index: self.index as usize, values }, self.proof))
    }
}

/// The claim that a committed polynomial has the value y at the point z, with its proof.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Opening<'a>(OpeningForm<'a>);

#[derive(Clone, Copy, Debug)]
enum OpeningForm<'a> {
    Fields { commitment: &'a [u8], z: &'a [u8], y: &'a [u8], proof: &'a [u8] },
    PointEvaluation(&'a [u8]),
}

impl<'a> Opening<'a> {
    /// `z` and `y` are 32 big-endian bytes each.
    pub fn new(commitment: &'a [u8], z: &'a [u8], y: &'a [u8], proof: &'a [u8]) -> Self {
        Self(OpeningForm::Fields { commitment, z, y, proof })
    }

    /// The 192 bytes of a call to the point-evaluation precompile: versioned hash, z, y, commitment and proof.
    pub fn point_evaluation(input: &'a [u8]) -> Self {
        Self(OpeningForm::PointEvaluation(input))
    }

    pub(super) fn claim(&self) -> Result<EncodedClaim<'a>, Fault> {
        match self.0 {
            OpeningForm::Fields { commitment, z, y, proof } => {
                let z = scalar::from_big_endian(z).in_field("z")?;
                let y = scalar::from_big_endian(y).in_field("y")?;
                Ok(EncodedClaim::single(commitment, Statement::Opening { z, y }, proof))
            }
            OpeningForm::PointEvaluation(input) => {
                if input.len() != HASH_BYTES + 2 * SCALAR_BYTES + 2 * POINT_BYTES {
                    return Err(Fault::new(Reason::BadLength, "input"));
                }
                let (hash, rest) = input.split_at(HASH_BYTES);
                let (z, rest) = rest.split_at(SCALAR_BYTES);
                let (y, rest) = rest.split_at(SCALAR_BYTES);
                let (commitment, proof) = rest.split_at(POINT_BYTES);
                check_versioned_hash(hash, commitment).in_field("versioned_hash")?;
                Self::new(commitment, z, y, proof).claim()
            }
        }
    }
}

/// The point at which a blob proof opens each blob, which comes with its commitment.
pub(super) fn challenges<'a>(blobs: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) -> Vec<Fr> {
    let head = [*b"FSBLOBVERIFY_V1_", (BLOB_SCALARS as u128).to_be_bytes()];
    let messages = Vec::from_iter(blobs.into_iter().map(|(blob, commitment)| [head.as_flattened(), blob, commitment]));
    sha256_each(&messages).iter().map(|digest| Fr::from_be_bytes_mod_order(digest)).collect()
}

/// The hash by which a transaction names the blob of this commitment.
pub fn versioned_hash(commitment: &[u8]) -> [u8; HASH_BYTES] {
    const KZG_VERSION: u8 = 1;
    let mut hash: [u8; HASH_BYTES] = Sha256::digest(commitment).into();
    hash[0] = KZG_VERSION;
    hash
}

pub(super) fn check_versioned_hash(hash: &[u8], commitment: &[u8]) -> Result<(), Reason> {
    if hash.len() != HASH_BYTES {
        return Err(Reason::BadLength);
    }
    if hash == versioned_hash(commitment) { Ok(()) } else { Err(Reason::HashMismatch) }
}

//! What the network form of a blob transaction holds beside its body.
//!
//! ```text
//! version 0:  03 ‖ rlp([body, blobs, commitments, proofs])
//! version 1:  03 ‖ rlp([body, 1, blobs, commitments, cell_proofs])
//! ```

use super::claim::{EncodedClaim, Place};
use super::{BLOB_BYTES, Blob, CELLS_PER_BLOB, POINT_BYTES};
use crate::report::{Fault, InField};
use crate::rlp::List;
use crate::{Error, Reason};
use pointgate_core::typed::parallel_map;

/// A network's rules for blob transactions: Ethereum's, unless changed. A transaction that breaks one is
/// [`Reason::NotAllowed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct TransactionRules {
    max_blobs: usize,
    wrapper_version: u8,
}

impl Default for TransactionRules {
    fn default() -> Self {
        Self::new()
    }
}

impl TransactionRules {
    /// Those of EIP-7594: at most 6 blobs, with cell proofs.
    pub const fn new() -> Self {
        Self { max_blobs: 6, wrapper_version: 1 }
    }

    /// The most blobs in one transaction, from 1.
    pub const fn max_blobs(self, max_blobs: usize) -> Self {
        Self { max_blobs, ..self }
    }

    /// The one wrapper that is allowed: 0 has blob proofs, and 1 has cell proofs.
    pub const fn wrapper_version(self, wrapper_version: u8) -> Self {
        Self { wrapper_version, ..self }
    }

    /// The cheap way to check the rules themselves.
    ///
    /// # Errors
    /// If no transaction could meet them.
    pub fn check(&self) -> Result<(), Error> {
        if self.max_blobs == 0 {
            return Err(Error::bad_option("max_blobs", "max_blobs must be at least 1".into()));
        }
        if self.wrapper_version > 1 {
            return Err(Error::not_among("wrapper_version", "unknown wrapper_version", &[0, 1]));
        }
        Ok(())
    }

    /// Holds a transaction with this wrapper and so many blobs to the rules.
    ///
    /// # Errors
    /// The rule that it breaks.
    pub fn admit(&self, wrapper_version: u8, blobs: usize) -> Result<(), Fault> {
        if wrapper_version != self.wrapper_version {
            let hint = format!("it has wrapper {wrapper_version}, and wrapper_version is {}", self.wrapper_version);
            return Err(Fault::new(Reason::NotAllowed, "wrapper_version").hint(hint));
        }
        self.admit_count(blobs)
    }

    pub(crate) fn admit_count(&self, blobs: usize) -> Result<(), Fault> {
        if blobs > self.max_blobs {
            let hint = format!("it has {blobs} blobs, and max_blobs is {}", self.max_blobs);
            return Err(Fault::new(Reason::NotAllowed, "blobs").hint(hint));
        }
        Ok(())
    }
}

/// The entries that follow a body, and that body's hashes.
pub(crate) struct Wrapped<'a> {
    pub versioned_hashes: Vec<&'a [u8]>,
    pub entries: List<'a>,
}

/// One claim for each blob.
pub(super) fn claims<'a>(wrapped: &Wrapped<'a>, rules: TransactionRules) -> Result<Vec<EncodedClaim<'a>>, Fault> {
    let (versioned_hashes, mut entries) = (&wrapped.versioned_hashes, wrapped.entries);
    let version = if entries.next_is_list() {
        0
    } else if entries.string() == Ok(&[1]) {
        1
    } else {
        return Err(Fault::new(Reason::BadEncoding, "wrapper_version"));
    };
    let blobs = entries.entries("blobs", |list| list.string_of(BLOB_BYTES))?;
    let commitments = entries.entries("commitments", |list| list.string_of(POINT_BYTES))?;
    let proofs = entries.entries("proofs", |list| list.string_of(POINT_BYTES))?;
    entries.end().in_field("wrapper")?;

    if blobs.is_empty() {
        return Err(Fault::new(Reason::BadCount, "blobs"));
    }
    let proofs_per_blob = if version == 0 { 1 } else { CELLS_PER_BLOB };
    for (field, count, per_blob) in [
        ("versioned_hashes", versioned_hashes.len(), 1),
        ("commitments", commitments.len(), 1),
        ("proofs", proofs.len(), proofs_per_blob),
    ] {
        if count != per_blob * blobs.len() {
            return Err(Fault::new(Reason::BadCount, field));
        }
    }
    rules.admit(version, blobs.len())?;

    let claim = |(index, own_proofs): (usize, &[_])| {
        Blob::new(blobs[index], commitments[index], own_proofs.iter().copied())
            .versioned_hash(versioned_hashes[index])
            .at(Place::InTransaction { blob: index, first_proof: index * proofs_per_blob })
            .claim()
    };
    parallel_map(proofs.chunks(proofs_per_blob).enumerate(), claim).into_iter().collect()
}

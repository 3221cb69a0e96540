//! A blob transaction in its network form.
//!
//! ```text
//! version 0:  03 ‖ rlp([body, blobs, commitments, proofs])
//! version 1:  03 ‖ rlp([body, 1, blobs, commitments, cell_proofs])
//! ```

use super::claim::{EncodedClaim, Place};
use super::items::HASH_BYTES;
use super::rlp::List;
use super::{BLOB_BYTES, Blob, CELLS_PER_BLOB, POINT_BYTES};
use crate::report::{Fault, InField};
use crate::{Error, Reason};
use pointgate_core::typed::parallel_map;

pub(super) const BLOB_TRANSACTION_TYPE: u8 = 3;
pub(super) const ADDRESS_BYTES: usize = 20;
const U64_BYTES: usize = 8;
const U256_BYTES: usize = 32;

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
}

/// One claim for each blob.
pub(super) fn claims(bytes: &[u8], rules: TransactionRules) -> Result<Vec<EncodedClaim<'_>>, Fault> {
    let Wrapper { version, versioned_hashes, blobs, commitments, proofs } = Wrapper::read(bytes)?;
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
    if version != rules.wrapper_version {
        let hint = format!("it has wrapper {version}, and wrapper_version is {}", rules.wrapper_version);
        return Err(Fault::new(Reason::NotAllowed, "wrapper_version").hint(hint));
    }
    if blobs.len() > rules.max_blobs {
        let hint = format!("it has {} blobs, and max_blobs is {}", blobs.len(), rules.max_blobs);
        return Err(Fault::new(Reason::NotAllowed, "blobs").hint(hint));
    }

    let claim = |(index, own_proofs): (usize, &[_])| {
        Blob::new(blobs[index], commitments[index], own_proofs.iter().copied())
            .versioned_hash(versioned_hashes[index])
            .at(Place::InTransaction { blob: index, first_proof: index * proofs_per_blob })
            .claim()
    };
    parallel_map(proofs.chunks(proofs_per_blob).enumerate(), claim).into_iter().collect()
}

struct Wrapper<'a> {
    version: u8,
    versioned_hashes: Vec<&'a [u8]>,
    blobs: Vec<&'a [u8]>,
    commitments: Vec<&'a [u8]>,
    proofs: Vec<&'a [u8]>,
}

impl<'a> Wrapper<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self, Fault> {
        let [BLOB_TRANSACTION_TYPE, rest @ ..] = bytes else { return Err(Fault::new(Reason::BadEncoding, "type")) };
        let mut rest = List(rest);
        let mut wrapper = rest.list().in_field("transaction")?;
        rest.end().in_field("transaction")?;

        // The form in a block is the bare body, which starts with an integer.
        let versioned_hashes = read_body(wrapper.list().in_field("wrapper")?)?;
        let version = if wrapper.next_is_list() {
            0
        } else if wrapper.string() == Ok(&[1]) {
            1
        } else {
            return Err(Fault::new(Reason::BadEncoding, "wrapper_version"));
        };
        let blobs = read_strings(&mut wrapper, "blobs", BLOB_BYTES)?;
        let commitments = read_strings(&mut wrapper, "commitments", POINT_BYTES)?;
        let proofs = read_strings(&mut wrapper, "proofs", POINT_BYTES)?;
        wrapper.end().in_field("wrapper")?;
        Ok(Self { version, versioned_hashes, blobs, commitments, proofs })
    }
}

/// Checks the form of every field, and returns the versioned hashes.
fn read_body(mut body: List<'_>) -> Result<Vec<&[u8]>, Fault> {
    body.integer(U256_BYTES).in_field("chain_id")?;
    body.integer(U64_BYTES).in_field("nonce")?;
    body.integer(U256_BYTES).in_field("max_priority_fee_per_gas")?;
    body.integer(U256_BYTES).in_field("max_fee_per_gas")?;
    body.integer(U64_BYTES).in_field("gas_limit")?;
    body.string_of(ADDRESS_BYTES).in_field("to")?;
    body.integer(U256_BYTES).in_field("value")?;
    body.string().in_field("data")?;
    body.list().and_then(read_access_list).in_field("access_list")?;
    body.integer(U256_BYTES).in_field("max_fee_per_blob_gas")?;
    let versioned_hashes = read_strings(&mut body, "versioned_hashes", HASH_BYTES)?;
    body.integer(U256_BYTES).in_field("y_parity")?;
    body.integer(U256_BYTES).in_field("r")?;
    body.integer(U256_BYTES).in_field("s")?;
    body.end().in_field("body")?;
    Ok(versioned_hashes)
}

fn read_access_list(mut entries: List<'_>) -> Result<(), Reason> {
    while !entries.is_empty() {
        let mut entry = entries.list()?;
        entry.string_of(ADDRESS_BYTES)?;
        let mut storage_keys = entry.list()?;
        while !storage_keys.is_empty() {
            storage_keys.string_of(U256_BYTES)?;
        }
        entry.end()?;
    }
    Ok(())
}

/// A list of strings of one length. Checking each as it comes keeps the result smaller than the input.
fn read_strings<'a>(parent: &mut List<'a>, field: &str, length: usize) -> Result<Vec<&'a [u8]>, Fault> {
    let mut list = parent.list().in_field(field)?;
    let mut strings = Vec::new();
    while !list.is_empty() {
        strings.push(list.string_of(length).in_entry(field, strings.len())?);
    }
    Ok(strings)
}

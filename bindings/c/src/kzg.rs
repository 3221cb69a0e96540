//! The KZG schemes, under Ethereum's mainnet setup.

use crate::call::{Failure, Options, Status, answer, in_pool, shared_options};
use crate::input::{Bytes, List, each};
use crate::report::Report;
use pointgate_proofs::kzg;
use std::mem::MaybeUninit;

/// A blob with its commitment and proofs.
#[repr(C)]
pub struct Blob {
    blob: Bytes,
    commitment: Bytes,
    /// The one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594.
    proofs: List,
    /// Optional: the hash that the commitment must have.
    versioned_hash: Bytes,
}

impl Blob {
    fn read(&self) -> Result<kzg::Blob<'_>, Failure> {
        let blob =
            kzg::Blob::new(self.blob.get("blob")?, self.commitment.get("commitment")?, self.proofs.get("proofs")?);
        Ok(self.versioned_hash.optional("versioned_hash")?.into_iter().fold(blob, kzg::Blob::versioned_hash))
    }
}

/// Verifies blobs under Ethereum's mainnet setup, as do the three functions below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_blobs(
    items: *const Blob,
    count: usize,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Blob::read) }?;
        in_pool(|| verifier.blobs(&items))
    })
}

/// A network's own rules for blob transactions. NULL, or all zeros, means Ethereum's: 6 blobs, and wrapper 1.
#[repr(C)]
pub struct TransactionRules {
    /// If not 0: the most blobs in one transaction. EIP-7594 allows 6.
    max_blobs: usize,
    /// If not NULL: the one wrapper that is allowed. Version 0 has blob proofs, and version 1 has cell proofs.
    wrapper_version: *const u8,
}

impl TransactionRules {
    fn read(&self) -> kzg::TransactionRules {
        let mut rules = kzg::TransactionRules::new();
        if self.max_blobs != 0 {
            rules = rules.max_blobs(self.max_blobs);
        }
        // SAFETY: by the contract, it is null or points to a byte.
        if let Some(version) = unsafe { self.wrapper_version.as_ref() } {
            rules = rules.wrapper_version(*version);
        }
        rules
    }
}

/// Verifies the blobs of transactions in their network form, as `eth_sendRawTransaction` takes them.
///
/// A transaction's signature, chain, nonce and fees are left to the caller.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_blob_transactions(
    items: *const Bytes,
    count: usize,
    rules: Option<&TransactionRules>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let rules = rules.map(TransactionRules::read).unwrap_or_default();
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", |item| item.get("a transaction")) }?;
        in_pool(|| verifier.blob_transactions(&items, rules))
    })
}

/// One cell of a blob's extension, with its proof.
#[repr(C)]
pub struct Cell {
    commitment: Bytes,
    /// The cell's column, below 128.
    index: u64,
    cell: Bytes,
    proof: Bytes,
}

impl Cell {
    fn read(&self) -> Result<kzg::Cell<'_>, Failure> {
        Ok(kzg::Cell::new(
            self.commitment.get("commitment")?,
            self.index,
            self.cell.get("cell")?,
            self.proof.get("proof")?,
        ))
    }
}

/// Verifies cells, of any blobs and in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_cells(
    items: *const Cell,
    count: usize,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Cell::read) }?;
        in_pool(|| verifier.cells(&items))
    })
}

/// The claim that a committed polynomial has the value y at the point z, with its proof.
#[repr(C)]
pub struct Opening {
    commitment: Bytes,
    /// 32 big-endian bytes, as is `y`.
    z: Bytes,
    y: Bytes,
    proof: Bytes,
    /// In place of the other fields: the 192 bytes of a call to the point-evaluation precompile.
    input: Bytes,
}

impl Opening {
    fn read(&self) -> Result<kzg::Opening<'_>, Failure> {
        let fields = [self.commitment.get("commitment")?, self.z.get("z")?, self.y.get("y")?, self.proof.get("proof")?];
        let input = self.input.get("input")?;
        Ok(pointgate_bindings::opening(fields, input))
    }
}

/// Verifies openings at single points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_openings(
    items: *const Opening,
    count: usize,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Opening::read) }?;
        in_pool(|| verifier.openings(&items))
    })
}

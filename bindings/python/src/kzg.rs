//! The KZG schemes, under Ethereum's mainnet setup.

use crate::call::{answer, options};
use crate::input::{Object, bytes, fields, integer, integer_option, list, slices};
use pointgate_bindings::opening;
use pointgate_proofs::kzg::{Blob, Cell, TransactionRules};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

/// Verifies blobs under Ethereum's mainnet setup.
///
/// An item has `blob`, `commitment`, `proofs` (a list of 1 blob proof or 128 cell proofs) and, optionally,
/// `versioned_hash`.
#[pyfunction]
#[pyo3(signature = (items, *, soundness_bits=None, identify=true))]
pub(crate) fn verify_blobs<'py>(
    py: Python<'py>,
    items: Object<'py>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let items = list(&items, "items", |item, place| {
        let [blob, commitment, proofs, hash] = fields(item, place, ["blob", "commitment", "proofs", "versioned_hash"])?;
        Ok((blob.bytes()?, commitment.bytes()?, proofs.byte_strings()?, hash.optional_bytes()?))
    })?;
    let blobs = items.iter().map(|(blob, commitment, proofs, hash)| {
        hash.as_deref().into_iter().fold(Blob::new(blob, commitment, slices(proofs)), Blob::versioned_hash)
    });
    let blobs: Vec<_> = blobs.collect();
    answer(py, || verifier.blobs(&blobs))
}

/// Verifies the blobs of transactions in their network form, as `eth_sendRawTransaction` takes them.
///
/// An item is the transaction's bytes, or `{"transaction": ...}`. `max_blobs` and `wrapper_version` (0 for blob proofs,
/// 1 for cell proofs) are Ethereum's 6 and 1 by default. The signature, chain, nonce and fees are left to the caller.
#[pyfunction]
#[pyo3(signature = (items, *, max_blobs=None, wrapper_version=None, soundness_bits=None, identify=true))]
pub(crate) fn verify_blob_transactions<'py>(
    py: Python<'py>,
    items: Object<'py>,
    max_blobs: Option<Object<'py>>,
    wrapper_version: Option<Object<'py>>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let mut rules = TransactionRules::new();
    if let Some(max_blobs) = max_blobs {
        rules = rules.max_blobs(integer_option(&max_blobs, "max_blobs")?);
    }
    if let Some(version) = wrapper_version {
        rules = rules.wrapper_version(integer_option(&version, "wrapper_version")?);
    }
    let transactions = list(&items, "items", |item, place| match item.cast::<PyMapping>() {
        Ok(_) => fields(item, place, ["transaction"])?[0].bytes(),
        Err(_) => bytes(item, place),
    })?;
    answer(py, || verifier.blob_transactions(&transactions, rules))
}

/// Verifies cells, of any blobs and in any order, under Ethereum's mainnet setup.
///
/// An item has `commitment`, `index`, `cell` and `proof`.
#[pyfunction]
#[pyo3(signature = (items, *, soundness_bits=None, identify=true))]
pub(crate) fn verify_cells<'py>(
    py: Python<'py>,
    items: Object<'py>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    const NO_COLUMN: u64 = u64::MAX;
    let verifier = options(soundness_bits, identify)?.verifier();
    let items = list(&items, "items", |item, place| {
        let [commitment, index, cell, proof] = fields(item, place, ["commitment", "index", "cell", "proof"])?;
        let column = index.value.as_ref().map_or(Ok(None), |value| integer(value, &index))?;
        Ok((commitment.bytes()?, column.unwrap_or(NO_COLUMN), cell.bytes()?, proof.bytes()?))
    })?;
    let cells = items.iter().map(|(commitment, index, cell, proof)| Cell::new(commitment, *index, cell, proof));
    let cells: Vec<_> = cells.collect();
    answer(py, || verifier.cells(&cells))
}

/// Verifies openings at single points, under Ethereum's mainnet setup.
///
/// An item has `commitment`, `z`, `y` and `proof`; or `input`, the 192 bytes of the point-evaluation precompile.
#[pyfunction]
#[pyo3(signature = (items, *, soundness_bits=None, identify=true))]
pub(crate) fn verify_openings<'py>(
    py: Python<'py>,
    items: Object<'py>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let items = list(&items, "items", |item, place| {
        let [commitment, z, y, proof, input] = fields(item, place, ["commitment", "z", "y", "proof", "input"])?;
        Ok([commitment.bytes()?, z.bytes()?, y.bytes()?, proof.bytes()?, input.bytes()?])
    })?;
    let openings = items.iter().map(|[commitment, z, y, proof, input]| opening([commitment, z, y, proof], input));
    let openings: Vec<_> = openings.collect();
    answer(py, || verifier.openings(&openings))
}

//! What a caller reads once and keeps: keys, and KZG setups.

use crate::call::{in_pool, warnings};
use crate::input::{Object, bytes_or_text};
use pointgate_bindings::{KeyOptions, key_warnings, read_kzg_setup};
use pointgate_proofs::{kzg, schemes::PreparedKey, snark};
use pyo3::prelude::*;

/// A key that is validated and prepared. Make it once and keep it; threads may share it.
///
/// `key` is a key file's bytes, or its JSON as text or as a dict. `kind` names the argument that the key is for:
/// `key` for a SNARK's, which is the default, or another, such as `key_set`. A key that cannot be read or has a bad
/// point is a `ValueError`.
///
/// For a SNARK, a `key_format` or `curve` that is not given is told from the bytes, and `commitment_hash` is the hash
/// that the prover used for gnark's commitments.
#[pyclass(frozen, module = "pointgate")]
pub(crate) struct Key(pub(crate) PreparedKey);

#[pymethods]
impl Key {
    #[new]
    #[pyo3(signature = (key, *, kind=None, key_format=None, curve=None, commitment_hash=None))]
    fn new(
        key: Object<'_>,
        kind: Option<&str>,
        key_format: Option<&str>,
        curve: Option<&str>,
        commitment_hash: Option<&str>,
    ) -> PyResult<Self> {
        let file = bytes_or_text(&key, "key")?;
        in_pool(key.py(), || KeyOptions { kind, key_format, curve, commitment_hash }.read(&file)).map(Self)
    }

    /// Of a SNARK's key: `groth16`, `plonk` or `fflonk`.
    #[getter]
    fn protocol(&self) -> Option<&'static str> {
        self.0.downcast::<snark::Key>().map(|key| key.protocol().name())
    }

    /// Of a SNARK's key: `bn254` or `bls12-381`.
    #[getter]
    fn curve(&self) -> Option<&'static str> {
        self.0.downcast::<snark::Key>().map(|key| key.curve().name())
    }

    /// Of a SNARK's key: how many public inputs each proof must come with.
    #[getter]
    fn input_count(&self) -> Option<usize> {
        self.0.downcast::<snark::Key>().map(|key| key.input_count())
    }

    /// The key's faults. A call under it is a `ValueError` unless its `allow` has the code of each.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        warnings(py, &key_warnings(&self.0))
    }
}

/// A KZG setup in place of Ethereum's mainnet one, from a file in any form that `pointgate check` reads.
///
/// Its memory stays until the process ends, so make it once and keep it.
#[pyclass(frozen, module = "pointgate")]
pub(crate) struct KzgSetup(pub(crate) &'static kzg::Setup);

#[pymethods]
impl KzgSetup {
    #[new]
    fn new(file: Object<'_>) -> PyResult<Self> {
        let bytes = bytes_or_text(&file, "file")?;
        in_pool(file.py(), || read_kzg_setup(&bytes)).map(Self)
    }
}

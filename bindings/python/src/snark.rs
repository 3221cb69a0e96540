//! SNARKs, and the handles of their keys.

use crate::call::{answer, exception, in_pool, options, warnings};
use crate::input::{Bytes, Object, bytes, fields, json, list, wrong_type};
use pointgate_bindings::KeyOptions;
use pointgate_proofs::snark::{self, Inputs, Proof, ProofEncoding, Risc0Receipt, Sp1Proof};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use std::fmt::Display;

/// A verification key that is validated and prepared. Make it once and keep it; threads may share it.
///
/// `key` is a key file's bytes, or snarkjs's `verification_key.json` as text or as a dict. A `key_format` (`snarkjs`,
/// `gnark` or `arkworks`) or `curve` that is not given is told from the bytes. `commitment_hash` is the hash that the
/// prover used for gnark's commitments. A key that cannot be read or has a bad point is a `ValueError`.
#[pyclass(frozen, module = "pointgate")]
pub(crate) struct Key(snark::Key);

#[pymethods]
impl Key {
    #[new]
    #[pyo3(signature = (key, *, key_format=None, curve=None, commitment_hash=None))]
    fn new(
        key: Object<'_>,
        key_format: Option<&str>,
        curve: Option<&str>,
        commitment_hash: Option<&str>,
    ) -> PyResult<Self> {
        read_key(&key, KeyOptions { key_format, curve, commitment_hash }).map(Self)
    }

    /// `groth16`, `plonk` or `fflonk`.
    #[getter]
    fn protocol(&self) -> &'static str {
        self.0.protocol().name()
    }

    /// `bn254` or `bls12-381`.
    #[getter]
    fn curve(&self) -> &'static str {
        self.0.curve().name()
    }

    /// How many public inputs each proof must come with.
    #[getter]
    fn input_count(&self) -> usize {
        self.0.input_count()
    }

    /// Doubts about the key. Every report under it repeats them.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        warnings(py, self.0.warnings())
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}

/// A [`Key`]'s key, or the one in a file.
fn read_key(key: &Object<'_>, options: KeyOptions<'_>) -> PyResult<snark::Key> {
    match (key.cast::<Key>(), options.key_format.or(options.curve).or(options.commitment_hash)) {
        (Ok(key), None) => Ok(key.get().0.clone()),
        (Ok(_), Some(_)) => {
            Err(PyValueError::new_err("give key_format, curve and commitment_hash when making the Key"))
        }
        (Err(_), _) => {
            let file = json(key)?.map_or_else(|| bytes(key, "key"), Ok)?;
            in_pool(key.py(), || options.read(&file))
        }
    }
}

struct Item {
    encoding: ProofEncoding,
    proof: Bytes,
    inputs: Vec<String>,
}

impl Item {
    /// `encoding` is that of a proof that is given as bytes.
    fn read(item: &Object<'_>, place: &dyn Display, encoding: ProofEncoding) -> PyResult<Self> {
        let [proof, inputs] = fields(item, place, ["proof", "inputs"])?;
        let inputs = inputs.list(read_input)?;
        match proof.value.as_ref().map_or(Ok(None), json)? {
            Some(proof) if encoding == ProofEncoding::Calldata => Ok(Self { encoding, proof, inputs }),
            Some(proof) => Ok(Self { encoding: ProofEncoding::Snarkjs, proof, inputs }),
            None => Ok(Self { encoding, proof: proof.bytes()?, inputs }),
        }
    }

    fn borrowed(&self) -> Proof<'_> {
        Proof::new(self.encoding, &self.proof, Inputs::Text(self.inputs.iter().map(String::as_str).collect()))
    }
}

fn read_input(input: &Object<'_>, place: &dyn Display) -> PyResult<String> {
    if input.is_instance_of::<PyInt>() {
        return input.call_method1("__format__", ("#x",))?.extract();
    }
    let text = input.cast::<PyString>().map_err(|_| wrong_type(input, place, "an int or a str"))?;
    Ok(text.to_string_lossy().into_owned())
}

/// Verifies Groth16 proofs under one key, which is a `Key` or anything that `Key` takes.
///
/// An item has `proof` and `inputs`. A proof is snarkjs's `proof.json` as a dict or text, or else bytes in `encoding`:
/// `evm`, `gnark` or `arkworks`. The default is the key's format, and `evm` for a snarkjs key. Each input is an int, or
/// a str of decimal digits or of hex after `0x`.
#[pyfunction]
#[pyo3(signature = (items, key, *, encoding=None, key_format=None, curve=None, commitment_hash=None,
    soundness_bits=None, identify=true))]
pub(crate) fn verify_groth16<'py>(
    py: Python<'py>,
    items: Object<'py>,
    key: Object<'py>,
    encoding: Option<&str>,
    key_format: Option<&str>,
    curve: Option<&str>,
    commitment_hash: Option<&str>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let key = read_key(&key, KeyOptions { key_format, curve, commitment_hash })?;
    let encoding = encoding.map_or(Ok(key.usual_encoding()), str::parse).map_err(exception)?;
    let items = list(&items, "items", |item, place| Item::read(item, place, encoding))?;
    let proofs: Vec<_> = items.iter().map(Item::borrowed).collect();
    answer(py, || verifier.groth16(&key, &proofs))
}

/// Verifies snarkjs's PLONK or fflonk proofs, whichever the key is for.
///
/// An item has `proof`, which is `proof.json` as a dict, text or bytes, and `inputs` as for `verify_groth16`.
#[pyfunction]
#[pyo3(signature = (items, key, *, key_format=None, curve=None, soundness_bits=None, identify=true))]
pub(crate) fn verify_plonk<'py>(
    py: Python<'py>,
    items: Object<'py>,
    key: Object<'py>,
    key_format: Option<&str>,
    curve: Option<&str>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let key = read_key(&key, KeyOptions { key_format, curve, commitment_hash: None })?;
    let items = list(&items, "items", |item, place| Item::read(item, place, ProofEncoding::Snarkjs))?;
    let proofs: Vec<_> = items.iter().map(Item::borrowed).collect();
    answer(py, || verifier.plonk(&key, &proofs))
}

fn triples(items: &Object<'_>, names: [&'static str; 3]) -> PyResult<Vec<[Bytes; 3]>> {
    list(items, "items", |item, place| {
        let [first, second, third] = fields(item, place, names)?;
        Ok([first.bytes()?, second.bytes()?, third.bytes()?])
    })
}

/// Verifies SP1's Groth16 proofs. An item has `proof`, `program_key` and `public_values`.
///
/// `key` is the release's `groth16_vk.bin`. `vk_root` is given for releases from 6.0 on, and not for earlier ones. Take
/// both from the release, and never from the prover.
#[pyfunction]
#[pyo3(signature = (items, key, *, vk_root=None, key_format=None, curve=None, soundness_bits=None, identify=true))]
pub(crate) fn verify_sp1<'py>(
    py: Python<'py>,
    items: Object<'py>,
    key: Object<'py>,
    vk_root: Option<Object<'py>>,
    key_format: Option<&str>,
    curve: Option<&str>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let key = read_key(&key, KeyOptions { key_format, curve, commitment_hash: None })?;
    let vk_root = vk_root.map(|root| bytes(&root, "vk_root")).transpose()?;
    let items = triples(&items, ["proof", "program_key", "public_values"])?;
    let proofs: Vec<_> = items.iter().map(|[proof, program, values]| Sp1Proof::new(proof, program, values)).collect();
    answer(py, || verifier.sp1(&key, vk_root.as_deref(), &proofs))
}

/// Verifies RISC Zero's Groth16 receipts. An item has `seal`, `image_id` and `journal`.
///
/// Take `key`, `control_root` and `bn254_control_id` from the release, and never from the prover.
#[pyfunction]
#[pyo3(signature = (items, key, *, control_root, bn254_control_id, key_format=None, curve=None, soundness_bits=None,
    identify=true))]
pub(crate) fn verify_risc0<'py>(
    py: Python<'py>,
    items: Object<'py>,
    key: Object<'py>,
    control_root: Object<'py>,
    bn254_control_id: Object<'py>,
    key_format: Option<&str>,
    curve: Option<&str>,
    soundness_bits: Option<Object<'py>>,
    identify: bool,
) -> PyResult<Object<'py>> {
    let verifier = options(soundness_bits, identify)?.verifier();
    let key = read_key(&key, KeyOptions { key_format, curve, commitment_hash: None })?;
    let control_root = bytes(&control_root, "control_root")?;
    let control_id = bytes(&bn254_control_id, "bn254_control_id")?;
    let items = triples(&items, ["seal", "image_id", "journal"])?;
    let receipts: Vec<_> = items.iter().map(|[seal, image, journal]| Risc0Receipt::new(seal, image, journal)).collect();
    answer(py, || verifier.risc0(&key, &control_root, &control_id, &receipts))
}

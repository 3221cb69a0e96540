//! SNARKs, and the handles of their keys.

use crate::call::{Failure, Options, Status, answer, in_pool, shared_options};
use crate::input::{Bytes, List, Text, each, required};
use crate::report::Report;
use pointgate_proofs::snark::{self, Inputs, ProofEncoding};
use std::mem::MaybeUninit;
use std::ptr;

/// A verification key that is validated and prepared. Any number of threads may use it at once.
pub struct Key(snark::Key);

/// How to read a key. NULL, or a zero in a field, leaves the format and curve to be told from the bytes.
#[repr(C)]
pub struct KeyOptions {
    /// "snarkjs" for the text of `verification_key.json`, "gnark" or "arkworks".
    key_format: Text,
    curve: Text,
    /// The hash that the prover used for gnark's commitments, if not gnark's default.
    commitment_hash: Text,
}

/// Reads a key, for `pointgate_key_free` to free. The report holds its warnings.
///
/// If the key cannot be read or has a bad point, the result is NULL, and the report's `error` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_key_read(
    file: Bytes,
    key_options: Option<&KeyOptions>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Key {
    let mut handle = ptr::null_mut();
    answer(report, || {
        let defaults = KeyOptions { key_format: Text::ABSENT, curve: Text::ABSENT, commitment_hash: Text::ABSENT };
        let given = key_options.unwrap_or(&defaults);
        let options = pointgate_bindings::KeyOptions {
            key_format: given.key_format.optional("key_format")?,
            curve: given.curve.optional("curve")?,
            commitment_hash: given.commitment_hash.optional("commitment_hash")?,
        };
        let file = file.get("file")?;
        let key = in_pool(|| options.read(file))?;
        let warnings = key.warnings().to_vec();
        handle = Box::into_raw(Box::new(Key(key)));
        Ok(pointgate_bindings::Report { warnings, ..Default::default() })
    });
    handle
}

/// Frees a key that no call is using. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_key_free(key: *mut Key) {
    if !key.is_null() {
        // SAFETY: by the contract it came from `pointgate_key_read`, is not in use, and is freed only once.
        drop(unsafe { Box::from_raw(key) });
    }
}

/// A Groth16, PLONK or fflonk proof with its public inputs.
#[repr(C)]
pub struct Proof {
    proof: Bytes,
    /// Each is text: decimal digits, or hex digits after "0x". Its length counts no closing zero.
    inputs: List,
}

impl Proof {
    fn read(&self, encoding: ProofEncoding) -> Result<snark::Proof<'_>, Failure> {
        // Bytes that are not text are no number, and get the verdict of the empty text.
        let inputs = self.inputs.get("inputs")?.into_iter().map(|input| str::from_utf8(input).unwrap_or_default());
        Ok(snark::Proof::new(encoding, self.proof.get("proof")?, Inputs::Text(inputs.collect())))
    }
}

/// Verifies Groth16 proofs under one key.
///
/// `encoding` is "evm", "gnark", "arkworks", or "snarkjs" for the text of `proof.json`. NULL means the key's format,
/// and "evm" for a snarkjs key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_groth16(
    items: *const Proof,
    count: usize,
    key: Option<&Key>,
    encoding: Text,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let Key(key) = required(key, "key")?;
        let encoding = encoding.optional("encoding")?.map_or(Ok(key.usual_encoding()), str::parse)?;
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", |item| item.read(encoding)) }?;
        in_pool(|| verifier.groth16(key, &items))
    })
}

/// Verifies snarkjs's PLONK or fflonk proofs, whichever the key is for. Each proof is the text of `proof.json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_plonk(
    items: *const Proof,
    count: usize,
    key: Option<&Key>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let Key(key) = required(key, "key")?;
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", |item| item.read(ProofEncoding::Snarkjs)) }?;
        in_pool(|| verifier.plonk(key, &items))
    })
}

/// The arguments of `verifyProof` in SP1's contracts.
#[repr(C)]
pub struct Sp1Proof {
    proof: Bytes,
    program_key: Bytes,
    public_values: Bytes,
}

impl Sp1Proof {
    fn read(&self) -> Result<snark::Sp1Proof<'_>, Failure> {
        let program_key = self.program_key.get("program_key")?;
        Ok(snark::Sp1Proof::new(self.proof.get("proof")?, program_key, self.public_values.get("public_values")?))
    }
}

/// Verifies SP1's Groth16 proofs.
///
/// `key` is read from the release's `groth16_vk.bin`. `vk_root` is given for releases from 6.0 on, and not for earlier
/// ones. Take both from the release, and never from the prover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_sp1(
    items: *const Sp1Proof,
    count: usize,
    key: Option<&Key>,
    vk_root: Bytes,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let Key(key) = required(key, "key")?;
        let vk_root = vk_root.optional("vk_root")?;
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Sp1Proof::read) }?;
        in_pool(|| verifier.sp1(key, vk_root, &items))
    })
}

/// A seal, with the program and the output that it is claimed for.
#[repr(C)]
pub struct Risc0Receipt {
    seal: Bytes,
    image_id: Bytes,
    /// The output itself, not its hash.
    journal: Bytes,
}

impl Risc0Receipt {
    fn read(&self) -> Result<snark::Risc0Receipt<'_>, Failure> {
        Ok(snark::Risc0Receipt::new(
            self.seal.get("seal")?,
            self.image_id.get("image_id")?,
            self.journal.get("journal")?,
        ))
    }
}

/// Verifies RISC Zero's Groth16 receipts.
///
/// Take `key`, `control_root` and `bn254_control_id` from the release, and never from the prover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pointgate_verify_risc0(
    items: *const Risc0Receipt,
    count: usize,
    key: Option<&Key>,
    control_root: Bytes,
    bn254_control_id: Bytes,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> Status {
    let verifier = shared_options(options).verifier();
    answer(report, || {
        let Key(key) = required(key, "key")?;
        let control_root = control_root.get("control_root")?;
        let bn254_control_id = bn254_control_id.get("bn254_control_id")?;
        // SAFETY: by the contract, `items` is null or has `count` entries.
        let items = unsafe { each(items, count, "items", Risc0Receipt::read) }?;
        in_pool(|| verifier.risc0(key, control_root, bn254_control_id, &items))
    })
}

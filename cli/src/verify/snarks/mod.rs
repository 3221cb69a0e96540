//! SNARK proofs, under the key that `--key` names. A key in the proof's own file is never used.

mod inputs;
mod proofs;
mod zkvm;

pub(super) use proofs::READER;
pub(super) use zkvm::{RISC0_READER, SP1_READER};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use pointgate_files::read_key_file;
use pointgate_proofs::snark::{CommitmentHash, Key, ProofEncoding};
use serde_json::{Value, json};
use std::{path::PathBuf, sync::OnceLock};

const KEY_IS_TRUSTED: &str = "that the key is the right one, and that its setup was honest";
const REPLAYS: &str = "whether a proof of the same statement was seen before";

#[derive(Args)]
#[command(next_help_heading = "SNARK proofs")]
pub(super) struct Flags {
    /// The verification key, from snarkjs, gnark or arkworks
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    key: Option<PathBuf>,
    /// The public inputs: a list of numbers, gnark's public witness, or an arkworks vector
    #[arg(long, value_name = "FILE", requires = "key", value_hint = ValueHint::FilePath)]
    inputs: Option<PathBuf>,
    /// Of a proof in binary or hex: evm, gnark, arkworks or call [default: the key's format, or evm]
    #[arg(long, value_name = "NAME", requires = "key")]
    encoding: Option<ProofEncoding>,
    /// The hash of gnark's commitments: hash-to-field, keccak256 or sha256
    #[arg(long, value_name = "NAME", default_value_t = CommitmentHash::HashToField)]
    commitment_hash: CommitmentHash,
    /// From SP1 6.0 on: the release's root of recursion keys
    #[arg(long, value_name = "HEX", requires = "key", value_parser = word)]
    vk_root: Option<[u8; 32]>,
    /// The control root of the RISC Zero release
    #[arg(long, value_name = "HEX", requires = "key", value_parser = word)]
    control_root: Option<[u8; 32]>,
    /// The BN254 control id of the RISC Zero release
    #[arg(long, value_name = "HEX", requires = "key", value_parser = word)]
    bn254_control_id: Option<[u8; 32]>,
    /// Read for the first file that needs it.
    #[arg(skip)]
    prepared: OnceLock<KeyFile>,
}

struct KeyFile {
    key: Key,
    bytes: Vec<u8>,
}

fn word(text: &str) -> Result<[u8; 32], &'static str> {
    pointgate_formats::hex::decode_array(text).ok_or("expected 32 bytes in hex")
}

impl Flags {
    fn key_file(&self) -> Result<&KeyFile> {
        if let Some(prepared) = self.prepared.get() {
            return Ok(prepared);
        }
        let path = self.key.as_ref().context("a SNARK proof needs its verification key; give --key FILE")?;
        let bytes = read_key_file(path)?;
        let key = Key::read(&bytes, None, None).with_context(|| path.display().to_string())?;
        Ok(self.prepared.get_or_init(|| KeyFile { key: key.commitment_hash(self.commitment_hash), bytes }))
    }
}

impl KeyFile {
    /// A REST request with this key and these items.
    fn request(&self, items: impl Iterator<Item = Value>) -> Value {
        json!({"key": const_hex::encode_prefixed(&self.bytes), "items": Value::from_iter(items)})
    }
}

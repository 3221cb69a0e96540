//! The flags of `pointgate verify`.

use crate::client::RemoteArguments;
use anyhow::Result;
use clap::{Args, ValueHint, builder::PossibleValuesParser, value_parser};
use pointgate_core::Backend;
use pointgate_files::verify::{Demands, KeyFile, kinds, read_inputs, read_versioned_hashes};
use pointgate_proofs::{
    Waiver,
    schemes::{
        KEY_NAME,
        groth16::COMMITMENT_HASH,
        risc0,
        snark_item::ENCODING,
        sp1,
        transactions::{CHAIN_ID, MAX_BLOBS, WRAPPER_VERSION},
        zkvm::RELEASE,
    },
    signatures::Network,
    snark::{CommitmentHash, ProofEncoding},
};
use std::path::PathBuf;

const AFTER_HELP: &str = "\
A flag that does not apply to a file leaves it without a verdict.
Exit codes: 0 all valid, 1 a malformed or false item, 2 could not verify a file or an item.

Examples:
  pointgate example blob-transaction | pointgate verify -
  pointgate verify transactions.txt --chain-id 10
  pointgate verify bundle.json sidecars.ssz --json
  pointgate verify blobs.json --versioned-hashes @hashes.txt
  pointgate verify deposit_data.json --network mainnet
  pointgate verify proof.json --key verification_key.json --inputs public.json
  pointgate verify transaction.bin --server http://127.0.0.1:8080";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    /// Files, each recognised by its content; - for standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// Refuse a file of any other kind
    #[arg(long, value_parser = PossibleValuesParser::new(kinds()))]
    kind: Option<String>,
    /// Waive these faults, by the codes that the report gives
    #[arg(long, value_name = "CODE,CODE", value_delimiter = ',', value_parser = |code: &str| code.trim().parse::<Waiver>())]
    pub(super) allow: Vec<Waiver>,
    /// Fail a file that draws a warning which --allow does not name
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// A bad item passes with probability at most 2^-BITS
    #[arg(long, value_name = "BITS", default_value_t = 128, value_parser = value_parser!(u32).range(60..=256))]
    pub(super) soundness_bits: u32,
    /// Print each file's report as a line of JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Print no report; the exit code gives the verdict
    #[arg(long, short, conflicts_with = "json")]
    pub(super) quiet: bool,
    /// Compute threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
    /// The field arithmetic; the verdicts never depend on it
    #[arg(long, default_value_t = Backend::Auto)]
    pub(super) backend: Backend,
    #[command(flatten)]
    pub(super) ethereum: Ethereum,
    #[command(flatten)]
    snarks: Snarks,
    #[command(flatten)]
    pub(super) remote: RemoteArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Transactions, blobs and deposits")]
pub(super) struct Ethereum {
    /// The chain that transactions must be for; only blob transactions can do without
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    chain_id: Option<u64>,
    /// The most blobs in one transaction [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_blobs: Option<u32>,
    /// The wrapper: 0 has blob proofs (EIP-4844), and 1 has cell proofs (EIP-7594) [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=1))]
    wrapper_version: Option<u8>,
    /// The blobs that a file must hold, in order: hashes between commas, or @FILE
    #[arg(long, value_name = "HASHES")]
    versioned_hashes: Option<String>,
    /// A KZG setup in text or JSON [default: Ethereum's, which is built in]
    #[arg(long, value_name = "FILE", conflicts_with = "server", value_hint = ValueHint::FilePath)]
    pub kzg_setup: Option<PathBuf>,
    /// The network that deposits must be for: mainnet, sepolia, holesky, hoodi, ephemery, gnosis, chiado, or a genesis
    /// fork version in hex [default: mainnet, if the file states it]
    #[arg(long, value_name = "NAME")]
    network: Option<Network>,
}

#[derive(Args)]
#[command(next_help_heading = "SNARK and zkVM proofs")]
struct Snarks {
    /// The verification key, from snarkjs, gnark or arkworks
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    key: Option<PathBuf>,
    /// In place of --key: the name of a key that the service has
    #[arg(long, value_name = "NAME", requires = "server", conflicts_with = "key")]
    key_name: Option<String>,
    /// The public inputs: a list of numbers, gnark's public witness, or an arkworks vector
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    inputs: Option<PathBuf>,
    /// Of a proof in binary or hex: evm, gnark, arkworks or call [default: the key's format, or evm]
    #[arg(long, value_name = "NAME")]
    encoding: Option<ProofEncoding>,
    /// The hash of gnark's Groth16 commitments: hash-to-field, keccak256 or sha256 [default: hash-to-field]
    #[arg(long, value_name = "NAME")]
    commitment_hash: Option<CommitmentHash>,
    /// The SP1 program that a proof must be of
    #[arg(long, value_name = "HEX", value_parser = word)]
    program_key: Option<[u8; 32]>,
    /// The RISC Zero program that a receipt must be of
    #[arg(long, value_name = "HEX", value_parser = word)]
    image_id: Option<[u8; 32]>,
    /// Take only this release of `pointgate releases` [default: any that is not withdrawn]
    #[arg(long, value_name = "NAME")]
    release: Option<String>,
    /// For an SP1 release from 6.0 on that is not built in: its root of recursion keys
    #[arg(long, value_name = "HEX", value_parser = word)]
    vk_root: Option<[u8; 32]>,
    /// For a RISC Zero release that is not built in: its control root
    #[arg(long, value_name = "HEX", value_parser = word)]
    control_root: Option<[u8; 32]>,
    /// For a RISC Zero release that is not built in: its BN254 control id
    #[arg(long, value_name = "HEX", value_parser = word)]
    bn254_control_id: Option<[u8; 32]>,
}

fn word(text: &str) -> Result<[u8; 32], &'static str> {
    pointgate_formats::hex::decode_array(text).ok_or("expected 32 bytes in hex")
}

impl Arguments {
    /// Reads the files that the flags name. The patterns are whole, so that a new flag cannot be forgotten here.
    pub(super) fn demands(&self) -> Result<Demands> {
        let Ethereum { chain_id, max_blobs, wrapper_version, ref versioned_hashes, ref kzg_setup, network } =
            self.ethereum;
        let Snarks {
            ref key,
            ref key_name,
            ref inputs,
            encoding,
            commitment_hash,
            program_key,
            image_id,
            ref release,
            vk_root,
            control_root,
            bn254_control_id,
        } = self.snarks;
        Ok(Demands {
            kind: self.kind.clone(),
            options: vec![
                CHAIN_ID.with(chain_id),
                MAX_BLOBS.with(max_blobs.map(u64::from)),
                WRAPPER_VERSION.with(wrapper_version.map(u64::from)),
                KEY_NAME.with(key_name.clone()),
                ENCODING.with(encoding.map(ProofEncoding::name)),
                COMMITMENT_HASH.with(commitment_hash.map(CommitmentHash::name)),
                sp1::ONLY_PROGRAM_KEY.with(program_key),
                risc0::ONLY_IMAGE_ID.with(image_id),
                RELEASE.with(release.clone()),
                sp1::VK_ROOT.with(vk_root),
                risc0::CONTROL_ROOT.with(control_root),
                risc0::CONTROL_ID.with(bn254_control_id),
            ],
            key: key.as_deref().map(KeyFile::read).transpose()?,
            inputs: inputs.as_deref().map(read_inputs).transpose()?,
            network,
            versioned_hashes: versioned_hashes.as_deref().map(read_versioned_hashes).transpose()?,
            has_kzg_setup: kzg_setup.is_some(),
            allowed: self.allow.iter().copied().collect(),
        })
    }
}

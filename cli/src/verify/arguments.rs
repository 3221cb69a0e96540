//! The flags of `pointgate verify`.

use super::{deposits, snarks, transactions};
use crate::client::RemoteArguments;
use clap::{Args, ValueHint, value_parser};
use pointgate_core::Backend;
use std::path::PathBuf;

const AFTER_HELP: &str = "\
Exit codes: 0 all valid, 1 a malformed or false item, 2 could not verify a file.

Examples:
  pointgate example blob-transaction | pointgate verify -
  pointgate verify transaction.hex --max-blobs 6
  pointgate verify bundle.json sidecars.json --json
  pointgate verify deposit_data.json --network mainnet
  pointgate verify proof.json --key verification_key.json --inputs public.json
  pointgate verify transaction.bin --server http://127.0.0.1:8080";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    /// Files, each recognised by its content; - for standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// A bad item passes with probability at most 2^-BITS
    #[arg(long, value_name = "BITS", default_value_t = 128, value_parser = value_parser!(u32).range(60..=256))]
    pub(super) soundness_bits: u32,
    /// Print each file's report as a line of JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Print no report; the exit code gives the verdict
    #[arg(long, short, conflicts_with = "json")]
    pub(super) quiet: bool,
    /// Exit 1 on a warning, such as one about a key that lets anyone forge proofs
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Compute threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
    /// The field arithmetic; the verdicts never depend on it
    #[arg(long, default_value_t = Backend::Auto)]
    pub(super) backend: Backend,
    /// A KZG setup in text or JSON [default: Ethereum's, which is built in]
    #[arg(long, value_name = "FILE", conflicts_with = "server", value_hint = ValueHint::FilePath)]
    pub(super) kzg_setup: Option<PathBuf>,
    #[command(flatten)]
    pub(super) transactions: transactions::Rules,
    #[command(flatten)]
    pub(super) deposits: deposits::Destination,
    #[command(flatten)]
    pub(super) snarks: snarks::Flags,
    #[command(flatten)]
    pub(super) remote: RemoteArguments,
}

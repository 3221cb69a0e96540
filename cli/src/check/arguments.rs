//! The flags of `pointgate check`.

use crate::client::RemoteArguments;
use clap::{
    Args, ValueHint,
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use pointgate_core::{Backend, Curve, Encoding, Group, Method};
use pointgate_files::{CheckOptions, Concern, Format};
use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
};

const LISTED_ON_A_TERMINAL: usize = 20;

const AFTER_HELP: &str = "\
Exit codes: 0 all valid, 1 a file is wrong or unsafe, 2 something could not be checked.
To verify proofs, blobs and signatures, use `pointgate verify`.

Examples:
  pointgate check trusted_setup.txt
  pointgate check circuit.zkey verification_key.json --json
  pointgate check development.zkey --allow gamma_equals_delta,no_contribution
  pointgate check signatures.txt --group g2 --reject-identity
  pointgate check points.bin --curve bn254 --encoding gnark-uncompressed
  pointgate check final.ptau --server http://127.0.0.1:8080";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    /// Setups, keys, proofs, JSON documents, or lists or tables of points, gzipped or not; - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) files: Vec<PathBuf>,
    /// The file's format; auto goes by the content
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = format_parser())]
    format: FormatChoice,
    /// The curve of a list [default: bls12-381]; a container must agree with it
    #[arg(long)]
    curve: Option<Curve>,
    /// The group of a list: g1, g2 or gt [default: g1]
    #[arg(long)]
    group: Option<Group>,
    /// The encoding of a list [default: the curve's; see `pointgate curves`]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// The column of a text table that holds the points, from 1
    #[arg(long, value_name = "N")]
    column: Option<NonZeroUsize>,
    /// Refuse the identity everywhere, also where the file's layout allows it
    #[arg(long)]
    reject_identity: bool,
    /// Accept the identity in a proof, and as the signature of a pending deposit
    #[arg(long, conflicts_with = "reject_identity")]
    allow_identity: bool,
    /// A bad point or a broken relation passes with probability at most 2^-BITS
    #[arg(long, value_name = "BITS", default_value_t = CheckOptions::default().soundness_bits)]
    #[arg(value_parser = value_parser!(u32).range(60..=256))]
    soundness_bits: u32,
    /// The membership test; the verdicts never depend on it
    #[arg(long, default_value_t = Method::Auto)]
    method: Method,
    /// Waive these faults, by the codes that the report gives
    #[arg(long, value_name = "CODE,CODE", value_delimiter = ',', value_parser = |code: &str| code.trim().parse::<Concern>())]
    allow: Vec<Concern>,
    /// Fail a file that draws a warning which --allow does not name
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Fail the file unless it has this hash; give it once for each file
    #[arg(long, value_name = "HEX", value_parser = sha256)]
    pub(super) expect_sha256: Vec<[u8; 32]>,
    /// Print no report; the exit code gives the verdict
    #[arg(long, short, conflicts_with = "json")]
    pub(super) quiet: bool,
    /// Print each report as one line of JSON
    #[arg(long)]
    pub(super) json: bool,
    /// List at most this many invalid points; all are counted [default: 20 on a terminal, otherwise 1000000]
    #[arg(long, value_name = "N")]
    max_listed: Option<usize>,
    /// Show no progress bar on a terminal
    #[arg(long)]
    pub(super) no_progress: bool,
    /// Compute threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
    /// The field arithmetic: auto, ifma, avx512, avx2, adx or portable
    #[arg(long, default_value_t = Backend::Auto)]
    backend: Backend,
    /// The most points in one batch or request
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().chunk_points)]
    chunk_points: NonZeroUsize,
    #[command(flatten)]
    pub(super) remote: RemoteArguments,
    /// Requests under way at once
    #[arg(long, value_name = "N", default_value_t = 4, requires = "server")]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    pub(super) concurrency: u16,
}

fn sha256(text: &str) -> Result<[u8; 32], &'static str> {
    pointgate_formats::hex::decode_array(text).ok_or("expected 64 hex digits")
}

/// `None` is `auto`.
type FormatChoice = Option<Format>;

fn format_parser() -> impl TypedValueParser<Value = FormatChoice> {
    PossibleValuesParser::new(["auto"].into_iter().chain(Format::NAMES.iter().copied())).map(|name| name.parse().ok())
}

impl Arguments {
    pub(super) fn options(&self) -> CheckOptions {
        let for_a_person = (!self.json && io::stdout().is_terminal()).then_some(LISTED_ON_A_TERMINAL);
        CheckOptions {
            format: self.format,
            curve: self.curve,
            group: self.group,
            encoding: self.encoding,
            column: self.column,
            reject_identity: self.reject_identity,
            allow_identity: self.allow_identity,
            allow: self.allow.clone(),
            soundness_bits: self.soundness_bits,
            method: self.method,
            backend: self.backend,
            chunk_points: self.chunk_points,
            max_listed: self.max_listed.or(for_a_person).unwrap_or(CheckOptions::default().max_listed),
        }
    }
}

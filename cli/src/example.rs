//! `pointgate example`: inputs that are computed on the spot.

use anyhow::Result;
use clap::{Args, Subcommand, builder::PossibleValuesParser, value_parser};
use const_hex::encode_prefixed;
use pointgate_proofs::kzg::example::{Sidecar, transaction};
use pointgate_proofs::{schemes, transactions::example::signed};
use serde_json::json;

#[derive(Subcommand)]
pub(super) enum Example {
    /// Signed transactions of mixed types, a line of hex for each
    Transactions {
        /// How many
        #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=100_000))]
        count: u32,
        /// The chain that they are for
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
        chain_id: u64,
        /// Sign the last one for another chain, as a replayed one is
        #[arg(long)]
        forge: bool,
    },
    /// A signed blob transaction for chain 1 in its network form, as a line of hex
    BlobTransaction {
        #[command(flatten)]
        blobs: Blobs,
        /// Write bytes, not hex
        #[arg(long)]
        binary: bool,
    },
    /// A blob bundle of the engine API, in JSON
    BlobBundle(Blobs),
    /// A JSON request for POST /v1/verify/SCHEME that needs no other file
    Request {
        /// The end of the request's path
        #[arg(value_parser = PossibleValuesParser::new(schemes::ALL.iter().map(|scheme| scheme.name)))]
        scheme: String,
        /// Make its item invalid
        #[arg(long)]
        forge: bool,
    },
}

#[derive(Args)]
pub(super) struct Blobs {
    /// How many blobs
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..=256))]
    blobs: u16,
    /// 0 for one proof a blob (EIP-4844), 1 for 128 cell proofs (EIP-7594)
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(0..=1))]
    wrapper_version: u8,
    /// The same seed always gives the same blobs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Negate the last proof: its point stays valid, and the proof becomes false
    #[arg(long)]
    forge: bool,
}

impl Example {
    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        let line = match self {
            &Self::Transactions { count, chain_id, forge } => transactions(count.into(), chain_id, forge),
            Self::BlobTransaction { blobs, binary: true } => return Ok(transaction(&blobs.sidecars())),
            Self::BlobTransaction { blobs, binary: false } => encode_prefixed(transaction(&blobs.sidecars())),
            Self::BlobBundle(blobs) => bundle(&blobs.sidecars()).to_string(),
            Self::Request { scheme, forge } => {
                let request = schemes::named(scheme)?.example(*forge)?;
                serde_json::to_string(&request.part(0..request.count()))?
            }
        };
        Ok((line + "\n").into_bytes())
    }
}

impl Blobs {
    fn sidecars(&self) -> Vec<Sidecar> {
        let prove = if self.wrapper_version == 0 { Sidecar::with_blob_proof } else { Sidecar::with_cell_proofs };
        let first_seed = u64::from(self.seed) << u16::BITS;
        let mut sidecars: Vec<_> = (first_seed..).take(self.blobs.into()).map(prove).collect();
        if let Some(last) = sidecars.pop_if(|_| self.forge) {
            sidecars.push(last.forged());
        }
        sidecars
    }
}

fn transactions(count: u64, chain_id: u64, forge: bool) -> String {
    // Rollups refuse type 3.
    const TYPES: [u8; 4] = [2, 0, 1, 4];
    let other_chain = if chain_id == 1 { 10 } else { 1 };
    let line = |(seed, kind)| {
        encode_prefixed(signed(kind, if forge && seed + 1 == count { other_chain } else { chain_id }, seed))
    };
    Vec::from_iter((0..count).zip(TYPES.into_iter().cycle()).map(line)).join("\n")
}

fn bundle(sidecars: &[Sidecar]) -> serde_json::Value {
    json!({
        "commitments": Vec::from_iter(sidecars.iter().map(|sidecar| encode_prefixed(&sidecar.commitment))),
        "proofs": Vec::from_iter(sidecars.iter().flat_map(|sidecar| &sidecar.proofs).map(encode_prefixed)),
        "blobs": Vec::from_iter(sidecars.iter().map(|sidecar| encode_prefixed(&sidecar.blob))),
    })
}

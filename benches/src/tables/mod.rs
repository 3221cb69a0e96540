//! One module for each group of tables.

mod attack;
mod committees;
mod curves;
mod ecdsa;
mod edwards;
mod headline;
mod kzg;
mod operations;
mod pairings;
mod planner;
mod signatures;
mod snark_keys;
mod snarks;
#[cfg(feature = "sp1-verifier")]
mod sp1;

pub use attack::Worker;
pub use pairings::bare;

use crate::papers;
use anyhow::Result;
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Section {
    /// BLS12-381 beside blst and arkworks.
    Headline,
    /// Each back end beside blst.
    Backends,
    /// Forgeries, repeated points, threads and memory.
    Attack,
    /// The planner's choice against every forced method, over all sizes.
    Planner,
    /// Every curve and group by method.
    Curves,
    /// The paper on batch membership tests.
    BatchPaper,
    /// The paper on membership tests by the Tate pairing.
    TatePaper,
    /// The paper on embedding degrees 10 and 14.
    BwPaper,
    /// The paper on elliptic nets.
    NetPaper,
    /// The paper on BN pairings.
    BnPaper,
    /// The Edwards curves beside curve25519-dalek and arkworks.
    Edwards,
    /// Batches of pairing equations beside blst and arkworks.
    Equations,
    /// One pairing on each curve.
    Pairings,
    /// Cofactor clearing and scalar multiplication.
    Operations,
    /// Senders and ECDSA beside libsecp256k1, asmcrypto and aws-lc.
    Senders,
    /// The cost of naming false keys, and two threads on a block of transactions.
    FalseSenders,
    /// Blobs and cells beside c-kzg and rust_eth_kzg.
    Kzg,
    /// Blobs without proofs, beside the same two.
    Commitments,
    /// Six blobs on two threads.
    KzgThreads,
    /// The cost of naming false blobs and cells.
    FalseKzg,
    /// BLS signatures beside blst.
    Signatures,
    /// The cost of naming false signatures.
    FalseSignatures,
    /// Aggregates of known keys beside blst, and EigenLayer's certificates beside arkworks.
    Committees,
    /// The time and memory to load a key set of 2^20 keys.
    KeySetLoading,
    /// Groth16 beside mcl and ark-groth16, and PLONK and fflonk beside single calls.
    Snarks,
    /// The cost of naming false SNARK proofs.
    FalseSnarks,
    /// The time to prepare the dearest SNARK keys.
    SnarkKeys,
    /// SP1's PLONK proofs beside sp1-verifier.
    #[cfg(feature = "sp1-verifier")]
    Sp1,
}

impl Section {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no section is hidden").get_name().to_owned()
    }

    /// The section's Markdown. With `write`, its plot goes to the docs.
    pub fn measure(self, write: bool) -> Result<String> {
        match self {
            Self::Headline => Ok(headline::measure()),
            Self::Backends => Ok(headline::backends()),
            Self::Attack => attack::measure(write),
            Self::Planner => planner::measure(write),
            Self::Curves => Ok(curves::by_method()),
            Self::BatchPaper => Ok(papers::batch::tables()),
            Self::TatePaper => Ok(papers::tate::tables()),
            Self::BwPaper => Ok(papers::bw::tables()),
            Self::NetPaper => Ok(papers::net::tables()),
            Self::BnPaper => Ok(papers::bn::tables()),
            Self::Edwards => Ok(edwards::measure()),
            Self::Equations => Ok(pairings::batches()),
            Self::Pairings => Ok(pairings::single()),
            Self::Operations => Ok(operations::measure()),
            Self::Senders => Ok(ecdsa::against_peers()),
            Self::FalseSenders => ecdsa::false_keys_and_threads(),
            Self::Kzg => Ok(kzg::against_peers()),
            Self::Commitments => Ok(kzg::without_proofs()),
            Self::KzgThreads => Ok(kzg::two_threads()),
            Self::FalseKzg => Ok(kzg::naming_costs()),
            Self::Signatures => Ok(signatures::against_blst()),
            Self::FalseSignatures => Ok(signatures::naming_costs()),
            Self::Committees => Ok(committees::against_peers()),
            Self::KeySetLoading => committees::loading(),
            Self::Snarks => Ok(snarks::speeds()),
            Self::FalseSnarks => Ok(snarks::false_proofs()),
            Self::SnarkKeys => Ok(snark_keys::costs()),
            #[cfg(feature = "sp1-verifier")]
            Self::Sp1 => Ok(sp1::against_peer()),
        }
    }
}

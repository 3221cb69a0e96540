//! The kinds of request that sequencers and nodes send, and their sizes.

use super::{
    Case, Forgeries, equations,
    groups::{BlsG1, BlsG2, BnG1, BnG2},
    points::{self, Identity},
    schemes, sequencer,
    transactions::blob_transaction,
};
use ark_std::rand::{Rng, SeedableRng, rngs::StdRng};
use pointgate_proofs::kzg::example::Sidecar;
use rayon::prelude::*;

const BLOBS_IN_A_BLOCK: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Workload {
    /// One signed transaction, legacy or of type 1, 2 or 4, whose sender is checked
    Sequencer,
    /// A whole EIP-7594 transaction of 1 to 6 blobs, to verify
    Transaction,
    /// A whole EIP-4844 transaction of 1 to 6 blobs, to verify
    TransactionV0,
    /// Each scheme of /v1/verify in turn, as JSON: 1 to 4 copies of its example
    Schemes,
    /// An EIP-4844 transaction of 1 to 6 blobs: 2 to 12 G1 points
    BlobTx,
    /// An EIP-7594 transaction of 1 to 6 blobs: 129 to 774 G1 points
    CellTx,
    /// One data column of 21 blobs: 42 G1 points
    Column,
    /// A block's 128 columns: 5,376 G1 points, 2,709 of them distinct
    Block,
    /// 512 G1 keys, identity refused
    SyncCommittee,
    /// The 21,063 G1 keys of the genesis validators, identity refused
    Registry,
    /// 10 to 1,000 G2 signatures
    Signatures,
    /// Ethereum's KZG setup: in turn 8,192 G1 and 65 G2 points, identity refused
    KzgSetup,
    /// A PLONK proof: 9 G1 points on bn254, identity refused
    Plonk,
    /// A Groth16 key on bn254: in turn 3 to 34 G1 and 3 G2 points, identity refused
    VerifyingKey,
    /// Pieces of a Groth16 proving key on bn254: 16,384 points, four in G1 to one in G2, identities common
    ProvingKey,
    /// Pieces of a powers-of-tau file on bn254: 16,384 points, four in G1 to one in G2, identity refused
    Ptau,
    /// 1 to 1,024 KZG opening equations under one setup
    Kzg,
    /// 1 to 1,000 Groth16 equations on bn254 under one key
    Groth16,
    /// One call of the bn254 pairing precompile, with 2 to 10 pairs
    EvmPairing,
    /// 4,096 G1 points, about half of them forged
    Forgeries,
    /// 262,144 G1 points, all out of range: the longest answer for the least work
    Junk,
}

/// What to generate. The same recipe always gives the same cases.
#[derive(Clone, Debug, clap::Args)]
pub struct Recipe {
    /// The kinds of request, sent in equal numbers; name one twice to double its share
    #[arg(long = "workload", value_delimiter = ',', default_value = "blob-tx,cell-tx,column")]
    pub workloads: Vec<Workload>,
    /// Items in each request, in place of the workload's own (for block: columns; for evm-pairing: pairs; for a whole transaction: blobs)
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub size: Option<u32>,
    /// The percentage of requests that have one to four forgeries
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=100))]
    pub forged_percent: u32,
    /// How many different requests to prepare for each workload; the run cycles through them
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..))]
    pub variety: u32,
    /// Seeds the points, the sizes and the forgeries
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Recipe {
    pub fn new(workloads: &[Workload], variety: u32, forged_percent: u32) -> Self {
        Self { workloads: workloads.to_vec(), size: None, forged_percent, variety, seed: 1 }
    }

    /// Requests of `size` distinct, valid, compressed BLS12-381 G1 points.
    pub fn clean_g1(size: u32, variety: u32) -> Self {
        Self { size: Some(size), ..Self::new(&[Workload::CellTx], variety, 0) }
    }

    /// The workloads in turn, `variety` times over.
    pub fn cases(&self) -> Vec<Case> {
        let mut seeds = StdRng::seed_from_u64(self.seed);
        let plan: Vec<(u32, Workload, u64)> = (0..self.variety)
            .flat_map(|turn| self.workloads.iter().map(move |&workload| (turn, workload)))
            .map(|(turn, workload)| (turn, workload, seeds.r#gen()))
            .collect();
        plan.into_par_iter()
            .map(|(turn, workload, seed)| self.case(workload, turn, &mut StdRng::seed_from_u64(seed)))
            .collect()
    }

    fn case(&self, workload: Workload, turn: u32, rng: &mut StdRng) -> Case {
        use {Identity::*, Workload as W, points::distinct};

        // Evenly spread and rounded up, so that even a short list has a forged request.
        let forged_before = |turn: u32| (u64::from(turn) * u64::from(self.forged_percent)).div_ceil(100);
        let forged = if forged_before(turn + 1) > forged_before(turn) { Forgeries::Few } else { Forgeries::None };
        let size = |usual: usize| self.size.map_or(usual, |size| size as usize);
        let second_of_two = turn % 2 == 1;
        let last_of_five = turn % 5 == 4;
        match workload {
            W::Sequencer => sequencer::transactions(size(1), forged, rng),
            W::Transaction => blob_transaction(size(rng.gen_range(1..=6)), Sidecar::with_cell_proofs, forged, rng),
            W::TransactionV0 => blob_transaction(size(rng.gen_range(1..=6)), Sidecar::with_blob_proof, forged, rng),
            W::Schemes => schemes::example(turn as usize, size(rng.gen_range(1..=4)), forged, rng),
            W::BlobTx => distinct::<BlsG1>(size(2 * rng.gen_range(1..=6)), Legal, forged, rng),
            W::CellTx => distinct::<BlsG1>(size(129 * rng.gen_range(1..=6)), Legal, forged, rng),
            W::Column => distinct::<BlsG1>(size(2 * BLOBS_IN_A_BLOCK), Legal, forged, rng),
            W::Block => points::columns::<BlsG1>(size(128), BLOBS_IN_A_BLOCK, forged, rng),
            W::SyncCommittee => distinct::<BlsG1>(size(512), Illegal, forged, rng),
            W::Registry => distinct::<BlsG1>(size(21_063), Illegal, forged, rng),
            W::Signatures => distinct::<BlsG2>(size(skewed(10, 1000, rng)), Legal, forged, rng),
            W::KzgSetup if second_of_two => distinct::<BlsG2>(size(65), Illegal, forged, rng),
            W::KzgSetup => distinct::<BlsG1>(size(8192), Illegal, forged, rng),
            W::Plonk => distinct::<BnG1>(size(9), Illegal, forged, rng),
            W::VerifyingKey if second_of_two => distinct::<BnG2>(size(3), Illegal, forged, rng),
            W::VerifyingKey => distinct::<BnG1>(size(2 + skewed(1, 32, rng)), Illegal, forged, rng),
            W::ProvingKey if last_of_five => distinct::<BnG2>(size(16_384), Common, forged, rng),
            W::ProvingKey => distinct::<BnG1>(size(16_384), Common, forged, rng),
            W::Ptau if last_of_five => distinct::<BnG2>(size(16_384), Illegal, forged, rng),
            W::Ptau => distinct::<BnG1>(size(16_384), Illegal, forged, rng),
            W::Kzg => equations::kzg(size(skewed(1, 1024, rng)), forged, rng),
            W::Groth16 => equations::groth16(size(skewed(1, 1000, rng)), forged, rng),
            W::EvmPairing => equations::precompile_call(size(rng.gen_range(2..=10)), forged, rng),
            W::Forgeries => distinct::<BlsG1>(size(4096), Legal, Forgeries::Dense, rng),
            W::Junk => points::junk::<BlsG1>(size(1 << 18)),
        }
    }
}

/// Uniform in the logarithm: most batches are small and a few are large.
fn skewed(least: u32, most: u32, rng: &mut StdRng) -> usize {
    rng.gen_range(f64::from(least).ln()..=f64::from(most).ln()).exp().round() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_forged_requests_is_the_one_asked_for() {
        for (percent, forged) in [(0, 0), (1, 1), (50, 3), (100, 6)] {
            let cases = Recipe::new(&[Workload::Plonk], 6, percent).cases();
            assert_eq!(cases.iter().filter(|case| !case.expected.valid).count(), forged, "{percent}%");
        }
    }
}

//! Inputs whose verdicts are known by construction. Points, equations and all faults are made with arkworks.

mod equations;
mod groups;
mod points;
mod schemes;
mod sequencer;
mod transactions;
mod workload;

use crate::verdict::Verdict;
use ark_std::rand::{Rng, rngs::StdRng};
use bytes::Bytes;
use pointgate_proto::v1::TransactionItem;

pub use sequencer::CHAIN;
pub use workload::{Recipe, Workload};

/// One request's input, and the only right answer to it.
pub struct Case {
    pub curve: &'static str,
    pub input: Input,
    pub expected: Verdict,
}

/// Points are in the curve's default encoding.
pub enum Input {
    Points {
        group: &'static str,
        width: usize,
        packed: Bytes,
        reject_identity: bool,
    },
    /// Each equation as its (G1, G2) pairs.
    Equations(Vec<Vec<(Bytes, Bytes)>>),
    /// A whole request of `/v1/verify`, which goes as JSON.
    Scheme {
        name: &'static str,
        body: serde_json::Value,
    },
    /// One equation as a precompile's call data.
    CallData(Bytes),
    /// Signed transactions for [`CHAIN`].
    Signed(Vec<TransactionItem>),
    /// One blob transaction in its network form, with the rules that admit it.
    Transaction {
        bytes: Bytes,
        wrapper_version: u8,
        blobs: usize,
    },
}

/// How many items of a case are bad.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Forgeries {
    None,
    /// One to four.
    Few,
    /// About every second one.
    Dense,
}

impl Forgeries {
    /// Distinct places among `count` items, in order.
    fn places(self, count: usize, rng: &mut StdRng) -> Vec<usize> {
        match self {
            Self::None => Vec::new(),
            Self::Few => {
                let mut places: Vec<usize> = (0..rng.gen_range(1..=4)).map(|_| rng.gen_range(0..count)).collect();
                places.sort_unstable();
                places.dedup();
                places
            }
            Self::Dense => (0..count).filter(|_| rng.gen_bool(0.5)).collect(),
        }
    }
}

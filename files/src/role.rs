//! What readers tell the relations: the part that each point plays in a setup or key.

pub(crate) use pointgate_formats::snark::{Basis, Role, Series};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SetupKind {
    /// Its writer starts from the curve's standard generators.
    #[default]
    Standard,
    /// Its writer may start from any two points.
    OwnGenerators,
    /// Standard, and in a layout that Ethereum's clients load.
    EthereumKzg,
}

/// What a snarkjs file records of its ceremony, besides points.
#[derive(Debug)]
pub(crate) struct Ceremony {
    pub phase: Phase,
    pub contributions: Vec<Contribution>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Phase {
    /// The file has 2^`power` powers, of the 2^`ceremony_power` that the ceremony made.
    PowersOfTau {
        power: u32,
        ceremony_power: u32,
    },
    Groth16 {
        circuit_hash: [u8; 64],
    },
}

#[derive(Debug)]
pub(crate) struct Contribution {
    /// The challenge for the next contributor in a `.ptau`, and the transcript's hash in a `.zkey`.
    pub hash: [u8; 64],
    pub beacon: Option<Beacon>,
}

/// A contribution whose secrets anyone can derive, by hashing `seed` 2^`log_iterations` times.
#[derive(Debug)]
pub(crate) struct Beacon {
    pub seed: Vec<u8>,
    pub log_iterations: u8,
}

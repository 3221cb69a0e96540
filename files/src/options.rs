//! What the user may say about a file.

use crate::Concern;
use pointgate_core::{Backend, Curve, Encoding, Group, Method};
use std::num::NonZeroUsize;

pointgate_core::names! {
    /// A family of file layouts.
    Format, "format" {
        /// A text list or table of hex points.
        Hex = "hex",
        /// c-kzg's `trusted_setup.txt`.
        KzgText = "kzg-text",
        Json = "json",
        Ptau = "ptau",
        Zkey = "zkey",
        /// Points back to back.
        Packed = "packed",
        /// A big-endian 32-bit count, then the points.
        Gnark = "gnark",
        /// A little-endian 64-bit count, then the points.
        Arkworks = "arkworks",
        GnarkGroth16 = "gnark-groth16",
        GnarkPlonk = "gnark-plonk",
        GnarkKzg = "gnark-kzg",
        ArkworksGroth16 = "arkworks-groth16",
        Bellman = "bellman",
        Halo2 = "halo2",
        /// A proof as the arguments of a Solidity verifier.
        Calldata = "calldata",
    }
}

/// How to read and check a file.
#[derive(Clone, Debug)]
pub struct CheckOptions {
    /// `None` recognises the format by the content.
    pub format: Option<Format>,
    /// The curve of a list, BLS12-381 by default. A container must agree with it.
    pub curve: Option<Curve>,
    /// The group of a list, G1 by default.
    pub group: Option<Group>,
    /// The encoding of a list.
    pub encoding: Option<Encoding>,
    /// The column of a text table that holds the points, from 1.
    pub column: Option<NonZeroUsize>,
    /// Refuse the identity in every field.
    pub reject_identity: bool,
    /// Accept the identity in proofs, where no honest prover makes it, and as the signature of a pending deposit.
    pub allow_identity: bool,
    /// The faults that are waived. The report lists them among its warnings.
    pub allow: Vec<Concern>,
    /// A bad point or a broken relation passes with probability at most 2^-`soundness_bits`. Relations give at most
    /// 247 bits, and the report says so.
    pub soundness_bits: u32,
    /// The membership test.
    pub method: Method,
    /// The arithmetic for the work done in this process.
    pub backend: Backend,
    /// The most points judged in one batch.
    pub chunk_points: NonZeroUsize,
    /// The most invalid points that the report lists. All are counted.
    pub max_listed: usize,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            format: None,
            curve: None,
            group: None,
            encoding: None,
            column: None,
            reject_identity: false,
            allow_identity: false,
            allow: Vec::new(),
            soundness_bits: pointgate_core::Options::DEFAULT_SOUNDNESS_BITS,
            method: Method::Auto,
            backend: Backend::Auto,
            chunk_points: const { NonZeroUsize::new(1 << 17).unwrap() },
            max_listed: 1_000_000,
        }
    }
}

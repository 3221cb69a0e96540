//! What the user may say about a file.

use crate::Concern;
use pointgate_core::{Backend, Curve, Encoding, Group, Method};
use std::num::NonZeroUsize;

/// A family of file layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A text list or table of hex points.
    Hex,
    /// c-kzg's `trusted_setup.txt`.
    KzgText,
    /// Any of the JSON layouts.
    Json,
    /// A snarkjs powers-of-tau file.
    Ptau,
    /// A snarkjs proving key.
    Zkey,
    /// Points back to back.
    Packed,
    /// A big-endian 32-bit count, then the points.
    Gnark,
    /// A little-endian 64-bit count, then the points.
    Arkworks,
    /// gnark's Groth16 keys and proofs.
    GnarkGroth16,
    /// gnark's PLONK keys and proofs.
    GnarkPlonk,
    /// gnark's KZG setup, or its verifier's half.
    GnarkKzg,
    /// arkworks' Groth16 keys and proofs.
    ArkworksGroth16,
    /// bellman's Groth16 keys.
    Bellman,
    /// halo2's KZG setup, in its raw form.
    Halo2,
    /// A proof as the arguments of a Solidity verifier.
    Calldata,
}

impl Format {
    /// Every value.
    pub const ALL: &'static [Self] = &[
        Self::Hex,
        Self::KzgText,
        Self::Json,
        Self::Ptau,
        Self::Zkey,
        Self::Packed,
        Self::Gnark,
        Self::Arkworks,
        Self::GnarkGroth16,
        Self::GnarkPlonk,
        Self::GnarkKzg,
        Self::ArkworksGroth16,
        Self::Bellman,
        Self::Halo2,
        Self::Calldata,
    ];

    /// The name on the command line and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hex => "hex",
            Self::KzgText => "kzg-text",
            Self::Json => "json",
            Self::Ptau => "ptau",
            Self::Zkey => "zkey",
            Self::Packed => "packed",
            Self::Gnark => "gnark",
            Self::Arkworks => "arkworks",
            Self::GnarkGroth16 => "gnark-groth16",
            Self::GnarkPlonk => "gnark-plonk",
            Self::GnarkKzg => "gnark-kzg",
            Self::ArkworksGroth16 => "arkworks-groth16",
            Self::Bellman => "bellman",
            Self::Halo2 => "halo2",
            Self::Calldata => "calldata",
        }
    }
}

/// How to read and check a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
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
    /// Accept the identity in proofs, where it is well formed but no honest prover makes it.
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

impl Default for Options {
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

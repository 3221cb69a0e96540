//! The keys and proofs of SNARKs, and the setups that they rest on.
//!
//! Each layout is a table, in [`binary::layouts`] or [`json::layouts`]. `pointgate check` walks the tables to find
//! points. Verifiers take typed keys and proofs that are read by the same tables, so a file means the same to both.

pub mod binary;
pub mod calldata;
mod found;
mod gnark_plonk;
mod groth16;
pub mod json;
mod part;
mod plonk;

pub use found::{Encoded, Place, Scalar};
pub use gnark_plonk::{GnarkPlonkKey, GnarkPlonkProof};
pub use groth16::{Groth16Key, Groth16Proof};
pub use part::{Basis, Flaw, IdentityRule, Part, Role, Series};
pub use plonk::{FflonkProof, PlonkKey, PlonkProof, PlonkVariant};

use crate::{Error, malformed};
use binary::layouts::{ARKWORKS_KEY, GNARK_KEY};
use calldata::Calldata;
use found::Found;
use json::Document;
use pointgate_core::{Curve, Reason};

/// What a key or proof is to a verifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Groth16Key,
    Groth16Proof,
    PlonkKey,
    PlonkProof,
    FflonkKey,
    FflonkProof,
    GnarkPlonkKey,
    GnarkPlonkProof,
}

impl Content {
    /// In words.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Groth16Key => "Groth16 verification key",
            Self::Groth16Proof => "Groth16 proof",
            Self::PlonkKey => "PLONK verification key",
            Self::PlonkProof => "PLONK proof",
            Self::FflonkKey => "FFLONK verification key",
            Self::FflonkProof => "FFLONK proof",
            Self::GnarkPlonkKey => "gnark PLONK verification key",
            Self::GnarkPlonkProof => "gnark PLONK proof",
        }
    }
}

/// A verification key whose points are still encoded.
pub enum AnyKey<'a> {
    Groth16(Box<Groth16Key<'a>>),
    Plonk(Box<PlonkKey<'a>>),
    GnarkPlonk(Box<GnarkPlonkKey<'a>>),
}

impl<'a> AnyKey<'a> {
    /// A Groth16 key from `WriteTo` or `WriteRawTo`. The counts and the exact length tell the version.
    pub fn gnark(bytes: &'a [u8], curve: Curve) -> Result<Self, Error> {
        Groth16Key::binary(&GNARK_KEY, bytes, curve).map(|key| Self::Groth16(key.into()))
    }

    /// From `WriteTo` or `WriteRawTo`, with or without its lines.
    pub fn gnark_plonk(bytes: &'a [u8], curve: Curve) -> Result<Self, Error> {
        GnarkPlonkKey::binary(bytes, curve).map(|key| Self::GnarkPlonk(key.into()))
    }

    /// Compressed or not.
    pub fn arkworks(bytes: &'a [u8], curve: Curve) -> Result<Self, Error> {
        Groth16Key::binary(&ARKWORKS_KEY, bytes, curve).map(|key| Self::Groth16(key.into()))
    }

    /// snarkjs's or gnark's.
    pub fn json(document: &Document, curve: Curve) -> Result<Self, Error> {
        match document.content() {
            Content::Groth16Key => Ok(Self::Groth16(Groth16Key::json(document, curve)?.into())),
            Content::PlonkKey | Content::FflonkKey => Ok(Self::Plonk(PlonkKey::json(document, curve)?.into())),
            Content::GnarkPlonkKey => Ok(Self::GnarkPlonk(GnarkPlonkKey::json(document, curve)?.into())),
            _ => Err(malformed!("this is a proof, not a verification key")),
        }
    }
}

/// A proof of any protocol, in one of the ways of writing it.
pub enum Written<'a> {
    /// snarkjs's or gnark's object.
    Json(&'a [u8]),
    Gnark(&'a [u8]),
    Arkworks(&'a [u8]),
    /// What a contract takes, less the inputs.
    Evm(&'a [u8]),
    Calldata(Calldata<'a>),
}

/// Why some bytes are not the proof that was expected.
#[derive(Debug)]
pub struct Unreadable {
    /// [`Reason::Unsupported`] for a proof that may well be true, and else what is malformed.
    pub reason: Reason,
    pub cause: String,
}

impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        Self { reason: Reason::BadEncoding, cause: error.0 }
    }
}

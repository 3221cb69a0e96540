//! Groth16, PLONK and fflonk proofs, and the SP1 and RISC Zero proofs that are built on Groth16.
//!
//! Read a [`Key`] once, keep it, and pass it with each list of proofs to [`Verifier::groth16`], [`Verifier::plonk`],
//! [`Verifier::sp1`] or [`Verifier::risc0`].
//!
//! ```no_run
//! use pointgate_proofs::Verifier;
//! use pointgate_proofs::snark::{Inputs, Key, Proof, ProofEncoding};
//!
//! let key = Key::read(&std::fs::read("verification_key.json")?, None, None)?;
//! let json = std::fs::read("proof.json")?;
//! let proof = Proof::new(ProofEncoding::Snarkjs, &json, Inputs::Text(vec!["33"]));
//! assert!(Verifier::new().groth16(&key, &[proof])?.is_valid());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod circuit;
#[doc(hidden)]
pub mod example;
mod groth16;
mod inputs;
mod key;
mod names;
mod plonk;
mod points;
mod proof;
mod risc0;
mod sp1;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod weakness;

pub use inputs::Inputs;
pub use key::Key;
pub use names::{CommitmentHash, KeyFormat, ProofEncoding, Protocol};
pub use proof::Proof;
pub use risc0::Risc0Receipt;
pub use sp1::Sp1Proof;

use crate::{Error, Report, Verifier};

impl Verifier {
    /// Verifies Groth16 proofs under one key.
    ///
    /// A valid proof shows that its statement holds, if the key's setup was honest. Anyone can turn it into another
    /// valid proof of the same inputs, so its bytes do not tell a replay.
    pub fn groth16(&self, key: &Key, items: &[Proof<'_>]) -> Result<Report, Error> {
        key.require(&[Protocol::Groth16])?;
        key.verify(self, "proof", items, |item| item.split(key))
    }

    /// Verifies snarkjs's PLONK or fflonk proofs, whichever the key is for.
    pub fn plonk(&self, key: &Key, items: &[Proof<'_>]) -> Result<Report, Error> {
        key.require(&[Protocol::Plonk, Protocol::Fflonk])?;
        key.verify(self, "proof", items, |item| item.split(key))
    }
}

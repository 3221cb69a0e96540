//! Groth16, PLONK and fflonk proofs, and the SP1 and RISC Zero proofs that are built on them.
//!
//! Read a [`Key`] once, keep it, and pass it with each list of proofs to [`Verifier::groth16`] or [`Verifier::plonk`].
//! [`Verifier::sp1_proofs`] and [`Verifier::risc0_receipts`] need none for a built-in [`Release`].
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
mod commitment_hash;
#[doc(hidden)]
pub mod example;
mod groth16;
mod inputs;
mod key;
mod names;
mod plonk;
mod points;
mod proof;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod weakness;
mod zkvm;

pub use inputs::Inputs;
pub use key::Key;
pub use names::{CommitmentHash, KeyFormat, ProofEncoding, Protocol};
pub use proof::Proof;
pub use zkvm::{Release, Risc0Receipt, Sp1Proof, Zkvm, ZkvmReport, ZkvmRules};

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

    /// Verifies PLONK proofs of snarkjs or gnark, or fflonk proofs, whichever the key is for.
    pub fn plonk(&self, key: &Key, items: &[Proof<'_>]) -> Result<Report, Error> {
        key.require(&[Protocol::Plonk, Protocol::Fflonk])?;
        key.verify(self, "proof", items, |item| item.split(key))
    }
}

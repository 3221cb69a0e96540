//! BLS signatures on BLS12-381, Ethereum's validator deposits, and the certificates of EigenLayer and AnyTrust.
//!
//! The rules are those of the CFRG's draft "BLS Signatures" (draft-irtf-cfrg-bls-signature), with hashing by RFC 9380.
//! Keys and signatures are compressed points in the Zcash encoding.
//!
//! ```
//! use pointgate_core::{Arithmetic, Curve, Group};
//! use pointgate_proofs::signatures::{ETHEREUM_DST, Signed, Suite};
//! use pointgate_proofs::{Reason, Verifier};
//!
//! // Signing like this is for examples only: `Arithmetic` does not keep a secret.
//! let g1 = Arithmetic::new(Curve::Bls12_381, Group::G1);
//! let g2 = Arithmetic::new(Curve::Bls12_381, Group::G2);
//! let key = g1.multiply(&g1.generator()?, &[42])?;
//! let signature = g2.multiply(&g2.hash_to_group(b"yes", ETHEREUM_DST.as_bytes())?, &[42])?;
//!
//! let signed = Signed::new(&signature).public_key(&key);
//! let items = [signed.clone().message(b"yes"), signed.message(b"no")];
//! let report = Verifier::new().signatures(&items, Suite::ETHEREUM)?;
//! let named: Vec<_> = report.invalid.iter().map(|bad| (bad.index, bad.reason)).collect();
//! assert_eq!(named, [(1, Reason::EquationFalse)]);
//! # Ok::<(), pointgate_proofs::Error>(())
//! ```

mod anytrust;
mod cache;
mod claims;
mod deposit;
mod eigenlayer;
mod item;
mod key_set;
mod signers;
mod suite;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use anytrust::example as anytrust_example;
pub use anytrust::{AnyTrustKeyset, AnyTrustPromise};
pub use cache::KeyCache;
pub use deposit::{Deposit, Network, Screening};
pub use eigenlayer::{EigenLayerCertificate, NonSigner};
pub use item::Signed;
pub use key_set::KeySet;
pub(crate) use signers::keys_to_read;
pub use suite::{ETHEREUM_DST, Suite};

//! How one of gnark's commitments becomes an input.

use super::CommitmentHash;
use ark_ff::PrimeField;
use pointgate_core::expand_message_xmd;
use sha2::{Digest, Sha256};
use sha3::Keccak256;

impl CommitmentHash {
    /// Only RFC 9380's `hash_to_field` takes the `tag`.
    pub(super) fn to_scalar<F: PrimeField>(self, message: &[u8], tag: &[u8]) -> F {
        const EXPANDED_BYTES: usize = 48;
        F::from_be_bytes_mod_order(&match self {
            Self::HashToField => expand_message_xmd(message, tag, EXPANDED_BYTES).expect("a legal tag and length"),
            Self::Keccak256 => Keccak256::digest(message).to_vec(),
            Self::Sha256 => Sha256::digest(message).to_vec(),
        })
    }
}

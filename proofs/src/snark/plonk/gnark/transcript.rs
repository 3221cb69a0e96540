//! gnark's challenges: SHA-256 of a label, the digest before it, and points and scalars.

use ark_ff::PrimeField;
use pointgate_core::Encoding;
use pointgate_core::typed::Point;
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub(super) struct Transcript(Sha256);

/// x‖y, big-endian. The identity is all zeros on bn254, and has a flag on BLS12-381.
pub(super) fn hashed_form(point: &impl Point) -> Vec<u8> {
    point.encode(Encoding::GnarkUncompressed).expect("gnark has both curves")
}

impl Transcript {
    pub fn new(label: &str) -> Self {
        Self(Sha256::new_with_prefix(label))
    }

    pub fn points(mut self, points: &[impl Point]) -> Self {
        points.iter().for_each(|point| self.0.update(hashed_form(point)));
        self
    }

    pub fn scalars(mut self, scalars: &[impl PrimeField]) -> Self {
        for scalar in scalars {
            scalar.into_bigint().as_ref().iter().rev().for_each(|word| self.0.update(word.to_be_bytes()));
        }
        self
    }

    pub fn digest(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn challenge<F: PrimeField>(self) -> F {
        F::from_be_bytes_mod_order(&self.digest())
    }

    /// The challenge, and the transcript of the next one. That takes the digest as it is, not reduced.
    pub fn challenge_before<F: PrimeField>(self, next_label: &str) -> (F, Self) {
        let digest = self.digest();
        (F::from_be_bytes_mod_order(&digest), Self(Self::new(next_label).0.chain_update(digest)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pointgate_core::typed::{Bls12_381, Bn254, G1};

    /// Qk is the identity in a circuit without constants.
    #[test]
    fn the_identity_is_hashed_as_gnark_marshals_it() {
        assert_eq!(hashed_form(&G1::<Bn254>::identity()), [0; 64]);
        assert_eq!(hashed_form(&G1::<Bls12_381>::identity()), [&[0x40][..], &[0; 95]].concat());
    }
}

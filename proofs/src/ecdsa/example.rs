//! Signatures for trying things out and for tests. Anyone can work out these keys' secrets: never give one a value.

use super::signature::{Address, PublicKey, addresses, big_endian, public_key, reduced};
use ark_ff::PrimeField;
use pointgate_core::typed::{Fr, G1, Point, PrimeOrderCurve};
use sha3::{Digest, Keccak256};

#[doc(no_inline)]
pub use pointgate_core::typed::{P256, Secp256k1};

/// A key pair. The same seed always gives the same one, and the same signatures.
#[derive(Clone, Copy, Debug)]
pub struct Key<C: PrimeOrderCurve> {
    secret: Fr<C>,
}

impl<C: PrimeOrderCurve> Key<C> {
    /// Its secret is the Keccak-256 of the seed's eight bytes, big-endian.
    pub fn new(seed: u64) -> Self {
        Self { secret: reduced::<C>(&Keccak256::digest(seed.to_be_bytes()).into()) }
    }

    /// Uncompressed.
    pub fn public_key(&self) -> PublicKey {
        public_key(&self.point())
    }

    /// As Ethereum derives it.
    pub fn address(&self) -> Address {
        addresses([self.point()].iter())[0]
    }

    /// r, a low s, and the parity as 0 or 1.
    pub fn sign(&self, hash: &[u8; 32]) -> [u8; 65] {
        let word = |scalar: Fr<C>| big_endian(scalar.into_bigint().as_ref());
        let nonce = reduced::<C>(&Keccak256::digest([word(self.secret), *hash].as_flattened()).into());
        let nonce_point = G1::<C>::generator() * nonce;
        let (x, y) = nonce_point.coordinates().expect("nobody knows a preimage of zero");
        let r = reduced::<C>(&big_endian(x));
        let s = (reduced::<C>(hash) + r * self.secret) / nonce;
        let is_high = word(s) > word(-s);
        let mut signature = [u8::from((y[0] % 2 == 1) != is_high); 65];
        signature[..64].copy_from_slice([word(r), word(if is_high { -s } else { s })].as_flattened());
        signature
    }

    fn point(&self) -> G1<C> {
        G1::generator() * self.secret
    }
}

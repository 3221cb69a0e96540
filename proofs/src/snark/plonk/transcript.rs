//! snarkjs's challenges: Keccak-256 of points and scalars, mod r. No state carries over from one to the next.

use ark_ff::PrimeField;
use pointgate_core::Encoding;
use pointgate_core::typed::{Fr, G1, PairingCurve, Point};
use sha3::{Digest, Keccak256};
use std::marker::PhantomData;

#[derive(Clone)]
pub(super) struct Transcript<C>(Keccak256, PhantomData<C>);

impl<C: PairingCurve> Transcript<C> {
    pub fn new() -> Self {
        Self(Keccak256::new(), PhantomData)
    }

    /// Each is x‖y, big-endian. The identity is all zeros, on both curves.
    pub fn points(mut self, points: &[G1<C>]) -> Self {
        for point in points {
            self.0.update(point.encode(Encoding::Raw).expect("every curve has the raw encoding"));
        }
        self
    }

    pub fn scalars(mut self, scalars: &[Fr<C>]) -> Self {
        for scalar in scalars {
            scalar.into_bigint().as_ref().iter().rev().for_each(|word| self.0.update(word.to_be_bytes()));
        }
        self
    }

    pub fn challenge(self) -> Fr<C> {
        PrimeField::from_be_bytes_mod_order(&self.0.finalize())
    }
}

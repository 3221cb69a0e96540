//! Keys and proofs in the layouts of other tools.

use crate::samples::*;
use ark_bn254::{Bn254, G1Affine, G2Affine};
use ark_ec::{AffineRepr, pairing::Pairing};

/// Big-endian, with the imaginary parts first: the uncompressed form of gnark, bellman and the EVM.
pub fn uncompressed<A: AffineRepr>(points: &[A]) -> Vec<u8> {
    points.iter().flat_map(|&point| Bn254::uncompressed(point)).collect()
}

pub fn counted32(count: usize) -> Vec<u8> {
    (count as u32).to_be_bytes().into()
}

pub fn vector<A: AffineRepr>(points: &[A]) -> Vec<u8> {
    [counted32(points.len()), uncompressed(points)].concat()
}

/// A Groth16 key with β = 2, γ = 1 and δ = 3.
pub struct Key<E: Pairing> {
    pub alpha: E::G1Affine,
    pub beta_g1: E::G1Affine,
    pub delta_g1: E::G1Affine,
    pub beta: E::G2Affine,
    pub gamma: E::G2Affine,
    pub delta: E::G2Affine,
    pub inputs: Vec<E::G1Affine>,
}

impl<E: Pairing> Key<E> {
    pub fn new() -> Self {
        let g1 = multiples::<E::G1Affine>(7);
        let g2 = multiples::<E::G2Affine>(3);
        Self {
            alpha: g1[3],
            beta_g1: g1[1],
            delta_g1: g1[2],
            beta: g2[1],
            gamma: g2[0],
            delta: g2[2],
            inputs: g1[4..].into(),
        }
    }

    pub fn arkworks(&self) -> Vec<u8> {
        compressed((self.alpha, self.beta, self.gamma, self.delta, self.inputs.clone()))
    }

    pub fn bellman(&self) -> Vec<u8> {
        let g1 = uncompressed(&[self.alpha, self.beta_g1]);
        let delta = [uncompressed(&[self.delta_g1]), uncompressed(&[self.delta])].concat();
        [g1, uncompressed(&[self.beta, self.gamma]), delta, vector(&self.inputs)].concat()
    }
}

/// The points of [`groth16_proof`].
pub fn evm_proof() -> Vec<u8> {
    let g1 = multiples::<G1Affine>(3);
    [uncompressed(&g1[1..2]), uncompressed(&multiples::<G2Affine>(2)[1..]), uncompressed(&g1[2..])].concat()
}

pub fn calldata() -> String {
    let words: Vec<String> = evm_proof().chunks(32).map(|word| format!("\"0x{}\"", hex(word))).collect();
    let pairs: Vec<String> = words.chunks(2).map(|pair| format!("[{}]", pair.join(", "))).collect();
    format!("{},[{},{}],{},[\"0x21\"]", pairs[0], pairs[1], pairs[2], pairs[3])
}

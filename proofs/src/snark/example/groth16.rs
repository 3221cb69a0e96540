//! Groth16 proofs from the setup's secrets. A, B and the commitments are free; C and pok are solved for.

use super::{Example, Setup, count, decimal, encoded, g1, g2, scalars};
use crate::snark::CommitmentHash;
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_core::typed::{Fr, PairingCurve};
use pointgate_core::{Encoding, expand_message_xmd};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sha3::Keccak256;

impl<C: PairingCurve> Setup<C> {
    /// Adds gnark's commitments: for each, the inputs and earlier hashes that it commits to, counted from 1.
    pub fn with_commitments(self, committed: &[&[usize]], commitment_hash: CommitmentHash) -> Self {
        Self { committed: committed.iter().map(|list| list.to_vec()).collect(), commitment_hash, ..self }
    }

    /// The verification key as gnark writes it, compressed.
    pub fn gnark_key(&self) -> Vec<u8> {
        if self.gnark_plonk_commitments.is_some() {
            return self.gnark_plonk_key();
        }
        let in_g1 = |log| encoded(g1::<C>(log), Encoding::Gnark);
        let in_g2 = |log| encoded(g2::<C>(log), Encoding::Gnark);
        let [alpha, beta, gamma, delta] = self.trapdoor();
        let mut key = [in_g1(alpha), in_g1(beta), in_g2(beta), in_g2(gamma), in_g1(delta), in_g2(delta)].concat();
        key.extend(count(self.bases().count()));
        key.extend(self.bases().flat_map(in_g1));
        key.extend(count(self.committed.len()));
        for list in &self.committed {
            key.extend(count(list.len()));
            key.extend(list.iter().flat_map(|&j| (j as u64).to_be_bytes()));
        }
        key.extend(count(self.committed.len()));
        for index in 0..self.committed.len() {
            key.extend([self.secret("P"), self.secret(&format!("Q{index}"))].into_iter().flat_map(in_g2));
        }
        key
    }

    /// A Groth16 verification key as arkworks writes it, uncompressed.
    pub fn arkworks_key(&self) -> Vec<u8> {
        let in_g1 = |log| encoded(g1::<C>(log), Encoding::ArkworksUncompressed);
        let in_g2 = |log| encoded(g2::<C>(log), Encoding::ArkworksUncompressed);
        let [alpha, beta, gamma, delta] = self.trapdoor();
        let mut key = [in_g1(alpha), in_g2(beta), in_g2(gamma), in_g2(delta)].concat();
        key.extend((self.bases().count() as u64).to_le_bytes());
        key.extend(self.bases().flat_map(in_g1));
        key
    }

    pub(super) fn groth16_key(&self) -> Value {
        let [alpha, beta, gamma, delta] = self.trapdoor();
        json!({
            "vk_alpha_1": decimal(g1::<C>(alpha)),
            "vk_beta_2": decimal(g2::<C>(beta)),
            "vk_gamma_2": decimal(g2::<C>(gamma)),
            "vk_delta_2": decimal(g2::<C>(delta)),
            "IC": Value::from_iter(self.bases().map(|base| decimal(g1::<C>(base)))),
        })
    }

    /// Returns snarkjs's form, and puts the binary ones in `example`.
    pub(super) fn groth16_proof(
        &self,
        free: impl Fn(&str) -> Fr<C>,
        inputs: &[Fr<C>],
        [error, knowledge_error]: [Fr<C>; 2],
        example: &mut Example,
    ) -> Value {
        let to_field =
            |message: &[u8], tag: &str| expand_message_xmd(message, tag.as_bytes(), 48).expect("a legal tag");
        let commitments: Vec<_> = (0..self.committed.len()).map(|index| free(&format!("D{index}"))).collect();
        let mut wires = [&[Fr::<C>::ONE], inputs].concat();
        for (&log, list) in commitments.iter().zip(&self.committed) {
            let committed: Vec<_> = list.iter().map(|&j| wires[j]).collect();
            let message = [encoded(g1::<C>(log), Encoding::GnarkUncompressed), scalars(&committed)].concat();
            wires.push(PrimeField::from_be_bytes_mod_order(&match self.commitment_hash {
                CommitmentHash::HashToField => to_field(&message, "bsb22-commitment"),
                CommitmentHash::Keccak256 => Keccak256::digest(message).to_vec(),
                CommitmentHash::Sha256 => Sha256::digest(message).to_vec(),
            }));
        }
        let t = Fr::<C>::from_be_bytes_mod_order(&to_field(&scalars(&wires[1 + inputs.len()..]), "G16-BSB22"));
        let folded = commitments.iter().zip(0..).map(|(&log, i)| t.pow([i]) * log * self.secret(&format!("Q{i}")));
        let knowledge = (knowledge_error - folded.sum::<Fr<C>>()) / self.secret("P");

        let [alpha, beta, gamma, delta] = self.trapdoor();
        let terms = self.bases().zip(wires).map(|(base, wire)| base * wire);
        let sum: Fr<C> = terms.chain(commitments.iter().copied()).sum();
        let a = g1::<C>(free("A"));
        let b = g2::<C>(free("B"));
        let c = g1::<C>((free("A") * free("B") - alpha * beta - sum * gamma + error) / delta);

        let head = |encoding| [encoded(a, encoding), encoded(b, encoding), encoded(c, encoding)].concat();
        let tail = |encoding| -> Vec<u8> {
            commitments.iter().chain([&knowledge]).flat_map(|&log| encoded(g1::<C>(log), encoding)).collect()
        };
        example.gnark = [head(Encoding::Gnark), count(commitments.len()).into(), tail(Encoding::Gnark)].concat();
        example.arkworks = head(Encoding::ArkworksUncompressed);
        example.arkworks_inputs = (inputs.len() as u64).to_le_bytes().into();
        example.arkworks_inputs.extend(inputs.iter().flat_map(|input| input.into_bigint().to_bytes_le()));
        example.evm = head(Encoding::Evm);
        if !commitments.is_empty() {
            example.evm.extend(tail(Encoding::Evm));
        }
        json!({"pi_a": decimal(a), "pi_b": decimal(b), "pi_c": decimal(c)})
    }

    fn trapdoor(&self) -> [Fr<C>; 4] {
        ["alpha", "beta", "gamma", "delta"].map(|name| self.secret(name))
    }

    /// The logarithms of K₀, K₁, ….
    fn bases(&self) -> impl Iterator<Item = Fr<C>> {
        (0..=self.input_count + self.committed.len()).map(|index| self.secret(&format!("K{index}")))
    }
}

//! True proofs of the statements that SP1 and RISC Zero make.

use super::Setup;
use ark_ff::PrimeField;
use num_bigint::BigUint;
use pointgate_core::typed::{Bn254, Fr};
use sha2::{Digest, Sha256};

type Scalar = Fr<Bn254>;

impl Setup<Bn254> {
    /// Under [`gnark_key`](Self::gnark_key), which needs two inputs more than `header` has words.
    pub fn sp1_proof(&self, program_key: &[u8; 32], public_values: &[u8], header: &[[u8; 32]]) -> Vec<u8> {
        let digest = BigUint::from_bytes_be(&Sha256::digest(public_values)) % (BigUint::from(1u8) << 253u32);
        let mut inputs = vec![Scalar::from_be_bytes_mod_order(program_key), Scalar::from(digest)];
        inputs.extend(header.iter().map(|word| Scalar::from_be_bytes_mod_order(word)));
        [&Sha256::digest(self.gnark_key())[..4], header.as_flattened(), &self.proof_for(0, &inputs).evm].concat()
    }

    /// With no selector. The key needs five inputs.
    pub fn risc0_seal(
        &self,
        control_root: &[u8; 32],
        control_id: &[u8; 32],
        image_id: &[u8; 32],
        journal: &[u8],
    ) -> Vec<u8> {
        let hash = |tag: &str, parts: &[&[u8]]| Sha256::digest([&Sha256::digest(tag)[..], &parts.concat()].concat());
        let state = hash("risc0.SystemState", &[&[0; 36], &[1, 0]]);
        let output = hash("risc0.Output", &[&Sha256::digest(journal), &[0; 32], &[2, 0]]);
        let claim = hash("risc0.ReceiptClaim", &[&[0; 32], image_id, &state, &output, &[0; 8], &[4, 0]]);
        let halves = control_root.chunks(16).chain(claim.chunks(16)).map(Scalar::from_le_bytes_mod_order);
        self.proof_for(0, &Vec::from_iter(halves.chain([Scalar::from_be_bytes_mod_order(control_id)]))).evm
    }
}

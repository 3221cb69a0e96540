//! Whole blob transactions. The honest ones are the library's generated examples, which its tests confirm with c-kzg.

use super::{
    Case, Forgeries, Input,
    groups::{BlsG1, Group, encoded},
};
use crate::verdict::Verdict;
use ark_bls12_381::{Fr, G1Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, PrimeField};
use ark_serialize::CanonicalDeserialize;
use ark_std::rand::{Rng, rngs::StdRng, seq::SliceRandom};
use pointgate_proofs::kzg::example::{Sidecar, transaction};

const SCALAR_BYTES: usize = 32;

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// Two proofs whose errors cancel in a plain sum, or the only proof.
    ShiftedProofs,
    ForeignBlob,
    ProofOutsideSubgroup,
    ScalarOfR,
    ForeignCommitment,
    TrailingByte,
}

const FAULTS: [Fault; 6] = [
    Fault::ShiftedProofs,
    Fault::ForeignBlob,
    Fault::ProofOutsideSubgroup,
    Fault::ScalarOfR,
    Fault::ForeignCommitment,
    Fault::TrailingByte,
];

/// One transaction of `blobs` blobs, each made by `prove`.
pub fn blob_transaction(blobs: usize, prove: fn(u64) -> Sidecar, forged: Forgeries, rng: &mut StdRng) -> Case {
    let sidecars: Vec<_> = (0..blobs).map(|_| prove(rng.r#gen())).collect();
    let (bytes, reason) = match FAULTS.choose(rng).filter(|_| forged != Forgeries::None) {
        Some(&fault) => (plant(fault, sidecars.clone(), rng), Some(fault.reason())),
        None => (transaction(&sidecars), None),
    };
    let wrapper_version = u8::from(sidecars[0].proofs.len() > 1);
    let expected = Verdict { identity_count: None, ..Verdict::expected(&[reason], 0) };
    Case { curve: BlsG1::CURVE, input: Input::Transaction { bytes: bytes.into(), wrapper_version, blobs }, expected }
}

impl Fault {
    fn reason(self) -> &'static str {
        match self {
            Self::ShiftedProofs | Self::ForeignBlob => "equation_false",
            Self::ProofOutsideSubgroup => "not_in_subgroup",
            Self::ScalarOfR => "scalar_out_of_range",
            Self::ForeignCommitment => "hash_mismatch",
            Self::TrailingByte => "bad_encoding",
        }
    }
}

fn plant(fault: Fault, mut sidecars: Vec<Sidecar>, rng: &mut StdRng) -> Vec<u8> {
    let victim = rng.gen_range(0..sidecars.len());
    let Sidecar { blob, commitment, proofs, .. } = &mut sidecars[victim];
    match fault {
        Fault::ShiftedProofs => {
            let shifts = [G1Affine::generator(), -G1Affine::generator()];
            let first = rng.gen_range(0..proofs.len());
            proofs[first..].iter_mut().zip(shifts).for_each(|(proof, shift)| add(proof, shift));
        }
        Fault::ForeignBlob => *blob = Sidecar::with_blob_proof(rng.r#gen()).blob,
        Fault::ProofOutsideSubgroup => add(proofs.choose_mut(rng).expect("a proof"), BlsG1::torsion()[0]),
        Fault::ScalarOfR => {
            let start = SCALAR_BYTES * rng.gen_range(0..blob.len() / SCALAR_BYTES);
            blob[start..][..SCALAR_BYTES].copy_from_slice(&Fr::MODULUS.to_bytes_be());
        }
        Fault::ForeignCommitment => {
            // The hashes are made from the commitments, so one is replaced after encoding.
            let own = commitment.clone();
            let mut bytes = transaction(&sidecars);
            let start = bytes.windows(own.len()).rposition(|window| window == own).expect("the commitment");
            bytes[start..][..own.len()].copy_from_slice(&encoded(&G1Affine::generator()));
            return bytes;
        }
        Fault::TrailingByte => return [transaction(&sidecars), vec![0]].concat(),
    }
    transaction(&sidecars)
}

fn add(point: &mut Vec<u8>, shift: G1Affine) {
    let own = G1Affine::deserialize_compressed_unchecked(&point[..]).expect("an honest proof");
    *point = encoded(&(own + shift).into_affine());
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_std::rand::SeedableRng;
    use pointgate_proofs::{Verifier, kzg::TransactionRules};

    #[test]
    fn each_fault_has_the_reason_that_is_expected_of_it() {
        let mut rng = StdRng::seed_from_u64(1);
        for (version, sidecar) in [(0, Sidecar::with_blob_proof(1)), (1, Sidecar::with_cell_proofs(1))] {
            let planted = FAULTS.map(|fault| plant(fault, vec![sidecar.clone()], &mut rng));
            let report =
                Verifier::new().blob_transactions(&planted, TransactionRules::new().wrapper_version(version)).unwrap();
            assert_eq!(Vec::from_iter(report.invalid.iter().map(|bad| bad.reason.name())), FAULTS.map(Fault::reason));
        }
    }
}

//! Valid blobs and transactions under the mainnet setup, for trying things out and for tests.
//!
//! They cost a verifier as much as real ones, and c-kzg accepts them. Their polynomials have few terms, so that the
//! built-in points are enough to prove them.

use super::domain::{CELL_ROOTS, bit_reversed, roots_of_unity};
use super::items::{challenges, versioned_hash};
use super::setup::built_in;
use super::{BLOB_SCALARS, Blob, CELL_SCALARS, CELLS_PER_BLOB, ENCODING, Fr, G1, Setup};
use crate::Verifier;
use crate::transactions::envelope::BLOB;
use crate::transactions::example::{list, typed, with_hashes};
use alloy_rlp::encode;
use ark_ff::{AdditiveGroup, BigInteger, PrimeField};
use ark_poly::EvaluationDomain;
use pointgate_core::typed::Point;
use sha2::{Digest, Sha256};

const TAU_64_G: &str =
    "a9ef67304dc297ab5af778cf8afa849eeac27db4b6978963e97b95ef7a8d3264d0d07775f728c298a2b6daed2ecf5053";
const TAU_128_G: &str =
    "83dcae2568a0c518793c0f6e38b42f9ceb50673d100b556a17ec8bd9faeec84afe50b8d72422c6b2356959667bb8e2de";

/// A blob with its commitment and proofs. The same seed always gives the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sidecar {
    /// 4,096 scalars.
    pub blob: Vec<u8>,
    /// A compressed point.
    pub commitment: Vec<u8>,
    /// One compressed point, or 128.
    pub proofs: Vec<Vec<u8>>,
}

impl Sidecar {
    /// With the one proof of EIP-4844.
    pub fn with_blob_proof(seed: u64) -> Self {
        let polynomial = coefficients(seed, CELL_SCALARS);
        let blob = blob_of(&polynomial);
        let commitment = encoded_sums(&[at_tau(&polynomial)]).remove(0);

        // Horner's rule at z passes through the coefficients of the quotient by X − z.
        let z = challenges([(&blob[..], &commitment[..])])[0];
        let mut quotient = polynomial[1..].to_vec();
        for degree in (1..quotient.len()).rev() {
            quotient[degree - 1] = quotient[degree - 1] + z * quotient[degree];
        }
        Self { blob, commitment, proofs: encoded_sums(&[at_tau(&quotient)]) }
    }

    /// With the 128 proofs of EIP-7594.
    pub fn with_cell_proofs(seed: u64) -> Self {
        // p = low + α·X⁶⁴ + β·X¹²⁸, whose quotient by X⁶⁴ − x is α + βx + β·X⁶⁴.
        let mut polynomial = coefficients(seed, 2 * CELL_SCALARS + 1);
        polynomial[CELL_SCALARS + 1..2 * CELL_SCALARS].fill(Fr::ZERO);
        let alpha = polynomial[CELL_SCALARS];
        let beta = polynomial[2 * CELL_SCALARS];
        let tau_64_g = built_in(TAU_64_G);

        let mut commitment = at_tau(&polynomial[..CELL_SCALARS]);
        commitment.extend([(alpha, tau_64_g), (beta, built_in(TAU_128_G))]);
        let quotient = |x| vec![(alpha + beta * x, G1::generator()), (beta, tau_64_g)];
        Self {
            blob: blob_of(&polynomial),
            commitment: encoded_sums(&[commitment]).remove(0),
            proofs: encoded_sums(&CELL_ROOTS.iter().map(quotient).collect::<Vec<_>>()),
        }
    }

    /// With its last proof negated. Every point is still valid, and the proof is false.
    #[must_use]
    pub fn forged(mut self) -> Self {
        const SIGN_FLAG: u8 = 0x20;
        if let Some(flags) = self.proofs.last_mut().and_then(|proof| proof.first_mut()) {
            *flags ^= SIGN_FLAG;
        }
        self
    }

    /// As [`Verifier::blobs`] takes it.
    pub fn as_item(&self) -> Blob<'_> {
        Blob::new(&self.blob, &self.commitment, self.proofs.iter().map(Vec::as_slice))
    }
}

/// The network form of a transaction with these blobs: version 1 if the first has cell proofs, and otherwise version 0.
///
/// It is for chain 1, and signed by the [example key](crate::ecdsa::example::Key) of seed 0.
pub fn transaction(sidecars: &[Sidecar]) -> Vec<u8> {
    let hashes: Vec<_> = sidecars.iter().map(|sidecar| versioned_hash(&sidecar.commitment)).collect();
    let has_cell_proofs = sidecars.first().is_some_and(|sidecar| sidecar.proofs.len() == CELLS_PER_BLOB);
    let entries = [
        with_hashes(BLOB, 1, 0, &hashes).split_off(1),
        if has_cell_proofs { encode(1u64) } else { Vec::new() },
        list(sidecars.iter().map(|sidecar| encode(&sidecar.blob[..]))),
        list(sidecars.iter().map(|sidecar| encode(&sidecar.commitment[..]))),
        list(sidecars.iter().flat_map(|sidecar| &sidecar.proofs).map(|proof| encode(&proof[..]))),
    ];
    typed(BLOB, entries)
}

fn coefficients(seed: u64, count: usize) -> Vec<Fr> {
    let digest = |degree| Sha256::digest([seed, degree].map(u64::to_be_bytes).as_flattened());
    (0..count as u64).map(|degree| Fr::from_be_bytes_mod_order(&digest(degree))).collect()
}

fn blob_of(polynomial: &[Fr]) -> Vec<u8> {
    let values = bit_reversed(&roots_of_unity(BLOB_SCALARS).fft(polynomial));
    values.iter().flat_map(|value| value.into_bigint().to_bytes_be()).collect()
}

/// The terms of p(τ)·G, for a degree below 64.
fn at_tau(polynomial: &[Fr]) -> Vec<(Fr, G1)> {
    polynomial.iter().copied().zip(Setup::mainnet().g1_powers.iter().copied()).collect()
}

fn encoded_sums(sums: &[Vec<(Fr, G1)>]) -> Vec<Vec<u8>> {
    let verification = Verifier::new().begin().expect("the default options are good");
    verification.msm_each(sums).iter().map(|sum| sum.encode(ENCODING).expect("the curve has this encoding")).collect()
}

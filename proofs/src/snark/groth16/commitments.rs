//! gnark's Pedersen commitments, in the form that they have had since its version 0.11.
//!
//! Each commitment Dᵢ adds an input hᵢ, the hash of Dᵢ and of the inputs that it commits to. With t the hash of all hᵢ,
//!
//! ```text
//! Π e(tⁱ·Dᵢ, Qᵢ)·e(pok, P) = 1
//! ```
//!
//! shows that the prover made each Dᵢ from the key's commitment bases. Without it, Dᵢ could cancel any input in L.

use crate::Error;
use crate::report::Fault;
use crate::snark::CommitmentHash;
use crate::snark::circuit::{Call, MAX_COMMITMENTS};
use crate::snark::points::{ProofPoints, bad_key, finite_key_points};
use ark_ff::{BigInteger, PrimeField};
use pointgate_core::typed::{Fr, G1, G2, PairingCurve, Point, PreparedG2, Product};
use pointgate_core::{Encoding, Reason};
use pointgate_formats::snark::{Flaw, Groth16Key, Groth16Proof, Place};

const COMMITMENT_TAG: &[u8] = b"bsb22-commitment";
const FOLDING_TAG: &[u8] = b"G16-BSB22";

/// Empty in a key without commitments.
pub(super) struct CommitmentKey<C: PairingCurve> {
    /// P, which all commitments share.
    base: Option<PreparedG2<C>>,
    entries: Vec<Entry<C>>,
}

struct Entry<C: PairingCurve> {
    /// Qᵢ = −σᵢ·P, for the setup's secret σᵢ.
    shifted_base: PreparedG2<C>,
    /// The j of each xⱼ that goes into hᵢ. Each names an input or an earlier hash.
    committed: Vec<usize>,
}

pub(super) struct Commitments<C: PairingCurve> {
    pub points: Vec<G1<C>>,
    knowledge: G1<C>,
    folding_challenge: Fr<C>,
}

impl<C: PairingCurve> CommitmentKey<C> {
    /// On success, the key has more bases than commitments.
    pub fn new(key: &Groth16Key<'_>) -> Result<Self, Error> {
        let (count, bases) = (key.committed.len(), key.bases.len());
        if count > 0 && !key.legacy_commitment_key.is_empty() {
            return Err(bad_key("commitments from before gnark 0.11 are not sound; make the key again"));
        }
        if count > MAX_COMMITMENTS {
            return Err(bad_key(format_args!("it has more than {MAX_COMMITMENTS} commitments")));
        }
        if key.commitment_keys.len() != 2 * count {
            return Err(bad_key(format_args!("it has {count} commitments, but not as many commitment keys")));
        }
        let Some(input_count) = bases.checked_sub(1 + count) else {
            return Err(bad_key(format_args!("IC has {bases} points, but needs at least {}", 1 + count)));
        };

        let points: Vec<G2<C>> = finite_key_points(&key.commitment_keys)?;
        let mut entries = Vec::new();
        for (index, (&[base, shifted_base], committed)) in points.as_chunks().0.iter().zip(&key.committed).enumerate() {
            if base != points[0] {
                return Err(bad_key("the commitment keys do not share their first point"));
            }
            let known = 1..=(input_count + index) as u64;
            if committed.len() > bases || !committed.iter().all(|j| known.contains(j)) {
                return Err(bad_key(format_args!("commitment {index} commits to an input that does not exist")));
            }
            let committed = committed.iter().map(|&j| j as usize).collect();
            entries.push(Entry { shifted_base: PreparedG2::new(shifted_base), committed });
        }
        Ok(Self { base: points.first().copied().map(PreparedG2::new), entries })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// P, Q₀, P, Q₁, ….
    pub fn points(&self) -> Vec<G2<C>> {
        let pairs = self.entries.iter().flat_map(|entry| self.base.iter().chain([&entry.shifted_base]));
        pairs.map(PreparedG2::point).collect()
    }

    pub fn pairings(&self) -> usize {
        self.len() + usize::from(self.base.is_some())
    }

    pub fn memory(&self) -> usize {
        let entry =
            |entry: &Entry<C>| size_of_val(entry) + entry.shifted_base.memory() + size_of_val(&*entry.committed);
        self.base.iter().map(PreparedG2::memory).chain(self.entries.iter().map(entry)).sum()
    }

    /// Takes a proof's commitments, which are as many as the key's, and appends their hashes to `scalars`, which holds x₀ and the inputs.
    pub fn read(
        &self,
        call: &Call<'_>,
        proof: &Groth16Proof<'_>,
        g1: &ProofPoints<'_, G1<C>>,
        scalars: &mut Vec<Fr<C>>,
    ) -> Result<Option<Commitments<C>>, Fault> {
        let points = proof.commitments.iter().map(|point| g1.or_identity(point)).collect::<Result<Vec<_>, _>>()?;
        // gnark writes this point also when there is no commitment, and then ignores its value.
        let knowledge = proof.knowledge.as_ref().map(|point| g1.or_identity(point)).transpose()?;
        if points.is_empty() {
            return Ok(None);
        }
        let knowledge = knowledge.ok_or_else(|| call.fault(Flaw::new(Reason::BadEncoding), Place::new("pok")))?;

        let mut hashes = Vec::new();
        for (point, entry) in points.iter().zip(&self.entries) {
            let mut message = point.encode(Encoding::GnarkUncompressed).expect("gnark has both curves");
            message.extend(entry.committed.iter().flat_map(|&j| scalars[j].into_bigint().to_bytes_be()));
            let input: Fr<C> = call.commitment_hash.to_scalar(&message, COMMITMENT_TAG);
            scalars.push(input);
            hashes.extend(input.into_bigint().to_bytes_be());
        }
        let folding_challenge = CommitmentHash::HashToField.to_scalar(&hashes, FOLDING_TAG);
        Ok(Some(Commitments { points, knowledge, folding_challenge }))
    }

    /// Pushes the commitments' equation, raised to `weight`.
    pub fn push_knowledge<'a>(&'a self, commitments: &Commitments<C>, weight: Fr<C>, product: &mut Product<'a, C>) {
        let mut scalar = weight;
        for (&point, entry) in commitments.points.iter().zip(&self.entries) {
            product.push(scalar, point, &entry.shifted_base);
            scalar *= commitments.folding_challenge;
        }
        if let Some(base) = &self.base {
            product.push(weight, commitments.knowledge, base);
        }
    }
}

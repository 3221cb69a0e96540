//! Groth16, from Groth, "On the size of pairing-based non-interactive arguments", with gnark's commitments.
//!
//! With x₀ = 1 and L = Σ xⱼKⱼ + Σ Dᵢ, a proof (A, B, C) with commitments Dᵢ holds if
//!
//! ```text
//! e(A, B) = e(α, β)·e(L, γ)·e(C, δ)
//! ```
//!
//! and the commitments' own equation holds. A batch costs one Miller loop for each proof, and three more. A lone
//! proof has e(α, β) ready.

mod commitments;

use super::circuit::{Call, Circuit, MAX_INPUTS};
use super::points::{ProofPoints, bad_key, key_point, key_points};
use super::proof::Statement;
use super::weakness::{self, Weakness};
use super::zkvm;
use crate::report::{Fault, Verdicts};
use crate::{Error, Reason, Report};
use ark_ff::{AdditiveGroup, Field};
use commitments::{CommitmentKey, Commitments};
use pointgate_core::typed::{
    ClaimSize, Claims, FixedBases, Fr, G1, G2, PairingCurve, PreparedG2, Product, Weights, parallel_map,
};
use pointgate_formats::snark::{Flaw, Groth16Key, Groth16Proof, Place};

/// How many of the Kⱼ keep their multiples. A longer sum is efficient without them, and they take much memory.
const FIXED_BASES: usize = 32;

pub(super) struct Key<C: PairingCurve> {
    alpha: G1<C>,
    beta: PreparedG2<C>,
    gamma: PreparedG2<C>,
    delta: PreparedG2<C>,
    /// K₀, then a point for each input, then one for each commitment's hash.
    bases: Vec<G1<C>>,
    first_bases: FixedBases<G1<C>>,
    commitment_key: CommitmentKey<C>,
}

struct Proof<C: PairingCurve> {
    a: G1<C>,
    b: G2<C>,
    c: G1<C>,
    /// The xⱼ, one for each of the key's bases.
    scalars: Vec<Fr<C>>,
    commitments: Option<Commitments<C>>,
}

impl<C: PairingCurve> Key<C> {
    pub fn new(key: &Groth16Key<'_>) -> Result<Self, Error> {
        if key.bases.len() > MAX_INPUTS + 1 {
            return Err(bad_key(format_args!("it has more than {MAX_INPUTS} inputs")));
        }
        let alpha = key_point(&key.alpha)?;
        let beta = PreparedG2::with_partner(key_point(&key.beta)?, alpha);
        let gamma = PreparedG2::new(key_point(&key.gamma)?);
        let delta = PreparedG2::new(key_point(&key.delta)?);
        let commitment_key = CommitmentKey::new(key)?;
        let bases = key_points(&key.bases)?;
        // No equation uses these, but a key with a bad point is damaged.
        key_points::<G1<C>>(&key.spare)?;
        key_points::<G2<C>>(&key.legacy_commitment_key)?;

        let first_bases = FixedBases::new(&bases[..bases.len().min(FIXED_BASES)]);
        Ok(Self { alpha, beta, gamma, delta, bases, first_bases, commitment_key })
    }

    /// The malformed items, and the claims of the others.
    pub fn claims(&self, call: &Call<'_>) -> Result<(Verdicts, impl Claims<Curve = C>), Error> {
        let mut read = call.read(|written| Groth16Proof::read(written, C::CURVE));
        // Before any point is validated, so that surplus ones cost nothing.
        for item in &mut read {
            if item.as_ref().is_ok_and(|(_, proof)| proof.commitments.len() != self.commitment_key.len()) {
                *item = Err(call.fault(Flaw::new(Reason::BadCount), Place::new("commitments")));
            }
        }
        let g1 = ProofPoints::validate(call, read.iter().flatten().flat_map(|(_, proof)| proof.g1_points()))?;
        let g2 = ProofPoints::validate(call, read.iter().flatten().map(|(_, proof)| &proof.b))?;
        let proofs = parallel_map(&read, |item| self.proof(call, item.as_ref().map_err(Fault::clone)?, &g1, &g2));
        let (verdicts, proofs) = Verdicts::sort_out(proofs);
        Ok((verdicts, Batch { key: self, proofs }))
    }

    fn proof(
        &self,
        call: &Call<'_>,
        (statement, proof): &(&Statement<'_>, Groth16Proof<'_>),
        g1: &ProofPoints<'_, G1<C>>,
        g2: &ProofPoints<'_, G2<C>>,
    ) -> Result<Proof<C>, Fault> {
        let a = g1.one(&proof.a)?;
        let b = g2.one(&proof.b)?;
        let c = g1.one(&proof.c)?;
        let mut scalars = vec![Fr::<C>::ONE];
        scalars.extend(statement.inputs::<Fr<C>>(self.input_count())?);
        let commitments = self.commitment_key.read(call, proof, g1, &mut scalars)?;
        Ok(Proof { a, b, c, scalars, commitments })
    }
}

impl<C: PairingCurve> Circuit for Key<C> {
    fn input_count(&self) -> usize {
        self.bases.len() - 1 - self.commitment_key.len()
    }

    fn memory(&self) -> usize {
        let lines = self.beta.memory() + self.gamma.memory() + self.delta.memory();
        lines + size_of_val(self.bases.as_slice()) + self.first_bases.memory() + self.commitment_key.memory()
    }

    fn weaknesses(&self) -> Vec<Weakness> {
        let mut weaknesses =
            weakness::of_groth16(self.alpha, [&self.beta, &self.gamma, &self.delta].map(PreparedG2::point));
        weaknesses.extend(weakness::of_bases(self.alpha, &self.bases));
        weaknesses.extend(weakness::of_commitment_keys(&self.commitment_key.points()));
        weaknesses
    }

    fn digest(&self) -> Option<[u8; 32]> {
        let in_g2 = [&self.beta, &self.gamma, &self.delta].map(PreparedG2::point);
        let suits_a_zkvm = self.commitment_key.len() == 0 && self.input_count() <= zkvm::MAX_INPUTS;
        suits_a_zkvm.then(|| zkvm::risc0_key_digest(self.alpha, in_g2, &self.bases))
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error> {
        let mut report = call.report(self.claims(call)?)?;
        let has_commitments = self.commitment_key.len() > 0;
        for invalid in report.invalid.iter_mut().filter(|it| has_commitments && it.reason == Reason::EquationFalse) {
            let hash = call.commitment_hash;
            invalid.hint = Some(format!("if the prover's hash of commitments is not {hash}, give commitment_hash"));
        }
        Ok(report)
    }
}

struct Batch<'k, C: PairingCurve> {
    key: &'k Key<C>,
    proofs: Vec<Proof<C>>,
}

impl<C: PairingCurve> Claims for Batch<'_, C> {
    type Curve = C;

    fn count(&self) -> usize {
        self.proofs.len()
    }

    fn size(&self, _: usize) -> ClaimSize {
        match self.key.commitment_key.len() {
            0 => ClaimSize::new(1, 1, 1),
            commitments => ClaimSize::new(2, 2 + 2 * commitments, 1),
        }
    }

    fn shared_pairings(&self) -> usize {
        3 + self.key.commitment_key.pairings()
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<C>, product: &mut Product<'a, C>) {
        let key = self.key;
        // Σ weight·xⱼ over the items, for each j. A takes the minus sign, so that a lone proof's small inputs stay small.
        let mut sums = vec![Fr::<C>::ZERO; key.bases.len()];
        for proof in items.iter().map(|&item| &self.proofs[item]) {
            let weight = weights.draw();
            product.push(-weight, proof.a, proof.b);
            product.push(weight, proof.c, &key.delta);
            for (sum, scalar) in sums.iter_mut().zip(&proof.scalars) {
                *sum += weight * scalar;
            }
            if let Some(commitments) = &proof.commitments {
                for &point in &commitments.points {
                    product.push(weight, point, &key.gamma);
                }
                key.commitment_key.push_knowledge(commitments, weights.draw(), product);
            }
        }
        product.push(sums[0], key.alpha, &key.beta);
        let fixed = key.first_bases.len();
        product.push_fixed(&sums[..fixed], &key.first_bases, &key.gamma);
        for (&sum, &base) in sums.iter().zip(&key.bases).skip(fixed) {
            product.push(sum, base, &key.gamma);
        }
    }
}

//! Groth16, from Groth, "On the size of pairing-based non-interactive arguments", with gnark's commitments.
//!
//! With x₀ = 1 and L = Σ xⱼKⱼ + Σ Dᵢ, a proof (A, B, C) with commitments Dᵢ holds if
//!
//! ```text
//! e(A, B) = e(α, β)·e(L, γ)·e(C, δ)
//! ```
//!
//! and the commitments' own equation holds. A batch costs one Miller loop for each proof, and three more.

mod commitments;

use super::key::{Call, Circuit, MAX_INPUTS};
use super::points::{ProofPoints, bad_key, key_point, key_points};
use crate::report::{Fault, Verdicts};
use crate::{Error, Report, Warning};
use ark_ff::{AdditiveGroup, Field};
use commitments::{CommitmentKey, Commitments};
use pointgate_core::typed::{
    ClaimSize, Claims, FixedBases, Fr, G1, G2, PairingCurve, Point, PreparedG2, Product, Weights, parallel_map,
};
use pointgate_files::parts::Parts;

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
    pub fn new(parts: &Parts) -> Result<Self, Error> {
        if parts.points("IC").count() > MAX_INPUTS + 1 {
            return Err(bad_key(format_args!("it has more than {MAX_INPUTS} inputs")));
        }
        let alpha = key_point(parts, "alpha")?;
        let beta = PreparedG2::new(key_point(parts, "beta")?);
        let gamma = PreparedG2::new(key_point(parts, "gamma")?);
        let delta = PreparedG2::new(key_point(parts, "delta")?);
        let bases = key_points(parts, "IC")?;
        // No equation uses these, but a key with a bad point is damaged.
        key_points::<G1<C>>(parts, "beta_g1")?;
        key_points::<G1<C>>(parts, "delta_g1")?;
        key_points::<G2<C>>(parts, "legacy_commitment_key")?;

        let commitment_key = CommitmentKey::new(parts, bases.len())?;
        let first_bases = FixedBases::new(&bases[..bases.len().min(FIXED_BASES)]);
        Ok(Self { alpha, beta, gamma, delta, bases, first_bases, commitment_key })
    }

    /// The malformed items, and the claims of the others.
    pub fn claims(&self, call: &Call<'_>) -> Result<(Verdicts, impl Claims<Curve = C>), Error> {
        let g1 = ProofPoints::validate(call, &["A", "C", "commitments", "pok"])?;
        let g2 = ProofPoints::validate(call, &["B"])?;
        let proofs = parallel_map(g1.into_iter().zip(g2), |(g1, g2)| self.proof(call, g1?, g2?));
        let (verdicts, proofs) = Verdicts::sort_out(proofs);
        Ok((verdicts, Batch { key: self, proofs }))
    }

    fn proof(
        &self,
        call: &Call<'_>,
        g1: ProofPoints<'_, G1<C>>,
        g2: ProofPoints<'_, G2<C>>,
    ) -> Result<Proof<C>, Fault> {
        let a = g1.one("A")?;
        let b = g2.one("B")?;
        let c = g1.one("C")?;
        let mut scalars = vec![Fr::<C>::ONE];
        scalars.extend(g1.statement.inputs::<Fr<C>>(self.input_count())?);
        let commitments = self.commitment_key.read(&g1, call.commitment_hash, &mut scalars)?;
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

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if [self.delta.point(), -self.delta.point()].contains(&self.gamma.point()) {
            let detail = "γ = ±δ: the key has had no phase-2 contribution, and anyone can forge proofs for it";
            warnings.push(Warning::new("gamma_equals_delta", detail));
        }
        if let Some(input) = self.bases[1..=self.input_count()].iter().position(Point::is_identity) {
            let detail =
                format!("IC[{}] is the identity, so a proof holds for any value of inputs[{input}]", input + 1);
            warnings.push(Warning::new("unbound_input", detail));
        }
        warnings
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error> {
        call.report(self.claims(call)?)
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
        // −Σ weight·xⱼ over the items, for each j.
        let mut sums = vec![Fr::<C>::ZERO; key.bases.len()];
        for proof in items.iter().map(|&item| &self.proofs[item]) {
            let weight = weights.draw();
            product.push(weight, proof.a, proof.b);
            product.push(-weight, proof.c, &key.delta);
            for (sum, scalar) in sums.iter_mut().zip(&proof.scalars) {
                *sum -= weight * scalar;
            }
            if let Some(commitments) = &proof.commitments {
                for &point in &commitments.points {
                    product.push(-weight, point, &key.gamma);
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

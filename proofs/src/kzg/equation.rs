//! The pairing equation of a batch. `docs/soundness-proofs.md` derives it and proves its error bound.
//!
//! Every proof π says that the polynomial committed to by C leaves the remainder I on division by Xⁿ − c:
//!
//! ```text
//! e(π, τⁿH) = e(C + c·π − I(τ)·G, H)
//! ```
//!
//! An opening has n = 1, c = z and I = y. Cell j has n = 64, c = xⱼ, and the I that interpolates it. A combination
//! raises each equation to a weight and moves its right side to the left.

use super::claim::{Claim, Statement};
use super::domain::{CELL_ROOTS, DOMAIN, bit_reversed, powers, roots_of_unity};
use super::{CELL_SCALARS, CELLS_PER_BLOB, CellValues, Fr, G1, Setup};
use ark_ff::{AdditiveGroup, Field};
use ark_poly::EvaluationDomain;
use pointgate_core::typed::{Bls12_381, ClaimSize, Claims, Point, Product, Verification, Weights};

/// The well-formed items of one call.
pub(super) struct Batch<'a> {
    verification: &'a Verification,
    setup: &'a Setup,
    items: Vec<Vec<Claim<'a>>>,
    /// For each claim of each item: the sum of an extension's 128 proofs, and otherwise the identity.
    proof_sums: Vec<Vec<G1>>,
    has_extensions: bool,
    has_cells: bool,
}

impl<'a> Batch<'a> {
    pub fn new(verification: &'a Verification, setup: &'a Setup, items: Vec<Vec<Claim<'a>>>) -> Self {
        let is_extension = |claim: &Claim<'_>| matches!(claim.statement, Statement::Extension(_));
        let each_once = |claim: &Claim<'_>| claim.proofs.iter().map(|&proof| (Fr::ONE, proof)).collect();
        let terms: Vec<_> = items.iter().flatten().filter(|claim| is_extension(claim)).map(each_once).collect();
        let mut sums = verification.msm_each(&terms).into_iter();
        let mut sum_of = |claim| if is_extension(claim) { sums.next().expect("one each") } else { G1::identity() };
        let proof_sums = items.iter().map(|claims| claims.iter().map(&mut sum_of).collect()).collect();
        let has_cells = items.iter().flatten().any(|claim| !matches!(claim.statement, Statement::Opening { .. }));
        Self { verification, setup, items, proof_sums, has_extensions: !terms.is_empty(), has_cells }
    }
}

impl Claims for Batch<'_> {
    type Curve = Bls12_381;

    fn count(&self) -> usize {
        self.items.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        let claims = &self.items[item];
        let equations = claims.iter().map(|claim| claim.proofs.len()).sum();
        ClaimSize::new(equations, equations + 2 * claims.len(), 0)
    }

    /// The coefficients of the remainder.
    fn constant_terms(&self) -> usize {
        if self.has_cells { CELL_SCALARS } else { 1 }
    }

    /// An extension's weight times a cell's, which has degree 127.
    fn weight_degree(&self) -> u32 {
        if self.has_extensions { CELLS_PER_BLOB as u32 } else { 1 }
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bls12_381>, product: &mut Product<'a, Bls12_381>) {
        let Setup { h, tau_h, tau_64_h, .. } = self.setup;
        let mut remainders = Remainders::new();
        let mut cell_weights = None;
        let mut extension_proofs = Vec::new();

        for (claim, &proof_sum) in items.iter().flat_map(|&item| self.items[item].iter().zip(&self.proof_sums[item])) {
            let weight = weights.draw();
            match claim.statement {
                Statement::Opening { z, y } => {
                    product.push(weight, claim.proofs[0], tau_h);
                    product.push(-weight, claim.commitment, h);
                    product.push(-weight * z, claim.proofs[0], h);
                    remainders.constant += weight * y;
                }
                Statement::Cell { index, values } => {
                    product.push(weight, claim.proofs[0], tau_64_h);
                    product.push(-weight, claim.commitment, h);
                    product.push(-weight * CELL_ROOTS[index], claim.proofs[0], h);
                    remainders.columns[index].push((weight, values));
                }
                Statement::Extension(blob) => {
                    let cells = cell_weights.get_or_insert_with(|| CellWeights::new(weights.draw()));
                    extension_proofs.extend(cells.of_proofs.iter().zip(&claim.proofs).map(|(b, &p)| (weight * b, p)));
                    product.push(-weight * cells.total, claim.commitment, h);
                    product.push(weight * cells.vanishing, proof_sum, h);
                    for ((column, w), cell) in remainders.columns.iter_mut().zip(&cells.of_blob).zip(blob.blocks()) {
                        column.push((weight * w, cell));
                    }
                }
            }
        }

        if let Some(CellWeights { t, .. }) = cell_weights {
            let weighted_proofs = self.verification.msm(extension_proofs);
            product.push(Fr::ONE, weighted_proofs, tau_64_h);
            product.push(-t, weighted_proofs, h);
        }
        product.push_fixed(&remainders.coefficients(self.verification), &self.setup.g1_bases, h);
    }
}

/// The weights bⱼ = (t¹²⁸ − 1)/(t − xⱼ) of the 128 cells of every extension, for one random t.
///
/// As bⱼ·xⱼ = t·bⱼ − (t¹²⁸ − 1), the one sum Σ bⱼπⱼ serves both sides of the equation.
struct CellWeights {
    t: Fr,
    /// t¹²⁸ − 1.
    vanishing: Fr,
    /// Each bⱼ.
    of_proofs: Vec<Fr>,
    /// Σ bⱼ.
    total: Fr,
    /// The weights wⱼ of the blob's own 64 cells for which Σ wⱼIⱼ = Σ bⱼIⱼ, so that no blob is ever extended.
    of_blob: Vec<Fr>,
}

impl CellWeights {
    fn new(t: Fr) -> Self {
        // bⱼ = Σ t¹²⁷⁻ᵏ·xⱼᵏ, which also holds where t = xⱼ.
        let mut descending: Vec<_> = powers(t).take(CELLS_PER_BLOB).collect();
        descending.reverse();
        let all_cells = roots_of_unity(CELLS_PER_BLOB);
        let weights = all_cells.fft(&descending);

        // Each coefficient of Iⱼ is a polynomial of degree below 64 in xⱼ. So it is enough that Σ wⱼxⱼᵏ = Σ bⱼxⱼᵏ
        // for k < 64, and the xⱼ of the blob's own cells are the 64th roots of unity.
        let moments = all_cells.fft(&weights);
        let blob_weights = roots_of_unity(CELLS_PER_BLOB / 2).ifft(&moments[..CELLS_PER_BLOB / 2]);
        Self {
            t,
            vanishing: t * descending[0] - Fr::ONE,
            of_proofs: bit_reversed(&weights),
            total: moments[0],
            of_blob: bit_reversed(&blob_weights),
        }
    }
}

/// Σ weight·I. The cells of one column are added up first, so that each column is interpolated once.
struct Remainders<'a> {
    constant: Fr,
    columns: Vec<Vec<(Fr, CellValues<'a>)>>,
}

impl Remainders<'_> {
    fn new() -> Self {
        Self { constant: Fr::ZERO, columns: vec![Vec::new(); CELLS_PER_BLOB] }
    }

    fn coefficients(&self, verification: &Verification) -> Vec<Fr> {
        if self.columns.iter().all(Vec::is_empty) {
            return vec![self.constant];
        }
        let mut total = DOMAIN.interpolate(verification, &self.columns);
        total[0] += self.constant;
        total
    }
}

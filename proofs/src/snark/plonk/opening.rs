//! What every proof here comes down to: openings e(U, τH) = e(V, H), where U and V are sums over the points of the
//! proof and the key. A batch costs two Miller loops.

use crate::snark::weakness::{self, Weakness};
use ark_ff::AdditiveGroup;
use pointgate_core::typed::{ClaimSize, Claims, FixedBases, Fr, G1, G2, PairingCurve, PreparedG2, Product, Weights};

/// The points of a key that its openings use.
pub(super) struct OpeningKey<C: PairingCurve> {
    bases: FixedBases<G1<C>>,
    generator: PreparedG2<C>,
    tau: PreparedG2<C>,
}

/// The claim e(U, τH) = e(V, H).
pub(super) struct Opening<C: PairingCurve> {
    pub u_terms: Vec<(Fr<C>, G1<C>)>,
    /// The terms of V on the proof's points.
    pub v_terms: Vec<(Fr<C>, G1<C>)>,
    /// The rest of V: a scalar for each of the key's first bases.
    pub key_scalars: Vec<Fr<C>>,
}

impl<C: PairingCurve> OpeningKey<C> {
    /// With H and τH.
    pub fn new(bases: &[G1<C>], [generator, tau]: [G2<C>; 2]) -> Self {
        Self { bases: FixedBases::new(bases), generator: PreparedG2::new(generator), tau: PreparedG2::new(tau) }
    }

    pub fn memory(&self) -> usize {
        self.bases.memory() + self.generator.memory() + self.tau.memory()
    }

    pub fn weakness(&self) -> Option<Weakness> {
        weakness::of_tau([self.generator.point(), self.tau.point()])
    }
}

/// Proofs of `N` openings each.
pub(super) struct Batch<'k, C: PairingCurve, const N: usize> {
    pub key: &'k OpeningKey<C>,
    pub proofs: Vec<[Opening<C>; N]>,
}

impl<C: PairingCurve, const N: usize> Claims for Batch<'_, C, N> {
    type Curve = C;

    fn count(&self) -> usize {
        self.proofs.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        let terms = self.proofs[item].iter().map(|opening| opening.u_terms.len() + opening.v_terms.len());
        ClaimSize::new(N, terms.sum(), 0)
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<C>, product: &mut Product<'a, C>) {
        let key = self.key;
        let mut sums = vec![Fr::<C>::ZERO; key.bases.len()];
        // Two openings of one proof must not share a weight: the prover picks both last, and could make them cancel.
        for opening in items.iter().flat_map(|&item| &self.proofs[item]) {
            let weight = weights.draw();
            for &(scalar, point) in &opening.u_terms {
                product.push(-weight * scalar, point, &key.tau);
            }
            for &(scalar, point) in &opening.v_terms {
                product.push(weight * scalar, point, &key.generator);
            }
            for (sum, scalar) in sums.iter_mut().zip(&opening.key_scalars) {
                *sum += weight * scalar;
            }
        }
        product.push_fixed(&sums, &key.bases, &key.generator);
    }
}

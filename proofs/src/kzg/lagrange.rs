//! The 4,096 points Lᵢ(τ)·G of a setup, over which a blob's scalars add up to its commitment.

use super::domain::{bit_reversed, roots_of_unity};
use super::setup::{certain, refusal};
use super::{BLOB_SCALARS, ENCODING, Fr, G1, POINT_BYTES, Setup};
use crate::Error;
use ark_ff::Field;
use ark_poly::EvaluationDomain;
use pointgate_core::Checkpoint;
use pointgate_core::typed::{BaseTable, Bls12_381, Equations, Point, Product, Scalars, Verification};
use std::sync::OnceLock;

/// From Ethereum's KZG ceremony: the compressed points of `g1_lagrange`, back to back.
const MAINNET_POINTS: &[u8; BLOB_SCALARS * POINT_BYTES] = include_bytes!("mainnet_lagrange.bin");

pub(super) static MAINNET: Lagrange = Lagrange(OnceLock::new());

/// In the order of a blob's scalars. Only [`MAINNET`] starts empty, and is decoded for its first sum.
pub(crate) struct Lagrange(OnceLock<BaseTable<Bls12_381>>);

impl Lagrange {
    /// `encoded` has the point of ωⁱ at index i, and must be the basis of the τ of `setup`.
    pub(super) fn new(encoded: &[impl AsRef<[u8]> + Sync], setup: &Setup) -> Result<Self, Error> {
        let points = decoded(encoded)?;
        if !is_basis(&points, setup)? {
            return Err(refusal("the setup's Lagrange points and its monomial points are not of one secret"));
        }
        Ok(Self(BaseTable::new(&bit_reversed(&points)).into()))
    }

    /// The commitment to each list of 4,096 scalars.
    pub(super) fn commit(&self, verification: &Verification, blobs: &[Scalars<Bls12_381>]) -> Vec<G1> {
        // Others wait for the value, so its maker must neither pause nor take on a job of the pool that asks for it.
        let built_in = || Checkpoint::new(|| true).run(|| decoded(MAINNET_POINTS.as_chunks::<POINT_BYTES>().0));
        let table = || BaseTable::new(&bit_reversed(&built_in().expect("never abandoned").expect("built-in points")));
        verification.table_sums(self.0.get_or_init(table), blobs)
    }
}

fn decoded(encoded: &[impl AsRef<[u8]> + Sync]) -> Result<Vec<G1>, Error> {
    if encoded.len() != BLOB_SCALARS {
        return Err(refusal(format_args!("the setup has {} Lagrange points, not {BLOB_SCALARS}", encoded.len())));
    }
    let members = certain()?.validate::<G1>(ENCODING, encoded)?;
    let usable = |index| match members.at(index) {
        Ok(point) if point.is_identity() => {
            Err(refusal(format_args!("the setup's Lagrange point {index} is the identity")))
        }
        point => {
            point.map_err(|reason| refusal(format_args!("the setup's Lagrange point {index} is unusable: {reason}")))
        }
    };
    (0..BLOB_SCALARS).map(usable).collect()
}

/// Whether (τ − ωⁱ)·Lᵢ/ωⁱ is the same for every i, and the points add up to G. `docs/soundness-proofs.md` shows why that
/// is enough.
fn is_basis(points: &[G1], setup: &Setup) -> Result<bool, Error> {
    let inverse_roots = super::domain::powers(roots_of_unity(BLOB_SCALARS).group_gen_inv());
    let equation = |(&point, inverse_root): (&G1, Fr)| {
        Product::new()
            .times([(inverse_root, point), (-Fr::ONE, points[0])], &setup.tau_h)
            .times([(-Fr::ONE, point), (Fr::ONE, points[0])], &setup.h)
    };
    let equations: Equations<'_, _> = points.iter().zip(inverse_roots).skip(1).map(equation).collect();
    let verification = certain()?;
    let total = verification.sum_each([points.iter().map(|point| (1, point))]);
    Ok(total == [G1::generator()] && verification.false_items(&equations)?.is_empty())
}

//! The roots of unity at which blobs and cells give a polynomial's values.
//!
//! With ω = 7^((r−1)/8192), position i stands for xᵢ = ω^rev₁₃(i). A blob takes the first 4,096 positions. Cell j takes
//! the 64 from 64j on, which are the roots of X⁶⁴ − xⱼ.

use super::{CELL_SCALARS, CELLS_PER_BLOB, Fr};
use ark_ff::Field;
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use pointgate_core::typed::{Bls12_381, Domain};
use std::sync::LazyLock;

pub(super) static DOMAIN: Domain<Bls12_381> = Domain::new(CELLS_PER_BLOB * CELL_SCALARS);

/// xⱼ for each cell j.
pub(super) static CELL_ROOTS: LazyLock<Vec<Fr>> =
    LazyLock::new(|| bit_reversed(&roots_of_unity(CELLS_PER_BLOB).elements().collect::<Vec<_>>()));

/// arkworks derives its roots from 7, as Ethereum does.
pub(super) fn roots_of_unity(count: usize) -> Radix2EvaluationDomain<Fr> {
    Radix2EvaluationDomain::new(count).expect("the field has 2^32 roots of unity")
}

/// For a length that is a power of two, above 1.
pub(super) fn bit_reversed<T: Copy>(values: &[T]) -> Vec<T> {
    let unused_bits = usize::BITS - values.len().ilog2();
    (0..values.len()).map(|index| values[index.reverse_bits() >> unused_bits]).collect()
}

/// 1, base, base², …
pub(super) fn powers(base: Fr) -> impl Iterator<Item = Fr> {
    std::iter::successors(Some(Fr::ONE), move |power| Some(*power * base))
}

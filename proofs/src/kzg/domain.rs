//! The roots of unity at which blobs and cells give a polynomial's values.
//!
//! With ω = 7^((r−1)/8192), position i stands for xᵢ = ω^rev₁₃(i). In this order x₂ᵢ and x₂ᵢ₊₁ = −x₂ᵢ are the square
//! roots of xᵢ, and the first 2ᵏ positions hold the 2ᵏ-th roots of unity. A blob takes the first 4,096 positions.
//! Cell j takes the 64 from 64j on, which are the roots of X⁶⁴ − xⱼ.

use super::{CELL_SCALARS, CELLS_PER_BLOB, Fr};
use ark_ff::Field;
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use std::sync::LazyLock;

const POSITIONS: usize = CELLS_PER_BLOB * CELL_SCALARS;

/// xⱼ for each cell j.
pub(super) static CELL_ROOTS: LazyLock<Vec<Fr>> =
    LazyLock::new(|| bit_reversed(&roots_of_unity(CELLS_PER_BLOB).elements().collect::<Vec<_>>()));

/// 1/x₂ᵢ for each pair i of positions.
pub(super) static PAIR_INVERSES: LazyLock<Vec<Fr>> = LazyLock::new(|| {
    bit_reversed(&powers(roots_of_unity(POSITIONS).group_gen_inv()).take(POSITIONS / 2).collect::<Vec<_>>())
});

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

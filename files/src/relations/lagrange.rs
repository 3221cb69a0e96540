//! Ties a Lagrange block to τ without a Fourier transform and without the monomial block.
//!
//! Let Lⱼ = \[lⱼ\]G for j < n, and let ω have order n. The Lagrange basis satisfies (τ − ωʲ)·ℓⱼ(τ) = ωʲ·(τⁿ − 1)/n.
//! Conversely, suppose that dⱼ = (τ − ωʲ)·lⱼ equals ωʲ·d₀ for all j. If τⁿ ≠ 1, the lⱼ are a multiple of the ℓⱼ(τ);
//! if τ = ωᵏ, then d₀ = 0 and only lₖ is not zero, as for the basis. Σ lⱼ = 1 fixes the multiple.
//!
//! With random cⱼ for j ≥ 1 and c₀ = −Σ cⱼωʲ, the combination Σ cⱼ(dⱼ − ωʲd₀) is τ·Σ cⱼlⱼ − Σ cⱼωʲlⱼ.

use super::{Ratio, algebra::Algebra};
use crate::Error;
use num_bigint::BigUint;
use pointgate_core::Group;
use std::iter;

/// Generates BLS12-381's scalar field; EIP-4844 derives its roots of unity from it.
const PRIMITIVE_ROOT: u8 = 7;

pub(super) struct LagrangeSums {
    first_two_powers: [Vec<u8>; 2],
    shift: [Vec<u8>; 2],
}

impl LagrangeSums {
    /// The number of points is a power of two.
    pub fn new(algebra: &Algebra, points: &[Vec<u8>]) -> Result<Self, Error> {
        let r = algebra.order();
        let omega = BigUint::from(PRIMITIVE_ROOT).modpow(&((&r - 1u8) / points.len()), &r);
        let roots: Vec<BigUint> =
            iter::successors(Some(BigUint::from(1u8)), |root| Some(root * &omega % &r)).take(points.len()).collect();

        let mut lower: Vec<BigUint> = algebra.coefficients(points.len())?.iter().map(BigUint::from_bytes_be).collect();
        let mut upper: Vec<BigUint> = lower.iter().zip(&roots).map(|(c, root)| c * root % &r).collect();
        lower[0] = &r - upper[1..].iter().sum::<BigUint>() % &r;
        upper[0] = lower[0].clone();

        let combine = |scalars: &[BigUint]| {
            let terms: Vec<_> = points.iter().zip(scalars.iter().map(BigUint::to_bytes_be)).collect();
            algebra.group(Group::G1).linear_combination(&terms)
        };
        let ones = vec![BigUint::from(1u8); points.len()];
        Ok(Self { first_two_powers: [combine(&ones)?, combine(&roots)?], shift: [combine(&lower)?, combine(&upper)?] })
    }

    /// Σ Lⱼ and Σ ωʲLⱼ: the commitments to 1 and X.
    pub fn first_two_powers(&self) -> Ratio<'_> {
        self.first_two_powers.each_ref().map(Vec::as_slice)
    }

    /// Σ cⱼLⱼ and Σ cⱼωʲLⱼ.
    pub fn shift(&self) -> Ratio<'_> {
        self.shift.each_ref().map(Vec::as_slice)
    }
}

//! Ties a Lagrange basis to τ as it streams by, without a Fourier transform and without the powers.
//!
//! Let Lⱼ = \[lⱼ\]P for j < n, and let ω have order n. The Lⱼ are the basis if the moments mᵢ = Σ ωⁱʲlⱼ are τⁱ for
//! i < n, that is if m₀ = 1 and τmᵢ = mᵢ₊₁ for i < n − 1. With dⱼ = (τ − ωʲ)lⱼ, the differences τmᵢ − mᵢ₊₁ are the
//! Fourier transform of d. So all but the last vanish if and only if d is a multiple of (ωʲ)ⱼ.
//!
//! The test draws random cⱼ for j ≥ 1, and solves Σ cⱼωʲ = 0 for c₀. Then Σ cⱼdⱼ = τ·Σ cⱼlⱼ − Σ cⱼωʲlⱼ is zero for
//! such a multiple, and uniform in some cⱼ for any other d.
//!
//! The largest basis of a `.ptau` needs one power more than the file has, so its last moment is free. There d may also
//! have a multiple of (ω²ʲ)ⱼ, and c₀ and c₁ are solved for Σ cⱼωʲ = Σ cⱼω²ʲ = 0.

use super::Ratio;
use crate::role::{Basis, Series};
use ark_ff::{AdditiveGroup, FftField, Field, PrimeField};
use pointgate_core::typed::{Fr, Point, Verification, Weights};

type Scalar<P> = Fr<<P as Point>::Curve>;

pub(super) struct Lagrange<P: Point> {
    basis: Basis,
    /// The points so far.
    count: u64,
    domain: Option<OpenBasis<P>>,
    /// Σ Lⱼ for each whole domain, which must be the series' first point.
    pub totals: Vec<P>,
    /// Σ ωʲLⱼ, the commitment to X, if it was asked for.
    pub first_moment: Option<P>,
    /// Σ cⱼLⱼ and Σ cⱼωʲLⱼ over all domains.
    pub shift: Ratio<P>,
    /// Whether the field has no domain of the size that some points call for.
    pub lacks_domain: bool,
}

/// The basis that is streaming by.
struct OpenBasis<P: Point> {
    left: u64,
    omega: Scalar<P>,
    /// ωʲ for the next point.
    root: Scalar<P>,
    /// The first points, whose weights are solved for, and how many of them there will be.
    pivots: Vec<P>,
    pivot_count: usize,
    /// Σ cⱼωʲ and Σ cⱼω²ʲ over the other points.
    weight_sums: [Scalar<P>; 2],
    total: P,
}

impl<P: Point> Lagrange<P> {
    pub fn new(basis: Basis, with_first_moment: bool) -> Self {
        Self {
            basis,
            count: 0,
            domain: None,
            totals: Vec::new(),
            first_moment: with_first_moment.then(P::identity),
            shift: [P::identity(); 2],
            lacks_domain: false,
        }
    }

    pub fn has_every_size(&self) -> bool {
        self.basis.every_size
    }

    pub fn extend(&mut self, mut points: &[P], weights: &mut Weights<P::Curve>, verification: &Verification) {
        while !points.is_empty() && !self.lacks_domain {
            let Some(mut domain) = self.domain.take().or_else(|| self.next_domain()) else {
                self.lacks_domain = true;
                break;
            };
            let (within, beyond) = points.split_at(domain.left.min(points.len() as u64) as usize);
            self.add(&mut domain, within, weights, verification);
            if domain.left == 0 {
                self.totals.push(domain.total);
            } else {
                self.domain = Some(domain);
            }
            points = beyond;
        }
    }

    fn next_domain(&self) -> Option<OpenBasis<P>> {
        let Basis { of, non_residue, every_size, count } = self.basis;
        let size = if every_size { self.count + 1 } else { count };
        let squarings =
            Scalar::<P>::TWO_ADICITY.checked_sub(size.checked_ilog2()?).filter(|_| size.is_power_of_two())?;
        let generator = non_residue.map_or(Scalar::<P>::GENERATOR, |number| u64::from(number).into());
        let last_moment_is_free = every_size && of == Series::TauG1 && self.count + size == count;
        Some(OpenBasis {
            left: size,
            omega: generator.pow(Scalar::<P>::TRACE).pow([1 << squarings]),
            root: Field::ONE,
            pivots: Vec::new(),
            pivot_count: if last_moment_is_free { 2 } else { 1 },
            weight_sums: [AdditiveGroup::ZERO; 2],
            total: P::identity(),
        })
    }

    fn add(
        &mut self,
        domain: &mut OpenBasis<P>,
        points: &[P],
        weights: &mut Weights<P::Curve>,
        verification: &Verification,
    ) {
        let one = Scalar::<P>::ONE;
        let mut lower = vec![(one, self.shift[0])];
        let mut upper = vec![(one, self.shift[1])];
        let mut moment: Vec<_> = self.first_moment.map(|so_far| (one, so_far)).into_iter().collect();
        for &point in points {
            if domain.pivots.len() < domain.pivot_count {
                domain.pivots.push(point);
            } else {
                let weight = weights.draw();
                let turned = weight * domain.root;
                lower.push((weight, point));
                upper.push((turned, point));
                domain.weight_sums[0] += turned;
                domain.weight_sums[1] += turned * domain.root;
            }
            moment.extend(self.first_moment.map(|_| (domain.root, point)));
            domain.root *= domain.omega;
        }
        domain.left -= points.len() as u64;
        self.count += points.len() as u64;
        if domain.left == 0 {
            for ((&pivot, weight), root) in domain.pivots.iter().zip(domain.pivot_weights()).zip([one, domain.omega]) {
                lower.push((weight, pivot));
                upper.push((weight * root, pivot));
            }
        }
        domain.total = verification.msm(points.iter().chain([&domain.total]).map(|&point| (one, point)));
        self.shift = [verification.msm(lower), verification.msm(upper)];
        self.first_moment = self.first_moment.map(|_| verification.msm(moment));
    }
}

impl<P: Point> OpenBasis<P> {
    /// c₀ and c₁. With one pivot, c₁ is not used.
    fn pivot_weights(&self) -> [Scalar<P>; 2] {
        let [linear, quadratic] = self.weight_sums;
        let second = match (self.omega.square() - self.omega).inverse() {
            Some(inverse) if self.pivot_count == 2 => (linear - quadratic) * inverse,
            _ => AdditiveGroup::ZERO,
        };
        [-linear - second * self.omega, second]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pointgate_core::typed::{Bn254, G1, Options};

    /// The smallest file that shows this is a `.ptau` with 2²⁸ powers.
    #[test]
    fn points_for_which_the_field_has_no_domain_are_not_passed_over_in_silence() {
        let verification = Verification::new(Options::new()).unwrap();
        for (count, lacks_domain) in [(1 << 28, false), (1 << 29, true)] {
            let basis = Basis { of: Series::TauG1, non_residue: None, every_size: false, count };
            let mut lagrange = Lagrange::new(basis, false);
            lagrange.extend(&[G1::<Bn254>::generator()], &mut verification.weights().unwrap(), &verification);
            assert_eq!(lagrange.lacks_domain, lacks_domain);
        }
    }
}

//! Streams a sequence P₀, P₁, … into Σ cᵢPᵢ and Σ cᵢPᵢ₊₁, whose ratio is τ if every step's is.

use super::Ratio;
use ark_ff::Field;
use pointgate_core::typed::{Fr, Point, Verification, Weights};

pub(super) struct Powers<P> {
    pub first: P,
    pub second: Option<P>,
    /// Kept, so that the step from one batch to the next is covered too.
    last: P,
    count: u64,
    sums: Ratio<P>,
    /// The order of τ, if the sequence comes back to P₀ or reaches −P₀.
    pub order_of_tau: Option<u64>,
}

impl<P: Point> Powers<P> {
    pub fn new(first: P) -> Self {
        Self { first, second: None, last: first, count: 1, sums: [P::identity(); 2], order_of_tau: None }
    }

    pub fn extend(&mut self, points: &[P], weights: &mut Weights<P::Curve>, verification: &Verification) {
        let Some(&last) = points.last() else { return };
        self.second.get_or_insert(points[0]);
        let opposite = -self.first;
        let order = |(exponent, point): (u64, &P)| {
            (*point == self.first).then_some(exponent).or((*point == opposite).then_some(2 * exponent))
        };
        self.order_of_tau = self.order_of_tau.or_else(|| (self.count..).zip(points).find_map(order));

        let weights = Vec::from_iter(points.iter().map(|_| weights.draw()));
        let sum = |so_far: P, points: &mut dyn Iterator<Item = P>| {
            verification.msm(weights.iter().copied().zip(points).chain([(Fr::<P::Curve>::ONE, so_far)]))
        };
        self.sums = [
            sum(self.sums[0], &mut [self.last].into_iter().chain(points.iter().copied())),
            sum(self.sums[1], &mut points.iter().copied()),
        ];
        self.last = last;
        self.count += points.len() as u64;
    }

    pub fn first_two(&self) -> Option<Ratio<P>> {
        Some([self.first, self.second?])
    }

    /// Σ cᵢPᵢ and Σ cᵢPᵢ₊₁; `None` for a single point.
    pub fn shift(&self) -> Option<Ratio<P>> {
        self.second.map(|_| self.sums)
    }
}

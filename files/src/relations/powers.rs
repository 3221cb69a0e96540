//! Streams a sequence P₀, P₁, … into Σ cᵢPᵢ and Σ cᵢPᵢ₊₁, whose ratio is τ if every step's is.

use super::{Ratio, algebra::Algebra};
use crate::field::Kind;
use pointgate_core::Error;

/// Bounds the memory of one multi-scalar multiplication.
const MAX_STEPS: usize = 1 << 16;

pub(super) struct Powers {
    kind: Kind,
    steps_per_fold: usize,
    /// The points whose steps are not yet summed. The last point of one fold stays as the first of the next, so that
    /// the step between two folds is covered too.
    pending: Vec<u8>,
    sums: PowerSums,
}

#[derive(Default)]
pub(super) struct PowerSums {
    first_two: Vec<Vec<u8>>,
    shift: Option<[Vec<u8>; 2]>,
}

impl Powers {
    pub fn new(kind: Kind, chunk_points: usize) -> Self {
        Self { kind, steps_per_fold: chunk_points.min(MAX_STEPS), pending: Vec::new(), sums: PowerSums::default() }
    }

    pub fn first_two(&self) -> Option<Ratio<'_>> {
        self.sums.first_two()
    }

    pub fn push(&mut self, algebra: &Algebra, point: &[u8]) -> Result<(), Error> {
        if self.sums.first_two.len() < 2 {
            self.sums.first_two.push(point.to_vec());
        }
        self.pending.extend_from_slice(point);
        if self.steps() == self.steps_per_fold { self.fold(algebra) } else { Ok(()) }
    }

    pub fn finish(mut self, algebra: &Algebra) -> Result<PowerSums, Error> {
        if self.steps() > 0 {
            self.fold(algebra)?;
        }
        Ok(self.sums)
    }

    fn steps(&self) -> usize {
        (self.pending.len() / self.kind.width).saturating_sub(1)
    }

    fn fold(&mut self, algebra: &Algebra) -> Result<(), Error> {
        let steps = self.steps();
        let coefficients = algebra.coefficients(steps)?;
        let sum = |shift: usize| {
            let points = self.pending.chunks_exact(self.kind.width).skip(shift);
            let so_far = self.sums.shift().map(|sums| (sums[shift], &[1][..]));
            let terms: Vec<_> = points.zip(coefficients.iter()).chain(so_far).collect();
            algebra.group(self.kind.group).linear_combination(&terms)
        };
        self.sums.shift = Some([sum(0)?, sum(1)?]);
        self.pending.drain(..steps * self.kind.width);
        Ok(())
    }
}

impl PowerSums {
    pub fn first(&self) -> Option<&[u8]> {
        self.first_two.first().map(Vec::as_slice)
    }

    pub fn first_two(&self) -> Option<Ratio<'_>> {
        Some([self.first()?, self.first_two.get(1)?])
    }

    /// Σ cᵢPᵢ and Σ cᵢPᵢ₊₁; `None` for a single point.
    pub fn shift(&self) -> Option<Ratio<'_>> {
        self.shift.as_ref().map(|[lower, upper]| [lower.as_slice(), upper])
    }
}

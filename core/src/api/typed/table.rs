//! Thousands of points over which many sums are taken.

use super::curves::PairingCurve;
use super::domain::Scalars;
use super::point::{G1, Point, coordinates, member};
use super::verification::Verification;
use crate::backend::PerBackend;
use crate::checkpoint::uninterrupted;
use crate::msm::{Multiples, WINDOWS};
use crate::{Group, parallel};
use std::fmt;

/// Each further part of a sum pays for its buckets again.
const MOST_PARTS: usize = 8;

/// Thousands of points of G1, with a table of their multiples that the first sum on each back end makes. For fewer
/// points, use [`FixedBases`](super::FixedBases).
pub struct BaseTable<C: PairingCurve> {
    /// Those other than the identity, with their indices.
    points: Vec<(usize, G1<C>)>,
    count: usize,
    multiples: PerBackend<Multiples>,
}

impl<C: PairingCurve> fmt::Debug for BaseTable<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BaseTable").field("count", &self.count).finish_non_exhaustive()
    }
}

impl<C: PairingCurve> BaseTable<C> {
    /// The most that it comes to hold for each point, on one back end. Limbs take up to half as much again as words.
    pub const BYTES_PER_POINT: usize = (2 + 3 * WINDOWS) * size_of::<G1<C>>();

    /// The points, in the order of their scalars.
    pub fn new(points: &[G1<C>]) -> Self {
        let finite = points.iter().copied().enumerate().filter(|(_, point)| !point.is_identity());
        Self { points: finite.collect(), count: points.len(), multiples: PerBackend::new() }
    }
}

impl Verification {
    /// Σ scalar·point for each list.
    ///
    /// # Panics
    /// If a list has not one scalar for each point.
    pub fn table_sums<C: PairingCurve>(&self, table: &BaseTable<C>, lists: &[Scalars<C>]) -> Vec<G1<C>> {
        assert!(lists.iter().all(|list| list.0.len() == table.count), "every point needs a scalar");
        const HAS_HALVES: &str = "every pairing curve has the automorphism";
        let (glv, context) = (C::glv(), self.backends::<C>().wide);
        let make = || {
            let points = Vec::from_iter(table.points.iter().filter_map(|(_, point)| coordinates(point)));
            Multiples::new(context.curve_operations(Group::G1), &points, glv.image_power(Group::G1).expect(HAS_HALVES))
        };
        if lists.is_empty() {
            return Vec::new();
        }
        let multiples = table.multiples.get(context.cpu, || uninterrupted(make));
        let parts = (parallel::threads() / lists.len()).clamp(1, MOST_PARTS);
        let jobs = lists.iter().flat_map(|list| (0..parts).map(move |part| (list, part)));
        let totals = parallel::map(jobs, |(list, part)| {
            let places = table.points.len() * part / parts..table.points.len() * (part + 1) / parts;
            let term = |place: usize| (place, glv.split_words(list.0[table.points[place].0]).expect(HAS_HALVES));
            member::<G1<C>>(multiples.sum(&Vec::from_iter(places.map(term))).as_deref())
        });
        self.sum_each(totals.chunks(parts).map(|parts| parts.iter().map(|total| (1, total))))
    }
}

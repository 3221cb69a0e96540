//! Encoded equations, with each distinct point listed once.

use super::Pair;
use crate::membership::Items;
use std::collections::HashMap;

/// Encodings are canonical, so equal points have equal bytes.
#[derive(Default)]
struct Distinct<'a> {
    points: Vec<&'a [u8]>,
    indices: HashMap<&'a [u8], u32>,
}

impl<'a> Distinct<'a> {
    fn index(&mut self, point: &'a [u8]) -> u32 {
        *self.indices.entry(point).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

#[derive(Default)]
pub(crate) struct Equations<'a> {
    /// Of G1 and G2.
    distinct: [Distinct<'a>; 2],
    pairs: Vec<Pair>,
    /// Where each equation's pairs end.
    ends: Vec<usize>,
}

/// What the cost of a check depends on.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub equations: usize,
    pub pairs: usize,
    /// The distinct ones of G1 and G2.
    pub points: [usize; 2],
}

impl<'a> Equations<'a> {
    pub fn push(&mut self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) {
        let [g1, g2] = &mut self.distinct;
        self.pairs.extend(pairs.map(|(p, q)| Pair { g1: g1.index(p), g2: g2.index(q) }));
        self.ends.push(self.pairs.len());
    }

    pub fn size(&self) -> Size {
        let points = self.distinct.each_ref().map(|distinct| distinct.points.len());
        Size { equations: self.ends.len(), pairs: self.pairs.len(), points }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[Pair]> {
        [&0].into_iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.pairs[start..end])
    }

    /// Calls `work` with the distinct points of G1 and G2.
    pub(super) fn with_points<T>(&self, work: impl FnOnce([Items<'_>; 2]) -> T) -> T {
        let [g1, g2] = &self.distinct;
        work([
            Items { count: g1.points.len(), bytes: &|index| g1.points[index] },
            Items { count: g2.points.len(), bytes: &|index| g2.points[index] },
        ])
    }
}

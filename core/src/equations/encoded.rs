//! Encoded equations, with each distinct point listed once.

use crate::encoding::EncodedList;
use std::collections::HashMap;

/// A point of G1 and a point of G2, by their indices among the distinct ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct IndexPair {
    pub g1: u32,
    pub g2: u32,
}

/// Encodings are canonical, so equal points have equal bytes.
#[derive(Default)]
struct Distinct<'a> {
    points: Vec<&'a [u8]>,
    indices: HashMap<&'a [u8], u32, foldhash::fast::RandomState>,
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
pub(crate) struct EncodedEquations<'a> {
    /// Of G1 and G2.
    distinct: [Distinct<'a>; 2],
    pairs: Vec<IndexPair>,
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

impl<'a> EncodedEquations<'a> {
    pub fn push(&mut self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) {
        let [g1, g2] = &mut self.distinct;
        self.pairs.extend(pairs.map(|(p, q)| IndexPair { g1: g1.index(p), g2: g2.index(q) }));
        self.ends.push(self.pairs.len());
    }

    pub fn size(&self) -> Size {
        let points = self.distinct.each_ref().map(|distinct| distinct.points.len());
        Size { equations: self.ends.len(), pairs: self.pairs.len(), points }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[IndexPair]> {
        [&0].into_iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.pairs[start..end])
    }

    /// Calls `work` with the distinct points of G1 and G2.
    pub(super) fn with_points<T>(&self, work: impl FnOnce([EncodedList<'_>; 2]) -> T) -> T {
        let [g1, g2] = &self.distinct;
        work([
            EncodedList { count: g1.points.len(), bytes: &|index| g1.points[index] },
            EncodedList { count: g2.points.len(), bytes: &|index| g2.points[index] },
        ])
    }
}

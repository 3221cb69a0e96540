//! [`Elements`] and [`TestedTable`] for a real group.

use super::elements::{Elements, Filler, TestedTable};
use super::plan::{Exact, Profile};
use crate::curve::{Addition, Summable};
use crate::field::Mask;
use crate::msm::{Source, SumTable, Table};
use crate::parallel;

pub(crate) type Base<T> = <<T as ExactTests>::Group as Summable>::Base;
pub(crate) type Stored<T> = <<T as ExactTests>::Group as Summable>::Stored;

/// A group with exact tests for its subgroup.
pub(crate) trait ExactTests: Send + Sync + 'static {
    type Group: Summable;

    fn group(&self) -> &Self::Group;
    fn profile(&self) -> &Profile;
    /// The lanes that are members.
    fn test(&self, test: Exact, elements: &Base<Self>) -> Mask;

    /// As [`Elements::residues`].
    fn residues(&self, _stored: &[Stored<Self>], _indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        Vec::new()
    }

    /// The lanes that are triples, for one block of slots.
    fn triples(&self, _stored: &[Stored<Self>], _slots: &[u32]) -> Mask {
        unreachable!("{NO_CUBIC_FILTER}")
    }

    /// As [`TestedTable::turn`].
    fn turn(&self, _stored: &mut [Stored<Self>], _slots: &[u32]) {
        unreachable!("{NO_CUBIC_FILTER}")
    }
}

pub(super) const NO_CUBIC_FILTER: &str = "the planner offers a cubic filter only where the profile has one";

fn test_blocks(
    profile: &Profile,
    cost: Option<f64>,
    indices: &[u32],
    members: &(dyn Fn(&[u32]) -> Mask + Sync),
) -> Vec<bool> {
    let jobs = indices.chunks(parallel::job_size(profile.lanes, cost.unwrap_or(0.0)));
    let verdicts = parallel::map(jobs, |job| {
        let mut verdicts = Vec::with_capacity(job.len());
        for block in job.chunks(profile.lanes) {
            let members = members(block);
            verdicts.extend((0..block.len()).map(|lane| members >> lane & 1 == 1));
        }
        verdicts
    });
    verdicts.concat()
}

fn test_stored<T: ExactTests>(tests: &T, test: Exact, stored: &[Stored<T>], indices: &[u32]) -> Vec<bool> {
    let profile = tests.profile();
    test_blocks(profile, profile.test_cost(test), indices, &|block| {
        tests.test(test, &tests.group().pick(stored, block))
    })
}

/// Elements in memory.
pub(crate) struct StoredElements<'a, T: ExactTests> {
    pub tests: &'a T,
    pub stored: Vec<Stored<T>>,
    /// As [`Elements::triples`].
    pub triples: Vec<bool>,
}

impl<'a, T: ExactTests> StoredElements<'a, T> {
    pub fn new(tests: &'a T, stored: Vec<Stored<T>>) -> Self {
        Self { tests, stored, triples: Vec::new() }
    }

    pub fn slots(&self, count: usize) -> TestedSums<'_, T> {
        TestedSums { tests: self.tests, table: SumTable::new(self.tests.group(), &self.stored, count) }
    }
}

impl<T: ExactTests> Elements for StoredElements<'_, T> {
    fn profile(&self) -> &Profile {
        self.tests.profile()
    }

    fn test(&self, test: Exact, indices: &[u32]) -> Vec<bool> {
        test_stored(self.tests, test, &self.stored, indices)
    }

    fn table(&self, slots: usize) -> Box<dyn TestedTable + '_> {
        Box::new(self.slots(slots))
    }

    fn derive(&self, jobs: usize, slots: usize, fill: &Filler<'_>) -> (Box<dyn Elements + '_>, usize) {
        let mut tables = Vec::new();
        tables.resize_with(jobs, Vec::new);
        let kept = parallel::map_chunks(&mut tables, 1, &|job, table| {
            let mut sums = self.slots(slots);
            let kept = fill(job, &mut sums);
            table[0] = sums.table.slots;
            kept
        });
        let mut stored = Vec::with_capacity(kept.iter().map(Vec::len).sum());
        for (job, table) in tables.iter().enumerate() {
            for &slot in &kept[job] {
                stored.push(table[slot as usize]);
            }
        }
        let count = stored.len();
        (Box::new(StoredElements::new(self.tests, stored)), count)
    }

    fn residues(&self, indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        self.tests.residues(&self.stored, indices)
    }

    fn triples(&self) -> &[bool] {
        &self.triples
    }
}

/// Sums of stored elements.
pub(crate) struct TestedSums<'a, T: ExactTests> {
    tests: &'a T,
    pub table: SumTable<'a, T::Group>,
}

impl<T: ExactTests> Table for TestedSums<'_, T> {
    fn copy(&mut self, from: Source, copies: &[Addition]) {
        self.table.copy(from, copies);
    }

    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>) {
        self.table.add(from, additions, cancelled);
    }
}

impl<T: ExactTests> TestedTable for TestedSums<'_, T> {
    fn test(&self, slots: &[u32]) -> Vec<bool> {
        test_stored(self.tests, self.tests.profile().fastest_exact(), &self.table.slots, slots)
    }

    fn triples(&self, slots: &[u32]) -> Vec<bool> {
        let Self { tests, table: SumTable { slots: stored, .. } } = self;
        test_blocks(tests.profile(), tests.profile().cubic, slots, &|block| tests.triples(stored, block))
    }

    fn turn(&mut self, slots: &[u32]) {
        self.tests.turn(&mut self.table.slots, slots);
    }
}

//! [`Elements`] and [`Table`] for a real group.

use super::{Elements, Exact, Filler, Profile, Source, Table};
use crate::curve::{Addition, Summable};
use crate::field::Mask;
use crate::parallel;

pub(crate) type Base<T> = <<T as Tester>::Group as Summable>::Base;
pub(crate) type Stored<T> = <<T as Tester>::Group as Summable>::Stored;

/// A group with exact tests for its subgroup.
pub(crate) trait Tester: Send + Sync + 'static {
    type Group: Summable;

    fn group(&self) -> &Self::Group;
    fn profile(&self) -> &Profile;
    /// The lanes that are members.
    fn test(&self, test: Exact, elements: &Base<Self>) -> Mask;

    /// As [`Elements::residues`].
    fn residues(&self, _stored: &[Stored<Self>], _indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        Vec::new()
    }
}

fn test_blocks(
    profile: &Profile,
    test: Exact,
    indices: &[u32],
    members: &(dyn Fn(&[u32]) -> Mask + Sync),
) -> Vec<bool> {
    let jobs = indices.chunks(parallel::job_size(profile.lanes, profile.test_cost(test).unwrap_or(0.0)));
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

fn test_stored<T: Tester>(tester: &T, test: Exact, stored: &[Stored<T>], indices: &[u32]) -> Vec<bool> {
    test_blocks(tester.profile(), test, indices, &|block| tester.test(test, &tester.group().pick(stored, block)))
}

/// Elements in memory.
pub(crate) struct Stock<'a, T: Tester> {
    pub tester: &'a T,
    pub stored: Vec<Stored<T>>,
}

impl<T: Tester> Stock<'_, T> {
    pub fn slots(&self, count: usize) -> Slots<'_, T> {
        Slots { stock: self, stored: vec![T::Group::BLANK; count], scratch: Default::default() }
    }
}

impl<T: Tester> Elements for Stock<'_, T> {
    fn profile(&self) -> &Profile {
        self.tester.profile()
    }

    fn test(&self, test: Exact, indices: &[u32]) -> Vec<bool> {
        test_stored(self.tester, test, &self.stored, indices)
    }

    fn table(&self, slots: usize) -> Box<dyn Table + '_> {
        Box::new(self.slots(slots))
    }

    fn derive(&self, jobs: usize, slots: usize, fill: &Filler<'_>) -> (Box<dyn Elements + '_>, usize) {
        let tables = parallel::map(0..jobs, |job| {
            let mut table = self.slots(slots);
            (fill(job, &mut table), table.stored)
        });
        let mut stored = Vec::with_capacity(tables.iter().map(|(kept, _)| kept.len()).sum());
        for (kept, table) in &tables {
            stored.extend(kept.iter().map(|slot| table[*slot as usize]));
        }
        let count = stored.len();
        (Box::new(Stock { tester: self.tester, stored }), count)
    }

    fn residues(&self, indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        self.tester.residues(&self.stored, indices)
    }
}

/// Sums of a stock's elements.
pub(crate) struct Slots<'a, T: Tester> {
    stock: &'a Stock<'a, T>,
    pub stored: Vec<Stored<T>>,
    scratch: <T::Group as Summable>::Scratch,
}

impl<T: Tester> Table for Slots<'_, T> {
    fn copy(&mut self, from: Source, copies: &[Addition]) {
        for &Addition { slot, source, .. } in copies {
            self.stored[slot as usize] = match from {
                Source::Elements => self.stock.stored[source as usize],
                Source::Table => self.stored[source as usize],
            };
        }
    }

    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>) {
        let inputs = (from == Source::Elements).then_some(self.stock.stored.as_slice());
        self.stock.tester.group().add_all(&mut self.stored, inputs, additions, &mut self.scratch, cancelled);
    }

    fn test(&self, slots: &[u32]) -> Vec<bool> {
        let tester = self.stock.tester;
        test_stored(tester, tester.profile().fastest_exact(), &self.stored, slots)
    }
}

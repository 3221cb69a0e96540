//! Which elements of an ambient group lie in the subgroup of order r.
//!
//! The exact tests are generic over the group. The randomised ones see only indices, through [`Elements`] and
//! [`Table`], so they are compiled once and can be tested on a toy group. `docs/soundness.md` proves their bound.

mod batch;
pub(crate) mod buckets;
mod condense;
mod job;
mod locate;
mod plan;
pub(crate) mod random;
mod residue;
mod sieve;
pub(crate) mod stock;
mod subgroup;
pub(crate) mod sums;
mod tate;
#[cfg(test)]
mod tests;
mod x_only;

pub(crate) use buckets::{Pass, Radix, fold};
pub(crate) use job::{Job, with_status};
pub(crate) use plan::{Exact, Profile, Strategy};
pub(crate) use sieve::{Goal, outsiders};
pub(crate) use stock::Tester;
pub(crate) use subgroup::{Decoder, Items, Subgroup, decoder};
pub(crate) use sums::Sums;
pub(crate) use tate::TateVariants;

use crate::curve::Addition;

/// Decoded elements, known by their index.
pub(crate) trait Elements: Sync {
    fn profile(&self) -> &Profile;
    /// Whether each of `indices` is a member, by a deterministic test.
    fn test(&self, test: Exact, indices: &[u32]) -> Vec<bool>;
    /// Room for sums of these elements.
    fn table(&self, slots: usize) -> Box<dyn Table + '_>;
    /// New elements, and their number. For each of `jobs`, across the pool, `fill` gets a table of `slots` slots and
    /// names those to keep.
    fn derive(&self, jobs: usize, slots: usize, fill: &Filler<'_>) -> (Box<dyn Elements + '_>, usize);
    /// For each residue symbol of the prefilter: the values at `indices` that must all be powers, and their number.
    fn residues(&self, indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)>;
}

pub(crate) type Filler<'a> = dyn Fn(usize, &mut dyn Table) -> Vec<u32> + Sync + 'a;

/// Where the `source` of an [`Addition`] points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Elements,
    Table,
}

/// Slots that each hold one element other than the point at infinity.
pub(crate) trait Table {
    /// Sets each slot to its source, ignoring `negate`.
    fn copy(&mut self, from: Source, copies: &[Addition]);
    /// As [`Summable::add_all`](crate::curve::Summable::add_all).
    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>);
    /// Whether each slot holds a member, by the fastest deterministic test.
    fn test(&self, slots: &[u32]) -> Vec<bool>;
}

//! What the randomised checks see of a group: indices, sums, and verdicts.

use super::plan::{Exact, Profile};
use crate::batch::failures;
use crate::msm::{Accumulator, Table};

/// Decoded elements, known by their index.
pub(crate) trait Elements: Sync {
    fn profile(&self) -> &Profile;
    /// Whether each of `indices` is a member, by a deterministic test.
    fn test(&self, test: Exact, indices: &[u32]) -> Vec<bool>;
    /// Room for sums of these elements.
    fn table(&self, slots: usize) -> Box<dyn TestedTable + '_>;
    /// New elements, and their number. For each of `jobs`, across the pool, `fill` gets a table of `slots` slots and
    /// names those to keep.
    fn derive(&self, jobs: usize, slots: usize, fill: &Filler<'_>) -> (Box<dyn Elements + '_>, usize);
    /// For each residue symbol of the prefilter: the values at `indices` that must all be powers, and their number.
    fn residues(&self, indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)>;
    /// Whether each element is a triple, if they were decoded for [`Filter::CubicOfPoints`](super::Filter). Else empty.
    fn triples(&self) -> &[bool];
}

/// A check has shown that some element is an outsider.
#[derive(Debug, Default)]
pub(super) struct Failure {
    /// What was spent on it.
    pub cost: f64,
    /// A few elements with an outsider among them, if the check came across any.
    pub suspects: Vec<u32>,
}

impl Failure {
    pub fn costing(cost: f64) -> Self {
        Self { cost, ..Self::default() }
    }
}

pub(crate) type Filler<'a> = dyn Fn(usize, &mut dyn TestedTable) -> Vec<u32> + Sync + 'a;

/// A table whose sums can be tested.
pub(crate) trait TestedTable: Table {
    /// Whether each slot holds a member, by the fastest deterministic test.
    fn test(&self, slots: &[u32]) -> Vec<bool>;
    /// Where the group has a cubic filter: whether each slot holds a triple.
    fn triples(&self, slots: &[u32]) -> Vec<bool>;
    /// Where the group has a cubic filter: applies τ to each slot.
    fn turn(&mut self, slots: &[u32]);
}

pub(super) type Sums<'a> = Accumulator<'a, dyn TestedTable + 'a>;

/// Those of `slots` that do not hold the identity.
pub(super) fn filled(sums: &Sums<'_>, slots: impl Iterator<Item = u32>) -> Vec<u32> {
    slots.filter(|slot| sums.sign(*slot).is_some()).collect()
}

/// Those of `slots` whose value is outside the subgroup. The identity is inside, and the sign does not matter.
pub(super) fn outsiders_among(sums: &Sums<'_>, slots: impl Iterator<Item = u32>) -> Vec<u32> {
    let filled = filled(sums, slots);
    failures(&filled, sums.table().test(&filled))
}

//! Which elements of an ambient group lie in the subgroup of order r.
//!
//! The exact tests are generic over the group. The randomised ones see only indices, through [`Elements`], so they are
//! compiled once and can be tested on a toy group. `docs/soundness.md` proves their bound.

mod certify;
mod combine;
mod condense;
mod cubic;
mod elements;
mod grid;
mod locate;
mod outsiders;
mod plan;
mod residue;
mod stored;
mod strength;
mod subgroup;
mod tate;
#[cfg(test)]
mod tests;
mod x_only;

pub(crate) use elements::Elements;
pub(crate) use outsiders::outsiders;
#[cfg(any(test, feature = "measure"))]
pub(crate) use plan::Exact;
pub(crate) use plan::{Profile, Strategy};
pub(crate) use stored::{ExactTests, StoredElements};
pub(crate) use strength::Filter;
pub(crate) use subgroup::Subgroup;
pub(crate) use tate::TateVariants;

//! What every randomised check shares, whether its items are points, equations or proofs: the randomness, the error
//! budget, and the search that names the bad items. `docs/soundness.md` proves their bound.

mod budget;
mod random;
mod search;

pub(crate) use budget::Budget;
pub(crate) use random::Randomness;
pub(crate) use search::{Goal, Last, Step, Tests, failures, search, test_alone};

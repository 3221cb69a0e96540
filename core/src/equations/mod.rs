//! Which of many pairing equations are false. Nothing here knows a field, so it is compiled once.
//! `docs/soundness-equations.md` proves the bound.

mod check;
mod combination;
mod encoded;
mod evaluator;
mod merge;
mod splitting;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use check::EquationCheck;
pub(crate) use encoded::{EncodedEquations, Size};
pub(crate) use evaluator::{Evaluator, is_one};
pub(crate) use merge::{Factor, G2Point, Merger};
pub(crate) use splitting::{EquationTests, PARTS, Splitting};
pub(crate) use weights::WeightSize;

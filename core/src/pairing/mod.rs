//! Pairings, and which of many pairing equations are false.
//!
//! The arithmetic is generic over the tower: [`ate`] and the modules below it. The rest sees only indices, through the
//! traits of [`engine`], so it is compiled once. `docs/soundness-equations.md` proves its bound.

mod affine;
mod ate;
mod combination;
mod engine;
mod equations;
mod final_power;
mod job;
mod lines;
mod machine;
#[cfg(feature = "measure")]
pub mod measure;
mod net;
mod power;
mod quadratic;
mod sextic;
mod sift;
#[cfg(test)]
mod tests;
mod windows;

pub(crate) use equations::{Equations, Size};
pub(crate) use job::Job;

/// A point of G1 and a point of G2, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pair {
    g1: u32,
    g2: u32,
}

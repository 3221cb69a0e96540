//! Sums of many points, by buckets: multi-scalar multiplication, and the parts that membership checks share with it.
//!
//! Only [`table`], [`bases`] and [`generator`] know a field. The rest sees indices, so it is compiled once and can be tested on a toy
//! group. All additions are complete: repeats, opposite points and points of small order are ordinary cases.

mod accumulator;
mod bases;
pub(crate) mod buckets;
mod combination;
mod fixed;
mod generator;
mod joint;
mod schedule;
mod table;
#[cfg(test)]
mod tests;
mod windows;

pub(crate) use accumulator::{Accumulator, batch_size};
pub(crate) use bases::{Bases, Loader, load};
pub(crate) use combination::{Half, LinearCombination};
pub(crate) use fixed::{Multiples, WINDOWS};
pub(crate) use generator::{BuildGeneratorSums, GeneratorSum, GeneratorSums, Scalar};
pub(crate) use schedule::Msm;
pub(crate) use table::{Source, SumTable, Table};
pub(crate) use windows::Timing;

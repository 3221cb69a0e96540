//! Each curve's groups on each back end, behind interfaces free of field types, and the lists decoded in them.

mod context;
mod curve_operations;
mod decoder;
mod element_operations;
mod lists;
mod validation;

pub(crate) use context::{Backends, Context};
pub(crate) use lists::{ListPlan, OnCurveList};
pub(crate) use validation::Validation;

#[cfg(test)]
pub(crate) use decoder::decode;

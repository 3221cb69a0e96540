//! Signatures only, until the algorithms behind them land.
#![allow(unused_variables, dead_code, missing_docs)]

use crate::{Backend, Curve, Encoding, Error, Group, Report};

/// Group operations on encoded elements; results come in the same encoding. Variable time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Arithmetic(());

impl Arithmetic {
    pub fn new(curve: Curve, group: Group) -> Self {
        Self(())
    }
    pub fn encoding(self, encoding: Encoding) -> Self {
        self
    }
    pub fn backend(self, backend: Backend) -> Self {
        self
    }
    pub fn generator(&self) -> Result<Vec<u8>, Error> {
        unimplemented!()
    }
    /// G1 and G2. `points` of the report holds the images; `invalid` the inputs that are not on the curve.
    /// An empty list checks the options.
    pub fn clear_cofactor<P: AsRef<[u8]> + Sync>(&self, points: &[P]) -> Result<Report, Error> {
        unimplemented!()
    }
    /// Σ [scalar]point over (point, big-endian scalar of any length). The points are checked against the curve,
    /// not the subgroup.
    pub fn linear_combination<P: AsRef<[u8]> + Sync, S: AsRef<[u8]>>(
        &self,
        terms: &[(P, S)],
    ) -> Result<Vec<u8>, Error> {
        unimplemented!()
    }
}

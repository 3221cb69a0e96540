//! Signatures only, until the algorithms behind them land.
#![allow(unused_variables, dead_code, missing_docs)]

use crate::{Backend, Curve, Encoding, Error, PairingAlgorithm, Report};

/// A claim that a product of pairings is 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Equation<'a> {
    /// (G1, G2) pairs. No pairs is true.
    Pairs(Vec<(&'a [u8], &'a [u8])>),
    /// The pairs back to back. A wrong length is the verdict `bad_length`; so is empty `evm` input on BLS12-381.
    Input(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct PairingChecker(());

impl PairingChecker {
    pub fn new(curve: Curve) -> Self {
        Self(())
    }
    pub fn encoding(self, encoding: Encoding) -> Self {
        self
    }
    pub fn algorithm(self, algorithm: PairingAlgorithm) -> Self {
        self
    }
    pub fn soundness_bits(self, bits: u32) -> Self {
        self
    }
    pub fn reject_identity(self, reject: bool) -> Self {
        self
    }
    pub fn identify(self, identify: bool) -> Self {
        self
    }
    pub fn backend(self, backend: Backend) -> Self {
        self
    }
    /// Checks the options, cheaply, and gives the widths of a G1 and a G2 point.
    pub fn widths(&self) -> Result<(usize, usize), Error> {
        unimplemented!()
    }
    /// A rough cost of true equations with `pairs` distinct pairs in all, in nanoseconds of one core.
    pub fn estimated_cost(&self, pairs: usize) -> Result<u64, Error> {
        unimplemented!()
    }
    /// The report is indexed by equation.
    pub fn check(&self, equations: &[Equation<'_>]) -> Result<Report, Error> {
        unimplemented!()
    }
}

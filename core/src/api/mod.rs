//! The public entry points: signatures only, until the algorithms behind them land.
#![allow(unused_variables, dead_code, missing_docs)]

use crate::{Backend, Curve, Encoding, Error, Group, Method, PairingAlgorithm, Reason, Report};

impl Curve {
    /// The groups offered. Pairings are offered exactly where this has G2.
    pub fn groups(self) -> &'static [Group] {
        unimplemented!()
    }
    /// The encodings of `group`; empty if the group is not offered.
    pub fn encodings(self, group: Group) -> Vec<Encoding> {
        unimplemented!()
    }
    pub fn default_encoding(self, group: Group) -> Encoding {
        unimplemented!()
    }
    /// Bytes per element; `None` if not offered.
    pub fn width(self, group: Group, encoding: Encoding) -> Option<usize> {
        unimplemented!()
    }
    /// The methods that a request may name, `auto` first.
    pub fn methods(self, group: Group) -> Vec<Method> {
        unimplemented!()
    }
    /// Empty where there is no pairing.
    pub fn pairing_algorithms(self) -> &'static [PairingAlgorithm] {
        unimplemented!()
    }
    /// p, big-endian, no leading zero byte.
    pub fn modulus(self) -> Vec<u8> {
        unimplemented!()
    }
    /// r, big-endian, no leading zero byte.
    pub fn order(self) -> Vec<u8> {
        unimplemented!()
    }
}

impl Backend {
    /// The back end that `self` means on this CPU (never `Auto`), or an error if the CPU lacks it.
    pub fn resolve(self) -> Result<Backend, Error> {
        unimplemented!()
    }
}

/// Options for point validation. Work runs on the current rayon pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Validator(());

impl Validator {
    pub fn new(curve: Curve, group: Group) -> Self {
        Self(())
    }
    pub fn encoding(self, encoding: Encoding) -> Self {
        self
    }
    pub fn method(self, method: Method) -> Self {
        self
    }
    /// 1 to 256; 128 by default.
    pub fn soundness_bits(self, bits: u32) -> Self {
        self
    }
    pub fn reject_identity(self, reject: bool) -> Self {
        self
    }
    /// `false` stops at the first invalid point. An output encoding overrides it.
    pub fn identify(self, identify: bool) -> Self {
        self
    }
    pub fn output_encoding(self, encoding: Encoding) -> Self {
        self
    }
    pub fn backend(self, backend: Backend) -> Self {
        self
    }
    /// Checks the options, cheaply, and gives the input encoding's width in bytes.
    pub fn width(&self) -> Result<usize, Error> {
        unimplemented!()
    }
    /// A rough cost of validating `count` good points, in nanoseconds of one core. Cheap; for scheduling.
    pub fn estimated_cost(&self, count: usize) -> Result<u64, Error> {
        unimplemented!()
    }
    pub fn validate<P: AsRef<[u8]> + Sync>(&self, points: &[P]) -> Result<Report, Error> {
        unimplemented!()
    }
    /// Points back to back.
    pub fn validate_packed(&self, bytes: &[u8]) -> Result<Report, Error> {
        unimplemented!()
    }
    /// The likely cause of a refusal, if there is one. Costs up to a few exact tests: not for async threads.
    pub fn hint(&self, point: &[u8], reason: Reason) -> Option<String> {
        unimplemented!()
    }
}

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

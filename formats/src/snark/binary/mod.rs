//! Binary keys, proofs and setups that have no magic number.

pub mod fit;
pub mod layouts;

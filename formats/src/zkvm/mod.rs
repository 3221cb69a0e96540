//! The files in which the SDKs of SP1 and RISC Zero save a proof.

pub mod risc0;
pub mod sp1;

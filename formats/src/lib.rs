//! How values are written: hex, numbers, JSON, and the layouts of keys and proofs. Nothing here does I/O or validates
//! a point.
//!
//! This crate is internal to pointgate: its interface may change in any release.

mod error;
pub mod hex;
pub mod json;
pub mod number;
#[expect(missing_docs, reason = "the tables name what they list")]
pub mod snark;
pub mod zkvm;

pub use error::{Error, quoted};

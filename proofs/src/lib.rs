//! Verifies batches of whole proofs, and names every bad one.
//!
//! A verifier takes a list of items as bytes and returns a [`Report`]. An item that is malformed or false is a verdict
//! in that report; an [`Error`] means that the call could not be answered.
//!
//! # Guarantees and limits
//!
//! - A good item is never reported invalid. A bad one is reported valid with probability at most 2^-128 by default,
//!   over randomness that each call draws from the operating system.
//! - An item's verdict never depends on the other items of the call, but for a deposit that repeats a key.
//! - Everything runs in **variable time**. Pass public data only.
//! - Calls block, and spread their work over the current [rayon](https://docs.rs/rayon) pool.

pub mod ecdsa;
mod keccak;
pub mod kzg;
mod report;
#[doc(hidden)]
pub mod request;
mod rlp;
mod scalar;
#[doc(hidden)]
pub mod schemes;
pub mod signatures;
pub mod snark;
pub mod transactions;
mod verifier;
mod waiver;

pub use pointgate_core::{Backend, Error, Invalid, Options, Reason, Report, Warning};
#[doc(hidden)]
pub use report::Fault;
pub use verifier::Verifier;
pub use waiver::{Waiver, Waivers};

/// Runs the manual's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../../docs/proofs.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/transactions.md")]
struct TransactionsManual;

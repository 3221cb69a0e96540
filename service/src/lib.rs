//! The REST and gRPC [`Server`] behind `pointgate serve`, and the types of its REST [`answer`]s.
//!
//! To check points or proofs inside a program, use `pointgate-core` and `pointgate-proofs`.

pub mod answer;
mod caller;
#[doc(hidden)]
pub mod catalog;
mod engine;
#[expect(missing_docs, reason = "only the generator sees these items")]
mod error;
mod exchange;
mod grpc;
mod keys;
#[doc(hidden)]
mod metrics;
#[expect(missing_docs, reason = "only the generator sees these items")]
mod operations;
mod reload;
mod request;
mod rest;
mod server;
mod settings;

pub use server::{MAX_OVER_LIMIT, Server, routes};
pub use settings::{DEFAULT_HTTP_ADDR, DEFAULT_MAX_POINTS, DEFAULT_MIN_SOUNDNESS_BITS, Settings};

/// How each operation is called, for the generator of the OpenAPI document.
#[doc(hidden)]
pub mod interfaces {
    pub use crate::error::ErrorKind;
    pub use crate::operations::{ALL, BinaryBody, Configure, Interface};
}

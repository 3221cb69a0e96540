//! The REST and gRPC [`Server`] behind `pointgate serve`, and the types of its REST [`answer`]s.
//!
//! To check points or proofs inside a program, use `pointgate-core` and `pointgate-proofs`.

pub mod answer;
mod caller;
#[doc(hidden)]
pub mod catalog;
mod engine;
mod error;
mod exchange;
mod grpc;
mod keys;
#[doc(hidden)]
pub mod kzg_setup;
mod metrics;
mod operations;
mod reload;
mod request;
mod rest;
mod server;
mod settings;

pub use server::{MAX_OVER_LIMIT, Server, routes};
pub use settings::{DEFAULT_HTTP_ADDR, Settings};

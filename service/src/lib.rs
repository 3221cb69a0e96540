//! The pointgate service and command line. To validate points inside a program, use `pointgate-core`; this library
//! is for starting a [`Server`] in a test, and for reading the REST [`answer`]s.

pub mod answer;
mod caller;
mod catalog;
mod check;
mod cli;
mod client;
mod engine;
mod error;
mod exchange;
mod grpc;
mod keys;
mod kzg_setup;
mod metrics;
mod operations;
mod request;
mod rest;
mod seeds;
mod server;
mod settings;
mod terminal;
mod text;
mod verify;

pub use cli::run_command_line;
pub use server::{Server, routes};
pub use settings::Settings;
#[doc(hidden)]
pub use verify::verification_report;

//! The pointgate service and command line.

pub mod answer;
mod cli;

pub use cli::run_command_line;

//! The command line: its grammar, and which function each command runs.

mod check;
mod client;
mod curves;
mod environment;
mod example;
mod health;
mod log;
mod releases;
mod seeds;
mod serve;
mod terminal;
mod text;
mod verify;

#[doc(hidden)]
pub use verify::verification_report;

use clap::{CommandFactory, Parser, Subcommand};
use pointgate_core::Backend;
use std::{
    io::{self, Write},
    process::ExitCode,
};

const EXAMPLES: &str = "\
Examples:
  pointgate example blob-transaction | pointgate verify -
  pointgate check trusted_setup.txt
  pointgate check --curve bn254 --group g2 points.txt
  pointgate serve --http-addr 127.0.0.1:8080
  pointgate curves bls12-381";

/// Verifies blob transactions, signatures and proofs, validates elliptic-curve points, and names every bad one.
#[derive(Parser)]
#[command(name = "pointgate", version = version(), after_help = EXAMPLES, max_term_width = 120)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the REST and gRPC service
    Serve(Box<serve::Serve>),
    /// Verify the blob transactions, signatures or proofs in files, and name every bad one
    Verify(Box<verify::Arguments>),
    /// Check the points in files, and name every bad one
    Check(check::Arguments),
    /// List the curves, with their groups, encodings and methods
    Curves(curves::Curves),
    /// List the built-in releases of SP1 and RISC Zero, and say which are withdrawn
    Releases(releases::Releases),
    /// Print a generated input, to try `verify` or the service with
    #[command(subcommand)]
    Example(example::Example),
    /// Describe or search for BLS12 curves that suit batch tests
    #[command(subcommand)]
    Seeds(seeds::Seeds),
    /// Ask a running server whether it is ready; exit 0 if it is, and 1 if not
    Health(health::Health),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the command in the process's arguments. A command that cannot do its job prints why and exits 2.
pub fn run_command_line() -> ExitCode {
    run(CommandLine::parse().command).unwrap_or_else(|error| {
        terminal::refuse(None, &format!("{error:#}"), false);
        ExitCode::from(2)
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Serve(serve) => serve.run(),
        Command::Verify(arguments) => Ok(verify::run(&arguments)),
        Command::Example(example) => print(&example.bytes()?),
        Command::Check(arguments) => Ok(check::run(&arguments)),
        Command::Curves(curves) => print(curves.listing()?.as_bytes()),
        Command::Releases(releases) => print(releases.listing().as_bytes()),
        Command::Seeds(seeds) => seeds.run(),
        Command::Health(health) => Ok(health.run()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "pointgate", &mut script);
            print(&script)
        }
    }
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &[u8]) -> anyhow::Result<ExitCode> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn version() -> String {
    let chosen = std::env::var("POINTGATE_BACKEND").map_or(Ok(Backend::Auto), |name| name.parse());
    let backend = chosen.and_then(Backend::resolve).map_or_else(|error| error.to_string(), |it| it.to_string());
    format!("{} (back end: {backend})", env!("CARGO_PKG_VERSION"))
}

//! A load generator for the pointgate service. It plants forgeries and checks every verdict.

mod cases;
mod client;
mod hostile;
mod load;
mod request;
mod targets;
mod verdict;

use anyhow::{Context, ensure};
use cases::Recipe;
use clap::{Args, Parser, value_parser};
use client::Target;
use load::{Load, Plot, Report};
use pointgate_core::Backend;
use request::Protocol;
use std::{fs, path::PathBuf, process::ExitCode, time::Duration};

/// Loads a pointgate service and checks every verdict. Exits 1 unless all went right.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Send realistic requests, some with forgeries, and report throughput, latency and errors
    Run(Run),
    /// Attack a service on this machine while honest clients use it
    Hostile(Hostile),
    /// Start a server and measure it against the performance targets, as a Markdown table
    Targets(Targets),
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    recipe: Recipe,
    /// The protocols, used in equal numbers
    #[arg(long = "protocol", value_delimiter = ',', default_value = "json,packed,grpc,grpc-packed")]
    protocols: Vec<Protocol>,
    /// Callers, each with connections of its own
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u16).range(1..))]
    clients: u16,
    /// Requests a second, sent whether or not answers come (open loop) [default: each caller waits for its answer]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// How long to send; Ctrl-C ends the run early, with its report
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// Succeed even if the service sheds requests
    #[arg(long)]
    allow_shedding: bool,
    #[command(flatten)]
    files: ReportFiles,
}

#[derive(Args)]
struct Hostile {
    #[command(flatten)]
    target: Target,
    /// How long to keep starting attacks
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// The seconds within which the service must turn an attack away
    #[arg(long, default_value_t = 90)]
    patience: u32,
    #[command(flatten)]
    files: ReportFiles,
}

#[derive(Args)]
struct Targets {
    /// A release build of pointgate, from the same source as this program
    server: PathBuf,
    /// The back end, for both the server and the library
    #[arg(long, default_value = "auto")]
    backend: Backend,
    /// The parts of the table to measure
    #[arg(long, value_delimiter = ',', default_value = "cost,small,sequencer,neighbours,huge,overload,memory")]
    sections: Vec<targets::Section>,
}

#[derive(Args)]
struct ReportFiles {
    /// Also write the report as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also plot the report as SVG
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[tokio::main]
async fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(command) => command.execute().await,
        Command::Hostile(command) => command.execute().await,
        Command::Targets(command) => command.execute().await,
    };
    result
        .inspect_err(|error| eprintln!("pointgate-loadtest: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

impl Run {
    async fn execute(self) -> anyhow::Result<()> {
        let load = Load {
            target: self.target,
            requests: request::prepare(&self.recipe.cases(), &self.protocols),
            clients: self.clients.into(),
            rate: self.rate.map(f64::from),
            show_progress: true,
        };
        let report = load.run_until(tokio::time::timeout(seconds(self.seconds), tokio::signal::ctrl_c())).await;
        print!("{report}");
        self.files.write(&report)?;
        if self.allow_shedding { report.ensure_correct_or_shed() } else { report.ensure_correct() }
    }
}

impl Hostile {
    async fn execute(self) -> anyhow::Result<()> {
        let siege = hostile::besiege(self.target, seconds(self.seconds), seconds(self.patience), true).await?;
        print!("{siege}");
        self.files.write(&siege.honest)?;
        siege.ensure_withstood()
    }
}

impl Targets {
    async fn execute(self) -> anyhow::Result<()> {
        ensure!(targets::measure(&self.server, self.backend, &self.sections).await?, "some targets are not met");
        Ok(())
    }
}

impl ReportFiles {
    fn write(&self, report: &Report) -> anyhow::Result<()> {
        for (path, text) in [(&self.json, serde_json::to_string_pretty(report)?), (&self.svg, Plot(report).to_string())]
        {
            if let Some(path) = path {
                fs::write(path, text).with_context(|| format!("cannot write {path:?}"))?;
            }
        }
        Ok(())
    }
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

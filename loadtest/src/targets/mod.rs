//! Measures a server binary against the service's performance targets, and prints a Markdown table.

mod cost;
mod neighbours;
mod pressure;
mod schemes;
mod sequencer;
mod server;
mod work;

use pointgate_core::Backend;
use server::Server;
use std::{fmt, path::Path};

/// Less than the default, so that the load offered is many times the allowance.
const IN_FLIGHT_MEBIBYTES: u64 = 512;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Section {
    /// Processor time against the library's
    Cost,
    /// Many small requests against blst
    Small,
    /// Single transactions against libsecp256k1
    Sequencer,
    /// Latency beside hostile clients
    Neighbours,
    /// Latency beside huge jobs, and processor time after a caller has gone
    Huge,
    /// Throughput under overload
    Overload,
    /// The peak of memory, over all the sections so far and a siege
    Memory,
}

struct Row {
    work: String,
    measured: String,
    result: String,
    target: String,
    met: bool,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, measured, result, target, met } = self;
        write!(f, "| {work} | {measured} | {result} | {target} | {} |", if *met { "yes" } else { "**no**" })
    }
}

/// Prints each section as it is measured, and says whether all were met. A wrong verdict is an error.
pub async fn measure(binary: &Path, backend: Backend, sections: &[Section]) -> anyhow::Result<bool> {
    let settings = [
        "--threads=1".into(),
        format!("--backend={backend}"),
        format!("--max-inflight-bytes={}", IN_FLIGHT_MEBIBYTES << 20),
    ];
    let server = Server::start(binary, &settings)?;
    println!("One compute thread, `{}` back end. Costs are the server's processor time.\n", backend.resolve()?);
    println!("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|");

    let mut all_met = true;
    for section in sections {
        let rows = match section {
            Section::Cost => cost::against_the_library(&server, backend).await?,
            Section::Small => cost::small_requests(&server).await?,
            Section::Sequencer => sequencer::single_transactions(&server).await?,
            Section::Neighbours => neighbours::beside_hostile_clients(&server).await?,
            Section::Huge => {
                vec![pressure::small_beside_huge(&server).await?, neighbours::after_the_caller_has_gone(&server).await?]
            }
            Section::Overload => vec![pressure::overload(&server).await?],
            Section::Memory => vec![pressure::memory(&server, IN_FLIGHT_MEBIBYTES).await?],
        };
        for row in rows {
            println!("{row}");
            all_met &= row.met;
        }
    }
    Ok(all_met)
}

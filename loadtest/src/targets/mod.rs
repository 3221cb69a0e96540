//! Measures a server binary against the service's performance targets, and prints a Markdown table.

mod cost;
mod pressure;
mod server;

use pointgate_core::Backend;
use server::Server;
use std::{fmt, path::Path};

/// Less than the default, so that the load offered is many times the allowance.
const IN_FLIGHT_MEBIBYTES: u64 = 512;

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

/// Prints each row as it is measured, and says whether all were met. A wrong verdict is an error.
pub async fn measure(binary: &Path, backend: Backend) -> anyhow::Result<bool> {
    let settings = [
        "--threads=1".into(),
        format!("--backend={backend}"),
        format!("--max-inflight-bytes={}", IN_FLIGHT_MEBIBYTES << 20),
    ];
    let server = Server::start(binary, &settings)?;
    println!("One compute thread, `{}` back end. Costs are the server's processor time.\n", backend.resolve()?);
    println!("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|");

    let mut all_met = true;
    let mut print = |row: Row| {
        println!("{row}");
        all_met &= row.met;
    };
    cost::full_transaction(&server, backend).await?.into_iter().for_each(&mut print);
    cost::large_batch(&server, backend).await?.into_iter().for_each(&mut print);
    cost::small_requests(&server, 129, 9.0).await?.into_iter().for_each(&mut print);
    cost::small_requests(&server, 2, 2.0).await?.into_iter().for_each(&mut print);
    let huge = pressure::huge_request();
    print(pressure::small_beside_huge(&server, huge.clone()).await?);
    print(pressure::overload(&server).await?);
    // Last, so that the peak covers every load above too.
    print(pressure::memory(&server, huge, IN_FLIGHT_MEBIBYTES).await?);
    Ok(all_met)
}

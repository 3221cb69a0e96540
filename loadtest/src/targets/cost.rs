//! The processor time that a request costs the server, beside what it costs blst or the library.

use super::{
    Row,
    server::{Server, cpu_time},
    work::{self, Work},
};
use crate::{load::Load, request::Protocol};
use anyhow::ensure;
use pointgate_core::Backend;
use std::{
    process,
    time::{Duration, Instant},
};

/// The sides take turns and each keeps its best round, because a shared machine drifts.
pub const ROUNDS: usize = 3;
pub const TURN: Duration = Duration::from_millis(500);
pub const SMALL_CLIENTS: usize = 64;

/// The processor time of one request.
pub struct Costs {
    pub reference: Duration,
    pub by_protocol: Vec<(Protocol, Duration)>,
}

pub async fn against_the_library(server: &Server, backend: Backend) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for work in work::of_each_operation(backend) {
        let Costs { reference, by_protocol } = compare(server, &work, 1).await?;
        rows.extend(by_protocol.into_iter().map(|(protocol, cost)| {
            let ratio = cost.div_duration_f64(reference);
            let most = if protocol == Protocol::Json { 1.5 } else { 1.2 };
            Row {
                work: format!("{}, {protocol}, against the library", work.name),
                measured: format!("{cost:.1?}; library {reference:.1?}"),
                result: format!("{ratio:.2}×"),
                target: format!("≤ {most}×"),
                met: ratio <= most,
            }
        }));
    }
    Ok(rows)
}

pub async fn small_requests(server: &Server) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (points, least_gain) in [(129, 9.0), (2, 2.0)] {
        let work = work::small_for_blst(points, 4 * SMALL_CLIENTS as u32);
        let Costs { reference, by_protocol } = compare(server, &work, SMALL_CLIENTS).await?;
        rows.extend(by_protocol.into_iter().map(|(protocol, cost)| Row {
            work: format!("{SMALL_CLIENTS} clients sending {} each, {protocol}, against blst", work.name),
            measured: format!("{cost:.0?} a request; blst {reference:.0?}"),
            result: format!("{:.2}× less", reference.div_duration_f64(cost)),
            target: format!("≥ {least_gain}× less"),
            met: reference.div_duration_f64(cost) >= least_gain,
        }));
    }
    Ok(rows)
}

pub async fn compare(server: &Server, work: &Work, clients: usize) -> anyhow::Result<Costs> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let by_protocol = work.requests.iter().map(|&(protocol, _)| (protocol, Duration::MAX)).collect();
    let mut best = Costs { reference: Duration::MAX, by_protocol };
    for _ in 0..ROUNDS {
        best.reference = best.reference.min(one_thread.install(|| own_cost(work))?);
        for ((_, requests), (_, cost)) in work.requests.iter().zip(&mut best.by_protocol) {
            let before = server.cpu_time()?;
            let report = Load::closed(server.target, requests.clone(), clients).run_for(TURN).await;
            report.ensure_correct()?;
            *cost = (*cost).min((server.cpu_time()? - before) / report.requests.correct as u32);
        }
    }
    Ok(best)
}

/// Nothing else runs in this process meanwhile, so its processor time is the reference's.
fn own_cost(work: &Work) -> anyhow::Result<Duration> {
    let start = Instant::now();
    let before = cpu_time(process::id())?;
    let mut calls = 0;
    while start.elapsed() < TURN {
        ensure!((work.reference)(calls), "{}: the reference refused valid input", work.name);
        calls += 1;
    }
    Ok((cpu_time(process::id())? - before) / calls as u32)
}

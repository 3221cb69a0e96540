//! Latency, throughput and memory when the server has more to do than it can.

use super::{Row, server::Server};
use crate::{
    cases::Recipe,
    hostile,
    load::{Counts, Load, Report},
    request::{Protocol, Request, prepare},
};
use anyhow::{Context, ensure};
use clap::ValueEnum;
use std::{sync::Arc, time::Duration};
use tokio::time::sleep;

/// A six-blob transaction.
pub const SMALL: u32 = 774;
const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// 2^20 valid points in one request.
fn huge_request() -> Arc<[Request]> {
    prepare(&Recipe::clean_g1(1 << 20, 1).cases(), &[Protocol::Packed, Protocol::GrpcPacked])
}

pub async fn small_beside_huge(server: &Server) -> anyhow::Result<Row> {
    let huge = huge_request();
    let small = prepare(&Recipe::clean_g1(SMALL, 16).cases(), &[Protocol::Packed]);
    let idle = Load::closed(server.target, small.clone(), 1).run_for(seconds(2)).await;
    idle.ensure_correct()?;
    let median = idle.latency_at(50.0).context("no answers")?;

    // An open loop that needs a quarter of the thread, started once the huge jobs are under way.
    let probe = async {
        sleep(seconds(1)).await;
        let before = server.cpu_time()?;
        let report = Load::open(server.target, small, 4, 0.25 * 1000.0 / median).run_for(seconds(12)).await;
        anyhow::Ok(((server.cpu_time()? - before).as_secs_f64() / report.seconds, report))
    };
    let mut probed = None;
    let background = Load::closed(server.target, huge, 2).abandon_at(async { probed = Some(probe.await) }).await;
    let (cores_busy, probes) = probed.expect("the background outlasts the probes")?;
    let Counts { failed, wrong, .. } = background.requests;
    ensure!(failed + wrong == 0, "2^20-point jobs: {:?}", background.errors);
    probes.ensure_correct().context("small requests beside 2^20-point jobs")?;
    let p99 = probes.latency_at(99.0).context("no answers")?;
    Ok(Row {
        work: format!("p99 of a {SMALL}-point request while 2^20-point jobs fill the pool, against its idle median"),
        measured: format!(
            "{p99:.1} ms over {} requests, with {cores_busy:.2} cores busy; idle {median:.1}",
            probes.requests.correct
        ),
        result: format!("{:.2}×", p99 / median),
        target: "≤ 5×".into(),
        // With less than a core in use, the pool was not full and the figure shows nothing.
        met: p99 / median <= 5.0 && cores_busy >= 0.9,
    })
}

pub async fn overload(server: &Server) -> anyhow::Result<Row> {
    const CLIENTS: usize = 64;
    let requests = prepare(&Recipe::clean_g1(SMALL, 128).cases(), Protocol::value_variants());
    let mut peak = 0f64;
    let mut good = 0f64;
    let mut shed = 0;
    for _ in 0..2 {
        let saturated = Load::closed(server.target, requests.clone(), CLIENTS).run_for(seconds(4)).await;
        saturated.ensure_correct()?;
        peak = peak.max(saturated.correct_per_second);
        let overloaded = Load::open(server.target, requests.clone(), CLIENTS, 4.0 * peak).run_for(seconds(8)).await;
        overloaded.ensure_correct_or_shed().context("overload")?;
        good = good.max(steady_rate(&overloaded, 2, 8));
        shed += overloaded.requests.shed;
    }
    Ok(Row {
        work: format!("Good answers a second to {SMALL}-point requests at 4× overload, against the peak"),
        measured: format!("{good:.0}, with {shed} requests shed; peak {peak:.0}"),
        result: format!("{:.0}%", 100.0 * good / peak),
        target: "≥ 85%".into(),
        met: good / peak >= 0.85,
    })
}

/// Correct answers a second between two whole seconds: after the queue has filled, and before it drains.
fn steady_rate(report: &Report, from: usize, to: usize) -> f64 {
    report.timeline.iter().take(to).skip(from).map(|second| second.correct as f64).sum::<f64>() / (to - from) as f64
}

pub async fn memory(server: &Server, in_flight_mebibytes: u64) -> anyhow::Result<Row> {
    let huge = Load::closed(server.target, huge_request(), 8).abandon_at(sleep(seconds(15)));
    // Too little patience to see the slow senders cut off, which is not what this row is about.
    let (huge, siege) = tokio::join!(huge, hostile::besiege(server.target, seconds(10), seconds(10), false));
    let siege = siege?;
    siege.honest.ensure_correct_or_shed().context("honest clients under attack")?;
    ensure!(huge.requests.wrong + siege.flood.requests.wrong == 0, "wrong verdicts under attack");
    let peak = server.peak_mebibytes()?;
    let bound = 2 * in_flight_mebibytes + 256;
    Ok(Row {
        work: "Peak resident memory under the hostile load and eight senders of 2^20 points".into(),
        measured: format!("{peak} MiB, with {in_flight_mebibytes} MiB allowed in flight"),
        result: format!("{peak} MiB"),
        target: format!("≤ {bound} MiB"),
        met: peak <= bound,
    })
}

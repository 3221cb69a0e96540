//! What hostile clients can cost an honest one, and what they can cost after they have gone.

use super::{Row, pressure::SMALL, server::Server};
use crate::{
    cases::Recipe,
    hostile::{self, Attack},
    load::Load,
    request::{Protocol, prepare},
};
use anyhow::{Context, ensure};
use futures_util::future::join_all;
use std::time::Duration;
use tokio::{io::AsyncWriteExt, net::TcpStream, time::sleep};

const HOSTILE_CLIENTS: usize = 16;
/// The honest client stays just within an equal share of the thread.
const HONEST_SHARE: f64 = 0.05;
const MEASURING_TIME: Duration = Duration::from_millis(3500);
const SETTLING_TIME: Duration = Duration::from_millis(500);

pub async fn beside_hostile_clients(server: &Server) -> anyhow::Result<Vec<Row>> {
    let requests = prepare(&Recipe::clean_g1(SMALL, 16).cases(), &[Protocol::Packed]);
    let attacks = hostile::greedy_attacks();
    let back_to_back = Load::closed(server.target, requests.clone(), 1).run_for(SETTLING_TIME).await;
    let rate = HONEST_SHARE * 1000.0 / back_to_back.latency_at(50.0).context("no answers")?;
    let honest = || Load::open(server.target, requests.clone(), 1, rate).run_for(MEASURING_TIME);
    let idle = honest().await;
    idle.ensure_correct()?;
    let median = idle.latency_at(50.0).context("no answers")?;

    let mut rows = Vec::new();
    for attack in attacks {
        let probe = async {
            sleep(SETTLING_TIME).await;
            honest().await
        };
        let senders = join_all((0..HOSTILE_CLIENTS).map(|sender| keep_up(&attack, sender, server)));
        let report = tokio::select! {
            report = probe => report,
            _ = senders => anyhow::bail!("{}: the service failed the senders", attack.name),
        };
        let [p50, p99] = [50.0, 99.0].map(|percent| report.latency_at(percent).unwrap_or(f64::INFINITY));
        let counts = report.requests;
        ensure!(counts.wrong == 0, "{}: {:?}", attack.name, report.errors);
        let unanswered = counts.shed + counts.failed;
        rows.push(Row {
            work: format!(
                "A {SMALL}-point client beside {HOSTILE_CLIENTS} with {}, against its idle median",
                attack.name
            ),
            measured: format!(
                "p50 {p50:.1} ms, p99 {p99:.1} over {} requests, {unanswered} unanswered; idle {median:.1}",
                counts.correct
            ),
            result: format!("{:.1}×, {:.1}×", p50 / median, p99 / median),
            target: "≤ 3×, ≤ 10×, all answered".into(),
            met: unanswered == 0 && p50 <= 3.0 * median && p99 <= 10.0 * median,
        });
    }
    sleep(SETTLING_TIME).await;
    Ok(rows)
}

/// Ends only on a reaction that shows a fault, which would make the attack look harmless.
async fn keep_up(attack: &Attack, sender: usize, server: &Server) {
    while hostile::carry_out(attack, sender, server.target, Duration::MAX).await.is_acceptable() {
        sleep(Duration::from_millis(1)).await;
    }
}

pub async fn after_the_caller_has_gone(server: &Server) -> anyhow::Result<Row> {
    let request = hostile::huge_equation().concat();
    let mut most = Duration::ZERO;
    // The caller leaves at several stages of the work.
    for stay in [100, 400, 1600].map(Duration::from_millis) {
        let start = server.cpu_time()?;
        let mut caller = TcpStream::connect(server.target.http_addr).await?;
        caller.write_all(&request).await?;
        sleep(stay).await;
        ensure!(caller.try_read(&mut [0]).is_err() && server.cpu_time()? > start, "the equation was not under way");
        drop(caller);
        let at_leaving = server.cpu_time()?;
        sleep(Duration::from_millis(1500)).await;
        most = most.max(server.cpu_time()? - at_leaving);
    }
    Ok(Row {
        work: "Processor time after the caller of one 16,384-pair equation has gone".into(),
        measured: "the most of three callers".into(),
        result: format!("{:.2} s", most.as_secs_f64()),
        target: "≤ 0.5 s".into(),
        met: most <= Duration::from_millis(500),
    })
}

//! The processor time that a point costs the server, beside what it costs blst or the library.

use super::{
    Row,
    server::{Server, cpu_time},
};
use crate::{
    cases::{Case, Input, Recipe, Workload},
    load::Load,
    request::{Protocol, prepare},
};
use anyhow::ensure;
use clap::ValueEnum;
use pointgate_core::{Backend, Curve, Group, Validator};
use pointgate_proofs::{Verifier, kzg::TransactionRules};
use std::{
    process,
    time::{Duration, Instant},
};

/// The sides take turns and each keeps its best round, because a shared machine drifts.
const ROUNDS: usize = 3;
/// A hundred ticks of the processor clock.
const TURN: Duration = Duration::from_secs(1);
const SMALL_CLIENTS: usize = 64;

/// Microseconds an item.
struct Costs {
    reference: f64,
    by_protocol: Vec<(Protocol, f64)>,
}

pub async fn large_batch(server: &Server, backend: Backend) -> anyhow::Result<Vec<Row>> {
    let validator = Validator::new(Curve::Bls12_381, Group::G1).backend(backend);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let library = |packed: &[u8]| one_thread.install(|| validator.validate_packed(packed)).is_ok_and(|r| r.is_valid());
    let Costs { reference, by_protocol } = compare(server, &Recipe::clean_g1(65_536, 1).cases(), 1, library).await?;
    let row = |(protocol, cost): (Protocol, f64)| Row {
        work: format!("65,536 compressed G1, {protocol}, against the library"),
        measured: format!("{cost:.2} µs a point; library {reference:.2}"),
        result: format!("{:.2}×", cost / reference),
        target: "≤ 1.2×".into(),
        met: cost / reference <= 1.2,
    };
    Ok(by_protocol.into_iter().map(row).collect())
}

pub async fn full_transaction(server: &Server, backend: Backend) -> anyhow::Result<Vec<Row>> {
    let verifier = Verifier::new().backend(backend);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let verify = |bytes: &[u8]| verifier.blob_transactions(&[bytes], TransactionRules::new());
    let library = |bytes: &[u8]| one_thread.install(|| verify(bytes)).is_ok_and(|report| report.is_valid());
    let cases = Recipe { size: Some(6), ..Recipe::new(&[Workload::Transaction], 4, 0) }.cases();
    let Costs { reference, by_protocol } = compare(server, &cases, 1, library).await?;
    let row = |(protocol, cost): (Protocol, f64)| {
        let most = if protocol == Protocol::Json { 1.5 } else { 1.2 };
        Row {
            work: format!("A transaction of six blobs, {protocol}, against the library"),
            measured: format!("{:.2} ms; library {:.2}", cost / 1e3, reference / 1e3),
            result: format!("{:.2}×", cost / reference),
            target: format!("≤ {most}×"),
            met: cost / reference <= most,
        }
    };
    Ok(by_protocol.into_iter().filter(|(protocol, _)| *protocol != Protocol::GrpcPacked).map(row).collect())
}

pub async fn small_requests(server: &Server, points: u32, least_gain: f64) -> anyhow::Result<Vec<Row>> {
    let blst = |packed: &[u8]| packed.chunks(48).all(|point| blst::min_pk::PublicKey::key_validate(point).is_ok());
    let cases = Recipe::clean_g1(points, 4 * SMALL_CLIENTS as u32).cases();
    let Costs { reference, by_protocol } = compare(server, &cases, SMALL_CLIENTS, blst).await?;
    let a_request = |cost: f64| cost * f64::from(points);
    let row = |(protocol, cost): (Protocol, f64)| Row {
        work: format!("{SMALL_CLIENTS} clients sending {points} compressed G1 each, {protocol}, against blst"),
        measured: format!("{:.0} µs a request; blst {:.0}", a_request(cost), a_request(reference)),
        result: format!("{:.2}× less", reference / cost),
        target: format!("≥ {least_gain}× less"),
        met: reference / cost >= least_gain,
    };
    Ok(by_protocol.into_iter().map(row).collect())
}

async fn compare(
    server: &Server,
    cases: &[Case],
    clients: usize,
    reference: impl Fn(&[u8]) -> bool,
) -> anyhow::Result<Costs> {
    let by_protocol = Protocol::value_variants().iter().map(|&protocol| (protocol, f64::INFINITY)).collect();
    let mut best = Costs { reference: f64::INFINITY, by_protocol };
    for _ in 0..ROUNDS {
        best.reference = best.reference.min(own_cost(cases, &reference)?);
        for (protocol, cost) in &mut best.by_protocol {
            let load = Load::closed(server.target, prepare(cases, &[*protocol]), clients);
            let before = server.cpu_time()?;
            let report = load.run_for(TURN).await;
            report.ensure_correct()?;
            *cost = cost.min(microseconds_each(server.cpu_time()? - before, report.items));
        }
    }
    Ok(best)
}

/// Nothing else runs in this process meanwhile, so its processor time is the reference's.
fn own_cost(cases: &[Case], is_valid: impl Fn(&[u8]) -> bool) -> anyhow::Result<f64> {
    let (start, before, mut points) = (Instant::now(), cpu_time(process::id())?, 0);
    for case in cases.iter().cycle().take_while(|_| start.elapsed() < TURN) {
        let (Input::Points { packed, .. } | Input::Transaction(packed)) = &case.input else {
            unreachable!("no equations are compared")
        };
        ensure!(is_valid(packed), "the reference refused valid input");
        points += case.expected.count;
    }
    Ok(microseconds_each(cpu_time(process::id())? - before, points))
}

fn microseconds_each(time: Duration, count: u64) -> f64 {
    time.as_secs_f64() * 1e6 / count as f64
}

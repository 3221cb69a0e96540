//! What a transaction that arrives alone costs the server, beside one recovery by libsecp256k1.

use super::{
    Row,
    cost::{Costs, ROUNDS, SMALL_CLIENTS, TURN, compare},
    server::Server,
    work::Work,
};
use crate::{
    cases::{Recipe, Workload},
    request::{Message, Protocol, Request, prepare},
    verdict::Recovered,
};
use anyhow::{Context, ensure};
use futures_util::stream::poll_fn;
use pointgate_proto::v1::verifier_client::VerifierClient;
use secp256k1::{SecretKey, ecdsa::RecoverableSignature};
use std::time::{Duration, Instant};
use tokio::sync::mpsc;

const VARIETY: u32 = 1024;
const MOST: f64 = 1.5;

pub async fn single_transactions(server: &Server) -> anyhow::Result<Vec<Row>> {
    let requests = prepare(&Recipe::new(&[Workload::Sequencer], VARIETY, 0).cases(), &[Protocol::Grpc]);
    let signatures = Vec::from_iter((1..=u8::MAX / 2).map(|byte| {
        let message = secp256k1::Message::from_digest([byte; 32]);
        let secret = SecretKey::from_secret_bytes([byte; 32]).expect("it is below n");
        (RecoverableSignature::sign_ecdsa_recoverable(message, &secret), message)
    }));
    let work = Work {
        name: "one transaction".into(),
        requests: vec![(Protocol::Grpc, requests.clone())],
        reference: Box::new(move |number| {
            let (signature, message) = &signatures[number % signatures.len()];
            signature.recover(*message).is_ok()
        }),
    };
    let Costs { reference, by_protocol } = compare(server, &work, SMALL_CLIENTS).await?;
    let mut streamed = Duration::MAX;
    for _ in 0..ROUNDS {
        streamed = streamed.min(on_one_stream(server, &requests).await?);
    }
    let row = |(way, cost): (&str, Duration)| Row {
        work: format!("{SMALL_CLIENTS} gRPC callers with one transaction each, {way}, against one recovery"),
        measured: format!("{cost:.1?} a request; libsecp256k1 {reference:.1?}"),
        result: format!("{:.2}×", cost.div_duration_f64(reference)),
        target: format!("≤ {MOST}×"),
        met: cost.div_duration_f64(reference) <= MOST,
    };
    Ok([("on a connection each", by_protocol[0].1), ("on one stream", streamed)].map(row).into())
}

/// Each answer frees its caller to send the next request.
async fn on_one_stream(server: &Server, requests: &[Request]) -> anyhow::Result<Duration> {
    let mut client = VerifierClient::connect(format!("http://{}", server.target.grpc_addr)).await?;
    let (callers, mut waiting) = mpsc::unbounded_channel();
    let send = |number: usize| match &requests[number % requests.len()].message {
        Message::VerifySenders(request) => callers.send(request.clone()),
        _ => unreachable!("the requests are transactions for gRPC"),
    };
    let (start, before) = (Instant::now(), server.cpu_time()?);
    (0..SMALL_CLIENTS).try_for_each(send)?;
    let stream = poll_fn(move |context| waiting.poll_recv(context));
    let mut answers = client.verify_transactions_stream(stream).await?.into_inner();
    let (mut sent, mut answered) = (SMALL_CLIENTS, 0);
    while answered < sent {
        let answer = answers.message().await?.context("the stream ended early")?;
        let expected = &requests[answered % requests.len()].expected.results;
        ensure!(Recovered::of_each(&answer) == *expected, "a wrong sender in answer {answered}");
        answered += 1;
        if start.elapsed() < TURN {
            send(sent)?;
            sent += 1;
        }
    }
    Ok((server.cpu_time()? - before) / answered as u32)
}

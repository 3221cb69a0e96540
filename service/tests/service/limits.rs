//! Oversized, slow and abandoned requests, overload, deadlines and shutdown.

use crate::{
    grpc::{chunk_channel, framed, refusal},
    support::{Client, PACKED, PATIENCE, VALIDATE_G1, http2_connection, named, packed_g1, start, status_on},
    vectors::{batch, generator},
};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use pointgate_proto::v1::ValidateRequest;
use prost::Message;
use serde_json::json;
use std::time::Duration;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{sleep, timeout},
};
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

/// With the slowest method and these flags: seconds of work, in several short chunks.
const LONG_JOB_POINTS: usize = 8000;
const SLOW_SERVER: [&str; 2] = ["--backend=portable", "--max-inflight-bytes=1MiB"];

/// Starts a long job, which lasts until the connection is dropped.
async fn long_job(client: Client) -> TcpStream {
    let mut stream = client.announce(&format!("{VALIDATE_G1}&method=order&identify=false"), 48 * LONG_JOB_POINTS).await;
    stream.write_all(&generator().repeat(LONG_JOB_POINTS)).await.unwrap();
    client.await_metric("backlog_seconds", "bulk", |seconds| seconds > 0.0).await;
    stream
}

async fn assert_honest_clients_are_served(client: Client) {
    let (points, forgeries) = batch(12, &[3, 11]);
    assert_eq!(client.post_packed(VALIDATE_G1, points.clone()).await.named(), forgeries);
    let verdict = client.validator().await.validate(packed_g1(points)).await.unwrap().into_inner();
    assert_eq!(named(&verdict.invalid), forgeries);
}

#[tokio::test]
async fn limits_on_size_and_count_are_exact() {
    let (_server, client) = start(&["--max-request-bytes=4800", "--max-points=100"]).await;
    assert_eq!(client.post_packed(VALIDATE_G1, batch(100, &[]).0).await.named(), []);
    client.post_packed(VALIDATE_G1, vec![0; 4801]).await.problem(413);
    client.post_packed(VALIDATE_G1, vec![0; 8 << 20]).await.problem(413);
    let unannounced = [("content-type", PACKED), ("transfer-encoding", "chunked")];
    assert_eq!(client.send("POST", VALIDATE_G1, &unannounced, batch(100, &[]).0).await.named(), []);
    client.send("POST", VALIDATE_G1, &unannounced, vec![0; 4801]).await.problem(413);

    let empties = |count| json!({"curve": "bn254", "group": "g1", "points": vec![""; count]});
    assert_eq!(client.post("/v1/validate", &empties(100)).await.named().len(), 100);
    assert_eq!(client.post("/v1/validate", &empties(101)).await.problem(413)["field"], "points");
}

#[tokio::test]
async fn an_oversized_request_is_refused_before_its_body() {
    let (_server, client) = start(&["--max-inflight-bytes=16MiB"]).await;
    for length in [(128 << 20) + 1, 16 << 20] {
        assert_eq!(status_on(&mut client.announce(VALIDATE_G1, length).await).await, Some(413));
    }
}

#[tokio::test]
async fn a_small_request_with_a_huge_answer_is_refused() {
    let (_server, client) = start(&["--max-inflight-bytes=4MiB"]).await;
    let request = json!({"curve": "bn254", "group": "g1", "points": vec![""; 100_000]});
    let problem = client.post("/v1/validate", &request).await.problem(413);
    assert!(problem["detail"].as_str().unwrap().contains("--max-inflight-bytes"));
}

#[tokio::test]
async fn announcing_a_body_reserves_nothing_and_sending_it_does() {
    let (_server, client) = start(&["--max-inflight-bytes=16MiB"]).await;
    let mut senders = Vec::new();
    for _ in 0..8 {
        senders.push(client.announce(VALIDATE_G1, 12 << 20).await);
    }
    assert_honest_clients_are_served(client).await;

    senders[0].write_all(&vec![0; 11 << 20]).await.unwrap();
    client.await_metric("inflight_bytes", "", |bytes| bytes >= f64::from(11 << 20)).await;
    let refused = client.post_packed(VALIDATE_G1, vec![0; 48 << 17]).await;
    assert_eq!(refused.problem(503)["code"], "overloaded");
    assert_eq!(refused.headers["retry-after"], "1");
    let status = client.validator().await.validate(packed_g1(vec![0; 48 << 17])).await.unwrap_err();
    assert_eq!(status.code(), Code::Unavailable);
    assert_eq!(client.metric("shed_total", "memory").await, 2.0);
    assert_honest_clients_are_served(client).await;

    drop(senders);
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
}

#[tokio::test]
async fn a_trickle_is_cut_off() {
    let (_server, client) = start(&["--stall-timeout-ms=2000"]).await;
    let mut stream = client.announce(VALIDATE_G1, 48_000).await;
    let mut first_byte = [0];
    let trickle = async {
        while timeout(Duration::from_millis(20), stream.peek(&mut first_byte)).await.is_err() {
            stream.write_all(&[0]).await.unwrap();
        }
    };
    timeout(PATIENCE, trickle).await.unwrap();
    assert_eq!(status_on(&mut stream).await, Some(408));
}

#[tokio::test]
async fn a_truncated_body_gets_no_verdict() {
    let (_server, client) = start(&[]).await;
    let mut stream = client.announce(VALIDATE_G1, 96).await;
    stream.write_all(&generator()).await.unwrap();
    stream.shutdown().await.unwrap();
    assert!(matches!(status_on(&mut stream).await, None | Some(400)));
    assert_eq!(client.metric("points_total", "").await, 0.0);
}

#[tokio::test]
async fn silent_and_idle_connections_are_closed() {
    let (_server, client) = start(&["--stall-timeout-ms=3000", "--idle-timeout-ms=3000"]).await;
    let mut silent = TcpStream::connect(client.grpc).await.unwrap();
    let mut half_a_head = TcpStream::connect(client.http).await.unwrap();
    half_a_head.write_all(b"POST /v1/validate HTTP/1.1\r\nhost").await.unwrap();
    let mut used_once = client.announce(VALIDATE_G1, 0).await;
    let (_chunks, stream) = chunk_channel();
    let mut answers = client.validator().await.validate_stream(stream).await.unwrap().into_inner();

    assert_eq!(status_on(&mut silent).await, None);
    assert_eq!(status_on(&mut half_a_head).await, None);
    assert_eq!(status_on(&mut used_once).await, Some(200));
    timeout(PATIENCE, used_once.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
    assert_eq!(answers.message().await.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn an_answer_that_is_not_read_is_dropped() {
    let (_server, client) = start(&["--stall-timeout-ms=3000"]).await;
    let mut sender = http2_connection(client.http, 1000).await;
    // Each of these points is invalid, and takes some 36 bytes of the answer.
    let request = hyper::Request::post(format!("http://test{VALIDATE_G1}")).header("content-type", PACKED);
    let response =
        sender.send_request(request.body(Full::new(Bytes::from(vec![0; 48 * 16_000]))).unwrap()).await.unwrap();
    assert_eq!(response.status(), 200);
    client.await_metric("inflight_bytes", "", |bytes| bytes < 300_000.0).await;
    assert!(response.into_body().collect().await.is_err(), "the whole answer arrived");
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
}

#[tokio::test]
async fn small_requests_pass_a_long_job_which_stops_when_its_caller_leaves() {
    let (_server, client) = start(&SLOW_SERVER).await;
    let caller = long_job(client).await;
    assert_honest_clients_are_served(client).await;
    assert!(client.metric("backlog_seconds", "bulk").await > 0.0);

    drop(caller);
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
    assert_eq!(client.metric("requests_total", "cancelled").await, 1.0);
    assert!(client.metric("batch_items_sum", "bulk").await < LONG_JOB_POINTS as f64);
}

#[tokio::test]
async fn a_deadline_stops_the_work() {
    let (_server, client) = start(&SLOW_SERVER).await;
    let request = ValidateRequest {
        method: "order".into(),
        identify: Some(false),
        ..packed_g1(generator().repeat(LONG_JOB_POINTS))
    };
    let code = refusal(client, "Validate", "200m", framed(&request.encode_to_vec())).await;
    assert_eq!(code, Some(Code::DeadlineExceeded));
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
    assert!(client.metric("batch_items_sum", "").await < LONG_JOB_POINTS as f64);

    let (_server, client) = start(&["--backend=portable", "--request-timeout-ms=4000"]).await;
    assert_eq!(status_on(&mut client.announce(VALIDATE_G1, 48).await).await, Some(504));
    let hopeless = client.post_packed(&format!("{VALIDATE_G1}&method=order"), generator().repeat(100_000)).await;
    assert!(hopeless.problem(413)["detail"].as_str().unwrap().contains("--request-timeout-ms"));
}

#[tokio::test]
async fn beyond_the_queue_limit_requests_are_refused_and_the_rest_are_right() {
    let (_server, client) = start(&["--max-queue-ms=1"]).await;
    let callers = (0..100).map(|caller| async move {
        let (points, forgeries) = batch(200, &[caller, 199]);
        let reply = client.post_packed(VALIDATE_G1, points).await;
        match reply.status {
            200 => assert_eq!(reply.named(), forgeries),
            _ => assert_eq!(reply.problem(503)["code"], "overloaded"),
        }
        reply.status
    });
    let statuses = futures_util::future::join_all(callers).await;
    assert!(statuses.contains(&200) && statuses.contains(&503));
    assert_honest_clients_are_served(client).await;
}

#[tokio::test]
async fn a_drain_goes_unready_then_finishes_what_is_in_flight() {
    let (server, client) = start(&["--drain-delay-ms=0"]).await;
    assert_eq!(client.get("/readyz").await.status, 200);
    server.withdraw().await;
    assert_eq!(client.get("/readyz").await.problem(503)["code"], "draining");
    assert_eq!(client.get("/healthz").await.status, 200);
    let mut health = HealthClient::new(client.channel().await);
    let mut watch = health.watch(HealthCheckRequest::default()).await.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    assert_honest_clients_are_served(client).await;

    let mut in_flight = client.announce(VALIDATE_G1, 96).await;
    in_flight.write_all(&generator()).await.unwrap();
    client.await_metric("inflight_bytes", "", |bytes| bytes > 0.0).await;
    let (_chunks, stream) = chunk_channel();
    let mut answers = client.validator().await.validate_stream(stream).await.unwrap().into_inner();

    let shutdown = tokio::spawn(server.shut_down());
    assert_eq!(answers.message().await.unwrap_err().code(), Code::Unavailable);
    sleep(Duration::from_millis(1500)).await;
    assert!(!shutdown.is_finished());
    in_flight.write_all(&generator()).await.unwrap();
    assert_eq!(status_on(&mut in_flight).await, Some(200));
    shutdown.await.unwrap();
}

#[tokio::test]
async fn a_drain_has_a_time_limit() {
    let (server, client) = start(&[&SLOW_SERVER[..], &["--drain-timeout-ms=10"]].concat()).await;
    let mut caller = long_job(client).await;
    server.shut_down().await;
    assert_eq!(status_on(&mut caller).await, None);
}

//! Clients: how they are told apart, and what one of them can and cannot take from the others.

use crate::{
    grpc::{chunk_channel, framed},
    support::{Client, PACKED, PATIENCE, VALIDATE_G1, http2_connection, packed_g1, scratch_file, start, status_on},
    vectors::{Vectors, batch, generator},
};
use bytes::Bytes;
use futures_util::future::join_all;
use http_body_util::Full;
use hyper::Request;
use pointgate_proto::v1::{CheckPairingsRequest, Equation};
use prost::Message;
use std::time::Duration;
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    time::{sleep, timeout},
};
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

/// Sends one forgery, and asserts that it is the first to be counted against `name`.
async fn assert_blamed(client: Client, headers: &[(&str, &str)], name: &str) {
    client.send("POST", VALIDATE_G1, &[headers, &[("content-type", PACKED)]].concat(), batch(1, &[0]).0).await.ok();
    let metrics = client.send("GET", "/metrics", headers, "").await.text;
    assert!(metrics.contains(&format!("client_rejections_total{{client=\"{name}\"}} 1\n")), "{headers:?}");
}

#[tokio::test]
async fn a_client_is_its_tokens_name_or_else_its_address() {
    let tokens = scratch_file("named-tokens", "\u{feff}sequencer:  first\r\nsecond:part\n");
    let (_server, client) = start(&[&format!("--auth-token-file={}", tokens.display())]).await;
    assert_blamed(client, &[("authorization", "Bearer first")], "token:sequencer").await;
    assert_blamed(client, &[("authorization", "Bearer second:part"), ("x-forwarded-for", "192.0.2.1")], "127.0.0.1")
        .await;
    for wrong in ["Bearer sequencer", "Bearer part"] {
        client.send("GET", "/v1/curves", &[("authorization", wrong)], "").await.problem(401);
    }
}

#[tokio::test]
async fn a_forwarded_address_is_the_last_that_a_trusted_proxy_added() {
    let (_server, client) = start(&["--trusted-proxies=127.0.0.1, 203.0.113.0/24"]).await;
    let header = |value| ("x-forwarded-for", value);
    assert_blamed(client, &[header("192.0.2.1, 192.0.2.2, 203.0.113.7")], "192.0.2.2").await;
    assert_blamed(client, &[header("192.0.2.3"), header("192.0.2.4:5000")], "192.0.2.4").await;
    assert_blamed(client, &[header("192.0.2.5, nonsense")], "127.0.0.1").await;
}

#[tokio::test]
async fn one_equation_gives_way_and_ends_with_its_caller() {
    let (_server, client) = start(&["--threads=1", "--backend=portable", "--request-timeout-ms=3600000"]).await;
    let vectors = Vectors::of("bls12-381");
    let pair = ["g1", "g2"].map(|group| vectors.first(group, "valid").bytes()).concat();
    // Minutes of work that cannot be cut into chunks.
    let request = CheckPairingsRequest {
        curve: "bls12-381".into(),
        encoding: "raw".into(),
        algorithm: "elliptic-net".into(),
        equations: vec![Equation { pairs: Vec::new(), input: Some(pair.repeat(16_384).into()) }],
        ..Default::default()
    };
    let mut validator = client.validator().await;
    let caller = tokio::spawn(async move { validator.check_pairings(request).await });
    client.await_metric("batch_items_count", "bulk", |batches| batches == 1.0).await;

    let (points, forgeries) = batch(600, &[7]);
    assert_eq!(client.post_packed(&format!("{VALIDATE_G1}&method=order"), points).await.named(), forgeries);
    assert_eq!(client.metric("batch_items_count", "bulk").await, 2.0, "the second job took the other tier");
    assert!(!caller.is_finished());
    caller.abort();
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
}

#[tokio::test]
async fn idle_streams_take_nothing_from_the_requests_budget() {
    let (_server, client) = start(&["--max-inflight-bytes=4MiB"]).await;
    let validator = client.validator().await;
    let open = async |_| {
        let (chunks, stream) = chunk_channel();
        (chunks, validator.clone().validate_stream(stream).await.unwrap())
    };
    let _streams = join_all((0..256).map(open)).await;
    assert_eq!(client.metric("inflight_bytes", "").await, 0.0);
    assert!(client.metric("stream_bytes", "").await > 0.0);
    assert!(client.validator().await.validate(packed_g1(generator())).await.unwrap().into_inner().valid);
}

#[tokio::test]
async fn unread_answers_and_their_headers_are_counted_and_shed() {
    let (_server, client) = start(&["--max-inflight-bytes=4MiB", "--trusted-proxies=127.0.0.1"]).await;
    let watch = framed(&HealthCheckRequest::default().encode_to_vec());
    for (address, method, path, body) in
        [(client.http, "GET", "/metrics", Vec::new()), (client.grpc, "POST", "/grpc.health.v1.Health/Watch", watch)]
    {
        let shed_before = client.metric("shed_total", "streams").await;
        let mut held = Vec::new();
        for _ in 0..2 {
            let sender = http2_connection(address, 0).await;
            let request = |_| {
                let head = Request::builder().method(method).uri(format!("http://test{path}"));
                let head = head.header("content-type", "application/grpc").header("x-forwarded-for", "192.0.2.1");
                let request = head.header("x-padding", "x".repeat(12_000)).body(Full::new(Bytes::from(body.clone())));
                sender.clone().send_request(request.unwrap())
            };
            held.push((join_all((0..256).map(request)).await, sender));
        }
        assert!(client.metric("shed_total", "streams").await > shed_before, "{path}");
        assert!((14e6..=f64::from(16 << 20)).contains(&client.metric("stream_bytes", "").await), "{path}");
        assert_eq!(client.post_packed(VALIDATE_G1, generator()).await.named(), []);
        drop(held);
        client.await_metric("stream_bytes", "", |bytes| bytes == 0.0).await;
    }
}

#[tokio::test]
async fn at_the_connection_limit_the_probes_are_served_and_idle_connections_make_room() {
    let (server, client) = start(&["--max-connections=1", "--admin-addr=127.0.0.1:0"]).await;
    let admin = Client { http: server.admin_addr().unwrap(), ..client };
    let mut busy = client.announce(VALIDATE_G1, 48).await;
    busy.write_all(&generator()[..1]).await.unwrap();
    admin.await_metric("inflight_bytes", "", |bytes| bytes > 0.0).await;
    assert_eq!(client.get("/readyz").await.status, 200);
    let refused = client.post_packed(VALIDATE_G1, generator()).await.problem(503);
    assert!(refused["detail"].as_str().unwrap().contains("--max-connections"));
    assert_eq!(status_on(&mut TcpStream::connect(client.http).await.unwrap()).await, None);
    assert!(admin.metric("shed_total", "connections").await >= 3.0);

    busy.write_all(&generator()[1..]).await.unwrap();
    assert_eq!(status_on(&mut busy).await, Some(200));
    sleep(Duration::from_millis(1100)).await;
    assert_eq!(client.post_packed(VALIDATE_G1, generator()).await.named(), []);
    admin.get("/v1/curves").await.problem(404);
}

#[tokio::test]
async fn a_watch_is_not_idle() {
    let (server, client) = start(&["--idle-timeout-ms=100", "--drain-delay-ms=0"]).await;
    let mut health = HealthClient::new(client.channel().await);
    let mut watch = health.watch(HealthCheckRequest::default()).await.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    sleep(Duration::from_millis(1500)).await;
    server.withdraw().await;
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    timeout(Duration::from_secs(20), server.shut_down()).await.expect("the watch held up the drain");
}

#[tokio::test]
async fn an_old_connection_is_retired_without_losing_a_request() {
    let (_server, client) = start(&["--max-connection-age-ms=1"]).await;
    let mut upload = client.announce(VALIDATE_G1, 48).await;
    let (chunks, stream) = chunk_channel();
    let mut answers = client.validator().await.validate_stream(stream).await.unwrap().into_inner();
    sleep(Duration::from_millis(1500)).await;
    chunks.send(packed_g1(generator())).unwrap();
    assert!(answers.message().await.unwrap().unwrap().valid);
    upload.write_all(&generator()).await.unwrap();
    assert_eq!(status_on(&mut upload).await, Some(200));

    drop(chunks);
    client.await_metric("connections", "grpc", |open| open == 0.0).await;
    timeout(PATIENCE, tokio::io::copy(&mut upload, &mut tokio::io::sink())).await.unwrap().unwrap();
}

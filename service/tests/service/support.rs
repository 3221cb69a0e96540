//! A server on loopback, and clients for it.

use crate::vectors::Named;
use bytes::Bytes;
use clap::{CommandFactory, FromArgMatches};
use http_body_util::{BodyExt, Full};
use hyper::{
    HeaderMap, Request,
    client::conn::{http1, http2},
};
use hyper_util::rt::{TokioExecutor, TokioIo};
use pointgate_proto::v1::{Invalid, ValidateRequest, validator_client::ValidatorClient};
use pointgate_service::{Server, Settings};
use serde_json::Value;
use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    time::Duration,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
    time::{sleep, timeout},
};
use tonic::transport::{Channel, Endpoint};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const JSON: &str = "application/json";
pub const PACKED: &str = "application/octet-stream";
pub const VALIDATE_G1: &str = "/v1/validate?curve=bls12-381&group=g1";

pub async fn try_start(flags: &[&str]) -> anyhow::Result<Server> {
    let fixed = ["serve", "--http-addr=127.0.0.1:0", "--grpc-addr=127.0.0.1:0", "--threads=2"];
    // A debug build on a busy machine must not pass for an overload or a stall. A test's own flags override these.
    let patient = ["--max-queue-ms=600000", "--stall-timeout-ms=600000"];
    let matches =
        Settings::command().args_override_self(true).try_get_matches_from([&fixed, &patient[..], flags].concat());
    Server::start(Settings::from_arg_matches(&matches?)?).await
}

pub async fn start(flags: &[&str]) -> (Server, Client) {
    let server = try_start(flags).await.unwrap();
    let client = Client { http: server.http_addr(), grpc: server.grpc_addr() };
    (server, client)
}

#[derive(Clone, Copy)]
pub struct Client {
    pub http: SocketAddr,
    pub grpc: SocketAddr,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    pub async fn send(self, method: &str, path: &str, headers: &[(&str, &str)], body: impl Into<Bytes>) -> Reply {
        exchange(TcpStream::connect(self.http).await.unwrap(), method, path, headers, body.into()).await.unwrap()
    }

    pub async fn get(self, path: &str) -> Reply {
        self.send("GET", path, &[], "").await
    }

    pub async fn post(self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, &[("content-type", JSON)], body.to_string()).await
    }

    pub async fn post_packed(self, path: &str, body: Vec<u8>) -> Reply {
        self.send("POST", path, &[("content-type", PACKED)], body).await
    }

    /// A connection on which the head of a packed request, announcing `length` bytes, has been sent.
    pub async fn announce(self, path: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(self.http).await.unwrap();
        let head =
            format!("POST {path} HTTP/1.1\r\nhost: test\r\ncontent-type: {PACKED}\r\ncontent-length: {length}\r\n\r\n");
        stream.write_all(head.as_bytes()).await.unwrap();
        stream
    }

    pub async fn channel(self) -> Channel {
        Endpoint::from_shared(format!("http://{}", self.grpc)).unwrap().connect().await.unwrap()
    }

    pub async fn validator(self) -> ValidatorClient<Channel> {
        ValidatorClient::new(self.channel().await).max_decoding_message_size(usize::MAX)
    }

    /// The sum of the series called `pointgate_<name>` whose labels contain `label`.
    pub async fn metric(self, name: &str, label: &str) -> f64 {
        let text = self.get("/metrics").await.text;
        let series = text.lines().filter_map(|line| line.strip_prefix("pointgate_")?.strip_prefix(name));
        let series = series.filter(|rest| rest.starts_with([' ', '{']) && rest.contains(label));
        series.map(|rest| rest.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    pub async fn await_metric(self, name: &str, label: &str, holds: impl Fn(f64) -> bool) {
        let polling = async {
            while !holds(self.metric(name, label).await) {
                sleep(Duration::from_millis(5)).await;
            }
        };
        timeout(PATIENCE, polling).await.unwrap_or_else(|_| panic!("{name} {label} never got there"));
    }
}

pub async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: Bytes,
) -> anyhow::Result<Reply> {
    let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let request = Request::builder().method(method).uri(path).header("host", "test");
    let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let (head, body) = sender.send_request(request.body(Full::new(body))?).await?.into_parts();
    let text = String::from_utf8(body.collect().await?.to_bytes().into())?;
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, text })
}

/// A connection on which each stream takes `window` bytes of its answer before it is read.
pub async fn http2_connection(address: SocketAddr, window: u32) -> http2::SendRequest<Full<Bytes>> {
    let stream = TokioIo::new(TcpStream::connect(address).await.unwrap());
    let handshake = http2::Builder::new(TokioExecutor::new()).initial_stream_window_size(window).handshake(stream);
    let (sender, connection) = handshake.await.unwrap();
    tokio::spawn(connection);
    sender
}

/// The status of the response on a raw connection, or `None` if the server closes it without one.
pub async fn status_on(stream: &mut TcpStream) -> Option<u16> {
    let mut start = [0; "HTTP/1.1 200".len()];
    timeout(PATIENCE, stream.read_exact(&mut start)).await.expect("the connection stayed open").ok()?;
    str::from_utf8(&start[9..]).unwrap().parse().ok()
}

impl Reply {
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        assert_eq!(self.headers["content-type"], JSON);
        serde_json::from_str(&self.text).unwrap()
    }

    /// The invalid entries of a verdict whose other fields agree with them.
    #[track_caller]
    pub fn named(&self) -> Named {
        let verdict = self.ok();
        let entries = verdict["invalid"].as_array().unwrap();
        assert_eq!(verdict["valid"], entries.is_empty());
        assert_eq!(verdict["invalid_count"], entries.len());
        entries.iter().map(|it| (it["index"].as_u64().unwrap(), it["reason"].as_str().unwrap().into())).collect()
    }

    #[track_caller]
    pub fn problem(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        let problem: Value = serde_json::from_str(&self.text).unwrap();
        assert_eq!(problem["status"], status);
        assert!(problem.get("valid").is_none());
        problem
    }
}

pub fn named(entries: &[Invalid]) -> Named {
    entries.iter().map(|entry| (entry.index, entry.reason.clone())).collect()
}

pub fn packed_g1(bytes: Vec<u8>) -> ValidateRequest {
    ValidateRequest { curve: "bls12-381".into(), group: "g1".into(), packed: bytes.into(), ..Default::default() }
}

/// Writes a file under cargo's directory for tests. Each test uses names of its own.
pub fn scratch_file(name: &str, contents: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("service-{name}"));
    fs::write(&path, contents).unwrap();
    path
}

/// A file that blocks whoever opens it.
pub fn make_fifo(path: &Path) {
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
}

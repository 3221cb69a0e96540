//! The binary: its commands, its signals, its logs, and its manual.

use crate::{
    support::{Client, VALIDATE_G1, packed_g1, start},
    vectors::generator,
};
use clap::CommandFactory;
use pointgate::Settings;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Output, Stdio},
};

fn pointgate(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pointgate"));
    command.args(arguments).env_clear();
    command
}

fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[tokio::test]
async fn serve_logs_no_payload_and_drains_on_sigterm() {
    let mut command = pointgate(&["serve", "--http-addr=127.0.0.1:0", "--drain-delay-ms=3000", "--log-level=debug"]);
    command.env("POINTGATE_GRPC_ADDR", "127.0.0.1:0").env("POINTGATE_THREADS", "1").stderr(Stdio::piped());
    let mut server = KilledOnDrop(command.spawn().unwrap());
    let lines = BufReader::new(server.0.stderr.take().unwrap()).lines();
    let mut log = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let listening = log.find(|line| line["message"] == "listening").unwrap();
    assert_eq!(listening["threads"], 1);
    let address = |name: &str| listening[name].as_str().unwrap().parse().unwrap();
    let client = Client { http: address("http"), grpc: address("grpc") };
    let health =
        || pointgate(&["health"]).env("POINTGATE_HTTP_ADDR", client.http.to_string()).output().unwrap().status.code();

    assert_eq!(health(), Some(0));
    let refused = client.post("/v1/validate", &json!({"curve": "private-text"})).await;
    refused.problem(400);
    let point = const_hex::encode(generator());
    client.post("/v1/validate", &json!({"curve": "bls12-381", "group": "g1", "points": [point]})).await.ok();

    printed(Command::new("sh").args(["-c", &format!("kill -TERM {}", server.0.id())]));
    client.await_metric("ready", "", |ready| ready == 0.0).await;
    assert_eq!(health(), Some(1));
    let log: Vec<_> = log.collect();
    assert_eq!(server.0.wait().unwrap().code(), Some(0));

    let requests: Vec<_> = log.iter().filter(|line| line["message"] == "request").collect();
    assert_eq!(requests[0]["id"], refused.headers["x-request-id"].to_str().unwrap());
    assert_eq!((&requests[0]["outcome"], &requests[1]["outcome"]), (&json!("bad_request"), &json!("ok")));
    let text = json!(log).to_string();
    assert!(!text.contains("private-text") && !text.contains(&point[..16]));
}

#[tokio::test]
async fn a_bad_setting_stops_the_start() {
    let (server, _) = start(&[]).await;
    let taken = format!("--http-addr={}", server.http_addr());
    let faults = [
        ("--threads=0", "--threads"),
        ("--backend=gpu", "portable"),
        ("--max-request-bytes=3GiB", "2GiB"),
        ("--max-inflight-bytes=lots", "number of bytes"),
        ("--min-soundness-bits=0", "1..=256"),
        ("--request-timeout-ms=0", "milliseconds"),
        ("--threads=1", "cannot listen"),
    ];
    for (flag, cause) in faults {
        let output = pointgate(&["serve", "--grpc-addr=127.0.0.1:0", &taken, flag]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[tokio::test]
async fn curves_prints_what_the_service_lists() {
    let (_server, client) = start(&[]).await;
    let listed: Value = serde_json::from_str(&printed(&mut pointgate(&["curves", "--json"]))).unwrap();
    assert_eq!(listed, client.get("/v1/curves").await.ok());
    let one = printed(&mut pointgate(&["curves", "alt_bn128"]));
    assert!(one.starts_with("bn254\n") && one.contains("evm (64 bytes, default)") && !one.contains("bls12"), "{one}");
}

#[test]
fn the_version_names_the_back_end_and_completions_name_the_flags() {
    let version = printed(pointgate(&["--version"]).env("POINTGATE_BACKEND", "portable"));
    assert_eq!(version, format!("pointgate {} (back end: portable)\n", env!("CARGO_PKG_VERSION")));
    assert!(!printed(&mut pointgate(&["--version"])).contains("auto"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&mut pointgate(&["completions", shell])).contains("max-inflight-bytes"));
    }
}

#[tokio::test]
async fn the_operations_page_has_every_setting_and_metric() {
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/operations.md")).unwrap();
    for setting in Settings::command().get_arguments() {
        let flag = setting.get_long().unwrap();
        assert_eq!(setting.get_env().unwrap(), &*format!("POINTGATE_{}", flag.to_uppercase().replace('-', "_")));
        let row = page.lines().find(|line| line.starts_with(&format!("| `--{flag}`"))).expect(flag);
        assert!(setting.get_default_values().iter().all(|default| row.contains(default.to_str().unwrap())), "{row}");
    }

    let (_server, client) = start(&[]).await;
    client.post_packed(VALIDATE_G1, vec![0; 48]).await.ok();
    client.validator().await.validate(packed_g1(generator())).await.unwrap();
    let metrics = client.get("/metrics").await.text;
    let names: Vec<_> = metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    assert!(names.len() > 10 && names.iter().all(|name| page.contains(&format!("| `{name}`"))), "{names:?}");
}

//! The binary: its commands, its signals, its logs, and its manual.

use crate::{
    support::{Client, PATIENCE, VALIDATE_G1, http2_connection, packed_g1, scratch_file, start},
    vectors::{batch, generator},
};
use clap::CommandFactory;
use http_body_util::Full;
use pointgate_service::Settings;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Lines},
    process::{Child, ChildStderr, Command, Output, Stdio},
    time::Duration,
};
use tokio::time::{sleep, timeout};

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

const SERVE: [&str; 3] = ["serve", "--http-addr=127.0.0.1:0", "--grpc-addr=127.0.0.1:0"];

/// A server process, which is killed when this is dropped.
struct Process {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Process {
    fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        Self { log: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    fn lines(&mut self) -> impl Iterator<Item = Value> {
        self.log.by_ref().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    /// The next line whose message starts so.
    fn line(&mut self, message: &str) -> Value {
        self.lines().find(|line| line["message"].as_str().unwrap().starts_with(message)).expect(message)
    }

    fn signal(&self, name: &str) {
        printed(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn client_of(listening: &Value) -> Client {
    let address = |name: &str| listening[name].as_str().unwrap().parse().unwrap();
    Client { http: address("http"), grpc: address("grpc") }
}

#[tokio::test]
async fn serve_logs_no_payload_and_drains_on_sigterm() {
    let mut command = pointgate(&["serve", "--http-addr=127.0.0.1:0", "--drain-delay-ms=3000", "--log-level=debug"]);
    let mut server = Process::spawn(command.env("POINTGATE_GRPC_ADDR", "127.0.0.1:0").env("POINTGATE_THREADS", "1"));
    let listening = server.line("listening");
    assert_eq!(listening["threads"], 1);
    let client = client_of(&listening);
    let health =
        || pointgate(&["health"]).env("POINTGATE_HTTP_ADDR", client.http.to_string()).output().unwrap().status.code();

    assert_eq!(health(), Some(0));
    let refused = client.post("/v1/validate", &json!({"curve": "private-text"})).await;
    refused.problem(400);
    let point = const_hex::encode(generator());
    client.post("/v1/validate", &json!({"curve": "bls12-381", "group": "g1", "points": [point]})).await.ok();

    server.signal("TERM");
    client.await_metric("ready", "", |ready| ready == 0.0).await;
    assert_eq!(health(), Some(1));
    let log: Vec<_> = server.lines().collect();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));

    let requests: Vec<_> = log.iter().filter(|line| line["message"] == "request").collect();
    assert_eq!(requests[0]["id"], refused.headers["x-request-id"].to_str().unwrap());
    assert_eq!((&requests[0]["outcome"], &requests[1]["outcome"]), (&json!("bad_request"), &json!("ok")));
    let text = json!(log).to_string();
    assert!(!text.contains("private-text") && !text.contains(&point[..16]));
}

#[tokio::test]
async fn an_unread_log_stalls_nothing() {
    let mut server = Process::spawn(pointgate(&SERVE).args(["--drain-delay-ms=0", "--log-level=debug"]));
    let client = client_of(&server.line("listening"));
    let mut sender = http2_connection(client.http, 1 << 16).await;
    let flood_and_stop = async {
        while client.metric("dropped_log_lines_total", "").await == 0.0 {
            for _ in 0..1000 {
                let request = hyper::Request::get("http://test/nowhere").body(Full::default()).unwrap();
                assert_eq!(sender.send_request(request).await.unwrap().status(), 404);
            }
        }
        assert_eq!(client.post_packed(VALIDATE_G1, generator()).await.named(), []);
        server.signal("TERM");
        while server.child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(PATIENCE, flood_and_stop).await.unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[tokio::test]
async fn sighup_reloads_the_tokens() {
    let file = scratch_file("reloaded-tokens", "old");
    let mut server = Process::spawn(pointgate(&SERVE).arg("--auth-token-file").arg(&file));
    let client = client_of(&server.line("listening"));
    let status =
        async |credentials| client.send("GET", "/v1/curves", &[("authorization", credentials)], "").await.status;
    for (contents, message, new) in [("new", "reloaded", 200), ("", "cannot reload", 401)] {
        fs::write(&file, contents).unwrap();
        server.signal("HUP");
        server.line(message);
        assert_eq!([status("Bearer old").await, status("Bearer new").await], [401, new]);
    }
}

#[tokio::test]
async fn sighup_reloads_the_keys() {
    use pointgate_proofs::snark::{Protocol, example::Setup};
    let [old, new] = [1, 2].map(|seed| Setup::<pointgate_core::typed::Bn254>::new(Protocol::Groth16, 0, seed));
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("circuit.vk");
    fs::write(&file, old.gnark_key()).unwrap();
    let mut server = Process::spawn(pointgate(&SERVE).arg("--keys").arg(directory.path()));
    let client = client_of(&server.line("listening"));
    let items = [&old, &new].map(|setup| serde_json::json!({"proof": const_hex::encode(setup.proof(0).gnark)}));
    let request = serde_json::json!({"key_name": "circuit", "items": items});
    assert_eq!(client.post("/v1/verify/groth16", &request).await.named(), [(1, "equation_false".into())]);
    fs::write(&file, new.gnark_key()).unwrap();
    server.signal("HUP");
    server.line("reloaded");
    assert_eq!(client.post("/v1/verify/groth16", &request).await.named(), [(0, "equation_false".into())]);
}

#[test]
fn an_unknown_variable_stops_the_start_unless_kubernetes_set_it() {
    let links = ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_GRPC", "PORT", "PORT_8080_TCP", "PORT_8080_TCP_ADDR"];
    let links = ["POINTGATE", "POINTGATE_INTERNAL"].map(|service| links.map(|link| (format!("{service}_{link}"), "1")));
    let in_a_pod = || {
        let mut command = pointgate(&SERVE);
        command.envs(links.concat()).env("POINTGATE_IMAGE", "pointgate:local");
        command
    };
    Process::spawn(&mut in_a_pod()).line("listening");
    for (mut command, variable, value, cause) in [
        (in_a_pod(), "POINTGATE_AUTH_TOKEN", "hunter2", "\"POINTGATE_AUTH_TOKEN\""),
        (pointgate(&SERVE), "POINTGATE_PORT", "9000", "\"POINTGATE_PORT\""),
        (pointgate(&SERVE), "POINTGATE_AUTH_TOKEN_FILE", "", "--auth-token-file"),
    ] {
        let mut server = Process::spawn(command.env(variable, value));
        let line = server.log.next().unwrap().unwrap();
        assert!(line.contains(cause) && !line.contains("hunter2"), "{line}");
        assert_eq!(server.child.wait().unwrap().code(), Some(2));
    }
}

#[tokio::test]
async fn a_flood_of_refusals_is_logged_in_part() {
    const FLOOD: usize = 500;
    let tokens = scratch_file("flooded-tokens", "secret");
    let mut server = Process::spawn(pointgate(&SERVE).arg("--auth-token-file").arg(tokens));
    let mut sender = http2_connection(client_of(&server.line("listening")).http, 1 << 16).await;
    let start = std::time::Instant::now();
    for _ in 0..FLOOD {
        let request = hyper::Request::get("http://test/v1/curves").body(Full::default()).unwrap();
        assert_eq!(sender.send_request(request).await.unwrap().status(), 401);
    }
    let allowed = 10 * (start.elapsed().as_secs() as usize + 1);
    server.signal("INT");
    let logged = server.lines().filter(|line| line["outcome"] == "unauthenticated").count();
    assert!((10..=allowed).contains(&logged), "{logged}");
}

#[tokio::test]
async fn the_log_names_a_forger() {
    let mut server = Process::spawn(pointgate(&SERVE).env("POINTGATE_LOG_LEVEL", "info"));
    let client = client_of(&server.line("listening"));
    client.post_packed(VALIDATE_G1, [batch(3, &[0, 2]).0, vec![0; 48]].concat()).await.ok();
    server.signal("INT");
    let line = server.line("invalid items");
    assert_eq!([&line["client"], &line["reasons"]], ["127.0.0.1", "bad_flags=1 not_in_subgroup=2"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_limit_on_open_files_is_raised_or_else_heeded() {
    let under = |limit: &str| {
        let script = format!(r#"ulimit {limit} && exec "$0" "$@" --max-connections=200"#);
        Process::spawn(
            Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_pointgate")]).args(SERVE).env_clear(),
        )
    };
    let mut server = under("-S -n 100");
    let metrics = client_of(&server.line("listening")).get("/metrics").await.text;
    let limit = metrics.lines().find_map(|line| line.strip_prefix("process_max_fds ")).unwrap();
    assert!(limit.parse::<u32>().unwrap() > 2 * 200, "{limit}");
    assert!(under("-n 400").line("too few open files")["max_connections"].as_u64().unwrap() < 200);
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
fn releases_lists_each_one_with_its_status_and_a_key_that_can_be_used() {
    let text = printed(&mut pointgate(&["releases"]));
    let row = |selector| Vec::from_iter(text.lines().find(|line| line.contains(selector)).unwrap().split_whitespace());
    assert_eq!(row("0xd4e8ecd2"), ["sp1", "5.0", "5.x", "plonk", "0xd4e8ecd2", "accepted"]);
    assert_eq!(row("0xf536085a")[5..], ["withdrawn:", "GHSA-f6rc-24x4-ppxp"]);
    let listed: Vec<Value> = serde_json::from_str(&printed(&mut pointgate(&["releases", "risc0", "--json"]))).unwrap();
    assert!(listed.iter().all(|release| release["zkvm"] == "risc0" && release["control_root"].is_string()));
    let key = const_hex::decode(listed[0]["key"].as_str().unwrap()).unwrap();
    assert_eq!(pointgate_proofs::snark::Key::read(&key, None, None).unwrap().input_count(), 5);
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

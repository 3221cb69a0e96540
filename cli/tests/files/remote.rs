//! `--server`, against the real service and against scripted ones. All listen on loopback.

use crate::support::*;
use ark_bls12_381::G1Affine;
use rcgen::generate_simple_self_signed;
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, ChildStderr, Stdio},
    thread,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Service {
    process: Child,
    pub address: String,
    _log: BufReader<ChildStderr>,
}

impl Service {
    pub fn start(flags: &[&str]) -> Self {
        let addresses = ["serve", "--http-addr", "127.0.0.1:0", "--grpc-addr", "127.0.0.1:0"];
        let mut process = pointgate().args(addresses).args(flags).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap());
        let announced = |line: String| Some(serde_json::from_str::<Value>(&line).ok()?["http"].as_str()?.to_owned());
        let address = log.by_ref().lines().map_while(Result::ok).find_map(announced).expect("the service starts");
        Self { process, address, _log: log }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn a_service_gives_the_same_report_even_with_small_limits() {
    let mut swapped = setup_lines();
    swapped.swap(5, 6);
    for limits in [&[][..], &["--max-points", "7"], &["--max-request-bytes", "1000"]] {
        let service = Service::start(limits);
        let url = format!("http://{}/", service.address);
        for file in [mixed_list(), setup_lines().join("\n"), swapped.join("\n")] {
            let flags = ["--json", "--method", "batch", "--chunk-points", "30"];
            let here = check(&file, &flags);
            let there = check(&file, &[&flags[..], &["--server", &url]].concat());
            assert_eq!((here.code, here.json()), (there.code, there.json()));
        }
    }
}

#[test]
fn token_and_certificates_are_used() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let [(server_cert, server_key), (client_cert, client_key)] = ["127.0.0.1", "client"].map(|name| {
        let pair = generate_simple_self_signed([name.to_owned()]).unwrap();
        (
            save(&format!("{name}.crt"), &pair.cert.pem()),
            save(&format!("{name}.key"), &pair.signing_key.serialize_pem()),
        )
    });
    let token = save("token", "\u{feff}#old-sesame\r\nopen-sesame\r\n");
    let wrong_token = save("wrong", "guess");
    let service = Service::start(&[
        "--auth-token-file",
        &save("tokens", "open-sesame\n"),
        "--tls-cert",
        &server_cert,
        "--tls-key",
        &server_key,
        "--tls-client-ca",
        &client_cert,
    ]);
    let url = format!("https://{}", service.address);
    let attempt = |authority: &str, key: &str, token: &str| {
        let tls = ["--tls-ca", authority, "--tls-cert", &client_cert, "--tls-key", key];
        check(mixed_list(), &[&["--json", "--server", &url, "--auth-token-file", token][..], &tls].concat())
    };

    assert_eq!(findings(&attempt(&server_cert, &client_key, &token).json()), MIXED_FINDINGS);
    attempt(&server_cert, &client_key, &wrong_token).assert_could_not_check("401");
    attempt(&client_cert, &client_key, &token).assert_could_not_check("certificate");
    attempt(&server_cert, &server_key, &token).assert_could_not_check("not a usable pair");
}

#[test]
fn no_proxy_sees_a_request_in_clear() {
    let service = Service::start(&[]);
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, mixed_list()).unwrap();
    for variable in ["HTTPS_PROXY", "http_proxy", "ALL_PROXY"] {
        let mut command = pointgate();
        command.env(variable, format!("http://{}", proxy.local_addr().unwrap())).arg("check").arg(file.path());
        let output = command.args(["--retries=0", &format!("--server=http://{}", service.address)]).output().unwrap();
        assert!(proxy.accept().is_err(), "{variable}");
        assert_eq!(output.status.code(), Some(1));
    }
}

/// Accepts one request and reads all of it.
fn receive(listener: &TcpListener) -> TcpStream {
    listener.set_nonblocking(true).unwrap();
    let start = Instant::now();
    let mut stream = loop {
        match listener.accept() {
            Ok((stream, _)) => break stream,
            Err(error) => assert!(start.elapsed() < PATIENCE, "no request came: {error}"),
        }
        thread::sleep(Duration::from_millis(5));
    };
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let head: Vec<String> =
        BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").unwrap();
    stream.read_exact(&mut vec![0; length]).unwrap();
    stream
}

fn answer(status: &str, body: &Value) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.to_string().len())
}

fn one_valid_point() -> Value {
    json!({"valid": true, "count": 1, "invalid_count": 0, "identity_count": 0, "soundness_bits": 128, "method": "order", "invalid": []})
}

/// Checks `points` good points, one to a request, against `serve`. Fails if the client asks more than is served.
fn against(points: usize, flags: &[&str], serve: impl FnOnce(&TcpListener) + Send) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let run = thread::scope(|scope| {
        scope.spawn(|| serve(&listener));
        let flags = [&["--server", &url, "--chunk-points", "1", "--timeout", "20"], flags].concat();
        check(doublings::<G1Affine>(points).join("\n"), &flags)
    });
    assert!(listener.accept().is_err(), "one request too many");
    run
}

fn scripted(flags: &[&str], answers: &[String]) -> Run {
    against(1, flags, |listener| {
        answers.iter().for_each(|answer| receive(listener).write_all(answer.as_bytes()).unwrap())
    })
}

#[test]
fn several_requests_are_under_way_at_once() {
    let run = against(3, &["--concurrency", "3"], |listener| {
        for mut stream in [(); 3].map(|()| receive(listener)) {
            stream.write_all(answer("200 OK", &one_valid_point()).as_bytes()).unwrap();
        }
    });
    assert_eq!(run.code, 0, "{}", run.stderr);
}

#[test]
fn passing_failures_are_retried_up_to_the_limit() {
    let busy = answer("503 Service Unavailable", &json!({}));
    let good = answer("200 OK", &one_valid_point());
    let hung_up = String::new();
    let cut_short = good[..good.len() - 5].to_owned();
    assert_eq!(scripted(&[], &[busy.clone(), hung_up, cut_short, good]).code, 0);
    scripted(&["--retries", "1"], &[busy.clone(), busy]).assert_could_not_check("503");
}

#[test]
fn a_refusal_is_final_and_its_text_is_inert() {
    let problem = json!({"title": "Bad Request", "status": 400, "code": "x", "detail": "no\u{1b}[2J"});
    scripted(&[], &[answer("400 Bad Request", &problem)]).assert_could_not_check(r"no\u{1b}[2J");
    scripted(&[], &[answer("413 Payload Too Large", &json!({}))]).assert_could_not_check("413");
    scripted(&[], &[answer("307 Temporary Redirect\r\nlocation: /elsewhere", &json!({}))])
        .assert_could_not_check("307");
}

#[test]
fn an_answer_that_does_not_fit_the_request_is_no_verdict() {
    for change in [
        json!({"count": 2}),
        json!({"soundness_bits": 64}),
        json!({"valid": false}),
        json!({"invalid": null}),
        json!({"invalid_count": 1}),
        json!({"valid": false, "invalid_count": 1, "invalid": [{"index": 1, "reason": "not_on_curve"}]}),
        json!({"valid": false, "invalid_count": 1, "invalid": [{"index": 0, "reason": "unheard_of"}]}),
    ] {
        let mut body = one_valid_point();
        body.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        scripted(&[], &[answer("200 OK", &body)]).assert_could_not_check("not a verdict");
    }
}

#[test]
fn a_bad_address_is_refused_before_any_request() {
    for url in ["127.0.0.1:1", "ftp://127.0.0.1:1", "http://127.0.0.1:1/?a=b", ""] {
        check(identity(), &["--server", url]).assert_could_not_check("http:// or https://");
    }
}

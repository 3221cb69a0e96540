//! The generator is worth something only if it fails when the service does. These tests run it against canned answers.

use serde_json::Value;
use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::Command,
    thread,
};

const ALL_VALID: &str = r#"{"valid":true,"count":9,"invalid_count":0,"identity_count":0,"invalid":[]}"#;

struct Run {
    succeeded: bool,
    text: String,
    report: Value,
    plot: String,
}

fn answer_each_request(socket: TcpStream, answer: &str) -> Option<()> {
    let mut socket = BufReader::new(socket);
    loop {
        let head: Vec<String> =
            socket.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())?;
        socket.read_exact(&mut vec![0; length]).ok()?;
        socket.get_mut().write_all(answer.as_bytes()).ok()?;
    }
}

/// Sends PLONK proofs for a second to a server that gives every request the same answer.
fn run_against(status: u16, body: &str, options: &[&str]) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let answer = format!("HTTP/1.1 {status} Canned\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || answer_each_request(socket, &answer));
        }
    });
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(address.port().to_string());
    let json = file.with_extension("json");
    let svg = file.with_extension("svg");
    let output = Command::new(env!("CARGO_BIN_EXE_pointgate-loadtest"))
        .args(["run", "--workload=plonk", "--variety=2", "--protocol=json,packed", "--seconds=1", "--clients=2"])
        .args([format!("--http-addr={address}"), format!("--grpc-addr={address}")])
        .args([Path::new("--json"), &json, Path::new("--svg"), &svg])
        .args(options)
        .output()
        .unwrap();
    Run {
        succeeded: output.status.success(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        report: serde_json::from_slice(&fs::read(json).unwrap()).unwrap(),
        plot: fs::read_to_string(svg).unwrap(),
    }
}

fn outcomes(run: &Run) -> Vec<&str> {
    ["correct", "shed", "failed", "wrong"].into_iter().filter(|outcome| run.report["requests"][outcome] != 0).collect()
}

#[test]
fn right_answers_pass_in_both_loops() {
    for options in [&["--forged-percent=0"][..], &["--forged-percent=0", "--rate=50"]] {
        let run = run_against(200, ALL_VALID, options);
        assert_eq!((run.succeeded, outcomes(&run)), (true, vec!["correct"]), "{}", run.text);
    }
}

#[test]
fn a_server_that_accepts_forgeries_fails_even_where_shedding_is_allowed() {
    let run = run_against(200, ALL_VALID, &["--forged-percent=50", "--allow-shedding"]);
    assert_eq!((run.succeeded, outcomes(&run)), (false, vec!["correct", "wrong"]), "{}", run.text);
}

#[test]
fn a_server_that_sheds_everything_fails() {
    let run = run_against(503, "{}", &["--allow-shedding"]);
    assert_eq!((run.succeeded, outcomes(&run)), (false, vec!["shed"]), "{}", run.text);
}

#[test]
fn the_text_of_an_error_reaches_neither_the_terminal_raw_nor_the_plot() {
    let run = run_against(500, "\x1b[2J<script>", &[]);
    assert_eq!((run.succeeded, outcomes(&run)), (false, vec!["failed"]), "{}", run.text);
    assert!(run.text.contains(r"\u{1b}[2J<script>") && !run.text.contains('\x1b'));
    assert!(!run.plot.contains("script"));
}

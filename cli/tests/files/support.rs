//! Runs the binary, and writes files for it with arkworks.

use ark_bls12_381::{G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use serde_json::Value;
use std::{
    io::Write,
    iter,
    process::{Command, Stdio},
    thread,
};

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("exit {}: {}", self.code, self.stderr))
    }

    /// Exit 2, the cause on standard error, and nothing that looks like a verdict.
    #[track_caller]
    pub fn assert_could_not_check(&self, cause: &str) {
        assert_eq!(self.code, 2, "{}", self.stderr);
        if !self.stdout.is_empty() {
            let answer = self.json();
            assert!(answer["valid"] == false && answer["count"].is_null(), "{answer}");
            assert!(answer["error"].as_str().unwrap().contains(cause), "{answer}");
        }
        assert!(self.stderr.contains(cause), "{:?} lacks {cause:?}", self.stderr);
    }

    /// Exit 2 and a report, because an item was not understood.
    #[track_caller]
    pub fn assert_unsupported(&self, cause: &str) {
        assert!(self.code == 2 && self.stdout.contains("\nNO VERDICT "), "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(cause), "{:?} lacks {cause:?}", self.stderr);
    }
}

/// Without the caller's environment, so that no proxy is in the way.
pub fn pointgate() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pointgate"));
    command.env_clear();
    command
}

pub fn run(arguments: &[&str], stdin: &[u8]) -> Run {
    run_subcommand("check", arguments, stdin)
}

pub fn run_subcommand(subcommand: &str, arguments: &[&str], stdin: &[u8]) -> Run {
    let mut command = pointgate();
    command.arg(subcommand).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may refuse its input before reading all of it.
        scope.spawn(move || _ = pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Checks `file` from standard input.
pub fn check(file: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    run(&[&["-"], flags].concat(), file.as_ref())
}

/// Verifies `file` from standard input.
pub fn verify(file: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    run_subcommand("verify", &[&["-"], flags].concat(), file.as_ref())
}

/// Each invalid point as "location: reason".
pub fn findings(report: &Value) -> Vec<String> {
    let finding =
        |entry: &Value| format!("{}: {}", entry["location"].as_str().unwrap(), entry["reason"].as_str().unwrap());
    report["invalid"].as_array().unwrap().iter().map(finding).collect()
}

/// (0, 2): on BLS12-381, of order 3.
pub fn order_three() -> String {
    format!("80{}", "00".repeat(47))
}

pub fn identity() -> String {
    format!("c0{}", "00".repeat(47))
}

/// G, 2G, 4G and so on, compressed, in hex.
pub fn doublings<A: AffineRepr>(count: usize) -> Vec<String> {
    let points = iter::successors(Some(A::generator().into_group()), |&point| Some(point + point));
    let encode = |point: A| {
        let mut bytes = Vec::new();
        point.serialize_compressed(&mut bytes).unwrap();
        const_hex::encode(bytes)
    };
    A::Group::normalize_batch(&points.take(count).collect::<Vec<_>>()).into_iter().map(encode).collect()
}

/// The lines of a c-kzg setup in monomial form, with τ = 2¹².
pub fn setup_lines() -> Vec<String> {
    let powers = |doublings: Vec<String>| doublings.into_iter().step_by(12).collect();
    [vec!["8".into(), "3".into()], powers(doublings::<G1Affine>(8 * 12)), powers(doublings::<G2Affine>(3 * 12))]
        .concat()
}

/// 100 lines, with an identity and three bad points.
pub fn mixed_list() -> String {
    let mut lines = doublings::<G1Affine>(100);
    lines[3] = order_three();
    lines[41] = identity();
    lines[42] = "0xoops".into();
    lines[99] = "00".repeat(48);
    lines.join("\n")
}

pub const MIXED_FINDINGS: [&str; 3] = ["line 4: not_in_subgroup", "line 43: bad_hex", "line 100: bad_flags"];

//! What the tests of all schemes share.

use pointgate_proofs::{Backend, Reason, Report};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use std::io::Write;
use std::path::PathBuf;

/// Every back end that this CPU runs, `auto` included. The others are named past the test harness's capture.
#[allow(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
pub fn backends() -> Vec<Backend> {
    let runs = |backend: &Backend| {
        backend.resolve().inspect_err(|error| writeln!(std::io::stderr(), "SKIPPED: {error}").unwrap()).is_ok()
    };
    Backend::ALL.iter().copied().filter(runs).collect()
}

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The index and reason of each invalid item.
pub fn reasons<R>(report: &Report<R>) -> Vec<(usize, Reason)> {
    report.invalid.iter().map(|invalid| (invalid.index, invalid.reason)).collect()
}

/// The index, reason and field of each invalid item.
pub fn faults<R>(report: &Report<R>) -> Vec<(usize, Reason, Option<&str>)> {
    report.invalid.iter().map(|invalid| (invalid.index, invalid.reason, invalid.field.as_deref())).collect()
}

/// A file of other projects' test data. Tests that call this are `#[ignore]`d.
pub fn public_path(path: &str) -> PathBuf {
    let folder = std::env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA names the public test data");
    PathBuf::from(folder).join(path)
}

pub fn public_bytes(path: &str) -> Vec<u8> {
    std::fs::read(public_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn public_json(path: &str) -> Value {
    serde_json::from_slice(&public_bytes(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The entries of a JSON array.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

/// The bytes of a JSON string in hex, with or without `0x`.
pub fn hex(value: &Value) -> Vec<u8> {
    const_hex::decode(value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))).unwrap()
}

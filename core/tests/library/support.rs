//! Test data and the back ends that this CPU runs.

use num_bigint::{BigInt, BigUint};
use pointgate_core::{Backend, Curve, Error, Group, Report};
use rand::Rng;
use serde_json::Value;
use std::io::Write;
use std::sync::LazyLock;

fn data(folder: &str, curve: Curve) -> Value {
    let path = format!("{}/tests/data/{folder}/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn vectors(curve: Curve) -> Value {
    data("vectors", curve)
}

/// The curve's parameters, computed apart from the library's records.
pub fn facts(curve: Curve) -> Value {
    data("curves", curve)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap().trim_start_matches("0x")).unwrap()
}

pub fn number(hex: &Value) -> BigUint {
    BigUint::parse_bytes(hex.as_str().unwrap().trim_start_matches("0x").as_bytes(), 16).unwrap()
}

/// z, of which p and r are polynomials.
pub fn seed(curve: Curve) -> BigInt {
    BigInt::parse_bytes(facts(curve)["z"].as_str().unwrap().replace("0x", "").as_bytes(), 16).unwrap()
}

/// G1, and G2 where it is offered.
pub fn point_groups(curve: Curve) -> impl Iterator<Item = Group> {
    curve.groups().iter().copied().filter(|group| *group != Group::Gt)
}

/// The vectors whose note starts with `note`; there is at least one.
pub fn noted(curve: Curve, group: Group, note: &str) -> Vec<Vec<u8>> {
    let vectors = vectors(curve);
    let cases = list(&vectors[group.name()]).iter().filter(|case| case["note"].as_str().unwrap().starts_with(note));
    let points: Vec<_> = cases.map(|case| bytes(&case["point"])).collect();
    assert!(!points.is_empty(), "{curve} {group} has no case {note:?}");
    points
}

pub fn random_bytes(random: &mut impl Rng, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    random.fill_bytes(&mut bytes);
    bytes
}

/// The option that a call refused.
#[track_caller]
pub fn refused_option<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::BadOption { option, .. }) => option,
        other => panic!("{other:?}"),
    }
}

/// The place and the reason of the operand that a call refused.
#[track_caller]
pub fn refused_operand<T: std::fmt::Debug>(result: Result<T, Error>) -> (usize, &'static str) {
    match result {
        Err(Error::InvalidOperand { index, reason, .. }) => (index, reason.name()),
        other => panic!("{other:?}"),
    }
}

/// Every back end but `auto` that this CPU runs. The others are named past the test harness's capture.
#[expect(clippy::explicit_write, reason = "`eprintln` would be captured")]
pub fn backends() -> &'static [Backend] {
    static AVAILABLE: LazyLock<Vec<Backend>> = LazyLock::new(|| {
        let (available, missing): (Vec<_>, Vec<_>) =
            Backend::ALL[1..].iter().partition(|backend| backend.resolve().is_ok());
        for backend in missing {
            writeln!(std::io::stderr(), "SKIPPED: this CPU cannot run the {backend} back end").unwrap();
        }
        available
    });
    &AVAILABLE
}

/// One back end for each number of lanes. The others differ from these only in their kernels, so the costliest
/// quick tests leave them to the exhaustive ones.
pub fn distinct_backends() -> Vec<Backend> {
    let kinds = [&[Backend::Ifma, Backend::Avx512][..], &[Backend::Avx2], &[Backend::Adx, Backend::Portable]];
    kinds.into_iter().filter_map(|kind| kind.iter().copied().find(|backend| backends().contains(backend))).collect()
}

/// For each item: the reason that it is invalid, or else `identity` or `valid`.
pub fn verdicts(report: &Report) -> Vec<&'static str> {
    assert!(report.invalid.is_sorted_by(|a, b| a.index < b.index));
    let mut verdicts = vec!["valid"; report.count];
    report.identities.iter().for_each(|index| verdicts[*index] = "identity");
    report.invalid.iter().for_each(|invalid| verdicts[invalid.index] = invalid.reason.name());
    verdicts
}

/// A test for each curve, in a module named after the function that it calls.
macro_rules! for_each_curve {
    ($(#[$attribute:meta])* $test:ident) => {
        crate::support::for_each_curve!([test $(, $attribute)*] $test: bls12_381 bls12_377 bn254 bls12_377_strong
            bls12_376_strong bls12_446 bn254_nogami bw10_480 bw10_511 bw10_512 bw14_351 bw14_382 kss18_676 bls24_315
            bls24_509 bls48_575 bw13_310 bw19_286 p_384 p_521 secp256k1 p_256 ed25519 jubjub bandersnatch baby_jubjub
            bn446);
    };
    ($test:ident: $($curve:ident)*) => {
        crate::support::for_each_curve!([test] $test: $($curve)*);
    };
    ($attributes:tt $test:ident: $($curve:ident)*) => {
        mod $test {
            $(crate::support::for_each_curve!($attributes $test($curve));)*
        }
    };
    ([$($attribute:meta),*] $test:ident($curve:ident)) => {
        $(#[$attribute])*
        fn $curve() {
            super::$test(stringify!($curve).parse().unwrap());
        }
    };
}
pub(crate) use for_each_curve;

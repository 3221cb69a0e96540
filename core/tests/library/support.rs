//! Test data and the back ends that this CPU runs.

use pointgate_core::{Backend, Curve, Report};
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

/// Every back end but `auto` that this CPU runs. The others are named past the test harness's capture.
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
    ($test:ident) => {
        crate::support::for_each_curve!($test: bls12_381 bls12_377 bn254 bls12_377_strong bls12_376_strong bls12_446
            bn254_nogami bw10_480 bw10_511 bw10_512 bw14_351 bw14_382 kss18_676 bls24_315 bls24_509 bls48_575 bw13_310
            bw19_286 p_384 p_521);
    };
    ($test:ident: $($curve:ident)*) => {
        mod $test {
            $(#[test]
            fn $curve() {
                super::$test(stringify!($curve).parse().unwrap());
            })*
        }
    };
}
pub(crate) use for_each_curve;

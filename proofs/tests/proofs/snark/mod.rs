//! Groth16, PLONK, fflonk, SP1 and RISC Zero.

mod batches;
mod commitments;
mod differential;
mod gnark_plonk;
mod groth16;
mod keys;
mod plonk;
mod public;
mod releases;
mod weak_keys;
mod zkvm;

use crate::support::faults;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use num_bigint::BigUint;
use pointgate_core::Curve;
use pointgate_proofs::snark::{Inputs, Key, Proof, ProofEncoding, Protocol};
use pointgate_proofs::{Error, Reason, Report, Verifier};
use serde_json::Value;

/// `None` if valid.
type Verdict = Option<(Reason, String)>;

fn malformed(reason: Reason, field: &str) -> Verdict {
    Some((reason, field.to_owned()))
}

fn false_equation() -> Verdict {
    malformed(Reason::EquationFalse, "")
}

fn verify(verifier: Verifier, key: &Key, items: &[Proof<'_>]) -> Report {
    match key.protocol() {
        Protocol::Groth16 => verifier.groth16(key, items).unwrap(),
        _ => verifier.plonk(key, items).unwrap(),
    }
}

fn verdicts<R>(report: &Report<R>) -> Vec<Verdict> {
    let mut verdicts = vec![None; report.count];
    for (index, reason, field) in faults(report) {
        verdicts[index] = malformed(reason, field.unwrap_or_default());
    }
    verdicts
}

fn alone(key: &Key, item: Proof<'_>) -> Verdict {
    verdicts(&verify(Verifier::new(), key, &[item])).remove(0)
}

fn text(inputs: &[String]) -> Inputs<'_> {
    Inputs::Text(inputs.iter().map(String::as_str).collect())
}

fn json_alone(key: &Key, proof: &Value, inputs: &[String]) -> Verdict {
    alone(key, Proof::new(ProofEncoding::Snarkjs, proof.to_string().as_bytes(), text(inputs)))
}

fn json_key(key: &Value) -> Result<Key, Error> {
    Key::read(key.to_string().as_bytes(), None, None)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

/// The same residue mod r, spelt as a larger number.
fn plus_r(decimal: &str, curve: Curve) -> String {
    (decimal.parse::<BigUint>().unwrap() + BigUint::from_bytes_be(&curve.order())).to_string()
}

/// A point of the curve outside the subgroup.
fn outsider<C: SWCurveConfig>() -> Affine<C> {
    let points = (1u64..).filter_map(|x| Affine::<C>::get_point_from_x_unchecked(x.into(), false));
    points.take(100).find(|point| !point.is_in_correct_subgroup_assuming_on_curve()).unwrap()
}

fn bls12_381_g1_outsider() -> Value {
    let point = outsider::<ark_bls12_381::g1::Config>();
    serde_json::json!([point.x.to_string(), point.y.to_string(), "1"])
}

fn bn254_g2_outsider() -> Value {
    let point = outsider::<ark_bn254::g2::Config>();
    let [x, y] = [point.x, point.y].map(|coordinate| [coordinate.c0.to_string(), coordinate.c1.to_string()]);
    serde_json::json!([x, y, ["1", "0"]])
}

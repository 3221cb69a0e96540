//! snarkjs's JSON points, `[x, y, z]` in decimal, turned into the `raw` encoding.
//!
//! Each point has one accepted spelling. snarkjs itself also takes x + p, hex and Jacobian coordinates.

use super::value::Value;
use crate::{field::Kind, scan::Flaw};
use num_bigint::BigUint;
use pointgate_core::{Group, Reason};

const BAD_SHAPE: Flaw = Flaw::hinted(Reason::BadLength, "expected [x, y, z], each a string in G1 and a pair in G2");
const BAD_NUMBER: Flaw = Flaw::hinted(Reason::BadHex, "expected decimal strings with no sign, 0x or leading zero");
const BAD_Z: Flaw = Flaw::hinted(Reason::BadFlags, "z must be 1: projective coordinates are not accepted");
const BAD_IDENTITY: Flaw = Flaw::hinted(Reason::BadInfinity, "with z = 0, x must be 0 and y must be 1");
const ORIGIN: Flaw = Flaw::hinted(Reason::NotOnCurve, "(0, 0) is not the identity, which is written [0, 1, 0]");

pub(super) fn is_plain(text: &str) -> bool {
    text == "0" || (text.starts_with(|first| first != '0') && text.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn to_raw(point: &Value, kind: Kind) -> Result<Vec<u8>, Flaw> {
    let Value::Array(coordinates) = point else { return Err(BAD_SHAPE) };
    let [x, y, z] = coordinates.as_slice() else { return Err(BAD_SHAPE) };
    let (x, y, z) = (coefficients(x, kind.group)?, coefficients(y, kind.group)?, coefficients(z, kind.group)?);
    let equals = |element: &[&str], small: &str| element[0] == small && element[1..].iter().all(|&rest| rest == "0");

    if equals(&z, "0") {
        return if equals(&x, "0") && equals(&y, "1") { Ok(vec![0; kind.width]) } else { Err(BAD_IDENTITY) };
    }
    if !equals(&z, "1") {
        return Err(BAD_Z);
    }
    // In `raw` these zeros would be the identity.
    if equals(&x, "0") && equals(&y, "0") {
        return Err(ORIGIN);
    }
    let mut raw = vec![0; kind.width];
    for (slot, digits) in raw.chunks_exact_mut(kind.width / (2 * x.len())).zip(x.iter().chain(&y)) {
        let number = BigUint::parse_bytes(digits.as_bytes(), 10).ok_or(BAD_NUMBER)?.to_bytes_be();
        let padding = slot.len().checked_sub(number.len()).ok_or(Flaw::new(Reason::CoordinateOutOfRange))?;
        slot[padding..].copy_from_slice(&number);
    }
    Ok(raw)
}

/// One coefficient in G1, two in G2.
fn coefficients(coordinate: &Value, group: Group) -> Result<Vec<&str>, Flaw> {
    let values = match (group, coordinate) {
        (Group::G1, _) => std::slice::from_ref(coordinate),
        (_, Value::Array(pair)) if pair.len() == 2 => pair,
        _ => return Err(BAD_SHAPE),
    };
    values
        .iter()
        .map(|value| match value {
            Value::Text(digits) if is_plain(digits) => Ok(digits.as_str()),
            Value::Array(_) | Value::Object(_) => Err(BAD_SHAPE),
            _ => Err(BAD_NUMBER),
        })
        .collect()
}

//! The ways in which JSON spells a point. Each point has one accepted spelling in each; snarkjs itself also takes
//! x + p, hex and Jacobian coordinates.

use crate::{
    field::Kind,
    scan::{Flaw, decode_hex},
};
use pointgate_core::{Group, Reason};
use pointgate_formats::json::Value;
use pointgate_formats::number::read_words;

const BAD_SHAPE: Flaw = Flaw::hinted(Reason::BadLength, "expected [x, y, z], each a string in G1 and a pair in G2");
const BAD_GNARK_SHAPE: Flaw =
    Flaw::hinted(Reason::BadLength, "expected {X, Y}, each a number in G1 and {A0, A1} in G2");
const BAD_NUMBER: Flaw = Flaw::hinted(Reason::BadHex, "expected decimal strings with no sign, 0x or leading zero");
const BAD_Z: Flaw = Flaw::hinted(Reason::BadFlags, "z must be 1: projective coordinates are not accepted");
const BAD_IDENTITY: Flaw = Flaw::hinted(Reason::BadInfinity, "with z = 0, x must be 0 and y must be 1");
const ORIGIN: Flaw = Flaw::hinted(Reason::NotOnCurve, "(0, 0) is not the identity, which is written [0, 1, 0]");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    /// Compressed BLS12-381, in hex.
    Ethereum,
    /// arkworks' bytes, in hex.
    Arkworks,
    /// `[x, y, z]` in decimal, which gives the `raw` encoding.
    Snarkjs,
    /// `{X, Y}` in decimal, which gives the `raw` encoding.
    Gnark,
}

impl Notation {
    pub fn bytes(self, point: &Value, kind: Kind) -> Result<Vec<u8>, Flaw> {
        match self {
            Self::Ethereum | Self::Arkworks => hex(point),
            Self::Snarkjs => snarkjs(point, kind),
            Self::Gnark => gnark(point, kind),
        }
    }
}

pub(super) fn hex(value: &Value) -> Result<Vec<u8>, Flaw> {
    let mut bytes = Vec::new();
    match value {
        Value::Text(text) => decode_hex(text.as_bytes(), &mut bytes).map(|()| bytes),
        Value::LongText => Err(Flaw::new(Reason::BadLength)),
        _ => Err(Flaw::hinted(Reason::BadHex, "expected a string of hex digits")),
    }
}

pub(super) fn is_decimal(text: &str) -> bool {
    text == "0" || (text.starts_with(|first| first != '0') && text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn snarkjs(point: &Value, kind: Kind) -> Result<Vec<u8>, Flaw> {
    let Value::Array(coordinates) = point else { return Err(BAD_SHAPE) };
    let [x, y, z] = coordinates.as_slice() else { return Err(BAD_SHAPE) };
    let x = coefficients(x, kind.group)?;
    let y = coefficients(y, kind.group)?;
    let z = coefficients(z, kind.group)?;
    let equals = |element: &[Value], small: &str| {
        element[0].text() == Some(small) && element[1..].iter().all(|rest| rest.text() == Some("0"))
    };

    if equals(z, "0") {
        return if equals(x, "0") && equals(y, "1") { Ok(vec![0; kind.width]) } else { Err(BAD_IDENTITY) };
    }
    if !equals(z, "1") {
        return Err(BAD_Z);
    }
    // In `raw` these zeros would be the identity.
    if equals(x, "0") && equals(y, "0") {
        return Err(ORIGIN);
    }
    raw(&Vec::from_iter(x.iter().chain(y).filter_map(Value::text)), kind)
}

/// One decimal string in G1, two in G2.
fn coefficients(coordinate: &Value, group: Group) -> Result<&[Value], Flaw> {
    let values = match (group, coordinate) {
        (Group::G1, _) => std::slice::from_ref(coordinate),
        (_, Value::Array(pair)) if pair.len() == 2 => pair,
        _ => return Err(BAD_SHAPE),
    };
    for value in values {
        match value {
            Value::Text(digits) if is_decimal(digits) => {}
            Value::Array(_) | Value::Object(_) => return Err(BAD_SHAPE),
            _ => return Err(BAD_NUMBER),
        }
    }
    Ok(values)
}

/// gnark writes small coefficients as numbers, and the identity as (0, 0).
fn gnark(point: &Value, kind: Kind) -> Result<Vec<u8>, Flaw> {
    let [x, y] = pair(point, ["X", "Y"])?;
    let values = match kind.group {
        Group::G1 => vec![x, y],
        _ => [pair(x, ["A0", "A1"])?, pair(y, ["A0", "A1"])?].concat(),
    };
    let digits = values.into_iter().map(|value| match value {
        Value::Text(digits) if is_decimal(digits) => Ok(digits.clone()),
        Value::Count(number) => Ok(number.to_string()),
        _ => Err(BAD_NUMBER),
    });
    raw(&digits.collect::<Result<Vec<_>, _>>()?, kind)
}

fn pair<'v>(value: &'v Value, [first, second]: [&str; 2]) -> Result<[&'v Value; 2], Flaw> {
    match value {
        Value::Object(object) if object.iter().count() == 2 => {
            object.get(first).zip(object.get(second)).map(Into::into).ok_or(BAD_GNARK_SHAPE)
        }
        _ => Err(BAD_GNARK_SHAPE),
    }
}

/// Each coefficient is decimal.
fn raw(coefficients: &[impl AsRef<str>], kind: Kind) -> Result<Vec<u8>, Flaw> {
    let width = kind.width / coefficients.len();
    let mut raw = Vec::with_capacity(kind.width + size_of::<u64>());
    let mut words = vec![0; width.div_ceil(size_of::<u64>())];
    for digits in coefficients {
        words.fill(0);
        let fits = read_words::<10>(digits.as_ref(), &mut words);
        let start = raw.len();
        words.iter().rev().for_each(|word| raw.extend_from_slice(&word.to_be_bytes()));
        // The top word may be wider than the rest of the coefficient.
        if !fits || raw.drain(start..raw.len() - width).any(|byte| byte != 0) {
            return Err(Flaw::new(Reason::CoordinateOutOfRange));
        }
    }
    Ok(raw)
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_bigint::BigUint;
    use pointgate_core::{Curve, Encoding};

    #[test]
    fn a_coefficient_fills_its_bytes_and_never_wraps() {
        for &curve in Curve::ALL {
            let kind = Kind::new(curve, Group::G1, Encoding::Raw).unwrap();
            let limit = BigUint::from(1u32) << (8 * kind.width / 2);
            let read = |number: &BigUint| raw(&vec![number.to_string(); 2], kind).map_err(|flaw| flaw.reason);
            assert_eq!(read(&(&limit - 1u32)), Ok(vec![0xff; kind.width]), "{curve}");
            assert_eq!(read(&limit), Err(Reason::CoordinateOutOfRange), "{curve}");
        }
    }
}

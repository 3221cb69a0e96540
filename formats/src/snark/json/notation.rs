//! The ways in which JSON spells a point. snarkjs itself also takes x + p and Jacobian coordinates.

use crate::{hex, json::Value, number::read_big_endian, snark::Flaw};
use pointgate_core::{Group, Reason};

const BAD_SHAPE: Flaw = Flaw::hinted(Reason::BadLength, "expected [x, y, z], each a string in G1 and a pair in G2");
const NO_Z: Flaw = Flaw::hinted(Reason::Unsupported, "expected [x, y, z], as snarkjs writes it: add z = 1");
const BAD_GNARK_SHAPE: Flaw =
    Flaw::hinted(Reason::BadLength, "expected {X, Y}, each a number in G1 and {A0, A1} in G2");
const BAD_NUMBER: Flaw =
    Flaw::hinted(Reason::BadHex, "expected strings of decimal digits with no sign or leading zero, or of hex after 0x");
const BAD_Z: Flaw = Flaw::hinted(Reason::BadFlags, "z must be 1: projective coordinates are not accepted");
const BAD_IDENTITY: Flaw = Flaw::hinted(Reason::BadInfinity, "with z = 0, x must be 0 and y must be 1");
const ORIGIN: Flaw = Flaw::hinted(Reason::NotOnCurve, "(0, 0) is not the identity, which is written [0, 1, 0]");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// Compressed BLS12-381, in hex.
    Ethereum,
    /// arkworks' bytes, in hex.
    Arkworks,
    /// `[x, y, z]` in numbers, which gives the `raw` encoding.
    Snarkjs,
    /// `{X, Y}` in numbers, which gives the `raw` encoding.
    Gnark,
}

impl Notation {
    /// The bytes of a point of `group`. Coordinates give `width` of them.
    pub fn bytes(self, point: &Value, group: Group, width: usize) -> Result<Vec<u8>, Flaw> {
        match self {
            Self::Ethereum | Self::Arkworks => hex(point),
            Self::Snarkjs => snarkjs(point, group, width),
            Self::Gnark => gnark(point, group, width),
        }
    }
}

pub fn hex(value: &Value) -> Result<Vec<u8>, Flaw> {
    match value {
        Value::Text(text) => hex::decode(text).ok_or_else(|| Flaw::bad_hex(hex::digits(text).as_bytes())),
        Value::LongText => Err(Flaw::new(Reason::BadLength)),
        _ => Err(Flaw::hinted(Reason::BadHex, "expected a string of hex digits")),
    }
}

pub fn is_decimal(text: &str) -> bool {
    text == "0" || (text.starts_with(|first| first != '0') && text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn snarkjs(point: &Value, group: Group, width: usize) -> Result<Vec<u8>, Flaw> {
    let [x, y, z] = match point.array() {
        Some([x, y, z]) => [x, y, z],
        Some([_, _]) => return Err(NO_Z),
        _ => return Err(BAD_SHAPE),
    };
    let [x, y, z] = [coefficients(x, group)?, coefficients(y, group)?, coefficients(z, group)?];
    let equals = |element: &[Value], small: u8| {
        let is = |(value, expected)| {
            let mut byte = [0];
            coefficient(value, &mut byte).is_ok() && byte == [expected]
        };
        element.iter().zip([small, 0]).all(is)
    };

    if equals(z, 0) {
        return if equals(x, 0) && equals(y, 1) { Ok(vec![0; width]) } else { Err(BAD_IDENTITY) };
    }
    if !equals(z, 1) {
        return Err(if z.iter().any(|value| coefficient(value, &mut []) == Err(BAD_NUMBER)) {
            BAD_NUMBER
        } else {
            BAD_Z
        });
    }
    let raw = raw(x.iter().chain(y), group, width)?;
    // In `raw` these zeros would be the identity.
    if raw.iter().all(|&byte| byte == 0) { Err(ORIGIN) } else { Ok(raw) }
}

/// One string in G1, two in G2.
fn coefficients(coordinate: &Value, group: Group) -> Result<&[Value], Flaw> {
    let values = match (group, coordinate) {
        (Group::G1, _) => std::slice::from_ref(coordinate),
        (_, Value::Array(pair)) if pair.len() == 2 => pair,
        _ => return Err(BAD_SHAPE),
    };
    match values.iter().find(|value| value.text().is_none()) {
        None => Ok(values),
        Some(Value::Array(_) | Value::Object(_)) => Err(BAD_SHAPE),
        Some(_) => Err(BAD_NUMBER),
    }
}

/// gnark writes small coefficients as numbers, and the identity as (0, 0).
fn gnark(point: &Value, group: Group, width: usize) -> Result<Vec<u8>, Flaw> {
    let [x, y] = pair(point, ["X", "Y"])?;
    match group {
        Group::G1 => raw([x, y].into_iter(), group, width),
        _ => raw([pair(x, ["A0", "A1"])?, pair(y, ["A0", "A1"])?].into_iter().flatten(), group, width),
    }
}

fn pair<'v>(value: &'v Value, [first, second]: [&str; 2]) -> Result<[&'v Value; 2], Flaw> {
    match value {
        Value::Object(object) if object.iter().count() == 2 => {
            object.get(first).zip(object.get(second)).map(Into::into).ok_or(BAD_GNARK_SHAPE)
        }
        _ => Err(BAD_GNARK_SHAPE),
    }
}

fn raw<'v>(coefficients: impl Iterator<Item = &'v Value>, group: Group, width: usize) -> Result<Vec<u8>, Flaw> {
    let mut raw = vec![0; width];
    let slots = raw.chunks_exact_mut(width / if group == Group::G1 { 2 } else { 4 });
    coefficients.zip(slots).try_for_each(|(value, slot)| coefficient(value, slot))?;
    Ok(raw)
}

fn coefficient(value: &Value, bytes: &mut [u8]) -> Result<(), Flaw> {
    match value {
        Value::Text(text) => coefficient_in_text(text, bytes),
        Value::Count(number) => coefficient_in_text(&number.to_string(), bytes),
        _ => Err(BAD_NUMBER),
    }
}

/// Fills `bytes`, big-endian. Digits with a leading zero and no `0x` could be in either radix, and are refused.
pub(in crate::snark) fn coefficient_in_text(text: &str, bytes: &mut [u8]) -> Result<(), Flaw> {
    let fits = match text.strip_prefix("0x") {
        Some(digits) if !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            read_big_endian::<16>(digits, bytes)
        }
        None if is_decimal(text) => read_big_endian::<10>(text, bytes),
        _ => return Err(BAD_NUMBER),
    };
    if fits { Ok(()) } else { Err(Flaw::new(Reason::CoordinateOutOfRange)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_bigint::BigUint;
    use pointgate_core::Curve;

    #[test]
    fn a_coefficient_fills_its_bytes_and_never_wraps() {
        for &curve in Curve::ALL {
            let width = curve.modulus().len();
            let limit = BigUint::from(1u32) << (8 * width);
            for spell in [BigUint::to_string, |number: &BigUint| format!("{number:#x}")] {
                let mut bytes = vec![0; width];
                assert_eq!(coefficient_in_text(&spell(&(&limit - 1u32)), &mut bytes), Ok(()), "{curve}");
                assert_eq!(bytes, vec![0xff; width], "{curve}");
                assert_eq!(
                    coefficient_in_text(&spell(&limit), &mut bytes),
                    Err(Flaw::new(Reason::CoordinateOutOfRange))
                );
            }
        }
    }
}

//! The members of snarkjs's objects that are no points. JavaScript finds a member by its exact name only.

use super::layouts::{Holds, Member};
use crate::json::{Object, Path, Value};
use crate::number::read_big_endian;
use crate::snark::{Content, Place, Scalar};
use crate::{Error, malformed, quoted};
use pointgate_core::Curve;

const CURVES: [Curve; 2] = [Curve::Bn254, Curve::Bls12_381];

/// The member `key`. One that differs from it in letter case is an error.
pub(in crate::snark) fn member<'v>(object: &'v Object, key: &str, path: &Path<'_>) -> Result<Option<&'v Value>, Error> {
    match object.member(key) {
        Some((written, _)) if written != key => Err(malformed!("{path}.{written} must be spelt {key} for snarkjs")),
        found => Ok(found.map(|(_, value)| value)),
    }
}

fn name<'v>(object: &'v Object, key: &str, path: &Path<'_>) -> Result<Option<&'v str>, Error> {
    let text = |value: &'v Value| value.text().map(str::trim).ok_or_else(|| malformed!("{path}.{key} is not a name"));
    member(object, key, path)?.map(text).transpose()
}

/// The `members` must be spelt exactly, and what the object says of itself must agree with them.
pub fn require_agreement(content: Content, members: &[Member], object: &Object, path: &Path<'_>) -> Result<(), Error> {
    require_spelling(members, object, path)?;
    let protocol = content.name().split(' ').next().unwrap_or_default();
    if let Some(declared) = name(object, "protocol", path)?.filter(|name| !name.eq_ignore_ascii_case(protocol)) {
        return Err(malformed!("{path}.protocol is {}, but the members are those of {protocol}", quoted(declared)));
    }
    if content == Content::Groth16Key {
        let points = path.length(object, "IC")?;
        let public = member(object, "nPublic", path).and_then(|_| path.count(object, "nPublic"))?;
        if points.checked_sub(1) != Some(public) {
            return Err(malformed!("{path}.IC has {points} points, but must have one more than nPublic, {public}"));
        }
    }
    Ok(())
}

fn require_spelling(members: &[Member], object: &Object, path: &Path<'_>) -> Result<(), Error> {
    members.iter().try_for_each(|listed| match (listed.holds, member(object, listed.key, path)?) {
        (Holds::Nested(members), Some(Value::Object(inner))) => {
            require_spelling(members, inner, &Path::Member(path, listed.key))
        }
        _ => Ok(()),
    })
}

/// A key or proof names its curve, and an exported proving key gives its prime.
pub fn curve(object: &Object, path: &Path<'_>) -> Result<Option<Curve>, Error> {
    let Some(name) = name(object, "curve", path)? else {
        let has_prime = |curve: &Curve, digits| {
            let mut prime = curve.modulus();
            read_big_endian::<10>(digits, &mut prime) && prime == curve.modulus()
        };
        let digits = object.get_exact("q").and_then(Value::text);
        return Ok(digits.and_then(|digits| CURVES.into_iter().find(|curve| has_prime(curve, digits))));
    };
    let curve = name.parse().map_err(|_| malformed!("{path}.curve names the unknown curve {}", quoted(name)))?;
    require_curve(curve).map(|()| Some(curve))
}

/// Fails unless snarkjs has this curve.
pub fn require_curve(curve: Curve) -> Result<(), Error> {
    if CURVES.contains(&curve) {
        Ok(())
    } else {
        Err(malformed!("snarkjs files are on bn254 or bls12-381, not {curve}"))
    }
}

/// The members called `names` of an object, which may be the member `parent` of another.
pub(in crate::snark) fn scalars<const N: usize>(
    object: &Object,
    parent: Option<&'static str>,
    names: [&'static str; N],
) -> [Scalar; N] {
    names.map(|name| Scalar::in_json(Place { parent, name, index: None }, object.get_exact(name)))
}

//! Keys, proofs and setups: objects whose members must all be there and belong together. Each is a table.

use super::{ethereum, notation::Notation, snark};
use crate::{
    CheckOptions, Error,
    error::{malformed, quoted},
    field::PointKind,
    read::evidence,
    role::SetupKind,
    scan::Scan,
};
use pointgate_core::{Curve, Encoding, Group};
use pointgate_formats::json::{Object, Path, Value};
pub(super) use pointgate_formats::snark::json::layouts::{Holds, Member};
use pointgate_formats::snark::{
    Content,
    json::{layouts, snarkjs},
};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// With its article.
    pub name: &'static str,
    /// Any one of these keys identifies it.
    pub marks: &'static [&'static str],
    pub notation: Notation,
    pub members: &'static [Member],
    /// What it is to a verifier, if one reads it.
    pub content: Option<Content>,
    pub setup: SetupKind,
    /// Refuses counts that disagree, names the layout, and says what is not checked.
    pub describe: fn(&Shape, &Object, &Path<'_>, &mut Scan<'_>) -> Result<(), Error>,
}

/// How the points of one object are to be read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub notation: Notation,
    pub curve: Curve,
    pub encoding: Encoding,
}

impl Reading {
    pub fn kind(self, group: Group) -> Result<PointKind, Error> {
        PointKind::new(self.curve, group, self.encoding)
    }
}

impl Shape {
    /// An object that fits two shapes is refused: its other reader might use the points differently.
    pub fn of(object: &Object, path: &Path<'_>) -> Result<Option<Self>, Error> {
        let shapes = ethereum::SETUPS.iter().copied().chain(layouts::LAYOUTS.iter().map(snark::shape));
        let mut fitting = shapes.filter(|shape| shape.marks.iter().any(|key| object.has(key)));
        match (fitting.next(), fitting.next()) {
            (Some(one), Some(other)) => Err(malformed!("{path} has members of both {} and {}", one.name, other.name)),
            (None, _) if snark::is_arkworks_proof(object) => Ok(Some(snark::shape(&layouts::ARKWORKS_PROOF))),
            (shape, _) => Ok(shape),
        }
    }

    pub fn reading(&self, object: &Object, path: &Path<'_>, options: &CheckOptions) -> Result<Reading, Error> {
        let notation = self.notation;
        let encodings: &[Encoding] = match notation {
            Notation::Ethereum => return Ok(Reading { notation, curve: Curve::Bls12_381, encoding: Encoding::Zcash }),
            Notation::Snarkjs => {
                let curve = snarkjs::curve(object, path)?.or(options.curve);
                let curve =
                    curve.ok_or_else(|| malformed!("the file names no curve; pass --curve bn254 or bls12-381"))?;
                snarkjs::require_curve(curve)?;
                return Ok(Reading { notation, curve, encoding: Encoding::Raw });
            }
            Notation::Gnark => &[Encoding::Raw],
            Notation::Arkworks => &[Encoding::Arkworks, Encoding::ArkworksUncompressed],
        };
        // These name no curve, so a valid point has to show it.
        let mut points = Vec::new();
        first_points(object, self.members, &mut points);
        for &curve in evidence::curves(options) {
            for &encoding in encodings {
                let reading = Reading { notation, curve, encoding };
                let is_member = |&(group, point): &(Group, &Value)| {
                    let Ok(kind) = reading.kind(group) else { return false };
                    notation.bytes(point, group, kind.width).is_ok_and(|bytes| evidence::is_member(kind, &bytes))
                };
                if points.iter().any(is_member) {
                    return Ok(reading);
                }
            }
        }
        let tried: Vec<&str> = evidence::curves(options).iter().map(|curve| curve.name()).collect();
        Err(malformed!("{path} is {}, but none of its points is on {}", self.name, tried.join(" or ")))
    }
}

/// The first point of each member.
fn first_points<'v>(object: &'v Object, members: &[Member], found: &mut Vec<(Group, &'v Value)>) {
    for member in members {
        match (member.holds, object.get(member.key)) {
            (Holds::Nested(inner), Some(Value::Object(object))) => first_points(object, inner, found),
            (_, Some(value)) => {
                found.extend(member.points(value).and_then(|(part, all)| Some((part.group, all.first()?))))
            }
            (_, None) => {}
        }
    }
}

/// The first few keys, for a message.
pub(super) fn keys(object: &Object) -> String {
    object.iter().take(8).map(|(key, _)| quoted(key)).collect::<Vec<_>>().join(", ")
}

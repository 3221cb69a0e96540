//! Keys, proofs and setups: objects whose members must all be there and belong together. Each is a table.

use super::{ethereum, notation::Notation, snark};
use crate::{
    Error, Options,
    error::{malformed, quoted},
    field::{Kind, Part},
    parts::Content,
    read::evidence,
    role::SetupKind,
    scan::Scan,
};
use pointgate_core::{Curve, Encoding, Group};
use pointgate_formats::json::{Object, Path, Value};

pub(super) struct Shape {
    /// With its article.
    pub name: &'static str,
    /// Any one of these keys identifies it.
    pub marks: &'static [&'static str],
    pub notation: Notation,
    pub members: &'static [Member],
    /// What a snarkjs object is to a verifier.
    pub content: Option<Content>,
    pub setup: SetupKind,
    /// Refuses counts that disagree, names the layout, and says what is not checked.
    pub describe: fn(&Shape, &Object, &Path<'_>, &mut Scan<'_>) -> Result<(), Error>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub key: &'static str,
    pub holds: Holds,
    pub required: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Holds {
    One(Part),
    Many(Part),
    /// One point or an array of them, where null or an empty string stands for a point that does not exist.
    WithGaps(Part),
    /// An object with these members, or an array of such objects.
    Nested(&'static [Member]),
    /// Looks like points, but is none. The report says that this is not checked.
    Other(&'static str),
}

impl Member {
    pub const fn new(key: &'static str, holds: Holds) -> Self {
        Self { key, holds, required: true }
    }

    pub const fn optional(key: &'static str, holds: Holds) -> Self {
        Self { key, holds, required: false }
    }

    /// One point, under its own name.
    pub const fn of(part: Part) -> Self {
        Self::new(part.name, Holds::One(part))
    }

    /// The points of a member that holds nothing else.
    pub fn points<'v>(&self, value: &'v Value) -> Option<(Part, &'v [Value])> {
        match (self.holds, value) {
            (Holds::Many(part) | Holds::WithGaps(part), Value::Array(points)) => Some((part, points)),
            (Holds::One(part) | Holds::WithGaps(part), _) => Some((part, std::slice::from_ref(value))),
            _ => None,
        }
    }
}

/// How the points of one object are to be read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub notation: Notation,
    pub curve: Curve,
    pub encoding: Encoding,
}

impl Reading {
    pub fn kind(self, group: Group) -> Result<Kind, Error> {
        Kind::new(self.curve, group, self.encoding)
    }
}

impl Shape {
    /// An object that fits two shapes is refused: its other reader might use the points differently.
    pub fn of(object: &Object, path: &Path<'_>) -> Result<Option<&'static Self>, Error> {
        let shapes = ethereum::SETUPS.iter().chain(snark::SHAPES);
        let mut fitting = shapes.filter(|shape| shape.marks.iter().any(|key| object.has(key)));
        match (fitting.next(), fitting.next()) {
            (Some(one), Some(other)) => Err(malformed!("{path} has members of both {} and {}", one.name, other.name)),
            (None, _) if snark::is_arkworks_proof(object) => Ok(Some(&snark::ARKWORKS_PROOF)),
            (shape, _) => Ok(shape),
        }
    }

    pub fn reading(&self, object: &Object, path: &Path<'_>, options: &Options) -> Result<Reading, Error> {
        let notation = self.notation;
        let encodings: &[Encoding] = match notation {
            Notation::Ethereum => return Ok(Reading { notation, curve: Curve::Bls12_381, encoding: Encoding::Zcash }),
            Notation::Snarkjs => {
                let curve = snark::snarkjs_curve(object, path, options.curve)?;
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
                    notation.bytes(point, kind).is_ok_and(|bytes| evidence::is_member(kind, &bytes))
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

/// A member that names something, if it is there.
pub(super) fn name<'v>(object: &'v Object, key: &str, path: &Path<'_>) -> Result<Option<&'v str>, Error> {
    match object.get(key) {
        None => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text.trim())),
        Some(_) => Err(malformed!("{path}.{key} is not a name")),
    }
}

/// The first few keys, for a message.
pub(super) fn keys(object: &Object) -> String {
    object.iter().take(8).map(|(key, _)| quoted(key)).collect::<Vec<_>>().join(", ")
}

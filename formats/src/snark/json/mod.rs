//! Keys and proofs in JSON.

pub mod gnark;
pub mod layouts;
pub mod notation;
pub mod snarkjs;

pub use notation::Notation;

use super::{Content, Encoded, Found, Place};
use crate::json::{self, Object, Path, Value};
use crate::{Error, malformed, quoted};
use layouts::{Holds, LAYOUTS, Layout, Member};
use pointgate_core::{Curve, Encoding};

/// The tree of a key or proof may take this much, and so much more for each byte of its text. Real ones need under 4.
pub const LEAST_TREE_BYTES: usize = 64 << 10;
pub const TREE_BYTES_PER_BYTE: usize = 5;

/// One key or proof that a verifier reads.
pub struct Document {
    object: Object,
    layout: &'static Layout,
    content: Content,
    curve: Option<Curve>,
}

impl Document {
    /// An object that fits two layouts is refused: its other reader might use the points differently.
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        let path = &Path::Top;
        let most_bytes = text.len().saturating_mul(TREE_BYTES_PER_BYTE).saturating_add(LEAST_TREE_BYTES);
        let Value::Object(object) = json::parse_within(text, most_bytes)? else {
            return Err(malformed!("expected a JSON object"));
        };
        let mut fitting = LAYOUTS.iter().filter(|layout| layout.marks.iter().any(|key| object.has(key)));
        let layout = match (fitting.next(), fitting.next()) {
            (Some(one), Some(other)) => {
                return Err(malformed!("it has members of both {} and {}", one.name, other.name));
            }
            (Some(layout), None) => layout,
            (None, _) => {
                let keys = Vec::from_iter(object.iter().take(8).map(|(key, _)| quoted(key))).join(", ");
                return Err(malformed!("the JSON is no key or proof of snarkjs or gnark (its members: {keys})"));
            }
        };
        let content = layout.content.ok_or_else(|| malformed!("{} is read in its binary form only", layout.name))?;
        let mut curve = None;
        if layout.notation == Notation::Snarkjs {
            snarkjs::require_agreement(content, layout.members, &object, path)?;
            curve = snarkjs::curve(&object, path)?;
        }
        Ok(Self { object, layout, content, curve })
    }

    pub(super) fn parse_as(text: &[u8], content: Content) -> Result<Self, Error> {
        let document = Self::parse(text)?;
        if document.content != content {
            return Err(malformed!("it is {}, where the key takes a {}", document.layout.name, content.name()));
        }
        Ok(document)
    }

    pub fn content(&self) -> Content {
        self.content
    }

    /// Which tells who wrote it.
    pub fn notation(&self) -> Notation {
        self.layout.notation
    }

    /// The curve that it names. gnark names none.
    pub fn curve(&self) -> Option<Curve> {
        self.curve
    }

    pub(super) fn object(&self) -> &Object {
        &self.object
    }

    /// In the `raw` encoding.
    pub(super) fn points<'a>(&self, curve: Curve) -> Result<Found<'a>, Error> {
        if let Some(own) = self.curve.filter(|&own| own != curve) {
            return Err(malformed!("the JSON is on {own}, not {curve}"));
        }
        let mut walk = Walk { notation: self.notation(), curve, found: Found::default() };
        walk.object(&self.object, &Path::Top, None, self.layout.members)?;
        Ok(walk.found)
    }
}

/// The elements of a member. Go writes an empty list as null.
pub(super) fn go_list(list: Option<&Value>) -> Option<&[Value]> {
    list.filter(|list| !matches!(list, Value::Null)).map_or(Some(&[]), Value::array)
}

/// A [`go_list`] of whole numbers.
pub(super) fn go_counts(list: Option<&Value>) -> Option<Vec<u64>> {
    go_list(list)?.iter().map(|value| if let &Value::Count(count) = value { Some(count) } else { None }).collect()
}

struct Walk<'a> {
    notation: Notation,
    curve: Curve,
    found: Found<'a>,
}

impl Walk<'_> {
    fn object(
        &mut self,
        object: &Object,
        path: &Path<'_>,
        parent: Option<&'static str>,
        members: &[Member],
    ) -> Result<(), Error> {
        // snarkjs's optional members are the prover's.
        let takes_optional = self.notation != Notation::Snarkjs;
        for member in members.iter().filter(|member| member.required || takes_optional) {
            if member.required || object.has(member.key) {
                self.member(path.required(object, member.key)?, &Path::Member(path, member.key), parent, member)?;
            }
        }
        Ok(())
    }

    fn member(
        &mut self,
        value: &Value,
        path: &Path<'_>,
        parent: Option<&'static str>,
        member: &Member,
    ) -> Result<(), Error> {
        match (member.holds, value) {
            (Holds::Other(_) | Holds::Scalars, _) => Ok(()),
            (_, Value::Null) if !member.required => Ok(()),
            (Holds::Nested(members), Value::Object(object)) => self.object(object, path, Some(member.key), members),
            (Holds::Nested(_), Value::Array(elements)) if !member.required => (0..)
                .zip(elements)
                .try_for_each(|(index, element)| self.member(element, &Path::Element(path, index), parent, member)),
            (Holds::Nested(_), _) => Err(malformed!("{path} is not an object")),
            (holds, _) => {
                let (part, points) = member.points(value).ok_or_else(|| malformed!("{path} is not an array"))?;
                let (curve, encoding, notation) = (self.curve, Encoding::Raw, self.notation);
                let width = curve.width(part.group, encoding).ok_or_else(|| malformed!("{curve} has no pairing"))?;
                let is_list = !matches!(holds, Holds::One(_)) && value.array().is_some();
                self.found.points_of(part).extend(points.iter().enumerate().map(|(index, point)| Encoded {
                    place: Place { parent, name: member.key, index: is_list.then_some(index as u32) },
                    encoding,
                    bytes: notation.bytes(point, part.group, width).map(Into::into),
                }));
                Ok(())
            }
        }
    }
}

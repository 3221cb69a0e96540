//! The values of one key or proof, on their way from its layout to a typed structure.

use super::binary::fit::{Attempts, Content};
use super::binary::layouts::Layout;
use super::{Flaw, Part};
use crate::number::{self, Word};
use crate::{Error, json::Value, malformed};
use pointgate_core::{Curve, Encoding, Reason};
use std::{borrow::Cow, fmt, io::Cursor, slice::ChunksExact};

/// Where a value is, as its own file spells that: `pi_a`, `polynomials.C1` or `IC[2]`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub parent: Option<&'static str>,
    pub name: &'static str,
    pub index: Option<u32>,
}

impl Place {
    pub const fn new(name: &'static str) -> Self {
        Self { parent: None, name, index: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parent.map_or(Ok(()), |parent| write!(formatter, "{parent}."))?;
        formatter.write_str(self.name)?;
        self.index.map_or(Ok(()), |index| write!(formatter, "[{index}]"))
    }
}

/// A point that has not been validated.
#[derive(Clone, Debug)]
pub struct Encoded<'a> {
    pub place: Place,
    pub encoding: Encoding,
    /// Or why its text gives none.
    pub bytes: Result<Cow<'a, [u8]>, Flaw>,
}

/// A number that has not been held against r.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub place: Place,
    pub word: Result<Word, Flaw>,
}

impl Scalar {
    /// From a member of an object, or its absence.
    pub(super) fn in_json(place: Place, value: Option<&Value>) -> Self {
        /// JavaScript rounds a larger number that is no string.
        const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
        let word = match value {
            Some(Value::Text(text)) => number::word(text).map_err(Flaw::new),
            Some(Value::Count(count @ ..=MAX_SAFE_INTEGER)) => number::word(&count.to_string()).map_err(Flaw::new),
            Some(_) => Err(Flaw::hinted(Reason::BadEncoding, "expected a number in a string")),
            None => Err(Flaw::hinted(Reason::BadEncoding, "no member has exactly this name")),
        };
        Self { place, word }
    }
}

/// Each value is taken out once, by the part of the layout that it stands for.
#[derive(Default)]
pub(super) struct Found<'a> {
    points: Vec<(&'static str, Vec<Encoded<'a>>)>,
    /// The runs of bytes that are no points, under the layout's words for them.
    values: Vec<(&'static str, &'a [u8])>,
}

impl<'a> Found<'a> {
    /// Exactly one of the layout's versions and encodings must cover the bytes.
    pub fn binary(layout: &'static Layout, curve: Curve, bytes: &'a [u8]) -> Result<Self, Error> {
        let attempts = Attempts::new(layout, curve, &mut Cursor::new(bytes), bytes.len() as u64);
        let fit = attempts.map_err(|error| malformed!("{error}"))?.unique(layout, curve)?;
        let mut found = Self::default();
        for step in fit.steps {
            let body = &bytes[step.start as usize..][..step.length as usize];
            match step.content {
                Content::Point(part, width) | Content::Points(part, width) => {
                    let is_list = matches!(step.content, Content::Points(..));
                    found.add_run(part, fit.encoding, body.chunks_exact(width), is_list);
                }
                Content::Values(what) => found.values.push((what, body)),
                Content::Count(_) => {}
            }
        }
        Ok(found)
    }

    /// The points of a list are numbered.
    pub fn add_run(&mut self, part: Part, encoding: Encoding, run: ChunksExact<'a, u8>, is_list: bool) {
        let points = self.points_of(part);
        let first = points.len();
        points.extend(run.enumerate().map(|(index, point)| {
            let place = Place { index: is_list.then_some((first + index) as u32), ..Place::new(part.name) };
            Encoded { place, encoding, bytes: Ok(point.into()) }
        }));
    }

    /// The points of `part` so far, to add to.
    pub fn points_of(&mut self, part: Part) -> &mut Vec<Encoded<'a>> {
        let position = self.points.iter().position(|(name, _)| *name == part.name).unwrap_or_else(|| {
            self.points.push((part.name, Vec::new()));
            self.points.len() - 1
        });
        &mut self.points[position].1
    }

    /// All the points of `part`, which may be none.
    pub fn list(&mut self, part: Part) -> Vec<Encoded<'a>> {
        let named = self.points.iter_mut().find(|(name, _)| *name == part.name);
        named.map(|(_, points)| std::mem::take(points)).unwrap_or_default()
    }

    /// The point of `part`, if it has one. More are an error.
    pub fn optional(&mut self, part: Part) -> Result<Option<Encoded<'a>>, Error> {
        let mut points = self.list(part);
        if points.len() > 1 { Err(malformed!("{} is more than one point", part.name)) } else { Ok(points.pop()) }
    }

    pub fn one(&mut self, part: Part) -> Result<Encoded<'a>, Error> {
        self.optional(part)?.ok_or_else(|| malformed!("{} is missing", part.name))
    }

    /// [`one`](Self::one) for each of `parts`.
    pub fn each<const N: usize>(&mut self, parts: [Part; N]) -> Result<[Encoded<'a>; N], Error> {
        let points = parts.into_iter().map(|part| self.one(part)).collect::<Result<Vec<_>, _>>()?;
        Ok(points.try_into().expect("a point for each part"))
    }

    /// The points of a `part` that has exactly `N`.
    pub fn array<const N: usize>(&mut self, part: Part) -> Result<[Encoded<'a>; N], Error> {
        self.list(part).try_into().map_err(|_| malformed!("{} must have {N} points", part.name))
    }

    /// The runs that the layout calls `what`, in order.
    pub fn values(&self, what: &str) -> impl Iterator<Item = &'a [u8]> {
        self.values.iter().filter(move |(known, _)| *known == what).map(|(_, bytes)| *bytes)
    }
}

//! A field is a set of points that a file gives one meaning, and so one group, encoding and identity rule.

use crate::{CheckOptions, Error, role::Role};
use pointgate_core::{Curve, Encoding, Group, Validator};
pub(crate) use pointgate_formats::snark::{IdentityRule, Part};

/// What a point's bytes claim to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointKind {
    /// Its curve.
    pub curve: Curve,
    /// Its group.
    pub group: Group,
    /// Its encoding.
    pub encoding: Encoding,
    /// The number of bytes.
    pub width: usize,
}

impl PointKind {
    pub(crate) fn new(curve: Curve, group: Group, encoding: Encoding) -> Result<Self, Error> {
        Ok(Self { curve, group, encoding, width: Validator::new(curve, group).encoding(encoding).width()? })
    }

    /// A compressed BLS12-381 point, as all of Ethereum's consensus layer writes them.
    pub(crate) fn ethereum(group: Group) -> Result<Self, Error> {
        Self::new(Curve::Bls12_381, group, Encoding::Zcash)
    }

    /// The points of a list, which says nothing about itself. `usual` overrides the curve's default encoding.
    pub(crate) fn of_list(options: &CheckOptions, usual: Option<Encoding>) -> Result<Self, Error> {
        let curve = options.curve.unwrap_or(Curve::Bls12_381);
        let group = options.group.unwrap_or(Group::G1);
        Self::new(curve, group, options.encoding.or(usual).unwrap_or_else(|| curve.default_encoding(group)))
    }

    /// The flags that say so.
    pub(crate) fn flags(self) -> String {
        format!("--curve {} --group {} --encoding {}", self.curve, self.group, self.encoding)
    }

    pub(crate) fn validator(self) -> Validator {
        Validator::new(self.curve, self.group).encoding(self.encoding)
    }
}

/// Two numbers that a field's [`Locator`] turns into a place in the user's file.
pub(crate) type Position = [u64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Locator {
    /// The line, and the item in it (zero for the first).
    Line,
    /// The index in the field, and the line.
    IndexAndLine,
    /// The index in the field, and the byte offset.
    IndexAndByte,
    /// The byte offset of the field's only point, second.
    Byte,
    /// The field's name is the place, such as a JSON path. The numbers replace its `*`s in turn.
    Path,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PointField {
    pub name: String,
    pub kind: PointKind,
    pub identity: IdentityRule,
    pub locator: Locator,
    pub role: Option<Role>,
    /// Whether a point that occurs twice is likely a mistake, as in a list of keys.
    pub distinct: bool,
}

impl PointField {
    pub fn new(name: impl Into<String>, kind: PointKind, identity: IdentityRule, locator: Locator) -> Self {
        Self { name: name.into(), kind, identity, locator, role: None, distinct: false }
    }

    /// The points that a layout calls `part`.
    pub fn of(part: Part, name: impl Into<String>, kind: PointKind, locator: Locator) -> Self {
        Self { role: part.role, ..Self::new(name, kind, part.identity, locator) }
    }

    pub fn allows_identity(&self, options: &CheckOptions) -> bool {
        match self.identity {
            IdentityRule::Legal | IdentityRule::Unusual => !options.reject_identity,
            IdentityRule::Dishonest => options.allow_identity && !options.reject_identity,
            IdentityRule::Illegal => false,
        }
    }

    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    pub fn locate(&self, [first, second]: Position) -> String {
        let name = &self.name;
        match self.locator {
            Locator::Line if second == 0 => format!("line {first}"),
            Locator::Line => format!("line {first}, item {}", second + 1),
            Locator::IndexAndLine => format!("line {second}, {name}[{first}]"),
            Locator::IndexAndByte => format!("{name}, index {first}, byte {second}"),
            Locator::Byte => format!("{name}, byte {second}"),
            Locator::Path => name.replacen('*', &first.to_string(), 1).replacen('*', &second.to_string(), 1),
        }
    }
}

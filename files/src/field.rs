//! A field is a set of points that a file gives one meaning, and so one group, encoding and identity rule.

use crate::{Error, Options, role::Role};
use pointgate_core::{Curve, Encoding, Group, Validator};

/// What a point's bytes claim to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub curve: Curve,
    pub group: Group,
    pub encoding: Encoding,
    pub width: usize,
}

impl Kind {
    pub fn new(curve: Curve, group: Group, encoding: Encoding) -> Result<Self, Error> {
        Ok(Self { curve, group, encoding, width: Validator::new(curve, group).encoding(encoding).width()? })
    }

    /// A compressed BLS12-381 point, as all of Ethereum's consensus layer writes them.
    pub fn ethereum(group: Group) -> Result<Self, Error> {
        Self::new(Curve::Bls12_381, group, Encoding::Zcash)
    }

    /// The points of a list, which says nothing about itself. `usual` overrides the curve's default encoding.
    pub fn of_list(options: &Options, usual: Option<Encoding>) -> Result<Self, Error> {
        let curve = options.curve.unwrap_or(Curve::Bls12_381);
        let group = options.group.unwrap_or(Group::G1);
        Self::new(curve, group, options.encoding.or(usual).unwrap_or_else(|| curve.default_encoding(group)))
    }

    /// The flags that say so.
    pub fn flags(self) -> String {
        format!("--curve {} --group {} --encoding {}", self.curve, self.group, self.encoding)
    }

    pub fn validator(self) -> Validator {
        Validator::new(self.curve, self.group).encoding(self.encoding)
    }
}

/// What the identity means in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IdentityRule {
    Legal,
    /// Legal, with a warning.
    Unusual,
    /// Well formed but never made by an honest prover: refused unless the user allows it.
    Dishonest,
    Illegal,
}

impl IdentityRule {
    pub fn allows(self, options: &Options) -> bool {
        match self {
            Self::Legal | Self::Unusual => !options.reject_identity,
            Self::Dishonest => options.allow_identity && !options.reject_identity,
            Self::Illegal => false,
        }
    }
}

/// Two numbers that a field's [`Locator`] turns into a place in the user's file.
pub(crate) type Place = [u64; 2];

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
pub(crate) struct Field {
    pub name: String,
    pub kind: Kind,
    pub identity: IdentityRule,
    pub locator: Locator,
    pub role: Option<Role>,
    /// Whether a point that occurs twice is likely a mistake, as in a list of keys.
    pub distinct: bool,
}

impl Field {
    pub fn new(name: impl Into<String>, kind: Kind, identity: IdentityRule, locator: Locator) -> Self {
        Self { name: name.into(), kind, identity, locator, role: None, distinct: false }
    }

    pub fn with_role(self, role: Option<Role>) -> Self {
        Self { role, ..self }
    }

    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    pub fn locate(&self, [first, second]: Place) -> String {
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

/// What a layout says about one point or run of points, whatever the curve and encoding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub name: &'static str,
    pub group: Group,
    pub identity: IdentityRule,
    pub role: Option<Role>,
}

impl Part {
    pub const fn g1(name: &'static str, identity: IdentityRule) -> Self {
        Self { name, group: Group::G1, identity, role: None }
    }

    pub const fn g2(name: &'static str, identity: IdentityRule) -> Self {
        Self { name, group: Group::G2, identity, role: None }
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// For a run of `count` points.
    pub fn with_count(self, count: u64) -> Self {
        Self { role: self.role.map(|role| role.with_count(count)), ..self }
    }

    pub fn field(self, name: impl Into<String>, kind: Kind, locator: Locator) -> Field {
        Field::new(name, kind, self.identity, locator).with_role(self.role)
    }
}

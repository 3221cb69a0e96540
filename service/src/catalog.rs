//! What is offered on each curve, for `GET /v1/curves`, `ListCurves` and `pointgate curves`.

use pointgate_core::{Curve, Group};
use serde::Serialize;

/// What the service offers.
#[derive(Serialize)]
pub struct Catalog {
    pub curves: Vec<CurveInfo>,
}

/// What is offered on one curve.
#[derive(Serialize)]
pub struct CurveInfo {
    /// The value for `curve`.
    pub name: &'static str,
    pub groups: Vec<GroupInfo>,
    /// The values for `algorithm`; none where the curve has no pairing.
    pub pairing_algorithms: Vec<&'static str>,
}

/// What is offered in one group.
#[derive(Serialize)]
pub struct GroupInfo {
    /// The value for `group`.
    pub name: &'static str,
    pub encodings: Vec<EncodingInfo>,
    /// The encoding of a request that names none.
    pub default_encoding: &'static str,
    /// The values for `method`.
    pub methods: Vec<&'static str>,
}

/// One encoding of a group's elements.
#[derive(Serialize)]
pub struct EncodingInfo {
    /// The value for `encoding`.
    pub name: &'static str,
    /// Bytes in one element.
    pub width: u32,
}

impl Default for Catalog {
    fn default() -> Self {
        Self::new()
    }
}

impl Catalog {
    pub fn new() -> Self {
        Self { curves: Curve::ALL.iter().copied().map(CurveInfo::new).collect() }
    }
}

impl CurveInfo {
    pub fn new(curve: Curve) -> Self {
        Self {
            name: curve.name(),
            groups: curve.groups().iter().map(|&group| GroupInfo::new(curve, group)).collect(),
            pairing_algorithms: curve.pairing_algorithms().iter().map(|algorithm| algorithm.name()).collect(),
        }
    }
}

impl GroupInfo {
    fn new(curve: Curve, group: Group) -> Self {
        let encodings = curve.encodings(group).into_iter().filter_map(|encoding| {
            Some(EncodingInfo { name: encoding.name(), width: curve.width(group, encoding)? as u32 })
        });
        Self {
            name: group.name(),
            encodings: encodings.collect(),
            default_encoding: curve.default_encoding(group).name(),
            methods: curve.methods(group).iter().map(|method| method.name()).collect(),
        }
    }
}

//! What is offered on each curve, for `GET /v1/curves`, `ListCurves` and `pointgate curves`.

use pointgate_core::{Curve, Group};
use serde::Serialize;
use utoipa::ToSchema;

/// What the service offers.
#[derive(Serialize, ToSchema)]
pub(crate) struct Catalog {
    pub(crate) curves: Vec<CurveInfo>,
}

/// What is offered on one curve.
#[derive(Serialize, ToSchema)]
pub(crate) struct CurveInfo {
    /// The value for `curve`.
    pub(crate) name: &'static str,
    pub(crate) groups: Vec<GroupInfo>,
    /// The values for `algorithm`; none where the curve has no pairing.
    pub(crate) pairing_algorithms: Vec<&'static str>,
}

/// What is offered in one group.
#[derive(Serialize, ToSchema)]
pub(crate) struct GroupInfo {
    /// The value for `group`.
    pub(crate) name: &'static str,
    pub(crate) encodings: Vec<EncodingInfo>,
    /// The encoding of a request that names none.
    pub(crate) default_encoding: &'static str,
    /// The values for `method`.
    pub(crate) methods: Vec<&'static str>,
}

/// One encoding of a group's elements.
#[derive(Serialize, ToSchema)]
pub(crate) struct EncodingInfo {
    /// The value for `encoding`.
    pub(crate) name: &'static str,
    /// Bytes in one element.
    pub(crate) width: u32,
}

impl Catalog {
    pub(crate) fn new() -> Self {
        Self { curves: Curve::ALL.iter().copied().map(CurveInfo::new).collect() }
    }
}

impl CurveInfo {
    pub(crate) fn new(curve: Curve) -> Self {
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

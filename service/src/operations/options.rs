//! The options that several operations have, with their numbers in `ValidateRequest`.

use crate::{
    error::{ApiError, Result},
    request::{Field, Kind, Record},
};
use pointgate_core::{Curve, Encoding, Group, Invalid, Options};
use pointgate_proofs::schemes;
use std::fmt::Display;

const CURVE_NAME: Kind = Kind::Name(|| Curve::NAMES.to_vec());
const GROUP_NAME: Kind = Kind::Name(|| Group::ALL.iter().map(|group| group.name()).collect());
pub(super) const ENCODING_NAME: Kind = Kind::Name(|| Encoding::ALL.iter().map(|encoding| encoding.name()).collect());

pub(super) const CURVE: Field =
    Field::new("curve", 1, CURVE_NAME, "Case, `-` and `_` are ignored. `bn128` and `bn256` mean `bn254`.").required();
pub(super) const GROUP: Field =
    Field::new("group", 2, GROUP_NAME, "One of the curve's groups in `/v1/curves`.").required();
pub(super) const ENCODING: Field =
    Field::new("encoding", 3, ENCODING_NAME, "By default, the group's `default_encoding` in `/v1/curves`.");
pub(super) const POINTS: Field = Field::new("points", 4, Kind::List(&Kind::Bytes), "The points.").required();
pub(super) const REJECT_IDENTITY: Field =
    Field::new("reject_identity", 6, Kind::Flag { default: false }, "Whether the identity is invalid.");
pub(crate) const SOUNDNESS_BITS: Field = schemes::SOUNDNESS_BITS.numbered(7);
pub(crate) const IDENTIFY: Field = schemes::IDENTIFY.numbered(9);

pub(super) const G1_GENERATOR: &str =
    "0x97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";

pub(super) fn curve(options: Record<'_>) -> Result<Curve> {
    options.name(CURVE)?.ok_or_else(|| missing(CURVE, Curve::ALL))
}

pub(super) fn group(options: Record<'_>, curve: Curve) -> Result<Group> {
    options.name(GROUP)?.ok_or_else(|| missing(GROUP, curve.groups()))
}

/// Names the default, so that callers who name it and callers who do not share a pool.
pub(super) fn encoding(options: Record<'_>, curve: Curve, group: Group) -> Result<Encoding> {
    Ok(options.name(ENCODING)?.unwrap_or_else(|| curve.default_encoding(group)))
}

/// A floor above the default raises the default.
pub(crate) fn soundness_bits(options: Record<'_>, floor: u32) -> Result<u32> {
    let Some(asked) = options.get(SOUNDNESS_BITS).number() else {
        return Ok(Options::DEFAULT_SOUNDNESS_BITS.max(floor));
    };
    let most = Options::MAX_SOUNDNESS_BITS;
    u32::try_from(asked).ok().filter(|bits| (floor..=most).contains(bits)).ok_or_else(|| {
        let cause = format_args!("{asked} is out of range; accepted: {floor} to {most}");
        ApiError::bad_field(SOUNDNESS_BITS, cause)
    })
}

/// An allowance for what the library decodes and reports for one point.
pub(super) fn memory_per_point(curve: Curve, group: Group, output_width: Option<usize>) -> usize {
    2 * curve.width(group, Encoding::Raw).unwrap_or(0) + 2 * size_of::<Invalid>() + 2 * output_width.unwrap_or(0)
}

fn missing(field: Field, accepted: &[impl Display]) -> ApiError {
    ApiError::bad_field(field, "this field is required").accepting(accepted)
}

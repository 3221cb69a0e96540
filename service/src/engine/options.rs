//! A request's options, as either transport read them.

use crate::error::{ApiError, Result};
use pointgate_core::{Curve, Encoding, Group, Method, PairingAlgorithm};
use std::fmt::Display;

pub(crate) const DEFAULT_SOUNDNESS_BITS: u32 = 128;
pub(crate) const MAX_SOUNDNESS_BITS: u32 = 256;

/// `None` asks for the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) curve: Option<Curve>,
    pub(crate) group: Option<Group>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) output_encoding: Option<Encoding>,
    pub(crate) method: Option<Method>,
    pub(crate) algorithm: Option<PairingAlgorithm>,
    pub(crate) reject_identity: Option<bool>,
    pub(crate) identify: Option<bool>,
    pub(crate) soundness_bits: Option<u64>,
}

impl Options {
    pub(super) fn curve(&self) -> Result<Curve> {
        self.curve.ok_or_else(|| missing("curve", Curve::ALL))
    }

    pub(super) fn group(&self) -> Result<Group> {
        let groups = self.curve()?.groups();
        self.group.ok_or_else(|| missing("group", groups))
    }

    /// A floor above the default raises the default.
    pub(super) fn soundness_bits(&self, floor: u32) -> Result<u32> {
        let Some(asked) = self.soundness_bits else { return Ok(DEFAULT_SOUNDNESS_BITS.max(floor)) };
        u32::try_from(asked).ok().filter(|bits| (floor..=MAX_SOUNDNESS_BITS).contains(bits)).ok_or_else(|| {
            let cause = format_args!("{asked} is out of range; accepted: {floor} to {MAX_SOUNDNESS_BITS}");
            ApiError::bad_field("soundness_bits", cause)
        })
    }
}

fn missing(field: &str, accepted: &[impl Display]) -> ApiError {
    ApiError::bad_field(field, "this field is required").accepting(accepted)
}

/// Reads one of the library's names, and blames `field` if it is unknown.
pub(crate) fn parse_name<T>(field: &str, text: &str) -> Result<T>
where
    T: std::str::FromStr<Err = pointgate_core::Error>,
{
    text.parse().map_err(|error| ApiError::from(error).in_field(field))
}

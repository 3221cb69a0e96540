//! Turns request messages into jobs.
//!
//! Two bytes on the wire can decode to an entry of 64, so the entries are counted and paid for before decoding.

use crate::{
    engine::{ByteList, Equations, Job, Lease, Options, PointInput, check_point_count, parse_name},
    error::{ApiError, ErrorKind, Result},
    settings::Settings,
};
use bytes::Bytes;
use pointgate_proto::v1::{CheckPairingsRequest, ClearCofactorRequest, Equation, ValidateRequest};
use prost::{
    Message,
    encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field},
};
use std::{fmt::Display, str::FromStr};

/// The number of `points` or `equations`, in each of the three requests.
const LIST_FIELD: u32 = 4;
/// The number of `Equation.pairs`.
const PAIRS_FIELD: u32 = 1;

/// A message with no options takes `inherited`, if there are any. Also returns the options that apply.
pub(super) fn validate(
    message: Vec<u8>,
    inherited: Option<Options>,
    lease: &mut Lease,
    settings: &Settings,
) -> Result<(Job, Options)> {
    let held = message.capacity();
    let request: ValidateRequest = decode_points(message, lease, settings)?;
    let own = Options {
        curve: name("curve", &request.curve)?,
        group: name("group", &request.group)?,
        encoding: name("encoding", &request.encoding)?,
        output_encoding: name("output_encoding", &request.output_encoding)?,
        method: name("method", &request.method)?,
        reject_identity: request.reject_identity.then_some(true),
        identify: request.identify,
        soundness_bits: request.soundness_bits.map(u64::from),
        algorithm: None,
    };
    let options = inherited.filter(|_| own == Options::default()).unwrap_or(own);
    Ok((Job::validate(&options, input(&request.points, request.packed, held)?, settings)?, options))
}

pub(super) fn clear_cofactor(message: Vec<u8>, lease: &mut Lease, settings: &Settings) -> Result<Job> {
    let held = message.capacity();
    let request: ClearCofactorRequest = decode_points(message, lease, settings)?;
    let options = Options {
        curve: name("curve", &request.curve)?,
        group: name("group", &request.group)?,
        encoding: name("encoding", &request.encoding)?,
        ..Options::default()
    };
    Job::clear_cofactor(&options, input(&request.points, request.packed, held)?, settings)
}

pub(super) fn check_pairings(message: Vec<u8>, lease: &mut Lease, settings: &Settings) -> Result<Job> {
    let (mut point_count, length) = (0, message.len());
    for_each_entry(&message, LIST_FIELD, |equation| {
        let mut pairs = 0;
        for_each_entry(equation, PAIRS_FIELD, |_| {
            pairs += 1;
            check_point_count("equations", point_count + 2 * pairs, settings)
        })?;
        point_count += (2 * pairs).max(1);
        check_point_count("equations", point_count, settings)
    })?;
    // A growing vector holds at least four entries, so the worst case is many equations of one pair each.
    lease.resize(message.capacity() + length + point_count * 3 * size_of::<Equation>())?;
    let request = CheckPairingsRequest::decode(Bytes::from(message)).map_err(malformed)?;
    let options = Options {
        curve: name("curve", &request.curve)?,
        encoding: name("encoding", &request.encoding)?,
        algorithm: name("algorithm", &request.algorithm)?,
        reject_identity: Some(request.reject_identity),
        identify: request.identify,
        soundness_bits: request.soundness_bits.map(u64::from),
        ..Options::default()
    };
    let mut equations = Equations::with_capacity(length);
    for (index, Equation { pairs, input }) in request.equations.iter().enumerate() {
        if input.is_some() && !pairs.is_empty() {
            return Err(ApiError::bad_field(format_args!("equations[{index}]"), "give `pairs` or `input`, not both"));
        }
        for operand in pairs.iter().flat_map(|pair| [&pair.g1, &pair.g2]).chain(input) {
            equations.operands.push(operand);
        }
        equations.end_equation();
    }
    Job::check_pairings(&options, equations, settings)
}

fn decode_points<M: Message + Default>(message: Vec<u8>, lease: &mut Lease, settings: &Settings) -> Result<M> {
    let (mut count, mut bytes) = (0, 0);
    for_each_entry(&message, LIST_FIELD, |point| {
        count += 1;
        bytes += point.len();
        check_point_count("points", count, settings)
    })?;
    lease.resize(message.capacity() + bytes + count * (size_of::<Bytes>() + size_of::<u32>()))?;
    M::decode(Bytes::from(message)).map_err(malformed)
}

fn input(points: &[Bytes], packed: Bytes, held: usize) -> Result<PointInput> {
    if points.is_empty() {
        return Ok(PointInput::Packed { bytes: packed, held });
    }
    if !packed.is_empty() {
        return Err(ApiError::bad_field("packed", "give `points` or `packed`, not both"));
    }
    let mut list = ByteList::with_capacity(points.len(), points.iter().map(Bytes::len).sum());
    points.iter().for_each(|point| list.push(point));
    Ok(PointInput::List(list))
}

/// Visits the entries of one repeated field, without allocating.
fn for_each_entry(mut message: &[u8], field: u32, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    while !message.is_empty() {
        let (number, wire_type) = decode_key(&mut message).map_err(malformed)?;
        let mut value = message;
        skip_field(wire_type, number, &mut message, DecodeContext::default()).map_err(malformed)?;
        if (number, wire_type) == (field, WireType::LengthDelimited) {
            decode_varint(&mut value).map_err(malformed)?;
            visit(&value[..value.len() - message.len()])?;
        }
    }
    Ok(())
}

fn name<T: FromStr<Err = pointgate_core::Error>>(field: &str, text: &str) -> Result<Option<T>> {
    (!text.is_empty()).then(|| parse_name(field, text)).transpose()
}

fn malformed(error: impl Display) -> ApiError {
    ErrorKind::BadRequest.because(error)
}

//! The one walk over a document. Every value is checked as a point, reported as passed over, or plainly no point.

use super::{
    ethereum,
    names::{self, Meaning, Name, Siblings},
    notation,
    shape::{Holds, Member, Reading, Shape},
};
use crate::{
    Concern, Error,
    error::malformed,
    field::{Locator, PointField, PointKind, Position},
    read::{PROOF_VERIFIES, binary::layouts::PROOF, evidence},
    scan::Scan,
};
use pointgate_core::{Curve, Encoding};
use pointgate_formats::json::{ENVELOPES, Object, Path, Value};
use pointgate_formats::snark::binary::layouts::COMMITMENT_KEYS;

const MAX_PATH_BYTES: usize = 512;
const PLAIN_BYTES: &str = "bit fields, transactions and programs' data, which are no points";
const SIGNATURES_VERIFY: &str = "that the signatures verify; `pointgate verify` does that for deposits";
const PROOFS_MATCH_BLOBS: &str = "that the commitments and proofs match the blobs; `pointgate verify` does that";

pub(super) fn value(value: &Value, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    match value {
        Value::Object(members) if !names::is_point_like(value) => object(members, path, scan),
        Value::Array(elements) if !names::is_point_like(value) => {
            (0..).zip(elements).try_for_each(|(index, element)| self::value(element, &Path::Element(path, index), scan))
        }
        _ if names::is_point_like(value) => {
            pass_over(path, scan)?;
            value.object().map_or(Ok(()), |members| object(members, path, scan))
        }
        _ => Ok(()),
    }
}

fn pass_over(path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    scan.raise(Concern::PassedOver, format!("{} looks like a point or a proof, and was not checked", pattern(path)?.0));
    Ok(())
}

/// Each point's path is written out, so without a limit one long key would cost its length for every value under it.
fn pattern(path: &Path<'_>) -> Result<(String, Position), Error> {
    Some(path.pattern())
        .filter(|(pattern, _)| pattern.len() <= MAX_PATH_BYTES)
        .ok_or_else(|| malformed!("the path of a point is longer than {MAX_PATH_BYTES} bytes"))
}

pub(super) fn object(object: &Object, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<(), Error> {
    let shape = Shape::of(object, path)?;
    let message = if shape.is_none() { ethereum::message(object, path)? } else { None };
    let payloads = ENVELOPES.iter().filter(|key| object.get(key).is_some_and(Value::is_container)).count();
    if payloads + usize::from(shape.is_some() || message.is_some()) > 1 {
        return Err(malformed!("{path} is ambiguous: it has more than one payload"));
    }
    if let Some(shape) = shape {
        let reading = shape.reading(object, path, scan.options)?;
        (shape.describe)(&shape, object, path, scan)?;
        scan.begin_setup(shape.setup)?;
        table(object, path, shape.members, reading, scan)?;
        return scan.end_setup();
    }
    message.inspect(|&message| scan.layout(message));
    let siblings = Siblings::of(object);
    let among_points =
        message.is_some() || object.has("withdrawal_credentials") || names::holds_named_point(object, siblings);
    object.iter().try_for_each(|(key, value)| member(siblings, key, value, path, among_points, scan))
}

/// An object whose members a table lists. Any others are walked like those of every object.
fn table(
    object: &Object,
    path: &Path<'_>,
    members: &[Member],
    reading: Reading,
    scan: &mut Scan<'_>,
) -> Result<(), Error> {
    members
        .iter()
        .filter(|member| member.required)
        .try_for_each(|member| path.required(object, member.key).map(drop))?;
    let siblings = Siblings::of(object);
    let place = |key| members.iter().position(|member| member.key.eq_ignore_ascii_case(key));
    let mut entries = Vec::from_iter(object.iter().map(|(key, value)| (place(key), key, value)));
    // The two points of a commitment key are told apart by their order alone.
    if matches!(members, [Member { holds: Holds::One(first), .. }, ..] if first.name == COMMITMENT_KEYS.name) {
        entries.sort_by_key(|(place, ..)| *place);
    }
    for (place, key, value) in entries {
        match place.map(|place| &members[place]) {
            None | Some(Member { holds: Holds::Scalars, .. }) => member(siblings, key, value, path, false, scan)?,
            Some(member) => listed(member, value, &Path::Member(path, key), reading, scan)?,
        }
    }
    Ok(())
}

fn listed(member: &Member, value: &Value, path: &Path<'_>, reading: Reading, scan: &mut Scan<'_>) -> Result<(), Error> {
    match (member.holds, value) {
        (Holds::Other(what), _) => {
            scan.not_checked(what);
            Ok(())
        }
        (Holds::Nested(members), Value::Object(object)) => table(object, path, members, reading, scan),
        (Holds::Nested(_), Value::Null) if !member.required => Ok(()),
        (Holds::Nested(_), Value::Array(elements)) if !member.required => (0..)
            .zip(elements)
            .try_for_each(|(index, element)| listed(member, element, &Path::Element(path, index), reading, scan)),
        (Holds::Nested(_), _) => Err(malformed!("{path} is not an object")),
        (holds, _) => {
            let (part, points) = member.points(value).ok_or_else(|| malformed!("{path} is not an array"))?;
            let part = part.with_count(points.len() as u64);
            let kind = reading.kind(part.group)?;
            let is_array = !matches!(holds, Holds::One(_)) && matches!(value, Value::Array(_));
            for (index, point) in (0..).zip(points) {
                if !(matches!(holds, Holds::WithGaps(_)) && point.is_gap()) {
                    let (pattern, place) = pattern(&if is_array { Path::Element(path, index) } else { *path })?;
                    let field = scan.field(PointField::of(part, pattern, kind, Locator::Path))?;
                    scan.converted(field, place, reading.notation.bytes(point, kind.group, kind.width))?;
                }
            }
            Ok(())
        }
    }
}

/// A member that no table lists: its name and width decide.
fn member(
    siblings: Siblings,
    key: &str,
    value: &Value,
    parent: &Path<'_>,
    among_points: bool,
    scan: &mut Scan<'_>,
) -> Result<(), Error> {
    let path = &Path::Member(parent, key);
    if names::is_hex_point(key) {
        pass_over(path, scan)?;
    }
    if names::holds_plain_bytes(key, value) {
        scan.not_checked(PLAIN_BYTES);
        return Ok(());
    }
    if names::holds_inputs(key, value) || wrapped_proof(key, value, path, scan)? {
        return Ok(());
    }
    match (Name::of(key, siblings), value) {
        (Some(name), Value::Array(elements))
            if name.takes_array(elements, among_points) && !names::is_point_like(value) =>
        {
            (0..)
                .zip(elements)
                .try_for_each(|(index, element)| named(name, element, &Path::Element(path, index), among_points, scan))
        }
        (Some(name), _) => named(name, value, path, among_points, scan),
        (None, _) => self::value(value, path, scan),
    }
}

fn named(name: Name, value: &Value, path: &Path<'_>, among_points: bool, scan: &mut Scan<'_>) -> Result<(), Error> {
    if name.allows_null && matches!(value, Value::Null) {
        return Ok(());
    }
    let Some(group) = name.group_of(value, among_points) else {
        if name.expects_point_in(value) {
            pass_over(path, scan)?;
        }
        return match value {
            Value::Array(elements) if !names::is_point_like(value) => (0..)
                .zip(elements)
                .try_for_each(|(index, element)| named(name, element, &Path::Element(path, index), false, scan)),
            _ => self::value(value, path, scan),
        };
    };
    scan.not_checked(match name.meaning {
        Meaning::Key => "whose keys these are, and that their owners hold the secrets",
        Meaning::Signature => SIGNATURES_VERIFY,
        Meaning::Opening => PROOFS_MATCH_BLOBS,
    });
    let (pattern, place) = pattern(path)?;
    // A sync committee is drawn with replacement, and one key signs many messages.
    let distinct = name.is_distinct && !pattern.contains("committee") && !pattern.contains("message");
    let field = PointField::new(pattern, PointKind::ethereum(group)?, name.identity, Locator::Path).distinct(distinct);
    let field = scan.field(field)?;
    scan.converted(field, place, notation::hex(value))
}

/// A Groth16 proof on bn254 as the EVM takes it, alone or after a selector of four bytes. Gives whether it is one.
fn wrapped_proof(key: &str, value: &Value, path: &Path<'_>, scan: &mut Scan<'_>) -> Result<bool, Error> {
    const PROOF_BYTES: usize = 256;
    const SELECTOR_BYTES: usize = 4;
    if value.text().is_none_or(|text| text.len() < 2 * PROOF_BYTES) || !names::may_wrap_proof(key) {
        return Ok(false);
    }
    let bytes = notation::hex(value).unwrap_or_default();
    let mut points = Vec::new();
    if let Some(start @ (0 | SELECTOR_BYTES)) = bytes.len().checked_sub(PROOF_BYTES) {
        let mut rest = &bytes[start..];
        for part in PROOF {
            let kind = PointKind::new(Curve::Bn254, part.group, Encoding::Evm)?;
            points.extend(rest.split_off(..kind.width).map(|point| (part, kind, point)));
        }
    }
    if !points.iter().any(|&(_, kind, point)| evidence::is_member(kind, point)) {
        pass_over(path, scan)?;
        return Ok(true);
    }
    scan.layout("EVM Groth16 proof in JSON");
    scan.not_checked(PROOF_VERIFIES);
    let (pattern, place) = pattern(path)?;
    for (part, kind, point) in points {
        let field = scan.field(PointField::of(part, format!("{pattern}, {}", part.name), kind, Locator::Path))?;
        scan.bytes(field, place, point)?;
    }
    Ok(true)
}

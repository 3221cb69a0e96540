//! Likely causes of a refused point. A hint never changes a verdict.

use crate::backend::Cpu;
use crate::curve::record::Format;
use crate::encoding::{EncodedList, Layout, Status};
use crate::points::Context;
use crate::{Curve, Encoding, Group, Reason};

/// Whether `bytes` are a member other than the identity when read with `layout`.
fn is_member(curve: Curve, group: Group, layout: &Layout, bytes: &[u8]) -> bool {
    if bytes.len() != layout.width() {
        return false;
    }
    let decoder = Context::of(curve, Cpu::scalar()).decoder(group);
    let (chunk, status) = decoder.decode(layout, EncodedList { count: 1, bytes: &|_| bytes });
    status == [Status::OnCurve] && chunk.test(decoder.profile().fastest_exact(), &[0]) == [true]
}

pub(super) fn hint(curve: Curve, group: Group, encoding: Encoding, bytes: &[u8], reason: Reason) -> Option<String> {
    let own = curve
        .layout(group, Some(encoding), "encoding")
        .ok()
        .filter(|_| reason < Reason::Identity && reason != Reason::BadHex)?;
    if bytes.len() == own.width() && bytes.iter().all(|byte| *byte == 0) {
        return Some(match group {
            Group::Gt => "zero is not the identity of gt, which is the field element 1".to_owned(),
            _ => format!("zeros are not the identity in {encoding}, which is {}", abbreviated(&own.infinity())),
        });
    }
    if group == Group::G2 && is_member(curve, group, &own.swapped(), bytes) {
        return Some(format!("the coefficients of each coordinate are in the opposite order to that of {encoding}"));
    }
    let mut tried = vec![own];
    for other_group in curve.groups().iter().copied() {
        for other in curve.encodings(other_group) {
            let Some(layout) = Layout::new(curve, other_group, other).filter(|layout| !tried.contains(layout)) else {
                continue;
            };
            if is_member(curve, other_group, &layout, bytes) {
                return Some(format!("these bytes are a valid {other_group} element in the encoding {other}"));
            }
            tried.push(layout);
        }
    }
    let generic_arkworks = curve.record().encodings.further.contains(&(encoding, Format::Arkworks)) && !own.compressed;
    match reason {
        Reason::BadFlags if curve.record().edwards.is_some() => {
            Some("x is 0, so its sign bit must be clear".to_owned())
        }
        Reason::BadLength => Some(format!("{encoding} takes {} bytes for {group}, not {}", own.width(), bytes.len())),
        Reason::BadInfinity if generic_arkworks && is_early_arkworks_identity(bytes) => {
            Some("early arkworks releases wrote the identity with y = 1; write it with y = 0".to_owned())
        }
        Reason::BadFlags if generic_arkworks => {
            Some("arkworks sets the top bit of the last byte when y is large, on uncompressed points too".to_owned())
        }
        _ => None,
    }
}

/// Whether x = 0 and y = 1, little-endian, beside the flags in the last byte.
fn is_early_arkworks_identity(bytes: &[u8]) -> bool {
    let without_flags = bytes.split_last().map_or(bytes, |(_, rest)| rest);
    without_flags.iter().enumerate().all(|(index, &byte)| byte == u8::from(index == bytes.len() / 2))
}

/// An identity's bytes, of which at most one is other than zero.
fn abbreviated(bytes: &[u8]) -> String {
    let [first, middle @ .., last] = bytes else { return "the single byte 00, in a list of points".to_owned() };
    match middle.iter().position(|byte| *byte != 0) {
        Some(place) => format!("{} zero bytes, {:02x}, {} zero bytes", place + 1, middle[place], middle.len() - place),
        None => format!("{first:02x}, {} zero bytes, {last:02x}", middle.len()),
    }
}

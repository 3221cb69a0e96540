//! Writes outcomes as response messages.
//!
//! Protobuf messages laid end to end decode as one, with their lists joined. So the long lists are written a few
//! entries at a time, and never exist whole as values.

use super::framing::Framed;
use crate::{
    catalog::Catalog,
    engine::{Finding, Outcome},
    error::Result,
};
use bytes::Bytes;
use pointgate_proto::v1::{
    CheckPairingsResponse, ClearCofactorResponse, CurveInfo, EncodingInfo, GroupInfo, Invalid, ListCurvesResponse,
    ValidateResponse,
};
use prost::Message;

const ENTRIES_AT_A_TIME: usize = 1024;

pub(super) fn validate(outcome: &Outcome, first_index: u64) -> Result<Vec<u8>> {
    let mut message = Framed::with_capacity(outcome.rendered_size());
    message.append(&ValidateResponse {
        valid: outcome.is_valid(),
        count: outcome.count as u64,
        invalid_count: outcome.invalid_count(),
        identity_count: outcome.identity_count(),
        soundness_bits: outcome.soundness_bits,
        method: outcome.method.name().into(),
        first_index,
        ..Default::default()
    })?;
    append_list(&mut message, entries(outcome, first_index), |invalid| ValidateResponse {
        invalid,
        ..Default::default()
    })?;
    append_list(&mut message, points(outcome), |points| ValidateResponse { points, ..Default::default() })?;
    message.finish()
}

pub(super) fn check_pairings(outcome: &Outcome) -> Result<Vec<u8>> {
    let mut message = Framed::with_capacity(outcome.rendered_size());
    message.append(&CheckPairingsResponse {
        valid: outcome.is_valid(),
        count: outcome.count as u64,
        invalid_count: outcome.invalid_count(),
        identity_count: outcome.identity_count(),
        soundness_bits: outcome.soundness_bits,
        method: outcome.method.name().into(),
        invalid: Vec::new(),
    })?;
    append_list(&mut message, entries(outcome, 0), |invalid| CheckPairingsResponse { invalid, ..Default::default() })?;
    message.finish()
}

pub(super) fn clear_cofactor(outcome: &Outcome) -> Result<Vec<u8>> {
    let mut message = Framed::with_capacity(outcome.rendered_size());
    append_list(&mut message, points(outcome), |points| ClearCofactorResponse { points, invalid: Vec::new() })?;
    append_list(&mut message, entries(outcome, 0), |invalid| ClearCofactorResponse { invalid, points: Vec::new() })?;
    message.finish()
}

pub(super) fn list_curves() -> Result<Vec<u8>> {
    let strings = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    let curves = Catalog::new().curves.into_iter().map(|curve| {
        let groups = curve.groups.into_iter().map(|group| {
            let encodings = group.encodings.iter().map(|it| EncodingInfo { name: it.name.into(), width: it.width });
            GroupInfo {
                name: group.name.into(),
                encodings: encodings.collect(),
                default_encoding: group.default_encoding.into(),
                methods: strings(group.methods),
            }
        });
        CurveInfo {
            name: curve.name.into(),
            groups: groups.collect(),
            pairing_algorithms: strings(curve.pairing_algorithms),
        }
    });
    let mut message = Framed::with_capacity(0);
    message.append(&ListCurvesResponse { curves: curves.collect() })?;
    message.finish()
}

fn entries(outcome: &Outcome, first_index: u64) -> impl Iterator<Item = Invalid> {
    outcome.invalid().map(move |(&Finding { index, reason, place }, hint)| Invalid {
        index: first_index + u64::from(index),
        reason: reason.name().into(),
        hint: hint.unwrap_or_default().into(),
        pair: place.map(|(pair, _)| pair.into()),
        group: place.map_or("", |(_, group)| group.name()).into(),
    })
}

fn points(outcome: &Outcome) -> impl Iterator<Item = Bytes> {
    outcome.points().map(Bytes::copy_from_slice)
}

fn append_list<T, M: Message>(
    message: &mut Framed,
    entries: impl Iterator<Item = T>,
    holding: impl Fn(Vec<T>) -> M,
) -> Result<()> {
    let mut entries = entries.peekable();
    while entries.peek().is_some() {
        message.append(&holding(entries.by_ref().take(ENTRIES_AT_A_TIME).collect()))?;
    }
    Ok(())
}

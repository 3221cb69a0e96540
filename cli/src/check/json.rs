//! The report for programs: the REST answer, and what a file adds to it.

use super::CheckedFile;
use crate::terminal::write_json;
use pointgate_files::{FieldSummary, FileReport, Outcome, Relation, Standing};
use pointgate_service::answer::{InvalidEntry, Verdict};
use serde::{Serialize, Serializer};
use std::{
    collections::BTreeMap,
    io::{self, Write},
};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verdict: Verdict,
    /// Takes the place of the verdict's own list, so that a long one is never held as text.
    #[serde(serialize_with = "invalid_entries")]
    invalid: &'a FileReport,
    /// How many points are invalid for each reason, listed or not.
    reasons: BTreeMap<&'static str, u64>,
    file: &'a str,
    format: &'static str,
    layout: &'a str,
    sha256: String,
    /// Present only if it is not the file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_sha256: Option<String>,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mainnet_setup: Option<bool>,
    fields: Vec<FieldEntry<'a>>,
    relations: Vec<RelationEntry<'a>>,
    faults: Vec<Remark<'a>>,
    warnings: Vec<Remark<'a>>,
    not_checked: &'a [String],
    /// Why there is no verdict, if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Remark<'a> {
    code: &'static str,
    detail: &'a str,
}

#[derive(Serialize)]
struct FieldEntry<'a> {
    name: &'a str,
    curve: &'static str,
    group: &'static str,
    encoding: &'static str,
    count: u64,
    invalid_count: u64,
    identity_count: u64,
    identity_allowed: bool,
}

#[derive(Serialize)]
struct RelationEntry<'a> {
    name: &'static str,
    statement: &'static str,
    /// Null if it was not checked.
    holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    soundness_bits: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_checked_because: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a str>,
}

pub(super) fn write(out: &mut impl Write, checked: &CheckedFile) -> io::Result<()> {
    let report = &checked.report;
    let answer = Answer {
        verdict: Verdict {
            valid: checked.standing() == Standing::Valid,
            count: report.count,
            invalid_count: Some(report.invalid_count),
            identity_count: Some(report.identity_count),
            soundness_bits: report.soundness_bits,
            method: report.method.name().into(),
            ..Verdict::default()
        },
        invalid: report,
        reasons: report.reasons.iter().map(|&(reason, count)| (reason.name(), count)).collect(),
        file: &checked.name,
        format: report.format.name(),
        layout: &report.layout,
        sha256: const_hex::encode(report.sha256),
        expected_sha256: checked.missed_sha256.map(const_hex::encode),
        bytes: report.bytes,
        mainnet_setup: report.mainnet_setup,
        fields: report.fields.iter().map(field_entry).collect(),
        relations: report.relations.iter().map(relation_entry).collect(),
        faults: report.faults.iter().map(|(concern, detail)| Remark { code: concern.name(), detail }).collect(),
        warnings: report
            .warnings
            .iter()
            .map(|warning| Remark { code: warning.code, detail: &warning.detail })
            .collect(),
        not_checked: &report.not_checked,
        error: checked.refusal().filter(|_| checked.standing() == Standing::Incomplete),
    };
    write_json(out, &answer)
}

fn invalid_entries<S: Serializer>(report: &FileReport, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.invalid().map(|point| InvalidEntry {
        index: point.index,
        reason: point.reason.name().into(),
        hint: point.hint.map(String::from),
        location: Some(point.location),
        ..InvalidEntry::default()
    }))
}

fn field_entry(field: &FieldSummary) -> FieldEntry<'_> {
    FieldEntry {
        name: &field.name,
        curve: field.curve.name(),
        group: field.group.name(),
        encoding: field.encoding.name(),
        count: field.count,
        invalid_count: field.invalid_count,
        identity_count: field.identity_count,
        identity_allowed: field.identity_allowed,
    }
}

fn relation_entry(relation: &Relation) -> RelationEntry<'_> {
    let (holds, soundness_bits, not_checked_because) = match relation.outcome {
        Outcome::Holds { soundness_bits } => (Some(true), Some(soundness_bits), None),
        Outcome::Broken => (Some(false), None, None),
        Outcome::NotChecked(cause) => (None, None, Some(cause)),
    };
    RelationEntry {
        name: relation.name,
        statement: relation.statement,
        holds,
        soundness_bits,
        not_checked_because,
        location: relation.location.as_deref(),
    }
}

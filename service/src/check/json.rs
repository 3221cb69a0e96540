//! The report for programs: the REST answer, and what a file adds to it.

use crate::answer::{InvalidEntry, Verdict};
use pointgate_files::{FieldSummary, FileReport, Outcome, Relation};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verdict: Verdict,
    /// Takes the place of the verdict's own list, so that a long one is never held as text.
    #[serde(serialize_with = "invalid_entries")]
    invalid: &'a FileReport,
    format: &'static str,
    layout: &'a str,
    sha256: String,
    bytes: u64,
    fields: Vec<FieldEntry<'a>>,
    relations: Vec<RelationEntry>,
    warnings: &'a [String],
    not_checked: &'a [String],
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
struct RelationEntry {
    name: &'static str,
    statement: &'static str,
    /// Null if it was not checked.
    holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    soundness_bits: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_checked_because: Option<&'static str>,
}

pub(super) fn write(out: &mut impl Write, report: &FileReport) -> io::Result<()> {
    let answer = Answer {
        verdict: Verdict {
            valid: report.is_valid(),
            count: report.count,
            invalid_count: Some(report.invalid_count),
            identity_count: Some(report.identity_count),
            soundness_bits: report.soundness_bits,
            method: report.method.name().into(),
            ..Verdict::default()
        },
        invalid: report,
        format: report.format.name(),
        layout: &report.layout,
        sha256: const_hex::encode(report.sha256),
        bytes: report.bytes,
        fields: report.fields.iter().map(field_entry).collect(),
        relations: report.relations.iter().map(relation_entry).collect(),
        warnings: &report.warnings,
        not_checked: &report.not_checked,
    };
    serde_json::to_writer(&mut *out, &answer)?;
    writeln!(out)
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

fn relation_entry(relation: &Relation) -> RelationEntry {
    let (holds, soundness_bits, not_checked_because) = match relation.outcome {
        Outcome::Holds { soundness_bits } => (Some(true), Some(soundness_bits), None),
        Outcome::Broken => (Some(false), None, None),
        Outcome::NotChecked(cause) => (None, None, Some(cause)),
    };
    RelationEntry { name: relation.name, statement: relation.statement, holds, soundness_bits, not_checked_because }
}

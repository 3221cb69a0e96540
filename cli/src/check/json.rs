//! The report for programs: the REST answer, and what a file adds to it.

use super::CheckedFile;
use crate::terminal::write_json;
use pointgate_files::{FieldSummary, FileReport, Outcome, Relation, Standing};
use pointgate_service::answer::{InvalidEntry, Verdict};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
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
    fields: Vec<Value>,
    relations: Vec<Value>,
    faults: Vec<Value>,
    warnings: Vec<Value>,
    not_checked: &'a [String],
    /// Why there is no verdict, if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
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
        faults: report.faults.iter().map(|(code, detail)| json!({"code": code.name(), "detail": detail})).collect(),
        warnings: report.warnings.iter().map(|it| json!({"code": it.code, "detail": it.detail})).collect(),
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

fn field_entry(
    FieldSummary { name, kind, count, invalid_count, identity_count, identity_allowed }: &FieldSummary,
) -> Value {
    json!({
        "name": name, "curve": kind.curve.name(), "group": kind.group.name(), "encoding": kind.encoding.name(),
        "count": count, "invalid_count": invalid_count,
        "identity_count": identity_count, "identity_allowed": identity_allowed,
    })
}

fn relation_entry(relation: &Relation) -> Value {
    let mut entry = match (relation.outcome, &relation.location) {
        (Outcome::Holds { soundness_bits }, _) => json!({"holds": true, "soundness_bits": soundness_bits}),
        (Outcome::Broken, Some(location)) => json!({"holds": false, "location": location}),
        (Outcome::Broken, None) => json!({"holds": false}),
        (Outcome::NotChecked(cause), _) => json!({"holds": null, "not_checked_because": cause}),
    };
    (entry["name"], entry["statement"]) = (relation.name.into(), relation.statement.into());
    entry
}

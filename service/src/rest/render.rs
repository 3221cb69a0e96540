//! Writes an outcome as JSON. The long lists are written entry by entry, and never exist as values.

use crate::{
    answer::{InvalidEntry, Verdict, Verification, Warning},
    engine::Outcome,
    error::{ErrorKind, Result},
};
use serde::{Serialize, Serializer};

/// The images of points under cofactor clearing.
#[derive(Serialize)]
struct Cleared<'a> {
    /// The image of each point in hex, and null for an invalid one.
    points: Points<'a>,
    /// The inputs that are not points of the curve, in index order.
    invalid: Entries<'a>,
}

#[derive(Serialize)]
struct WithLists<'a, Head> {
    #[serde(flatten)]
    head: Head,
    #[serde(skip_serializing_if = "Option::is_none")]
    invalid: Option<Entries<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Points<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Results<'a>>,
}

struct Entries<'a>(&'a Outcome);
struct Points<'a>(&'a Outcome);
struct Results<'a>(&'a Outcome);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.invalid().map(|(finding, hint)| InvalidEntry {
            index: finding.index.into(),
            reason: finding.reason.name().into(),
            pair: finding.site.operand().map(|(pair, _)| pair.into()),
            group: finding.site.operand().map(|(_, group)| group.name().into()),
            field: finding.site.field().map(String::from),
            hint: hint.map(String::from),
            ..InvalidEntry::default()
        }))
    }
}

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.0.points().map(|point| (!point.is_empty()).then(|| const_hex::encode_prefixed(point))))
    }
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.results())
    }
}

/// A verdict without its lists.
pub(crate) fn verdict_head(outcome: &Outcome) -> Verdict {
    Verdict {
        valid: outcome.is_valid(),
        count: outcome.count as u64,
        invalid_count: outcome.invalid_count(),
        identity_count: outcome.identity_count(),
        soundness_bits: outcome.soundness_bits,
        method: outcome.method_name().into(),
        ..Verdict::default()
    }
}

pub(crate) fn verdict(head: Verdict, outcome: &Outcome) -> Result<Vec<u8>> {
    let invalid = head.invalid_count.map(|_| Entries(outcome));
    write(&WithLists { head, invalid, points: outcome.has_points().then_some(Points(outcome)), results: None }, outcome)
}

pub(crate) fn verification(outcome: &Outcome) -> Result<Vec<u8>> {
    let warnings = outcome.warnings().map(|it| Warning { code: it.code.into(), detail: it.detail.clone() });
    let head = Verification {
        valid: outcome.is_valid(),
        count: outcome.count as u64,
        invalid_count: outcome.invalid_count(),
        soundness_bits: outcome.soundness_bits,
        warnings: warnings.collect(),
        ..Verification::default()
    };
    let invalid = head.invalid_count.map(|_| Entries(outcome));
    let results = outcome.results().next().map(|_| Results(outcome));
    write(&WithLists { head, invalid, points: None, results }, outcome)
}

pub(crate) fn cleared(outcome: &Outcome) -> Result<Vec<u8>> {
    write(&Cleared { points: Points(outcome), invalid: Entries(outcome) }, outcome)
}

fn write(answer: &impl Serialize, outcome: &Outcome) -> Result<Vec<u8>> {
    let mut json = Vec::with_capacity(outcome.rendered_size());
    serde_json::to_writer(&mut json, answer).map_err(|error| ErrorKind::Internal.because(error))?;
    json.push(b'\n');
    Ok(json)
}

//! What was found in one file, for people and for programs.

use crate::{
    terminal::{INVALID, NO_VERDICT, Painter, VALID, write_json},
    text::{counted, printable},
};
use pointgate_core::{Invalid, Reason};
use pointgate_files::verify::{Located, VerifiedFile};
use pointgate_proofs::request::{Datum, Member};
use pointgate_service::answer::{InvalidEntry, Verification, Warning};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    io::{self, Write},
};

pub(super) struct Findings {
    pub name: String,
    pub sha256: String,
    pub bytes: u64,
    pub soundness_bits: u32,
    pub has_denied_warning: bool,
    pub verified: VerifiedFile,
}

/// The REST answer, and what a file adds to it.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verification: Verification,
    /// Those of the REST answer, without a copy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    results: Vec<Option<&'a Datum<'static>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statements: Vec<Statement<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    file: &'a str,
    layout: &'a str,
    sha256: &'a str,
    bytes: u64,
    checked: &'a [String],
    not_checked: &'a [String],
}

#[derive(Serialize)]
struct Statement<'a> {
    index: usize,
    location: &'a str,
    #[serde(flatten)]
    proved: BTreeMap<&'a str, &'a Datum<'static>>,
}

impl Findings {
    pub fn exit_code(&self) -> u8 {
        if self.verified.unsupported().next().is_some() {
            NO_VERDICT
        } else if self.has_denied_warning || !self.verified.invalid.is_empty() {
            INVALID
        } else {
            VALID
        }
    }

    /// Names the first item that was not understood.
    pub fn why_no_verdict(&self) -> Option<String> {
        self.verified.unsupported().next().map(|entry| format!("cannot verify {}: {}", self.name, in_words(entry)))
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let VerifiedFile { count, invalid, warnings, statements, results: computed, .. } = &self.verified;
        let entry = |Located { index, location, value }: &Located<Invalid>| InvalidEntry {
            index: *index as u64,
            reason: value.reason.name().into(),
            field: value.field.clone(),
            hint: value.hint.clone(),
            location: Some(location.clone()),
            ..InvalidEntry::default()
        };
        let warnings =
            warnings.iter().map(|warning| Warning { code: warning.code.into(), detail: warning.detail.clone() });
        let mut results = vec![None; if computed.is_empty() { 0 } else { *count }];
        computed.iter().for_each(|result| results[result.index] = Some(&result.value));
        let statements = statements.iter().map(|Located { index, location, value }| Statement {
            index: *index,
            location,
            proved: [(value.name, &value.value)].into(),
        });
        let answer = Answer {
            verification: Verification {
                valid: self.exit_code() == VALID,
                count: *count as u64,
                invalid_count: Some(invalid.len() as u64),
                soundness_bits: self.soundness_bits,
                invalid: Some(invalid.iter().map(entry).collect()),
                warnings: warnings.collect(),
                results: Vec::new(),
            },
            results,
            statements: statements.collect(),
            error: self.why_no_verdict(),
            file: &self.name,
            layout: &self.verified.layout,
            sha256: &self.sha256,
            bytes: self.bytes,
            checked: &self.verified.checked,
            not_checked: &self.verified.not_checked,
        };
        write_json(out, &answer)
    }

    /// The verdict comes last, where a long list of items leaves it in view.
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let VerifiedFile { layout, checked, not_checked, invalid, warnings, statements, results, .. } = &self.verified;
        let painter = Painter::for_stdout();
        let mut row = |label: &str, text: &str| painter.row(out, label, printable(text));
        row("File", &format!("{}, {}", self.name, counted(self.bytes, "byte")))?;
        row("SHA-256", &self.sha256)?;
        row("Layout", layout)?;
        checked.iter().try_for_each(|what| row("Checked", what))?;
        row("Error", &format!("at most 2^-{}", self.soundness_bits))?;
        not_checked.iter().try_for_each(|what| row("Not checked", what))?;
        for Located { location, value, .. } in statements {
            row("Proved", &format!("{location}: {}", member_in_words(value)))?;
        }
        for Located { location, value, .. } in results {
            let Datum::Object(members) = value else { continue };
            // A key is for programs, and would fill the line.
            let shown = members.iter().filter(|member| member.value != Datum::Absent && member.name != "public_key");
            let shown = Vec::from_iter(shown.map(member_in_words));
            if !shown.is_empty() {
                row("Valid", &format!("{location}: {}", shown.join(", ")))?;
            }
        }
        warnings.iter().try_for_each(|warning| row("Warning", &format!("{}: {}", warning.code, warning.detail)))?;
        for entry in invalid {
            row(if entry.value.reason == Reason::Unsupported { "NO VERDICT" } else { "INVALID" }, &in_words(entry))?;
        }
        painter.verdict(out, self.exit_code() == VALID, self.verdict())
    }

    fn verdict(&self) -> String {
        let VerifiedFile { noun, count, invalid, warnings, .. } = &self.verified;
        let unsupported = self.verified.unsupported().count();
        let mut parts = vec![counted((count - invalid.len()) as u64, &format!("valid {noun}"))];
        let others = [
            (invalid.len() - unsupported, format!("invalid {noun}")),
            (unsupported, format!("unsupported {noun}")),
            (warnings.len(), "warning".into()),
        ];
        parts.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count as u64, noun)));
        format!("{}: {}", if self.exit_code() == VALID { "OK" } else { "FAILED" }, parts.join(", "))
    }
}

fn in_words(Located { location, value, .. }: &Located<Invalid>) -> String {
    let field = value.field.as_ref().map(|field| format!(", {field}")).unwrap_or_default();
    let hint = value.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
    format!("{location}{field}: {}{hint}", value.reason)
}

fn member_in_words(member: &Member<'_>) -> String {
    format!("{} {}", member.name, serde_json::to_string(&member.value).unwrap_or_default().replace('"', ""))
}

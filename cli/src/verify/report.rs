//! What was found in one file, for people and for programs.

use super::{document::Document, judge::Verdicts};
use crate::{
    terminal::{Painter, write_json},
    text::{counted, printable},
};
use pointgate_service::answer::Verification;
use serde::Serialize;
use std::io::{self, Write};

pub(super) struct Findings {
    pub layout: String,
    /// What one item is called.
    pub noun: &'static str,
    /// What a valid verdict means.
    pub checked: Vec<String>,
    /// What it leaves to the caller.
    pub not_checked: Vec<String>,
    pub verdicts: Verdicts,
}

/// The REST answer, and what a file adds to it.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verification: Verification,
    file: &'a str,
    layout: &'a str,
    sha256: String,
    bytes: u64,
    checked: &'a [String],
    not_checked: &'a [String],
}

impl Findings {
    pub fn is_valid(&self) -> bool {
        let Verdicts { invalid, warnings, denies_warnings, .. } = &self.verdicts;
        invalid.is_empty() && (warnings.is_empty() || !denies_warnings)
    }

    pub fn write_json(&self, out: &mut impl Write, document: &Document) -> io::Result<()> {
        let Verdicts { count, soundness_bits, ref invalid, ref warnings, .. } = self.verdicts;
        let answer = Answer {
            verification: Verification {
                valid: self.is_valid(),
                count,
                invalid_count: Some(invalid.len() as u64),
                soundness_bits,
                invalid: Some(invalid.clone()),
                warnings: warnings.clone(),
                results: Vec::new(),
            },
            file: &document.name,
            layout: &self.layout,
            sha256: sha256(document),
            bytes: document.contents.stored_length,
            checked: &self.checked,
            not_checked: &self.not_checked,
        };
        write_json(out, &answer)
    }

    /// The verdict comes last, where a long list of bad items leaves it in view.
    pub fn write_text(&self, out: &mut impl Write, document: &Document) -> io::Result<()> {
        let Verdicts { soundness_bits, invalid, warnings, .. } = &self.verdicts;
        let painter = Painter::for_stdout();
        let mut row = |label: &str, text: &str| painter.row(out, label, printable(text));
        row("File", &format!("{}, {}", document.name, counted(document.contents.stored_length, "byte")))?;
        row("SHA-256", &sha256(document))?;
        row("Layout", &self.layout)?;
        self.checked.iter().try_for_each(|what| row("Checked", what))?;
        row("Error", &format!("at most 2^-{soundness_bits}"))?;
        self.not_checked.iter().try_for_each(|what| row("Not checked", what))?;
        warnings.iter().try_for_each(|warning| row("Warning", &warning.detail))?;
        for entry in invalid {
            let place: Vec<_> = entry.location.iter().chain(&entry.field).map(String::as_str).collect();
            row("INVALID", &format!("{}: {}", place.join(", "), entry.reason))?;
        }
        painter.verdict(out, self.is_valid(), self.verdict())
    }

    fn verdict(&self) -> String {
        let Verdicts { count, invalid, warnings, .. } = &self.verdicts;
        let word = if self.is_valid() { "OK" } else { "FAILED" };
        let mut parts = vec![counted(count - invalid.len() as u64, &format!("valid {}", self.noun))];
        if !invalid.is_empty() {
            parts.push(counted(invalid.len() as u64, &format!("invalid {}", self.noun)));
        }
        if !warnings.is_empty() {
            parts.push(counted(warnings.len() as u64, "warning"));
        }
        format!("{word}: {}", parts.join(", "))
    }
}

fn sha256(document: &Document) -> String {
    const_hex::encode(document.contents.sha256)
}

//! The report for people. The verdict comes last, where a long list of bad points leaves it in view.

use super::CheckedFile;
use crate::{terminal::Painter, text::counted};
use indicatif::HumanCount;
use pointgate_files::{FileReport, Outcome, Standing};
use std::{
    fmt::Arguments,
    io::{self, Write},
};

type Row<'a> = &'a mut dyn FnMut(&str, Arguments<'_>) -> io::Result<()>;

pub(super) fn write(out: &mut impl Write, checked: &CheckedFile) -> io::Result<()> {
    let painter = Painter::for_stdout();
    let report = &checked.report;
    let row: Row<'_> = &mut |label, text| painter.row(out, label, text);
    row("File", format_args!("{}, {}", checked.name, counted(report.bytes, "byte")))?;
    row("SHA-256", format_args!("{}", const_hex::encode(report.sha256)))?;
    row("Layout", format_args!("{}", report.layout))?;
    if let Some(is_mainnet) = report.mainnet_setup {
        row("Setup", format_args!("{}Ethereum's mainnet KZG setup", if is_mainnet { "" } else { "not " }))?;
    }
    fields(row, report)?;
    coverage(row, report)?;
    for warning in &report.warnings {
        row("Warning", format_args!("{} [{}]", warning.detail, warning.code))?;
    }
    for (concern, detail) in &report.faults {
        row("FAULT", format_args!("{detail} [{concern}]"))?;
    }
    invalid_points(row, report)?;
    for relation in report.relations.iter().filter(|relation| relation.outcome == Outcome::Broken) {
        let location = relation.location.as_ref().map(|location| format!(" ({location})")).unwrap_or_default();
        row("BROKEN", format_args!("it is false that {}{location}", relation.statement))?;
    }
    if let Some(expected) = checked.missed_sha256 {
        row("MISMATCH", format_args!("the SHA-256 is not {}", const_hex::encode(expected)))?;
    }
    painter.verdict(out, checked.standing() == Standing::Valid, verdict(checked))
}

fn fields(row: Row<'_>, report: &FileReport) -> io::Result<()> {
    let name_width = report.fields.iter().map(|field| field.name.len()).max().unwrap_or(0);
    let count_width = report.fields.iter().map(|field| HumanCount(field.count).to_string().len()).max().unwrap_or(0);
    for (rank, field) in report.fields.iter().enumerate() {
        let mut remarks = String::new();
        for (count, remark) in [(field.invalid_count, "invalid"), (field.identity_count, "the identity")] {
            if count > 0 {
                remarks += &format!(", {} {remark}", HumanCount(count));
            }
        }
        let count = HumanCount(field.count).to_string();
        let kind = format!("{} {} ({})", field.kind.curve, field.kind.group, field.kind.encoding);
        let label = if rank == 0 { "Points" } else { "" };
        row(label, format_args!("{:<name_width$}  {count:>count_width$} {kind}{remarks}", field.name))?;
    }
    Ok(())
}

/// What was checked, and what was not.
fn coverage(row: Row<'_>, report: &FileReport) -> io::Result<()> {
    let bits = report.soundness_bits;
    row("Checked", format_args!("each point's encoding, curve equation and subgroup (error at most 2^-{bits})"))?;
    for relation in &report.relations {
        let statement = relation.statement;
        match relation.outcome {
            Outcome::Holds { soundness_bits } => {
                row("Checked", format_args!("{statement} (error at most 2^-{soundness_bits})"))?
            }
            Outcome::NotChecked(cause) => row("Not checked", format_args!("that {statement}: {cause}"))?,
            Outcome::Broken => {}
        }
    }
    report.not_checked.iter().try_for_each(|what| row("Not checked", format_args!("{what}")))
}

fn invalid_points(row: Row<'_>, report: &FileReport) -> io::Result<()> {
    for point in report.invalid() {
        let hint = point.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        row("INVALID", format_args!("{}: {}{hint}", point.location, point.reason))?;
    }
    let unlisted = report.invalid_count - report.invalid().len() as u64;
    if unlisted > 0 {
        row("INVALID", format_args!("{} more; raise --max-listed to see them", HumanCount(unlisted)))?;
        let counts: Vec<_> =
            report.reasons.iter().map(|(reason, count)| format!("{} {reason}", HumanCount(*count))).collect();
        row("By reason", format_args!("{}", counts.join(", ")))?;
    }
    if let [(reason, 2..)] = report.reasons[..]
        && report.invalid_count == report.count
    {
        row("Hint", format_args!("every point is {reason}; for a list, --curve, --group or --encoding may be wrong"))?;
    }
    Ok(())
}

fn verdict(checked: &CheckedFile) -> String {
    let report = &checked.report;
    let broken = report.relations.iter().filter(|relation| relation.outcome == Outcome::Broken).count() as u64;
    let word = match checked.standing() {
        Standing::Valid => "OK",
        Standing::Incomplete => "NO VERDICT",
        Standing::Invalid => "FAILED",
    };
    let mut verdict = format!("{word}: {}", counted(report.count - report.invalid_count, "valid point"));
    for (count, noun) in [
        (report.invalid_count, "invalid point"),
        (broken, "broken relation"),
        (report.faults.len() as u64, "fault"),
        (checked.denied_warnings.len() as u64, "denied warning"),
        ((report.warnings.len() - checked.denied_warnings.len()) as u64, "warning"),
    ] {
        if count > 0 {
            verdict += &format!(", {}", counted(count, noun));
        }
    }
    if checked.missed_sha256.is_some() {
        verdict += ", another SHA-256 than expected";
    }
    verdict
}

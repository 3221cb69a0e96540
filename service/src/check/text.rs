//! The report for people. The verdict comes last, where a long list of bad points leaves it in view.

use crate::text::counted;
use indicatif::HumanCount;
use pointgate_files::{FileReport, Outcome};
use std::io::{self, Write};

pub(super) fn write(out: &mut impl Write, name: &str, report: &FileReport) -> io::Result<()> {
    let mut row = |label: &str, text: std::fmt::Arguments<'_>| writeln!(out, "{label:<12} {text}");
    row("File", format_args!("{name}, {}", counted(report.bytes, "byte")))?;
    row("SHA-256", format_args!("{}", const_hex::encode(report.sha256)))?;
    row("Layout", format_args!("{}", report.layout))?;

    let name_width = report.fields.iter().map(|field| field.name.len()).max().unwrap_or(0);
    let count_width = report.fields.iter().map(|field| HumanCount(field.count).to_string().len()).max().unwrap_or(0);
    for (rank, field) in report.fields.iter().enumerate() {
        let mut remarks = String::new();
        for (count, remark) in [(field.invalid_count, "invalid"), (field.identity_count, "the identity")] {
            if count > 0 {
                remarks += &format!(", {} {remark}", HumanCount(count));
            }
        }
        let (name, count) = (&field.name, HumanCount(field.count).to_string());
        let kind = format!("{} {} ({})", field.curve, field.group, field.encoding);
        let label = if rank == 0 { "Points" } else { "" };
        row(label, format_args!("{name:<name_width$}  {count:>count_width$} {kind}{remarks}"))?;
    }
    let bits = report.soundness_bits;
    row("Checked", format_args!("each point's encoding, curve equation and subgroup (error at most 2^-{bits})"))?;

    for relation in &report.relations {
        let statement = relation.statement;
        match relation.outcome {
            Outcome::Holds { soundness_bits } => {
                row("Checked", format_args!("{statement} (error at most 2^-{soundness_bits})"))
            }
            Outcome::Broken => row("BROKEN", format_args!("it is false that {statement}")),
            Outcome::NotChecked(cause) => row("Not checked", format_args!("that {statement}: {cause}")),
        }?;
    }
    report.not_checked.iter().try_for_each(|what| row("Not checked", format_args!("{what}")))?;
    report.warnings.iter().try_for_each(|warning| row("Warning", format_args!("{warning}")))?;

    for point in report.invalid() {
        let hint = point.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        row("INVALID", format_args!("{}: {}{hint}", point.location, point.reason))?;
    }
    let unlisted = report.invalid_count - report.invalid().len() as u64;
    if unlisted > 0 {
        row("INVALID", format_args!("{} more; raise --max-listed to see them", HumanCount(unlisted)))?;
    }
    writeln!(out, "\n{}", verdict(report))
}

fn verdict(report: &FileReport) -> String {
    let broken = report.relations.iter().filter(|relation| relation.outcome == Outcome::Broken).count() as u64;
    let word = if report.is_valid() { "OK" } else { "FAILED" };
    let mut verdict = format!("{word}: {}", counted(report.count - report.invalid_count, "valid point"));
    for (count, noun) in [
        (report.invalid_count, "invalid point"),
        (broken, "broken relation"),
        (report.warnings.len() as u64, "warning"),
    ] {
        if count > 0 {
            verdict += &format!(", {}", counted(count, noun));
        }
    }
    verdict
}

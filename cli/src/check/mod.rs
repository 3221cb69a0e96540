//! `pointgate check`: validates the points in files, here or on a running service.

mod arguments;
mod json;
mod progress;
mod remote;
mod text;
mod threads;

pub(crate) use arguments::Arguments;

use crate::{
    terminal::{self, INVALID, NO_VERDICT, VALID},
    text::printable,
};
use anyhow::{Context, Result, ensure};
use pointgate_core::Warning;
use pointgate_files::{CheckOptions, FileReport, Input, Judge, Standing};
use progress::Bar;
use remote::RemoteJudge;
use std::{io::Write, path::Path, process::ExitCode};

/// A file's report, and how it stands with the flags that ask for more.
struct CheckedFile {
    name: String,
    report: FileReport,
    /// What `--expect-sha256` gave, if the file has another hash.
    missed_sha256: Option<[u8; 32]>,
    /// Under `--deny-warnings`, those that `--allow` does not name.
    denied_warnings: Vec<Warning>,
}

impl CheckedFile {
    fn standing(&self) -> Standing {
        let meets_demands = self.missed_sha256.is_none() && self.denied_warnings.is_empty();
        if meets_demands { self.report.standing() } else { Standing::Invalid }
    }

    /// The first thing that `--allow` could waive, and all the codes that it would take.
    fn refusal(&self) -> Option<String> {
        let faults = self.report.faults.iter().map(|(concern, detail)| (concern.name(), detail));
        let denied = self.denied_warnings.iter().map(|warning| (warning.code, &warning.detail));
        let (mut codes, details): (Vec<_>, Vec<_>) = faults.chain(denied).unzip();
        codes.sort_unstable();
        codes.dedup();
        details.first().map(|detail| format!("{detail} (to waive: --allow {})", codes.join(",")))
    }
}

/// Goes through every file, and exits with the worst outcome.
pub(crate) fn run(arguments: &Arguments) -> ExitCode {
    let worst = check_all(arguments).unwrap_or_else(|error| {
        terminal::refuse(None, &format!("{error:#}"), arguments.json);
        NO_VERDICT
    });
    worst.into()
}

fn check_all(arguments: &Arguments) -> Result<u8> {
    let options = arguments.options();
    options.backend.resolve()?;
    let hashes = &arguments.expect_sha256;
    ensure!(
        hashes.is_empty() || hashes.len() == arguments.files.len(),
        "give --expect-sha256 once for each file, in their order"
    );
    threads::start(arguments.threads)?;
    let remote = |url: &String| RemoteJudge::new(url, &arguments.remote, arguments.concurrency.into());
    let remote = arguments.remote.server.as_ref().map(remote).transpose()?;
    let judge = remote.as_ref().map(|remote| remote as &dyn Judge);

    let mut worst = VALID;
    for (rank, path) in arguments.files.iter().enumerate() {
        let name = if path == Path::new("-") { "standard input".into() } else { printable(&path.to_string_lossy()) };
        let bar = Bar::new(!arguments.no_progress && !arguments.quiet);
        let report = match check_file(path, &name, &options, judge, bar) {
            Ok(report) => report,
            Err(error) => {
                terminal::refuse(Some(&name), &format!("{error:#}"), arguments.json);
                worst = NO_VERDICT;
                continue;
            }
        };
        let is_denied = |warning: &&Warning| {
            arguments.deny_warnings && !options.allow.iter().any(|allowed| allowed.name() == warning.code)
        };
        let checked = CheckedFile {
            name,
            missed_sha256: hashes.get(rank).copied().filter(|&expected| expected != report.sha256),
            denied_warnings: report.warnings.iter().filter(is_denied).cloned().collect(),
            report,
        };
        worst = worst.max(match checked.standing() {
            Standing::Valid => VALID,
            Standing::Invalid => INVALID,
            Standing::Incomplete => NO_VERDICT,
        });
        if arguments.json {
            terminal::print(|out| json::write(out, &checked))?;
        } else if !arguments.quiet {
            terminal::print(|out| {
                out.write_all(if rank == 0 { b"" } else { b"\n" }).and_then(|()| text::write(out, &checked))
            })?;
        }
        if let Some(refusal) = checked.refusal() {
            terminal::remark(format_args!("pointgate: {}: {refusal}", checked.name));
        }
    }
    Ok(worst)
}

fn check_file(
    path: &Path,
    name: &str,
    options: &CheckOptions,
    judge: Option<&dyn Judge>,
    bar: Bar,
) -> Result<FileReport> {
    let input = Input::open(path).with_context(|| format!("cannot open {name}"))?;
    pointgate_files::check(input, options, judge, &bar).with_context(|| format!("cannot check {name}"))
}

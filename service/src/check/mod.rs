//! `pointgate check`: validates the points in a file, here or on a running service.

mod arguments;
mod json;
mod progress;
mod remote;
mod text;

pub(crate) use arguments::Arguments;

use crate::text::printable;
use anyhow::Context;
use pointgate_files::{FileReport, Input, Judge, LocalJudge};
use progress::Bar;
use remote::RemoteJudge;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
    process::ExitCode,
};

/// Exits 0 if all is valid and 1 if not. An error means that the file could not be checked.
pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let options = arguments.options();
    options.backend.resolve()?;
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()
            .context("cannot start the threads")?;
    }
    let judge: Box<dyn Judge> = match &arguments.remote.server {
        Some(url) => Box::new(RemoteJudge::new(url, &arguments.remote, arguments.concurrency.into())?),
        None => Box::new(LocalJudge::new(options.backend)),
    };

    let from_stdin = arguments.file == Path::new("-");
    let name = if from_stdin { "standard input".into() } else { printable(&arguments.file.to_string_lossy()) };
    let bar = Bar::new(!arguments.no_progress);
    let input = if from_stdin {
        Input::stream(io::stdin().lock())
    } else {
        File::open(&arguments.file).and_then(Input::file).with_context(|| format!("cannot open {name}"))?
    };
    let report = pointgate_files::check(input, &options, &*judge, &bar);
    drop(bar);
    let report = report.with_context(|| format!("cannot check {name}"))?;

    match print(&report, &name, arguments.json) {
        // A reader such as `head` has seen enough; the exit code still gives the verdict.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        outcome => outcome.context("cannot write the report")?,
    }
    Ok(if report.is_valid() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(report: &FileReport, name: &str, as_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json { json::write(&mut out, report) } else { text::write(&mut out, name, report) }?;
    out.flush()
}

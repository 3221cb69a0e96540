//! `pointgate verify`: verifies the transactions, blobs, deposits or proofs in files, here or on a running service.

mod arguments;
mod remote;
mod report;

pub(crate) use arguments::Arguments;

use crate::{
    client::Client,
    terminal::{self, NO_VERDICT, VALID},
    text::printable,
};
use anyhow::{Context, Result};
use clap::{Args, Command, FromArgMatches};
use pointgate_core::Options;
use pointgate_files::{
    Input, load_kzg_setup,
    verify::{Demands, ParsedFile, Runner, verify},
};
use pointgate_proofs::{request::Request, schemes::Description};
use report::Findings;
use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

/// Goes through every file, and exits with the worst outcome.
pub(crate) fn run(arguments: &Arguments) -> ExitCode {
    let refuse = |file: Option<&Path>, cause: anyhow::Error| {
        let file = file.map(|path| printable(&path.to_string_lossy()));
        terminal::refuse(file.as_deref(), &printable(&format!("{cause:#}")), arguments.json);
        NO_VERDICT
    };
    let outcome = with_runner(arguments, |demands, runner| {
        let mut worst = VALID;
        for (rank, path) in arguments.files.iter().enumerate() {
            let name = if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() };
            worst = worst.max(match examine(&name, Input::open(path), arguments, demands, runner) {
                Ok(findings) => print(&findings, arguments, rank == 0)?,
                Err(cause) => refuse(Some(path), cause),
            });
        }
        Ok(worst)
    });
    outcome.unwrap_or_else(|cause| refuse(None, cause)).into()
}

/// What `pointgate verify` prints for this file, for the fuzz target. Not part of the stable interface.
pub fn verification_report(file: &[u8], flags: &[&str]) -> Result<String> {
    let matches =
        Arguments::augment_args(Command::new("verify")).try_get_matches_from([&["verify", "-"], flags].concat())?;
    let arguments = &Arguments::from_arg_matches(&matches)?;
    with_runner(arguments, |demands, runner| {
        let mut report = Vec::new();
        examine("the file", Ok(Input::stream(file)), arguments, demands, runner)?.write_text(&mut report)?;
        Ok(String::from_utf8(report)?)
    })
}

/// Does what is needed once for all files, and then the work.
fn with_runner<T>(arguments: &Arguments, work: impl FnOnce(&Demands, &Runner<'_>) -> Result<T>) -> Result<T> {
    let Arguments { soundness_bits, backend, ref remote, .. } = *arguments;
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().context("cannot start the threads")?;
    }
    backend.resolve()?;
    let client = remote.server.as_ref().map(|url| Client::new(url, remote, 1)).transpose()?;
    let service = client.map(|client| {
        move |scheme: &Description, request: &Request| remote::verify(&client, scheme, request, soundness_bits)
    });
    let runner = Runner {
        soundness_bits,
        options: Options::default().backend(backend),
        kzg_setup: arguments.ethereum.kzg_setup.as_deref().map(load_kzg_setup).transpose()?,
        service: service.as_ref().map(|service| service as _),
    };
    work(&arguments.demands()?, &runner)
}

fn examine(
    name: &str,
    input: io::Result<Input<'_>>,
    arguments: &Arguments,
    demands: &Demands,
    runner: &Runner<'_>,
) -> Result<Findings> {
    let file = input.and_then(ParsedFile::read).with_context(|| format!("cannot read {name}"))?;
    let verified = verify(&file, demands, runner).with_context(|| format!("cannot verify {name}"))?;
    let is_waived = |code| arguments.allow.iter().any(|waiver| waiver.name() == code);
    Ok(Findings {
        name: name.into(),
        sha256: const_hex::encode(file.contents.sha256),
        bytes: file.contents.stored_length,
        soundness_bits: runner.soundness_bits,
        has_denied_warning: arguments.deny_warnings && verified.warnings.iter().any(|warning| !is_waived(warning.code)),
        verified,
    })
}

/// Gives the file's exit code.
fn print(findings: &Findings, arguments: &Arguments, is_first: bool) -> Result<u8> {
    if arguments.json {
        terminal::print(|out| findings.write_json(out))?;
    } else if !arguments.quiet {
        terminal::print(|out| {
            write!(out, "{}", if is_first { "" } else { "\n" }).and_then(|()| findings.write_text(out))
        })?;
    }
    if let Some(cause) = findings.why_no_verdict() {
        terminal::refuse(None, &printable(&cause), false);
    }
    Ok(findings.exit_code())
}

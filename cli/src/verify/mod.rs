//! `pointgate verify`: verifies the transactions, signatures or proofs in files, here or on a running service.
//!
//! Each kind of file has one [`Reader`], which finds the items in a [`Document`] and has the [`Judge`] verify them.

mod arguments;
mod blobs;
mod columns;
mod deposits;
mod document;
mod json;
mod judge;
mod report;
mod snarks;
mod transactions;

pub(crate) use arguments::Arguments;

use crate::{
    terminal::{self, INVALID, NO_VERDICT, VALID},
    text::printable,
};
use anyhow::{Context, Result, bail};
use clap::{Args, Command, FromArgMatches};
use document::Document;
use judge::Judge;
use report::Findings;
use std::{
    io::{self, Write},
    process::ExitCode,
};

const READERS: &[Reader] = &[
    transactions::READER,
    blobs::BUNDLE_READER,
    blobs::SIDECAR_READER,
    columns::READER,
    deposits::READER,
    snarks::READER,
    snarks::SP1_READER,
    snarks::RISC0_READER,
];

/// One kind of file.
struct Reader {
    /// Completes "the file is …".
    kind: &'static str,
    /// A quick look. A file that two readers recognise is refused.
    recognises: fn(&Document, &Arguments) -> bool,
    /// An error means that the file gets no verdict.
    verify: fn(&Document, &Arguments, &Judge) -> Result<Findings>,
}

/// Goes through every file, and exits with the worst outcome.
pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().context("cannot start the threads")?;
    }
    let judge = Judge::new(arguments)?;
    let mut worst = VALID;
    for (rank, path) in arguments.files.iter().enumerate() {
        let (document, findings) = match Document::read(path).and_then(|document| verify(document, arguments, &judge)) {
            Ok(verified) => verified,
            Err(error) => {
                terminal::refuse(
                    Some(&printable(&path.to_string_lossy())),
                    &printable(&format!("{error:#}")),
                    arguments.json,
                );
                worst = NO_VERDICT;
                continue;
            }
        };
        worst = worst.max(if findings.is_valid() { VALID } else { INVALID });
        terminal::print(|out| print(out, &document, &findings, arguments, rank == 0))?;
    }
    Ok(worst.into())
}

/// What `pointgate verify` prints for this file, for the fuzz target. Not part of the stable interface.
pub fn verification_report(file: &[u8]) -> Result<String> {
    let matches = Arguments::augment_args(Command::new("verify")).try_get_matches_from(["verify", "-"])?;
    let arguments = Arguments::from_arg_matches(&matches)?;
    let document = Document::new("the file", pointgate_files::Input::stream(file))?;
    let (document, findings) = verify(document, &arguments, &Judge::new(&arguments)?)?;
    let mut report = Vec::new();
    findings.write_text(&mut report, &document)?;
    Ok(String::from_utf8(report)?)
}

fn verify(document: Document, arguments: &Arguments, judge: &Judge) -> Result<(Document, Findings)> {
    let findings = reader_of(&document, arguments).and_then(|reader| (reader.verify)(&document, arguments, judge));
    let findings = findings.with_context(|| format!("cannot verify {}", document.name))?;
    Ok((document, findings))
}

fn reader_of(document: &Document, arguments: &Arguments) -> Result<&'static Reader> {
    let mut fitting = READERS.iter().filter(|reader| (reader.recognises)(document, arguments));
    match (fitting.next(), fitting.next()) {
        (Some(reader), None) if arguments.transactions.are_given() && reader.kind != transactions::READER.kind => {
            bail!("it is {}, and --max-blobs and --wrapper-version apply only to transactions", reader.kind)
        }
        (Some(reader), None) => Ok(reader),
        (Some(one), Some(other)) => bail!("it could be {} or {}", one.kind, other.kind),
        (None, _) => {
            document.explain_unreadable()?;
            let kinds: Vec<_> = READERS.iter().map(|reader| reader.kind).collect();
            bail!("it is none of these: {}. For points alone, use `pointgate check`", kinds.join("; "))
        }
    }
}

fn print(
    out: &mut impl Write,
    document: &Document,
    findings: &Findings,
    arguments: &Arguments,
    is_first: bool,
) -> io::Result<()> {
    if arguments.json {
        findings.write_json(out, document)?;
    } else if !arguments.quiet {
        write!(out, "{}", if is_first { "" } else { "\n" })?;
        findings.write_text(out, document)?;
    }
    Ok(())
}

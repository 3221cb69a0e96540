//! What `check` and `verify` share at the terminal: exit codes, colour, and how a file is refused.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;
use std::{
    fmt::Display,
    io::{self, BufWriter, StdoutLock, Write},
};

/// The exit codes. With several files, the greatest stands.
pub(crate) const VALID: u8 = 0;
pub(crate) const INVALID: u8 = 1;
pub(crate) const NO_VERDICT: u8 = 2;

const LABEL_WIDTH: usize = 12;

/// A line on standard error. If that is full or closed, the exit code has to do.
pub(crate) fn remark(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Says why a file, or the whole call, got no verdict: on standard error, and for programs on standard output too.
pub(crate) fn refuse(file: Option<&str>, cause: &str, as_json: bool) {
    remark(format_args!("pointgate: {cause}"));
    if as_json {
        _ = writeln!(io::stdout(), "{}", json!({"valid": false, "file": file, "error": cause}));
    }
}

/// Writes a report. A reader such as `head` may have seen enough; the exit code still gives the verdict.
pub(crate) fn print(write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::anyhow!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

/// Colours a report if standard output is a terminal, and obeys `NO_COLOR` and `CLICOLOR_FORCE`.
#[derive(Clone, Copy)]
pub(crate) struct Painter {
    in_colour: bool,
}

impl Painter {
    pub fn for_stdout() -> Self {
        Self { in_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never }
    }

    pub fn row(self, out: &mut impl Write, label: &str, text: impl Display) -> io::Result<()> {
        let style = match label {
            "Warning" => self.style(AnsiColor::Yellow),
            "BROKEN" | "INVALID" | "MISMATCH" => self.style(AnsiColor::Red),
            _ => Style::new(),
        };
        writeln!(out, "{style}{label:<LABEL_WIDTH$}{style:#} {text}")
    }

    /// The last line of a report.
    pub fn verdict(self, out: &mut impl Write, is_valid: bool, text: impl Display) -> io::Result<()> {
        let style = self.style(if is_valid { AnsiColor::Green } else { AnsiColor::Red });
        writeln!(out, "\n{style}{text}{style:#}")
    }

    fn style(self, colour: AnsiColor) -> Style {
        if self.in_colour { colour.on_default().bold() } else { Style::new() }
    }
}

//! What `check` and `verify` share at the terminal: exit codes, colour, and how a file is refused.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use serde_json::{json, ser::Formatter};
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
        _ = write_json(&mut io::stdout(), &json!({"valid": false, "file": file, "error": cause}));
    }
}

/// One line of JSON that is safe to show on a terminal.
pub(crate) fn write_json(out: &mut impl Write, answer: &impl Serialize) -> io::Result<()> {
    answer.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, InertStrings))?;
    writeln!(out)
}

/// JSON itself escapes only ASCII's control characters. This adds the others, and all that is invisible or turns the
/// direction of text.
struct InertStrings;

impl Formatter for InertStrings {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut start = 0;
        for (at, unprintable) in fragment.match_indices(|c: char| c != '\'' && c.escape_debug().len() > 1) {
            out.write_all(&fragment.as_bytes()[start..at])?;
            unprintable.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            start = at + unprintable.len();
        }
        out.write_all(&fragment.as_bytes()[start..])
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
            "BROKEN" | "INVALID" | "MISMATCH" | "FAULT" => self.style(AnsiColor::Red),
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

#[cfg(test)]
mod tests {
    #[test]
    fn json_keeps_its_meaning_and_loses_its_effect() {
        let text = "τ's \"\u{7f}\u{9b}\u{202e}\n\u{e0041}";
        let mut line = Vec::new();
        super::write_json(&mut line, &text).unwrap();
        assert_eq!(str::from_utf8(&line).unwrap().trim_end(), r#""τ's \"\u007f\u009b\u202e\n\udb40\udc41""#);
        assert_eq!(serde_json::from_slice::<String>(&line).unwrap(), text);
    }
}

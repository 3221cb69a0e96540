//! Splits text into words as it streams by, however long its lines are.
//!
//! White space, quotes, brackets, `,`, `;` and `|` end a word. LF, CRLF and CR end a line. A word that starts with `#`
//! or `//` makes the rest of its line a comment, unless it is in double quotes or is a spreadsheet's error value.

use crate::{Concern, Error, error::malformed, scan::Scan};
use std::io::{BufRead, BufReader, Read};

const MAX_WORD_BYTES: usize = 1 << 16;
/// No encoding is shorter than 64 digits, and no name of a column is half as long.
pub(super) const LONG_WORD_BYTES: usize = 32;
/// A word this close to a point's width is a damaged point.
pub(super) const SLACK_DIGITS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub text: Vec<u8>,
    /// From 1.
    pub line: u64,
    /// How many words precede it in its line.
    pub item: u64,
}

impl Word {
    /// Too long for a label or a count, so meant as a point however damaged it is.
    pub fn is_long(&self) -> bool {
        self.text.len() >= LONG_WORD_BYTES
    }
}

const ENDS_WORD: [bool; 256] = {
    let separators = b" \t\n\r\x0b\x0c,;|\"'`[]";
    let mut table = [false; 256];
    let mut index = 0;
    while index < separators.len() {
        table[separators[index] as usize] = true;
        index += 1;
    }
    table
};

pub(super) fn ends_word(byte: u8) -> bool {
    ENDS_WORD[usize::from(byte)]
}

pub(super) struct Words<R> {
    text: BufReader<R>,
    line: Line,
    lines_before: u64,
    /// The last byte read, unless it was part of a word.
    last_separator: Option<u8>,
    /// The hex digits of the shortest point that the text may hold.
    point_digits: usize,
    /// The first and the number of the lines where a comment holds a point.
    commented_out: Option<(u64, u64)>,
}

#[derive(Default)]
struct Line {
    items: u64,
    in_quotes: bool,
    in_comment: bool,
    has_commented_point: bool,
}

impl<R: Read> Words<R> {
    pub fn new(text: R, point_digits: usize) -> Self {
        let text = BufReader::with_capacity(1 << 16, text);
        Self { text, line: Line::default(), lines_before: 0, last_separator: None, point_digits, commented_out: None }
    }

    /// Puts the next word in `word`; `false` at the end of the text.
    pub fn next(&mut self, word: &mut Word) -> Result<bool, Error> {
        while self.skip_separators()? {
            word.line = self.lines_before + 1;
            self.take_word(word)?;
            trim_typography(&mut word.text);
            // A long word with a comment mark may be a point whose first digit is damaged.
            self.line.in_comment |= starts_comment(&word.text) && !self.line.in_quotes && !holds_hex_run(&word.text);
            if self.line.in_comment {
                if may_hold_point(&word.text, self.point_digits)
                    && !std::mem::replace(&mut self.line.has_commented_point, true)
                {
                    self.commented_out.get_or_insert((word.line, 0)).1 += 1;
                }
            } else if !word.text.is_empty() {
                word.item = self.line.items;
                self.line.items += 1;
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn ended_within_word(&self) -> bool {
        self.last_separator.is_none()
    }

    pub fn report_comments(&self, scan: &mut Scan<'_>) {
        if let Some((first, count)) = self.commented_out {
            scan.raise(
                Concern::CommentedPoint,
                format!("points in comments were not checked: on {count} of the lines, the first being line {first}"),
            );
        }
    }

    /// Whether a word follows.
    fn skip_separators(&mut self) -> Result<bool, Error> {
        while let Some(&byte) = self.text.fill_buf()?.first() {
            let is_separator = ends_word(byte);
            let previous = std::mem::replace(&mut self.last_separator, is_separator.then_some(byte));
            match byte {
                _ if !is_separator => return Ok(true),
                b'\n' if previous == Some(b'\r') => {}
                b'\n' | b'\r' => {
                    self.lines_before += 1;
                    self.line = Line::default();
                }
                b'"' => self.line.in_quotes ^= true,
                _ => {}
            }
            self.text.consume(1);
        }
        Ok(false)
    }

    fn take_word(&mut self, word: &mut Word) -> Result<(), Error> {
        word.text.clear();
        loop {
            let buffer = self.text.fill_buf()?;
            let end = buffer.iter().position(|&byte| ends_word(byte));
            let taken = end.unwrap_or(buffer.len());
            word.text.extend_from_slice(&buffer[..taken]);
            self.text.consume(taken);
            if word.text.len() > MAX_WORD_BYTES {
                return Err(malformed!(
                    "line {} has a word of more than {MAX_WORD_BYTES} bytes; separate the points with line breaks, \
                     spaces or commas. For a blob transaction, use `pointgate verify`",
                    word.line
                ));
            }
            if end.is_some() || taken == 0 {
                return Ok(());
            }
        }
    }
}

pub(super) fn starts_comment(text: &[u8]) -> bool {
    const ERROR_VALUES: [&str; 9] =
        ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#DIV/0!", "#SPILL!", "#ERROR!"];
    matches!(text, [b'#', ..] | [b'/', b'/', ..]) && !ERROR_VALUES.iter().any(|error| text == error.as_bytes())
}

pub(super) fn holds_hex_run(text: &[u8]) -> bool {
    text.split(|byte| !byte.is_ascii_hexdigit()).any(|digits| digits.len() >= LONG_WORD_BYTES)
}

/// Whether a run of hex digits is about as long as a point, or longer. Addresses and most hashes are shorter.
pub(super) fn may_hold_point(text: &[u8], point_digits: usize) -> bool {
    text.split(|byte| !byte.is_ascii_hexdigit()).any(|digits| digits.len() + SLACK_DIGITS >= point_digits)
}

/// Drops what word processors, web pages and joined files leave around a word.
pub(super) fn trim_typography(text: &mut Vec<u8>) {
    if !text.is_ascii()
        && let Ok(word) = str::from_utf8(text)
    {
        *text = word.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}‘’“”".contains(c)).into();
    }
}

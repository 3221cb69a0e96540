//! The title and header lines above the data. Nothing that could be a damaged point is taken for one.

use super::words::{LONG_WORD_BYTES, Word, Words, holds_hex_run};
use crate::{
    Concern, Error,
    error::{malformed, quoted},
    scan::Scan,
};
use std::io::Read;

const MAX_HEADER_LINES: usize = 5;
/// A line with more words is data.
const MAX_LINE_WORDS: usize = 256;
/// A compressed G1 point in base64, which may spell a name by chance.
const LONG_NAME_BYTES: usize = 64;
/// What programs print in place of a point that they do not have.
const MISSING_VALUES: [&str; 6] = ["null", "nil", "none", "nan", "undefined", "n/a"];

/// Parts of the names that people give a column of points.
const POINT_NAMES: [&str; 7] = ["key", "point", "commitment", "proof", "signature", "g1", "g2"];

pub(super) struct Preamble {
    pub headers: Vec<Vec<Word>>,
    /// The words read beyond the headers.
    pub data: Vec<Word>,
    /// Where in `data` the first line starts that cannot be a header. It may be cut short, or followed by one word.
    first_sure_word: usize,
}

impl Preamble {
    pub fn read(words: &mut Words<impl Read>) -> Result<Self, Error> {
        let mut headers: Vec<Vec<Word>> = Vec::new();
        let mut line: Vec<Word> = Vec::new();
        loop {
            let mut word = Word::default();
            let more = words.next(&mut word)?;
            let line_is_over = !more || line.first().is_some_and(|first| first.line != word.line);
            let in_data = if line_is_over { !is_header(&line) } else { line.len() == MAX_LINE_WORDS };
            if line_is_over && !in_data {
                headers.push(std::mem::take(&mut line));
            }
            if headers.len() > MAX_HEADER_LINES {
                return Err(malformed!(
                    "no hex point in the first {} lines of text, which start with {}; start comment lines with #",
                    headers.len(),
                    quoted(&headers[0][0].text)
                ));
            }
            line.extend(more.then_some(word));
            if in_data || !more {
                return Ok(Self::new(headers, line));
            }
        }
    }

    /// The last line that names the points ends the headers. What follows it is data, however little it looks it.
    fn new(mut headers: Vec<Vec<Word>>, sure_data: Vec<Word>) -> Self {
        let end = headers.iter().rposition(|header| header.iter().any(|word| names_points(&word.text)));
        let mut data = end.map(|last| headers.split_off(last + 1).concat()).unwrap_or_default();
        let first_sure_word = data.len();
        data.extend(sure_data);
        Self { headers, data, first_sure_word }
    }

    pub fn first_data_line(&self) -> &[Word] {
        self.data[self.first_sure_word..].chunk_by(|left, right| left.line == right.line).next().unwrap_or_default()
    }

    pub fn report_headers(&self, scan: &mut Scan<'_>) {
        for header in &self.headers {
            let text = header.iter().map(|word| word.text.as_slice()).collect::<Vec<_>>().join(&b' ');
            skip_header(header[0].line, &text, header.len() == 1 && names_points(&text), scan);
        }
    }
}

/// A line that `is_sure` to be the header is only mentioned. Any other draws a warning.
pub(super) fn skip_header(line: u64, text: &[u8], is_sure: bool, scan: &mut Scan<'_>) {
    if is_sure && !text.iter().any(u8::is_ascii_control) {
        scan.not_checked(&format!("line {line}, the header: {}", quoted(text)));
    } else {
        scan.raise(
            Concern::SkippedHeader,
            format!("line {line} was taken for a header and not checked: {}", quoted(text)),
        );
    }
}

pub(super) fn names_points(text: &[u8]) -> bool {
    let name = String::from_utf8_lossy(text).to_ascii_lowercase();
    POINT_NAMES.iter().any(|part| name.contains(part))
}

/// A header has a word that is plainly a name, and none that is plainly meant as a point.
fn is_header(line: &[Word]) -> bool {
    line.iter().any(|word| is_name(&word.text)) && !line.iter().any(|word| may_be_point(&word.text))
}

pub(super) fn is_name(text: &[u8]) -> bool {
    !text.iter().all(u8::is_ascii_hexdigit)
        && !text.starts_with(b"#")
        && !MISSING_VALUES.iter().any(|missing| text.eq_ignore_ascii_case(missing.as_bytes()))
}

pub(super) fn may_be_point(text: &[u8]) -> bool {
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let letters = text.iter().filter(|byte| byte.is_ascii_hexdigit()).count() - digits;
    let mostly_hex = digits > 1 && letters > 0 && 4 * (digits + letters) >= 3 * text.len();
    let is_like_name = text.contains(&b'_') || names_points(text);
    let longest_word = if is_like_name { LONG_NAME_BYTES } else { LONG_WORD_BYTES };
    text.len() >= longest_word && !text.contains(&b' ')
        || holds_hex_run(text)
        || mostly_hex
        || matches!(text, [b'0', b'x' | b'X', ..])
}

//! The rows of a table as spreadsheets write it, each with the line on which an editor shows it.

use super::words::{holds_hex_run, starts_comment, trim_typography};
use crate::{Error, error::malformed};
use std::io::{self, Read};

const MAX_ROW_BYTES: usize = 1 << 20;

pub(super) struct Row {
    pub line: u64,
    /// Without the white space and stray quotes around them.
    pub cells: Vec<Vec<u8>>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], Vec::as_slice)
    }

    pub fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn holds_hex_run(&self) -> bool {
        self.cells.iter().any(|cell| holds_hex_run(cell))
    }

    pub fn starts_like_comment(&self) -> bool {
        starts_comment(self.cell(0))
    }
}

pub(super) struct Rows<R> {
    reader: csv::Reader<Lines<io::Chain<R, &'static [u8]>>>,
    record: csv::ByteRecord,
    separator: u8,
}

impl<R: Read> Rows<R> {
    /// A run of spaces counts as one separator.
    pub fn new(text: R, separator: u8) -> Self {
        let lines = Lines { text: text.chain(&b"\n"[..]), after_return: false, read_since_row: 0, has_ended: false };
        let reader =
            csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(lines);
        Self { reader, record: csv::ByteRecord::new(), separator }
    }

    /// The next row that is not blank.
    pub fn next(&mut self) -> Result<Option<Row>, Error> {
        while self.reader.read_byte_record(&mut self.record).map_err(io::Error::from)? {
            self.reader.get_mut().read_since_row = 0;
            let inner_breaks = self.record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            let next_line = self.reader.position().line() - inner_breaks;
            // The text ends with a line break, so only a row within quotes runs into its end.
            if self.reader.get_ref().has_ended {
                return Err(malformed!("the row on line {next_line} has a quote that is never closed"));
            }
            let line = next_line - 1;
            let cells = self.record.iter().map(trimmed).filter(|cell| self.separator != b' ' || !cell.is_empty());
            let row = Row { line, cells: cells.collect() };
            if row.filled_cells() > 0 {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

/// Spreadsheets keep a long number as text with `="…"` or a leading apostrophe.
fn trimmed(cell: &[u8]) -> Vec<u8> {
    let cell = cell.trim_ascii();
    let mut cell = cell.strip_prefix(b"=").filter(|rest| rest.starts_with(b"\"")).unwrap_or(cell);
    while let [b'"' | b'\'' | b'`' | b'[', rest @ ..] | [rest @ .., b'"' | b'\'' | b'`' | b']'] = cell {
        cell = rest;
    }
    let mut cell = cell.trim_ascii().to_vec();
    trim_typography(&mut cell);
    cell
}

/// Ends every line with LF, which is what the CSV parser counts, and bounds a row.
struct Lines<R> {
    text: R,
    after_return: bool,
    read_since_row: usize,
    has_ended: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read_since_row > MAX_ROW_BYTES {
            return Err(io::Error::other("a row is longer than 1 MiB; a quote may be unclosed"));
        }
        loop {
            let count = self.text.read(buffer)?;
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                if !std::mem::replace(&mut self.after_return, byte == b'\r') || byte != b'\n' {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 || count == 0 {
                self.read_since_row += kept;
                self.has_ended = count == 0;
                return Ok(kept);
            }
        }
    }
}

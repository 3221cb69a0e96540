//! A table with columns of hex points. Every row below the header gets a verdict, so that none can slip through.

use super::{
    preamble::{is_name, may_be_point, names_points, skip_header},
    rows::{Row, Rows},
    words::{SLACK_DIGITS, ends_word, holds_hex_run, may_hold_point, starts_comment},
};
use crate::{
    Concern, Error,
    error::{malformed, quoted},
    field::PointKind,
    scan::{FieldId, Flaw, Scan, hex_digits},
};
use pointgate_core::Reason;
use std::{cmp::Reverse, io::Read, iter, num::NonZeroUsize};

/// Of two that split the points off equally well, the earlier is taken.
const SEPARATORS: [u8; 6] = *b",\t;|: ";
/// The rows that decide how a file is read.
const SAMPLED_ROWS: usize = 64;
/// The shortest encoding.
const LEAST_DIGITS: usize = 64;
/// The compressed points of BLS12-381, which are what other columns are likely to hold.
const OTHER_POINT_DIGITS: [usize; 2] = [96, 192];

const EMPTY_CELL: Flaw = Flaw::hinted(Reason::BadLength, "the row's cell in the points' column is empty");

pub(super) struct Table {
    separator: u8,
    /// Ascending.
    columns: Vec<usize>,
    /// The cells of a full row.
    width: usize,
    header_line: Option<u64>,
    /// Whether the reader chose the columns. A point outside them is then a sign of a wrong choice.
    inferred: bool,
    point_digits: usize,
}

/// The first rows of a file, split at one separator.
struct Sample {
    separator: u8,
    rows: Vec<Row>,
    point_digits: usize,
}

impl Sample {
    fn new(head: &[u8], separator: u8, kind: PointKind) -> Self {
        let mut rows = Rows::new(head, separator);
        let rows = iter::from_fn(|| rows.next().ok()?).take(SAMPLED_ROWS).collect();
        Self { separator, rows, point_digits: 2 * kind.width }
    }

    fn has_width(&self, cell: &[u8]) -> bool {
        hex_digits(cell).len() == self.point_digits && holds_hex_run(cell)
    }

    fn is_long_hex(cell: &[u8]) -> bool {
        let digits = hex_digits(cell);
        digits.len() >= LEAST_DIGITS && digits.iter().all(u8::is_ascii_hexdigit)
    }

    /// How well the separator sets the points apart.
    fn score(&self) -> [usize; 3] {
        let rows_with = |test: &dyn Fn(&[u8]) -> bool| {
            self.rows.iter().filter(|row| row.cells.iter().any(|cell| test(cell))).count()
        };
        let split_rows = self.rows.iter().filter(|row| row.cells.len() > 1 && row.holds_hex_run()).count();
        [rows_with(&|cell| self.has_width(cell)), rows_with(&Self::is_long_hex), split_rows]
    }

    /// The first row with points, and their columns. Failing those, the first with hex of another width.
    fn model(&self) -> Option<(&Row, Vec<usize>)> {
        let first_with = |test: &dyn Fn(&[u8]) -> bool| {
            let with_columns = |row| {
                let columns: Vec<usize> =
                    (0..).zip(before_comment(row)).filter(|(_, cell)| test(cell)).map(|(column, _)| column).collect();
                (!columns.is_empty()).then_some((row, columns))
            };
            let (marked, plain): (Vec<&Row>, Vec<&Row>) = self.rows.iter().partition(|row| row.starts_like_comment());
            let below_header = |(row, columns): &(&Row, Vec<usize>)| self.header(row, columns[0]).is_some();
            plain
                .into_iter()
                .find_map(with_columns)
                .or_else(|| marked.into_iter().filter_map(with_columns).find(below_header))
        };
        first_with(&|cell| self.has_width(cell)).or_else(|| first_with(&Self::is_long_hex))
    }

    /// Of the rows above all hex, the one that is most like the names of the columns.
    fn header(&self, model: &Row, column: usize) -> Option<&Row> {
        let above = self.rows.iter().take_while(|row| !row.holds_hex_run());
        let named = above.filter(|row| is_name(row.cell(column)) && !may_be_point(row.cell(column)));
        let wide = named.filter(|row| {
            row.cells.len() >= model.cells.len().min(2) && (self.separator != b' ' || !row.starts_like_comment())
        });
        wide.min_by_key(|row| Reverse((names_points(row.cell(column)), row.filled_cells())))
    }
}

/// A row's cells, up to a `#` or `//` that stands alone. At the start of a row, that may be data.
fn before_comment(row: &Row) -> Vec<&[u8]> {
    let mut cells = Vec::new();
    for cell in &row.cells {
        let mut start = 0;
        for word in cell.split(u8::is_ascii_whitespace) {
            if matches!(word, b"#" | b"//") && (start > 0 || !cells.is_empty()) {
                cells.push(cell[..start].trim_ascii());
                return cells;
            }
            start += word.len() + 1;
        }
        cells.push(cell);
    }
    cells
}

/// The first word of `row` that a list could not hold: no point of about `point_digits`, and in no comment.
fn label(row: &Row, point_digits: usize) -> Option<&[u8]> {
    let words = before_comment(row).into_iter().flat_map(|cell| cell.split(|&byte| ends_word(byte)));
    words.filter(|word| !word.is_empty()).find(|word| hex_digits(word).len().abs_diff(point_digits) > SLACK_DIGITS)
}

impl Table {
    /// How to read a file that starts with `head`. `None` is a plain list, in which every word is a point.
    pub fn recognise(head: &[u8], kind: PointKind, column: Option<NonZeroUsize>) -> Result<Option<Self>, Error> {
        let samples = SEPARATORS.map(|separator| Sample::new(head, separator, kind));
        let Some(sample) = samples.iter().min_by_key(|sample| Reverse(sample.score())) else { return Ok(None) };
        let table = |model: &Row, columns: Vec<usize>| Self {
            separator: sample.separator,
            width: model.cells.len(),
            header_line: sample.header(model, columns[0]).map(|header| header.line),
            columns,
            inferred: column.is_none(),
            point_digits: sample.point_digits,
        };
        let model = sample.model();
        if let Some(number) = column {
            let row = model.map(|(row, _)| row).or(sample.rows.last());
            return Ok(row.map(|row| table(row, vec![number.get() - 1])));
        }
        let Some((row, columns)) = model else { return Ok(None) };
        let label = label(row, hex_digits(row.cell(columns[0])).len());
        let table = table(row, columns);
        if table.separator == b':' && table.width > 1 {
            return Ok(Some(table));
        }
        match (sample.rows.iter().find(|row| Some(row.line) == table.header_line), label) {
            (Some(_), Some(_)) => Ok(Some(table)),
            // A title may have spaces, so there only a label shows that they separate cells.
            (Some(header), None) if table.separator != b' ' && table.width > 1 => {
                Ok((header.filled_cells() > table.columns.len()).then_some(table))
            }
            (None, Some(label)) if table.columns.len() == 1 && table.width > 1 => Err(malformed!(
                "line {} has {} beside a point; if the file is a table, pass --column {} or give it a header line",
                row.line,
                quoted(label),
                table.columns[0] + 1
            )),
            _ => Ok(None),
        }
    }

    pub fn read(&self, text: impl Read, field: FieldId, scan: &mut Scan<'_>) -> Result<(), Error> {
        let numbers: Vec<String> = self.columns.iter().map(|column| (column + 1).to_string()).collect();
        scan.layout(format!("table with hex points in column {}", numbers.join(" and ")));
        scan.not_checked("the table's other columns");
        let mut rows = Rows::new(text, self.separator);
        while let Some(row) = rows.next()? {
            let is_header = Some(row.line) == self.header_line;
            if !is_header && self.is_comment(&row) {
                if row.cells.iter().any(|cell| may_hold_point(cell, self.point_digits)) {
                    scan.raise(
                        Concern::CommentedPoint,
                        format!("a point in the comment on line {} was not checked", row.line),
                    );
                }
            } else if Some(row.line) <= self.header_line {
                let is_sure = is_header && names_points(row.cell(self.columns[0]));
                skip_header(row.line, &row.cells.join(&b' '), is_sure, scan);
                if is_header && self.inferred {
                    self.report_other_key_columns(&row, scan);
                }
            } else if !is_ruler(&row) {
                self.read_row(&row, field, scan)?;
            }
        }
        if scan.count() == 0 { Err(malformed!("the file holds no points, only a header or comments")) } else { Ok(()) }
    }

    /// Good points in one column must not draw the check away from a column of keys that holds none.
    fn report_other_key_columns(&self, header: &Row, scan: &mut Scan<'_>) {
        for (column, name) in header.cells.iter().enumerate() {
            let letters: Vec<u8> =
                name.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_lowercase).collect();
            if (letters.ends_with(b"pubkey") || letters.ends_with(b"publickey")) && !self.is_checked(column) {
                let detail = format!("column {} is named {}, and was not checked", column + 1, quoted(name));
                scan.raise(Concern::PassedOver, detail);
            }
        }
    }

    fn is_checked(&self, column: usize) -> bool {
        self.columns.binary_search(&column).is_ok()
    }

    /// A first cell may start with `#`, so only a row that does not fit the table is a comment.
    fn is_comment(&self, row: &Row) -> bool {
        let is_only_mark = matches!(row.cell(0), b"#" | b"//") && self.separator == b' ';
        is_only_mark || row.starts_like_comment() && row.cells.len() != self.width && !row.holds_hex_run()
    }

    fn read_row(&self, row: &Row, field: FieldId, scan: &mut Scan<'_>) -> Result<(), Error> {
        for (item, &column) in (0..).zip(&self.columns) {
            match without_comment(row.cell(column)) {
                [] => scan.flawed(field, [row.line, item], EMPTY_CELL)?,
                cell => scan.hex(field, [row.line, item], cell)?,
            }
        }
        for (column, cell) in row.cells.iter().enumerate().filter(|(column, _)| !self.is_checked(*column)) {
            let has_point = holds_point(cell, self.point_digits);
            if has_point && cell.contains(&b'\n') {
                return Err(malformed!(
                    "line {} has a point inside a cell of several lines; a quote may be unclosed",
                    row.line
                ));
            } else if has_point && self.inferred {
                return Err(malformed!(
                    "line {} has a point outside column {}, which was taken for the points'; choose one with --column",
                    row.line,
                    self.columns[0] + 1
                ));
            } else if has_point || OTHER_POINT_DIGITS.iter().any(|&digits| holds_point(cell, digits)) {
                scan.raise(
                    Concern::PassedOver,
                    format!("column {} looks like points too, and was not checked", column + 1),
                );
            }
        }
        Ok(())
    }
}

/// Whether some run of hex digits in `text` is exactly so long.
fn holds_point(text: &[u8], digits: usize) -> bool {
    text.len() >= digits && text.split(|byte| !byte.is_ascii_hexdigit()).any(|run| run.len() == digits)
}

/// The line that Markdown and database shells draw under a header.
fn is_ruler(row: &Row) -> bool {
    let is_stroke =
        |cell: &Vec<u8>| cell.is_empty() || cell.len() >= 3 && cell.iter().all(|byte| b"-+:=".contains(byte));
    row.cells.iter().all(is_stroke)
}

fn without_comment(cell: &[u8]) -> &[u8] {
    let first_word = cell.split(u8::is_ascii_whitespace).next().unwrap_or(cell);
    let rest = cell[first_word.len()..].trim_ascii();
    if starts_comment(rest) && !holds_hex_run(rest) { first_word } else { cell }
}

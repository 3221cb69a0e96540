//! A list of hex points, or a table with a column of them.

use super::{
    preamble::{Preamble, names_points},
    words::{Word, Words},
};
use crate::{
    Error,
    error::{malformed, quoted},
    field::{Field, IdentityRule, Kind, Locator},
    read::vector::MEANING,
    scan::{FieldId, Flaw, Scan, hex_digits},
};
use pointgate_core::Reason;
use std::io::Read;

pub(in crate::read) fn read_list(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let kind = Kind::of_list(scan.options, None)?;
    let mut words = Words::new(text);
    let preamble = Preamble::read(&mut words)?;
    if preamble.data.is_empty() {
        return Err(match preamble.headers.first() {
            Some(header) => malformed!("the file holds no points, only text that starts {}", quoted(&header[0].text)),
            None => malformed!("the file holds no points, only blank lines or comments"),
        });
    }
    let field = scan.field(Field::new("points", kind, IdentityRule::Legal, Locator::Line))?;
    let mut column = Column::choose(&preamble, kind, field, scan)?;
    scan.layout(match &column {
        Some(column) => format!("table with hex points in column {}", column.index + 1),
        None => "list of hex points".into(),
    });
    if column.is_some() {
        scan.not_checked("the table's other columns");
    }
    scan.not_checked(MEANING);
    preamble.warn_of_headers(scan);

    let mut take = |word: &Word| match &mut column {
        Some(column) => column.take(word, scan),
        None => scan.hex(field, [word.line, word.item], &word.text),
    };
    preamble.data.iter().try_for_each(&mut take)?;
    let mut word = Word::default();
    while words.next(&mut word)? {
        take(&word)?;
    }
    words.warn_of_comments(scan);
    column.map_or(Ok(()), |mut column| column.end_row(scan))
}

/// The column of a table that holds the points. Every row gets a verdict, so a shifted row cannot slip through.
struct Column {
    index: u64,
    /// Whether separators mark the cells; otherwise each word is one.
    separated: bool,
    /// Whether the reader chose the column. A point outside it is then a sign of a wrong choice.
    inferred: bool,
    kind: Kind,
    field: FieldId,
    /// The current row's line, while it has shown no point.
    row_without_point: Option<u64>,
}

impl Column {
    /// `None` for a plain list, in which every word is a point.
    fn choose(preamble: &Preamble, kind: Kind, field: FieldId, scan: &Scan<'_>) -> Result<Option<Self>, Error> {
        let row = preamble.first_data_line();
        let separated = row.iter().any(|word| word.cell > 0);
        let column = |index, inferred| Self { index, separated, inferred, kind, field, row_without_point: None };
        if let Some(number) = scan.options.column {
            return Ok(Some(column(number.get() as u64 - 1, false)));
        }
        let mut points = row.iter().filter(|word| has_width(word, kind));
        let point = match (points.next(), points.next()) {
            (Some(point), None) => point,
            (Some(_), Some(_)) => return Ok(None),
            // The first row's point is damaged, so only a header can show the column.
            (None, _) => {
                let header = preamble.headers.last().filter(|header| separated && header.iter().any(|it| it.cell > 0));
                let named = header.and_then(|header| header.iter().find(|word| names_points(word)));
                return Ok(named.map(|name| column(name.cell, true)));
            }
        };
        let is_damaged_point = |word: &Word| hex_digits(&word.text).len().abs_diff(2 * kind.width) <= 8;
        let Some(label) = row.iter().find(|word| !is_damaged_point(word)) else { return Ok(None) };

        let index = if separated { point.cell } else { point.item };
        match preamble.headers.last() {
            Some(header) if header.len() > 1 => Ok(Some(column(index, true))),
            _ => Err(malformed!(
                "line {} has {} beside a point; if the file is a table, pass --column {} or give it a header line",
                label.line,
                quoted(&label.text),
                index + 1
            )),
        }
    }

    fn take(&mut self, word: &Word, scan: &mut Scan<'_>) -> Result<(), Error> {
        if word.item == 0 {
            self.end_row(scan)?;
            self.row_without_point = Some(word.line);
        }
        if self.index == if self.separated { word.cell } else { word.item } {
            self.row_without_point = None;
            scan.hex(self.field, [word.line, 0], &word.text)
        } else if self.inferred && has_width(word, self.kind) {
            Err(malformed!(
                "line {} has a point outside column {}, which was taken for the points'; choose one with --column",
                word.line,
                self.index + 1
            ))
        } else {
            Ok(())
        }
    }

    fn end_row(&mut self, scan: &mut Scan<'_>) -> Result<(), Error> {
        const MISSING: Flaw =
            Flaw::hinted(Reason::BadLength, "the row has nothing in the points' column, or a cell holds a line break");
        self.row_without_point.take().map_or(Ok(()), |line| scan.flawed(self.field, [line, 0], MISSING))
    }
}

fn has_width(word: &Word, kind: Kind) -> bool {
    hex_digits(&word.text).len() == 2 * kind.width
}

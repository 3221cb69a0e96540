//! A list in which every word is a hex point.

use super::{
    preamble::Preamble,
    words::{Word, Words},
};
use crate::{
    Error,
    error::{malformed, quoted},
    field::PointKind,
    scan::{FieldId, Scan},
};
use std::io::Read;

pub(super) fn read(text: impl Read, field: FieldId, kind: PointKind, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut words = Words::new(text, 2 * kind.width);
    let preamble = Preamble::read(&mut words)?;
    if preamble.data.is_empty() {
        return Err(match preamble.headers.first() {
            Some(header) => malformed!("the file holds no points, only text that starts {}", quoted(&header[0].text)),
            None => malformed!("the file holds no points, only blank lines or comments"),
        });
    }
    scan.layout("list of hex points");
    preamble.report_headers(scan);
    preamble.data.iter().try_for_each(|word| scan.hex(field, [word.line, word.item], &word.text))?;
    let mut word = Word::default();
    while words.next(&mut word)? {
        scan.hex(field, [word.line, word.item], &word.text)?;
    }
    words.report_comments(scan);
    Ok(())
}

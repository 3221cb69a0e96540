//! Text files of hex points.

mod list;
mod preamble;
mod rows;
mod setup;
mod table;
mod words;

pub(super) use setup::{read_setup, starts_like_setup};

use super::MEANING;
use crate::{
    Error,
    field::{IdentityRule, Locator, PointField, PointKind},
    input::read_up_to,
    scan::Scan,
};
use std::io::Read;
use table::Table;

/// The text that tells a list from a table.
const HEAD_BYTES: usize = 1 << 16;

/// A list of hex points, or a table with columns of them.
pub(super) fn read_points(mut text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let kind = PointKind::of_list(scan.options, None)?;
    let mut head = Vec::new();
    read_up_to(&mut text, &mut head, HEAD_BYTES)?;
    let field = scan.field(PointField::new("points", kind, IdentityRule::Legal, Locator::Line).distinct(true))?;
    let text = head.chain(text);
    match Table::recognise(&head, kind, scan.options.column)? {
        Some(table) => table.read(text, field, scan)?,
        None => list::read(text, field, kind, scan)?,
    }
    scan.not_checked(MEANING);
    Ok(())
}

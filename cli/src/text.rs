//! Words for the reports that people read.

use indicatif::HumanCount;

/// Others' text, with everything that a terminal would obey escaped.
pub(crate) fn printable(text: &str) -> String {
    let escaped = |c: char| if "\"'\\".contains(c) { c.to_string() } else { c.escape_debug().to_string() };
    text.chars().map(escaped).collect()
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

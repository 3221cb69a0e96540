//! c-kzg's `trusted_setup.txt`: two counts, then two or three blocks of points.

use super::{
    preamble::Preamble,
    words::{Word, Words, holds_hex_run},
};
use crate::{
    Error,
    error::{malformed, quoted},
    field::{Locator, PointField, PointKind},
    read::{
        binary::layouts::{G1_LAGRANGE, G1_POWERS, G2_POWERS},
        kzg::{self, MAX_BLOCK_POINTS},
    },
    role::SetupKind,
    scan::{Scan, hex_digits},
};
use std::io::Read;

const G1_GENERATOR: &[u8] =
    b"97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";
/// Twice an uncompressed G2 point. A longer word is cut to this, which leaves it invalid.
const MAX_KEPT_BYTES: usize = 768;

/// Whether the data starts with two counts. Rows of a numbered table have a point between their numbers.
pub(in crate::read) fn starts_like_setup(head: &[u8]) -> bool {
    let mut words = Words::new(head, G1_GENERATOR.len());
    let Ok(preamble) = Preamble::read(&mut words) else { return false };
    let is_wide = |header: &Vec<Word>| header.len() > 2 && preamble.first_data_line().len() > 2;
    let is_table = preamble.headers.last().is_some_and(|header| is_wide(header) || !holds_hex_run(head));
    !is_table && !preamble.data.is_empty() && preamble.data.iter().take(2).all(|word| count(word).is_some())
}

fn count(word: &Word) -> Option<u128> {
    let text = str::from_utf8(&word.text).ok()?;
    text.parse().ok().filter(|count: &u128| !word.is_long() && count.to_string() == text)
}

pub(in crate::read) fn read_setup(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut words = Words::new(text, G1_GENERATOR.len());
    let preamble = Preamble::read(&mut words)?;
    preamble.report_headers(scan);
    let mut points = preamble.data;
    let [Some(g1), Some(g2)] = [0, 1].map(|index| points.get(index).and_then(count)) else {
        return Err(malformed!("the file lacks the G1 and G2 counts, in decimal, with which a c-kzg setup starts"));
    };
    if g1.max(g2) > MAX_BLOCK_POINTS as u128 {
        return Err(malformed!(
            "the setup declares {g1} G1 and {g2} G2 points; the limit is {MAX_BLOCK_POINTS} of each"
        ));
    }
    let g1 = g1 as usize;
    let g2 = g2 as usize;
    points.drain(..2);

    // Only the number of points tells the layouts apart, so all are read before any is named.
    let two_blocks = g1 + g2;
    let three_blocks = 2 * g1 + g2;
    let mut word = Word::default();
    while points.len() <= three_blocks && words.next(&mut word)? {
        word.text.truncate(MAX_KEPT_BYTES);
        points.push(word.clone());
    }
    words.report_comments(scan);
    if let Some(extra) = points.get(three_blocks) {
        return Err(malformed!("line {}: {} follows the setup's last point", extra.line, quoted(&extra.text)));
    }
    if let [.., before, last] = &points[..]
        && words.ended_within_word()
        && hex_digits(&last.text).len() < hex_digits(&before.text).len()
    {
        return Err(malformed!("the file is truncated within line {}", last.line));
    }
    let blocks = if points.len() == three_blocks {
        vec![(G1_LAGRANGE, g1), (G2_POWERS, g2), (G1_POWERS, g1)]
    } else if points.len() == two_blocks {
        let is_monomial =
            points.first().is_some_and(|first| hex_digits(&first.text).eq_ignore_ascii_case(G1_GENERATOR));
        vec![(if is_monomial { G1_POWERS } else { G1_LAGRANGE }, g1), (G2_POWERS, g2)]
    } else {
        return Err(malformed!(
            "the setup declares {g1} G1 and {g2} G2 points, so {two_blocks} or {three_blocks} must follow, but {} do; \
             it is truncated or has lost or gained lines",
            points.len()
        ));
    };
    kzg::describe("c-kzg trusted setup", &blocks, scan)?;

    scan.begin_setup(SetupKind::EthereumKzg)?;
    let mut points = points.iter();
    for (part, size) in blocks {
        let field = PointField::of(
            part.with_count(size as u64),
            part.name,
            PointKind::ethereum(part.group)?,
            Locator::IndexAndLine,
        );
        let field = scan.field(field)?;
        for (index, word) in (0..).zip(points.by_ref().take(size)) {
            scan.hex(field, [index, word.line], &word.text)?;
        }
    }
    scan.end_setup()
}

//! Recognises a file's format by its first bytes and, for a binary file without a magic number, by trying layouts.

use super::{binary, calldata, text};
use crate::{
    CheckOptions, Error, Format, Input,
    error::malformed,
    field::PointKind,
    input::{GZIP_MAGIC, as_text},
};
use std::io::Read;

/// Half of the shortest encoding's digits.
const LONG_RUN: usize = 32;

/// What people hand over by mistake.
const WRAPPERS: [(&[u8], &str); 5] = [
    (GZIP_MAGIC, "gzip-compressed twice; decompress it first"),
    (b"\x28\xb5\x2f\xfd", "zstd-compressed; decompress it first"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or export it as CSV"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file"),
    (b"r1cs\x01\0\0\0", "a circuit, which holds no points"),
];

pub(super) fn format(head: &[u8], input: &mut Input<'_>, options: &CheckOptions) -> Result<Format, Error> {
    if let Some((_, what)) = WRAPPERS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(malformed!("the file is {what}"));
    }
    // The magic is followed by a small version number, which tells it from a header line such as "ptau points".
    match head {
        [b'p', b't', b'a', b'u'] | [b'p', b't', b'a', b'u', 0..=8, ..] => return Ok(Format::Ptau),
        [b'z', b'k', b'e', b'y'] | [b'z', b'k', b'e', b'y', 0..=8, ..] => return Ok(Format::Zkey),
        _ => {}
    }

    let mut text = Vec::new();
    as_text(head).read_to_end(&mut text)?;
    if !is_text(&text) {
        return input.look_ahead(|file, length| binary::format(file, length, options));
    }
    if calldata::starts_like_calldata(&text) {
        return Ok(Format::Calldata);
    }
    if matches!(text.trim_ascii_start(), [b'{' | b'[', ..]) {
        return Ok(Format::Json);
    }
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    if let Some(index) = lines.clone().position(|line| matches!(line, [b'{', ..] | [b'[', b'{', ..])) {
        return Err(malformed!(
            "line {} opens a JSON object; remove the comment or other text around the JSON",
            index + 1
        ));
    }
    if lines.any(|line| line.starts_with(b"-----BEGIN ")) {
        return Err(malformed!("the file is PEM, which is not read; write the key's point in hex, one on each line"));
    }
    require_hex(&text, options)?;
    Ok(if text::starts_like_setup(&text) { Format::KzgText } else { Format::Hex })
}

/// Random bytes are not plain ASCII throughout. Other text has a run of hex digits, and hardly a control character.
fn is_text(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    head.is_ascii() && controls == 0 || controls <= 1 + head.len() / 100 && hex_runs(head).next().is_some()
}

fn hex_runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_hexdigit()).filter(|run| run.len() >= LONG_RUN)
}

/// Refuses text whose long words are all decimal, base64 or the like: they may be good points in another notation.
fn require_hex(text: &[u8], options: &CheckOptions) -> Result<(), Error> {
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
    let long_words: Vec<&[u8]> = words.filter(|word| word.len() >= LONG_RUN).collect();
    let point_digits = PointKind::of_list(options, None).map(|kind| 2 * kind.width).ok();
    let is_hex = |word: &&[u8]| {
        let others = word.iter().filter(|byte| !byte.is_ascii_hexdigit()).count();
        let is_decimal = word.iter().all(u8::is_ascii_digit) && word[0] != b'0' && Some(word.len()) != point_digits;
        8 * others <= word.len() && !is_decimal
    };
    match long_words.first() {
        Some(word) if !long_words.iter().any(is_hex) => Err(malformed!(
            "the file has no hex points, only {}; write each point in hex. To have these words named as bad points, \
             pass --format hex",
            if word.iter().all(u8::is_ascii_digit) { "decimal numbers" } else { "other text, such as base64" }
        )),
        _ => Ok(()),
    }
}

//! Recognises a file's format by its first bytes and, for bare binary points, its length.

use super::{text, vector};
use crate::{Error, Format, Input, Options, error::malformed, input::as_text};
use std::io::Read;

/// What people hand over by mistake.
const WRAPPERS: [(&[u8], &str); 5] = [
    (b"\x1f\x8b\x08", "gzip-compressed; decompress it first"),
    (b"\x28\xb5\x2f\xfd", "zstd-compressed; decompress it first"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or export it as CSV"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file"),
    (b"r1cs\x01\0\0\0", "a circuit, which holds no points"),
];

pub(super) fn format(head: &[u8], input: &mut Input<'_>, options: &Options) -> Result<Format, Error> {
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
        return input.look_ahead(|_, length| vector::format(head, length, options));
    }
    if matches!(text.trim_ascii_start(), [b'{' | b'[', ..]) {
        return Ok(Format::Json);
    }
    let opens_object = |line: &[u8]| matches!(line.trim_ascii_start(), [b'{', ..] | [b'[', b'{', ..]);
    if let Some(index) = text.split(|&byte| byte == b'\n').position(opens_object) {
        return Err(malformed!(
            "line {} opens a JSON object; remove the comment or other text around the JSON",
            index + 1
        ));
    }
    Ok(if text::starts_like_setup(&text) { Format::KzgText } else { Format::Hex })
}

/// Random bytes are neither plain ASCII throughout nor hold 32 hex digits in a row.
fn is_text(head: &[u8]) -> bool {
    head.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
        || head.split(|byte| !byte.is_ascii_hexdigit()).any(|digits| digits.len() >= 32)
}

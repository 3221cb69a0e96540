//! The one rule for hex: an even number of digits in either case, with any white space around it, after `0x`, after
//! PostgreSQL's `\x` or after nothing.

/// The digits of `text`, less the white space and the prefix. They may yet be no hex.
pub fn digits(text: &str) -> &str {
    let text = text.trim();
    match text.as_bytes() {
        [b'0' | b'\\', b'x' | b'X', ..] => &text[2..],
        [b'\\', b'\\', b'x', ..] => &text[3..],
        _ => text,
    }
}

/// The bytes that `text` spells.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    append(text, &mut bytes).then_some(bytes)
}

/// The bytes that `text` spells, if they are `N`.
pub fn decode_array<const N: usize>(text: &str) -> Option<[u8; N]> {
    decode(text)?.try_into().ok()
}

/// Adds the bytes that `text` spells to `bytes`. False, with nothing added, if it is no hex.
#[must_use]
pub fn append(text: &str, bytes: &mut Vec<u8>) -> bool {
    let start = bytes.len();
    let digits = digits(text).as_bytes();
    bytes.resize(start + digits.len() / 2, 0);
    // The decoder would strip a second prefix.
    let is_hex =
        !matches!(digits, [b'0', b'x' | b'X', ..]) && const_hex::decode_to_slice(digits, &mut bytes[start..]).is_ok();
    if !is_hex {
        bytes.truncate(start);
    }
    is_hex
}

/// Lower case, after `0x`.
pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    const_hex::encode_prefixed(bytes)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn case_prefix_and_outer_white_space_are_free_and_nothing_else_is() {
        for text in ["ab01", "AB01", "0xab01", "0XAb01", " 0xab01\r\n", "\tab01 ", "\\xab01", "\\\\xab01"] {
            assert_eq!(decode(text), Some(vec![0xab, 1]), "{text:?}");
        }
        for text in ["", "0x", " "] {
            assert_eq!(decode(text), Some(vec![]), "{text:?}");
        }
        for text in ["ab0", "0xa", "ab 01", "0x ab", "0x0xab", "0x0x", "zz", "+1", "é"] {
            assert_eq!(decode(text), None, "{text:?}");
        }
    }
}

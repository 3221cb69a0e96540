//! The one rule for hex: an even number of digits in either case, with `0x`, `0X` or neither, and with any white space
//! around it.

/// The digits of `text`, less the white space and the prefix. They may yet be no hex.
pub fn digits(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text)
}

/// The bytes that `text` spells.
pub fn decode(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    append(text, &mut bytes).then_some(bytes)
}

/// Adds the bytes that `text` spells to `bytes`. False, with nothing added, if it is no hex.
#[must_use]
pub fn append(text: &str, bytes: &mut Vec<u8>) -> bool {
    let start = bytes.len();
    bytes.resize(start + digits(text).len() / 2, 0);
    // The decoder strips one prefix itself. Given the digits alone, it would let a second one pass.
    let is_hex = const_hex::decode_to_slice(text.trim(), &mut bytes[start..]).is_ok();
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
        for text in ["ab01", "AB01", "0xab01", "0XAb01", " 0xab01\r\n", "\tab01 "] {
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

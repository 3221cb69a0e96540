//! Long numbers in text. `BigUint` reads them more slowly, which shows in a batch of proofs.

use pointgate_core::Reason;

/// The width of the EVM's word, and of a scalar on every curve that has a scheme.
pub const WORD_BYTES: usize = 32;
/// A number below 2^256, big-endian.
pub type Word = [u8; WORD_BYTES];

/// More than a coefficient has on any curve.
const MAX_LIMBS: usize = 24;
/// 16 to this power fits a word.
const DIGITS_AT_ONCE: usize = 15;

/// Reads decimal digits, or hex digits after `0x`. Leading zeros are allowed; signs and spaces are not. Nor is a
/// zero-padded word of 64 digits with no `0x`, which is more likely hex than decimal.
pub fn word(text: &str) -> Result<Word, Reason> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => word_in::<16>(digits),
        None if text.len() == 2 * WORD_BYTES && text.starts_with('0') => Err(Reason::BadEncoding),
        None => word_in::<10>(text),
    }
}

fn word_in<const RADIX: u32>(digits: &str) -> Result<Word, Reason> {
    let mut word = Word::default();
    if !digits.is_empty() && read_big_endian::<RADIX>(digits, &mut word) {
        return Ok(word);
    }
    let is_number = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(RADIX));
    Err(if is_number { Reason::ScalarOutOfRange } else { Reason::BadEncoding })
}

/// Fills `bytes` with the number, big-endian. False as for [`read_words`].
#[must_use]
pub fn read_big_endian<const RADIX: u32>(digits: &str, bytes: &mut [u8]) -> bool {
    let mut limbs = [0; MAX_LIMBS];
    let limbs = &mut limbs[..bytes.len().div_ceil(size_of::<u64>())];
    read_words::<RADIX>(digits, limbs)
        && bytes.rchunks_mut(size_of::<u64>()).zip(limbs).all(|(chunk, limb)| {
            // The top limb may be wider than the bytes that are left.
            let limb = limb.to_be_bytes();
            let (excess, kept) = limb.split_at(limb.len() - chunk.len());
            chunk.copy_from_slice(kept);
            excess.iter().all(|&byte| byte == 0)
        })
}

/// Reads `digits` into zeroed `words`, lowest first. False if one is no digit in `RADIX`, which is at most 16, or if
/// the number does not fit.
#[must_use]
pub fn read_words<const RADIX: u32>(digits: &str, words: &mut [u64]) -> bool {
    const { assert!(RADIX <= 16) };
    digits.as_bytes().chunks(DIGITS_AT_ONCE).all(|group| {
        let append = |value, &digit| Some(value * u64::from(RADIX) + u64::from(char::from(digit).to_digit(RADIX)?));
        let Some(mut carry) = group.iter().try_fold(0, append) else { return false };
        let shift = u64::from(RADIX).pow(group.len() as u32);
        for word in words.iter_mut() {
            (*word, carry) = word.carrying_mul(shift, carry);
        }
        carry == 0
    })
}

#[cfg(test)]
mod tests {
    use super::read_words;
    use num_bigint::BigUint;

    #[test]
    fn numbers_around_each_power_of_two_are_read_as_big_integers_are() {
        let powers = (0..200u32).map(|bit| BigUint::from(1u32) << bit);
        for number in powers.flat_map(|power| [&power - 1u32, &power + 1u32, power]) {
            let mut expected = number.to_u64_digits();
            let fits = expected.len() <= 3;
            expected.resize(3, 0);
            let [mut decimal, mut hex] = [[0; 3]; 2];
            assert_eq!(read_words::<10>(&number.to_string(), &mut decimal), fits, "{number}");
            assert_eq!(read_words::<16>(&format!("{number:070x}"), &mut hex), fits, "{number}");
            assert!(!fits || (expected == decimal && expected == hex), "{number}");
        }
        for text in ["1a", "+1", "1_0", "١"] {
            assert!(!read_words::<10>(text, &mut [0; 3]), "{text}");
        }
    }
}

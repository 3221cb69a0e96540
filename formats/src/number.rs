//! Long numbers in text. `BigUint` reads them more slowly, which shows in a batch of proofs.

/// 16 to this power fits a word.
const DIGITS_AT_ONCE: usize = 15;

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

//! A proof's public inputs: exactly as many as the key takes, each below r.

use crate::report::{Fault, InField};
use crate::scalar::{self, SCALAR_BYTES};
use ark_ff::PrimeField;
use pointgate_core::Reason;

const FIELD: &str = "inputs";

/// The public inputs of one proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inputs<'a> {
    /// Decimal numbers, or hex after `0x`.
    Text(Vec<&'a str>),
    /// 32 bytes each, back to back.
    BigEndian(&'a [u8]),
    /// A public witness as gnark writes it.
    Gnark(&'a [u8]),
    /// A `Vec` of scalars as arkworks writes it.
    Arkworks(&'a [u8]),
}

impl Inputs<'_> {
    /// The same numbers as text, whatever their range. `None` if the bytes do not have their form's header and length.
    pub fn to_text(&self) -> Option<Vec<String>> {
        let words = match self {
            Self::Text(numbers) => return Some(numbers.iter().map(ToString::to_string).collect()),
            Self::BigEndian(words) => *words,
            Self::Gnark(witness) => gnark_words(witness)?,
            Self::Arkworks(vector) => arkworks_words(vector)?,
        };
        let (words, []) = words.as_chunks::<SCALAR_BYTES>() else { return None };
        let in_hex = |mut word: [u8; SCALAR_BYTES]| {
            if let Self::Arkworks(_) = self {
                word.reverse();
            }
            const_hex::encode_prefixed(word)
        };
        Some(words.iter().copied().map(in_hex).collect())
    }

    pub(super) fn is_absent(&self) -> bool {
        matches!(self, Self::BigEndian([])) || matches!(self, Self::Text(numbers) if numbers.is_empty())
    }

    pub(super) fn read<F: PrimeField>(&self, count: usize) -> Result<Vec<F>, Fault> {
        let bad_header = || Fault::new(Reason::BadEncoding, FIELD);
        match self {
            Self::Text(numbers) => each(numbers.iter().copied(), count, scalar::from_text),
            Self::BigEndian(words) => each(words.chunks(SCALAR_BYTES), count, scalar::from_big_endian),
            Self::Gnark(witness) => {
                let words = gnark_words(witness).ok_or_else(bad_header)?;
                each(words.chunks(SCALAR_BYTES), count, scalar::from_big_endian)
            }
            Self::Arkworks(vector) => {
                let words = arkworks_words(vector).ok_or_else(bad_header)?;
                each(words.chunks(SCALAR_BYTES), count, scalar::from_little_endian)
            }
        }
    }
}

pub(super) fn bad_count(given: usize, due: usize) -> Fault {
    Fault::new(Reason::BadCount, FIELD).hint(format!("the key takes {due}, not {given}"))
}

fn each<T, F>(
    values: impl ExactSizeIterator<Item = T>,
    count: usize,
    read: impl Fn(T) -> Result<F, Reason>,
) -> Result<Vec<F>, Fault> {
    if values.len() != count {
        return Err(bad_count(values.len(), count));
    }
    values.enumerate().map(|(index, value)| read(value).in_entry(FIELD, index)).collect()
}

/// The header holds the counts of public values, of secret values and of all values.
fn gnark_words(witness: &[u8]) -> Option<&[u8]> {
    let (header, words) = witness.split_at_checked(3 * size_of::<u32>())?;
    let count = u32::try_from(words.len() / SCALAR_BYTES).ok()?;
    (header == [count, 0, count].map(u32::to_be_bytes).as_flattened()).then_some(words)
}

fn arkworks_words(vector: &[u8]) -> Option<&[u8]> {
    let (count, words) = vector.split_first_chunk()?;
    (u64::from_le_bytes(*count) == (words.len() / SCALAR_BYTES) as u64).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_its_numbers_as_text() {
        let number = format!("0x{:064x}", 0x0102);
        let big_endian = const_hex::decode(&number).unwrap();
        let gnark = [&[0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1], &big_endian[..]].concat();
        let arkworks = [&[1, 0, 0, 0, 0, 0, 0, 0, 2, 1][..], &[0; 30]].concat();
        let text = Inputs::Text(vec![&number]);
        for inputs in [text, Inputs::BigEndian(&big_endian), Inputs::Gnark(&gnark), Inputs::Arkworks(&arkworks)] {
            assert_eq!(inputs.to_text(), Some(vec![number.clone()]), "{inputs:?}");
        }
        for inputs in [Inputs::BigEndian(&gnark), Inputs::Gnark(&arkworks), Inputs::Arkworks(&gnark)] {
            assert_eq!(inputs.to_text(), None, "{inputs:?}");
        }
    }
}

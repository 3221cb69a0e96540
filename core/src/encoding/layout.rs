//! Where each coefficient of an element lies in its bytes. Which curve offers which encoding is decided here.

use super::flags::{Flags, Header};
use crate::curve::record::Family;
use crate::{Curve, Encoding, Group, Reason};

/// The order of a coordinate's coefficients.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    LowestFirst,
    HighestFirst,
    /// KSS18's GT is specified as a cubic over a quadratic over Fp3, and computed the other way round.
    Transposed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub compressed: bool,
    /// Coefficients are stored times 2^(8·`coefficient_bytes`).
    pub(super) montgomery: bool,
    pub(super) flags: Flags,
    little_endian: bool,
    order: Order,
    coefficient_bytes: usize,
    /// Zero bytes before each coefficient.
    padding: usize,
    degree: usize,
    coordinates: usize,
}

impl Layout {
    /// `None` if the curve does not offer this group in this encoding.
    pub fn new(curve: Curve, group: Group, encoding: Encoding) -> Option<Self> {
        use {Curve::*, Encoding::*, Order::*};
        let (record, is_point) = (curve.record(), group != Group::Gt);
        let (gnark, arkworks) =
            (matches!(encoding, Gnark | GnarkUncompressed), matches!(encoding, Arkworks | ArkworksUncompressed));
        let (flags, little_endian, order) = match (curve, encoding) {
            (_, Raw) if !is_point && record.family == Family::Kss18 => (Flags::Absent, false, Transposed),
            (_, Raw) if !is_point => (Flags::Absent, false, LowestFirst),
            (Bls12_381 | Bls12_377 | Bn254, _) if !is_point && gnark => (Flags::Absent, false, HighestFirst),
            (Bls12_381 | Bls12_377 | Bn254, _) if !is_point && arkworks => (Flags::Absent, true, LowestFirst),
            _ if !is_point => return None,
            (_, Raw) | (Bls12_381, Evm) => (Flags::Zeros, false, LowestFirst),
            (Bn254, Evm) => (Flags::Zeros, false, HighestFirst),
            (Bls12_381 | Bn254, Snarkjs) => (Flags::Zeros, true, LowestFirst),
            (_, Sec1 | Sec1Uncompressed) if group == Group::G1 => (Flags::Sec1, false, LowestFirst),
            (Bls12_381, _) if gnark || arkworks => (Flags::Zcash, false, HighestFirst),
            (Bls12_381, Zcash | ZcashUncompressed) => (Flags::Zcash, false, HighestFirst),
            (Bls12_377 | Bls24_315, _) if gnark => (Flags::Zcash, false, HighestFirst),
            (Bn254, _) if gnark => (Flags::GnarkBn, false, HighestFirst),
            (Bls12_377 | Bn254, _) if arkworks => (Flags::Arkworks, true, LowestFirst),
            _ => return None,
        };
        let compressed = is_point && matches!(encoding, Zcash | Gnark | Arkworks | Sec1);
        Some(Self {
            compressed,
            montgomery: encoding == Snarkjs,
            flags,
            little_endian,
            order,
            coefficient_bytes: record.coefficient_bytes(),
            padding: if (curve, encoding) == (Bls12_381, Evm) { 16 } else { 0 },
            degree: record.degree(group)?,
            coordinates: if is_point && !compressed { 2 } else { 1 },
        })
    }

    fn slots(&self) -> usize {
        self.degree * self.coordinates
    }

    fn offset(&self, slot: usize) -> usize {
        usize::from(self.flags == Flags::Sec1) + slot * (self.padding + self.coefficient_bytes)
    }

    pub fn width(&self) -> usize {
        self.offset(self.slots())
    }

    /// The same, with each coordinate's coefficients in the opposite order.
    pub fn swapped(mut self) -> Self {
        self.order = if self.order == Order::LowestFirst { Order::HighestFirst } else { Order::LowestFirst };
        self
    }

    pub(super) fn header(&self, bytes: &[u8]) -> Result<Header, Reason> {
        self.flags.read(self.compressed, self.width(), bytes)
    }

    /// The place among the encoding's coefficients of coefficient `index` of `coordinate`.
    pub(super) fn slot(&self, coordinate: usize, index: usize) -> usize {
        let within = match self.order {
            Order::LowestFirst => index,
            Order::HighestFirst => self.degree - 1 - index,
            Order::Transposed => {
                let power_of_w = index / 9 + 2 * (index / 3 % 3);
                3 * (2 * (power_of_w % 3) + power_of_w / 3) + index % 3
            }
        };
        coordinate * self.degree + within
    }

    /// Reads a slot into zeroed `words`, less any flags. False if its padding is not zero.
    #[inline]
    pub(super) fn read(&self, bytes: &[u8], slot: usize, words: &mut [u64]) -> bool {
        let (padding, digits) = bytes[self.offset(slot)..self.offset(slot + 1)].split_at(self.padding);
        let shift_in = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        let top = if self.little_endian {
            let (whole, top) = digits.as_chunks();
            words.iter_mut().zip(whole).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
            top.iter().rev().fold(0, shift_in)
        } else {
            let (top, whole) = digits.as_rchunks();
            words.iter_mut().zip(whole.iter().rev()).for_each(|(word, bytes)| *word = u64::from_be_bytes(*bytes));
            top.iter().fold(0, shift_in)
        };
        if let Some(word) = words.get_mut(digits.len() / 8) {
            *word = top;
        }
        if self.flags.bits() > 0 && slot == if self.little_endian { self.slots() - 1 } else { 0 } {
            let value_bits = 8 * digits.len() - self.flags.bits() as usize;
            words[value_bits / 64] &= (1 << (value_bits % 64)) - 1;
        }
        padding.iter().all(|byte| *byte == 0)
    }

    pub(super) fn write(&self, bytes: &mut [u8], slot: usize, words: &[u64]) {
        let digits = &mut bytes[self.offset(slot) + self.padding..self.offset(slot + 1)];
        digits.iter_mut().zip(words.iter().flat_map(|word| word.to_le_bytes())).for_each(|(digit, byte)| *digit = byte);
        if !self.little_endian {
            digits.reverse();
        }
    }

    /// The point at infinity.
    pub fn infinity(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.width()];
        let length = self.flags.write(self.compressed, Header::Identity, &mut bytes);
        bytes.truncate(length);
        bytes
    }
}

//! Where each coefficient of an element lies in its bytes.

use super::flags::{Flags, Header};
use crate::curve::record::{Family, Format};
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
    /// Which of the record's Edwards forms the coordinates are in.
    pub(super) edwards_form: Option<usize>,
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
        let record = curve.record();
        let format = match encoding {
            Encoding::Raw => Format::Raw,
            Encoding::Sec1 | Encoding::Sec1Uncompressed if group == Group::G1 && record.edwards.is_none() => {
                Format::Sec1
            }
            _ => record.encodings.further.iter().find(|(name, _)| *name == encoding)?.1,
        };
        let plain = Self {
            compressed: false,
            montgomery: false,
            flags: Flags::Absent,
            edwards_form: None,
            little_endian: false,
            order: Order::LowestFirst,
            coefficient_bytes: record.coefficient_bytes(),
            padding: 0,
            degree: record.degree(group)?,
            coordinates: 1,
        };
        if group == Group::Gt {
            return match encoding {
                Encoding::Raw if record.family == Family::Kss18 => Some(Self { order: Order::Transposed, ..plain }),
                Encoding::Raw => Some(plain),
                Encoding::Gnark | Encoding::GnarkUncompressed => Some(Self { order: Order::HighestFirst, ..plain }),
                Encoding::Arkworks | Encoding::ArkworksUncompressed => Some(Self { little_endian: true, ..plain }),
                _ => None,
            };
        }
        let compressed = matches!(
            encoding,
            Encoding::Zcash
                | Encoding::Gnark
                | Encoding::Arkworks
                | Encoding::Sec1
                | Encoding::Rfc8032
                | Encoding::Circomlib
        );
        let point = Self { compressed, coordinates: if compressed { 1 } else { 2 }, flags: Flags::Zeros, ..plain };
        Some(match format {
            Format::Raw if record.edwards.is_some() => Self { flags: Flags::Absent, edwards_form: Some(0), ..point },
            Format::Raw => point,
            Format::Sec1 => Self { flags: Flags::Sec1, ..point },
            Format::Zcash => Self { flags: Flags::Zcash, order: Order::HighestFirst, ..point },
            Format::GnarkBn => Self { flags: Flags::GnarkBn, order: Order::HighestFirst, ..point },
            Format::Arkworks => Self { flags: Flags::Arkworks, little_endian: true, ..point },
            Format::Eip197 => Self { order: Order::HighestFirst, ..point },
            Format::Eip2537 => Self { padding: 64 - point.coefficient_bytes, ..point },
            Format::Snarkjs => Self { montgomery: true, little_endian: true, ..point },
            Format::Edwards { form, sign } => {
                let flags = if compressed { Flags::Edwards(sign) } else { Flags::Absent };
                Self { flags, edwards_form: Some(form), little_endian: true, ..point }
            }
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

    /// The element of GT whose coefficients, lowest first, are these words.
    pub fn element(&self, words: &[u64]) -> Vec<u8> {
        let mut bytes = vec![0; self.width()];
        for (index, coefficient) in words.chunks(words.len() / self.degree).enumerate() {
            self.write(&mut bytes, self.slot(0, index), coefficient);
        }
        bytes
    }

    /// The identity of G1 or G2.
    pub fn infinity(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.width()];
        if self.edwards_form.is_some() {
            self.write(&mut bytes, self.slots() - 1, &[1]);
            return bytes;
        }
        let length = self.flags.write(self.compressed, Header::Identity, &mut bytes);
        bytes.truncate(length);
        bytes
    }
}

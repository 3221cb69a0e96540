//! The points or equations of a request, stored flat: a few allocations, whatever their number.

use bytes::Bytes;
use pointgate_core::{Equation, Group};
use std::ops::Range;

/// Stands in for text that is not hex. No point and no run of pairs is two bytes long, so the library refuses it,
/// whereas empty bytes would be a true equation.
const NOT_HEX: [u8; 2] = [0xff; 2];

/// A list of byte strings, under 4 GiB in all.
#[derive(Default)]
pub(crate) struct ByteList {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    /// The entries that hold [`NOT_HEX`], in order.
    not_hex: Vec<u32>,
}

impl ByteList {
    pub(crate) fn with_capacity(entries: usize, bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ends: Vec::with_capacity(entries), not_hex: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn push(&mut self, entry: &[u8]) {
        self.bytes.extend_from_slice(entry);
        self.ends.push(self.bytes.len() as u32);
    }

    /// Hex in either case, with or without `0x`, and with any white space around it.
    pub(crate) fn push_hex(&mut self, text: &str) {
        let text = text.trim();
        let prefix = if matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]) { 2 } else { 0 };
        let start = self.bytes.len();
        self.bytes.resize(start + (text.len() - prefix) / 2, 0);
        if const_hex::decode_to_slice(text, &mut self.bytes[start..]).is_ok() {
            self.ends.push(self.bytes.len() as u32);
        } else {
            self.bytes.truncate(start);
            self.not_hex.push(self.len() as u32);
            self.push(&NOT_HEX);
        }
    }

    fn is_hex(&self, index: usize) -> bool {
        self.not_hex.binary_search(&(index as u32)).is_err()
    }

    fn memory(&self) -> usize {
        self.bytes.capacity() + size_of::<u32>() * (self.ends.capacity() + self.not_hex.capacity())
    }
}

pub(crate) enum Points {
    List(ByteList),
    /// A whole number of points. `held` is the size of the buffer that `bytes` is a part of.
    Packed {
        bytes: Bytes,
        width: usize,
        held: usize,
    },
}

impl Points {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Packed { bytes, width, .. } => bytes.len() / width,
        }
    }

    pub(super) fn get(&self, index: usize) -> &[u8] {
        match self {
            Self::List(list) => list.get(index),
            Self::Packed { bytes, width, .. } => &bytes[index * width..][..*width],
        }
    }

    pub(super) fn is_hex(&self, index: usize) -> bool {
        match self {
            Self::List(list) => list.is_hex(index),
            Self::Packed { .. } => true,
        }
    }

    pub(super) fn memory(&self) -> usize {
        match self {
            Self::List(list) => list.memory(),
            Self::Packed { held, .. } => *held,
        }
    }
}

/// Each equation owns a run of `operands`: one entry for `input`, or two for each pair, G1 first.
#[derive(Default)]
pub(crate) struct Equations {
    pub(crate) operands: ByteList,
    ends: Vec<u32>,
}

impl Equations {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { operands: ByteList::with_capacity(0, bytes), ends: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Makes an equation of the operands pushed since the last one.
    pub(crate) fn end_equation(&mut self) {
        self.ends.push(self.operands.len() as u32);
    }

    fn run(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)..self.ends[index] as usize
    }

    pub(super) fn get(&self, index: usize) -> Equation<'_> {
        let (run, operands) = (self.run(index), &self.operands);
        match run.len() {
            1 => Equation::Input(operands.get(run.start)),
            _ => Equation::Pairs(run.step_by(2).map(|g1| (operands.get(g1), operands.get(g1 + 1))).collect()),
        }
    }

    pub(super) fn pair_count(&self, index: usize, (g1_width, g2_width): (usize, usize)) -> usize {
        let run = self.run(index);
        match run.len() {
            1 => self.operands.get(run.start).len() / (g1_width + g2_width),
            operands => operands / 2,
        }
    }

    pub(super) fn point(&self, index: usize, (pair, group): (usize, Group), widths: (usize, usize)) -> Option<&[u8]> {
        let (g1, g2) = match self.get(index) {
            Equation::Input(input) => input.chunks_exact(widths.0 + widths.1).nth(pair)?.split_at(widths.0),
            Equation::Pairs(pairs) => *pairs.get(pair)?,
            _ => return None,
        };
        Some(if group == Group::G1 { g1 } else { g2 })
    }

    /// Whether the operand that holds `place`, or an equation's whole `input`, was hex.
    pub(super) fn is_hex(&self, index: usize, place: Option<(usize, Group)>) -> bool {
        let run = self.run(index);
        match (run.len(), place) {
            (1, _) => self.operands.is_hex(run.start),
            (_, Some((pair, group))) => self.operands.is_hex(run.start + 2 * pair + usize::from(group == Group::G2)),
            (_, None) => true,
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.operands.memory() + size_of::<u32>() * self.ends.capacity()
    }
}

//! The answers.

use crate::{Group, Method, Reason};

/// The verdicts on a list of items. `R` is what the check computes for each valid item, if anything.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a report holds the verdict; look at `is_valid`"]
pub struct Report<R = ()> {
    /// How many items were given.
    pub count: usize,
    /// Every invalid item, in index order. With identification off: at least one, if there is any.
    pub invalid: Vec<Invalid>,
    /// The indices of the points that are the identity, rejected or not, in order. For equations: the equation's
    /// index, once for each such point in it. With identification off, complete only if all is valid.
    pub identities: Vec<usize>,
    /// Any one bad item is reported valid with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
    /// The method that ran; never [`Method::Auto`]. For signatures and proofs it is [`Method::Batch`].
    pub method: Method,
    /// The valid points, if an output encoding was asked for.
    pub points: Option<EncodedPoints>,
    /// What the caller should know although it makes no item invalid: above all, the faults that were waived.
    pub warnings: Vec<Warning>,
    /// From a check that computes something: an entry for each item, `None` for an invalid one. With identification
    /// off there are none.
    pub results: Vec<Option<R>>,
}

impl<R> Report<R> {
    /// A report that has no fault yet, for a verifier to fill in.
    pub fn valid(count: usize, soundness_bits: u32, method: Method) -> Self {
        let (invalid, identities, warnings, results) = Default::default();
        Self { count, invalid, identities, soundness_bits, method, points: None, warnings, results }
    }

    /// The same verdicts, with each result converted.
    pub fn map_results<T>(self, mut convert: impl FnMut(R) -> T) -> Report<T> {
        let Self { count, invalid, identities, soundness_bits, method, points, warnings, results } = self;
        let results = results.into_iter().map(|result| result.map(&mut convert)).collect();
        Report { count, invalid, identities, soundness_bits, method, points, warnings, results }
    }

    /// Whether every item is valid. An empty list is.
    pub fn is_valid(&self) -> bool {
        self.invalid.is_empty()
    }
}

/// One invalid item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invalid {
    /// Its place in the input.
    pub index: usize,
    /// The first reason that applies.
    pub reason: Reason,
    /// For an equation with a bad point: the first pair that has one.
    pub pair: Option<usize>,
    /// For an equation with a bad point: the side of that pair.
    pub group: Option<Group>,
    /// For a transaction, signature or proof: where in the item the fault is, such as `proofs[17]`.
    pub field: Option<String>,
    /// A likely cause, for people.
    pub hint: Option<String>,
}

impl Invalid {
    /// A fault of the item as a whole.
    pub fn new(index: usize, reason: Reason) -> Self {
        Self { index, reason, pair: None, group: None, field: None, hint: None }
    }
}

/// A waived fault, or a harmless remark.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// A fixed name for programs.
    pub code: &'static str,
    /// An explanation for people.
    pub detail: String,
    /// The items that it is about, in order. None for a warning about a key, an option or a whole file.
    pub items: Vec<usize>,
}

impl Warning {
    /// About no item in particular.
    pub fn new(code: &'static str, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into(), items: Vec::new() }
    }
}

/// Output points, one for each valid input point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodedPoints {
    width: usize,
    bytes: Vec<u8>,
    /// Zero for a point that is left out. Only SEC1's identity is shorter than `width`.
    lengths: Vec<u16>,
}

impl EncodedPoints {
    pub(crate) fn new(width: usize, count: usize) -> Self {
        Self { width, bytes: vec![0; width * count], lengths: vec![0; count] }
    }

    pub(crate) fn set(&mut self, index: usize, encoded: &[u8]) {
        self.bytes[index * self.width..][..encoded.len()].copy_from_slice(encoded);
        self.lengths[index] = encoded.len() as u16;
    }

    /// The bytes for input `index`, or `None` if that input is invalid or does not exist.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let length = usize::from(*self.lengths.get(index)?);
        (length > 0).then(|| &self.bytes[index * self.width..][..length])
    }

    /// [`get`](Self::get) for each input in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        (0..self.lengths.len()).map(|index| self.get(index))
    }
}

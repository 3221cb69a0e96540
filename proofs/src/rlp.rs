//! Reads the entries of an RLP list in turn. alloy-rlp refuses every header that is not canonical.

use crate::Reason;
use crate::report::{Fault, InField};
use alloy_rlp::{EMPTY_LIST_CODE, Header};

/// The entries of a list that are still unread.
#[derive(Clone, Copy)]
pub(crate) struct List<'a>(pub &'a [u8]);

impl<'a> List<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn next_is_list(self) -> bool {
        self.0.first().is_some_and(|&first| first >= EMPTY_LIST_CODE)
    }

    pub fn list(&mut self) -> Result<Self, Reason> {
        Header::decode_bytes(&mut self.0, true).map(Self).map_err(|_| Reason::BadEncoding)
    }

    pub fn string(&mut self) -> Result<&'a [u8], Reason> {
        Header::decode_bytes(&mut self.0, false).map_err(|_| Reason::BadEncoding)
    }

    /// The payload of the next entry, whatever its kind.
    pub fn any(&mut self) -> Result<&'a [u8], Reason> {
        if self.next_is_list() { self.list().map(|list| list.0) } else { self.string() }
    }

    pub fn string_of(&mut self, length: usize) -> Result<&'a [u8], Reason> {
        Some(self.string()?).filter(|string| string.len() == length).ok_or(Reason::BadLength)
    }

    /// An integer of at most `N` bytes and without leading zeros, padded to that width.
    pub fn integer<const N: usize>(&mut self) -> Result<[u8; N], Reason> {
        let digits = self.string()?;
        if digits.len() > N || digits.first() == Some(&0) {
            return Err(Reason::BadEncoding);
        }
        let mut padded = [0; N];
        padded[N - digits.len()..].copy_from_slice(digits);
        Ok(padded)
    }

    pub fn number(&mut self) -> Result<u64, Reason> {
        self.integer().map(u64::from_be_bytes)
    }

    pub fn word(&mut self) -> Result<[u8; 32], Reason> {
        self.integer()
    }

    /// The list `field`, with each entry as `read` takes it. Checking each as it comes keeps the result within a few
    /// times the input's size.
    pub fn entries<T>(&mut self, field: &str, read: impl Fn(&mut Self) -> Result<T, Reason>) -> Result<Vec<T>, Fault> {
        let mut list = self.list().in_field(field)?;
        let mut entries = Vec::new();
        while !list.is_empty() {
            entries.push(read(&mut list).in_entry(field, entries.len())?);
        }
        Ok(entries)
    }

    /// The bytes that were read since `earlier` was all that was left.
    pub fn read_since(self, earlier: &'a [u8]) -> &'a [u8] {
        &earlier[..earlier.len() - self.0.len()]
    }

    /// Requires that nothing is left.
    pub fn end(self) -> Result<(), Reason> {
        if self.is_empty() { Ok(()) } else { Err(Reason::BadEncoding) }
    }
}

//! Reads the entries of an RLP list in turn. alloy-rlp refuses every header that is not canonical.

use crate::Reason;
use alloy_rlp::{EMPTY_LIST_CODE, Header};

/// The entries of a list that are still unread.
#[derive(Clone, Copy)]
pub(super) struct List<'a>(pub &'a [u8]);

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

    pub fn string_of(&mut self, length: usize) -> Result<&'a [u8], Reason> {
        Some(self.string()?).filter(|string| string.len() == length).ok_or(Reason::BadLength)
    }

    /// An integer of at most `width` bytes, without leading zeros.
    pub fn integer(&mut self, width: usize) -> Result<&'a [u8], Reason> {
        Some(self.string()?)
            .filter(|bytes| bytes.len() <= width && bytes.first() != Some(&0))
            .ok_or(Reason::BadEncoding)
    }

    /// Requires that nothing is left.
    pub fn end(self) -> Result<(), Reason> {
        if self.is_empty() { Ok(()) } else { Err(Reason::BadEncoding) }
    }
}

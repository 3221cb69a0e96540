//! Why a file could not be checked. A bad point or a broken relation is a finding, never an error.

use std::io;

/// A file that could not be checked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is truncated, inconsistent, ambiguous, past a limit or of no known layout.
    #[error("{0}")]
    Malformed(String),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The library refused an option or could not run.
    #[error(transparent)]
    Library(#[from] pointgate_core::Error),
    /// The judge gave no verdicts, or impossible ones.
    #[error("{0}")]
    Judge(String),
}

/// An [`Error::Malformed`] from a format string.
macro_rules! malformed {
    ($($message:tt)*) => { $crate::Error::Malformed(format!($($message)*)) };
}
pub(crate) use malformed;

/// The start of some text from the file, quoted and escaped so that it is safe on a terminal.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let text = text.as_ref();
    let ellipsis = if text.len() > SHOWN { "…" } else { "" };
    format!("{:?}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}

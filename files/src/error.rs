//! Why a file could not be checked. A bad point or a broken relation is a finding, never an error.

use std::io;

/// A file that could not be checked.
#[derive(Debug, thiserror::Error)]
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

pub(crate) use pointgate_formats::quoted;

impl From<pointgate_formats::Error> for Error {
    fn from(error: pointgate_formats::Error) -> Self {
        Self::Malformed(error.0)
    }
}

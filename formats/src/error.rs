//! Why some text or bytes have no meaning.

/// The input is truncated, inconsistent, ambiguous, past a limit or of no known layout. The text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// An [`Error`] from a format string.
#[macro_export]
macro_rules! malformed {
    ($($message:tt)*) => { $crate::Error(format!($($message)*)) };
}

/// The start of some text from the input, quoted and escaped so that it is safe on a terminal.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let text = text.as_ref();
    let ellipsis = if text.len() > SHOWN { "…" } else { "" };
    format!("{:?}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}

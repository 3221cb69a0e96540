//! What makes a whole call fail. A bad point or a false equation is a verdict, never an error.

use crate::Reason;
use std::fmt::Display;

/// A request that cannot be answered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option has a value that is unknown, out of range, or not offered for the curve and group.
    #[error("{message}")]
    #[non_exhaustive]
    BadOption {
        /// The option's name, as in a REST request.
        option: &'static str,
        /// The cause and the accepted values.
        message: String,
        /// The accepted values, where they are a list of names.
        accepted: Vec<String>,
    },
    /// Packed input is not a whole number of points.
    #[error("{length} bytes is not a whole number of {width}-byte points ({} left over)", length % width)]
    #[non_exhaustive]
    LeftoverBytes {
        /// The input's length in bytes.
        length: usize,
        /// The encoding's width in bytes.
        width: usize,
    },
    /// An operand of a group operation is not a valid element.
    #[error("operand {index} is invalid: {reason}")]
    #[non_exhaustive]
    InvalidOperand {
        /// The operand's place in the input.
        index: usize,
        /// What is wrong with it.
        reason: Reason,
    },
    /// The operating system gave no random bytes, so no randomised check could run.
    #[error("no randomness from the operating system: {0}")]
    Randomness(String),
}

impl Error {
    /// An option's value is refused, for the cause in `message`.
    pub fn bad_option(option: &'static str, message: String) -> Self {
        Self::BadOption { option, message, accepted: Vec::new() }
    }

    /// A result other than the identity would be written as the identity is.
    pub(crate) fn unwritable(option: &'static str) -> Self {
        let message = "the result is a point of order 2 for which this encoding has no bytes";
        Self::bad_option(option, message.to_owned())
    }

    /// `cause`, followed by the values that would do.
    pub fn not_among(option: &'static str, cause: impl Display, accepted: &[impl Display]) -> Self {
        let accepted: Vec<String> = accepted.iter().map(ToString::to_string).collect();
        Self::BadOption { option, message: format!("{cause}; accepted: {}", accepted.join(", ")), accepted }
    }

    /// `given` is none of the `accepted` names. The message quotes its start, escaped.
    pub fn unknown_name(option: &'static str, given: &str, accepted: &[impl Display]) -> Self {
        const QUOTED_CHARACTERS: usize = 64;
        let quoted: String = given.chars().take(QUOTED_CHARACTERS).collect();
        Self::not_among(option, format_args!("unknown {option} {quoted:?}"), accepted)
    }
}

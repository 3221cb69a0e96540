//! Hashing to a curve, by RFC 9380 with SHA-256. Section numbers in this module are that RFC's.

mod expand;

pub(crate) use expand::Expander;
pub use expand::expand_message_xmd;

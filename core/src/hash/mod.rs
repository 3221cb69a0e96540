//! Hashing to a curve, by RFC 9380 with SHA-256. Section numbers in this module are that RFC's.

mod expand;
mod hasher;
mod increment;
mod svdw;
mod swu;
mod to_field;

pub(crate) use expand::Expander;
pub use expand::expand_message_xmd;
pub(crate) use hasher::{Hasher, hasher};
pub(crate) use increment::first_points;

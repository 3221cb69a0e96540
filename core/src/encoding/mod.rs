//! Strict conversion between bytes and group elements: bytes are accepted only if encoding gives them back.

mod codec;
mod coefficients;
mod edwards;
mod flags;
mod layout;
mod list;
mod points;
mod target;

pub(crate) use codec::{Codec, Decoded, GroupElem, Status};
pub(crate) use layout::Layout;
pub(crate) use list::EncodedList;
pub(crate) use points::PointCodec;
pub(crate) use target::TargetCodec;

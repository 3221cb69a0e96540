//! Strict conversion between bytes and group elements: bytes are accepted only if encoding gives them back.

mod codec;
mod flags;
mod layout;
mod list;

pub(crate) use codec::{Codec, Decoded, GroupElem, PointCodec, Status, TargetCodec};
pub(crate) use layout::Layout;
pub(crate) use list::EncodedList;

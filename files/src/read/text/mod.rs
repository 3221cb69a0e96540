//! Text files of hex points.

mod list;
mod preamble;
mod setup;
mod words;

pub(super) use list::read_list;
pub(super) use setup::{read_setup, starts_like_setup};

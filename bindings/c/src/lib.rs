//! pointgate's C interface. The opening comment of `include/pointgate.h` is *the contract* that every `unsafe` here
//! relies on. That header is generated: its fixed part, in `generator/templates`, repeats the `repr(C)` types of this
//! crate, and documents them.

#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "one contract covers every function")]

mod call;
mod handles;
mod input;
mod layout;
mod points;
mod report;
mod verify;

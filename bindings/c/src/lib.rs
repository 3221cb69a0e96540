//! pointgate's C interface. `include/pointgate.h` is generated from these sources and from `cbindgen.toml`, whose
//! opening comment is *the contract* that every `unsafe` here relies on.

#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "one contract covers every function")]

mod call;
mod input;
mod kzg;
mod points;
mod report;
mod signatures;
mod snark;

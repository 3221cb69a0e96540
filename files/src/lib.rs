//! Finds the points in a setup, key, proof or list, has them judged, and checks the relations between them.
//!
//! This crate is internal to the `pointgate` binary: its interface may change in any release. The library for other
//! programs is [`pointgate_core`].
//!
//! A file is consumed in one pass. The hash, the verdicts and the relations all come from the bytes of that pass, so
//! they describe one and the same content even if the file changes meanwhile.

mod check;
mod chunk;
mod concern;
mod contents;
mod error;
mod field;
mod input;
mod judge;
mod kzg_setup;
mod options;
mod read;
mod relations;
mod repeats;
mod report;
mod role;
mod scan;
mod tally;
pub mod verify;

pub use check::{check, list_points};
pub use concern::{Concern, Standing};
pub use contents::{Contents, read_key_file};
pub use error::Error;
pub use field::PointKind;
pub use input::{Input, Progress};
pub use judge::{Judge, Refusals};
pub use kzg_setup::{load_kzg_setup, read_kzg_setup};
pub use options::{CheckOptions, Format};
pub use report::{BadPoint, FieldSummary, FileReport, Outcome, Relation};

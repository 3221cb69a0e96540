//! Every JSON layout.
#![no_main]

use pointgate_files::Format;
use pointgate_fuzz::files::{options, read_both_ways};

libfuzzer_sys::fuzz_target!(|file: &[u8]| read_both_ways(file, &options(Some(Format::Json))));

//! Format detection, hex lists, tables and c-kzg setups.
#![no_main]

use pointgate_files::Format;
use pointgate_fuzz::files::{options, read, read_both_ways};
use std::num::NonZeroUsize;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    read_both_ways(file, &options(None));
    _ = read(file, &options(Some(Format::KzgText)));
    let mut table = options(Some(Format::Hex));
    table.column = NonZeroUsize::new(file.len() % 3);
    _ = read(file, &table);
});

//! `.ptau` and `.zkey`.
#![no_main]

use pointgate_files::Format;
use pointgate_fuzz::files::{options, read};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let format = if file.starts_with(b"p") { Format::Ptau } else { Format::Zkey };
    // Each point is the bytes at the offset that its location names.
    for (location, bytes) in read(file, &options(Some(format))).unwrap_or_default() {
        let offset: usize = location.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(file[offset..].starts_with(&bytes.unwrap()), "{location}");
    }
});

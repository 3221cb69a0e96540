//! Packed points, gnark and arkworks vectors, and telling them apart.
#![no_main]

use pointgate_core::{Curve, Encoding, Group};
use pointgate_files::Format;
use pointgate_fuzz::files::{options, read};

/// The byte chooses a value, or leaves the flag out.
fn flag<T: Copy>(values: &[T], byte: u8) -> Option<T> {
    values.get(usize::from(byte) % (values.len() + 1)).copied()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [curve, group, encoding, file @ ..] = input else { return };
    let mut options = options(None);
    options.curve = flag(Curve::ALL, *curve);
    options.group = flag(Group::ALL, *group);
    options.encoding = flag(Encoding::ALL, *encoding);
    _ = read(file, &options);

    // The points are all of the file but its count.
    for (format, count_bytes) in [(Format::Packed, 0), (Format::Gnark, 4), (Format::Arkworks, 8)] {
        options.format = Some(format);
        if let Ok(points) = read(file, &options) {
            let bytes: Vec<u8> = points.into_iter().flat_map(|(_, bytes)| bytes.unwrap()).collect();
            assert_eq!(bytes, file[count_bytes..]);
        }
    }
});

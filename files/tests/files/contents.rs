//! Files that are read whole.

use crate::support::assert_refused;
use flate2::{Compression, write::GzEncoder};
use pointgate_files::{Contents, Input};
use sha2::{Digest, Sha256};
use std::io::{self, Cursor, Write};

fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read(file: &[u8], most_bytes: u64) -> io::Result<Contents> {
    Contents::read(Input::seekable(Cursor::new(file)), most_bytes)
}

#[test]
fn every_way_to_save_some_bytes_gives_them_back() {
    let bytes = [0xff, 0xfe, 0x12, 0x9a, 0xc3, 0x77];
    let text = "\u{feff}\"0XFFfe12\r\n9ac377\"\r\n";
    let little_endian = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let big_endian = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    for plain in [&bytes[..], b"fffe129ac377", text.as_bytes(), &little_endian, &big_endian] {
        for file in [plain.to_vec(), zipped(plain)] {
            let contents = read(&file, 1 << 20).unwrap();
            assert_eq!(contents.spelled()[..], bytes, "{file:x?}");
            assert_eq!((&contents.sha256[..], contents.stored_length), (&Sha256::digest(&file)[..], file.len() as u64));
        }
    }
}

#[test]
fn the_limits_hold_for_what_is_unpacked() {
    let refusal = |file: &[u8], most_bytes| read(file, most_bytes).err().unwrap().to_string();
    let mebibyte = zipped(&vec![0; 1 << 20]);
    assert!(read(&mebibyte, 1 << 20).is_ok());
    assert!(refusal(&mebibyte.repeat(2), 1 << 20).contains("larger than 1 MiB"));
    assert!(refusal(&vec![0; (1 << 20) + 1], 1 << 20).contains("larger than 1 MiB"));

    let bomb = mebibyte.repeat(1024);
    assert!(refusal(&bomb, 256 << 20).contains("expands to more than 32 MiB plus 16 times"));
    assert_refused(bomb, "expands to more than 32 MiB plus 16 times");
}

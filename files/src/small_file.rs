//! Small files as users save them: keys, proofs and inputs, each as JSON, hex or binary.

use anyhow::{Context, Result, ensure};
use std::{fs::File, io::Read, path::Path};

/// Room for a key with the most inputs, as indented JSON.
const MAX_BYTES: u64 = 64 << 20;

/// The file's [`plain`] bytes.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    let length = outcome.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(length as u64 <= MAX_BYTES, "{} is larger than {} MiB", path.display(), MAX_BYTES >> 20);
    Ok(plain(bytes))
}

/// Text as UTF-8 with no byte-order mark, hex as the bytes that it spells, and anything else as it is.
pub fn plain(bytes: Vec<u8>) -> Vec<u8> {
    let mut text = String::new();
    let is_text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .build(&bytes[..])
        .read_to_string(&mut text)
        .is_ok();
    // Binary data may start like UTF-16 by chance, but is then not ASCII.
    if !is_text || !text.is_ascii() {
        return bytes;
    }
    let digits: String = text.trim().trim_matches('"').split_whitespace().collect();
    const_hex::decode(digits).unwrap_or_else(|_| text.into())
}

//! A file that is read whole, as users save it: perhaps in gzip, and as binary, UTF-8, UTF-16 or hex.

use crate::{
    Input,
    input::{Observer, as_text},
};
use anyhow::{Context, Result};
use pointgate_formats::hex;
use std::{borrow::Cow, io, path::Path};

/// Room for a key with the most inputs, as indented JSON.
const MAX_KEY_BYTES: u64 = 64 << 20;

/// What a file holds.
pub struct Contents {
    /// Of the file as it is stored.
    pub sha256: [u8; 32],
    /// Of the file as it is stored.
    pub stored_length: u64,
    /// Text as UTF-8 with no byte-order mark, or else the bytes.
    body: Result<String, Vec<u8>>,
}

impl Contents {
    /// Fails if it is longer than `most_bytes` once unpacked.
    pub fn read(input: Input<'_>, most_bytes: u64) -> io::Result<Self> {
        let observer = Observer::new(&());
        let bytes = input.into_bytes(observer.clone(), most_bytes)?;
        let (sha256, stored_length) = observer.finish();
        let body = if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..]) {
            // Binary data may start like UTF-16 by chance, but then has hardly any ASCII.
            let is_mostly_ascii = |text: &String| 2 * text.bytes().filter(u8::is_ascii).count() >= text.len();
            io::read_to_string(as_text(&bytes[..])).ok().filter(is_mostly_ascii).ok_or(bytes)
        } else {
            String::from_utf8(bytes).map_err(|error| error.into_bytes())
        };
        Ok(Self { sha256, stored_length, body })
    }

    /// The text, if it is some.
    pub fn text(&self) -> Option<&str> {
        self.body.as_deref().ok()
    }

    /// The bytes, with text as UTF-8.
    pub fn bytes(&self) -> &[u8] {
        self.body.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    /// The [`bytes`](Self::bytes), or those that they spell if they are hex, which may be quoted or wrapped over lines.
    pub fn spelled(&self) -> Cow<'_, [u8]> {
        let text = self.text().map(|text| text.trim().trim_matches('"')).filter(|text| !text.starts_with(['{', '[']));
        let spelled = text.and_then(|text| hex::decode(&String::from_iter(text.split_whitespace())));
        spelled.map_or(self.bytes().into(), Cow::Owned)
    }
}

/// The [spelled](Contents::spelled) bytes of a key, or of the options that go with one.
pub fn read_key_file(path: &Path) -> Result<Vec<u8>> {
    let contents = Input::open(path).and_then(|input| Contents::read(input, MAX_KEY_BYTES));
    Ok(contents.with_context(|| format!("cannot read {}", path.display()))?.spelled().into_owned())
}

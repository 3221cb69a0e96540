//! A file that was read whole, as bytes, as text and as JSON.

use super::json::{self, Node};
use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// About a thousand blobs in hex.
const MAX_FILE_BYTES: u64 = 256 << 20;

pub(super) struct Document {
    /// For messages.
    pub name: String,
    pub bytes: Vec<u8>,
    /// From UTF-8, or from UTF-16 that has a byte-order mark.
    pub text: Option<String>,
    /// For text that starts as JSON does.
    json: Option<serde_json::Result<Value>>,
}

impl Document {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let from_stdin = path == Path::new("-");
        let name = if from_stdin { "standard input".into() } else { path.to_string_lossy().into_owned() };
        let bytes = if from_stdin { read_limited(io::stdin().lock()) } else { read_file(path) };
        let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
        Ok(Self::new(name, bytes))
    }

    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&bytes[..]);
        let text = io::read_to_string(decoded).ok();
        let json = text.as_deref().filter(|text| text.trim_start().starts_with(['{', '['])).map(json::parse);
        Self { name, bytes, text, json }
    }

    /// The top of the file, if it is JSON.
    pub fn json(&self) -> Option<Node<'_>> {
        Some(Node::root(self.json.as_ref()?.as_ref().ok()?))
    }

    /// The objects of the file: the one at the top or those of the list there, with the envelopes of APIs taken off.
    pub fn records(&self) -> Result<Vec<Node<'_>>> {
        let payload = self.json().context("it is not JSON")?.payload()?;
        if payload.value.is_array() { payload.entries() } else { Ok(vec![payload]) }
    }

    /// Whether one of the [`records`](Self::records) has one of these members.
    pub fn has_member(&self, keys: &[&str]) -> bool {
        let has_one = |record: &Node<'_>| keys.iter().any(|key| record.optional(key).is_some());
        self.records().is_ok_and(|records| records.iter().any(has_one))
    }

    /// Fails with the cause, if no reader could have recognised the file.
    pub fn explain_unreadable(&self) -> Result<()> {
        ensure!(self.text.as_ref().is_none_or(|text| !text.trim().is_empty()), "it is empty");
        match &self.json {
            Some(Err(error)) => bail!("bad JSON: {error}"),
            Some(Ok(_)) => self.records().map(drop),
            None => Ok(()),
        }
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len())?;
    read_limited(file)
}

fn read_limited(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_length(source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn check_length(length: u64) -> Result<()> {
    ensure!(length <= MAX_FILE_BYTES, "it is larger than {} MiB; split it", MAX_FILE_BYTES >> 20);
    Ok(())
}

//! A file that was read whole, as bytes, as text and as JSON.

use super::json::Node;
use anyhow::{Context, Result, bail, ensure};
use pointgate_files::{Contents, Input};
use pointgate_formats::{
    Error,
    json::{self, Value},
};
use std::{io, path::Path};

/// About a thousand blobs in hex.
const MAX_FILE_BYTES: u64 = 256 << 20;

pub(super) struct Document {
    /// For messages.
    pub name: String,
    pub contents: Contents,
    /// For text that starts as JSON does.
    json: Option<Result<Value, Error>>,
}

impl Document {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let name = if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() };
        Input::open(path).and_then(|input| Self::new(&name, input)).with_context(|| format!("cannot read {name}"))
    }

    pub fn new(name: &str, input: Input<'_>) -> io::Result<Self> {
        let contents = Contents::read(input, MAX_FILE_BYTES)?;
        let json = contents.text().filter(|text| text.trim_start().starts_with(['{', '[']));
        Ok(Self { name: name.into(), json: json.map(|text| json::parse(text.as_bytes())), contents })
    }

    /// The top of the file, if it is JSON.
    pub fn json(&self) -> Option<Node<'_>> {
        Some(Node::root(self.json.as_ref()?.as_ref().ok()?))
    }

    /// The objects of the file: the one at the top or those of the list there, with the envelopes of APIs taken off.
    pub fn records(&self) -> Result<Vec<Node<'_>>> {
        let payload = self.json().context("it is not JSON")?.payload()?;
        if payload.value.array().is_some() { payload.entries() } else { Ok(vec![payload]) }
    }

    /// Whether one of the [`records`](Self::records) has one of these members.
    pub fn has_member(&self, keys: &[&str]) -> bool {
        let has_one = |record: &Node<'_>| keys.iter().any(|key| record.optional(key).is_some());
        self.records().is_ok_and(|records| records.iter().any(has_one))
    }

    /// Fails with the cause, if no reader could have recognised the file.
    pub fn explain_unreadable(&self) -> Result<()> {
        ensure!(self.contents.text().is_none_or(|text| !text.trim().is_empty()), "it is empty");
        match &self.json {
            Some(Err(error)) => bail!("{error}"),
            Some(Ok(_)) => self.records().map(drop),
            None => Ok(()),
        }
    }
}

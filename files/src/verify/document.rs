//! A file that was read whole, as bytes, as text and as a tree.

use super::{
    Reader, inputs,
    node::Node,
    proofs::{add_unread, is_proof},
    records::Records,
    ssz,
};
use crate::{Contents, Input};
use anyhow::{Result, anyhow, ensure};
use pointgate_formats::json::{self, Value};
use std::io;

/// About a thousand blobs in hex.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// A file's contents, and its tree if it is JSON or SSZ.
pub struct ParsedFile {
    /// What the file holds.
    pub contents: Contents,
    tree: Option<Result<Value, pointgate_formats::Error>>,
    is_ssz: bool,
}

impl ParsedFile {
    /// Fails only if the file cannot be read, or is too large.
    pub fn read(input: Input<'_>) -> io::Result<Self> {
        let contents = Contents::read(input, MAX_FILE_BYTES)?;
        let bytes = contents.spelled();
        // Text that merely has the length of some blobs is no SSZ, and bytes may start like JSON by chance.
        let plain_text = contents.text().filter(|text| text.len() == bytes.len() && !text.contains('\0'));
        let tree = match plain_text {
            Some(text) => text.trim_start().starts_with(['{', '[']).then(|| json::parse(text.as_bytes())),
            None => ssz::tree(&bytes),
        };
        Ok(Self { is_ssz: plain_text.is_none() && tree.is_some(), tree, contents })
    }

    /// Whether its offsets and its length are exactly those of a known SSZ container.
    pub fn is_ssz(&self) -> bool {
        self.is_ssz
    }

    /// The tree, if the file is meant to be one.
    pub(super) fn tree(&self) -> Option<Result<&Value>> {
        Some(self.tree.as_ref()?.as_ref().map_err(|error| error.clone().into()))
    }
}

/// A file with its records found.
pub(super) struct Document<'a> {
    pub contents: &'a Contents,
    records: Option<Result<Records<'a>>>,
}

impl<'a> Document<'a> {
    pub fn new(file: &'a ParsedFile) -> Self {
        Self { contents: &file.contents, records: file.tree().map(|tree| Records::of(tree?)) }
    }

    /// The value at the top or those of the list there, with the envelopes of APIs taken off. There are none unless the
    /// file is a sound tree.
    pub fn records(&self) -> &[Node<'a>] {
        if let Some(Ok(records)) = &self.records { &records.nodes } else { &[] }
    }

    /// Whether one of the [`records`](Self::records) has one of these members.
    pub fn has_member(&self, keys: &[&str]) -> bool {
        self.records().iter().any(|record| record.has(keys))
    }

    /// What the file holds beside the members that `reader` knows, for the report.
    pub fn passed_over(&self, reader: &Reader) -> Option<String> {
        let Some(Ok(Records { nodes, passed_over })) = &self.records else { return None };
        let mut passed_over = passed_over.clone();
        let known = Vec::from_iter(reader.members.iter().copied().flatten().chain(reader.marks).copied());
        for record in nodes {
            if is_proof(record) {
                add_unread(record, &inputs::MEMBERS, &mut passed_over);
                continue;
            }
            passed_over.add_members(record, &known);
            if let Some(proof) = record.optional("proof").filter(is_proof) {
                add_unread(&proof, &[], &mut passed_over);
            }
        }
        passed_over.in_words()
    }

    /// Fails with the cause, if the file is empty or is no sound tree although it starts like one.
    pub fn explain_unreadable(&self) -> Result<()> {
        ensure!(self.contents.text().is_none_or(|text| !text.trim().is_empty()), "it is empty");
        let lines = self.contents.text().unwrap_or_default().lines().map(str::trim);
        let first = lines.enumerate().find(|(_, line)| !(line.is_empty() || line.starts_with(['#', '/', '`'])));
        if let Some((index, _)) = first.filter(|(_, line)| line.starts_with(['{', '['])) {
            let is_text = !self.contents.bytes().contains(&0);
            ensure!(
                self.records.is_some() || !is_text,
                "JSON has no comments; remove the text before line {}",
                index + 1
            );
        }
        match &self.records {
            Some(Err(error)) => Err(anyhow!("{error}")),
            Some(Ok(records)) if records.nodes.is_empty() => Err(anyhow!("its list is empty")),
            _ => Ok(()),
        }
    }
}

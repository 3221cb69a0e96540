//! Public inputs in a file, as numbers in text. The verifier judges their form and range.

use crate::{verify::document::Document, verify::json::Node};
use anyhow::{Context, Result, bail};
use pointgate_formats::json::Value;
use pointgate_proofs::snark::Inputs;
use std::path::Path;

/// The members under which tools save a proof's inputs.
const MEMBERS: [&str; 6] = ["publicSignals", "public_signals", "publicInputs", "public_inputs", "inputs", "public"];

/// The inputs that stand beside a proof in its file.
pub(super) fn beside(record: &Node<'_>) -> Result<Option<Vec<String>>> {
    let mut lists = MEMBERS.iter().filter_map(|key| record.optional(key));
    match (lists.next(), lists.next()) {
        (Some(one), Some(other)) => bail!("both {} and {} could be the inputs", one.path, other.path),
        (list, _) => list.as_ref().map(numbers).transpose(),
    }
}

/// JSON, gnark's or arkworks' bytes, or numbers between spaces, commas or semicolons.
pub(super) fn read(path: &Path) -> Result<Vec<String>> {
    let document = Document::read(path)?;
    of_document(&document).with_context(|| format!("cannot read the inputs in {}", document.name))
}

fn of_document(document: &Document) -> Result<Vec<String>> {
    if let Some(root) = document.json() {
        return beside(&root)?.map_or_else(|| numbers(&root), Ok);
    }
    let bytes = document.contents.spelled();
    if let Some(numbers) = [Inputs::Gnark(&bytes), Inputs::Arkworks(&bytes)].iter().find_map(Inputs::to_text) {
        return Ok(numbers);
    }
    let text = document.contents.text().filter(|text| !text.contains('\0'));
    let text = text.context("it is neither text, nor gnark's public witness, nor an arkworks vector")?;
    if text.trim_start().starts_with(['[', '{']) {
        document.explain_unreadable()?;
    }
    let words = text.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
    Ok(words.filter(|word| !word.is_empty()).map(String::from).collect())
}

fn numbers(list: &Node<'_>) -> Result<Vec<String>> {
    let number = |entry: &Node<'_>| match entry.value {
        Value::Text(text) => Ok(text.clone()),
        Value::Count(number) => Ok(number.to_string()),
        _ => bail!("{} is neither a string nor a whole number below 2^64; put large numbers in quotes", entry.path),
    };
    list.entries()?.iter().map(number).collect()
}

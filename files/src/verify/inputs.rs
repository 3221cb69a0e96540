//! Public inputs in a file, as numbers in text. The verifier judges their count and range.

use super::{ParsedFile, demands::words, node::Node};
use crate::Input;
use anyhow::{Context, Result, bail, ensure};
use pointgate_core::Reason;
use pointgate_formats::{json::Value, number::word, quoted};
use pointgate_proofs::snark::Inputs;
use std::path::Path;

/// The members under which tools save a proof's inputs.
pub(super) const MEMBERS: [&str; 7] =
    ["inputs", "publicSignals", "public_signals", "pubSignals", "publicInputs", "public_inputs", "public"];
/// More than any key takes.
const MAX_INPUTS: usize = 1 << 17;

/// The inputs that stand beside a proof in its file.
pub(super) fn beside(record: &Node<'_>) -> Result<Option<Vec<String>>> {
    record.one_of(&MEMBERS)?.as_ref().map(numbers).transpose()
}

/// The file of `--inputs`: JSON, gnark's or arkworks' bytes, or numbers between spaces, commas or semicolons.
pub fn read_inputs(path: &Path) -> Result<Vec<String>> {
    let read = || of_file(&Input::open(path).and_then(ParsedFile::read)?);
    read().with_context(|| format!("cannot read the inputs in {}", path.display()))
}

fn of_file(file: &ParsedFile) -> Result<Vec<String>> {
    let bytes = file.contents.spelled();
    if let Some(numbers) = [Inputs::Gnark(&bytes), Inputs::Arkworks(&bytes)].iter().find_map(Inputs::to_text) {
        return Ok(numbers);
    }
    let text = file.contents.text().filter(|text| !text.contains('\0'));
    let text = text.context("it is neither text, nor gnark's public witness, nor an arkworks vector")?;
    ensure!(!text.trim().is_empty(), "it is empty; for no inputs, write []");
    let inputs = match file.tree().filter(|_| !file.is_ssz()).transpose()?.map(Node::root) {
        Some(root) => beside(&root)?.map_or_else(|| numbers(&root), Ok)?,
        None => words(text).take(MAX_INPUTS + 1).map(String::from).collect(),
    };
    ensure!(inputs.len() <= MAX_INPUTS, "it has more than {MAX_INPUTS} numbers");
    explain_unreadable(&inputs).map_or(Ok(inputs), |cause| bail!(cause))
}

/// Names the first of the inputs that is no number, or whose radix is in doubt.
pub(super) fn explain_unreadable(inputs: &[String]) -> Option<String> {
    let unreadable = inputs.iter().find(|input| word(input) == Err(Reason::BadEncoding))?;
    Some(format!("{} is no number in decimal, or in hex after 0x; remove any comment or header", quoted(unreadable)))
}

/// The entries of a list of numbers, as text.
pub(super) fn numbers(list: &Node<'_>) -> Result<Vec<String>> {
    let number = |entry: &Node<'_>| match entry.value {
        Value::Text(text) => Ok(text.trim().into()),
        Value::Count(count) => Ok(count.to_string()),
        _ => bail!("{entry} is neither a string nor a whole number below 2^64; put large numbers in quotes"),
    };
    list.entries()?.iter().map(number).collect()
}

/// Whether two lists have the same numbers, however they are written.
pub(super) fn are_equal(one: &[String], other: &[String]) -> bool {
    let is_same =
        |(one, other): (&String, &String)| one == other || word(one).is_ok_and(|number| Ok(number) == word(other));
    one.len() == other.len() && one.iter().zip(other).all(is_same)
}

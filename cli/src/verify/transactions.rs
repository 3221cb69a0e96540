//! Blob transactions in their network form: one in binary, or any number in hex, on lines or in JSON.

use super::{
    Arguments, Reader,
    document::Document,
    judge::{Fault, Judge, Located, Scheme},
    report::Findings,
};
use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use const_hex::encode_prefixed;
use pointgate_core::Reason;
use pointgate_formats::hex;
use pointgate_proofs::{Report, Verifier, kzg::TransactionRules};
use serde_json::{Value, json};

pub(super) const READER: Reader = Reader { kind: "a raw blob transaction (binary or hex)", recognises, verify };

const FIELD: &str = "transaction";
/// Bounds the memory that a file of tiny lines takes. No file within the size limit holds as many real transactions.
const MAX_LINES: usize = 1 << 16;

#[derive(Args)]
#[command(next_help_heading = "Blob transactions")]
pub(super) struct Rules {
    /// The most blobs in one transaction [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_blobs: Option<u32>,
    /// The wrapper: 0 has blob proofs (EIP-4844), and 1 has cell proofs (EIP-7594) [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=1))]
    wrapper_version: Option<u8>,
}

impl Rules {
    pub fn are_given(&self) -> bool {
        self.max_blobs.is_some() || self.wrapper_version.is_some()
    }
}

impl Scheme for Rules {
    type Item = Vec<u8>;

    fn name(&self) -> &'static str {
        "blob-transactions"
    }

    fn verify(&self, verifier: Verifier, items: &[Vec<u8>]) -> Result<Report> {
        let rules = TransactionRules::new();
        let rules = self.max_blobs.map_or(rules, |most| rules.max_blobs(most as usize));
        let rules = self.wrapper_version.map_or(rules, |version| rules.wrapper_version(version));
        Ok(verifier.blob_transactions(items, rules)?)
    }

    fn request(&self, items: &[Vec<u8>]) -> Value {
        let items: Vec<_> = items.iter().map(|bytes| json!({ FIELD: encode_prefixed(bytes) })).collect();
        json!({ "items": items, "max_blobs": self.max_blobs, "wrapper_version": self.wrapper_version })
    }
}

/// Type 3, then the header of a list of at least 256 bytes and less than 4 GiB.
fn starts_transaction(bytes: &[u8]) -> bool {
    matches!(bytes, [0x03, 0xf9..=0xfb, ..])
}

fn starts_transaction_in_hex(text: &str) -> bool {
    const PREFIX_AND_TWO_BYTES: usize = 6;
    text.get(..PREFIX_AND_TWO_BYTES).and_then(hex::decode).is_some_and(|start| starts_transaction(&start))
}

/// The lines that are neither blank nor comments, without their quotes, and their numbers.
fn lines(document: &Document) -> impl Iterator<Item = (usize, &str)> {
    let text = document.contents.text().unwrap_or_default();
    let lines = text.lines().map(|line| line.trim().trim_end_matches([',', ';']).trim_matches(['"', '\'']));
    (1..).zip(lines).filter(|(_, line)| !(line.is_empty() || line.starts_with('#') || line.starts_with("//")))
}

fn recognises(document: &Document, _: &Arguments) -> bool {
    match document.records() {
        Ok(records) => records.iter().filter_map(|record| record.value.text()).any(starts_transaction_in_hex),
        Err(_) if starts_transaction(document.contents.bytes()) => true,
        Err(_) => lines(document).next().is_some_and(|(_, line)| starts_transaction_in_hex(line)),
    }
}

fn verify(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let (form, located) = if starts_transaction(document.contents.bytes()) {
        ("binary", vec![(FIELD.into(), Ok(document.contents.bytes().to_vec()))])
    } else if let Ok(records) = document.records() {
        ("JSON", records.iter().map(|record| (record.path.clone(), record.hex(FIELD))).collect())
    } else {
        ("hex", in_lines(document)?)
    };
    Ok(Findings {
        layout: format!("blob transactions in their network form, in {form}"),
        noun: "transaction",
        checked: vec!["the encoding, and that the blobs match their versioned hashes, commitments and proofs".into()],
        not_checked: vec!["the sender's signature, and the chain id, nonce and fees".into()],
        verdicts: judge.verify(&arguments.transactions, located)?,
    })
}

/// One transaction a line, or a single one that is wrapped over short lines, as `xxd -p` writes it.
fn in_lines(document: &Document) -> Result<Vec<Located<Vec<u8>>>> {
    const WIDEST_WRAPPING: usize = 1024;
    let is_wrapped = lines(document).all(|(_, line)| line.len() <= WIDEST_WRAPPING)
        && !lines(document).skip(1).any(|(_, line)| line.starts_with("0x"));
    let located =
        |number, hex: &str| (format!("line {number}"), hex::decode(hex).ok_or(Fault::new(Reason::BadHex, FIELD)));
    if let Some((first, _)) = lines(document).next().filter(|_| is_wrapped) {
        return Ok(vec![located(first, &lines(document).map(|(_, line)| line).collect::<String>())]);
    }
    ensure!(lines(document).nth(MAX_LINES).is_none(), "it has more than {MAX_LINES} lines");
    Ok(lines(document).map(|(number, line)| located(number, line)).collect())
}

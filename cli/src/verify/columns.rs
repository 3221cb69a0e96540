//! Data column sidecars of the beacon API: one cell of each blob of a block.

use super::{
    Arguments, Reader,
    blobs::BLOCK_HEADER,
    document::Document,
    json::Node,
    judge::{Fault, Judge, Located, Scheme},
    report::Findings,
};
use anyhow::{Result, ensure};
use const_hex::encode_prefixed;
use pointgate_proofs::{Report, Verifier, kzg::Cell};
use serde_json::{Value, json};

pub(super) const READER: Reader =
    Reader { kind: "data column sidecars", recognises: |document, _| document.has_member(&["column"]), verify };

struct Cells;

struct Item {
    commitment: Vec<u8>,
    index: u64,
    cell: Vec<u8>,
    proof: Vec<u8>,
}

impl Scheme for Cells {
    type Item = Item;

    fn name(&self) -> &'static str {
        "cells"
    }

    fn verify(&self, verifier: Verifier, items: &[Item]) -> Result<Report> {
        let cells = items.iter().map(|item| Cell::new(&item.commitment, item.index, &item.cell, &item.proof));
        Ok(verifier.cells(&cells.collect::<Vec<_>>())?)
    }

    fn request(&self, items: &[Item]) -> Value {
        let in_json = |item: &Item| {
            let [commitment, cell, proof] = [&item.commitment, &item.cell, &item.proof].map(encode_prefixed);
            json!({ "commitment": commitment, "index": item.index, "cell": cell, "proof": proof })
        };
        json!({ "items": Vec::from_iter(items.iter().map(in_json)) })
    }
}

fn verify(document: &Document, _: &Arguments, judge: &Judge) -> Result<Findings> {
    let mut located = Vec::new();
    for sidecar in document.records()? {
        located.extend(in_sidecar(&sidecar)?);
    }
    Ok(Findings {
        layout: "data column sidecars".into(),
        noun: "cell",
        checked: vec!["that each cell matches its commitment and proof, in its column".into()],
        not_checked: vec![BLOCK_HEADER.into()],
        verdicts: judge.verify(&Cells, located)?,
    })
}

fn in_sidecar(sidecar: &Node<'_>) -> Result<Vec<Located<Item>>> {
    let index = sidecar.member("index")?.number()?;
    let cells = sidecar.member("column")?.entries()?;
    let commitments = sidecar.member("kzg_commitments")?.entries()?;
    let proofs = sidecar.member("kzg_proofs")?.entries()?;
    ensure!(
        !cells.is_empty() && commitments.len() == cells.len() && proofs.len() == cells.len(),
        "{} has {} cells, {} commitments and {} proofs; it needs as many of each, and at least one",
        sidecar.path,
        cells.len(),
        commitments.len(),
        proofs.len()
    );
    let item = |row: usize| -> Result<Item, Fault> {
        let commitment = commitments[row].hex("commitment")?;
        Ok(Item { commitment, index, cell: cells[row].hex("cell")?, proof: proofs[row].hex("proof")? })
    };
    Ok((0..cells.len()).map(|row| (cells[row].path.clone(), item(row))).collect())
}

//! Data column sidecars of the beacon API: one cell of each blob of a block.

use super::{Document, Examination, Reader, VerifiedFile, blobs::BLOCK_HEADER};
use anyhow::{Context, Result, ensure};
use pointgate_proofs::schemes::kzg::{
    COMMITMENT,
    cells::{CELL, INDEX, PROOF},
};

pub(super) const READER: Reader = Reader {
    kind: "columns",
    description: "data column sidecars",
    marks: &["column"],
    members: &[&["kzg_commitments", "kzg_proofs", "signed_block_header", "kzg_commitments_inclusion_proof"]],
    recognises: |document, _| document.has_member(&["column"]),
    verify,
};

fn verify(document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
    examination.take_kzg_setup();
    examination.begin("cells", Vec::new())?;
    for sidecar in document.records() {
        let index = sidecar.member("index")?.number()?;
        let cells = sidecar.member("column")?.entries()?;
        let commitments = sidecar.member("kzg_commitments");
        let commitments = commitments.context("from Gloas on, the commitments are in the block's bid")?.entries()?;
        let proofs = sidecar.member("kzg_proofs")?.entries()?;
        ensure!(
            !cells.is_empty() && commitments.len() == cells.len() && proofs.len() == cells.len(),
            "{sidecar} has {} cells, {} commitments and {} proofs; it needs as many of each, and at least one",
            cells.len(),
            commitments.len(),
            proofs.len()
        );
        for ((cell, commitment), proof) in cells.iter().zip(&commitments).zip(&proofs) {
            let fields = [(COMMITMENT, commitment), (CELL, cell), (PROOF, proof)];
            let members = fields.into_iter().map(|(field, node)| Ok(field.with(node.hex(field.name)?)));
            examination.add(cell, members.chain([Ok(INDEX.with(index))]).collect())?;
        }
    }
    let checked = "that each cell matches its commitment and proof, in its column";
    examination.finish("data column sidecars", "cell", &[checked], &[BLOCK_HEADER])
}

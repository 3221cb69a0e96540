//! Blobs with their commitments and proofs: bundles of the engine API, and sidecars of the beacon API.

use super::{
    Arguments, Reader,
    document::Document,
    json::Node,
    judge::{Fault, Judge, Located, Scheme},
    report::Findings,
};
use anyhow::{Result, ensure};
use const_hex::encode_prefixed;
use pointgate_proofs::{
    Report, Verifier,
    kzg::{Blob, CELLS_PER_BLOB},
};
use serde_json::{Value, json};

pub(super) const BUNDLE_READER: Reader =
    Reader { kind: "a blob bundle", recognises: |document, _| document.has_member(&["blobs"]), verify: bundles };
pub(super) const SIDECAR_READER: Reader =
    Reader { kind: "blob sidecars", recognises: |document, _| document.has_member(&["blob"]), verify: sidecars };

pub(super) const BLOCK_HEADER: &str = "the block header's signature, and that the block includes the commitments";
const CHECKED: &str = "that each blob matches its commitment and proofs";

struct Blobs;

struct Item {
    blob: Vec<u8>,
    commitment: Vec<u8>,
    proofs: Vec<Vec<u8>>,
}

impl Item {
    fn read(blob: &Node<'_>, commitment: &Node<'_>, proofs: &[Node<'_>]) -> Result<Self, Fault> {
        let proofs = proofs.iter().enumerate().map(|(index, proof)| proof.hex(&format!("proofs[{index}]")));
        Ok(Self {
            blob: blob.hex("blob")?,
            commitment: commitment.hex("commitment")?,
            proofs: proofs.collect::<Result<_, _>>()?,
        })
    }
}

impl Scheme for Blobs {
    type Item = Item;

    fn name(&self) -> &'static str {
        "blobs"
    }

    fn verify(&self, verifier: Verifier, items: &[Item]) -> Result<Report> {
        let blobs =
            items.iter().map(|item| Blob::new(&item.blob, &item.commitment, item.proofs.iter().map(Vec::as_slice)));
        Ok(verifier.blobs(&blobs.collect::<Vec<_>>())?)
    }

    fn request(&self, items: &[Item]) -> Value {
        let in_json = |item: &Item| {
            let proofs: Vec<_> = item.proofs.iter().map(encode_prefixed).collect();
            json!({ "blob": encode_prefixed(&item.blob), "commitment": encode_prefixed(&item.commitment), "proofs": proofs })
        };
        json!({ "items": Vec::from_iter(items.iter().map(in_json)) })
    }
}

fn bundles(document: &Document, _: &Arguments, judge: &Judge) -> Result<Findings> {
    let mut located = Vec::new();
    for bundle in document.records()? {
        located.extend(in_bundle(&bundle)?);
    }
    Ok(Findings {
        layout: "engine API blob bundle".into(),
        noun: "blob",
        checked: vec![CHECKED.into()],
        not_checked: vec!["that the commitments are those of the payload's transactions".into()],
        verdicts: judge.verify(&Blobs, located)?,
    })
}

fn in_bundle(bundle: &Node<'_>) -> Result<Vec<Located<Item>>> {
    let blobs = bundle.member("blobs")?.entries()?;
    let commitments = bundle.member("commitments")?.entries()?;
    let proofs = bundle.member("proofs")?.entries()?;
    let per_blob = if proofs.len() == blobs.len() { 1 } else { CELLS_PER_BLOB };
    ensure!(
        commitments.len() == blobs.len() && proofs.len() == per_blob * blobs.len(),
        "{} has {} blobs, {} commitments and {} proofs; each blob needs one commitment, and 1 or {CELLS_PER_BLOB} proofs",
        bundle.path,
        blobs.len(),
        commitments.len(),
        proofs.len()
    );
    let parts = blobs.iter().zip(&commitments).zip(proofs.chunks(per_blob));
    Ok(parts.map(|((blob, commitment), proofs)| (blob.path.clone(), Item::read(blob, commitment, proofs))).collect())
}

fn sidecars(document: &Document, _: &Arguments, judge: &Judge) -> Result<Findings> {
    let read = |sidecar: Node<'_>| {
        let commitment = sidecar.member("kzg_commitment").map_err(|missing| {
            missing.context("a blob is verified against its commitment, which answers of engine_getBlobs lack")
        })?;
        let item = Item::read(&sidecar.member("blob")?, &commitment, &[sidecar.member("kzg_proof")?]);
        Ok((sidecar.path, item))
    };
    Ok(Findings {
        layout: "blob sidecars".into(),
        noun: "blob",
        checked: vec![CHECKED.into()],
        not_checked: vec![BLOCK_HEADER.into()],
        verdicts: judge.verify(&Blobs, document.records()?.into_iter().map(read).collect::<Result<_>>()?)?,
    })
}

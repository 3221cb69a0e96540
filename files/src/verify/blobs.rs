//! Blobs: in bundles, published blocks and transaction objects with their proofs, in sidecars, or bare.

use super::{
    Document, Examination, Reader, VerifiedFile, node::Node, records::is_notable, transaction_object::is_signed,
    transactions,
};
use anyhow::{Context, Result, ensure};
use pointgate_core::Reason;
use pointgate_formats::hex;
use pointgate_proofs::{
    Fault,
    kzg::{BLOB_BYTES, CELLS_PER_BLOB, POINT_BYTES},
    request::Datum,
    schemes::kzg::{
        COMMITMENT,
        blobs::{BLOB, PROOFS, VERSIONED_HASH},
    },
};

pub(super) const BUNDLE_READER: Reader = Reader {
    kind: "bundle",
    description: "a blob bundle or an unsigned blob transaction",
    marks: &["blobs"],
    members: &[&COMMITMENT_LISTS, &PROOF_LISTS, &STATED_HASHES, &Holder::BLOCKS, &["accessList"]],
    recognises: |document, _| document.records().iter().any(|record| record.has(&["blobs"]) && !is_signed(record)),
    verify: bundles,
};
pub(super) const SIDECAR_READER: Reader = Reader {
    kind: "sidecars",
    description: "blob sidecars",
    marks: &["blob"],
    members: &[&ONE_COMMITMENT, &ONE_PROOF, &["signed_block_header", "kzg_commitment_inclusion_proof"]],
    recognises: |document, _| document.has_member(&["blob"]),
    verify: sidecars,
};
pub(super) const BARE_READER: Reader = Reader {
    kind: "blobs",
    description: "blobs alone",
    marks: &[],
    members: &[],
    recognises: |document, _| document.records().iter().filter_map(|record| record.value.text()).any(is_blob),
    verify: bare,
};

pub(super) const BLOCK_HEADER: &str = "the block header's signature, and that the block includes the commitments";
// The names that files give to a list of hashes, commitments or proofs, and to a single one.
pub(super) const STATED_HASHES: [&str; 4] =
    ["versioned_hashes", "versionedHashes", "blob_versioned_hashes", "blobVersionedHashes"];
pub(super) const COMMITMENT_LISTS: [&str; 3] = ["commitments", "kzg_commitments", "blob_kzg_commitments"];
pub(super) const PROOF_LISTS: [&str; 4] = ["proofs", "kzg_proofs", "cell_proofs", "cellProofs"];
const ONE_COMMITMENT: [&str; 2] = ["kzg_commitment", "commitment"];
const ONE_PROOF: [&str; 2] = ["kzg_proof", "proof"];
const STATED_HASH: [&str; 4] = ["versioned_hash", "versionedHash", "blob_versioned_hash", "blobVersionedHash"];

pub(super) fn is_blob(text: &str) -> bool {
    hex::digits(text).len() == 2 * BLOB_BYTES
}

/// A blob, and all that its file says of it.
struct Entry<'a> {
    blob: &'a Node<'a>,
    commitment: Option<&'a Node<'a>>,
    /// With none, the blob is committed to again.
    proofs: &'a [Node<'a>],
    stated_hash: Option<&'a Node<'a>>,
}

/// Holds each blob to the hash that the caller demands in its place, and to the one that the file states.
struct Blobs<'a> {
    examination: Examination<'a>,
    /// The hashes of `--versioned-hashes` that no blob has met yet.
    awaited: Option<&'a [[u8; 32]]>,
    has_stated_hashes: bool,
    count: usize,
}

impl<'a> Blobs<'a> {
    fn new(mut examination: Examination<'a>) -> Self {
        examination.take_kzg_setup();
        Self { awaited: examination.take_versioned_hashes(), examination, has_stated_hashes: false, count: 0 }
    }

    /// `admitted`: whether its transaction keeps the rules.
    fn add(&mut self, location: &Node<'_>, entry: Entry<'_>, admitted: Result<(), Fault>) -> Result<()> {
        self.has_stated_hashes |= entry.stated_hash.is_some();
        self.count += 1;
        let demanded = self.awaited.as_mut().map(|awaited| awaited.split_off_first().map(Vec::from));
        let item = || {
            admitted?;
            let hash = match (demanded, entry.stated_hash.map(|hash| hash.hex(VERSIONED_HASH.name)).transpose()?) {
                (Some(None), _) => {
                    Err(Fault::of_whole(Reason::NotAllowed).hint("--versioned-hashes has no hash for it"))?
                }
                (Some(Some(demanded)), Some(stated)) if demanded != stated => {
                    let hint = "the file states another hash than --versioned-hashes";
                    Err(Fault::new(Reason::HashMismatch, VERSIONED_HASH.name).hint(hint))?
                }
                (demanded, stated) => demanded.flatten().or(stated),
            };
            let blob = entry.blob.hex(BLOB.name)?;
            let commitment = entry.commitment.map(|commitment| commitment.hex(COMMITMENT.name)).transpose()?;
            let proofs = entry.proofs.iter().enumerate().map(|(index, proof)| proof.hex(&format!("proofs[{index}]")));
            let proofs = proofs.collect::<Result<Vec<_>, _>>()?;
            let proofs = PROOFS.with((!proofs.is_empty()).then(|| Datum::list(proofs)));
            Ok(vec![BLOB.with(blob), COMMITMENT.with(commitment), proofs, VERSIONED_HASH.with(hash)])
        };
        self.examination.begin(if entry.proofs.is_empty() { "blob-commitments" } else { "blobs" }, Vec::new())?;
        self.examination.add(location, item())
    }

    fn finish(mut self, layout: &str, mut checked: Vec<&str>, not_checked: &[&str]) -> Result<VerifiedFile> {
        for missing in self.awaited.filter(|_| self.count > 0).unwrap_or_default() {
            let fault = Fault::of_whole(Reason::BadCount).hint("the file has no blob for this hash");
            self.examination.add(hex::encode(missing), Err(fault))?;
        }
        checked.extend(self.awaited.map(|_| "that the blobs are exactly those of --versioned-hashes, in that order"));
        checked.extend(self.has_stated_hashes.then_some("the versioned hashes that the file states"));
        self.examination.finish(layout, "blob", &checked, not_checked)
    }
}

/// What holds a list of blobs with their proofs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Bundle,
    Block,
    Transaction,
}

impl Holder {
    const BLOCKS: [&str; 2] = ["signed_block", "block"];

    fn of(record: &Node<'_>) -> Self {
        // A block comes first, or a member of a transaction would switch off the check of its commitments.
        if Self::BLOCKS.iter().filter_map(|key| record.optional(key)).any(|block| is_notable(block.value)) {
            Self::Block
        } else if record.has(&["nonce", "chainId", "maxFeePerBlobGas", "blobVersionedHashes"]) {
            Self::Transaction
        } else {
            Self::Bundle
        }
    }
}

fn bundles(document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
    let holder = Holder::of(&document.records()[0]);
    let rules = (holder == Holder::Transaction).then(|| transactions::take_rules(&mut examination)).transpose()?;
    let mut sink = Blobs::new(examination);
    for record in document.records() {
        ensure!(Holder::of(record) == holder && !is_signed(record), "{record} is of another kind than the first entry");
        let blobs = record.member("blobs")?.entries()?;
        let commitments = commitments(record, holder)?.entries()?;
        let proofs = record.required(&PROOF_LISTS)?.entries()?;
        let per_blob = if proofs.len() == blobs.len() { 1 } else { CELLS_PER_BLOB };
        ensure!(
            commitments.len() == blobs.len() && proofs.len() == per_blob * blobs.len(),
            "{record} has {} blobs, {} commitments and {} proofs; each blob needs one commitment, and 1 or {CELLS_PER_BLOB} proofs",
            blobs.len(),
            commitments.len(),
            proofs.len()
        );
        let hashes = record.one_of(&STATED_HASHES)?.map(|hashes| hashes.entries()).transpose()?;
        let stated = hashes.as_ref().map_or(blobs.len(), Vec::len);
        ensure!(!blobs.is_empty() || (stated == 0 && rules.is_none()), "{record} has no blobs: its list is empty");
        let admitted = if stated == blobs.len() {
            rules.map_or(Ok(()), |rules| rules.admit(u8::from(per_blob > 1), blobs.len()))
        } else {
            Err(Fault::new(Reason::BadCount, "versioned_hashes").hint(format!("{record} states {stated}")))
        };
        for (index, (blob, proofs)) in blobs.iter().zip(proofs.chunks(per_blob)).enumerate() {
            let stated_hash = hashes.as_ref().and_then(|hashes| hashes.get(index));
            sink.add(blob, Entry { blob, commitment: commitments.get(index), proofs, stated_hash }, admitted.clone())?;
        }
    }
    let (layout, not_checked) = match holder {
        Holder::Bundle => ("blob bundle", "that the commitments are those of the payload's transactions"),
        Holder::Block => ("block with its blobs", "the block's signature, and all of it but its commitments"),
        Holder::Transaction => ("blob transaction as a JSON object", "its other fields; it is unsigned"),
    };
    sink.finish(layout, vec!["that each blob matches its commitment and proofs"], &[not_checked])
}

fn commitments<'a>(record: &Node<'a>, holder: Holder) -> Result<Node<'a>> {
    if holder != Holder::Block {
        return record.required(&COMMITMENT_LISTS);
    }
    ensure!(!record.has(&COMMITMENT_LISTS), "{record} has commitments beside those of its block");
    let block = record.required(&Holder::BLOCKS)?;
    block.one_of(&["body", "message"])?;
    block.optional("message").unwrap_or(block).member("body")?.member("blob_kzg_commitments")
}

fn sidecars(document: &Document<'_>, examination: Examination<'_>) -> Result<VerifiedFile> {
    let mut sink = Blobs::new(examination);
    let mut placeholders = 0;
    for sidecar in document.records() {
        let commitment = sidecar.required(&ONE_COMMITMENT);
        let commitment =
            commitment.context("a blob is verified against its commitment, which answers of engine_getBlobs lack")?;
        let proofs = [sidecar.required(&ONE_PROOF)?];
        let proofs = if is_placeholder(&proofs[0]) { &[][..] } else { &proofs };
        placeholders += usize::from(proofs.is_empty());
        let (blob, hash) = (&sidecar.member("blob")?, sidecar.one_of(&STATED_HASH)?);
        sink.add(sidecar, Entry { blob, commitment: Some(&commitment), proofs, stated_hash: hash.as_ref() }, Ok(()))?;
    }
    let recomputed = format!(
        "that each blob matches its commitment: by computing it for the {placeholders} with a placeholder for a proof, \
         and by its proof for any other"
    );
    let checked = if placeholders > 0 { &recomputed } else { "that each blob matches its commitment and proofs" };
    sink.finish("blob sidecars", vec![checked], &[BLOCK_HEADER])
}

/// Since Fusaka a node has no blob proofs, and leaves the identity or zeros in their place. Computing the commitment
/// shows all that the proof would, so the sender gains nothing by this.
fn is_placeholder(proof: &Node<'_>) -> bool {
    let proof = proof.value.text().and_then(hex::decode_array::<POINT_BYTES>);
    proof.is_some_and(|[first, rest @ ..]| matches!(first, 0 | 0xc0) && rest.iter().all(|byte| *byte == 0))
}

fn bare(document: &Document<'_>, examination: Examination<'_>) -> Result<VerifiedFile> {
    let mut sink = Blobs::new(examination);
    ensure!(sink.awaited.is_some(), "it has blobs and nothing to hold them against; give --versioned-hashes");
    for blob in document.records() {
        sink.add(blob, Entry { blob, commitment: None, proofs: &[], stated_hash: None }, Ok(()))?;
    }
    sink.finish("blobs without proofs", Vec::new(), &["that those hashes are the ones that the chain holds"])
}

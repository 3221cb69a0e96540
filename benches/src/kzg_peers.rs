//! c-kzg and, with the feature `rust-eth-kzg`, rust_eth_kzg: from bytes to verdict, by their batch calls.

use crate::timing::{Side, timed};
use c_kzg::{Bytes48, KzgSettings};
use pointgate_proofs::kzg::{CELL_BYTES, CELLS_PER_BLOB};

type Point = [u8; 48];

/// A blob with all that c-kzg computes of it.
pub struct Blob {
    pub bytes: Vec<u8>,
    pub commitment: Point,
    pub blob_proof: Point,
    pub cell_proofs: Vec<Point>,
    cells: Vec<[u8; CELL_BYTES]>,
}

/// Lists of equal length.
pub struct CellBatch {
    pub commitments: Vec<Point>,
    pub indices: Vec<u64>,
    pub cells: Vec<[u8; CELL_BYTES]>,
    pub proofs: Vec<Point>,
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// The peers have to compute the cells.
    CellProofs(&'a [Blob]),
    BlobProofs(&'a [Blob]),
    Cells(&'a CellBatch),
    /// With no proofs, the peers commit to each blob again, whether its commitment is given or only its hash.
    Hashes(&'a [Blob]),
    Commitments(&'a [Blob]),
}

fn settings() -> &'static KzgSettings {
    c_kzg::ethereum_kzg_settings(0)
}

pub fn prove(bytes: Vec<u8>) -> Blob {
    let blob = c_kzg::Blob::from_bytes(&bytes).expect("a blob's length");
    let commitment = settings().blob_to_kzg_commitment(&blob).expect("scalars below r").to_bytes();
    let blob_proof = settings().compute_blob_kzg_proof(&blob, &commitment).expect("scalars below r");
    let (cells, cell_proofs) = settings().compute_cells_and_kzg_proofs(&blob).expect("scalars below r");
    Blob {
        bytes,
        commitment: *commitment,
        blob_proof: *blob_proof,
        cell_proofs: cell_proofs.iter().map(|proof| **proof).collect(),
        cells: cells.iter().map(|cell| cell.to_bytes()).collect(),
    }
}

impl CellBatch {
    /// Every cell of these blobs.
    pub fn of(blobs: &[Blob]) -> Self {
        Self {
            commitments: blobs.iter().flat_map(|blob| [blob.commitment; CELLS_PER_BLOB]).collect(),
            indices: blobs.iter().flat_map(|_| 0..CELLS_PER_BLOB as u64).collect(),
            cells: blobs.iter().flat_map(|blob| &blob.cells).copied().collect(),
            proofs: blobs.iter().flat_map(|blob| &blob.cell_proofs).copied().collect(),
        }
    }
}

/// c-kzg, and then rust_eth_kzg if it was built.
pub fn peers(work: Work<'_>) -> Vec<Side<'_>> {
    vec![
        c_kzg(work),
        #[cfg(feature = "rust-eth-kzg")]
        rust_eth_kzg(work),
    ]
}

/// The bytes are put into c-kzg's types beforehand.
fn c_kzg(work: Work<'_>) -> Side<'_> {
    let points = |points: &[Point]| Vec::from_iter(points.iter().copied().map(Bytes48::new));
    let typed =
        |blobs: &[Blob]| Vec::from_iter(blobs.iter().map(|it| c_kzg::Blob::from_bytes(&it.bytes).expect("a blob")));
    let verify_cells = |batch: &CellBatch| {
        let commitments = points(&batch.commitments);
        let proofs = points(&batch.proofs);
        let indices = batch.indices.clone();
        move |cells: &[c_kzg::Cell]| {
            assert!(
                settings().verify_cell_kzg_proof_batch(&commitments, &indices, cells, &proofs).expect("well formed")
            );
        }
    };
    match work {
        Work::CellProofs(blobs) => {
            let verify = verify_cells(&CellBatch::of(blobs));
            let blobs = typed(blobs);
            timed(1, move || {
                let mut cells = Vec::with_capacity(blobs.len() * CELLS_PER_BLOB);
                for blob in &blobs {
                    cells.extend_from_slice(&settings().compute_cells(blob).expect("scalars below r")[..]);
                }
                verify(&cells);
            })
        }
        Work::Cells(batch) => {
            let verify = verify_cells(batch);
            let cells = Vec::from_iter(batch.cells.iter().copied().map(c_kzg::Cell::new));
            timed(1, move || verify(&cells))
        }
        Work::Hashes(blobs) | Work::Commitments(blobs) => {
            let typed = typed(blobs);
            let commit =
                |blob: &c_kzg::Blob| *settings().blob_to_kzg_commitment(blob).expect("scalars below r").to_bytes();
            timed(1, move || assert!(typed.iter().map(commit).eq(blobs.iter().map(|it| it.commitment))))
        }
        Work::BlobProofs(blobs) => {
            let commitments = Vec::from_iter(blobs.iter().map(|blob| Bytes48::new(blob.commitment)));
            let proofs = Vec::from_iter(blobs.iter().map(|blob| Bytes48::new(blob.blob_proof)));
            let blobs = typed(blobs);
            timed(1, move || {
                assert!(settings().verify_blob_kzg_proof_batch(&blobs, &commitments, &proofs).expect("well formed"));
            })
        }
    }
}

#[cfg(feature = "rust-eth-kzg")]
fn rust_eth_kzg(work: Work<'_>) -> Side<'_> {
    use rust_eth_kzg::{BlobRef, CellRef, DASContext};
    static CONTEXT: std::sync::LazyLock<DASContext> = std::sync::LazyLock::new(DASContext::default);
    fn typed(blob: &Blob) -> BlobRef<'_> {
        blob.bytes[..].try_into().expect("a blob's length")
    }
    let context = &*CONTEXT;
    let verify_cells = move |CellBatch { commitments, indices, proofs, .. }: &CellBatch, cells: Vec<CellRef<'_>>| {
        let verdict =
            context.verify_cell_kzg_proof_batch(commitments.iter().collect(), indices, cells, proofs.iter().collect());
        verdict.expect("true proofs");
    };
    match work {
        Work::CellProofs(blobs) => {
            let batch = CellBatch::of(blobs);
            timed(1, move || {
                let cells = blobs.iter().flat_map(|blob| context.compute_cells(typed(blob)).expect("scalars below r"));
                verify_cells(&batch, Vec::from_iter(cells).iter().map(|cell| &**cell).collect());
            })
        }
        Work::Cells(batch) => timed(1, move || verify_cells(batch, batch.cells.iter().collect())),
        Work::Hashes(blobs) | Work::Commitments(blobs) => timed(1, move || {
            assert!(
                blobs.iter().all(|it| context.blob_to_kzg_commitment(typed(it)).is_ok_and(|own| own == it.commitment))
            );
        }),
        Work::BlobProofs([blob]) => timed(1, move || {
            context.verify_blob_kzg_proof(typed(blob), &blob.commitment, &blob.blob_proof).expect("a true proof");
        }),
        Work::BlobProofs(blobs) => timed(1, move || {
            let commitments = blobs.iter().map(|blob| &blob.commitment).collect();
            let proofs = blobs.iter().map(|blob| &blob.blob_proof).collect();
            context
                .verify_blob_kzg_proof_batch(blobs.iter().map(typed).collect(), commitments, proofs)
                .expect("true proofs");
        }),
    }
}

//! Blobs, blob transactions, cells and openings.

mod commitments;
mod differential;
mod setup;
mod transactions;
mod vectors;

use pointgate_proofs::kzg::{Blob, CELL_BYTES, CELLS_PER_BLOB, Cell, Opening};
use pointgate_proofs::{Reason, Report, Verifier};

/// The three answers of c-kzg and its vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    True,
    False,
    Malformed,
}

impl Outcome {
    fn of(answer: Option<bool>) -> Self {
        answer.map_or(Self::Malformed, |holds| if holds { Self::True } else { Self::False })
    }
}

fn outcomes(report: &Report) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::True; report.count];
    for invalid in &report.invalid {
        outcomes[invalid.index] = Outcome::of((invalid.reason == Reason::EquationFalse).then_some(false));
    }
    outcomes
}

/// An item that owns its bytes.
trait Item: Clone {
    fn verify(verifier: Verifier, items: &[Self]) -> Report;
}

#[derive(Clone)]
struct BlobItem {
    blob: Vec<u8>,
    commitment: Vec<u8>,
    proofs: Vec<Vec<u8>>,
}

impl BlobItem {
    /// Needs cell proofs, and an index below 64.
    fn cell(&self, index: usize) -> CellItem {
        assert_eq!(self.proofs.len(), CELLS_PER_BLOB);
        let cell = self.blob[index * CELL_BYTES..][..CELL_BYTES].to_vec();
        CellItem { commitment: self.commitment.clone(), index: index as u64, cell, proof: self.proofs[index].clone() }
    }
}

impl From<pointgate_proofs::kzg::example::Sidecar> for BlobItem {
    fn from(sidecar: pointgate_proofs::kzg::example::Sidecar) -> Self {
        Self { blob: sidecar.blob, commitment: sidecar.commitment, proofs: sidecar.proofs }
    }
}

impl Item for BlobItem {
    fn verify(verifier: Verifier, items: &[Self]) -> Report {
        let items = items.iter().map(|it| Blob::new(&it.blob, &it.commitment, it.proofs.iter().map(Vec::as_slice)));
        verifier.blobs(&items.collect::<Vec<_>>()).unwrap()
    }
}

#[derive(Clone)]
struct CellItem {
    commitment: Vec<u8>,
    index: u64,
    cell: Vec<u8>,
    proof: Vec<u8>,
}

impl Item for CellItem {
    fn verify(verifier: Verifier, items: &[Self]) -> Report {
        let items: Vec<_> = items.iter().map(|it| Cell::new(&it.commitment, it.index, &it.cell, &it.proof)).collect();
        verifier.cells(&items).unwrap()
    }
}

#[derive(Clone)]
struct OpeningItem {
    commitment: Vec<u8>,
    z: Vec<u8>,
    y: Vec<u8>,
    proof: Vec<u8>,
}

impl Item for OpeningItem {
    fn verify(verifier: Verifier, items: &[Self]) -> Report {
        let items: Vec<_> = items.iter().map(|it| Opening::new(&it.commitment, &it.z, &it.y, &it.proof)).collect();
        verifier.openings(&items).unwrap()
    }
}

/// Requires each case's outcome of it alone, of all together, and with `padding` valid items around them.
fn expect_everywhere<T: Item>(verifier: Verifier, cases: &[(T, Outcome)], padding: usize) {
    for (index, (item, expected)) in cases.iter().enumerate() {
        assert_eq!(outcomes(&T::verify(verifier, std::slice::from_ref(item))), [*expected], "{index}, {verifier:?}");
    }
    let valid: Vec<_> = cases.iter().filter(|(_, outcome)| *outcome == Outcome::True).collect();
    let padded = valid.iter().cycle().take(padding / 2).copied();
    let (items, expected): (Vec<_>, Vec<_>) = padded.clone().chain(cases).chain(padded).cloned().unzip();
    assert_eq!(outcomes(&T::verify(verifier, &items)), expected, "{verifier:?}");

    let quick = outcomes(&T::verify(verifier.identify(false), &items));
    assert!(quick.iter().zip(&expected).all(|(got, expected)| got == expected || *got == Outcome::True));
    assert_eq!(quick.iter().all(|it| *it == Outcome::True), valid.len() == cases.len());
}

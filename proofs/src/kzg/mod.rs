//! KZG proofs on BLS12-381 as Ethereum uses them: blobs, blob transactions, cells and openings.
//!
//! The rules are those of EIP-4844 and EIP-7594. Every item gets the verdict that c-kzg gives it alone.
//!
//! ```
//! use pointgate_proofs::kzg::{TransactionRules, example};
//! use pointgate_proofs::{Reason, Verifier};
//!
//! let honest = example::Sidecar::with_cell_proofs(1);
//! let mut forged = honest.clone();
//! forged.proofs.swap(5, 6);
//!
//! let transactions = [example::transaction(&[honest]), example::transaction(&[forged])];
//! let report = Verifier::new().blob_transactions(&transactions, TransactionRules::new())?;
//! let named: Vec<_> = report.invalid.iter().map(|bad| (bad.index, bad.reason)).collect();
//! assert_eq!(named, [(1, Reason::EquationFalse)]);
//! # Ok::<(), pointgate_proofs::Error>(())
//! ```

mod claim;
mod commitments;
mod domain;
mod equation;
pub mod example;
mod items;
mod lagrange;
mod setup;
#[cfg(test)]
mod tests;
mod transaction;

pub use commitments::{Commitment, CommittedBlob};
pub use items::{Blob, Cell, Opening, versioned_hash};
pub use setup::Setup;
pub use transaction::TransactionRules;
pub(crate) use transaction::Wrapped;

use crate::report::{Fault, Verdicts};
use crate::{Error, Report, Verifier};
use claim::EncodedClaim;
use equation::Batch;
use pointgate_core::Encoding;
use pointgate_core::typed::{self, Bls12_381, Verification, parallel_map};

type Fr = typed::Fr<Bls12_381>;
type G1 = typed::G1<Bls12_381>;
type G2 = typed::G2<Bls12_381>;
type BlobValues<'a> = typed::Values<'a, Bls12_381, BLOB_SCALARS>;
type CellValues<'a> = typed::Values<'a, Bls12_381, CELL_SCALARS>;

/// The length of a blob.
pub const BLOB_BYTES: usize = BLOB_SCALARS * crate::scalar::SCALAR_BYTES;
/// The length of a cell.
pub const CELL_BYTES: usize = CELL_SCALARS * crate::scalar::SCALAR_BYTES;
/// How many cells, and so how many cell proofs, a blob's extension has. The first half of them are the blob itself.
pub const CELLS_PER_BLOB: usize = 128;
/// The length of a commitment or a proof.
pub const POINT_BYTES: usize = 48;
/// How many scalars a blob has.
pub const BLOB_SCALARS: usize = 4096;

const CELL_SCALARS: usize = 64;
const ENCODING: Encoding = Encoding::Zcash;

impl Verifier {
    /// Another setup than [`Setup::mainnet`]. Keep it in a `static`, or [leak](Box::leak) it once.
    pub fn kzg_setup(mut self, setup: &'static Setup) -> Self {
        self.kzg_setup = Some(setup);
        self
    }

    /// The verdicts on blobs, each with its one blob proof or its 128 cell proofs.
    pub fn blobs(&self, blobs: &[Blob<'_>]) -> Result<Report, Error> {
        self.verify_claims(&self.begin()?, parallel_map(blobs, |blob| Ok(vec![blob.claim()?])))
    }

    /// The verdicts on the blobs of transactions, as part of a larger call.
    pub(crate) fn sidecars(
        &self,
        verification: &Verification,
        sidecars: &[Wrapped<'_>],
        rules: TransactionRules,
    ) -> Result<Report, Error> {
        self.verify_claims(verification, parallel_map(sidecars, |wrapped| transaction::claims(wrapped, rules)))
    }

    /// The verdicts on cells, of any blobs and in any order.
    pub fn cells(&self, cells: &[Cell<'_>]) -> Result<Report, Error> {
        self.verify_claims(&self.begin()?, cells.iter().map(|cell| Ok(vec![cell.claim()?])).collect())
    }

    /// The verdicts on openings at single points.
    pub fn openings(&self, openings: &[Opening<'_>]) -> Result<Report, Error> {
        self.verify_claims(&self.begin()?, openings.iter().map(|opening| Ok(vec![opening.claim()?])).collect())
    }

    /// An item is valid if all of its claims are.
    fn verify_claims(
        &self,
        verification: &Verification,
        items: Vec<Result<Vec<EncodedClaim<'_>>, Fault>>,
    ) -> Result<Report, Error> {
        let warnings = self.admit_kzg_setup()?;
        let (verdicts, items) = Verdicts::sort_out(claim::validate_points(verification, items)?);
        let setup = self.kzg_setup.unwrap_or_else(Setup::mainnet);
        let false_items = verification.false_items(&Batch::new(verification, setup, items))?;
        let mut report = verdicts.into_report(false_items, verification.soundness_bits());
        report.warnings = warnings;
        Ok(report)
    }
}

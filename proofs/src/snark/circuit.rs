//! What each protocol's verifier offers to [`Key`](super::Key), and what it is told of a call.

use super::CommitmentHash;
use super::points::{in_field, try_map};
use super::proof::{Statement, unreadable};
use super::weakness::Weakness;
use crate::report::{Fault, Verdicts};
use crate::{Error, Report};
use ark_ff::PrimeField;
use pointgate_core::typed::{Claims, Verification, parallel_map};
use pointgate_formats::snark::{Flaw, Place, Scalar, Unreadable, Written};

/// The most public inputs and commitments of a key. It bounds the work that one key can ask for.
pub(super) const MAX_INPUTS: usize = 1 << 16;
/// Real circuits have one commitment, or a few. In Groth16, each costs a Miller loop, and its lines stay in memory.
pub(super) const MAX_COMMITMENTS: usize = 64;

/// One protocol's key on one curve, validated and prepared.
pub(super) trait Circuit: Send + Sync {
    fn input_count(&self) -> usize;

    /// Heap bytes.
    fn memory(&self) -> usize;

    /// Asked once, when the key is read.
    fn weaknesses(&self) -> Vec<Weakness>;

    /// A hash of all that decides its verdicts, whatever the key's format. Only a key that a zkVM could have needs one.
    fn digest(&self) -> Option<[u8; 32]> {
        None
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error>;
}

/// What a [`Circuit`] needs to know of the call.
pub(super) struct Call<'a> {
    pub verification: &'a Verification,
    /// One entry for each item.
    pub statements: &'a [Result<Statement<'a>, Fault>],
    /// The item's field that holds the proof.
    pub field: &'static str,
    pub commitment_hash: CommitmentHash,
}

impl<'a> Call<'a> {
    /// Each item's statement, and its proof as the circuit's own type.
    pub fn read<T: Send>(
        &self,
        read: impl Fn(&Written<'a>) -> Result<T, Unreadable> + Sync,
    ) -> Vec<Result<(&'a Statement<'a>, T), Fault>> {
        parallel_map(self.statements, |statement| {
            let statement = statement.as_ref().map_err(Fault::clone)?;
            Ok((statement, read(&statement.written).map_err(|cause| unreadable(cause, self.field))?))
        })
    }

    /// A proof's scalar, which must be below r.
    pub fn scalar<F: PrimeField>(&self, scalar: &Scalar) -> Result<F, Fault> {
        in_field(scalar).map_err(|flaw| self.fault(flaw, scalar.place))
    }

    pub fn scalars<F: PrimeField, const N: usize>(&self, scalars: &[Scalar; N]) -> Result<[F; N], Fault> {
        try_map(scalars.each_ref(), F::ZERO, |scalar| self.scalar(scalar))
    }

    /// The fault of an item whose proof has this flaw.
    pub fn fault(&self, flaw: Flaw, place: Place) -> Fault {
        Fault::flawed(flaw, format!("{}.{place}", self.field))
    }

    pub fn report(&self, (verdicts, claims): (Verdicts, impl Claims)) -> Result<Report, Error> {
        Ok(verdicts.into_report(self.verification.false_items(&claims)?, self.verification.soundness_bits()))
    }
}

//! Blobs against their commitments or versioned hashes, with no proof. `docs/soundness-proofs.md` has the error bound.
//!
//! A blob's commitment is the sum of its scalars times the Lagrange points. That is linear in the blob, so the blobs
//! whose commitments are given share one such sum. A hash is not, so each of the others needs a sum of its own.

use super::domain::DOMAIN;
use super::items::{HASH_BYTES, check_versioned_hash};
use super::lagrange::Lagrange;
use super::{BLOB_SCALARS, BlobValues, ENCODING, Fr, G1, POINT_BYTES, Setup};
use crate::report::{Fault, InField};
use crate::{Error, Reason, Report, Verifier};
use ark_ff::Field;
use pointgate_core::Method;
use pointgate_core::typed::{Bls12_381, Point, SumClaims, Verification, Weights, parallel_map};

/// The blobs whose scalars are held at once, to be committed to.
const BLOBS_AT_ONCE: usize = 64;

/// A compressed point of G1.
pub type Commitment = [u8; POINT_BYTES];

/// A blob with its versioned hash, its commitment or both. With neither it is invalid.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct CommittedBlob<'a> {
    blob: &'a [u8],
    commitment: Option<&'a [u8]>,
    versioned_hash: Option<&'a [u8]>,
}

impl<'a> CommittedBlob<'a> {
    /// Nothing is required of it yet.
    pub fn new(blob: &'a [u8]) -> Self {
        Self { blob, commitment: None, versioned_hash: None }
    }

    /// Requires that this is the blob's commitment. In a batch that is far cheaper to check than a hash alone.
    pub fn commitment(self, commitment: &'a [u8]) -> Self {
        Self { commitment: Some(commitment), ..self }
    }

    /// Requires that the blob's commitment has this versioned hash.
    pub fn versioned_hash(self, hash: &'a [u8]) -> Self {
        Self { versioned_hash: Some(hash), ..self }
    }

    /// Checks all that needs no point.
    fn demand(&self) -> Result<(BlobValues<'a>, Demand<'a>), Fault> {
        let values = BlobValues::new(self.blob).in_field("blob")?;
        let demand = match (self.commitment, self.versioned_hash) {
            (Some(commitment), hash) => {
                let commitment: &Commitment =
                    commitment.try_into().map_err(|_| Reason::BadLength).in_field("commitment")?;
                hash.map_or(Ok(()), |hash| check_versioned_hash(hash, commitment)).in_field("versioned_hash")?;
                Demand::Commitment(commitment)
            }
            (None, Some(hash)) => {
                Demand::Hash(hash.try_into().map_err(|_| Reason::BadLength).in_field("versioned_hash")?)
            }
            (None, None) => {
                return Err(Fault::new(Reason::BadLength, "versioned_hash").hint("give it, or `commitment`, or both"));
            }
        };
        Ok((values, demand))
    }
}

enum Demand<'a> {
    Commitment(&'a Commitment),
    Hash(&'a [u8; HASH_BYTES]),
}

impl Verifier {
    /// The verdicts on blobs without proofs, and the commitment of each valid one.
    ///
    /// The first call makes a table of [`Setup::TABLE_BYTES`], which the setup keeps.
    ///
    /// # Errors
    /// Also if the setup has no [Lagrange points](Setup::with_lagrange).
    pub fn blob_commitments(&self, blobs: &[CommittedBlob<'_>]) -> Result<Report<Commitment>, Error> {
        let verification = self.begin()?;
        let warnings = self.admit_kzg_setup()?;
        let lagrange = self.lagrange()?;
        let mut outcomes = Vec::with_capacity(blobs.len());
        let (mut given, mut hashed) = (Vec::new(), Vec::new());
        for (index, demand) in parallel_map(blobs, CommittedBlob::demand).into_iter().enumerate() {
            match demand {
                Ok((values, Demand::Commitment(commitment))) => given.push((index, values, commitment)),
                Ok((values, Demand::Hash(hash))) => hashed.push((index, values, hash)),
                Err(fault) => outcomes.push((index, Err(fault))),
            }
        }

        let points = verification.validate::<G1>(ENCODING, &Vec::from_iter(given.iter().map(|it| it.2)))?;
        let mut claims = CommitmentClaims { verification: &verification, lagrange, items: Vec::new() };
        let mut claimed = Vec::new();
        for (&(index, values, commitment), point) in given.iter().zip(points.as_slice()) {
            match point.in_field("commitment") {
                Ok(point) => {
                    claims.items.push((values, point));
                    claimed.push((index, Ok(*commitment)));
                }
                Err(fault) => outcomes.push((index, Err(fault))),
            }
        }
        for position in verification.false_sums(&claims)? {
            claimed[position].1 = Err(Fault::of_whole(Reason::EquationFalse));
        }
        outcomes.append(&mut claimed);

        for blobs in hashed.chunks(BLOBS_AT_ONCE) {
            if !verification.identifies() && outcomes.iter().any(|(_, outcome)| outcome.is_err()) {
                break;
            }
            let scalars = Vec::from_iter(blobs.iter().map(|(_, values, _)| values.scalars()));
            for (&(index, _, hash), point) in blobs.iter().zip(lagrange.commit(&verification, &scalars)) {
                let commitment: Commitment = point.encode(ENCODING)?.try_into().expect("a compressed point");
                let matches = check_versioned_hash(hash, &commitment).in_field("versioned_hash");
                outcomes.push((index, matches.map(|()| commitment)));
            }
        }

        outcomes.sort_by_key(|(index, _)| *index);
        let mut report = Report::valid(blobs.len(), verification.soundness_bits(), Method::Batch);
        report.warnings = warnings;
        if verification.identifies() {
            report.results = outcomes.iter().map(|(_, outcome)| outcome.as_ref().ok().copied()).collect();
        }
        report.invalid = outcomes.into_iter().filter_map(|(index, it)| Some(it.err()?.of_item(index))).collect();
        Ok(report)
    }

    pub(crate) fn lagrange(&self) -> Result<&'static Lagrange, Error> {
        self.kzg_setup.map_or(Ok(&super::lagrange::MAINNET), Setup::lagrange)
    }
}

/// For each blob: that its scalars times the Lagrange points, less its commitment, is the identity.
pub(super) struct CommitmentClaims<'a> {
    pub verification: &'a Verification,
    pub lagrange: &'a Lagrange,
    pub items: Vec<(BlobValues<'a>, G1)>,
}

impl SumClaims for CommitmentClaims<'_> {
    type Point = G1;

    fn count(&self) -> usize {
        self.items.len()
    }

    fn terms_per_item(&self) -> usize {
        1
    }

    fn constant_terms(&self) -> usize {
        BLOB_SCALARS
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine(&self, items: &[usize], weights: &mut Weights<Bls12_381>) -> Vec<(Fr, G1)> {
        let weighted = |&item: &usize| {
            let (weight, (values, commitment)) = (weights.draw(), self.items[item]);
            ((weight, values), (-weight, commitment))
        };
        let (blobs, mut terms): (Vec<_>, Vec<_>) = items.iter().map(weighted).unzip();
        terms.push((
            Fr::ONE,
            self.lagrange.commit(self.verification, &[DOMAIN.weighted_sum(self.verification, &blobs)])[0],
        ));
        terms
    }
}

//! What items claim about committed polynomials, before and after their points are validated.

use super::domain::DOMAIN;
use super::items::challenges;
use super::{BlobValues, CellValues, ENCODING, Fr, G1};
use crate::report::Fault;
use crate::{Error, Reason};
use pointgate_core::typed::{Verification, parallel_map};
use std::iter::once;

/// What is said of a polynomial.
#[derive(Clone, Copy)]
pub(super) enum Statement<'a> {
    /// Its value at z is y. One proof.
    Opening { z: Fr, y: Fr },
    /// It has these values on one cell. One proof.
    Cell { index: usize, values: CellValues<'a> },
    /// On each of the 128 cells it agrees with this blob's extension. One proof for each.
    Extension(BlobValues<'a>),
}

/// A statement with as many proofs as it needs.
#[derive(Clone)]
pub(super) struct Claim<'a> {
    pub commitment: G1,
    pub statement: Statement<'a>,
    pub proofs: Vec<G1>,
}

/// A [`Statement`], or what one is still to be made from.
#[derive(Clone, Copy)]
pub(super) enum Stated<'a> {
    Outright(Statement<'a>),
    /// The opening of this blob at its challenge.
    AtChallenge(BlobValues<'a>),
}

/// A [`Claim`] whose points are still bytes.
pub(super) struct EncodedClaim<'a> {
    pub commitment: &'a [u8],
    pub stated: Stated<'a>,
    pub proofs: Vec<&'a [u8]>,
    pub place: Place,
}

impl<'a> EncodedClaim<'a> {
    pub fn single(commitment: &'a [u8], statement: Statement<'a>, proof: &'a [u8]) -> Self {
        Self { commitment, stated: Stated::Outright(statement), proofs: vec![proof], place: Place::SingleProof }
    }

    fn points(&self) -> impl Iterator<Item = &'a [u8]> {
        once(self.commitment).chain(self.proofs.iter().copied())
    }

    /// `points` are the verdicts on [`points`](Self::points).
    fn with_points(&self, statement: Statement<'a>, points: &[Result<G1, Reason>]) -> Result<Claim<'a>, Fault> {
        let commitment = points[0].map_err(|reason| self.place.in_commitment(reason))?;
        let mut proofs = Vec::with_capacity(self.proofs.len());
        for (index, proof) in points[1..].iter().enumerate() {
            proofs.push(proof.map_err(|reason| self.place.in_proof(index, reason))?);
        }
        Ok(Claim { commitment, statement, proofs })
    }
}

/// Validates the points of all items in one batch. Any of them may be the identity.
pub(super) fn validate_points<'a>(
    verification: &Verification,
    items: Vec<Result<Vec<EncodedClaim<'a>>, Fault>>,
) -> Result<Vec<Result<Vec<Claim<'a>>, Fault>>, Error> {
    let encoded: Vec<_> = items.iter().flatten().flatten().flat_map(EncodedClaim::points).collect();
    let members = verification.validate::<G1>(ENCODING, &encoded)?;
    let mut openings = openings(verification, items.iter().flatten().flatten());
    let mut unread = members.as_slice();
    let mut with_points = |claim: &EncodedClaim<'a>| {
        let own;
        (own, unread) = unread.split_at(1 + claim.proofs.len());
        let statement = match claim.stated {
            Stated::Outright(statement) => statement,
            Stated::AtChallenge(_) => openings.next().expect("each such blob was opened"),
        };
        claim.with_points(statement, own)
    };
    let item_with_points = |item: Result<Vec<_>, Fault>| {
        // Every claim takes its points, also after a fault, so that the next item starts at its own.
        let claims: Vec<_> = item?.iter().map(&mut with_points).collect();
        claims.into_iter().collect()
    };
    Ok(items.into_iter().map(item_with_points).collect())
}

/// For those of the claims that are [`Stated::AtChallenge`], in order. They are hashed two at a time.
fn openings<'a: 'b, 'b>(
    verification: &Verification,
    claims: impl Iterator<Item = &'b EncodedClaim<'a>>,
) -> std::vec::IntoIter<Statement<'a>> {
    let blobs = Vec::from_iter(claims.filter_map(|claim| match claim.stated {
        Stated::AtChallenge(blob) => Some((blob, claim.commitment)),
        Stated::Outright(_) => None,
    }));
    let opened = parallel_map(blobs.chunks(2), |blobs| {
        let points = challenges(blobs.iter().map(|(blob, commitment)| (blob.bytes(), *commitment)));
        let opening = |(&(blob, _), z)| Statement::Opening { z, y: DOMAIN.evaluate(verification, blob, z) };
        Vec::from_iter(blobs.iter().zip(points).map(opening))
    });
    opened.concat().into_iter()
}

/// Where a claim stands in its item, which gives the names of its fields.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    SingleProof,
    Blob,
    InTransaction { blob: usize, first_proof: usize },
}

impl Place {
    pub fn in_blob(self, reason: Reason) -> Fault {
        self.fault(reason, "blob", "blobs")
    }

    pub fn in_commitment(self, reason: Reason) -> Fault {
        self.fault(reason, "commitment", "commitments")
    }

    pub fn in_versioned_hash(self, reason: Reason) -> Fault {
        self.fault(reason, "versioned_hash", "versioned_hashes")
    }

    fn in_proof(self, index: usize, reason: Reason) -> Fault {
        match self {
            Self::SingleProof => Fault::new(reason, "proof"),
            Self::Blob => Fault::new(reason, format!("proofs[{index}]")),
            Self::InTransaction { first_proof, .. } => Fault::new(reason, format!("proofs[{}]", first_proof + index)),
        }
    }

    fn fault(self, reason: Reason, field: &str, list: &str) -> Fault {
        match self {
            Self::SingleProof | Self::Blob => Fault::new(reason, field),
            Self::InTransaction { blob, .. } => Fault::new(reason, format!("{list}[{blob}]")),
        }
    }
}

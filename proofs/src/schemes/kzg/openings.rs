//! `/v1/verify/openings`.

use super::{COMMITMENT, CURVE, IDENTITY, MEMORY_PER_WEIGHT};
use crate::{
    Backend, Error, Report, Verifier,
    kzg::Opening,
    request::{Draft, Field, Kind, Record},
    schemes::{
        Computed, Context,
        scheme::{Scheme, no_results},
    },
};
use pointgate_core::Curve;
use std::time::Duration;

pub const Z: Field = Field::new("z", 2, Kind::Bytes, "The point of evaluation: a big-endian scalar, 32 bytes.");
pub const Y: Field = Field::new("y", 3, Kind::Bytes, "The value there: a big-endian scalar, 32 bytes.");
pub const PROOF: Field = Field::new("proof", 4, Kind::Bytes, "A compressed G1 point, 48 bytes.");
pub const INPUT: Field = Field::new(
    "input",
    5,
    Kind::Bytes,
    "In place of the other fields: the 192 bytes of a call to the point-evaluation precompile.",
);

#[derive(PartialEq)]
pub(in crate::schemes) struct Openings;

impl Scheme for Openings {
    const NAME: &str = "openings";
    const SUMMARY: &str = "Verifies KZG openings at single points.";
    const ITEM: &Kind = &Kind::Object("OpeningItem", &[COMMITMENT, Z, Y, PROOF, INPUT]);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let y = [forge.into(); 32];
        request.item([COMMITMENT.with(IDENTITY), Z.with([0; 32]), Y.with(y), PROOF.with(IDENTITY)])
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.verifier.admit_kzg_setup().map(|_| Self)
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    /// A commitment and a proof.
    fn weight(&self, _: Record<'_>) -> usize {
        2
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        verifier.openings(&Vec::from_iter(items.iter().copied().map(opening))).map(no_results)
    }
}

fn opening(item: Record<'_>) -> Opening<'_> {
    let fields @ [commitment, z, y, proof] = [COMMITMENT, Z, Y, PROOF].map(|field| item.bytes(field));
    match item.bytes(INPUT) {
        [] => Opening::new(commitment, z, y, proof),
        input if fields.iter().all(|field| field.is_empty()) => Opening::point_evaluation(input),
        // Neither form may be passed over, so an item that has both has no room for its `input`.
        _ => Opening::point_evaluation(&[]),
    }
}

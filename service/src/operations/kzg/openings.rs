//! `/v1/verify/openings`.

use super::{COMMITMENT, CURVE, Kzg, MEMORY_PER_WEIGHT, identity_in_hex, zeros_in_hex};
use crate::{
    error::Result,
    operations::{
        Context,
        verify::{Call, Scheme},
    },
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve};
use pointgate_proofs::{Report, kzg::Opening};
use serde_json::json;
use std::time::Duration;

const Z: Field = Field::new("z", 2, Kind::Bytes, "The point of evaluation: a big-endian scalar, 32 bytes.");
const Y: Field = Field::new("y", 3, Kind::Bytes, "The value there: a big-endian scalar, 32 bytes.");
const PROOF: Field = Field::new("proof", 4, Kind::Bytes, "A compressed G1 point, 48 bytes.");
const INPUT: Field = Field::new(
    "input",
    5,
    Kind::Bytes,
    "In place of the other fields: the 192 bytes of a call to the point-evaluation precompile.",
);

#[derive(PartialEq)]
pub(in crate::operations) struct Openings(Kzg);

impl Scheme for Openings {
    const NAME: &str = "openings";
    const GRPC_METHOD: &str = "VerifyOpenings";
    const SUMMARY: &str = "Verify KZG openings at single points";
    const ITEM: &Kind = &Kind::Object("OpeningItem", &[COMMITMENT, Z, Y, PROOF, INPUT]);

    fn example() -> serde_json::Value {
        let identity = identity_in_hex();
        json!({"items": [{"commitment": identity, "z": zeros_in_hex(32), "y": zeros_in_hex(32), "proof": identity}]})
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self> {
        Ok(Self(Kzg::new(context)))
    }

    fn curve(&self) -> Curve {
        CURVE
    }

    /// A commitment and a proof.
    fn weight(&self, _: Record<'_>) -> usize {
        2
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        super::cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        Ok(self.0.verifier(call).openings(&Vec::from_iter(items.iter().copied().map(opening)))?)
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

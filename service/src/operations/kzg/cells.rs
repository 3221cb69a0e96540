//! `/v1/verify/cells`.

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
use pointgate_proofs::{
    Report,
    kzg::{CELL_BYTES, Cell},
};
use serde_json::json;
use std::time::Duration;

const INDEX: Field = Field::new("index", 2, Kind::Number, "The cell's column, from 0 to 127.");
const CELL: Field = Field::new("cell", 3, Kind::Bytes, "64 big-endian scalars, 2,048 bytes.");
const PROOF: Field = Field::new("proof", 4, Kind::Bytes, "A compressed G1 point, 48 bytes.");

#[derive(PartialEq)]
pub(in crate::operations) struct Cells(Kzg);

impl Scheme for Cells {
    const NAME: &str = "cells";
    const GRPC_METHOD: &str = "VerifyCells";
    const SUMMARY: &str = "Verify cells of blobs against their KZG commitments and proofs";
    const ITEM: &Kind = &Kind::Object("CellItem", &[COMMITMENT, INDEX, CELL, PROOF]);

    fn example() -> serde_json::Value {
        let identity = identity_in_hex();
        json!({"items": [{"commitment": identity, "index": 5, "cell": zeros_in_hex(CELL_BYTES), "proof": identity}]})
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
        const NO_COLUMN: u64 = u64::MAX;
        let cells = items.iter().map(|item| {
            let index = item.get(INDEX).number().unwrap_or(NO_COLUMN);
            Cell::new(item.bytes(COMMITMENT), index, item.bytes(CELL), item.bytes(PROOF))
        });
        Ok(self.0.verifier(call).cells(&Vec::from_iter(cells))?)
    }
}

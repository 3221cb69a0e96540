//! `/v1/verify/cells`.

use super::{COMMITMENT, CURVE, IDENTITY, MEMORY_PER_WEIGHT};
use crate::{
    Backend, Error, Report, Verifier,
    kzg::{CELL_BYTES, Cell},
    request::{Draft, Field, Kind, Record},
    schemes::{
        Computed, Context,
        scheme::{Scheme, no_results},
    },
};
use pointgate_core::Curve;
use std::time::Duration;

pub const INDEX: Field = Field::new("index", 2, Kind::Number, "The cell's column, from 0 to 127.");
pub const CELL: Field = Field::new("cell", 3, Kind::Bytes, "64 big-endian scalars, 2,048 bytes.");
pub const PROOF: Field = Field::new("proof", 4, Kind::Bytes, "A compressed G1 point, 48 bytes.");

#[derive(PartialEq)]
pub(in crate::schemes) struct Cells;

impl Scheme for Cells {
    const NAME: &str = "cells";
    const SUMMARY: &str = "Verifies cells of blobs against their KZG commitments and proofs.";
    const ITEM: &Kind = &Kind::Object("CellItem", &[COMMITMENT, INDEX, CELL, PROOF]);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let mut cell = [0; CELL_BYTES];
        cell[CELL_BYTES - 1] = forge.into();
        request.item([COMMITMENT.with(IDENTITY), INDEX.with(5), CELL.with(cell), PROOF.with(IDENTITY)])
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
        const NO_COLUMN: u64 = u64::MAX;
        let cells = items.iter().map(|item| {
            let index = item.get(INDEX).number().unwrap_or(NO_COLUMN);
            Cell::new(item.bytes(COMMITMENT), index, item.bytes(CELL), item.bytes(PROOF))
        });
        verifier.cells(&Vec::from_iter(cells)).map(no_results)
    }
}

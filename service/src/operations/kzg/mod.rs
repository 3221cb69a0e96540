//! The four KZG schemes, and what they share: the setup, and a measure of work.
//!
//! The unit of weight is one cell proof: decoding its point, testing it, and adding it into the batch's sums.

mod blobs;
mod cells;
mod openings;
mod transactions;

pub(super) use {blobs::Blobs, cells::Cells, openings::Openings, transactions::Transactions};

use super::{
    Context,
    verify::{Call, cost_of_pairs},
};
use crate::{
    error::Result,
    request::{Field, Kind},
};
use pointgate_core::{Backend, Curve, Group, Validator};
use pointgate_proofs::{
    Verifier,
    kzg::{CELLS_PER_BLOB, Setup},
};
use std::time::Duration;

const CURVE: Curve = Curve::Bls12_381;
/// A blob with its cell proofs and its commitment.
const EXTENSION_WEIGHT: usize = CELLS_PER_BLOB + 1;
/// A point is held in several lists, and its share of a sum as two scalars.
const MEMORY_PER_WEIGHT: usize = 1536;

const COMMITMENT: Field = Field::new("commitment", 1, Kind::Bytes, "A compressed G1 point, 48 bytes.");

/// What every KZG scheme is configured with.
#[derive(PartialEq)]
struct Kzg {
    setup: Option<&'static Setup>,
}

impl Kzg {
    fn new(context: &Context) -> Self {
        Self { setup: context.kzg_setup }
    }

    fn verifier(&self, call: Call) -> Verifier {
        let verifier = call.verifier();
        self.setup.map_or(verifier, |setup| verifier.kzg_setup(setup))
    }
}

/// On every back end, the sums take about as long as validating the points. Two pairings follow.
fn cost(weight: usize, backend: Backend) -> Result<Duration> {
    let validation = Validator::new(CURVE, Group::G1).backend(backend).estimated_cost(weight)?;
    Ok(2 * Duration::from_nanos(validation) + cost_of_pairs(2, CURVE, backend)?)
}

/// The point at infinity, which is the commitment to the zero polynomial and each of its proofs.
fn identity_in_hex() -> String {
    format!("0xc0{}", "00".repeat(47))
}

fn zeros_in_hex(length: usize) -> String {
    format!("0x{}", "00".repeat(length))
}

//! The KZG schemes, and the measure of work that they share.
//!
//! The unit of weight is one cell proof: decoding its point, testing it, and adding it into the batch's sums.

pub mod blob_commitments;
pub mod blob_transactions;
pub mod blobs;
pub mod cells;
pub mod openings;

use super::scheme::cost_of_pairs;
use crate::{
    Backend, Error,
    kzg::CELLS_PER_BLOB,
    request::{Field, Kind},
};
use pointgate_core::{Curve, Group, Validator};
use std::time::Duration;

const CURVE: Curve = Curve::Bls12_381;
/// A blob with its cell proofs and its commitment.
const EXTENSION_WEIGHT: usize = CELLS_PER_BLOB + 1;
/// A point is held in several lists, and its share of a sum as two scalars.
const MEMORY_PER_WEIGHT: usize = 1536;

pub const COMMITMENT: Field = Field::new("commitment", 1, Kind::Bytes, "A compressed G1 point, 48 bytes.");

/// The point at infinity, which is the commitment to the zero polynomial and each of its proofs.
const IDENTITY: [u8; 48] = {
    let mut bytes = [0; 48];
    bytes[0] = 0xc0;
    bytes
};

/// On every back end, the sums take about as long as validating the points. Two pairings follow.
fn cost(weight: usize, backend: Backend) -> Result<Duration, Error> {
    let validation = Validator::new(CURVE, Group::G1).backend(backend).estimated_cost(weight)?;
    Ok(2 * Duration::from_nanos(validation) + cost_of_pairs(2, CURVE, backend)?)
}

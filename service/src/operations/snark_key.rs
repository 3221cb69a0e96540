//! The options by which a request gives a SNARK's verification key.

use super::{Context, options::CURVE_NAME, verify::cost_of_pairs};
use crate::{
    error::{ApiError, Result},
    keys::HeldKey,
    request::{Field, Kind, Record},
};
use pointgate_core::Backend;
use pointgate_proofs::snark::KeyFormat;
use std::{ops::Deref, sync::Arc, time::Duration};

pub(super) const KEY: Field = Field::new(
    "key",
    4,
    Kind::BytesOrJson { json_number: 5 },
    "The verification key: a snarkjs object, or the bytes that gnark or arkworks wrote.",
);
pub(super) const KEY_NAME: Field =
    Field::new("key_name", 6, Kind::Text, "In place of `key`: a key in the directory of `serve --keys`.");
pub(super) const KEY_FORMAT: Field = Field::new(
    "key_format",
    7,
    Kind::Name(|| KeyFormat::ALL.iter().map(|format| format.name()).collect()),
    "How `key` is written. If it is left out, only one format must fit.",
);
pub(super) const KEY_CURVE: Field =
    Field::new("curve", 8, CURVE_NAME, "`bn254` or `bls12-381`. If it is left out, only one curve must fit the key.");

/// A unit of weight is one proof, or this many of its public inputs, or this many of its bytes.
const INPUTS_PER_WEIGHT: usize = 32;
const BYTES_PER_WEIGHT: usize = 4 << 10;
const HASHED_BYTES_PER_WEIGHT: usize = 64 << 10;
/// The parts of a proof, its points and its terms.
pub(super) const MEMORY_PER_WEIGHT: usize = 24 << 10;

/// A request's key. Two are equal if they are the same prepared key.
pub(super) struct RequestKey(Arc<HeldKey>);

impl RequestKey {
    pub(super) fn new(options: Record<'_>, context: &Context) -> Result<Self> {
        let format = options.name(KEY_FORMAT)?;
        let curve = options.name(KEY_CURVE)?;
        let json = options.get(KEY).json();
        let inline = json.map(str::as_bytes).or(options.get(KEY).bytes()).filter(|bytes| !bytes.is_empty());
        let held = match (inline, options.get(KEY_NAME).text()) {
            (Some(bytes), None) => context.keys.inline(bytes, json.map(|_| KeyFormat::Snarkjs).or(format), curve)?,
            (None, Some(name)) => context.keys.named(name)?,
            (None, None) => return Err(ApiError::bad_field(KEY, "give `key` or `key_name`")),
            (Some(_), Some(_)) => return Err(ApiError::bad_field(KEY, "give `key` or `key_name`, not both")),
        };
        if format.is_some_and(|format| format != held.key.format()) {
            return Err(ApiError::bad_field(KEY_FORMAT, format_args!("the key's format is {}", held.key.format())));
        }
        if curve.is_some_and(|curve| curve != held.key.curve()) {
            return Err(ApiError::bad_field(KEY_CURVE, format_args!("the key is on {}", held.key.curve())));
        }
        Ok(Self(held))
    }

    /// In every scheme a proof takes about as long as one pair, beside the pairs that a batch shares.
    pub(super) fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        const SHARED_PAIRS: usize = 3;
        cost_of_pairs(weight + SHARED_PAIRS, self.key.curve(), backend)
    }
}

impl Deref for RequestKey {
    type Target = HeldKey;

    fn deref(&self) -> &HeldKey {
        &self.0
    }
}

impl PartialEq for RequestKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub(super) fn weight(inputs: usize, bytes: usize) -> usize {
    1 + inputs / INPUTS_PER_WEIGHT + bytes / BYTES_PER_WEIGHT
}

/// The weight of a zkVM's proof, whose output is only hashed.
pub(super) fn weight_with_hashing(output: &[u8]) -> usize {
    1 + output.len() / HASHED_BYTES_PER_WEIGHT
}

/// The value of an option that the operator may have fixed for the key.
pub(super) fn settled<T: PartialEq>(field: Field, fixed: Option<T>, asked: Option<T>) -> Result<Option<T>> {
    match (fixed, asked) {
        (Some(fixed), Some(asked)) if fixed != asked => {
            Err(ApiError::bad_field(field, "the server has another value for this key"))
        }
        (fixed, asked) => Ok(fixed.or(asked)),
    }
}

/// [`settled`] for a release's constant of 32 bytes.
pub(super) fn settled_word(options: Record<'_>, field: Field, fixed: Option<[u8; 32]>) -> Result<Option<[u8; 32]>> {
    let asked = Some(options.bytes(field)).filter(|bytes| !bytes.is_empty()).map(<[u8; 32]>::try_from);
    settled(field, fixed, asked.transpose().map_err(|_| ApiError::bad_field(field, "expected 32 bytes"))?)
}

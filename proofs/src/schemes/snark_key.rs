//! The options by which a request gives a SNARK's verification key.

use super::{
    Context, Held, KeyKind, Prepared, PreparedKey,
    scheme::{cost_of_pairs, refusal},
};
use crate::{
    Backend, Error, Waivers, Warning,
    request::{Field, Kind, Record},
    snark::{Key, KeyFormat},
};
use pointgate_core::Curve;
use std::time::Duration;

pub const KEY: Field = Field::new(
    "key",
    4,
    Kind::BytesOrJson { json_number: 5 },
    "The verification key: an object of snarkjs or gnark, or the bytes that gnark or arkworks wrote.",
);
pub const KEY_FORMAT: Field = Field::new(
    "key_format",
    7,
    Kind::Name(|| KeyFormat::ALL.iter().map(|format| format.name()).collect()),
    "How `key` is written. If it is left out, only one format must fit.",
);
pub const KEY_CURVE: Field = Field::new(
    "curve",
    8,
    Kind::Name(|| Curve::NAMES.to_vec()),
    "`bn254` or `bls12-381`. If it is left out, only one curve must fit the key.",
);

pub const KIND: KeyKind = KeyKind {
    field: KEY,
    reading: &[KEY_FORMAT, KEY_CURVE],
    file_suffix: "",
    max_inline_bytes: 1 << 20,
    max_file_bytes: 64 << 20,
    // Compressed points of BLS12-381 take the longest, and the search for a PLONK key's τ is the most that is fixed.
    cost: |bytes| Duration::from_micros(4000 + bytes as u64),
    // Compressed points of bn254 take 9 times their bytes. The lines of commitments take 120 times, but are few.
    peak_memory: |bytes| (512 << 10) + 10 * bytes + (128 * bytes).min(2 << 20),
    prepare: |bytes, options, _| prepare(bytes, options),
};

/// A unit of weight is one proof, or this many of its public inputs, or this many of its bytes.
const INPUTS_PER_WEIGHT: usize = 32;
const BYTES_PER_WEIGHT: usize = 4 << 10;
const HASHED_BYTES_PER_WEIGHT: usize = 64 << 10;
/// The parts of a proof, its points and its terms.
pub(super) const MEMORY_PER_WEIGHT: usize = 24 << 10;

fn prepare(bytes: &[u8], options: Option<Record<'_>>) -> Result<PreparedKey, Error> {
    let (format, curve) = match options {
        Some(options) => (options.name(KEY_FORMAT)?, options.name(KEY_CURVE)?),
        None => (None, None),
    };
    Key::read(bytes, format, curve).map(PreparedKey::new)
}

impl Prepared for Key {
    fn memory(&self) -> usize {
        Key::memory(self)
    }

    fn admit(&self, allowed: Waivers) -> Result<Vec<Warning>, Error> {
        Key::admit(self, allowed)
    }
}

/// The request's key, if it has one. It must be of the format and on the curve that the options state.
pub(super) fn given(options: Record<'_>, context: &Context) -> Result<Option<Held<Key>>, Error> {
    let key = context.key::<Key>()?;
    let (own_format, own_curve) = key.as_ref().map(|key| (key.format(), key.curve())).unzip();
    if options.name(KEY_FORMAT)?.is_some_and(|format| Some(format) != own_format) {
        return Err(refusal(KEY_FORMAT, own_format.map_or(NO_KEY.into(), |own| format!("the key's format is {own}"))));
    }
    if options.name(KEY_CURVE)?.is_some_and(|curve| Some(curve) != own_curve) {
        return Err(refusal(KEY_CURVE, own_curve.map_or(NO_KEY.into(), |own| format!("the key is on {own}"))));
    }
    Ok(key)
}

const NO_KEY: &str = "it describes a key, and the request has none";

/// As [`given`], for a scheme that needs one.
pub(super) fn required(options: Record<'_>, context: &Context) -> Result<Held<Key>, Error> {
    let missing = || refusal(KEY, "give `key` or `key_name`");
    context.key.as_ref().ok_or_else(missing)?;
    given(options, context)?.ok_or_else(missing)
}

/// In every scheme a proof takes about as long as one pair, beside the pairs that a batch shares.
pub(super) fn cost(weight: usize, curve: Curve, backend: Backend) -> Result<Duration, Error> {
    const SHARED_PAIRS: usize = 3;
    cost_of_pairs(weight + SHARED_PAIRS, curve, backend)
}

pub(super) fn weight(inputs: usize, bytes: usize) -> usize {
    1 + inputs / INPUTS_PER_WEIGHT + bytes / BYTES_PER_WEIGHT
}

/// The weight of a zkVM's proof, whose output is only hashed.
pub(super) fn weight_with_hashing(output: &[u8]) -> usize {
    1 + output.len() / HASHED_BYTES_PER_WEIGHT
}

//! A proof with its public inputs: the item of `groth16` and of `plonk`.

use super::snark_key::{self, KEY};
use crate::{
    Error,
    request::{Datum, Draft, Field, Kind, Record},
    snark::{Inputs, Key, Proof, ProofEncoding, example::Setup},
};
use pointgate_core::typed::Bn254;

pub const PROOF: Field = Field::new(
    "proof",
    1,
    Kind::BytesOrJson { json_number: 2 },
    "An object of snarkjs or gnark, or the proof's bytes.",
);
pub const INPUTS: Field =
    Field::new("inputs", 3, Kind::List(&Kind::Text), "The public inputs, in decimal or in hex after `0x`.");

pub const ENCODING: Field = Field::new(
    "encoding",
    9,
    Kind::Name(|| ProofEncoding::ALL.iter().map(|encoding| encoding.name()).collect()),
    "Of proofs given as bytes. By default the key's format, and `evm` for a snarkjs key.",
);

pub(super) const ITEM: &Kind = &Kind::Object("SnarkProof", &[PROOF, INPUTS]);

pub(super) fn example(request: &mut Draft, setup: &Setup<Bn254>, forge: bool) -> Result<(), Error> {
    let [proof, other] = [0, 1].map(|number| setup.proof(number));
    let inputs = if forge { &other.inputs } else { &proof.inputs };
    request.options([KEY.with(Datum::Json(setup.snarkjs_key().to_string().into()))])?;
    request.item([PROOF.with(Datum::Json(proof.json.as_str().into())), INPUTS.with(Datum::list(inputs))])
}

pub(super) fn encoding(options: Record<'_>, key: &Key) -> Result<ProofEncoding, Error> {
    Ok(options.name(ENCODING)?.unwrap_or(key.usual_encoding()))
}

/// `encoding` is that of a proof that is no snarkjs object.
pub(super) fn proof(item: Record<'_>, encoding: ProofEncoding) -> Proof<'_> {
    let inputs = Inputs::Text(item.texts(INPUTS).collect());
    match item.get(PROOF).json() {
        Some(json) => Proof::new(ProofEncoding::Snarkjs, json.as_bytes(), inputs),
        None => Proof::new(encoding, item.bytes(PROOF), inputs),
    }
}

pub(super) fn weight(item: Record<'_>, key: &Key) -> usize {
    // Bytes may all be points, and each point takes several times its bytes once it is decoded.
    const EXPANSION: usize = 8;
    let bytes = item.get(PROOF).json().map_or(EXPANSION * item.bytes(PROOF).len(), str::len);
    snark_key::weight(item.get(INPUTS).len().max(key.input_count()), bytes)
}

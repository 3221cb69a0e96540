//! `/v1/verify/groth16`.

use super::{
    Context,
    snark_item::{self, ENCODING},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT, KEY_NAME, RequestKey, settled},
    verify::{Call, Scheme},
};
use crate::{
    error::Result,
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve, typed::Bn254};
use pointgate_proofs::{
    Report,
    snark::{CommitmentHash, ProofEncoding, Protocol, example::Setup},
};
use serde_json::{Value, json};
use std::time::Duration;

const COMMITMENT_HASH: Field = Field::new(
    "commitment_hash",
    10,
    Kind::Name(|| CommitmentHash::ALL.iter().map(|hash| hash.name()).collect()),
    "The hash that the prover used for gnark's commitments. By default gnark's own, `hash-to-field`.",
);

#[derive(PartialEq)]
pub(super) struct Groth16 {
    held: RequestKey,
    encoding: ProofEncoding,
    commitment_hash: CommitmentHash,
}

impl Scheme for Groth16 {
    const NAME: &str = "groth16";
    const GRPC_METHOD: &str = "VerifyGroth16";
    const SUMMARY: &str = "Verify Groth16 proofs under one key";
    const ITEM: &Kind = snark_item::ITEM;
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, ENCODING, COMMITMENT_HASH];
    const IS_SLOW_TO_CONFIGURE: bool = true;

    fn example() -> Value {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 1, 0);
        let proof = setup.proof(0);
        json!({"key": setup.snarkjs_key(), "items": [{"proof": const_hex::encode_prefixed(proof.evm), "inputs": proof.inputs}]})
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self> {
        let held = RequestKey::new(options, context)?;
        held.key.require(&[Protocol::Groth16])?;
        let encoding = snark_item::encoding(options, &held.key)?;
        let commitment_hash = settled(COMMITMENT_HASH, held.constants.commitment_hash, options.name(COMMITMENT_HASH)?)?;
        Ok(Self { held, encoding, commitment_hash: commitment_hash.unwrap_or(CommitmentHash::HashToField) })
    }

    fn curve(&self) -> Curve {
        self.held.key.curve()
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_item::weight(item, &self.held.key)
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        self.held.cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        let proofs: Vec<_> = items.iter().map(|&item| snark_item::proof(item, self.encoding)).collect();
        let key = self.held.key.clone().commitment_hash(self.commitment_hash);
        Ok(call.verifier().groth16(&key, &proofs)?)
    }
}

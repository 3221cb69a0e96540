//! `/v1/verify/plonk`, for snarkjs's PLONK and fflonk.

use super::{
    Context,
    snark_item::{self, ENCODING},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT, KEY_NAME, RequestKey},
    verify::{Call, Scheme},
};
use crate::{
    error::Result,
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve, typed::Bn254};
use pointgate_proofs::{
    Report,
    snark::{ProofEncoding, Protocol, example::Setup},
};
use serde_json::{Value, json};
use std::time::Duration;

#[derive(PartialEq)]
pub(super) struct Plonk {
    held: RequestKey,
    encoding: ProofEncoding,
}

impl Scheme for Plonk {
    const NAME: &str = "plonk";
    const GRPC_METHOD: &str = "VerifyPlonk";
    const SUMMARY: &str = "Verify snarkjs's PLONK or fflonk proofs under one key";
    const ITEM: &Kind = snark_item::ITEM;
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, ENCODING];
    const IS_SLOW_TO_CONFIGURE: bool = true;

    fn example() -> Value {
        let setup = Setup::<Bn254>::new(Protocol::Fflonk, 1, 0);
        let example = setup.proof(0);
        let proof: Value = example.json.parse().expect("an example is JSON");
        json!({"key": setup.snarkjs_key(), "items": [{"proof": proof, "inputs": example.inputs}]})
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self> {
        let held = RequestKey::new(options, context)?;
        held.key.require(&[Protocol::Plonk, Protocol::Fflonk])?;
        Ok(Self { encoding: snark_item::encoding(options, &held.key)?, held })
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
        Ok(call.verifier().plonk(&self.held.key, &proofs)?)
    }
}

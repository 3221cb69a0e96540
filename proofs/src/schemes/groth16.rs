//! `/v1/verify/groth16`.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind,
    scheme::{Scheme, no_results},
    snark_item::{self, ENCODING},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{CommitmentHash, Key, ProofEncoding, Protocol, example::Setup},
};
use pointgate_core::Curve;
use pointgate_core::typed::Bn254;
use std::time::Duration;

pub const COMMITMENT_HASH: Field = Field::new(
    "commitment_hash",
    10,
    Kind::Name(|| CommitmentHash::ALL.iter().map(|hash| hash.name()).collect()),
    "The hash that the prover used for gnark's commitments. By default gnark's own, `hash-to-field`.",
)
.pinnable();

#[derive(PartialEq)]
pub(super) struct Groth16 {
    key: Held<Key>,
    encoding: ProofEncoding,
    commitment_hash: Option<CommitmentHash>,
}

impl Scheme for Groth16 {
    const NAME: &str = "groth16";
    const SUMMARY: &str = "Verifies Groth16 proofs under one key.";
    const ITEM: &Kind = snark_item::ITEM;
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, ENCODING, COMMITMENT_HASH];
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        snark_item::example(request, &Setup::<Bn254>::new(Protocol::Groth16, 1, 0), forge)
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let key = snark_key::required(options, context)?;
        key.require(&[Protocol::Groth16])?;
        let encoding = snark_item::encoding(options, &key)?;
        let commitment_hash = options.name(COMMITMENT_HASH)?;
        Ok(Self { key, encoding, commitment_hash })
    }

    fn curve(&self) -> Curve {
        self.key.curve()
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_item::weight(item, &self.key)
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        snark_key::cost(weight, self.key.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let proofs: Vec<_> = items.iter().map(|&item| snark_item::proof(item, self.encoding)).collect();
        let key = self.commitment_hash.into_iter().fold(Key::clone(&self.key), Key::commitment_hash);
        verifier.groth16(&key, &proofs).map(no_results)
    }
}

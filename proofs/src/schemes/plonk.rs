//! `/v1/verify/plonk`, for the PLONK of snarkjs and gnark, and fflonk.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind,
    scheme::{Scheme, no_results},
    snark_item::{self, ENCODING},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{Key, ProofEncoding, Protocol, example::Setup},
};
use pointgate_core::Curve;
use pointgate_core::typed::Bn254;
use std::time::Duration;

#[derive(PartialEq)]
pub(super) struct Plonk {
    key: Held<Key>,
    encoding: ProofEncoding,
}

impl Scheme for Plonk {
    const NAME: &str = "plonk";
    const SUMMARY: &str = "Verifies PLONK proofs of snarkjs or gnark, or fflonk proofs, under one key.";
    const ITEM: &Kind = snark_item::ITEM;
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, ENCODING];
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        snark_item::example(request, &Setup::<Bn254>::new(Protocol::Fflonk, 1, 0), forge)
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let key = snark_key::required(options, context)?;
        key.require(&[Protocol::Plonk, Protocol::Fflonk])?;
        Ok(Self { encoding: snark_item::encoding(options, &key)?, key })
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
        verifier.plonk(&self.key, &proofs).map(no_results)
    }
}

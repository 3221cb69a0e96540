//! `/v1/verify/anytrust`: the data availability certificates of Arbitrum's AnyTrust chains.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind, Prepared, PreparedKey,
    scheme::{Scheme, cost_of_pairs, refusal},
};
use crate::{
    Backend, Error, Report, Verifier, Waivers, Warning,
    request::{Draft, Field, Kind, Record},
    signatures::{AnyTrustKeyset, AnyTrustPromise, anytrust_example},
};
use pointgate_core::Curve;
use std::time::Duration;

pub const CERTIFICATE: Field = Field::new("certificate", 1, Kind::Bytes, "The certificate, from its header byte on.");

pub const KEYSET: Field = Field::new("keyset", 4, Kind::Bytes, "The committee's keyset, as nitro writes it.");

pub const DATA_HASH: Field = Field::new("data_hash", 8, Kind::Bytes, "The hash of the data that the committee keeps.");
pub const TIMEOUT: Field = Field::new("timeout", 9, Kind::Number, "Until when it does, in seconds since 1970.");
pub const VERSION: Field =
    Field::new("version", 14, Kind::Number, "Which hash `data_hash` is: 0 for Keccak-256, 1 for nitro's tree hash.");

const KIND: KeyKind = KeyKind {
    field: KEYSET,
    reading: &[],
    file_suffix: ".anytrust",
    max_inline_bytes: 1 << 20,
    max_file_bytes: 1 << 20,
    // Each key has two subgroup tests and a proof, which may have to be checked alone.
    cost: |bytes| Duration::from_micros(2000 + 5 * bytes.min(AnyTrustKeyset::MAX_BYTES) as u64),
    peak_memory: |_| 2 << 20,
    prepare: |bytes, _, _| AnyTrustKeyset::read(bytes).map(PreparedKey::new),
};

/// A Miller loop, and as much again for the hash, the signature and the sum of the keys.
const PAIRS_PER_ITEM: usize = 2;
const MEMORY_PER_ITEM: usize = 16 << 10;

impl Prepared for AnyTrustKeyset {
    fn memory(&self) -> usize {
        Self::memory(self)
    }

    fn admit(&self, allowed: Waivers) -> Result<Vec<Warning>, Error> {
        Self::admit(self, allowed)
    }
}

#[derive(PartialEq)]
pub(super) struct AnyTrust(Held<AnyTrustKeyset>);

impl Scheme for AnyTrust {
    const NAME: &str = "anytrust";
    const SUMMARY: &str = "Verifies the data availability certificates of an Arbitrum AnyTrust committee.";
    const ITEM: &Kind = &Kind::Object("AnytrustItem", &[CERTIFICATE]);
    const OPTIONS: &[Field] = &[KEYSET, KEY_NAME];
    const RESULT: &[Field] = &[DATA_HASH, TIMEOUT, VERSION];
    const RESULT_BYTES: usize = 32 + 2 * size_of::<u64>();
    const KEY: Option<&KeyKind> = Some(&KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let (keyset, certificate) = anytrust_example(forge)?;
        request.options([KEYSET.with(keyset)])?;
        request.item([CERTIFICATE.with(certificate)])
    }

    fn configure(_: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.key()?.map(Self).ok_or_else(|| refusal(KEYSET, "give `keyset` or `key_name`"))
    }

    fn curve(&self) -> Curve {
        Curve::Bls12_381
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        cost_of_pairs(PAIRS_PER_ITEM * weight + 1, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_ITEM
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let report = verifier.anytrust(&self.0, &Vec::from_iter(items.iter().map(|item| item.bytes(CERTIFICATE))))?;
        Ok(report.map_results(|AnyTrustPromise { data_hash, timeout, version }| {
            vec![DATA_HASH.with(data_hash), TIMEOUT.with(timeout), VERSION.with(u64::from(version))].into()
        }))
    }
}

//! `/v1/verify/ecdsa`: signatures on secp256k1 and P-256.

use super::{
    Computed, Context,
    scheme::{Scheme, no_results},
};
use crate::{
    Backend, Error, Report, Verifier,
    ecdsa::{
        Rules, Signed,
        example::{Key, Secp256k1},
    },
    request::{Draft, Field, Kind, Record},
};
use pointgate_core::{Curve, Encoding, Group, Validator};
use std::time::Duration;

pub const HASH: Field = Field::new("hash", 1, Kind::Bytes, "The 32 bytes that were signed.");
pub const SIGNATURE: Field = Field::new(
    "signature",
    2,
    Kind::Bytes,
    "r and s, 32 bytes each. A 65th byte of 0, 1, 27 or 28 must recover the signer.",
);
pub const PUBLIC_KEY: Field =
    Field::new("public_key", 3, Kind::Bytes, "The signer's key: SEC1, compressed or not, or x and y.").explicit();
pub const ADDRESS: Field =
    Field::new("address", 4, Kind::Bytes, "Beside the key or in its place: its address. It needs the 65th byte.")
        .explicit();

pub const CURVE: Field = Field::new(
    "curve",
    4,
    Kind::Name(|| Rules::CURVES.map(Curve::name).to_vec()),
    "The signers' curve. The default is `secp256k1`.",
);
pub const LOW_S: Field = Field::new(
    "low_s",
    5,
    Kind::Flag { default: false },
    "Refuses an s above half the group's order, which the precompiles accept.",
);

/// A signature's points and scalars, in several lists, and its share of a sum.
pub(super) const SIGNATURE_MEMORY: usize = 2048;

#[derive(PartialEq)]
pub(super) struct Ecdsa {
    rules: Rules,
}

/// In square roots, so that it follows the back end. P-256 lacks the automorphism that halves the doublings.
pub(super) fn cost_of_signatures(count: usize, curve: Curve, backend: Backend) -> Result<Duration, Error> {
    let roots = Validator::new(curve, Group::G1).encoding(Encoding::Sec1).backend(backend).estimated_cost(count)?;
    Ok(Duration::from_nanos(roots) * if curve == Curve::P256 { 12 } else { 8 })
}

impl Scheme for Ecdsa {
    const NAME: &str = "ecdsa";
    const SUMMARY: &str = "Verifies ECDSA signatures on secp256k1 or P-256, as Ethereum's precompiles do.";
    const ITEM: &Kind = &Kind::Object("EcdsaItem", &[HASH, SIGNATURE, PUBLIC_KEY, ADDRESS]);
    const OPTIONS: &[Field] = &[CURVE, LOW_S];

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let (key, mut hash) = (Key::<Secp256k1>::new(0), [0x11; 32]);
        let signature = key.sign(&hash);
        hash[0] ^= u8::from(forge);
        request.item([HASH.with(hash), SIGNATURE.with(signature), ADDRESS.with(key.address())])
    }

    fn configure(options: Record<'_>, _: &Context) -> Result<Self, Error> {
        let rules = Rules::new().low_s(options.flag(LOW_S));
        let rules = options.name(CURVE)?.map_or(rules, |curve| rules.curve(curve));
        rules.check().map(|()| Self { rules })
    }

    fn curve(&self) -> Curve {
        self.rules.curve
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        cost_of_signatures(weight, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        SIGNATURE_MEMORY
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let items: Vec<_> = items.iter().copied().map(signed).collect();
        verifier.ecdsa(&items, self.rules).map(no_results)
    }
}

fn signed(item: Record<'_>) -> Signed<'_> {
    let signed = Signed::new(item.bytes(HASH), item.bytes(SIGNATURE));
    let signed = item.get(PUBLIC_KEY).bytes().map_or(signed, |key| signed.public_key(key));
    item.get(ADDRESS).bytes().map_or(signed, |address| signed.address(address))
}

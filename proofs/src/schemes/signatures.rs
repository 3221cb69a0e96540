//! `/v1/verify/signatures`: BLS signatures and their aggregates.

use super::{
    Computed, Context,
    scheme::{Scheme, cost_of_pairs, no_results},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Datum, Draft, Field, Kind, Record},
    signatures::{Signed, Suite},
};
use pointgate_core::Curve;
use std::time::Duration;

const BYTE_STRINGS: Kind = Kind::List(&Kind::Bytes);

pub const SIGNATURE: Field = Field::new("signature", 1, Kind::Bytes, "A signature or an aggregate, compressed.");
pub const PUBLIC_KEY: Field = Field::new("public_key", 2, Kind::Bytes, "The one signer's key, compressed.").explicit();
pub const PUBLIC_KEYS: Field =
    Field::new("public_keys", 3, BYTE_STRINGS, "In place of `public_key`: each signer's key.");
pub const MESSAGE: Field = Field::new("message", 4, Kind::Bytes, "What every key signed. It may be empty.").explicit();
pub const MESSAGES: Field = Field::new("messages", 5, BYTE_STRINGS, "In place of `message`: what each key signed.");

pub const SUITE: Field =
    Field::new("suite", 4, Kind::Name(|| Suite::NAMES.to_vec()), "The size of the keys. The default is `ethereum`.");
pub const DST: Field = Field::new("dst", 5, Kind::Text, "The domain separation tag. `min-pk` and `min-sig` need one.");
pub const ASSUME_POSSESSION: Field = Field::new(
    "assume_possession",
    6,
    Kind::Flag { default: false },
    "Vouches that every signer knows their key's secret, so that keys may share a message under any `dst`.",
);

// The unit of weight is one key. These are for the dearer of the two sizes of key.
const WEIGHT_OF_A_PAIR: usize = 5;
const KEY_MEMORY: usize = 2048;
/// Hashing to the curve, a Miller loop, and a signature.
const MESSAGE_WEIGHT: usize = 7;
/// What SHA-256 reads in the time of one key.
const BYTES_PER_WEIGHT: usize = 16 << 10;

#[derive(PartialEq)]
pub(super) struct Signatures {
    suite: Option<String>,
    dst: Option<String>,
    assume_possession: bool,
}

impl Signatures {
    fn suite(&self) -> Result<Suite<'_>, Error> {
        Ok(Suite::named(self.suite.as_deref(), self.dst.as_deref())?.assume_possession(self.assume_possession))
    }
}

impl Scheme for Signatures {
    const NAME: &str = "signatures";
    const SUMMARY: &str = "Verifies BLS signatures on BLS12-381, single or aggregated.";
    const ITEM: &Kind = &Kind::Object("SignatureItem", &[SIGNATURE, PUBLIC_KEY, PUBLIC_KEYS, MESSAGE, MESSAGES]);
    const OPTIONS: &[Field] = &[SUITE, DST, ASSUME_POSSESSION];

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let key = "a5b2fd218fb04d88e3f86a3a79264dc239f0e033e1973e150469184a7b12c98bae5557ca9c554280ccb42f91cbbd70a6";
        let signature = "9988f1662ee1d8d953f67835230d92d25a0e0c77338a6970106c7cdab793549abcfb0e4cc70740c19911e691b6872f6e\
                         16d7a313c53e2346e2c282e419e84c87dfed999bb8741992bea93bc13e52f39473d9aafcd99e2a68542708d90c765de3";
        let message = if forge { *b"jello" } else { *b"hello" };
        request.item([PUBLIC_KEY.with(Datum::hex(key)), MESSAGE.with(message), SIGNATURE.with(Datum::hex(signature))])
    }

    fn configure(options: Record<'_>, _: &Context) -> Result<Self, Error> {
        let scheme = Self {
            suite: options.get(SUITE).text().map(str::to_owned),
            dst: options.get(DST).text().map(str::to_owned),
            assume_possession: options.flag(ASSUME_POSSESSION),
        };
        let _ = scheme.suite()?;
        Ok(scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bls12_381
    }

    fn weight(&self, item: Record<'_>) -> usize {
        let bytes = item.bytes(MESSAGE).len() + item.byte_strings(MESSAGES).map(<[u8]>::len).sum::<usize>();
        item.get(PUBLIC_KEYS).len().max(1) + MESSAGE_WEIGHT * item.get(MESSAGES).len().max(1) + bytes / BYTES_PER_WEIGHT
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        // The signatures share one further pair.
        cost_of_pairs(weight.div_ceil(WEIGHT_OF_A_PAIR) + 1, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        KEY_MEMORY
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let items: Vec<_> = items.iter().copied().map(signed).collect();
        verifier.signatures(&items, self.suite()?).map(no_results)
    }
}

/// An empty list counts as absent, since protobuf cannot tell the two apart.
fn signed(item: Record<'_>) -> Signed<'_> {
    let mut signed = Signed::new(item.bytes(SIGNATURE));
    if let Some(key) = item.get(PUBLIC_KEY).bytes() {
        signed = signed.public_key(key);
    }
    if item.get(PUBLIC_KEYS).len() > 0 {
        signed = signed.public_keys(item.byte_strings(PUBLIC_KEYS));
    }
    if let Some(message) = item.get(MESSAGE).bytes() {
        signed = signed.message(message);
    }
    if item.get(MESSAGES).len() > 0 {
        signed = signed.messages(item.byte_strings(MESSAGES));
    }
    signed
}

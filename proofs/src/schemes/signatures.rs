//! `/v1/verify/signatures`: BLS signatures and their aggregates.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind, Prepared, PreparedKey,
    scheme::{Scheme, cost_of_pairs, no_results, refusal},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Datum, Draft, Field, Kind, Record},
    signatures::{KeyCache, KeySet, Signed, Suite, keys_to_read},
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
pub const SIGNERS: Field = Field::new(
    "signers",
    6,
    Kind::Bytes,
    "With a key set, in place of keys: a bitvector. Key i signed if bit i mod 8 of byte i / 8 is set.",
)
.explicit();
pub const SIGNER_BITLIST: Field =
    Field::new("signer_bitlist", 7, Kind::Bytes, "In place of `signers`: the same with a 1 after the last key's bit.")
        .explicit();
pub const INDICES: Field =
    Field::new("indices", 8, Kind::List(&Kind::Number), "In place of `signers`: their places in the key set, from 0.");

pub const SUITE: Field =
    Field::new("suite", 4, Kind::Name(|| Suite::NAMES.to_vec()), "The size of the keys. The default is `ethereum`.");
pub const DST: Field = Field::new("dst", 5, Kind::Text, "The domain separation tag. `min-pk` and `min-sig` need one.");
pub const ASSUME_POSSESSION: Field = Field::new(
    "assume_possession",
    6,
    Kind::Flag { default: false },
    "Vouches that every signer knows their key's secret, so that keys may share a message under any `dst`.",
);
pub const KEY_SET: Field = Field::new(
    "key_set",
    7,
    Kind::Json,
    "A committee, within which each item names its signers: `suite`, `dst`, `keys`, `weights` and `threshold`.",
)
.explicit();

pub const SIGNED_WEIGHT: Field =
    Field::new("signed_weight", 7, Kind::Text, "With a key set: the weight of the signers, in decimal.");

/// Room for the most keys of G2, each on a line of its own, with weights.
const MAX_KEY_SET_BYTES: usize = 256 * KeySet::MAX_KEYS;

const KIND: KeyKind = KeyKind {
    field: KEY_SET,
    reading: &[],
    file_suffix: ".keyset.json",
    max_inline_bytes: MAX_KEY_SET_BYTES,
    max_file_bytes: MAX_KEY_SET_BYTES,
    // A key has a square root and at worst an exact test, for 100 bytes of JSON in G1 and 200 in G2.
    cost: |bytes| Duration::from_nanos(1_000_000 + 600 * bytes as u64),
    // The decoded bytes, the points and their weights; then the tables of one batch.
    peak_memory: |bytes| (1 << 20) + 2 * bytes + (16 * bytes).min(96 << 20),
    prepare: |json, _, progress| KeySet::read_with_progress(json, progress).map(PreparedKey::new),
};

impl Prepared for KeySet {
    fn memory(&self) -> usize {
        Self::memory(self)
    }
}

// The unit of weight is one key. These are for the dearer of the two sizes of key.
const WEIGHT_OF_A_PAIR: usize = 5;
const KEY_MEMORY: usize = 2048;
/// Hashing to the curve, a Miller loop, and a signature.
const MESSAGE_WEIGHT: usize = 7;
/// What SHA-256 reads in the time of one key.
const BYTES_PER_WEIGHT: usize = 16 << 10;
/// The keys of a set that can be added in the memory of one that is validated. Time would allow more.
const TERMS_PER_WEIGHT: usize = 16;

#[derive(PartialEq)]
pub(super) struct Signatures {
    suite: Option<String>,
    dst: Option<String>,
    assume_possession: bool,
    key_set: Option<Held<KeySet>>,
}

impl Signatures {
    fn suite(&self) -> Result<Suite<'_>, Error> {
        Ok(Suite::named(self.suite.as_deref(), self.dst.as_deref())?.assume_possession(self.assume_possession))
    }
}

impl Scheme for Signatures {
    const NAME: &str = "signatures";
    const SUMMARY: &str = "Verifies BLS signatures on BLS12-381, single or aggregated.";
    const ITEM: &Kind = &Kind::Object(
        "SignatureItem",
        &[SIGNATURE, PUBLIC_KEY, PUBLIC_KEYS, MESSAGE, MESSAGES, SIGNERS, SIGNER_BITLIST, INDICES],
    );
    const OPTIONS: &[Field] = &[SUITE, DST, ASSUME_POSSESSION, KEY_SET, KEY_NAME.numbered(8).explicit()];
    const RESULT: &[Field] = &[SIGNED_WEIGHT];
    /// A weight has at most 39 digits, and an item at least 8 units.
    const RESULT_BYTES: usize = 5;
    const KEY: Option<&KeyKind> = Some(&KIND);
    const ITEMS_MAY_BRING_KEYS: bool = true;
    const CACHES_KEYS: bool = true;

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let key = "a5b2fd218fb04d88e3f86a3a79264dc239f0e033e1973e150469184a7b12c98bae5557ca9c554280ccb42f91cbbd70a6";
        let signature = "9988f1662ee1d8d953f67835230d92d25a0e0c77338a6970106c7cdab793549abcfb0e4cc70740c19911e691b6872f6e\
                         16d7a313c53e2346e2c282e419e84c87dfed999bb8741992bea93bc13e52f39473d9aafcd99e2a68542708d90c765de3";
        let message = if forge { *b"jello" } else { *b"hello" };
        request.item([PUBLIC_KEY.with(Datum::hex(key)), MESSAGE.with(message), SIGNATURE.with(Datum::hex(signature))])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let scheme = Self {
            suite: options.get(SUITE).text().map(str::to_owned),
            dst: options.get(DST).text().map(str::to_owned),
            assume_possession: options.flag(ASSUME_POSSESSION),
            key_set: context.key()?,
        };
        match &scheme.key_set {
            None => scheme.suite().map(drop)?,
            Some(set) if !set.suite().agrees_with(scheme.suite.as_deref(), scheme.dst.as_deref()) => {
                return Err(refusal(SUITE, "the key set has another suite or dst"));
            }
            Some(set) if scheme.assume_possession && !set.suite().has_possession() => {
                return Err(refusal(ASSUME_POSSESSION, "only the key set itself can vouch for its keys"));
            }
            Some(_) => {}
        }
        Ok(scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bls12_381
    }

    fn weight(&self, item: Record<'_>) -> usize {
        let bytes = item.bytes(MESSAGE).len() + item.byte_strings(MESSAGES).map(<[u8]>::len).sum::<usize>();
        let bits = [SIGNERS, SIGNER_BITLIST].map(|field| item.bytes(field));
        let has_possession = self.key_set.as_ref().is_some_and(|set| set.suite().has_possession());
        let terms = item.get(INDICES).len() + bits.map(|bits| keys_to_read(bits, has_possession)).iter().sum::<usize>();
        let bytes = bytes + bits[0].len() + bits[1].len();
        terms / TERMS_PER_WEIGHT
            + item.get(PUBLIC_KEYS).len().max(1)
            + MESSAGE_WEIGHT * item.get(MESSAGES).len().max(1)
            + bytes / BYTES_PER_WEIGHT
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        // The signatures share one further pair.
        cost_of_pairs(weight.div_ceil(WEIGHT_OF_A_PAIR) + 1, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        KEY_MEMORY
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let caches = Vec::from_iter(items.iter().map(|item| item.key_cache()));
        let items = Vec::from_iter(items.iter().zip(&caches).map(|(item, cache)| signed(*item, cache.as_deref())));
        let Some(set) = &self.key_set else { return verifier.signatures(&items, self.suite()?).map(no_results) };
        let report = verifier.signatures_by(set, &items)?;
        Ok(report.map_results(|weight| vec![SIGNED_WEIGHT.with(weight.to_string())].into()))
    }
}

/// An empty list counts as absent, since protobuf cannot tell the two apart.
fn signed<'a>(item: Record<'a>, cache: Option<&'a KeyCache>) -> Signed<'a> {
    let mut signed = Signed::new(item.bytes(SIGNATURE));
    if let Some(key) = item.get(PUBLIC_KEY).bytes() {
        signed = signed.public_key(key);
    }
    if item.get(PUBLIC_KEYS).len() > 0 {
        signed = signed.public_keys(item.byte_strings(PUBLIC_KEYS));
    }
    if let Some(cache) = cache {
        signed = signed.key_cache(cache);
    }
    if let Some(bitvector) = item.get(SIGNERS).bytes() {
        signed = signed.signers(bitvector);
    }
    if let Some(bitlist) = item.get(SIGNER_BITLIST).bytes() {
        signed = signed.signer_bitlist(bitlist);
    }
    if item.get(INDICES).len() > 0 {
        signed = signed.indices(item.get(INDICES).entries().map(|index| index.number().unwrap_or(u64::MAX)));
    }
    if let Some(message) = item.get(MESSAGE).bytes() {
        signed = signed.message(message);
    }
    if item.get(MESSAGES).len() > 0 {
        signed = signed.messages(item.byte_strings(MESSAGES));
    }
    signed
}

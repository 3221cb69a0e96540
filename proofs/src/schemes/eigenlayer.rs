//! `/v1/verify/eigenlayer`: the aggregate signatures of EigenLayer's operators.

use super::{
    Computed, Context,
    scheme::{Scheme, cost_of_pairs, no_results},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Datum, Draft, Field, Kind, Record},
    signatures::{EigenLayerCertificate, NonSigner},
};
use pointgate_core::typed::{Bn254, Fr, G1, G2, Point};
use pointgate_core::{Curve, Encoding};
use sha3::{Digest, Keccak256};
use std::time::Duration;

pub const PUBLIC_KEY: Field =
    Field::new("public_key", 1, Kind::Bytes, "The operator's key in G1. It must be one that the registry has.");
pub const COUNT: Field =
    Field::new("count", 2, Kind::Number, "How many of the signed quorums the operator is in. It may be 0.").explicit();

pub const MESSAGE: Field = Field::new("message", 1, Kind::Bytes, "The hash that was signed, of 32 bytes.");
pub const SIGNATURE: Field = Field::new("signature", 2, Kind::Bytes, "The aggregate signature, in G1.");
pub const APK_G2: Field = Field::new("apk_g2", 3, Kind::Bytes, "The sum of the signers' keys in G2.");
pub const APK_G1: Field =
    Field::new("apk_g1", 4, Kind::Bytes, "The sum of the signers' keys in G1, as the registry gives it.").explicit();
pub const QUORUM_APKS: Field = Field::new(
    "quorum_apks",
    5,
    Kind::List(&Kind::Bytes),
    "In place of `apk_g1`: the registry's aggregate key of each signed quorum.",
);
pub const NON_SIGNERS: Field = Field::new(
    "non_signers",
    6,
    Kind::List(&Kind::Object("NonSigner", &[PUBLIC_KEY, COUNT])),
    "The operators to take out of `quorum_apks`, ascending by the Keccak-256 of their keys.",
);

/// The unit of weight is one certificate, or this many of its further points.
const POINTS_PER_WEIGHT: usize = 16;
const MEMORY_PER_WEIGHT: usize = 16 << 10;

#[derive(PartialEq)]
pub(super) struct EigenLayer;

impl Scheme for EigenLayer {
    const NAME: &str = "eigenlayer";
    const SUMMARY: &str = "Verifies the aggregate signatures of EigenLayer's operators, on BN254.";
    const ITEM: &Kind =
        &Kind::Object("EigenlayerItem", &[MESSAGE, SIGNATURE, APK_G2, APK_G1, QUORUM_APKS, NON_SIGNERS]);

    /// One quorum, whose secrets add up to 12. The operator with the secret 5 is absent.
    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let [signed, other] = [b"hello", b"jello"].map(|text| <[u8; 32]>::from(Keccak256::digest(text)));
        let [quorum, absent, signers] = [12, 5, 7].map(Fr::<Bn254>::from);
        let key = |secret| (G1::<Bn254>::generator() * secret).encode(Encoding::Evm);
        let hash = Verifier::new().begin()?.try_and_increment(&[signed])[0];
        request.item([
            MESSAGE.with(if forge { other } else { signed }),
            SIGNATURE.with((hash * signers).encode(Encoding::Evm)?),
            APK_G2.with((G2::<Bn254>::generator() * signers).encode(Encoding::Evm)?),
            QUORUM_APKS.with(Datum::list([key(quorum)?])),
            NON_SIGNERS.with(Datum::list([vec![PUBLIC_KEY.with(key(absent)?), COUNT.with(1)]])),
        ])
    }

    fn configure(_: Record<'_>, _: &Context) -> Result<Self, Error> {
        Ok(Self)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        1 + (item.get(QUORUM_APKS).len() + item.get(NON_SIGNERS).len()) / POINTS_PER_WEIGHT
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        // The sender chooses how many square roots a message takes. The signatures share one further pair.
        cost_of_pairs(2 * weight + 1, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        verifier.eigenlayer(&Vec::from_iter(items.iter().copied().map(certificate))).map(no_results)
    }
}

fn certificate(item: Record<'_>) -> EigenLayerCertificate<'_> {
    // No item has so many quorums, so a count that is missing is `bad_count`.
    const MISSING: u64 = u64::MAX;
    let non_signers = item.get(NON_SIGNERS).entries().map(|entry| entry.record()).map(|entry| NonSigner {
        public_key: entry.bytes(PUBLIC_KEY),
        count: entry.get(COUNT).number().unwrap_or(MISSING),
    });
    let certificate = EigenLayerCertificate::new(item.bytes(MESSAGE), item.bytes(SIGNATURE), item.bytes(APK_G2))
        .quorums(item.byte_strings(QUORUM_APKS), non_signers);
    item.get(APK_G1).bytes().into_iter().fold(certificate, EigenLayerCertificate::apk_g1)
}

//! `/v1/verify/sp1`.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind,
    scheme::{Scheme, no_results, word},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{Key, Protocol, Sp1Proof, example::Setup},
};
use pointgate_core::Curve;
use pointgate_core::typed::Bn254;
use std::time::Duration;

pub const PROOF: Field =
    Field::new("proof", 1, Kind::Bytes, "As the contract takes it, from the release's four bytes on.");
pub const PROGRAM_KEY: Field = Field::new("program_key", 2, Kind::Bytes, "The program's verification key: 32 bytes.");
pub const PUBLIC_VALUES: Field = Field::new("public_values", 3, Kind::Bytes, "What the program committed to.");
pub const VK_ROOT: Field = Field::new(
    "vk_root",
    9,
    Kind::Bytes,
    "From SP1 6.0 on: the release's root of recursion keys. Never take it from a proof.",
)
.pinnable();

#[derive(PartialEq)]
pub(super) struct Sp1 {
    key: Held<Key>,
    vk_root: Option<[u8; 32]>,
}

impl Sp1 {
    fn report(&self, verifier: Verifier, proofs: &[Sp1Proof<'_>]) -> Result<Report, Error> {
        verifier.sp1(&self.key, self.vk_root.as_ref().map(|root| &root[..]), proofs)
    }
}

impl Scheme for Sp1 {
    const NAME: &str = "sp1";
    const SUMMARY: &str = "Verifies SP1's Groth16 proofs of one release.";
    const ITEM: &Kind = &Kind::Object("Sp1Proof", &[PROOF, PROGRAM_KEY, PUBLIC_VALUES]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, VK_ROOT];
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 2, 0);
        let proof = setup.sp1_proof(&[1; 32], &[42], &[]);
        request.options([KEY.with(setup.gnark_key())])?;
        request.item([PROOF.with(proof), PROGRAM_KEY.with([1; 32]), PUBLIC_VALUES.with([42 + u8::from(forge)])])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let key = snark_key::required(options, context)?;
        let scheme = Self { vk_root: word(options, VK_ROOT)?, key };
        // An empty list has the library refuse a key and a root that do not go together.
        scheme.report(context.verifier, &[]).map(|_| scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_key::weight_with_hashing(item.bytes(PUBLIC_VALUES))
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        snark_key::cost(weight, self.key.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let proofs =
            items.iter().map(|it| Sp1Proof::new(it.bytes(PROOF), it.bytes(PROGRAM_KEY), it.bytes(PUBLIC_VALUES)));
        self.report(verifier, &Vec::from_iter(proofs)).map(no_results)
    }
}

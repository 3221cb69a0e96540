//! `/v1/verify/sp1`.

use super::{
    Context,
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT, KEY_NAME, RequestKey, settled_word},
    verify::{Call, Scheme},
};
use crate::{
    error::Result,
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve, typed::Bn254};
use pointgate_proofs::{
    Report, Verifier,
    snark::{Protocol, Sp1Proof, example::Setup},
};
use serde_json::{Value, json};
use std::time::Duration;

const PROOF: Field = Field::new("proof", 1, Kind::Bytes, "As the contract takes it, from the release's four bytes on.");
const PROGRAM_KEY: Field = Field::new("program_key", 2, Kind::Bytes, "The program's verification key: 32 bytes.");
const PUBLIC_VALUES: Field = Field::new("public_values", 3, Kind::Bytes, "What the program committed to.");
const VK_ROOT: Field = Field::new(
    "vk_root",
    9,
    Kind::Bytes,
    "From SP1 6.0 on: the release's root of recursion keys. Never take it from a proof.",
);

#[derive(PartialEq)]
pub(super) struct Sp1 {
    held: RequestKey,
    vk_root: Option<[u8; 32]>,
}

impl Sp1 {
    fn report(&self, verifier: Verifier, proofs: &[Sp1Proof<'_>]) -> Result<Report> {
        Ok(verifier.sp1(&self.held.key, self.vk_root.as_ref().map(|root| &root[..]), proofs)?)
    }
}

impl Scheme for Sp1 {
    const NAME: &str = "sp1";
    const GRPC_METHOD: &str = "VerifySp1";
    const SUMMARY: &str = "Verify SP1's Groth16 proofs of one release";
    const ITEM: &Kind = &Kind::Object("Sp1Proof", &[PROOF, PROGRAM_KEY, PUBLIC_VALUES]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, VK_ROOT];
    const IS_SLOW_TO_CONFIGURE: bool = true;

    fn example() -> Value {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 2, 0);
        let proof = setup.sp1_proof(&[1; 32], &[42], &[]);
        let [key, proof, program_key] = [setup.gnark_key(), proof, vec![1; 32]].map(const_hex::encode_prefixed);
        json!({"key": key, "items": [{"proof": proof, "program_key": program_key, "public_values": "0x2a"}]})
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self> {
        let held = RequestKey::new(options, context)?;
        let scheme = Self { vk_root: settled_word(options, VK_ROOT, held.constants.vk_root)?, held };
        // An empty list has the library refuse a key and a root that do not go together.
        scheme.report(Verifier::new(), &[]).map(|_| scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_key::weight_with_hashing(item.bytes(PUBLIC_VALUES))
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        self.held.cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        let proofs =
            items.iter().map(|it| Sp1Proof::new(it.bytes(PROOF), it.bytes(PROGRAM_KEY), it.bytes(PUBLIC_VALUES)));
        self.report(call.verifier(), &Vec::from_iter(proofs))
    }
}

//! `/v1/verify/risc0`.

use super::{
    Context,
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT, KEY_NAME, RequestKey, settled_word},
    verify::{Call, Scheme},
};
use crate::{
    error::{ApiError, Result},
    request::{Field, Kind, Record},
};
use pointgate_core::{Backend, Curve, typed::Bn254};
use pointgate_proofs::{
    Report, Verifier,
    snark::{Protocol, Risc0Receipt, example::Setup},
};
use serde_json::{Value, json};
use std::time::Duration;

const SEAL: Field = Field::new("seal", 1, Kind::Bytes, "260 bytes, or 256 without the selector.");
const IMAGE_ID: Field = Field::new("image_id", 2, Kind::Bytes, "The program's image id: 32 bytes.");
const JOURNAL: Field = Field::new("journal", 3, Kind::Bytes, "The program's output, not its hash.");
const CONTROL_ROOT: Field =
    Field::new("control_root", 9, Kind::Bytes, "As in the release's `ControlID.sol`. Never take it from a prover.");
const CONTROL_ID: Field = Field::new(
    "bn254_control_id",
    10,
    Kind::Bytes,
    "As in the release's `ControlID.sol`. Never take it from a prover.",
);

#[derive(PartialEq)]
pub(super) struct Risc0 {
    held: RequestKey,
    control_root: [u8; 32],
    control_id: [u8; 32],
}

impl Risc0 {
    fn report(&self, verifier: Verifier, receipts: &[Risc0Receipt<'_>]) -> Result<Report> {
        Ok(verifier.risc0(&self.held.key, &self.control_root, &self.control_id, receipts)?)
    }
}

impl Scheme for Risc0 {
    const NAME: &str = "risc0";
    const GRPC_METHOD: &str = "VerifyRisc0";
    const SUMMARY: &str = "Verify RISC Zero's Groth16 receipts of one release";
    const ITEM: &Kind = &Kind::Object("Risc0Receipt", &[SEAL, IMAGE_ID, JOURNAL]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, CONTROL_ROOT, CONTROL_ID];
    const IS_SLOW_TO_CONFIGURE: bool = true;

    fn example() -> Value {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 0);
        let words @ [root, id, image] = [[1; 32], [2; 32], [3; 32]];
        let seal = const_hex::encode_prefixed(setup.risc0_seal(&root, &id, &image, &[42]));
        let [root, id, image] = words.map(const_hex::encode_prefixed);
        let item = json!({"seal": seal, "image_id": image, "journal": "0x2a"});
        json!({"key": const_hex::encode_prefixed(setup.gnark_key()), "control_root": root, "bn254_control_id": id, "items": [item]})
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self> {
        let held = RequestKey::new(options, context)?;
        let required = |field, fixed| {
            let missing = || ApiError::bad_field(field, "this field is required; take it from the release");
            settled_word(options, field, fixed)?.ok_or_else(missing)
        };
        let control_root = required(CONTROL_ROOT, held.constants.control_root)?;
        let control_id = required(CONTROL_ID, held.constants.bn254_control_id)?;
        let scheme = Self { held, control_root, control_id };
        // An empty list has the library refuse a key or a constant that cannot be RISC Zero's.
        scheme.report(Verifier::new(), &[]).map(|_| scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_key::weight_with_hashing(item.bytes(JOURNAL))
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration> {
        self.held.cost(weight, backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], call: Call) -> Result<Report> {
        let receipts = items.iter().map(|it| Risc0Receipt::new(it.bytes(SEAL), it.bytes(IMAGE_ID), it.bytes(JOURNAL)));
        self.report(call.verifier(), &Vec::from_iter(receipts))
    }
}

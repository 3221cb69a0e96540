//! `/v1/verify/risc0`.

use super::{
    Computed, Context, Held, KEY_NAME, KeyKind,
    scheme::{Scheme, no_results, refusal, word},
    snark_key::{self, KEY, KEY_CURVE, KEY_FORMAT},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{Key, Protocol, Risc0Receipt, example::Setup},
};
use pointgate_core::Curve;
use pointgate_core::typed::Bn254;
use std::time::Duration;

pub const SEAL: Field = Field::new("seal", 1, Kind::Bytes, "260 bytes, or 256 without the selector.");
pub const IMAGE_ID: Field = Field::new("image_id", 2, Kind::Bytes, "The program's image id: 32 bytes.");
pub const JOURNAL: Field = Field::new("journal", 3, Kind::Bytes, "The program's output, not its hash.");
pub const CONTROL_ROOT: Field =
    Field::new("control_root", 9, Kind::Bytes, "As in the release's `ControlID.sol`. Never take it from a prover.")
        .pinnable();
pub const CONTROL_ID: Field = Field::new(
    "bn254_control_id",
    10,
    Kind::Bytes,
    "As in the release's `ControlID.sol`. Never take it from a prover.",
)
.pinnable();

#[derive(PartialEq)]
pub(super) struct Risc0 {
    key: Held<Key>,
    control_root: [u8; 32],
    control_id: [u8; 32],
}

impl Risc0 {
    fn report(&self, verifier: Verifier, receipts: &[Risc0Receipt<'_>]) -> Result<Report, Error> {
        verifier.risc0(&self.key, &self.control_root, &self.control_id, receipts)
    }
}

impl Scheme for Risc0 {
    const NAME: &str = "risc0";
    const SUMMARY: &str = "Verifies RISC Zero's Groth16 receipts of one release.";
    const ITEM: &Kind = &Kind::Object("Risc0Receipt", &[SEAL, IMAGE_ID, JOURNAL]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, CONTROL_ROOT, CONTROL_ID];
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 0);
        let [root, id, image] = [[1; 32], [2; 32], [3; 32]];
        let seal = setup.risc0_seal(&root, &id, &image, &[42]);
        request.options([KEY.with(setup.gnark_key()), CONTROL_ROOT.with(root), CONTROL_ID.with(id)])?;
        request.item([SEAL.with(seal), IMAGE_ID.with(image), JOURNAL.with([42 + u8::from(forge)])])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let key = snark_key::required(options, context)?;
        let required = |field| {
            let missing = || refusal(field, "this field is required; take it from the release");
            word(options, field)?.ok_or_else(missing)
        };
        let control_root = required(CONTROL_ROOT)?;
        let control_id = required(CONTROL_ID)?;
        let scheme = Self { key, control_root, control_id };
        // An empty list has the library refuse a key or a constant that cannot be RISC Zero's.
        scheme.report(context.verifier, &[]).map(|_| scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_key::weight_with_hashing(item.bytes(JOURNAL))
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        snark_key::cost(weight, self.key.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let receipts = items.iter().map(|it| Risc0Receipt::new(it.bytes(SEAL), it.bytes(IMAGE_ID), it.bytes(JOURNAL)));
        self.report(verifier, &Vec::from_iter(receipts)).map(no_results)
    }
}

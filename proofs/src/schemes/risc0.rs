//! `/v1/verify/risc0`.

use super::{
    Computed, Context, KeyKind,
    scheme::{Scheme, word},
    snark_key::{self, KEY_CURVE, KEY_FORMAT},
    zkvm::{self, Demands, KEY, KEY_NAME, PROOFS_RELEASE, RELEASE},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{Protocol, Risc0Receipt, ZkvmRules, example::Setup},
};
use pointgate_core::Curve;
use pointgate_core::typed::Bn254;
use std::time::Duration;

pub const SEAL: Field = Field::new("seal", 1, Kind::Bytes, "260 bytes, or 256 without the selector.");
pub const IMAGE_ID: Field = Field::new("image_id", 2, Kind::Bytes, "The program's image id: 32 bytes.");
pub const JOURNAL: Field = Field::new("journal", 3, Kind::Bytes, "The program's output, not its hash.").explicit();
pub const JOURNAL_DIGEST: Field =
    Field::new("journal_digest", 4, Kind::Bytes, "The journal's SHA-256, in its place or beside it.").explicit();
pub const CONTROL_ROOT: Field = Field::new("control_root", 9, Kind::Bytes, CONSTANT).explicit().pinnable();
pub const CONTROL_ID: Field = Field::new("bn254_control_id", 10, Kind::Bytes, CONSTANT).explicit().pinnable();
pub const ONLY_IMAGE_ID: Field =
    Field::new("image_id", 12, Kind::Bytes, "Takes only receipts of this program. Items may then leave theirs out.")
        .explicit()
        .pinnable();

const CONSTANT: &str = "For a release that is not built in: as in its `ControlID.sol`. Never take it from a prover.";

#[derive(PartialEq)]
pub(super) struct Risc0 {
    demands: Demands,
    control_id: Option<[u8; 32]>,
}

impl Risc0 {
    fn rules(&self) -> ZkvmRules<'_> {
        self.demands.rules().control_id(self.control_id.as_ref().map(|id| &id[..]))
    }
}

impl Scheme for Risc0 {
    const NAME: &str = "risc0";
    const SUMMARY: &str = "Verifies RISC Zero's Groth16 receipts.";
    const ITEM: &Kind = &Kind::Object("Risc0Receipt", &[SEAL, IMAGE_ID, JOURNAL, JOURNAL_DIGEST]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, CONTROL_ROOT, CONTROL_ID, RELEASE, ONLY_IMAGE_ID];
    const RESULT: &[Field] = &[PROOFS_RELEASE];
    const RESULT_BYTES: usize = zkvm::RESULT_BYTES;
    const TABLE_BYTES: usize = zkvm::TABLE_BYTES;
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 0);
        let [root, id, image] = [[1; 32], [2; 32], [3; 32]];
        let seal = setup.risc0_seal(&root, &id, &image, &[42]);
        request.options([KEY.with(setup.gnark_key()), CONTROL_ROOT.with(root), CONTROL_ID.with(id)])?;
        request.item([SEAL.with(seal), IMAGE_ID.with(image), JOURNAL.with([42 + u8::from(forge)])])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let demands = Demands::new(options, context, [ONLY_IMAGE_ID, CONTROL_ROOT])?;
        let scheme = Self { demands, control_id: word(options, CONTROL_ID)? };
        // An empty list has the library refuse demands that do not go together.
        context.verifier.risc0_receipts(&[], scheme.rules()).map(|_| scheme)
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        snark_key::weight_with_hashing(item.bytes(JOURNAL))
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        snark_key::cost(weight, Curve::Bn254, backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        verifier.risc0_receipts(&Vec::from_iter(items.iter().map(receipt)), self.rules()).map(zkvm::with_results)
    }
}

fn receipt<'a>(item: &Record<'a>) -> Risc0Receipt<'a> {
    let (seal, image_id) = (item.bytes(SEAL), item.bytes(IMAGE_ID));
    match item.get(JOURNAL_DIGEST).bytes() {
        Some(digest) => Risc0Receipt::with_journal_digest(seal, image_id, digest).journal(item.get(JOURNAL).bytes()),
        None => Risc0Receipt::new(seal, image_id, item.bytes(JOURNAL)),
    }
}

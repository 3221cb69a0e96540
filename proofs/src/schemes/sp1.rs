//! `/v1/verify/sp1`.

use super::{
    Computed, Context, KeyKind,
    scheme::Scheme,
    snark_key::{self, KEY_CURVE, KEY_FORMAT},
    zkvm::{self, Demands, KEY, KEY_NAME, PROOFS_RELEASE, RELEASE},
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Draft, Field, Kind, Record},
    snark::{Protocol, Sp1Proof, example::Setup},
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
    "For a release from 6.0 on that is not built in: its root of recursion keys. Never take it from a proof.",
)
.explicit()
.pinnable();
pub const ONLY_PROGRAM_KEY: Field =
    Field::new("program_key", 12, Kind::Bytes, "Takes only proofs of this program. Items may then leave theirs out.")
        .explicit()
        .pinnable();

#[derive(PartialEq)]
pub(super) struct Sp1(Demands);

impl Scheme for Sp1 {
    const NAME: &str = "sp1";
    const SUMMARY: &str = "Verifies SP1's Groth16 and PLONK proofs.";
    const ITEM: &Kind = &Kind::Object("Sp1Proof", &[PROOF, PROGRAM_KEY, PUBLIC_VALUES]);
    const OPTIONS: &[Field] = &[KEY, KEY_NAME, KEY_FORMAT, KEY_CURVE, VK_ROOT, RELEASE, ONLY_PROGRAM_KEY];
    const RESULT: &[Field] = &[PROOFS_RELEASE];
    const RESULT_BYTES: usize = zkvm::RESULT_BYTES;
    const TABLE_BYTES: usize = zkvm::TABLE_BYTES;
    const KEY: Option<&KeyKind> = Some(&snark_key::KIND);

    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 0);
        let header @ [_, root, _] = [[0; 32], [2; 32], [0; 32]];
        let proof = setup.sp1_proof(&[1; 32], &[42], &header);
        request.options([KEY.with(setup.gnark_key()), VK_ROOT.with(root)])?;
        request.item([PROOF.with(proof), PROGRAM_KEY.with([1; 32]), PUBLIC_VALUES.with([42 + u8::from(forge)])])
    }

    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        let demands = Demands::new(options, context, [ONLY_PROGRAM_KEY, VK_ROOT])?;
        // An empty list has the library refuse demands that do not go together.
        context.verifier.sp1_proofs(&[], demands.rules()).map(|_| Self(demands))
    }

    fn curve(&self) -> Curve {
        Curve::Bn254
    }

    fn weight(&self, item: Record<'_>) -> usize {
        // A PLONK proof has three times the bytes of a Groth16 proof, and takes about three times as long.
        const GROTH16_BYTES: usize = 256;
        const MOST_FOR_A_PROOF: usize = 32;
        let beyond_groth16 = (item.bytes(PROOF).len() / GROTH16_BYTES).clamp(1, MOST_FOR_A_PROOF) - 1;
        snark_key::weight_with_hashing(item.bytes(PUBLIC_VALUES)) + beyond_groth16
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        snark_key::cost(weight, Curve::Bn254, backend)
    }

    fn memory_per_weight(&self) -> usize {
        snark_key::MEMORY_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let proofs =
            items.iter().map(|it| Sp1Proof::new(it.bytes(PROOF), it.bytes(PROGRAM_KEY), it.bytes(PUBLIC_VALUES)));
        verifier.sp1_proofs(&Vec::from_iter(proofs), self.0.rules()).map(zkvm::with_results)
    }
}

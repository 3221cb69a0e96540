//! RISC Zero's Groth16 receipts, as `RiscZeroGroth16Verifier.verify` checks them.

use super::points::key_points;
use super::proof::{EVM_PROOF_BYTES, SELECTOR_BYTES, Statement};
use super::{Key, Protocol};
use crate::report::Fault;
use crate::scalar::{self, SCALAR_BYTES};
use crate::{Error, Report, Verifier};
use pointgate_core::typed::{Bn254, Fr, G1, G2, Point};
use pointgate_core::{Curve, Encoding, Reason};
use pointgate_formats::snark::{AnyKey, Encoded};
use sha2::{Digest as _, Sha256};

const FIELD: &str = "seal";

/// Two halves of the control root, two of the claim's digest, and the control id.
const INPUTS: usize = 5;

type Digest = [u8; 32];

const NO_DIGEST: Digest = [0; 32];

/// A seal, with the program and the output that it is claimed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Risc0Receipt<'a> {
    seal: &'a [u8],
    image_id: &'a [u8],
    journal: &'a [u8],
}

/// The constants of one release.
struct Release {
    control_root: Digest,
    control_id: Digest,
    /// The seals of the release start with the first bytes of this.
    digest: Digest,
}

impl<'a> Risc0Receipt<'a> {
    /// `seal` has 260 bytes, or 256 without its selector. `image_id` has 32. `journal` is the output, not its hash.
    pub fn new(seal: &'a [u8], image_id: &'a [u8], journal: &'a [u8]) -> Self {
        Self { seal, image_id, journal }
    }

    fn split(&self, release: &Release) -> Result<Statement<'a>, Fault> {
        let seal = self.seal.split_last_chunk::<EVM_PROOF_BYTES>();
        let seal = seal.filter(|(selector, _)| matches!(selector.len(), 0 | SELECTOR_BYTES));
        let (selector, evm_proof) = seal.ok_or_else(|| Fault::new(Reason::BadEncoding, FIELD))?;
        if !release.digest.starts_with(selector) {
            return Err(Fault::new(Reason::HashMismatch, FIELD));
        }
        let image_id = self.image_id.try_into().map_err(|_| Fault::new(Reason::BadLength, "image_id"))?;

        // The claim of a run that halted with exit code 0, and rests on no assumption.
        let final_state = tagged("risc0.SystemState", &[NO_DIGEST], &[0; 4]);
        let output = tagged("risc0.Output", &[Sha256::digest(self.journal).into(), NO_DIGEST], &[]);
        let claim = tagged("risc0.ReceiptClaim", &[NO_DIGEST, image_id, final_state, output], &[0; 8]);

        let inputs = [halves(release.control_root), halves(claim)];
        Ok(Statement::wrapped(evm_proof, [inputs.as_flattened().as_flattened(), &release.control_id].concat()))
    }
}

impl Verifier {
    /// Verifies that programs halted successfully with the given journals.
    ///
    /// `control_root` and `bn254_control_id` have 32 bytes each, in the order in which the release's `ControlID.sol`
    /// prints them. Take them and `key` from the release and never from the prover.
    pub fn risc0(
        &self,
        key: &Key,
        control_root: &[u8],
        bn254_control_id: &[u8],
        items: &[Risc0Receipt<'_>],
    ) -> Result<Report, Error> {
        key.require(&[Protocol::Groth16])?;
        let bad = |option, message: &str| Error::bad_option(option, message.to_owned());
        let key_digest = *key.risc0_digest().ok_or_else(|| bad("key", "a RISC Zero key is on bn254, with 5 inputs"))?;
        let control_root = control_root.try_into().map_err(|_| bad("control_root", "control_root must be 32 bytes"))?;
        let control_id = Digest::try_from(bn254_control_id)
            .ok()
            .filter(|id| scalar::from_big_endian::<Fr<Bn254>>(id).is_ok())
            .ok_or_else(|| bad("bn254_control_id", "bn254_control_id must be 32 bytes, of a number below r"))?;

        let mut reversed_id = control_id;
        reversed_id.reverse();
        let digest = tagged("risc0.Groth16ReceiptVerifierParameters", &[control_root, reversed_id, key_digest], &[]);
        let release = Release { control_root, control_id, digest };
        key.verify(self, FIELD, items, |item| item.split(&release))
    }
}

/// The digest by which a selector names a valid key. `None` if the key has another shape than RISC Zero's.
pub(super) fn key_digest(key: &AnyKey<'_>, curve: Curve) -> Option<Digest> {
    fn digests<P: Point>(points: &[Encoded<'_>]) -> Option<Vec<Digest>> {
        let digest = |point: P| Some(Sha256::digest(point.encode(Encoding::Evm).ok()?).into());
        key_points(points).ok()?.into_iter().map(digest).collect()
    }
    let AnyKey::Groth16(key) = key else { return None };
    if curve != Curve::Bn254 || key.bases.len() != INPUTS + 1 || !key.committed.is_empty() {
        return None;
    }
    let mut members = digests::<G1<Bn254>>(std::slice::from_ref(&key.alpha))?;
    members.extend(digests::<G2<Bn254>>(&[&key.beta, &key.gamma, &key.delta].map(Encoded::clone))?);
    let prepend = |tail, head: &Digest| tagged("risc0_groth16.VerifyingKey.IC", &[*head, tail], &[]);
    members.push(digests::<G1<Bn254>>(&key.bases)?.iter().rfold(NO_DIGEST, prepend));
    Some(tagged("risc0_groth16.VerifyingKey", &members, &[]))
}

/// RISC Zero's hash of a structure.
fn tagged(tag: &str, digests: &[Digest], data: &[u8]) -> Digest {
    let hash = Sha256::new().chain_update(Sha256::digest(tag)).chain_update(digests.as_flattened()).chain_update(data);
    hash.chain_update((digests.len() as u16).to_le_bytes()).finalize().into()
}

/// The digest's two halves, each read little-endian, as big-endian words.
fn halves(digest: Digest) -> [[u8; SCALAR_BYTES]; 2] {
    const HALF: usize = size_of::<Digest>() / 2;
    [&digest[..HALF], &digest[HALF..]].map(|half| {
        let mut word = [0; SCALAR_BYTES];
        word[..HALF].copy_from_slice(half);
        word.reverse();
        word
    })
}

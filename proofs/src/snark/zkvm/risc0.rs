//! RISC Zero's Groth16 receipts, as `RiscZeroGroth16Verifier.verify` checks them.

use super::releases::Selector;
use super::{Item, Release, Zkvm, ZkvmReport, ZkvmRules};
use crate::report::Fault;
use crate::scalar::SCALAR_BYTES;
use crate::snark::proof::Statement;
use crate::snark::{Key, Protocol};
use crate::{Error, Report, Verifier};
use pointgate_core::typed::{G1, G2, PairingCurve, Point};
use pointgate_core::{Curve, Encoding, Reason};
use pointgate_formats::zkvm::risc0::{Digest, NO_DIGEST, claim_of_success, tagged};
use sha2::{Digest as _, Sha256};

/// Two halves of the control root, two of the claim's digest, and the control id.
const INPUTS: usize = 5;
/// A, B and C, as the EVM takes them.
const SNARK_BYTES: usize = 256;

/// A seal, with the program and the output that it is claimed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Risc0Receipt<'a> {
    seal: &'a [u8],
    image_id: &'a [u8],
    journal: Option<&'a [u8]>,
    journal_digest: Option<&'a [u8]>,
}

impl<'a> Risc0Receipt<'a> {
    /// `seal` has 260 bytes, or 256 without its selector. `image_id` has 32. `journal` is the output, not its hash.
    pub fn new(seal: &'a [u8], image_id: &'a [u8], journal: &'a [u8]) -> Self {
        Self { seal, image_id, journal: Some(journal), journal_digest: None }
    }

    /// The contract's arguments, which have the journal's SHA-256 in its place.
    pub fn with_journal_digest(seal: &'a [u8], image_id: &'a [u8], journal_digest: &'a [u8]) -> Self {
        Self { seal, image_id, journal: None, journal_digest: Some(journal_digest) }
    }

    /// Also with the journal, which must have that digest.
    #[must_use]
    pub fn journal(self, journal: impl Into<Option<&'a [u8]>>) -> Self {
        Self { journal: journal.into().or(self.journal), ..self }
    }

    fn digest_of_journal(&self) -> Result<Digest, Fault> {
        let computed = || Sha256::digest(self.journal.unwrap_or_default()).into();
        let Some(stated) = self.journal_digest else { return Ok(computed()) };
        let stated = stated.try_into().map_err(|_| Fault::new(Reason::BadLength, "journal_digest"))?;
        if self.journal.is_some() && computed() != stated {
            return Err(Fault::new(Reason::HashMismatch, "journal_digest"));
        }
        Ok(stated)
    }
}

impl Item for Risc0Receipt<'_> {
    const ZKVM: Zkvm = Zkvm::Risc0;
    const PROOF: &'static str = "seal";
    const PROGRAM: &'static str = "image_id";

    fn unlisted_release(rules: &ZkvmRules<'_>) -> Result<Release, Error> {
        let refusal = |option, message: &str| Error::bad_option(option, message.to_owned());
        let key = rules.key.unwrap_or_else(|| Release::of(Zkvm::Risc0).last().expect("there is a release").key());
        key.require(&[Protocol::Groth16])?;
        let key_digest = key.digest().filter(|_| key.curve() == Curve::Bn254 && key.input_count() == INPUTS);
        let key_digest = key_digest.ok_or_else(|| refusal("key", "a RISC Zero key is on bn254, with 5 inputs"))?;

        let missing =
            |option| refusal(option, &format!("a release that is not built in needs {option}, from its ControlID.sol"));
        let root = rules.root.ok_or_else(|| missing("control_root"))?;
        let root = root.try_into().map_err(|_| refusal("control_root", "control_root must be 32 bytes"))?;
        let control_id = rules.control_id.ok_or_else(|| missing("bn254_control_id"))?;
        let control_id = super::scalar_word("bn254_control_id", control_id)?;
        Ok(Release::unlisted(Zkvm::Risc0, key, selector(root, control_id, key_digest), Some(root), Some(control_id)))
    }

    fn selector(&self) -> Result<Option<Selector>, Fault> {
        match self.seal.split_last_chunk::<SNARK_BYTES>() {
            Some(([], _)) => Ok(None),
            // A seal of another kind may be longer. Its selector is then unknown, which is not to call it false.
            Some((&[a, b, c, d, ..], _)) => Ok(Some([a, b, c, d])),
            _ => Err(Fault::new(Reason::BadEncoding, Self::PROOF)),
        }
    }

    fn program(&self) -> &[u8] {
        self.image_id
    }

    fn statement(&self, release: &Release, image_id: &[u8]) -> Result<Statement<'_>, Fault> {
        if self.seal.len() > size_of::<Selector>() + SNARK_BYTES {
            return Err(Fault::new(Reason::BadEncoding, Self::PROOF));
        }
        let (root, control_id) = release.root.zip(release.control_id).expect("RISC Zero's releases have both");
        let image_id = image_id.try_into().map_err(|_| Fault::new(Reason::BadLength, Self::PROGRAM))?;
        let inputs = [halves(root), halves(claim_of_success(image_id, self.digest_of_journal()?))];
        let inputs = [inputs.as_flattened().as_flattened(), &control_id].concat();
        Ok(Statement::wrapped(&self.seal[self.seal.len() - SNARK_BYTES..], inputs))
    }
}

impl Verifier {
    /// Verifies that programs halted successfully on RISC Zero with the given journals.
    pub fn risc0_receipts(&self, items: &[Risc0Receipt<'_>], rules: ZkvmRules<'_>) -> Result<ZkvmReport, Error> {
        super::verify(self, items, rules)
    }

    /// [`risc0_receipts`](Self::risc0_receipts) under one release's key and the constants of its `ControlID.sol`.
    pub fn risc0(
        &self,
        key: &Key,
        control_root: &[u8],
        bn254_control_id: &[u8],
        items: &[Risc0Receipt<'_>],
    ) -> Result<Report, Error> {
        let rules = ZkvmRules::new().key(key).root(control_root).control_id(bn254_control_id);
        Ok(self.risc0_receipts(items, rules)?.map_results(drop))
    }
}

pub(super) fn selector(control_root: Digest, mut control_id: Digest, key_digest: Digest) -> Selector {
    control_id.reverse();
    super::selector(&tagged("risc0.Groth16ReceiptVerifierParameters", &[control_root, control_id, key_digest], &[]))
}

/// The digest by which a selector names a Groth16 key: of α; of β, γ and δ; and of the bases of its inputs.
pub(in crate::snark) fn key_digest<C: PairingCurve>(alpha: G1<C>, in_g2: [G2<C>; 3], bases: &[G1<C>]) -> Digest {
    fn digest(point: impl Point) -> Digest {
        Sha256::digest(point.encode(Encoding::Evm).expect("the EVM has both curves")).into()
    }
    let prepend = |tail, &head| tagged("risc0_groth16.VerifyingKey.IC", &[digest(head), tail], &[]);
    let [beta, gamma, delta] = in_g2.map(digest);
    tagged(
        "risc0_groth16.VerifyingKey",
        &[digest(alpha), beta, gamma, delta, bases.iter().rfold(NO_DIGEST, prepend)],
        &[],
    )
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

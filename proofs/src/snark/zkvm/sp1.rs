//! SP1's Groth16 and PLONK proofs, as its contracts verify them.

use super::releases::{Selector, Word};
use super::{Item, Release, Zkvm, ZkvmReport, ZkvmRules};
use crate::report::{Fault, InField};
use crate::scalar;
use crate::snark::proof::Statement;
use crate::snark::{Key, KeyFormat};
use crate::{Error, Report, Verifier};
use pointgate_core::typed::{Bn254, Fr};
use pointgate_core::{Curve, Reason};
use sha2::{Digest, Sha256};

/// The program's key and the digest of its public values.
const INPUTS_UNTIL_RELEASE_5: usize = 2;
/// Those, the exit code, the root of the recursion keys and a nonce.
const INPUTS_FROM_RELEASE_6: usize = 5;

const BLAKE3_HINT: &str = "the proof is true for the BLAKE3 hash of its public values; SP1's contracts, and pointgate, \
                           take SHA-256 only, so build the program without the feature blake3";

/// The arguments of the contract's `verifyProof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sp1Proof<'a> {
    proof: &'a [u8],
    program_key: &'a [u8],
    public_values: &'a [u8],
    hash: OutputHash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OutputHash {
    Sha256,
    /// Only to tell such a proof from a false one.
    Blake3,
}

impl OutputHash {
    fn of(self, public_values: &[u8]) -> Word {
        let mut digest: Word = match self {
            Self::Sha256 => Sha256::digest(public_values).into(),
            Self::Blake3 => blake3::hash(public_values).into(),
        };
        // 253 bits are always below r.
        digest[0] &= 0x1f;
        digest
    }
}

impl<'a> Sp1Proof<'a> {
    /// `proof` starts with the four bytes that name the release, and `program_key` has 32.
    pub fn new(proof: &'a [u8], program_key: &'a [u8], public_values: &'a [u8]) -> Self {
        Self { proof, program_key, public_values, hash: OutputHash::Sha256 }
    }

    /// Whether some program would commit to these public values by this digest, which a saved proof states.
    pub fn is_digest_of(digest: &Word, public_values: &[u8]) -> bool {
        [OutputHash::Sha256, OutputHash::Blake3].iter().any(|hash| hash.of(public_values) == *digest)
    }
}

impl Item for Sp1Proof<'_> {
    const ZKVM: Zkvm = Zkvm::Sp1;
    const PROOF: &'static str = "proof";
    const PROGRAM: &'static str = "program_key";

    fn unlisted_release(rules: &ZkvmRules<'_>) -> Result<Release, Error> {
        let refusal = |option, message: &str| Error::bad_option(option, message.to_owned());
        let bad_root = |message| Err(refusal("vk_root", message));
        if rules.control_id.is_some() {
            return Err(refusal("bn254_control_id", "SP1 has no bn254_control_id"));
        }
        let Some(key) = rules.key else { return bad_root("no built-in release of SP1 has this vk_root; give its key") };
        // A selector is a hash of the key's file, which a known key need not come in.
        let known = Release::of(Zkvm::Sp1).find(|release| release.has_key(key)).map(|release| release.selector);
        let is_sp1 = known.is_some() || (key.format() == KeyFormat::Gnark && key.curve() == Curve::Bn254);
        let root = match (is_sp1.then(|| key.input_count()), rules.root) {
            (Some(INPUTS_UNTIL_RELEASE_5), None) => None,
            (Some(INPUTS_UNTIL_RELEASE_5), Some(_)) => return bad_root("this key's release of SP1 has no vk_root"),
            (Some(INPUTS_FROM_RELEASE_6), None) => {
                return bad_root("this key's release of SP1 needs vk_root; take it from the release, not from a proof");
            }
            (Some(INPUTS_FROM_RELEASE_6), Some(root)) => Some(super::scalar_word("vk_root", root)?),
            _ => {
                let cause =
                    "an SP1 key is a release's groth16_vk.bin or plonk_vk.bin: gnark, on bn254, with 2 or 5 inputs";
                return Err(refusal("key", cause));
            }
        };
        Ok(Release::unlisted(Zkvm::Sp1, key, known.unwrap_or(super::selector(key.file_digest())), root, None))
    }

    fn selector(&self) -> Result<Option<Selector>, Fault> {
        self.proof.first_chunk().copied().map(Some).ok_or_else(|| Fault::new(Reason::BadEncoding, Self::PROOF))
    }

    fn program(&self) -> &[u8] {
        self.program_key
    }

    fn statement(&self, release: &Release, program_key: &[u8]) -> Result<Statement<'_>, Fault> {
        let header_bytes = if release.root.is_some() { size_of::<[Word; 3]>() } else { 0 };
        let parts = self.proof[size_of::<Selector>()..].split_at_checked(header_bytes);
        let (header, snark) = parts.ok_or_else(|| Fault::new(Reason::BadEncoding, Self::PROOF))?;
        // The prover writes all three. Another root would let it prove anything with recursion keys of its own.
        if let [exit_code, root, nonce] = header.as_chunks().0 {
            if *exit_code != Word::default() {
                return Err(Fault::new(Reason::NotAllowed, "proof.exit_code"));
            }
            if Some(*root) != release.root {
                return Err(Fault::new(Reason::NotAllowed, "proof.vk_root"));
            }
            scalar::from_big_endian::<Fr<Bn254>>(nonce).in_field("proof.nonce")?;
        }
        scalar::from_big_endian::<Fr<Bn254>>(program_key).in_field(Self::PROGRAM)?;
        Ok(Statement::wrapped(snark, [program_key, &self.hash.of(self.public_values), header].concat()))
    }
}

impl Verifier {
    /// Verifies that programs ran on SP1 to a successful end with the given public values.
    pub fn sp1_proofs(&self, items: &[Sp1Proof<'_>], rules: ZkvmRules<'_>) -> Result<ZkvmReport, Error> {
        let mut report = super::verify(self, items, rules)?;
        let mut failed = Vec::from_iter(report.invalid.iter_mut().filter(|it| it.reason == Reason::EquationFalse));
        if !failed.is_empty() {
            let retried = failed.iter().map(|invalid| Sp1Proof { hash: OutputHash::Blake3, ..items[invalid.index] });
            let second = super::verify(&self.identify(true), &Vec::from_iter(retried), rules)?;
            for (invalid, _) in failed.iter_mut().zip(second.results).filter(|(_, result)| result.is_some()) {
                **invalid = Fault::new(Reason::Unsupported, "public_values").hint(BLAKE3_HINT).of_item(invalid.index);
            }
        }
        Ok(report)
    }

    /// [`sp1_proofs`](Self::sp1_proofs) under one release's key file and, from release 6.0 on, its `vk_root`.
    pub fn sp1(&self, key: &Key, vk_root: Option<&[u8]>, items: &[Sp1Proof<'_>]) -> Result<Report, Error> {
        Ok(self.sp1_proofs(items, ZkvmRules::new().key(key).root(vk_root))?.map_results(drop))
    }
}

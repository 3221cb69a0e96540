//! SP1's Groth16 proofs, as its contracts verify them.

use super::proof::{EVM_PROOF_BYTES, SELECTOR_BYTES, Statement};
use super::{Key, KeyFormat, Protocol};
use crate::report::{Fault, InField};
use crate::scalar::{self, SCALAR_BYTES};
use crate::{Error, Report, Verifier};
use pointgate_core::typed::{Bn254, Fr};
use pointgate_core::{Curve, Reason};
use sha2::{Digest, Sha256};

const FIELD: &str = "proof";

/// The program's key and the digest of its public values.
const INPUTS_UNTIL_RELEASE_5: usize = 2;
/// Those, the exit code, the root of the recursion keys and a nonce.
const INPUTS_FROM_RELEASE_6: usize = 5;

/// The arguments of the contract's `verifyProof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sp1Proof<'a> {
    proof: &'a [u8],
    program_key: &'a [u8],
    public_values: &'a [u8],
}

impl<'a> Sp1Proof<'a> {
    /// `proof` starts with the four bytes that name the release, and `program_key` has 32.
    pub fn new(proof: &'a [u8], program_key: &'a [u8], public_values: &'a [u8]) -> Self {
        Self { proof, program_key, public_values }
    }

    fn split(&self, key: &Key, vk_root: Option<&[u8]>) -> Result<Statement<'a>, Fault> {
        let bad_container = || Fault::new(Reason::BadEncoding, FIELD);
        let (selector, rest) = self.proof.split_at_checked(SELECTOR_BYTES).ok_or_else(bad_container)?;
        if !key.file_digest().starts_with(selector) {
            return Err(Fault::new(Reason::HashMismatch, FIELD));
        }
        let (header, evm_proof) = rest.split_last_chunk::<EVM_PROOF_BYTES>().ok_or_else(bad_container)?;
        match (vk_root, header.as_chunks::<SCALAR_BYTES>()) {
            (None, ([], [])) => {}
            // The prover writes all three. Another root would let it prove anything with recursion keys of its own.
            (Some(vk_root), ([exit_code, root, nonce], [])) => {
                if *exit_code != [0; SCALAR_BYTES] {
                    return Err(Fault::new(Reason::NotAllowed, "proof.exit_code"));
                }
                if root != vk_root {
                    return Err(Fault::new(Reason::NotAllowed, "proof.vk_root"));
                }
                scalar::from_big_endian::<Fr<Bn254>>(nonce).in_field("proof.nonce")?;
            }
            _ => return Err(bad_container()),
        }
        scalar::from_big_endian::<Fr<Bn254>>(self.program_key).in_field("program_key")?;

        let mut digest = Sha256::digest(self.public_values);
        // 253 bits are always below r.
        digest[0] &= 0x1f;
        Ok(Statement::wrapped(evm_proof, [self.program_key, &digest, header].concat()))
    }
}

impl Verifier {
    /// Verifies that programs ran to a successful end with the given public values.
    ///
    /// `key` is the release's `groth16_vk.bin`. `vk_root` is the release's root of recursion keys, 32 bytes, which
    /// releases from 6.0 on need and earlier ones do not have. Take both from the release and never from the prover.
    pub fn sp1(&self, key: &Key, vk_root: Option<&[u8]>, items: &[Sp1Proof<'_>]) -> Result<Report, Error> {
        key.require(&[Protocol::Groth16])?;
        let is_sp1 = key.format() == KeyFormat::Gnark && key.curve() == Curve::Bn254;
        let bad_root = |message: &str| Err(Error::bad_option("vk_root", message.to_owned()));
        match (is_sp1.then(|| key.input_count()), vk_root) {
            (Some(INPUTS_UNTIL_RELEASE_5), None) => {}
            (Some(INPUTS_UNTIL_RELEASE_5), Some(_)) => return bad_root("this key's release of SP1 has no vk_root"),
            (Some(INPUTS_FROM_RELEASE_6), None) => {
                return bad_root("this key's release of SP1 needs vk_root; take it from the release, not from a proof");
            }
            (Some(INPUTS_FROM_RELEASE_6), Some(root)) if scalar::from_big_endian::<Fr<Bn254>>(root).is_err() => {
                return bad_root("vk_root must be 32 bytes, of a number below r");
            }
            (Some(INPUTS_FROM_RELEASE_6), Some(_)) => {}
            _ => {
                let message = "an SP1 key is a release's groth16_vk.bin: gnark, on bn254, with 2 or 5 inputs";
                return Err(Error::bad_option("key", message.to_owned()));
            }
        }
        key.verify(self, FIELD, items, |item| item.split(key, vk_root))
    }
}

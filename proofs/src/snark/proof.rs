//! One proof with its inputs, from the caller's bytes to named parts.

use super::{Inputs, Key, ProofEncoding, Protocol};
use crate::report::Fault;
use crate::scalar::SCALAR_BYTES;
use ark_ff::PrimeField;
use pointgate_core::{Curve, Reason};
use pointgate_files::parts::{Content, Parts, Writer};
use sha3::{Digest, Keccak256};

/// A, B and C on bn254, as the EVM takes them.
pub(super) const EVM_PROOF_BYTES: usize = 256;
/// What contracts put before a proof to say who is to read it.
pub(super) const SELECTOR_BYTES: usize = 4;
/// Several times the longest proof, as JSON with any indentation or with the most commitments.
const MAX_PROOF_BYTES: usize = 32 << 10;
/// What each input may add to that, where the encoding holds the inputs too.
const MAX_INPUT_BYTES: usize = 256;

/// A Groth16, PLONK or fflonk proof, and the public inputs that it is claimed for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<'a> {
    encoding: ProofEncoding,
    bytes: &'a [u8],
    inputs: Inputs<'a>,
}

impl<'a> Proof<'a> {
    /// Where the encoding holds inputs of its own, `inputs` must be the same or an empty list.
    pub fn new(encoding: ProofEncoding, proof: &'a [u8], inputs: Inputs<'a>) -> Self {
        Self { encoding, bytes: proof, inputs }
    }

    pub(super) fn split(&self, key: &Key) -> Result<Statement<'_>, Fault> {
        let curve = key.curve();
        let holds_inputs = matches!(self.encoding, ProofEncoding::Calldata | ProofEncoding::Call);
        if self.bytes.len() > MAX_PROOF_BYTES + if holds_inputs { key.input_count() * MAX_INPUT_BYTES } else { 0 } {
            return Err(Fault::new(Reason::BadLength, "proof"));
        }
        let mut own_words = None;
        let parts = match self.encoding {
            ProofEncoding::Snarkjs => Parts::snarkjs(self.bytes, Some(curve)).ok(),
            ProofEncoding::Evm if key.protocol() != Protocol::Groth16 => plonk_words(self.bytes, curve),
            // Unlike gnark's own form, this one has `pok` only with commitments.
            ProofEncoding::Evm => Parts::groth16_proof(Writer::Evm, curve, self.bytes)
                .ok()
                .filter(|parts| parts.points("pok").next().is_some() == parts.points("commitments").next().is_some()),
            ProofEncoding::Gnark => Parts::groth16_proof(Writer::Gnark, curve, self.bytes).ok(),
            ProofEncoding::Arkworks => Parts::groth16_proof(Writer::Arkworks, curve, self.bytes).ok(),
            // The reader also takes the hex of a call, and would not look at its selector.
            ProofEncoding::Calldata if !self.bytes.contains(&b'[') => None,
            ProofEncoding::Calldata => Parts::calldata(self.bytes, curve).ok(),
            ProofEncoding::Call => split_call(self.bytes, key).and_then(|(proof, words)| {
                own_words = Some(words.to_vec());
                Parts::groth16_proof(Writer::Evm, curve, proof).ok()
            }),
        };
        let content = match key.protocol() {
            Protocol::Groth16 => Content::Groth16Proof,
            Protocol::Plonk => Content::PlonkProof,
            Protocol::Fflonk => Content::FflonkProof,
        };
        let parts = parts.filter(|parts| parts.content == content);
        let parts = parts.ok_or_else(|| Fault::new(Reason::BadEncoding, "proof"))?;
        Ok(Statement { parts, encoding: self.encoding, stated: Some(&self.inputs), own_words })
    }
}

/// The words that snarkjs's PLONK and fflonk contracts take, which exist on bn254 only.
fn plonk_words(bytes: &[u8], curve: Curve) -> Option<Parts> {
    let (words, []) = bytes.as_chunks::<SCALAR_BYTES>() else { return None };
    let printed: Vec<_> = words.iter().map(const_hex::encode_prefixed).collect();
    Parts::calldata(format!("[{}][]", printed.join(",")).as_bytes(), curve).ok().filter(|_| curve == Curve::Bn254)
}

/// The proof and the inputs in a call, if its selector is that of a verifier with the key's number of inputs.
pub(super) fn split_call<'a>(call: &'a [u8], key: &Key) -> Option<(&'a [u8], &'a [u8])> {
    let count = key.input_count();
    let signature = format!("verifyProof(uint256[2],uint256[2][2],uint256[2],uint256[{count}])");
    let arguments = call.strip_prefix(&Keccak256::digest(signature)[..SELECTOR_BYTES])?;
    let fits = key.curve() == Curve::Bn254 && arguments.len() == EVM_PROOF_BYTES + count * SCALAR_BYTES;
    fits.then(|| arguments.split_at(EVM_PROOF_BYTES))
}

/// A proof whose container is sound. Its points and scalars are still bytes and text.
pub(super) struct Statement<'a> {
    pub parts: Parts,
    encoding: ProofEncoding,
    /// The inputs that the caller gave beside the proof.
    stated: Option<&'a Inputs<'a>>,
    /// Inputs, as big-endian words, that came with the proof or were derived from it.
    own_words: Option<Vec<u8>>,
}

impl Statement<'_> {
    /// A Groth16 proof on bn254 as a zkVM wraps it, in the item's `field`.
    pub fn wrapped(field: &str, evm_proof: &[u8], input_words: Vec<u8>) -> Result<Self, Fault> {
        let parts = Parts::groth16_proof(Writer::Evm, Curve::Bn254, evm_proof).ok();
        let parts = parts.filter(|_| evm_proof.len() == EVM_PROOF_BYTES);
        let parts = parts.ok_or_else(|| Fault::new(Reason::BadEncoding, field))?;
        Ok(Self { parts, encoding: ProofEncoding::Evm, stated: None, own_words: Some(input_words) })
    }

    pub fn inputs<F: PrimeField>(&self, count: usize) -> Result<Vec<F>, Fault> {
        let own = match (&self.own_words, self.encoding) {
            (Some(words), _) => Inputs::BigEndian(words),
            (None, ProofEncoding::Calldata) => Inputs::Text(self.parts.inputs().iter().map(String::as_str).collect()),
            (None, _) => return self.stated.unwrap_or(&Inputs::BigEndian(&[])).read(count),
        };
        let inputs = own.read(count)?;
        match self.stated {
            Some(stated) if !stated.is_absent() && stated.read::<F>(count)? != inputs => {
                Err(Fault::new(Reason::NotAllowed, "inputs"))
            }
            _ => Ok(inputs),
        }
    }

    /// The place of the part `name` within the item's `field`, as the caller's own file spells it.
    pub fn path(&self, field: &str, name: &str) -> String {
        match (self.encoding, self.parts.content) {
            (ProofEncoding::Snarkjs, Content::Groth16Proof) => format!("{field}.pi_{}", name.to_lowercase()),
            (ProofEncoding::Snarkjs, Content::FflonkProof) if name.starts_with(char::is_uppercase) => {
                format!("{field}.polynomials.{name}")
            }
            (ProofEncoding::Snarkjs, Content::FflonkProof) => format!("{field}.evaluations.{name}"),
            _ => format!("{field}.{name}"),
        }
    }
}

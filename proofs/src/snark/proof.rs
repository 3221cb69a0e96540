//! One proof with its inputs, as the caller gave them. Only a key's circuit knows what the proof must hold.

use super::{Inputs, Key, ProofEncoding, inputs};
use crate::report::Fault;
use crate::scalar::SCALAR_BYTES;
use ark_ff::PrimeField;
use pointgate_core::{Curve, Reason};
use pointgate_formats::snark::{Unreadable, Written, calldata::Calldata};
use sha3::{Digest, Keccak256};
use std::borrow::Cow;

/// A, B and C on bn254, as the EVM takes them.
const EVM_PROOF_BYTES: usize = 256;
/// What contracts put before a proof to say who is to read it.
const SELECTOR_BYTES: usize = 4;
/// Several times the longest proof, as JSON with any indentation or with the most commitments.
const MAX_PROOF_BYTES: usize = 32 << 10;
/// What each input may add to that, where the encoding holds the inputs too.
const MAX_INPUT_BYTES: usize = 256;

const FIELD: &str = "proof";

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
        let bytes = self.bytes;
        let holds_inputs = matches!(self.encoding, ProofEncoding::Calldata | ProofEncoding::Call);
        if bytes.len() > MAX_PROOF_BYTES + if holds_inputs { key.input_count() * MAX_INPUT_BYTES } else { 0 } {
            return Err(Fault::new(Reason::BadLength, FIELD));
        }
        let (written, own_words) = match self.encoding {
            // JSON that is an array holds a contract's arguments, such as a `uint256[8]`.
            ProofEncoding::Snarkjs if bytes.trim_ascii_start().starts_with(b"[") => return self.split_calldata(key),
            ProofEncoding::Calldata => return self.split_calldata(key),
            ProofEncoding::Snarkjs => (Written::Json(bytes), None),
            // No point of gnark's starts with this byte.
            ProofEncoding::Gnark if bytes.starts_with(b"{") => (Written::Json(bytes), None),
            ProofEncoding::Gnark => (Written::Gnark(bytes), None),
            ProofEncoding::Arkworks => (Written::Arkworks(bytes), None),
            ProofEncoding::Evm => (Written::Evm(bytes), None),
            ProofEncoding::Call => {
                let (proof, words) = split_call(bytes, key).ok_or_else(|| Fault::new(Reason::BadEncoding, FIELD))?;
                (Written::Evm(proof), Some(words.into()))
            }
        };
        Ok(Statement { written, stated: Some(&self.inputs), own_words })
    }

    fn split_calldata(&self, key: &Key) -> Result<Statement<'_>, Fault> {
        let calldata = Calldata::parse(self.bytes).map_err(|error| unreadable(error.into(), FIELD))?;
        let own_words = calldata.inputs().map(|inputs| {
            if inputs.len() != key.input_count() {
                return Err(inputs::bad_count(inputs.len(), key.input_count()));
            }
            let word =
                |(index, word): (_, Result<_, _>)| word.map_err(|flaw| Fault::flawed(flaw, format!("inputs[{index}]")));
            Ok(inputs.enumerate().map(word).collect::<Result<Vec<_>, _>>()?.into_flattened().into())
        });
        Ok(Statement {
            written: Written::Calldata(calldata),
            stated: Some(&self.inputs),
            own_words: own_words.transpose()?,
        })
    }
}

/// The proof and the inputs in a call, if its selector is that of a verifier with the key's number of inputs.
pub(super) fn split_call<'a>(call: &'a [u8], key: &Key) -> Option<(&'a [u8], &'a [u8])> {
    /// How snarkjs's contract declares the proof, and how gnark's does.
    const DECLARATIONS: [&str; 2] = ["uint256[2],uint256[2][2],uint256[2]", "uint256[8]"];
    let count = key.input_count();
    let arguments = DECLARATIONS.iter().find_map(|proof| {
        call.strip_prefix(&Keccak256::digest(format!("verifyProof({proof},uint256[{count}])"))[..SELECTOR_BYTES])
    })?;
    let fits = key.curve() == Curve::Bn254 && arguments.len() == EVM_PROOF_BYTES + count * SCALAR_BYTES;
    fits.then(|| arguments.split_at(EVM_PROOF_BYTES))
}

/// The fault of an item whose `field` holds no proof for the key.
pub(super) fn unreadable(Unreadable { reason, cause }: Unreadable, field: &str) -> Fault {
    Fault::new(reason, field).hint(cause)
}

/// A proof that is still to be read, and the inputs that it is to hold for.
pub(super) struct Statement<'a> {
    pub written: Written<'a>,
    /// The inputs that the caller gave beside the proof.
    stated: Option<&'a Inputs<'a>>,
    /// Inputs, as big-endian words, that came with the proof or were derived from it.
    own_words: Option<Cow<'a, [u8]>>,
}

impl<'a> Statement<'a> {
    /// A proof as a zkVM wraps it, with the inputs that follow from the zkVM's statement.
    pub fn wrapped(evm_proof: &'a [u8], input_words: Vec<u8>) -> Self {
        Self { written: Written::Evm(evm_proof), stated: None, own_words: Some(input_words.into()) }
    }

    pub fn inputs<F: PrimeField>(&self, count: usize) -> Result<Vec<F>, Fault> {
        let Some(words) = &self.own_words else { return self.stated.unwrap_or(&Inputs::BigEndian(&[])).read(count) };
        let inputs = Inputs::BigEndian(words).read(count)?;
        match self.stated {
            Some(stated) if !stated.is_absent() && stated.read::<F>(count)? != inputs => {
                Err(Fault::new(Reason::NotAllowed, "inputs"))
            }
            _ => Ok(inputs),
        }
    }
}

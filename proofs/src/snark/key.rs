//! A verification key of any protocol, curve and format.

use super::points::bad_key;
use super::proof::{Statement, split_call};
use super::{CommitmentHash, KeyFormat, ProofEncoding, Protocol, groth16, plonk};
use crate::report::{Fault, Verdicts};
use crate::{Error, Report, Verifier, Warning};
use pointgate_core::Curve;
use pointgate_core::typed::{Bls12_381, Bn254, Claims, PairingCurve, Verification, parallel_map};
use pointgate_files::parts::{Content, Parts, Writer};
use sha2::{Digest, Sha256};
use std::{fmt, sync::Arc};

const CURVES: [Curve; 2] = [Curve::Bn254, Curve::Bls12_381];

/// The most public inputs and commitments of a key. It bounds the work that one key can ask for.
pub(super) const MAX_INPUTS: usize = 1 << 16;

/// One protocol's key on one curve, validated and prepared.
pub(super) trait Circuit: Send + Sync {
    fn input_count(&self) -> usize;

    /// Heap bytes.
    fn memory(&self) -> usize;

    fn warnings(&self) -> Vec<Warning>;

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error>;
}

/// What a [`Circuit`] needs to know of the call.
pub(super) struct Call<'a> {
    pub verification: &'a Verification,
    /// One entry for each item.
    pub statements: &'a [Result<Statement<'a>, Fault>],
    /// The item's field that holds the proof.
    pub field: &'static str,
    pub commitment_hash: CommitmentHash,
}

impl Call<'_> {
    pub fn report(&self, (verdicts, claims): (Verdicts, impl Claims)) -> Result<Report, Error> {
        Ok(verdicts.into_report(self.verification.false_items(&claims)?, self.verification.soundness_bits()))
    }
}

/// A verification key whose points are valid and prepared. Clones share the memory.
///
/// Nothing here shows that a key belongs to a given circuit, or that its setup was honest.
#[derive(Clone)]
pub struct Key {
    shared: Arc<Shared>,
    commitment_hash: CommitmentHash,
}

struct Shared {
    circuit: Box<dyn Circuit>,
    protocol: Protocol,
    curve: Curve,
    format: KeyFormat,
    warnings: Vec<Warning>,
    /// The hashes by which zkVMs name their keys: SP1's of the file, and RISC Zero's of the points.
    file_digest: [u8; 32],
    risc0_digest: Option<[u8; 32]>,
}

impl Key {
    /// Reads, validates and prepares a key.
    ///
    /// A `format` or `curve` that is not given is told from the bytes: exactly one choice must fit them and make
    /// every point valid.
    pub fn read(bytes: &[u8], format: Option<KeyFormat>, curve: Option<Curve>) -> Result<Self, Error> {
        if let Some(curve) = curve.filter(|curve| !CURVES.contains(curve)) {
            return Err(Error::not_among("curve", format_args!("no SNARK is offered on {curve}"), &CURVES));
        }
        let formats = KeyFormat::ALL.iter().copied().filter(|own| format.is_none_or(|given| given == *own));
        let curves = CURVES.into_iter().filter(|own| curve.is_none_or(|given| given == *own));

        let mut keys: Vec<Self> = Vec::new();
        // Why a reading failed: its contents were refused, or its layout did not even fit.
        let mut refusals = Vec::new();
        let mut misfits = Vec::new();
        for format in formats {
            let binary =
                |writer| curves.clone().map(move |curve| (Some(curve), Parts::groth16_key(writer, curve, bytes)));
            let readings: Vec<_> = match format {
                KeyFormat::Snarkjs => vec![(None, Parts::snarkjs(bytes, curve))],
                KeyFormat::Gnark => binary(Writer::Gnark).collect(),
                KeyFormat::Arkworks => binary(Writer::Arkworks).collect(),
            };
            for (curve, reading) in readings {
                match (reading, curve) {
                    (Ok(parts), _) => match Self::prepare(bytes, format, &parts) {
                        Ok(key) => keys.push(key),
                        Err(refusal) => refusals.push(refusal),
                    },
                    (Err(error), None) => misfits.push(format!("as {format}, {error}")),
                    (Err(error), Some(curve)) => misfits.push(format!("as {format} on {curve}, {error}")),
                }
            }
        }
        match (keys.as_slice(), refusals.into_iter().next()) {
            ([key], _) => Ok(key.clone()),
            ([], Some(refusal)) => Err(refusal),
            ([], None) if format.is_none() && curve.is_none() => Err(bad_key(unrecognised(bytes, &misfits[0]))),
            ([], None) => Err(bad_key(misfits.join("; "))),
            _ => Err(bad_key("it can be read in more than one way; give its format and curve")),
        }
    }

    fn prepare(bytes: &[u8], format: KeyFormat, parts: &Parts) -> Result<Self, Error> {
        fn circuit<C: PairingCurve>(protocol: Protocol, parts: &Parts) -> Result<Box<dyn Circuit>, Error> {
            Ok(match protocol {
                Protocol::Groth16 => Box::new(groth16::Key::<C>::new(parts)?),
                Protocol::Plonk | Protocol::Fflonk => Box::new(plonk::Key::<C>::new(protocol, parts)?),
            })
        }
        let protocol = match parts.content {
            Content::Groth16Key => Protocol::Groth16,
            Content::PlonkKey => Protocol::Plonk,
            Content::FflonkKey => Protocol::Fflonk,
            _ => return Err(bad_key("this is a proof, not a verification key")),
        };
        let circuit = match parts.curve {
            Curve::Bn254 => circuit::<Bn254>(protocol, parts)?,
            Curve::Bls12_381 => circuit::<Bls12_381>(protocol, parts)?,
            other => return Err(bad_key(format_args!("no SNARK is offered on {other}"))),
        };
        let shared = Shared {
            warnings: circuit.warnings(),
            risc0_digest: super::risc0::key_digest(parts),
            circuit,
            protocol,
            curve: parts.curve,
            format,
            file_digest: Sha256::digest(bytes).into(),
        };
        Ok(Self { shared: Arc::new(shared), commitment_hash: CommitmentHash::HashToField })
    }

    /// The hash that the prover used for gnark's commitments. It has no effect on a key without commitments.
    #[must_use]
    pub fn commitment_hash(self, commitment_hash: CommitmentHash) -> Self {
        Self { commitment_hash, ..self }
    }

    /// The proof system.
    pub fn protocol(&self) -> Protocol {
        self.shared.protocol
    }

    /// The curve.
    pub fn curve(&self) -> Curve {
        self.shared.curve
    }

    /// The format that the key was read from.
    pub fn format(&self) -> KeyFormat {
        self.shared.format
    }

    /// How many public inputs each proof must come with.
    pub fn input_count(&self) -> usize {
        self.shared.circuit.input_count()
    }

    /// The binary encoding of proofs that goes with the key's format.
    pub fn usual_encoding(&self) -> ProofEncoding {
        match self.format() {
            KeyFormat::Snarkjs => ProofEncoding::Evm,
            KeyFormat::Gnark => ProofEncoding::Gnark,
            KeyFormat::Arkworks => ProofEncoding::Arkworks,
        }
    }

    /// Whether the bytes have the selector and the length of a [call](ProofEncoding::Call) to this key's contract.
    pub fn takes_call(&self, bytes: &[u8]) -> bool {
        split_call(bytes, self).is_some()
    }

    /// Doubts about the key. Every report under this key repeats them.
    pub fn warnings(&self) -> &[Warning] {
        &self.shared.warnings
    }

    /// About how many bytes the key holds, for a cache's budget.
    pub fn memory(&self) -> usize {
        size_of::<Shared>() + size_of_val(&*self.shared.circuit) + self.shared.circuit.memory()
    }

    pub(super) fn file_digest(&self) -> &[u8; 32] {
        &self.shared.file_digest
    }

    pub(super) fn risc0_digest(&self) -> Option<&[u8; 32]> {
        self.shared.risc0_digest.as_ref()
    }

    /// Fails unless the key is for one of these.
    pub fn require(&self, protocols: &[Protocol]) -> Result<(), Error> {
        if protocols.contains(&self.protocol()) {
            return Ok(());
        }
        Err(Error::not_among("key", format_args!("the key is for {}", self.protocol()), protocols))
    }

    /// The verdicts on `items`, each of which `split` turns into a statement under this key.
    pub(super) fn verify<'a, T: Sync>(
        &self,
        verifier: &Verifier,
        field: &'static str,
        items: &'a [T],
        split: impl Fn(&'a T) -> Result<Statement<'a>, Fault> + Sync,
    ) -> Result<Report, Error> {
        let verification = verifier.begin()?;
        let statements = parallel_map(items, split);
        let call =
            Call { verification: &verification, statements: &statements, field, commitment_hash: self.commitment_hash };
        let mut report = self.shared.circuit.verify(&call)?;
        report.warnings = self.warnings().to_vec();
        Ok(report)
    }
}

/// What to say of bytes that fit no format. A list of every misfit would bury the cause.
fn unrecognised<'a>(bytes: &[u8], as_snarkjs: &'a str) -> &'a str {
    if bytes.starts_with(b"zkey") {
        "this is a proving key; use `snarkjs zkey export verificationkey`"
    } else if bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{') {
        as_snarkjs
    } else {
        "it is neither a snarkjs key nor a Groth16 key of gnark or arkworks, on bn254 or bls12-381"
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Key({} on {}, {} inputs)", self.protocol(), self.curve(), self.input_count())
    }
}

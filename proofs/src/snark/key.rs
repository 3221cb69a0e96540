//! A verification key of any protocol, curve and format.

use super::circuit::{Call, Circuit};
use super::points::bad_key;
use super::proof::{Statement, split_call};
use super::weakness::{self, Weakness};
use super::{CommitmentHash, KeyFormat, ProofEncoding, Protocol, groth16, plonk};
use crate::report::Fault;
use crate::{Error, Report, Verifier, Waivers, Warning};
use pointgate_core::Curve;
use pointgate_core::typed::{Bls12_381, Bn254, PairingCurve, parallel_map};
use pointgate_formats::snark::json::{Document, Notation};
use pointgate_formats::snark::{AnyKey, PlonkVariant};
use sha2::{Digest, Sha256};
use std::{fmt, sync::Arc};

const CURVES: [Curve; 2] = [Curve::Bn254, Curve::Bls12_381];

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
    weaknesses: Vec<Weakness>,
    /// One for each weakness.
    warnings: Vec<Warning>,
    /// The hash by which SP1 names a key.
    file_digest: [u8; 32],
    /// As [`Circuit::digest`] gave it.
    digest: Option<[u8; 32]>,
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
        let is_asked = |own| format.is_none_or(|given| given == own);
        let curves = CURVES.into_iter().filter(|own| curve.is_none_or(|given| given == *own));

        let mut keys: Vec<Self> = Vec::new();
        // Why a reading failed: its contents were refused, or its layout did not even fit.
        let mut refusals = Vec::new();
        let mut misfits = Vec::new();
        let mut attempt = |format, curve, reading: Result<AnyKey<'_>, _>| match reading {
            Ok(key) => match Self::prepare(bytes, format, curve, &key) {
                Ok(key) => keys.push(key),
                Err(refusal) => refusals.push((curve, refusal)),
            },
            Err(error) => misfits.push(format!("as {format} on {curve}, {error}")),
        };
        // A binary key of arkworks may start like JSON, by chance.
        let document = (format == Some(KeyFormat::Snarkjs) || starts_like_json(bytes)).then(|| Document::parse(bytes));
        if let Some(Ok(document)) = &document {
            let own_format = if document.notation() == Notation::Gnark { KeyFormat::Gnark } else { KeyFormat::Snarkjs };
            if let Some(given) = format.filter(|&given| given != own_format) {
                return Err(bad_key(format_args!("it is {own_format}'s JSON, and the format given is {given}")));
            }
            for curve in curves.filter(|&own| curve.is_some() || document.curve().is_none_or(|named| named == own)) {
                attempt(own_format, curve, AnyKey::json(document, curve));
            }
        } else {
            for curve in curves {
                if is_asked(KeyFormat::Gnark) {
                    attempt(KeyFormat::Gnark, curve, AnyKey::gnark(bytes, curve));
                    attempt(KeyFormat::Gnark, curve, AnyKey::gnark_plonk(bytes, curve));
                }
                if is_asked(KeyFormat::Arkworks) {
                    attempt(KeyFormat::Arkworks, curve, AnyKey::arkworks(bytes, curve));
                }
            }
        }
        match (keys.as_slice(), refusals.as_slice(), document) {
            ([key], ..) => Ok(key.clone()),
            ([_, _, ..], ..) => Err(bad_key("it can be read in more than one way; give its format and curve")),
            ([], [(_, refusal)], _) => Err(refusal.clone()),
            ([], [_, _, ..], _) => {
                let causes = Vec::from_iter(refusals.iter().map(|(curve, refusal)| format!("{refusal} (on {curve})")));
                Err(Error::bad_option("key", causes.join("; ")))
            }
            ([], [], Some(Err(error))) => Err(bad_key(error)),
            ([], [], None) if format.is_none() && curve.is_none() => Err(bad_key(unrecognised(bytes))),
            ([], [], _) => Err(bad_key(misfits.join("; "))),
        }
    }

    fn prepare(bytes: &[u8], format: KeyFormat, curve: Curve, key: &AnyKey<'_>) -> Result<Self, Error> {
        fn circuit<C: PairingCurve>(key: &AnyKey<'_>) -> Result<(Protocol, Box<dyn Circuit>), Error> {
            Ok(match key {
                AnyKey::Groth16(key) => (Protocol::Groth16, Box::new(groth16::Key::<C>::new(key)?)),
                AnyKey::GnarkPlonk(key) => (Protocol::Plonk, Box::new(plonk::gnark::Key::<C>::new(key)?)),
                AnyKey::Plonk(key) => {
                    let is_fflonk = matches!(key.variant, PlonkVariant::Fflonk { .. });
                    (if is_fflonk { Protocol::Fflonk } else { Protocol::Plonk }, Box::new(plonk::Key::<C>::new(key)?))
                }
            })
        }
        let (protocol, circuit) =
            if curve == Curve::Bn254 { circuit::<Bn254>(key)? } else { circuit::<Bls12_381>(key)? };
        let weaknesses = circuit.weaknesses();
        let shared = Shared {
            warnings: weaknesses.iter().map(Weakness::warning).collect(),
            weaknesses,
            digest: circuit.digest(),
            circuit,
            protocol,
            curve,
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

    /// The faults that let anyone forge proofs under this key. A verifier refuses the key unless it
    /// [allows](Verifier::allow) each of them, and then repeats them in every report.
    pub fn warnings(&self) -> &[Warning] {
        &self.shared.warnings
    }

    /// Fails if the key has a fault that is not waived, and otherwise gives those that were.
    pub(crate) fn admit(&self, allowed: Waivers) -> Result<Vec<Warning>, Error> {
        weakness::admit("key", &self.shared.weaknesses, allowed)
    }

    /// About how many bytes the key holds, for a cache's budget.
    pub fn memory(&self) -> usize {
        size_of::<Shared>() + size_of_val(&*self.shared.circuit) + self.shared.circuit.memory()
    }

    pub(super) fn file_digest(&self) -> &[u8; 32] {
        &self.shared.file_digest
    }

    pub(super) fn digest(&self) -> Option<[u8; 32]> {
        self.shared.digest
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
        let warnings = self.admit(verifier.allowed)?;
        let verification = verifier.begin()?;
        let statements = parallel_map(items, split);
        let call =
            Call { verification: &verification, statements: &statements, field, commitment_hash: self.commitment_hash };
        let mut report = self.shared.circuit.verify(&call)?;
        report.warnings = warnings;
        Ok(report)
    }
}

fn starts_like_json(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"{")
}

/// What to say of bytes that fit no format. A list of every misfit would bury the cause.
fn unrecognised(bytes: &[u8]) -> &'static str {
    if bytes.starts_with(b"zkey") {
        "this is a proving key; use `snarkjs zkey export verificationkey`"
    } else {
        "it is neither a key of snarkjs or gnark nor a Groth16 key of arkworks, on bn254 or bls12-381"
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Key({} on {}, {} inputs)", self.protocol(), self.curve(), self.input_count())
    }
}

//! A verification key or a proof in memory, as named points that are still encoded.
//!
//! These are the readers of [`check`](crate::check), so a file means the same to both. Nothing here validates a point.
//!
//! | Content | Names |
//! |---|---|
//! | Groth16 key | `alpha`, `beta`, `gamma`, `delta`, `IC`. gnark adds `beta_g1`, `delta_g1`, and `commitment_keys` (P₀, Q₀, P₁, …) or, before v0.11, `legacy_commitment_key` |
//! | Groth16 proof | `A`, `B`, `C`. gnark and the EVM form may add `commitments` and `pok` |
//! | PLONK key | `Qm`, `Ql`, `Qr`, `Qo`, `Qc`, `S1`, `S2`, `S3`, `X_2` |
//! | PLONK proof | `A`, `B`, `C`, `Z`, `T1`, `T2`, `T3`, `Wxi`, `Wxiw` |
//! | FFLONK key | `C0`, `X_2` |
//! | FFLONK proof | `C1`, `C2`, `W1`, `W2` |

use crate::{
    Error,
    error::malformed,
    read::{
        binary::{
            fit::{self, Attempts},
            layouts::{self, Layout},
        },
        calldata::Calldata,
        json,
    },
    scan::Flaw,
};
use pointgate_core::{Curve, Encoding, Reason};
use std::{io::Cursor, ops::Range};

/// What [`Parts`] are the parts of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A Groth16 verification key.
    Groth16Key,
    /// A Groth16 proof.
    Groth16Proof,
    /// A PLONK verification key.
    PlonkKey,
    /// A PLONK proof.
    PlonkProof,
    /// An FFLONK verification key.
    FflonkKey,
    /// An FFLONK proof.
    FflonkProof,
}

impl Content {
    /// In words.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Groth16Key => "Groth16 verification key",
            Self::Groth16Proof => "Groth16 proof",
            Self::PlonkKey => "PLONK verification key",
            Self::PlonkProof => "PLONK proof",
            Self::FflonkKey => "FFLONK verification key",
            Self::FflonkProof => "FFLONK proof",
        }
    }
}

/// Who wrote a binary key or proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Writer {
    /// gnark, of any version, compressed or not.
    Gnark,
    /// arkworks, compressed or not.
    Arkworks,
    /// Proofs only: A, B and C as the EVM's precompiles take them, then any commitments and their `pok`.
    Evm,
}

/// A key or proof, taken apart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parts {
    /// What it is.
    pub content: Content,
    /// Its curve.
    pub curve: Curve,
    /// The encoding of every point. Text gives [`Encoding::Raw`].
    pub encoding: Encoding,
    bytes: Vec<u8>,
    points: Vec<(&'static str, Result<Range<usize>, Reason>)>,
    scalars: Vec<(String, String)>,
    inputs: Vec<String>,
    committed: Vec<Vec<u64>>,
}

impl Parts {
    /// A binary Groth16 verification key. Its counts and its exact length tell the version and the encoding.
    pub fn groth16_key(writer: Writer, curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        let layout = match writer {
            Writer::Gnark => &layouts::GNARK_KEY,
            Writer::Arkworks => &layouts::ARKWORKS_KEY,
            Writer::Evm => return Err(malformed!("keys have no EVM form")),
        };
        Self::binary(Content::Groth16Key, layout, curve, bytes)
    }

    /// A binary Groth16 proof.
    pub fn groth16_proof(writer: Writer, curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        let layout = match writer {
            Writer::Gnark => &layouts::GNARK_PROOF,
            Writer::Arkworks => &layouts::ARKWORKS_PROOF,
            Writer::Evm => &layouts::EVM_PROOF,
        };
        Self::binary(Content::Groth16Proof, layout, curve, bytes)
    }

    /// One snarkjs key or proof, as JSON. `curve` serves if it names none, and must agree if it does.
    pub fn snarkjs(json: &[u8], curve: Option<Curve>) -> Result<Self, Error> {
        json::snark::parts(json, curve)
    }

    /// A proof and its inputs, as `snarkjs zkey export soliditycalldata` prints them or as the hex of a Groth16 call.
    pub fn calldata(text: &[u8], curve: Curve) -> Result<Self, Error> {
        let Calldata { content, points, scalars, inputs, .. } = Calldata::parse(text, Some(curve))?;
        let mut parts = Self { inputs, ..Self::new(content, curve, Encoding::Raw) };
        points.into_iter().for_each(|(part, _, point)| parts.push_point(part.name, point));
        scalars.into_iter().for_each(|(name, word)| parts.push_scalar(name, word));
        Ok(parts)
    }

    /// The bytes of a point, or why its text gives none. An absent name gives [`Reason::BadCount`].
    pub fn point(&self, name: &str) -> Result<&[u8], Reason> {
        self.points(name).next().unwrap_or(Err(Reason::BadCount))
    }

    /// All the points of one name.
    pub fn points(&self, name: &str) -> impl Iterator<Item = Result<&[u8], Reason>> {
        let named = self.points.iter().filter(move |(known, _)| *known == name);
        named.map(|(_, range)| range.clone().map(|range| &self.bytes[range]))
    }

    /// A string or whole number of a snarkjs object or of an FFLONK proof's `evaluations`, as written. Calldata has its evaluations
    /// under the same names.
    pub fn scalar(&self, name: &str) -> Option<&str> {
        self.scalars.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| text.as_str())
    }

    /// The public inputs in calldata, as written.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// For each commitment of a gnark key, the inputs that it covers, counted from 1.
    pub fn committed(&self) -> &[Vec<u64>] {
        &self.committed
    }

    pub(crate) fn new(content: Content, curve: Curve, encoding: Encoding) -> Self {
        Self {
            content,
            curve,
            encoding,
            bytes: Vec::new(),
            points: Vec::new(),
            scalars: Vec::new(),
            inputs: Vec::new(),
            committed: Vec::new(),
        }
    }

    pub(crate) fn push_point(&mut self, name: &'static str, point: Result<impl AsRef<[u8]>, Flaw>) {
        let start = self.bytes.len();
        let copied = point.map(|point| self.bytes.extend_from_slice(point.as_ref()));
        self.points.push((name, copied.map(|()| start..self.bytes.len()).map_err(|flaw| flaw.reason)));
    }

    pub(crate) fn push_scalar(&mut self, name: &str, text: String) {
        self.scalars.push((name.into(), text));
    }

    fn binary(content: Content, layout: &'static Layout, curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        let fit = Attempts::new(layout, curve, &mut Cursor::new(bytes), bytes.len() as u64)?.unique(layout, curve)?;
        let mut parts = Self::new(content, curve, fit.encoding);
        for step in fit.steps {
            let body = &bytes[step.start as usize..][..step.length as usize];
            match step.content {
                fit::Content::Point(part, kind) | fit::Content::Points(part, kind) => {
                    body.chunks_exact(kind.width).for_each(|point| parts.push_point(part.name, Ok(point)));
                }
                fit::Content::Values(layouts::COMMITTED) => {
                    parts.committed.push(body.as_chunks().0.iter().map(|&index| u64::from_be_bytes(index)).collect());
                }
                fit::Content::Values(_) | fit::Content::Count(_) => {}
            }
        }
        Ok(parts)
    }
}

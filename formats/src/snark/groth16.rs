//! Groth16's keys and proofs, with gnark's commitments.

use super::binary::layouts::*;
use super::json::gnark::{self, COMMITTED_LISTS};
use super::json::{Document, Notation, go_counts, go_list};
use super::{Content, Encoded, Found, Unreadable, Written};
use crate::{
    Error,
    json::{Path, Value},
    malformed,
};
use pointgate_core::Curve;

/// The zeros before each coefficient of BLS12-381 in EIP-2537.
const PADDING: [u8; 16] = [0; 16];

pub struct Groth16Key<'a> {
    pub alpha: Encoded<'a>,
    pub beta: Encoded<'a>,
    pub gamma: Encoded<'a>,
    pub delta: Encoded<'a>,
    /// K₀, then a point for each input, then one for each commitment's hash.
    pub bases: Vec<Encoded<'a>>,
    /// β and δ in G1, which gnark writes and no equation uses.
    pub spare: Vec<Encoded<'a>>,
    /// For each commitment, the inputs that it covers, counted from 1.
    pub committed: Vec<Vec<u64>>,
    /// P₀, Q₀, P₁, Q₁, ….
    pub commitment_keys: Vec<Encoded<'a>>,
    /// Only in keys from before gnark 0.11.
    pub legacy_commitment_key: Vec<Encoded<'a>>,
}

impl<'a> Groth16Key<'a> {
    pub(super) fn binary(layout: &'static Layout, bytes: &'a [u8], curve: Curve) -> Result<Self, Error> {
        let found = Found::binary(layout, curve, bytes)?;
        let indices = |list: &[u8]| list.as_chunks().0.iter().map(|&index| u64::from_be_bytes(index)).collect();
        let committed = found.values(COMMITTED).map(indices).collect();
        Self::new(found, committed)
    }

    pub(super) fn json(document: &Document, curve: Curve) -> Result<Self, Error> {
        let object = document.object();
        let oldest_form = object.get("CommitmentInfo").and_then(Value::object);
        if oldest_form.is_some_and(|info| go_list(info.get("Committed")).is_none_or(|list| !list.is_empty())) {
            return Err(malformed!("commitments from before gnark 0.11 are not sound; make the key again"));
        }
        let committed = go_list(object.get(COMMITTED_LISTS))
            .and_then(|lists| lists.iter().map(|list| go_counts(Some(list))).collect());
        let committed =
            committed.ok_or_else(|| malformed!("$.{COMMITTED_LISTS} is not an array of arrays of whole numbers"))?;
        if document.notation() == Notation::Gnark {
            gnark::require_whole_key(object, &Path::Top)?;
        }
        Self::new(document.points(curve)?, committed)
    }

    fn new(mut found: Found<'a>, committed: Vec<Vec<u64>>) -> Result<Self, Error> {
        let [alpha, beta, gamma, delta] = found.each([ALPHA, BETA, GAMMA, DELTA])?;
        Ok(Self {
            alpha,
            beta,
            gamma,
            delta,
            bases: found.list(IC),
            spare: [SPARE_BETA_G1, SPARE_DELTA_G1].into_iter().flat_map(|part| found.list(part)).collect(),
            committed,
            commitment_keys: found.list(COMMITMENT_KEYS),
            legacy_commitment_key: found.list(LEGACY_COMMITMENT_KEY),
        })
    }
}

pub struct Groth16Proof<'a> {
    pub a: Encoded<'a>,
    pub b: Encoded<'a>,
    pub c: Encoded<'a>,
    pub commitments: Vec<Encoded<'a>>,
    /// gnark's `pok`, which it writes also when there is no commitment.
    pub knowledge: Option<Encoded<'a>>,
}

impl<'a> Groth16Proof<'a> {
    pub fn read(written: &Written<'a>, curve: Curve) -> Result<Self, Unreadable> {
        let mut found = match *written {
            Written::Json(text) => Document::parse_as(text, Content::Groth16Proof)?.points(curve)?,
            Written::Gnark(bytes) => Found::binary(&GNARK_PROOF, curve, bytes)?,
            Written::Arkworks(bytes) => Found::binary(&ARKWORKS_PROOF, curve, bytes)?,
            // The two forms share some lengths. No prover can be expected to find an A whose x starts like padding.
            Written::Evm(bytes) if curve == Curve::Bls12_381 && !bytes.starts_with(&PADDING) => {
                Found::binary(&UNPADDED_EVM_PROOF, curve, bytes)?
            }
            Written::Evm(bytes) => Found::binary(&EVM_PROOF, curve, bytes)?,
            Written::Calldata(ref calldata) => calldata.found(Content::Groth16Proof, curve)?,
        };
        let [a, b, c] = found.each(PROOF)?;
        let (commitments, knowledge) = (found.list(COMMITMENTS), found.optional(POK)?);
        if matches!(written, Written::Evm(_)) && commitments.is_empty() && knowledge.is_some() {
            return Err(malformed!("one point follows C, where commitments need two or more").into());
        }
        Ok(Self { a, b, c, commitments, knowledge })
    }

    /// All but B.
    pub fn g1_points(&self) -> impl Iterator<Item = &Encoded<'a>> {
        [&self.a, &self.c].into_iter().chain(&self.commitments).chain(&self.knowledge)
    }
}

//! A proof as the arguments of a Solidity verifier: in text, or as the hex of a whole Groth16 call.

use super::{PROOF_VERIFIES, evidence};
use crate::{
    Error,
    error::malformed,
    field::{Locator, PointField, PointKind},
    scan::Scan,
};
use pointgate_core::{Curve, Encoding, Group};
use pointgate_formats::snark::{Content, calldata::Calldata, json::layouts::FFLONK_PROOF};
use std::io::Read;

const MAX_BYTES: u64 = 1 << 20;

pub(super) fn starts_like_calldata(head: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(head) else { return false };
    // Any call has this form, so the proof must show itself.
    let is_proof = |call| has_g1_member(&call, Content::Groth16Proof, Curve::Bn254, 0);
    Calldata::starts_with_proof(text) || Calldata::of_call(text).is_some_and(is_proof)
}

/// Whether, read as `content`, it has a valid point of G1 after the first `skipped` points.
fn has_g1_member(calldata: &Calldata<'_>, content: Content, curve: Curve, skipped: usize) -> bool {
    let (Ok(kind), Ok(points)) = (PointKind::new(curve, Group::G1, Encoding::Raw), calldata.points(content, curve))
    else {
        return false;
    };
    points.into_iter().skip(skipped).any(|(.., point)| point.bytes.is_ok_and(|bytes| evidence::is_member(kind, &bytes)))
}

pub(super) fn read(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut bytes = Vec::new();
    if text.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(malformed!("the calldata is longer than {} MiB", MAX_BYTES >> 20));
    }
    let call = str::from_utf8(&bytes).ok().and_then(Calldata::of_call);
    let calldata = call.map_or_else(|| Calldata::parse(&bytes), Ok)?;
    if calldata.inputs().is_none() {
        return Err(malformed!("the calldata ends before its inputs; it may be truncated"));
    }
    let curve = scan.options.curve.unwrap_or_else(|| calldata.likely_curve());
    let content = if calldata.is_groth16() {
        Content::Groth16Proof
    } else if has_g1_member(&calldata, Content::PlonkProof, curve, FFLONK_PROOF.len()) {
        Content::PlonkProof
    } else {
        Content::FflonkProof
    };
    scan.layout(format!("Solidity calldata of a {}", content.name()));
    scan.not_checked(PROOF_VERIFIES);
    scan.not_checked("the other words, which are scalars");
    for (part, first_word, point) in calldata.points(content, curve)? {
        let kind = PointKind::new(curve, part.group, point.encoding)?;
        let name = format!("{}, from word {}", part.name, first_word + 1);
        let field = scan.field(PointField::of(part, name, kind, Locator::Path))?;
        scan.converted(field, [0, 0], point.bytes.map(Into::into))?;
    }
    Ok(())
}

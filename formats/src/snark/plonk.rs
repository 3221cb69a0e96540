//! The keys and proofs of snarkjs's PLONK and fflonk.

use super::binary::layouts::X_2;
use super::json::layouts::{FFLONK_KEY, FFLONK_PROOF, PLONK_KEY, PLONK_PROOF};
use super::json::{Document, snarkjs};
use super::{Content, Encoded, Found, Part, Place, Scalar, Unreadable, Written};
use crate::json::{Path, Value};
use crate::number::{WORD_BYTES, Word};
use crate::{Error, malformed};
use pointgate_core::{Curve, Encoding, Reason};

const PLONK_SCALARS: [&str; 6] = ["eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw"];
const FFLONK_SCALARS: [&str; 16] =
    ["ql", "qr", "qm", "qo", "qc", "s1", "s2", "s3", "a", "b", "c", "z", "zw", "t1w", "t2w", "inv"];

pub struct PlonkKey<'a> {
    /// The circuit has 2^`power` gates.
    pub power: u64,
    pub input_count: u64,
    /// ω.
    pub root: Scalar,
    /// k₁ and k₂.
    pub shifts: [Scalar; 2],
    /// τH.
    pub tau: Encoded<'a>,
    pub variant: PlonkVariant<'a>,
}

#[expect(clippy::large_enum_variant, reason = "a key is read once")]
pub enum PlonkVariant<'a> {
    /// Qm, Ql, Qr, Qo and Qc; S1, S2 and S3.
    Plonk { selectors: [Encoded<'a>; 5], permutation: [Encoded<'a>; 3] },
    /// C0; w3, w4, w8 and wr.
    Fflonk { commitment: Encoded<'a>, roots: [Scalar; 4] },
}

impl PlonkKey<'_> {
    pub(super) fn json(document: &Document, curve: Curve) -> Result<Self, Error> {
        let object = document.object();
        let mut found = document.points(curve)?;
        let variant = if document.content() == Content::FflonkKey {
            let [_, commitment] = FFLONK_KEY;
            let roots = snarkjs::scalars(object, None, ["w3", "w4", "w8", "wr"]);
            PlonkVariant::Fflonk { commitment: found.one(commitment)?, roots }
        } else {
            let [selectors @ .., s1, s2, s3, _] = PLONK_KEY;
            PlonkVariant::Plonk { selectors: found.each(selectors)?, permutation: found.each([s1, s2, s3])? }
        };
        let count = |name| snarkjs::member(object, name, &Path::Top).and_then(|_| Path::Top.count(object, name));
        let [root, shifts @ ..] = snarkjs::scalars(object, None, ["w", "k1", "k2"]);
        Ok(Self { power: count("power")?, input_count: count("nPublic")?, root, shifts, tau: found.one(X_2)?, variant })
    }
}

pub struct PlonkProof<'a> {
    /// A, B, C, Z, T1, T2, T3, Wxi and Wxiw.
    pub points: [Encoded<'a>; 9],
    /// a, b, c, s1, s2 and zw.
    pub evaluations: [Scalar; 6],
}

impl<'a> PlonkProof<'a> {
    pub fn read(written: &Written<'a>, curve: Curve) -> Result<Self, Unreadable> {
        let (points, evaluations) = read(written, curve, Content::PlonkProof, PLONK_PROOF, PLONK_SCALARS)?;
        Ok(Self { points, evaluations })
    }
}

pub struct FflonkProof<'a> {
    /// C1, C2, W1 and W2.
    pub points: [Encoded<'a>; 4],
    /// ql, qr, qm, qo, qc, s1, s2, s3, a, b, c, z, zw, t1w and t2w.
    pub evaluations: [Scalar; 15],
    /// `inv`, which spares the contract an inversion.
    pub inverse: Scalar,
}

impl<'a> FflonkProof<'a> {
    pub fn read(written: &Written<'a>, curve: Curve) -> Result<Self, Unreadable> {
        let (points, [evaluations @ .., inverse]) =
            read(written, curve, Content::FflonkProof, FFLONK_PROOF, FFLONK_SCALARS)?;
        Ok(Self { points, evaluations, inverse })
    }
}

/// Both proofs are points of G1, and then scalars.
fn read<'a, const POINTS: usize, const SCALARS: usize>(
    written: &Written<'a>,
    curve: Curve,
    content: Content,
    parts: [Part; POINTS],
    names: [&'static str; SCALARS],
) -> Result<([Encoded<'a>; POINTS], [Scalar; SCALARS]), Unreadable> {
    let word_count = 2 * POINTS + SCALARS;
    let named = |word: &dyn Fn(usize) -> _| {
        std::array::from_fn(|index| Scalar { place: Place::new(names[index]), word: word(2 * POINTS + index) })
    };
    let mut found = Found::default();
    let scalars = match *written {
        Written::Json(text) => {
            let document = Document::parse_as(text, content)?;
            let object = document.object();
            found = document.points(curve)?;
            match object.get("evaluations").and_then(Value::object) {
                Some(inner) if content == Content::FflonkProof => snarkjs::scalars(inner, Some("evaluations"), names),
                _ if content == Content::FflonkProof => return Err(malformed!("$.evaluations is no object").into()),
                _ if object.has("eval_r") => return Err(before_0_7("it has eval_r")),
                _ => snarkjs::scalars(object, None, names),
            }
        }
        Written::Calldata(ref calldata) => {
            found = calldata.found(content, curve)?;
            named(&|index| calldata.scalar(index))
        }
        Written::Evm(bytes) if curve == Curve::Bn254 && bytes.len() == word_count * WORD_BYTES => {
            for (part, point) in parts.into_iter().zip(bytes.chunks(2 * WORD_BYTES)) {
                let place = Place::new(part.name);
                found.points_of(part).push(Encoded { place, encoding: Encoding::Evm, bytes: Ok(point.into()) });
            }
            let words: &[Word] = bytes.as_chunks().0;
            named(&|index| Ok(words[index]))
        }
        Written::Evm(bytes) if content == Content::PlonkProof && bytes.len() == (word_count + 1) * WORD_BYTES => {
            return Err(before_0_7("it has 25 words"));
        }
        _ => {
            return Err(
                malformed!("snarkjs's {} is JSON, calldata or, on bn254, {word_count} words", content.name()).into()
            );
        }
    };
    Ok((found.each(parts)?, scalars))
}

fn before_0_7(sign: &str) -> Unreadable {
    let cause = format!(
        "{sign}, like a PLONK proof of snarkjs before 0.7, whose transcript differs; prove it again with 0.7 or later"
    );
    Unreadable { reason: Reason::Unsupported, cause }
}

//! The keys and proofs of gnark's PLONK.

use super::binary::layouts::*;
use super::json::{Document, go_counts, go_list};
use super::{Content, Encoded, Found, Part, Place, Scalar, Unreadable, Written};
use crate::json::{Path, Value};
use crate::number::{WORD_BYTES, Word};
use crate::{Error, malformed};
use pointgate_core::{Curve, Encoding, Group, Reason};

const KEY_SCALARS: [&str; 3] = ["SizeInv", "Generator", "CosetShift"];
/// a, b, c, s1 and s2. Each commitment adds one.
const FIXED_VALUES: usize = 5;
const VALUES: Place = Place { parent: Some("BatchedProof"), name: "ClaimedValues", index: None };
const SHIFTED_VALUE: Place = Place { parent: Some("ZShiftedOpening"), name: "ClaimedValue", index: None };

/// Its precomputed lines are left out: gnark pairs with them in place of H and τH, and SP1's keys have zeros there.
pub struct GnarkPlonkKey<'a> {
    /// A marker and a version, from gnark 0.15 on.
    pub header: Option<[u64; 2]>,
    /// n.
    pub size: u64,
    pub input_count: u64,
    /// 1/n, ω and the coset's shift k.
    pub scalars: [Scalar; 3],
    pub permutation: [Encoded<'a>; 3],
    /// Ql, Qr, Qm, Qo and Qk.
    pub selectors: [Encoded<'a>; 5],
    pub commitment_selectors: Vec<Encoded<'a>>,
    /// Where each commitment's hash enters, counted from the row after the inputs.
    pub commitment_rows: Vec<u64>,
    pub g1_generator: Encoded<'a>,
    /// H and τH.
    pub g2_powers: [Encoded<'a>; 2],
}

impl<'a> GnarkPlonkKey<'a> {
    pub(super) fn binary(bytes: &'a [u8], curve: Curve) -> Result<Self, Error> {
        let found = Found::binary(&GNARK_PLONK_KEY, curve, bytes)?;
        let runs = Vec::from_iter(found.values(SIZES));
        let &[ref header @ .., sizes, rows] = &runs[..] else { unreachable!("the layout has two runs or three") };
        let numbers = |run: &[u8]| Vec::from_iter(run.as_chunks().0.iter().map(|&bytes| u64::from_be_bytes(bytes)));
        let header = header.first().and_then(|run| numbers(run).try_into().ok());
        let (size, rest) = sizes.split_at(size_of::<u64>());
        let (inverse_and_root, rest) = rest.split_at(2 * WORD_BYTES);
        let (input_count, shift) = rest.split_at(size_of::<u64>());
        let words = [inverse_and_root.as_chunks().0, shift.as_chunks().0].concat();
        let scalars = [0, 1, 2].map(|index| Scalar { place: Place::new(KEY_SCALARS[index]), word: Ok(words[index]) });
        Self::new(found, header, [size, input_count].map(|bytes| numbers(bytes)[0]), scalars, numbers(rows))
    }

    pub(super) fn json(document: &Document, curve: Curve) -> Result<Self, Error> {
        const ROWS: &str = "CommitmentConstraintIndexes";
        let object = document.object();
        let counts = [Path::Top.count(object, "Size")?, Path::Top.count(object, "NbPublicVariables")?];
        let scalars = KEY_SCALARS.map(|name| Scalar::in_json(Place::new(name), object.get(name)));
        let rows = go_counts(object.get(ROWS)).ok_or_else(|| malformed!("$.{ROWS} is no array of whole numbers"))?;
        Self::new(document.points(curve)?, None, counts, scalars, rows)
    }

    fn new(
        mut found: Found<'a>,
        header: Option<[u64; 2]>,
        [size, input_count]: [u64; 2],
        scalars: [Scalar; 3],
        commitment_rows: Vec<u64>,
    ) -> Result<Self, Error> {
        Ok(Self {
            header,
            size,
            input_count,
            scalars,
            permutation: found.array(PERMUTATION)?,
            selectors: found.each(SELECTORS)?,
            commitment_selectors: found.list(COMMITMENT_SELECTORS),
            commitment_rows,
            g1_generator: found.one(G1_BASE)?,
            g2_powers: found.array(G2_POWERS)?,
        })
    }
}

pub struct GnarkPlonkProof<'a> {
    pub wires: [Encoded<'a>; 3],
    pub z: Encoded<'a>,
    pub quotient: [Encoded<'a>; 3],
    /// At ζ and at ζω.
    pub openings: [Encoded<'a>; 2],
    pub commitments: Vec<Encoded<'a>>,
    /// That of the linearised constraint at ζ. It follows from the rest, and Solidity's form leaves it out.
    pub linearised_value: Option<Scalar>,
    /// At ζ: a, b, c, s1, s2, and each commitment's selector.
    pub values: Vec<Scalar>,
    /// Z at ζω.
    pub shifted_value: Scalar,
}

/// A proof's points, its values at ζ, and its value at ζω.
type Parts<'a> = (Found<'a>, Vec<Scalar>, Scalar);

impl<'a> GnarkPlonkProof<'a> {
    /// On success, it has exactly the key's `commitment_count` commitments, and a value for each.
    pub fn read(written: &Written<'a>, curve: Curve, commitment_count: usize) -> Result<Self, Unreadable> {
        let (mut found, mut values, shifted_value) = match *written {
            Written::Gnark(bytes) => binary(bytes, curve)?,
            Written::Json(text) => json(text, curve)?,
            Written::Evm(bytes) => solidity(bytes, curve, commitment_count)?,
            _ => return Err(malformed!("the encoding of gnark's PLONK proofs is `gnark` or `evm`").into()),
        };
        let commitments = found.list(COMMITMENTS);
        let bad_count = |what: &str, own: usize, due: usize| {
            Err(Unreadable { reason: Reason::BadCount, cause: format!("it has {own} {what}, and the key takes {due}") })
        };
        if commitments.len() != commitment_count {
            return bad_count("commitments", commitments.len(), commitment_count);
        }
        let has_linearised_value = !matches!(written, Written::Evm(_));
        let due = usize::from(has_linearised_value) + FIXED_VALUES + commitment_count;
        match values.len().checked_sub(due) {
            Some(0) => {}
            Some(1) => return Err(before_0_10()),
            _ => return bad_count("values", values.len(), due),
        }
        Ok(Self {
            wires: found.array(WIRES)?,
            z: found.one(GRAND_PRODUCT)?,
            quotient: found.array(QUOTIENT)?,
            openings: found.each(OPENINGS)?,
            commitments,
            linearised_value: has_linearised_value.then(|| values.remove(0)),
            values,
            shifted_value,
        })
    }

    pub fn points(&self) -> impl Iterator<Item = &Encoded<'a>> {
        self.wires.iter().chain([&self.z]).chain(&self.quotient).chain(&self.openings).chain(&self.commitments)
    }
}

fn numbered<'w>(first: u32, words: impl IntoIterator<Item = &'w Word>) -> Vec<Scalar> {
    let scalar =
        |(index, word): (u32, &Word)| Scalar { place: Place { index: Some(index), ..VALUES }, word: Ok(*word) };
    (first..).zip(words).map(scalar).collect()
}

fn binary(bytes: &[u8], curve: Curve) -> Result<Parts<'_>, Error> {
    let found = Found::binary(&GNARK_PLONK_PROOF, curve, bytes)?;
    let mut values = numbered(0, found.values(EVALUATIONS).flat_map(|run| run.as_chunks().0));
    let shifted_value = values.pop().expect("the layout ends them with one value");
    Ok((found, values, Scalar { place: SHIFTED_VALUE, ..shifted_value }))
}

fn json<'a>(text: &[u8], curve: Curve) -> Result<Parts<'a>, Error> {
    let document = Document::parse_as(text, Content::GnarkPlonkProof)?;
    let member = |place: Place| -> Option<&Value> { document.object().get(place.parent?)?.object()?.get(place.name) };
    let values = go_list(member(VALUES)).ok_or_else(|| malformed!("$.{VALUES} is not an array"))?;
    let scalar = |(index, value)| Scalar::in_json(Place { index: Some(index), ..VALUES }, Some(value));
    let values = (0..).zip(values).map(scalar).collect();
    Ok((document.points(curve)?, values, Scalar::in_json(SHIFTED_VALUE, member(SHIFTED_VALUE))))
}

/// What `MarshalSolidity` writes. It has no counts, and on BLS12-381 no padding.
fn solidity(bytes: &[u8], curve: Curve, commitment_count: usize) -> Result<Parts<'_>, Unreadable> {
    const FIXED_POINTS: usize = 9;
    let encoding = if curve == Curve::Bn254 { Encoding::Evm } else { Encoding::GnarkUncompressed };
    let width = curve.width(Group::G1, encoding).ok_or_else(|| malformed!("gnark has no PLONK on {curve}"))?;
    let due = (FIXED_POINTS + commitment_count) * width + (FIXED_VALUES + 1 + commitment_count) * WORD_BYTES;
    if bytes.len() == due + 2 * WORD_BYTES {
        return Err(before_0_10());
    } else if bytes.len() != due {
        return Err(malformed!("it has {} bytes, and in Solidity's form the key takes {due}", bytes.len()).into());
    }
    let mut rest = bytes;
    let mut take = |count: usize, width: usize| rest.split_off(..count * width).expect("the length was checked");
    let [wires, quotient, values] = [take(3, width), take(3, width), take(FIXED_VALUES, WORD_BYTES)];
    let [z, shifted_value, at_zeta, shifted] = [take(1, width), take(1, WORD_BYTES), take(1, width), take(1, width)];
    let [selector_values, commitments] = [take(commitment_count, WORD_BYTES), take(commitment_count, width)];

    let mut found = Found::default();
    let lists: [(Part, &[u8]); 3] = [(WIRES, wires), (QUOTIENT, quotient), (COMMITMENTS, commitments)];
    lists.into_iter().for_each(|(part, run)| found.add_run(part, encoding, run.chunks_exact(width), true));
    for (part, point) in [(GRAND_PRODUCT, z), (OPENINGS[0], at_zeta), (OPENINGS[1], shifted)] {
        found.add_run(part, encoding, point.chunks_exact(width), false);
    }
    let values = numbered(1, values.as_chunks().0.iter().chain(selector_values.as_chunks().0));
    Ok((found, values, Scalar { place: SHIFTED_VALUE, word: Ok(shifted_value.as_chunks().0[0]) }))
}

fn before_0_10() -> Unreadable {
    let cause =
        "it is as long as a PLONK proof of gnark 0.9, whose equations differ; prove it again with 0.10 or later";
    Unreadable { reason: Reason::Unsupported, cause: cause.into() }
}

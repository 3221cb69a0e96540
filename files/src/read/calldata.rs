//! A proof as the arguments of a Solidity verifier: as `snarkjs zkey export soliditycalldata` prints them, or as the
//! hex of a whole Groth16 call.

use super::{
    PROOF_VERIFIES,
    binary::layouts::PROOF,
    evidence,
    json::snark::{FFLONK_PROOF, PLONK_PROOF},
};
use crate::{
    Error,
    error::malformed,
    field::{Kind, Locator, Part},
    parts::Content,
    scan::{Flaw, Scan, hex_digits},
};
use pointgate_core::{Curve, Encoding, Group, Reason};
use std::io::Read;

const MAX_BYTES: u64 = 1 << 20;
const WORD_DIGITS: usize = 64;
const SELECTOR_DIGITS: usize = 8;
/// The brackets and words up to the inputs. PLONK and FFLONK have the same.
const GROTH16_SKELETON: &str = "[ww][[ww][ww]][ww][";
const FLAT_SKELETON: &str = "[wwwwwwwwwwwwwwwwwwwwwwww][";

const PLONK_SCALARS: &[&str] = &["eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw"];
const FFLONK_SCALARS: &[&str] =
    &["ql", "qr", "qm", "qo", "qc", "s1", "s2", "s3", "a", "b", "c", "z", "zw", "t1w", "t2w", "inv"];

pub(crate) struct Calldata {
    pub content: Content,
    pub curve: Curve,
    /// In the `raw` encoding, each with the index of its first word.
    pub points: Vec<(Part, usize, Result<Vec<u8>, Flaw>)>,
    pub scalars: Vec<(&'static str, String)>,
    pub inputs: Vec<String>,
}

/// The brackets of `text` with a `w` for each word, and the words.
fn split(text: &str) -> (String, Vec<&str>) {
    let is_delimiter = |c: char| c.is_whitespace() || "[],\"'".contains(c);
    let mut skeleton = String::new();
    let mut words = Vec::new();
    for piece in text.split_inclusive(is_delimiter) {
        let word = piece.trim_end_matches(is_delimiter);
        if !word.is_empty() {
            skeleton.push('w');
            words.push(word);
        }
        skeleton.extend(piece.chars().next_back().filter(|last| "[]".contains(*last)));
    }
    (skeleton, words)
}

/// The part of `skeleton` from the first input on, if the proof is written as `start`, with or without brackets
/// around it all.
fn inputs_after<'a>(skeleton: &'a str, start: &str) -> Option<&'a str> {
    let in_brackets =
        || skeleton.strip_prefix('[')?.strip_prefix(start).map(|rest| rest.strip_suffix(']').unwrap_or(rest));
    skeleton.strip_prefix(start).or_else(in_brackets)
}

/// The words of an encoded call, if it has at least a Groth16 proof's.
fn call_words(word: &str) -> Option<Vec<String>> {
    let digits = hex_digits(word.as_bytes());
    let selector = digits.len() % WORD_DIGITS;
    let words = digits[selector..].chunks(WORD_DIGITS).map(|word| format!("0x{}", String::from_utf8_lossy(word)));
    (selector == SELECTOR_DIGITS && digits.len() > 8 * WORD_DIGITS).then(|| words.collect())
}

pub(super) fn starts_like_calldata(head: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(head) else { return false };
    let (skeleton, words) = split(text);
    if skeleton == "w" {
        // Any call has this form, so the proof must show itself.
        let Ok(kind) = Kind::new(Curve::Bn254, Group::G1, Encoding::Raw) else { return false };
        let is_point = |words: &[String]| point(words, kind).is_ok_and(|bytes| evidence::is_member(kind, &bytes));
        return call_words(words[0]).is_some_and(|words| is_point(&words[..2]) || is_point(&words[6..8]));
    }
    [GROTH16_SKELETON, FLAT_SKELETON].iter().any(|start| inputs_after(&skeleton, start).is_some())
        && words.iter().any(|word| word.starts_with("0x") || word.starts_with("0X"))
}

impl Calldata {
    /// Without `curve`, the length of the words tells it.
    pub fn parse(text: &[u8], curve: Option<Curve>) -> Result<Self, Error> {
        let text = String::from_utf8_lossy(text);
        let (skeleton, words) = split(text.trim_start_matches('\u{feff}'));
        let is_complete =
            |start| inputs_after(&skeleton, start).is_some_and(|rest| rest.trim_start_matches('w') == "]");
        let call = words.first().filter(|_| skeleton == "w").and_then(|word| call_words(word));
        let is_groth16 = call.is_some() || is_complete(GROTH16_SKELETON);
        if !is_groth16 && !is_complete(FLAT_SKELETON) {
            return Err(malformed!(
                "the calldata is neither [a],[[b],[b]],[c],[inputs] nor 24 words and the inputs; it may be truncated"
            ));
        }
        let words = call.unwrap_or_else(|| words.into_iter().map(String::from).collect());
        let long_words = words[..8].iter().filter(|word| hex_digits(word.as_bytes()).len() > WORD_DIGITS).count();
        let curve = curve.unwrap_or(if long_words > 4 { Curve::Bls12_381 } else { Curve::Bn254 });

        let g1 = Kind::new(curve, Group::G1, Encoding::Raw)?;
        let is_point = |words: &[String]| point(words, g1).is_ok_and(|bytes| evidence::is_member(g1, &bytes));
        let (content, parts, scalars): (_, &[Part], _) = if is_groth16 {
            (Content::Groth16Proof, &PROOF, &[][..])
        } else if words[8..18].chunks(2).any(is_point) {
            (Content::PlonkProof, &PLONK_PROOF, PLONK_SCALARS)
        } else {
            (Content::FflonkProof, &FFLONK_PROOF, FFLONK_SCALARS)
        };

        let mut points = Vec::new();
        let mut next = 0;
        for &part in parts {
            let count = if part.group == Group::G1 { 2 } else { 4 };
            points.push((part, next, point(&words[next..][..count], Kind::new(curve, part.group, Encoding::Raw)?)));
            next += count;
        }
        // Where points are in hex without 0x, so are the scalars, which would otherwise be read as decimal.
        let is_bare = |word: &String| hex_digits(word.as_bytes()).len() == word.len();
        let has_bare_points = words[..next].iter().any(is_bare);
        let in_hex = |word| if has_bare_points && is_bare(&word) { format!("0x{word}") } else { word };
        let mut rest = words.into_iter().skip(next).map(in_hex);
        let scalars = scalars.iter().copied().zip(&mut rest).collect();
        Ok(Self { content, curve, points, scalars, inputs: rest.collect() })
    }
}

/// Two words in G1. Four in G2, where each coordinate has its imaginary part first.
fn point(words: &[String], kind: Kind) -> Result<Vec<u8>, Flaw> {
    let digits_each = 2 * kind.width / words.len();
    let order: &[usize] = if kind.group == Group::G1 { &[0, 1] } else { &[1, 0, 3, 2] };
    let mut padded = Vec::new();
    for &index in order {
        let digits = hex_digits(words[index].as_bytes());
        if digits.len() == words[index].len() && digits.len() != digits_each || digits.is_empty() {
            return Err(Flaw::hinted(Reason::BadHex, "expected words of hex digits after 0x"));
        }
        let padding = digits_each.checked_sub(digits.len()).ok_or(Flaw::new(Reason::BadLength))?;
        padded.extend(std::iter::repeat_n(b'0', padding).chain(digits.iter().copied()));
    }
    let all_hex = padded.iter().all(u8::is_ascii_hexdigit);
    const_hex::decode(padded).ok().filter(|_| all_hex).ok_or(Flaw::new(Reason::BadHex))
}

pub(super) fn read(text: impl Read, scan: &mut Scan<'_>) -> Result<(), Error> {
    let mut bytes = Vec::new();
    if text.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(malformed!("the calldata is longer than {} MiB", MAX_BYTES >> 20));
    }
    let calldata = Calldata::parse(&bytes, scan.options.curve)?;
    scan.layout(format!("Solidity calldata of a {}", calldata.content.name()));
    scan.not_checked(PROOF_VERIFIES);
    scan.not_checked("the other words, which are scalars");
    for (part, first_word, point) in calldata.points {
        let kind = Kind::new(calldata.curve, part.group, Encoding::Raw)?;
        let name = format!("{}, from word {}", part.name, first_word + 1);
        let field = scan.field(part.field(name, kind, Locator::Path))?;
        scan.converted(field, [0, 0], point)?;
    }
    Ok(())
}

//! A proof as the arguments of a Solidity verifier, in text: as `snarkjs zkey export soliditycalldata` prints them, or
//! with Groth16's eight words in one array.
//!
//! A word is hex after `0x`, and else decimal. The one exception is a text in which every word is bare and has its full
//! width: that is hex throughout. So no single word decides how another is read.

use super::binary::layouts::PROOF;
use super::json::layouts::{FFLONK_PROOF, PLONK_PROOF};
use super::json::notation::coefficient_in_text;
use super::{Content, Encoded, Flaw, Found, Part, Place};
use crate::number::{self, WORD_BYTES, Word};
use crate::{Error, hex, malformed};
use pointgate_core::{Curve, Encoding, Group, Reason};

/// The digits of a word, and of a coefficient of BLS12-381.
const FULL_WIDTHS: [usize; 2] = [2 * WORD_BYTES, 96];
const GROTH16_WORDS: usize = 8;
/// The brackets and words of a proof. PLONK and fflonk have the same.
const SKELETONS: [&str; 3] = ["[ww][[ww][ww]][ww]", "[wwwwwwww]", "[wwwwwwwwwwwwwwwwwwwwwwww]"];

pub struct Calldata<'a> {
    words: Vec<&'a str>,
    /// How many of the words are the proof's.
    proof_words: usize,
    has_inputs: bool,
    is_bare_hex: bool,
}

/// The brackets of `text` with a `w` for each word, and the words.
fn split(text: &str) -> (String, Vec<&str>) {
    let is_delimiter = |c: char| c.is_whitespace() || "[],\"'\u{feff}".contains(c);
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

/// The number of the proof's words and the rest of `skeleton`, with or without brackets around it all.
fn after_proof(skeleton: &str) -> Option<(usize, &str)> {
    SKELETONS.iter().find_map(|proof| {
        let in_brackets =
            || skeleton.strip_prefix('[')?.strip_prefix(proof).map(|rest| rest.strip_suffix(']').unwrap_or(rest));
        Some((proof.matches('w').count(), skeleton.strip_prefix(proof).or_else(in_brackets)?))
    })
}

impl<'a> Calldata<'a> {
    /// Whether the start of a text has a proof with a word in hex, and then the start of its inputs.
    pub fn starts_with_proof(head: &str) -> bool {
        let (skeleton, words) = split(head);
        after_proof(&skeleton).is_some_and(|(_, rest)| rest.starts_with('['))
            && words.iter().any(|word| is_prefixed(word))
    }

    /// A proof, and perhaps its inputs.
    pub fn parse(text: &'a [u8]) -> Result<Self, Error> {
        let (skeleton, words) = split(str::from_utf8(text).map_err(|_| malformed!("the calldata is not text"))?);
        let is_list = |rest: &str| rest.strip_prefix('[').is_some_and(|rest| rest.trim_start_matches('w') == "]");
        let Some((proof_words, rest)) = after_proof(&skeleton).filter(|(_, rest)| rest.is_empty() || is_list(rest))
        else {
            return Err(malformed!(
                "the calldata is neither [a],[[b],[b]],[c] nor 8 or 24 words, and then [inputs]; it may be truncated"
            ));
        };
        Ok(Self::new(words, proof_words, !rest.is_empty()))
    }

    /// The hex of a Groth16 call on bn254, whose selector is passed over.
    pub fn of_call(text: &'a str) -> Option<Self> {
        const SELECTOR_DIGITS: usize = 8;
        let digits = hex::digits(text.trim_matches(|c: char| c.is_whitespace() || "\"'\u{feff}".contains(c)));
        let arguments =
            digits.get(SELECTOR_DIGITS..).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_alphanumeric()))?;
        let width = 2 * WORD_BYTES;
        let words = Vec::from_iter((0..arguments.len() / width).map(|index| &arguments[index * width..][..width]));
        (arguments.len() % width == 0 && words.len() >= GROTH16_WORDS).then(|| Self::new(words, GROTH16_WORDS, true))
    }

    fn new(words: Vec<&'a str>, proof_words: usize, has_inputs: bool) -> Self {
        let is_bare_hex = words.iter().all(|word| !is_prefixed(word) && FULL_WIDTHS.contains(&word.len()));
        Self { words, proof_words, has_inputs, is_bare_hex }
    }

    /// If not, it is PLONK or fflonk.
    pub fn is_groth16(&self) -> bool {
        self.proof_words == GROTH16_WORDS
    }

    /// The curve that the length of the first words suggests.
    pub fn likely_curve(&self) -> Curve {
        let is_long = |index: &usize| {
            self.coefficient(*index, &mut Word::default()) == Err(Flaw::new(Reason::CoordinateOutOfRange))
        };
        if (0..GROTH16_WORDS).filter(is_long).count() > GROTH16_WORDS / 2 { Curve::Bls12_381 } else { Curve::Bn254 }
    }

    /// `None` if no list follows the proof.
    pub fn inputs(&self) -> Option<impl ExactSizeIterator<Item = Result<Word, Flaw>>> {
        self.has_inputs.then(|| (self.proof_words..self.words.len()).map(|index| self.scalar(index)))
    }

    /// The points of a proof in the `raw` encoding, each with the index of its first word.
    pub fn points(&self, content: Content, curve: Curve) -> Result<Vec<(Part, usize, Encoded<'static>)>, Error> {
        let parts: &[Part] = match (content, self.is_groth16()) {
            (Content::Groth16Proof, true) => &PROOF,
            (Content::PlonkProof, false) => &PLONK_PROOF,
            (Content::FflonkProof, false) => &FFLONK_PROOF,
            _ => return Err(malformed!("{} words are no {}", self.proof_words, content.name())),
        };
        let width = curve.modulus().len();
        let mut first = 0;
        let point = |&part: &Part| {
            // In G2, each coordinate has its imaginary part first.
            let order: &[usize] = if part.group == Group::G1 { &[0, 1] } else { &[1, 0, 3, 2] };
            let mut raw = vec![0; order.len() * width];
            let read = order
                .iter()
                .zip(raw.chunks_mut(width))
                .try_for_each(|(index, slot)| self.coefficient(first + index, slot));
            let point =
                Encoded { place: Place::new(part.name), encoding: Encoding::Raw, bytes: read.map(|()| raw.into()) };
            first += order.len();
            (part, first - order.len(), point)
        };
        Ok(parts.iter().map(point).collect())
    }

    pub(super) fn found<'f>(&self, content: Content, curve: Curve) -> Result<Found<'f>, Error> {
        let mut found = Found::default();
        self.points(content, curve)?.into_iter().for_each(|(part, _, point)| found.points_of(part).push(point));
        Ok(found)
    }

    pub(super) fn scalar(&self, index: usize) -> Result<Word, Flaw> {
        match self.words[index] {
            word if self.is_bare_hex => number::word(&format!("0x{word}")).map_err(Flaw::new),
            word if !is_prefixed(word)
                && word.len() == 2 * WORD_BYTES
                && self.words[..GROTH16_WORDS].iter().any(|word| is_prefixed(word)) =>
            {
                Err(Flaw::hinted(
                    Reason::BadEncoding,
                    "64 digits with no 0x, beside words in hex, could be in either radix",
                ))
            }
            word => number::word(word).map_err(Flaw::new),
        }
    }

    fn coefficient(&self, index: usize, bytes: &mut [u8]) -> Result<(), Flaw> {
        match self.words[index] {
            word if self.is_bare_hex => coefficient_in_text(&format!("0x{word}"), bytes),
            word if word.starts_with("0X") => coefficient_in_text(&word.to_ascii_lowercase(), bytes),
            word => coefficient_in_text(word, bytes),
        }
    }
}

fn is_prefixed(word: &str) -> bool {
    word.starts_with("0x") || word.starts_with("0X")
}

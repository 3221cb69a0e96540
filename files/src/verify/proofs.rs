//! Groth16, PLONK and fflonk proofs: JSON, calldata, or bytes. A key in the proof's own file is never used.

use super::{
    Demands, Document, Examination, Reader, VerifiedFile, inputs,
    node::{Node, is_base64},
    records::PassedOver,
    zkvm,
};
use anyhow::{Result, bail, ensure};
use pointgate_core::{Invalid, Reason};
use pointgate_formats::{
    hex,
    json::Value,
    number,
    snark::{
        calldata::Calldata,
        json::layouts::{Holds, LAYOUTS, Layout, Member},
    },
};
use pointgate_proofs::{
    Fault,
    request::Datum,
    schemes::{
        Held, KEY_NAME,
        snark_item::{ENCODING, INPUTS, PROOF},
    },
    snark::{Key, ProofEncoding, Protocol},
};
use std::borrow::Cow;

/// `proof` holds one. Each of the others is a member that only a proof has: three of snarkjs, and two of gnark.
const MARKS: &[&str] = &["proof", "pi_a", "Wxi", "polynomials", "Krs", "LRO"];
const PROOF_MARKS: &[&str] = MARKS.split_at(1).1;
const GNARK_MARKS: &[&str] = MARKS.split_at(4).1;

pub(super) const READER: Reader = Reader {
    kind: "proof",
    description: "a SNARK proof",
    marks: MARKS,
    members: &[&inputs::MEMBERS],
    recognises,
    verify,
};

/// As much as `check` reads. Its words take many times their bytes.
const MAX_CALLDATA_BYTES: usize = 1 << 20;

/// What a call has before its inputs.
const SELECTOR_AND_PROOF_BYTES: usize = 260;

pub(super) const KEY_IS_TRUSTED: &str = "that the key is the right one, and that its setup was honest";
pub(super) const REPLAYS: &str = "whether a proof of the same statement was seen before";

pub(super) fn is_proof(node: &Node<'_>) -> bool {
    node.has(PROOF_MARKS)
}

/// Adds what the verifier does not read of a proof, `also_read` aside. With the marks of two systems that is all of it.
pub(super) fn add_unread(proof: &Node<'_>, also_read: &[&str], passed_over: &mut PassedOver) {
    let fits = |layout: &&Layout| layout.marks.iter().any(|mark| PROOF_MARKS.contains(mark) && proof.has(&[mark]));
    let members = match Vec::from_iter(LAYOUTS.iter().filter(fits))[..] {
        [layout] => layout.members,
        _ => &[],
    };
    let keys = |members: &[Member]| Vec::from_iter(members.iter().map(|member| member.key));
    passed_over.add_members(proof, &[&keys(members), also_read].concat());
    for member in members {
        let read = match member.holds {
            Holds::Nested(inner) => keys(inner),
            Holds::Other(_) => Vec::new(),
            _ => continue,
        };
        proof.optional(member.key).iter().for_each(|object| passed_over.add_members(object, &read));
    }
}

/// Bytes and calldata have no mark of their own, so they count only when a key is given.
fn recognises(document: &Document<'_>, demands: &Demands) -> bool {
    let holds_proof = |record: &Node<'_>| {
        is_proof(record) || record.optional("proof").is_some_and(|proof| demands.has_key() || is_proof(&proof))
    };
    let is_unmarked = is_calldata(document, demands) || (demands.has_key() && document.records().is_empty());
    (is_unmarked || document.records().iter().any(holds_proof)) && !zkvm::is_sp1(document)
}

/// It starts as JSON does, and need not be any.
pub(super) fn is_calldata(document: &Document<'_>, demands: &Demands) -> bool {
    demands.has_key() && has_brackets_alone(document)
}

fn has_brackets_alone(document: &Document<'_>) -> bool {
    let text = document.contents.text().unwrap_or_default();
    text.trim_start().starts_with('[') && text.contains(',') && !text.contains(['{', '\0'])
}

/// A proof, and the encoding that its form shows.
type Written<'a> = (Option<ProofEncoding>, Result<Datum<'a>, Fault>);

/// What a verdict on an item rests on, although neither the caller nor the file said so.
#[derive(Clone, Copy)]
struct Assumed {
    keys_encoding: bool,
    no_inputs: bool,
}

struct Proofs<'a> {
    examination: Examination<'a>,
    scheme: &'static str,
    /// None if a service has it by name.
    key: Option<Held<Key>>,
    /// Of `--inputs`.
    demanded_inputs: Option<&'a [String]>,
    /// Of `--encoding`.
    demanded_encoding: Option<ProofEncoding>,
    /// For each item.
    assumed: Vec<Assumed>,
}

fn verify(document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
    let key = examination.take_key();
    let has_key = key.is_some() || examination.is_demanded(KEY_NAME.name);
    ensure!(has_key, "a SNARK proof needs its verification key; give --key FILE");
    let demanded_inputs = examination.take_inputs();
    let demanded_encoding = match examination.take(ENCODING.name) {
        Datum::Text(name) => Some(name.parse()?),
        _ => None,
    };
    // The key decides the scheme, also where only the service knows it.
    let is_groth16 = match &key {
        Some(key) => key.protocol() == Protocol::Groth16,
        None => match examination.try_scheme("groth16") {
            Ok(()) => true,
            Err(refusal) => examination.try_scheme("plonk").map(|()| false).map_err(|_| refusal)?,
        },
    };
    let scheme = if is_groth16 { "groth16" } else { "plonk" };
    let mut proofs = Proofs { examination, scheme, key, demanded_inputs, demanded_encoding, assumed: Vec::new() };
    let form = if document.records().is_empty() || has_brackets_alone(document) {
        let encoding = proofs.add("the file", in_file(document)?, None)?;
        encoding.map_or("bytes".into(), |encoding| format!("the encoding {encoding}"))
    } else {
        for record in document.records() {
            let is_bare = is_proof(record);
            ensure!(!(is_bare && record.has(&["proof"])), "{record} is a proof and holds another");
            let node = if is_bare { record.clone() } else { record.member("proof")? };
            proofs.add(&node.to_string(), in_json(&node)?, inputs::beside(record)?)?;
        }
        "JSON".into()
    };
    proofs.finish(&form)
}

fn in_file<'a>(document: &Document<'a>) -> Result<Written<'a>> {
    let bytes = document.contents.spelled();
    if has_brackets_alone(document) {
        ensure!(bytes.len() <= MAX_CALLDATA_BYTES, "the calldata is longer than {} MiB", MAX_CALLDATA_BYTES >> 20);
        Calldata::parse(&bytes)?;
        return Ok((Some(ProofEncoding::Calldata), Ok(Datum::Bytes(bytes))));
    }
    if let Cow::Borrowed(_) = bytes
        && let Some(text) = document.contents.text().filter(|text| !text.contains('\0'))
    {
        bail!(
            "it {}; write a proof in hex, binary or JSON",
            if is_base64(text) { "looks like base64" } else { "is not hex" }
        );
    }
    Ok((None, Ok(Datum::Bytes(bytes))))
}

fn in_json(node: &Node<'_>) -> Result<Written<'static>> {
    ensure!(
        !has_float(node.value),
        "{node} has a number that is not whole and below 2^64; put large numbers in quotes"
    );
    let unsupported = |hint| Err(Fault::new(Reason::Unsupported, PROOF.name).hint(hint));
    Ok(match node.value {
        Value::Object(_) if !is_proof(node) => (None, unsupported("it has the members of neither snarkjs nor gnark")),
        Value::Object(_) => {
            let encoding = if node.has(GNARK_MARKS) { ProofEncoding::Gnark } else { ProofEncoding::Snarkjs };
            (Some(encoding), Ok(Datum::Json(node.value.to_string().into())))
        }
        Value::Array(_) => {
            let text = node.value.to_string().into_bytes();
            if text.len() <= MAX_CALLDATA_BYTES && Calldata::parse(&text).is_ok() {
                (Some(ProofEncoding::Calldata), Ok(text.into()))
            } else {
                (None, unsupported("it is neither [a, b, c] nor 8 or 24 words; write it in hex"))
            }
        }
        _ => (None, node.hex(PROOF.name).map(Datum::from)),
    })
}

/// Its digits were lost when the JSON was read.
fn has_float(value: &Value) -> bool {
    match value {
        Value::Array(entries) => entries.iter().any(has_float),
        Value::Object(object) => object.iter().any(|(_, member)| has_float(member)),
        value => matches!(value, Value::Float(_)),
    }
}

impl Proofs<'_> {
    /// `stated`: the inputs beside the proof. Gives the encoding in which it is read, if that is known here.
    fn add(
        &mut self,
        location: &str,
        (evident, proof): Written<'_>,
        stated: Option<Vec<String>>,
    ) -> Result<Option<ProofEncoding>> {
        if let Some((evident, demanded)) = evident.zip(self.demanded_encoding) {
            ensure!(evident == demanded, "{location} is in the encoding {evident}, not {demanded}");
        }
        let bytes = if let Ok(Datum::Bytes(bytes)) = &proof { Some(&bytes[..]) } else { None };
        let call = self
            .key
            .as_ref()
            .zip(bytes)
            .filter(|(key, bytes)| bytes.len() >= SELECTOR_AND_PROOF_BYTES && key.takes_call(bytes));
        let known = evident.or(self.demanded_encoding).or(call.map(|_| ProofEncoding::Call));
        let encoding = known.or(self.key.as_ref().map(|key| key.usual_encoding()));
        // The verifier holds the inputs within a proof against any that are given beside it.
        let within = encoding.zip(bytes).and_then(|(encoding, bytes)| inputs_within(encoding, bytes));
        let given = self.demanded_inputs.or(stated.as_deref());
        let no_inputs = given.is_none() && within.is_none();
        let count = self.key.as_ref().map(|key| key.input_count());
        if let Some(count @ 1..) = count.filter(|_| no_inputs) {
            bail!("the key takes {count} public input{}; give --inputs FILE", if count == 1 { "" } else { "s" });
        }
        self.examination.begin(self.scheme, vec![ENCODING.with(bytes.and(encoding).map(ProofEncoding::name))])?;

        let item = proof.and_then(|proof| {
            let fault = |reason| Fault::new(reason, INPUTS.name);
            if let Some(cause) = stated.as_deref().and_then(inputs::explain_unreadable) {
                return Err(fault(Reason::Unsupported).hint(cause));
            }
            let inputs = given.unwrap_or_default();
            // To the verifier, an empty list beside inputs within the proof means that none was given.
            let is_dropped = given == Some(&[]) && within.as_ref().is_some_and(|own| !own.is_empty());
            if is_dropped || stated.as_ref().is_some_and(|stated| !inputs::are_equal(stated, inputs)) {
                return Err(fault(Reason::NotAllowed).hint("the file states others than were given"));
            }
            // Else a long list would be copied for each of many proofs.
            if let Some(count) = count.filter(|count| given.is_some() && *count != inputs.len()) {
                return Err(fault(Reason::BadCount).hint(format!("the key takes {count}, not {}", inputs.len())));
            }
            Ok(vec![PROOF.with(proof), INPUTS.with(Datum::list(inputs))])
        });
        if let Some(shown) = within.as_ref().or(stated.as_ref()).filter(|_| self.demanded_inputs.is_none()) {
            self.examination.show(location, INPUTS.with(Datum::list(shown)));
        }
        self.assumed.push(Assumed { keys_encoding: known.is_none(), no_inputs });
        self.examination.add(location, item).map(|()| encoding)
    }

    fn finish(self, form: &str) -> Result<VerifiedFile> {
        let system = match &self.key {
            Some(key) => format!("{} proof on {}", key.protocol(), key.curve()),
            None => format!("{} proof", self.scheme),
        };
        let whose = if self.demanded_inputs.is_some() { "of --inputs" } else { "that the file states" };
        let checked = format!("that each proof holds under the key, for the public inputs {whose}");
        let mut verified = self.examination.finish(
            &format!("{system}, in {form}"),
            "proof",
            &[&checked],
            &[KEY_IS_TRUSTED, REPLAYS],
        )?;
        verified.invalid.iter_mut().for_each(|entry| self.assumed[entry.index].qualify(&mut entry.value));
        Ok(verified)
    }
}

impl Assumed {
    /// Where an assumption does not fit, nothing is known about the proof.
    fn qualify(self, invalid: &mut Invalid) {
        let field = invalid.field.as_deref().unwrap_or(INPUTS.name);
        let hint = match invalid.reason {
            Reason::BadCount if self.no_inputs && field == INPUTS.name => {
                "the key takes public inputs; give --inputs".into()
            }
            Reason::BadHex | Reason::Unsupported => return,
            reason if self.keys_encoding && !field.starts_with(INPUTS.name) => {
                format!("in the key's encoding it is {reason}; name the proof's own with --encoding")
            }
            _ => return,
        };
        (invalid.reason, invalid.hint) = (Reason::Unsupported, Some(hint));
    }
}

/// The inputs that a proof in this encoding holds, if it holds any, to be shown once the verifier has accepted them.
fn inputs_within(encoding: ProofEncoding, bytes: &[u8]) -> Option<Vec<String>> {
    match encoding {
        ProofEncoding::Call => {
            let words = bytes.get(SELECTOR_AND_PROOF_BYTES..).unwrap_or_default();
            Some(words.chunks(number::WORD_BYTES).map(in_short_hex).collect())
        }
        ProofEncoding::Calldata if bytes.len() <= MAX_CALLDATA_BYTES => {
            Some(Calldata::parse(bytes).ok()?.inputs()?.map(|word| in_short_hex(&word.unwrap_or_default())).collect())
        }
        _ => None,
    }
}

fn in_short_hex(word: &[u8]) -> String {
    format!("0x{:0>1}", hex::encode(word)[2..].trim_start_matches('0'))
}

//! Groth16, PLONK and fflonk proofs: snarkjs's JSON, its calldata, or bytes.

use super::{Flags, KEY_IS_TRUSTED, KeyFile, REPLAYS, inputs, zkvm};
use crate::{
    text::counted,
    verify::{
        Arguments, Reader,
        document::Document,
        json::Node,
        judge::{Judge, Scheme, Verdicts},
        report::Findings,
    },
};
use anyhow::{Context, Result, ensure};
use pointgate_proofs::{
    Report, Verifier,
    snark::{Inputs, Proof, ProofEncoding, Protocol},
};
use serde_json::{Value, json};

pub(in crate::verify) const READER: Reader = Reader { kind: "a SNARK proof, with --key", recognises, verify };

/// A member that only a snarkjs proof has, for each protocol.
const MARKS: [&str; 3] = ["pi_a", "Wxi", "polynomials"];

struct Proofs<'a> {
    flags: &'a Flags,
    key_file: &'a KeyFile,
    /// The numbers of `--inputs`.
    given: Option<Vec<String>>,
    /// Of the proofs that are bytes.
    encoding: ProofEncoding,
}

struct Item {
    is_json: bool,
    proof: Vec<u8>,
    inputs: Vec<String>,
}

impl Scheme for Proofs<'_> {
    type Item = Item;

    fn name(&self) -> &'static str {
        if self.key_file.key.protocol() == Protocol::Groth16 { "groth16" } else { "plonk" }
    }

    fn verify(&self, verifier: Verifier, items: &[Item]) -> Result<Report> {
        let key = &self.key_file.key;
        let proofs = items.iter().map(|item| {
            let encoding = if item.is_json { ProofEncoding::Snarkjs } else { self.encoding };
            Proof::new(encoding, &item.proof, Inputs::Text(item.inputs.iter().map(String::as_str).collect()))
        });
        let verify = if key.protocol() == Protocol::Groth16 { Verifier::groth16 } else { Verifier::plonk };
        Ok(verify(&verifier, key, &Vec::from_iter(proofs))?)
    }

    fn request(&self, items: &[Item]) -> Value {
        let in_json = |item: &Item| {
            let object = serde_json::from_slice::<Value>(&item.proof).ok().filter(|_| item.is_json);
            let proof = object.unwrap_or_else(|| const_hex::encode_prefixed(&item.proof).into());
            json!({"proof": proof, "inputs": item.inputs})
        };
        let mut request = self.key_file.request(items.iter().map(in_json));
        request["encoding"] = self.encoding.name().into();
        if self.key_file.key.protocol() == Protocol::Groth16 {
            request["commitment_hash"] = self.flags.commitment_hash.name().into();
        }
        request
    }
}

fn is_snarkjs_proof(node: &Node<'_>) -> bool {
    MARKS.iter().any(|mark| node.optional(mark).is_some())
}

/// Bytes and calldata have no mark of their own, so they count only when a key is given.
fn recognises(document: &Document, arguments: &Arguments) -> bool {
    let has_key = arguments.snarks.key.is_some();
    let Some(records) = objects(document) else {
        return has_key && (is_calldata(document) || document.explain_unreadable().is_ok());
    };
    let wraps_proof =
        |record: &Node<'_>| record.optional("proof").is_some_and(|proof| has_key || is_snarkjs_proof(&proof));
    records.iter().any(|record| is_snarkjs_proof(record) || wraps_proof(record)) && !zkvm::is_sp1(document)
}

/// The records, if the file is JSON with objects in it.
fn objects(document: &Document) -> Option<Vec<Node<'_>>> {
    document.records().ok().filter(|records| records.iter().any(|record| record.value.object().is_some()))
}

fn is_calldata(document: &Document) -> bool {
    document.contents.text().is_some_and(|text| text.trim_start().starts_with('[') && !text.contains('{'))
}

fn verify(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let flags = &arguments.snarks;
    let key_file = flags.key_file()?;
    let given = flags.inputs.as_deref().map(inputs::read).transpose()?;
    let scheme = Proofs { flags, key_file, given, encoding: flags.encoding.unwrap_or(key_file.key.usual_encoding()) };
    match objects(document) {
        Some(records) => scheme.in_json(&records, judge),
        None => scheme.in_bytes(document, judge),
    }
}

impl Proofs<'_> {
    fn in_json(&self, records: &[Node<'_>], judge: &Judge) -> Result<Findings> {
        let mut located = Vec::new();
        let mut has_other_inputs = false;
        for record in records {
            let wrapped = record.optional("proof");
            ensure!(wrapped.is_none() || !is_snarkjs_proof(record), "{} is a proof and holds another", record.path);
            let proof = wrapped.unwrap_or_else(|| record.clone());
            let own = inputs::beside(record)?;
            has_other_inputs |= own.is_some() && self.given.is_some() && own != self.given;
            let inputs = self.inputs_or(own)?;
            let is_json = proof.value.object().is_some();
            let bytes = if is_json { Ok(proof.value.to_string().into_bytes()) } else { proof.hex("proof") };
            located.push((proof.path, bytes.map(|proof| Item { is_json, proof, inputs })));
        }
        let mut findings = self.findings("JSON", judge.verify(self, located)?);
        if has_other_inputs {
            findings.not_checked.push("the inputs in the proof's file, which differ from those of --inputs".into());
        }
        Ok(findings)
    }

    fn in_bytes(mut self, document: &Document, judge: &Judge) -> Result<Findings> {
        let key = &self.key_file.key;
        let proof = document.contents.spelled().into_owned();
        if is_calldata(document) {
            self.encoding = ProofEncoding::Calldata;
        } else if self.flags.encoding.is_none() && key.takes_call(&proof) {
            self.encoding = ProofEncoding::Call;
        }
        let holds_inputs = matches!(self.encoding, ProofEncoding::Calldata | ProofEncoding::Call);
        let item = Item { is_json: false, proof, inputs: self.inputs_or(holds_inputs.then(Vec::new))? };
        let verdicts = judge.verify(&self, vec![("the file".into(), Ok(item))])?;
        // Where the encoding was assumed and does not fit, nothing is known about the proof.
        let fits = verdicts.invalid.iter().all(|entry| entry.field.as_deref() != Some("proof"));
        ensure!(
            fits || self.flags.encoding.is_some(),
            "it is no {} proof on {} in the encoding {}; name another with --encoding",
            key.protocol(),
            key.curve(),
            self.encoding
        );
        Ok(self.findings(&format!("the encoding {}", self.encoding), verdicts))
    }

    /// What the caller gave comes before what the prover wrote.
    fn inputs_or(&self, own: Option<Vec<String>>) -> Result<Vec<String>> {
        let count = self.key_file.key.input_count();
        let inputs = self.given.clone().or(own).or((count == 0).then(Vec::new));
        inputs.with_context(|| format!("the key takes {}; give --inputs FILE", counted(count as u64, "public input")))
    }

    fn findings(&self, form: &str, verdicts: Verdicts) -> Findings {
        let key = &self.key_file.key;
        let whose = if self.given.is_some() { "of --inputs" } else { "that the file states" };
        Findings {
            layout: format!("{} proof on {}, in {form}", key.protocol(), key.curve()),
            noun: "proof",
            checked: vec![format!("that each proof holds under the key, for the public inputs {whose}")],
            not_checked: vec![KEY_IS_TRUSTED.into(), REPLAYS.into()],
            verdicts,
        }
    }
}

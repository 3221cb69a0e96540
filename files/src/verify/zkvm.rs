//! SP1's and RISC Zero's proofs: as their SDKs save them, or as the arguments of their contracts in JSON.

use super::{
    Document, Examination, Reader, VerifiedFile,
    node::Node,
    proofs::{KEY_IS_TRUSTED, REPLAYS},
};
use anyhow::{Context, Result, bail, ensure};
use pointgate_core::Reason;
use pointgate_formats::{
    hex,
    json::Path,
    zkvm::{
        risc0::Receipt,
        sp1::{SavedProof, is_saved_proof},
    },
};
use pointgate_proofs::{
    Fault,
    request::{Datum, Field, Member},
    schemes::{KEY_NAME, risc0, snark_key::KEY, sp1},
    snark::Sp1Proof,
};

pub(super) const SP1_READER: Reader = Reader {
    kind: SP1.scheme,
    description: "an SP1 proof",
    marks: SP1.outputs[0].names,
    members: &[SP1.proof.names],
    recognises: |document, _| is_sp1(document),
    verify: |document, examination| SP1.verify(document, examination),
};
pub(super) const RISC0_READER: Reader = Reader {
    kind: RISC0.scheme,
    description: "a RISC Zero receipt",
    marks: &["seal", "journal"],
    members: &[&["inner", "metadata"]],
    recognises: |document, _| document.has_member(RISC0_READER.marks),
    verify: |document, examination| RISC0.verify(document, examination),
};

/// A field of the scheme, and the names that files give it.
struct Part {
    field: Field,
    names: &'static [&'static str],
}

struct Zkvm {
    scheme: &'static str,
    layout: &'static str,
    proof: Part,
    /// Its field's name is also that of the caller's demand.
    program: Part,
    /// A file needs at least one of them.
    outputs: &'static [Part],
}

const SP1: Zkvm = Zkvm {
    scheme: "sp1",
    layout: "SP1 proof",
    proof: Part { field: sp1::PROOF, names: &["proof"] },
    program: Part { field: sp1::PROGRAM_KEY, names: &["program_key", "vkey", "program_vkey", "programVKey"] },
    outputs: &[Part { field: sp1::PUBLIC_VALUES, names: &["public_values", "publicValues"] }],
};
const RISC0: Zkvm = Zkvm {
    scheme: "risc0",
    layout: "RISC Zero receipt",
    proof: Part { field: risc0::SEAL, names: &["seal"] },
    program: Part { field: risc0::IMAGE_ID, names: &["image_id", "imageId"] },
    outputs: &[
        Part { field: risc0::JOURNAL, names: &["journal"] },
        Part { field: risc0::JOURNAL_DIGEST, names: &["journal_digest", "journalDigest"] },
    ],
};

/// One proof, with what its file says of it.
struct Claim {
    proof: Vec<u8>,
    program: Option<Vec<u8>>,
    /// The output itself comes before its digest.
    outputs: Vec<Member<'static>>,
    /// Whether the rest of the file agrees, if the proof is of this program.
    is_consistent: ProgramTest,
}

type ProgramTest = Box<dyn Fn(&[u8]) -> bool>;

pub(super) fn is_sp1(document: &Document<'_>) -> bool {
    document.has_member(SP1_READER.marks)
        || (document.records().is_empty() && is_saved_proof(&document.contents.spelled()))
}

impl Zkvm {
    fn verify(&self, document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
        let name = self.program.field.name;
        let flag = format!("--{}", name.replace('_', "-"));
        let has_key = examination.is_demanded(KEY.name) || examination.is_demanded(KEY_NAME.name);
        let demanded = examination.take(name);
        examination.take_key();
        examination.begin(self.scheme, Vec::new())?;
        let mut add = |location: &str, claim: Result<Claim, Fault>| {
            let Datum::Bytes(program) = demanded else {
                let stated = claim.ok().and_then(|claim| claim.program).filter(|stated| stated.len() == 32);
                let stated = stated.map(|stated| format!("; the file states {}", hex::encode(stated)));
                bail!(
                    "a prover can prove any program, so name the one you want with {flag}{}",
                    stated.unwrap_or_default()
                )
            };
            let item = claim.and_then(|claim| {
                if claim.program.is_some_and(|stated| stated != **program) {
                    return Err(
                        Fault::new(Reason::NotAllowed, name).hint(format!("it is for another program than {flag}"))
                    );
                }
                if !(claim.is_consistent)(program) {
                    return Err(Fault::of_whole(Reason::HashMismatch)
                        .hint("its own claim is not this program's success with this output"));
                }
                examination.show(location, claim.outputs[0].clone());
                Ok([vec![self.proof.field.with(claim.proof), self.program.field.with(&program[..])], claim.outputs]
                    .concat())
            });
            examination.add(location, item)
        };
        if document.records().is_empty() {
            add("the file", Ok(saved(&document.contents.spelled())?))?;
        }
        for record in document.records() {
            let is_receipt = self.scheme == RISC0.scheme && Receipt::is_one(record.value);
            add(&record.to_string(), if is_receipt { Ok(receipt(record)?) } else { self.arguments(record)? })?;
        }
        let checked = format!("that the program of {flag} ended successfully with the output that the file states");
        let not_checked = Vec::from_iter(has_key.then_some(KEY_IS_TRUSTED).into_iter().chain([REPLAYS]));
        examination.finish(self.layout, "proof", &[&checked], &not_checked)
    }

    fn arguments(&self, record: &Node<'_>) -> Result<Result<Claim, Fault>> {
        let read = |part: &Part| Ok(record.one_of(part.names)?.map(|node| node.hex(part.field.name)));
        let proof = record.required(self.proof.names)?.hex(self.proof.field.name);
        let program: Result<_> = read(&self.program);
        let mut outputs = Vec::new();
        for part in self.outputs {
            outputs.extend(read(part)?.map(|bytes| bytes.map(|bytes| part.field.with(bytes))));
        }
        ensure!(!outputs.is_empty(), "{record} has no member {}", self.outputs[0].names[0]);
        let (program, outputs) = (program?.transpose(), outputs.into_iter().collect::<Result<_, _>>());
        Ok(proof.and_then(|proof| {
            Ok(Claim { proof, program: program?, outputs: outputs?, is_consistent: Box::new(|_| true) })
        }))
    }
}

fn saved(bytes: &[u8]) -> Result<Claim> {
    let SavedProof { proof, program_key, public_values, digest } = SavedProof::read(bytes)?;
    let is_consistent = Sp1Proof::is_digest_of(&digest, public_values);
    Ok(Claim {
        proof,
        program: Some(program_key.into()),
        outputs: vec![sp1::PUBLIC_VALUES.with(public_values.to_vec())],
        is_consistent: Box::new(move |_| is_consistent),
    })
}

fn receipt(record: &Node<'_>) -> Result<Claim> {
    let beside = [RISC0.proof.names, RISC0.program.names, RISC0.outputs[1].names].concat();
    ensure!(!record.has(&beside), "{record} is a receipt, and has a contract's arguments too");
    let receipt = Receipt::read(record.value, &Path::Top).with_context(|| format!("in the receipt {record}"))?;
    Ok(Claim {
        proof: receipt.seal.clone(),
        program: receipt.image_id.map(Vec::from),
        outputs: vec![risc0::JOURNAL.with(receipt.journal.clone())],
        is_consistent: Box::new(move |program| {
            program.try_into().is_ok_and(|program| receipt.claims_success_of(program))
        }),
    })
}

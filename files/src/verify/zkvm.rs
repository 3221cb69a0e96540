//! SP1's and RISC Zero's proofs, in the JSON that their contracts' tests use.

use super::{
    Document, Examination, Reader, VerifiedFile,
    proofs::{KEY_IS_TRUSTED, REPLAYS},
};
use anyhow::{Result, bail};
use pointgate_core::Reason;
use pointgate_formats::hex;
use pointgate_proofs::{
    Fault,
    request::{Datum, Field},
    schemes::{risc0, sp1},
};

pub(super) const SP1_READER: Reader = Reader {
    kind: SP1.scheme,
    description: "an SP1 proof",
    marks: SP1.output.names,
    members: &[SP1.proof.names],
    recognises: |document, _| is_sp1(document),
    verify: |document, examination| SP1.verify(document, examination),
};
pub(super) const RISC0_READER: Reader = Reader {
    kind: RISC0.scheme,
    description: "a RISC Zero receipt",
    marks: RISC0.proof.names,
    members: &[RISC0.output.names],
    recognises: |document, _| document.has_member(RISC0.proof.names),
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
    output: Part,
}

const SP1: Zkvm = Zkvm {
    scheme: "sp1",
    layout: "SP1 proof",
    proof: Part { field: sp1::PROOF, names: &["proof"] },
    program: Part { field: sp1::PROGRAM_KEY, names: &["program_key", "vkey", "program_vkey", "programVKey"] },
    output: Part { field: sp1::PUBLIC_VALUES, names: &["public_values", "publicValues"] },
};
const RISC0: Zkvm = Zkvm {
    scheme: "risc0",
    layout: "RISC Zero receipt",
    proof: Part { field: risc0::SEAL, names: &["seal"] },
    program: Part { field: risc0::IMAGE_ID, names: &["image_id", "imageId"] },
    output: Part { field: risc0::JOURNAL, names: &["journal"] },
};

pub(super) fn is_sp1(document: &Document<'_>) -> bool {
    document.has_member(SP1.output.names)
}

impl Zkvm {
    fn verify(&self, document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
        let name = self.program.field.name;
        let flag = format!("--{}", name.replace('_', "-"));
        let demanded = examination.take(name);
        examination.take_key();
        examination.begin(self.scheme, Vec::new())?;
        for record in document.records() {
            let stated = record.one_of(self.program.names)?.map(|program| program.hex(name));
            let Datum::Bytes(program) = demanded else {
                let stated = stated.and_then(Result::ok).filter(|stated| stated.len() == 32);
                let stated = stated.map(|stated| format!("; the file states {}", hex::encode(stated)));
                bail!(
                    "a prover can prove any program, so name the one you want with {flag}{}",
                    stated.unwrap_or_default()
                )
            };
            let [proof, output] = [&self.proof, &self.output]
                .map(|part| record.required(part.names).map(|node| Ok(part.field.with(node.hex(part.field.name)?))));
            let (proof, output) = (proof?, output?);
            output.iter().for_each(|output| examination.show(record, output.clone()));
            let item = stated.transpose().and_then(|stated| match stated {
                Some(stated) if stated != **program => {
                    Err(Fault::new(Reason::NotAllowed, name).hint(format!("it is for another program than {flag}")))
                }
                _ => [proof, Ok(self.program.field.with(&program[..])), output].into_iter().collect(),
            });
            examination.add(record, item)?;
        }
        let checked = format!("that the program of {flag} ended successfully with the output that the file states");
        examination.finish(self.layout, "proof", &[&checked], &[KEY_IS_TRUSTED, REPLAYS])
    }
}

//! SP1's and RISC Zero's proofs, in the JSON that their contracts' tests use.

use super::{KEY_IS_TRUSTED, KeyFile, REPLAYS};
use crate::verify::{
    Arguments, Reader,
    document::Document,
    json::Node,
    judge::{Judge, Located, Scheme},
    report::Findings,
};
use anyhow::{Context, Result, bail, ensure};
use const_hex::encode_prefixed;
use pointgate_proofs::{
    Report, Verifier,
    snark::{Risc0Receipt, Sp1Proof},
};
use serde_json::Value;

pub(in crate::verify) const SP1_READER: Reader =
    Reader { kind: "an SP1 proof", recognises: |document, _| is_sp1(document), verify: sp1 };
pub(in crate::verify) const RISC0_READER: Reader =
    Reader { kind: "a RISC Zero receipt", recognises: |document, _| document.has_member(&["seal"]), verify: risc0 };

/// The names of the proof, the program and its output. The first of each is the REST field.
type Members = [&'static [&'static str]; 3];

const SP1_MEMBERS: Members =
    [&["proof"], &["program_key", "vkey", "program_vkey", "programVKey"], &["public_values", "publicValues"]];
const RISC0_MEMBERS: Members = [&["seal"], &["image_id", "imageId"], &["journal"]];

/// The proof, the program and its output.
type Item = [Vec<u8>; 3];

struct Zkvm<'a> {
    key_file: &'a KeyFile,
    release: Release,
}

enum Release {
    Sp1 { vk_root: Option<[u8; 32]> },
    Risc0 { control_root: [u8; 32], control_id: [u8; 32] },
}

impl Scheme for Zkvm<'_> {
    type Item = Item;

    fn name(&self) -> &'static str {
        if let Release::Sp1 { .. } = self.release { "sp1" } else { "risc0" }
    }

    fn verify(&self, verifier: Verifier, items: &[Item]) -> Result<Report> {
        let key = &self.key_file.key;
        Ok(match &self.release {
            Release::Sp1 { vk_root } => {
                let proofs = items.iter().map(|[proof, program, output]| Sp1Proof::new(proof, program, output));
                verifier.sp1(key, vk_root.as_ref().map(|root| &root[..]), &Vec::from_iter(proofs))?
            }
            Release::Risc0 { control_root, control_id } => {
                let receipts = items.iter().map(|[seal, image, journal]| Risc0Receipt::new(seal, image, journal));
                verifier.risc0(key, control_root, control_id, &Vec::from_iter(receipts))?
            }
        })
    }

    fn request(&self, items: &[Item]) -> Value {
        let fields = self.members().map(|names| names[0]);
        let in_json = |item: &Item| Value::from_iter(fields.into_iter().zip(item.iter().map(encode_prefixed)));
        let mut request = self.key_file.request(items.iter().map(in_json));
        match self.release {
            Release::Sp1 { vk_root } => request["vk_root"] = vk_root.map(encode_prefixed).into(),
            Release::Risc0 { control_root, control_id } => {
                request["control_root"] = encode_prefixed(control_root).into();
                request["bn254_control_id"] = encode_prefixed(control_id).into();
            }
        }
        request
    }
}

impl Zkvm<'_> {
    fn members(&self) -> Members {
        if let Release::Sp1 { .. } = self.release { SP1_MEMBERS } else { RISC0_MEMBERS }
    }

    fn item(&self, record: &Node<'_>) -> Result<Located<Item>> {
        let [proof, program, output] = self.members().map(|names| {
            let mut found = names.iter().filter_map(|name| record.optional(name));
            match (found.next(), found.next()) {
                (Some(member), None) => Ok(member.hex(names[0])),
                (Some(one), Some(other)) => bail!("both {} and {} could be the {}", one.path, other.path, names[0]),
                (None, _) => bail!("{} has no member {}", record.path, names[0]),
            }
        });
        let [proof, program, output] = [proof?, program?, output?];
        Ok((record.path.clone(), proof.and_then(|proof| Ok([proof, program?, output?]))))
    }

    fn findings(&self, layout: &str, document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
        ensure!(arguments.snarks.inputs.is_none(), "its inputs follow from its program and output; leave out --inputs");
        let located = document.records()?.iter().map(|record| self.item(record)).collect::<Result<_>>()?;
        let program = format!("that the file's {} is the program that you want", self.members()[1][0]);
        Ok(Findings {
            layout: layout.into(),
            noun: "proof",
            checked: vec!["that each program ended successfully with the output that the file states".into()],
            not_checked: vec![program, KEY_IS_TRUSTED.into(), REPLAYS.into()],
            verdicts: judge.verify(self, located)?,
        })
    }
}

pub(super) fn is_sp1(document: &Document) -> bool {
    document.has_member(SP1_MEMBERS[2])
}

fn sp1(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let flags = &arguments.snarks;
    let scheme = Zkvm { key_file: flags.key_file()?, release: Release::Sp1 { vk_root: flags.vk_root } };
    scheme.findings("SP1 Groth16 proof", document, arguments, judge)
}

fn risc0(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let flags = &arguments.snarks;
    let key_file = flags.key_file()?;
    let constants = flags.control_root.zip(flags.bn254_control_id);
    let (control_root, control_id) =
        constants.context("give --control-root and --bn254-control-id, from the release's ControlID.sol")?;
    let scheme = Zkvm { key_file, release: Release::Risc0 { control_root, control_id } };
    scheme.findings("RISC Zero Groth16 receipt", document, arguments, judge)
}

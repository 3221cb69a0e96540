//! RISC Zero's hashes of structures, and its `Receipt` as serde writes it in JSON.

use crate::json::{Path, Value};
use crate::{Error, malformed, quoted};
use sha2::{Digest as _, Sha256};

/// A SHA-256 hash.
pub type Digest = [u8; 32];

/// The digest of what is absent or empty.
pub const NO_DIGEST: Digest = [0; 32];

/// RISC Zero's hash of a structure.
pub fn tagged(tag: &str, digests: &[Digest], data: &[u8]) -> Digest {
    let hash = Sha256::new().chain_update(Sha256::digest(tag)).chain_update(digests.as_flattened()).chain_update(data);
    hash.chain_update((digests.len() as u16).to_le_bytes()).finalize().into()
}

/// The claim that a program halted with exit code 0, wrote this journal, and rests on no assumption.
pub fn claim_of_success(image_id: Digest, journal_digest: Digest) -> Digest {
    halted([NO_DIGEST, image_id, state(NO_DIGEST, 0), output(journal_digest, NO_DIGEST)])
}

/// Of the input, the first and last state, and the output.
fn halted(parts: [Digest; 4]) -> Digest {
    tagged("risc0.ReceiptClaim", &parts, &[0; 8])
}

fn state(merkle_root: Digest, pc: u32) -> Digest {
    tagged("risc0.SystemState", &[merkle_root], &pc.to_le_bytes())
}

fn output(journal: Digest, assumptions: Digest) -> Digest {
    tagged("risc0.Output", &[journal, assumptions], &[])
}

/// A Groth16 receipt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// As the contract takes it, from the selector on.
    pub seal: Vec<u8>,
    /// The program that the prover names. A pruned claim names none.
    pub image_id: Option<Digest>,
    /// The program's output.
    pub journal: Vec<u8>,
    /// The digest of the claim that the file states. `None` if it is plainly no [`claim_of_success`].
    claim: Option<Digest>,
}

impl Receipt {
    /// Whether the value has a receipt's two main members.
    pub fn is_one(value: &Value) -> bool {
        value.object().is_some_and(|object| object.has("inner") && object.has("journal"))
    }

    /// Reads the receipt at `path`.
    pub fn read(value: &Value, path: &Path<'_>) -> Result<Self, Error> {
        let receipt = Node { value, path: path.to_string() };
        let (kind, inner) = receipt.member("inner")?.variant()?;
        if kind != "Groth16" {
            return Err(malformed!("{receipt} is a receipt of the kind {}; only Groth16 is verified", quoted(kind)));
        }
        let parameters = inner.member("verifier_parameters")?.digest()?;
        if receipt.member("metadata")?.member("verifier_parameters")?.digest()? != parameters {
            return Err(malformed!("{receipt} has two values for verifier_parameters"));
        }
        let mut image_id = None;
        let claim = inner.member("claim")?.digest_or(|claim| {
            let first_state = *image_id.insert(claim.member("pre")?.state()?);
            let (exit, code) = claim.member("exit_code")?.variant()?;
            let input = claim.member("input")?.digest_or(|input| Ok(input.is_empty().then_some(NO_DIGEST)))?;
            let (last_state, output) = (claim.member("post")?.state()?, claim.member("output")?.output()?);
            let is_success = exit == "Halted" && *code.value == Value::Count(0);
            let rest = input.zip(output).filter(|_| is_success);
            Ok(rest.map(|(input, output)| halted([input, first_state, last_state, output])))
        })?;
        let seal = [&parameters[..4], &inner.member("seal")?.numbers()?].concat();
        Ok(Self { seal, image_id, journal: receipt.member("journal")?.member("bytes")?.numbers()?, claim })
    }

    /// Whether the file's own claim is that this program succeeded with the file's journal.
    pub fn claims_success_of(&self, image_id: Digest) -> bool {
        self.claim == Some(claim_of_success(image_id, Sha256::digest(&self.journal).into()))
    }
}

/// A value, and its path.
struct Node<'a> {
    value: &'a Value,
    path: String,
}

impl std::fmt::Display for Node<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.path)
    }
}

impl<'a> Node<'a> {
    fn member(&self, key: &str) -> Result<Self, Error> {
        let value = self.value.object().and_then(|object| object.get_exact(key));
        Ok(Self { value: value.ok_or_else(|| malformed!("{self}.{key} is missing"))?, path: format!("{self}.{key}") })
    }

    /// The name and the content of an enum's variant. One without content is a string.
    fn variant(&self) -> Result<(&'a str, Self), Error> {
        let members = self.value.object().map(|object| Vec::from_iter(object.iter().take(2)));
        let (name, value) = match (self.value.text(), members.as_deref()) {
            (Some(name), _) => (name, &Value::Null),
            (_, Some(&[member])) => member,
            _ => return Err(malformed!("{self} must have exactly one member")),
        };
        let is_plain = name.len() < 16 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        Ok((name, Self { value, path: format!("{self}.{}", if is_plain { name } else { "*" }) }))
    }

    fn is_empty(&self) -> bool {
        *self.value == Value::Null || self.value.array().is_some_and(<[_]>::is_empty)
    }

    fn number<T: TryFrom<u64>>(value: &Value) -> Option<T> {
        if let Value::Count(count) = *value { count.try_into().ok() } else { None }
    }

    fn numbers<T: TryFrom<u64>>(&self) -> Result<Vec<T>, Error> {
        let numbers = self.value.array().and_then(|elements| elements.iter().map(Self::number).collect());
        numbers.ok_or_else(|| malformed!("{self} is no list of numbers of {} bits", 8 * size_of::<T>()))
    }

    /// Eight numbers, each for four little-endian bytes.
    fn digest(&self) -> Result<Digest, Error> {
        let bytes = Vec::from_iter(self.numbers()?.into_iter().flat_map(u32::to_le_bytes));
        bytes.try_into().map_err(|_| malformed!("{self} must have 8 numbers"))
    }

    /// The digest of a structure: as stated if it is pruned, and else what `of_value` makes of it.
    fn digest_or<T: From<Digest>>(&self, of_value: impl FnOnce(Self) -> Result<T, Error>) -> Result<T, Error> {
        match self.variant()? {
            ("Pruned", digest) => digest.digest().map(T::from),
            ("Value", value) => of_value(value),
            _ => Err(malformed!("{self} is neither Value nor Pruned")),
        }
    }

    fn state(&self) -> Result<Digest, Error> {
        self.digest_or(|value| {
            let pc = Self::number(value.member("pc")?.value);
            let pc = pc.ok_or_else(|| malformed!("{value}.pc is no number of 32 bits"))?;
            Ok(state(value.member("merkle_root")?.digest()?, pc))
        })
    }

    /// `None` if there is no output, or if it has assumptions.
    fn output(&self) -> Result<Option<Digest>, Error> {
        self.digest_or(|value| {
            if value.is_empty() {
                return Ok(None);
            }
            let journal = value.member("journal")?.digest_or(|bytes| Ok(Sha256::digest(bytes.numbers::<u8>()?).0))?;
            let assumptions =
                value.member("assumptions")?.digest_or(|list| Ok(list.is_empty().then_some(NO_DIGEST)))?;
            Ok(assumptions.map(|assumptions| output(journal, assumptions)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{hex, json};

    const ZERO: &str = "[0,0,0,0,0,0,0,0]";
    const PARAMETERS: &str = "[67305985,0,0,0,0,0,0,9]";
    /// The image id 0x0101…01, as a pruned state.
    const IMAGE: &str = r#"{"Pruned":[16843009,16843009,16843009,16843009,16843009,16843009,16843009,16843009]}"#;
    const JOURNAL: &str = "[111,117,116,112,117,116]";
    /// The claim that this image halted with the journal "output", worked out from the definition.
    const CLAIM: &str = "e6c1a4cbb949a17f19a0d6da0fab1497184983c597bcf2d96a5352fdd1e4199e";

    fn claim() -> String {
        format!(
            r#"{{"Value":{{"pre":{IMAGE},"post":{{"Value":{{"pc":0,"merkle_root":{ZERO}}}}},"exit_code":{{"Halted":0}},
            "input":{{"Value":null}},"output":{{"Value":{{"journal":{{"Value":{JOURNAL}}},"assumptions":{{"Value":[]}}}}}}}}}}"#
        )
    }

    fn receipt(claim: &str) -> String {
        format!(
            r#"{{"inner":{{"Groth16":{{"seal":[7,255],"claim":{claim},"verifier_parameters":{PARAMETERS}}}}},
            "journal":{{"bytes":{JOURNAL}}},"metadata":{{"verifier_parameters":{PARAMETERS}}}}}"#
        )
    }

    fn read(text: &str) -> Result<Receipt, Error> {
        Receipt::read(&json::parse(text.as_bytes()).unwrap(), &Path::Top)
    }

    #[test]
    fn a_receipt_gives_the_contracts_arguments_whether_its_claim_is_pruned_or_not() {
        let digest: Digest = hex::decode(CLAIM).unwrap().try_into().unwrap();
        let words = Vec::from_iter(digest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        for (claim, image_id) in [(claim(), Some([1; 32])), (format!(r#"{{"Pruned":{words:?}}}"#), None)] {
            let receipt = read(&receipt(&claim)).unwrap();
            let expected =
                Receipt { seal: vec![1, 2, 3, 4, 7, 255], image_id, journal: b"output".into(), claim: Some(digest) };
            assert_eq!(receipt, expected);
            assert!(receipt.claims_success_of([1; 32]) && !receipt.claims_success_of([2; 32]));
        }
    }

    #[test]
    fn every_part_of_the_stated_claim_counts() {
        for (old, new) in [
            (r#"{"Halted":0}"#, r#"{"Halted":1}"#),
            (r#"{"Halted":0}"#, r#"{"Paused":0}"#),
            (r#"{"Halted":0}"#, r#""SystemSplit""#),
            (r#""pc":0"#, r#""pc":4"#),
            (r#"{"Value":null}"#, IMAGE),
            (r#"{"Value":[]}"#, r#"{"Value":[{}]}"#),
            ("[111,", "[112,"),
        ] {
            assert!(!read(&receipt(&claim().replace(old, new))).unwrap().claims_success_of([1; 32]), "{new}");
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        for (old, new, cause) in [
            ("Groth16", "Succinct", r#"of the kind "Succinct""#),
            ("[7,255]", "[7,256]", "$.inner.Groth16.seal is no list of numbers of 8 bits"),
            (",9]", ",8]", "two values"),
            (",0,9]", ",9]", "must have 8 numbers"),
            (r#""bytes""#, r#""Bytes""#, "$.journal.bytes is missing"),
            ("Pruned", "Cut", "neither Value nor Pruned"),
        ] {
            let refusal = read(&receipt(&claim()).replacen(old, new, 1)).unwrap_err().0;
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

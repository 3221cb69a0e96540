//! What SP1's `proof.save()` writes: bincode 1, in which integers are little-endian and a list follows its length.

use crate::{Error, hex, malformed, number::read_words};

type Word = [u8; 32];

const PLONK: u32 = 2;
const GROTH16: u32 = 3;
/// The most decimal digits of a scalar.
const MAX_DIGITS: usize = 77;
/// The selectors of releases 2.0 and 3.0, whose files also hold the program's input. Only the key can tell: a file
/// could be made to fit both layouts, with other public values in each.
const SAVED_WITH_STDIN: [u32; 4] = [0x6a29_06ac, 0x4aca_240a, 0x0906_9090, 0x54bd_cae3];

/// A saved Groth16 or PLONK proof. Its second copy of the proof, in gnark's form, is passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedProof<'a> {
    /// As the contract takes it, from the selector on.
    pub proof: Vec<u8>,
    /// The program that the prover names.
    pub program_key: Word,
    /// What the program committed to.
    pub public_values: &'a [u8],
    /// The hash of the public values, as the prover states it.
    pub digest: Word,
}

/// Whether the bytes start as a saved Groth16 or PLONK proof does: with its kind, and a number in decimal.
pub fn is_saved_proof(bytes: &[u8]) -> bool {
    let mut rest = Rest(bytes);
    matches!(rest.array().map(u32::from_le_bytes), Ok(PLONK | GROTH16)) && rest.word().is_ok()
}

impl<'a> SavedProof<'a> {
    /// Reads a whole file.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = Rest(bytes);
        if !matches!(u32::from_le_bytes(rest.array()?), PLONK | GROTH16) {
            return Err(malformed!("this saved SP1 proof is neither a Groth16 nor a PLONK proof"));
        }
        let (program_key, digest) = (rest.word()?, rest.word()?);
        // From release 6.0 on, three more inputs follow, which the proof repeats at its start.
        let has_header = Rest(rest.0).word().is_ok();
        let header = if has_header { [rest.word()?, rest.word()?, rest.word()?].concat() } else { Vec::new() };

        let encoded = str::from_utf8(rest.list()?).ok().and_then(hex::decode);
        let encoded = encoded.ok_or_else(|| malformed!("encoded_proof of this saved SP1 proof is not hex"))?;
        if encoded.is_empty() {
            return Err(malformed!("this is a mock proof of SP1, which proves nothing"));
        }
        if !encoded.starts_with(&header) {
            return Err(malformed!("this saved SP1 proof has two values for its exit code, vk root or nonce"));
        }
        let _raw_proof = rest.list()?;
        let [a, b, c, d, ..]: Word = rest.array()?;
        let selector = [a, b, c, d];
        if SAVED_WITH_STDIN.contains(&u32::from_be_bytes(selector)) {
            rest.skip_stdin()?;
        }
        let public_values = rest.list()?;
        let _version = rest.list()?;
        rest.skip_attestation()?;
        Ok(Self { proof: [&selector[..], &encoded].concat(), program_key, public_values, digest })
    }
}

/// The bytes that are still unread.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, length: u64) -> Result<&'a [u8], Error> {
        let taken = usize::try_from(length).ok().and_then(|length| self.0.split_off(..length));
        taken.ok_or_else(|| malformed!("this saved SP1 proof ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        Ok(self.take(N as u64)?.try_into().expect("N bytes"))
    }

    fn count(&mut self) -> Result<u64, Error> {
        self.array().map(u64::from_le_bytes)
    }

    fn list(&mut self) -> Result<&'a [u8], Error> {
        let length = self.count()?;
        self.take(length)
    }

    /// A number in decimal.
    fn word(&mut self) -> Result<Word, Error> {
        let digits = str::from_utf8(self.list()?).ok().filter(|digits| (1..=MAX_DIGITS).contains(&digits.len()));
        let mut words = [0; 4];
        if !digits.is_some_and(|digits| read_words::<10>(digits, &mut words)) {
            return Err(malformed!("an input of this saved SP1 proof is no decimal number"));
        }
        words.reverse();
        Ok(words.map(u64::to_be_bytes).as_flattened().try_into().expect("four words"))
    }

    /// Its buffers, its position in them, and the STARK proofs that the program took.
    fn skip_stdin(&mut self) -> Result<(), Error> {
        for _ in 0..self.count()? {
            self.list()?;
        }
        match [self.count()?, self.count()?] {
            [_, 0] => Ok(()),
            _ => Err(malformed!("the input in this saved SP1 proof holds STARK proofs, which are not read")),
        }
    }

    /// The file's end: from SDK 4.2 on, an optional attestation of a trusted execution environment.
    fn skip_attestation(&mut self) -> Result<(), Error> {
        let has_flag = match self.0.split_off_first() {
            None | Some(0) => true,
            Some(1) => self.list().is_ok(),
            Some(_) => false,
        };
        if has_flag && self.0.is_empty() { Ok(()) } else { Err(malformed!("bytes follow this saved SP1 proof")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(bytes: impl AsRef<[u8]>) -> Vec<u8> {
        [&(bytes.as_ref().len() as u64).to_le_bytes(), bytes.as_ref()].concat()
    }

    fn file(inputs: &[&str], encoded: &str, selector: u32, stdin: &[u8], end: &[u8]) -> Vec<u8> {
        let mut file = GROTH16.to_le_bytes().to_vec();
        file.extend(inputs.iter().chain(&[encoded, "ffff"]).flat_map(list));
        file.extend([&selector.to_be_bytes()[..], &[9; 28], stdin, &list("output"), &list("v5.0.0"), end].concat());
        file
    }

    fn refusal(file: &[u8]) -> String {
        SavedProof::read(file).unwrap_err().0
    }

    #[test]
    fn each_release_is_read_in_its_own_layout() {
        let word = |last| std::array::from_fn(|index| if index == 31 { last } else { 0 });
        let header = hex::encode([word(0), word(3), word(4)].concat());
        let stdin = [&1u64.to_le_bytes()[..], &list("input"), &[0; 16]].concat();
        let cases: [(&[&str], &str, u32, &[u8]); 3] = [
            (&["1", "2"], "abcd", SAVED_WITH_STDIN[2], &stdin),
            (&["1", "2"], "abcd", 7, &[]),
            (&["1", "2", "0", "3", "4"], &format!("{}abcd", &header[2..]), 7, &[]),
        ];
        for (inputs, encoded, selector, stdin) in cases {
            let proof = [&selector.to_be_bytes()[..], &hex::decode(encoded).unwrap()].concat();
            let expected = SavedProof { proof, program_key: word(1), public_values: b"output", digest: word(2) };
            for end in [vec![], vec![0], [vec![1], list("attestation")].concat()] {
                let file = file(inputs, encoded, selector, stdin, &end);
                assert!(is_saved_proof(&file));
                assert_eq!(SavedProof::read(&file).as_ref(), Ok(&expected));
            }
            let file = file(inputs, encoded, selector, stdin, &[]);
            assert!((0..file.len()).all(|length| SavedProof::read(&file[..length]).is_err()));
        }
        assert!(SavedProof::read(&file(&["1", "2"], "abcd", 7, &stdin, &[])).is_err());
    }

    #[test]
    fn each_refusal_names_its_cause() {
        assert!(refusal(&file(&["1", "2"], "", 7, &[], &[])).contains("mock"));
        assert!(refusal(&file(&["1", "2"], "xy", 7, &[], &[])).contains("not hex"));
        assert!(refusal(&file(&["1", "-2"], "ab", 7, &[], &[])).contains("no decimal number"));
        assert!(refusal(&file(&["1", "2", "0", "3", "4"], &"00".repeat(100), 7, &[], &[])).contains("two values"));
        assert!(refusal(&file(&["1", "2"], "ab", 7, &[], &[0, 0])).contains("bytes follow"));
        assert!(refusal(&file(&["1", "2"], "ab", 7, &[], &[2])).contains("bytes follow"));
        let with_stark = [0, 0, 1].map(u64::to_le_bytes).concat();
        assert!(refusal(&file(&["1", "2"], "ab", SAVED_WITH_STDIN[0], &with_stark, &[])).contains("STARK"));
        assert!(refusal(&file(&["1", "2"], "ab", SAVED_WITH_STDIN[0], &[0xff; 8], &[])).contains("too soon"));
        assert!(refusal(&[1, 0, 0, 0]).contains("neither"));
    }
}

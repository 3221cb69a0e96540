//! SNARK keys, proofs and inputs. The first byte picks a true example and the part of it that the rest damages.
#![no_main]

use pointgate_core::typed::Bn254;
use pointgate_proofs::Verifier;
use pointgate_proofs::snark::example::Setup;
use pointgate_proofs::snark::{CommitmentHash, Inputs, Key, Proof, ProofEncoding, Protocol, Risc0Receipt, Sp1Proof};
use std::sync::LazyLock;

const WORD: [u8; 32] = [1; 32];

type Check = dyn Fn(&[u8]) -> bool + Send + Sync;

/// True bytes, and what tells whether such bytes are valid.
struct Case {
    original: Vec<u8>,
    /// Whether a few changed bytes could spell the same thing, or something that no equation uses.
    has_slack: bool,
    is_valid: Box<Check>,
}

fn case(
    original: impl Into<Vec<u8>>,
    has_slack: bool,
    is_valid: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
) -> Case {
    let original = original.into();
    assert!(is_valid(&original));
    Case { original, has_slack, is_valid: Box::new(is_valid) }
}

fn holds(key: &Key, proof: Proof<'_>) -> bool {
    let verify = if key.protocol() == Protocol::Groth16 { Verifier::groth16 } else { Verifier::plonk };
    verify(&Verifier::new(), key, &[proof]).is_ok_and(|report| report.is_valid())
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let [groth16, plonk, fflonk] =
        [Protocol::Groth16, Protocol::Plonk, Protocol::Fflonk].map(|it| Setup::<Bn254>::new(it, 2, 1));
    let committing = groth16.clone().with_commitments(&[&[1], &[3]], CommitmentHash::HashToField);
    let zkvm = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    let gnark_plonk = Setup::<Bn254>::gnark_plonk(2, 1, 1);
    let mut cases = Vec::new();

    let proofs = [
        (&groth16, ProofEncoding::Snarkjs, groth16.proof(0).json.into()),
        (&plonk, ProofEncoding::Snarkjs, plonk.proof(0).json.into()),
        (&fflonk, ProofEncoding::Snarkjs, fflonk.proof(0).json.into()),
        (&groth16, ProofEncoding::Arkworks, groth16.proof(0).arkworks),
        (&committing, ProofEncoding::Evm, committing.proof(0).evm),
        (&committing, ProofEncoding::Gnark, committing.proof(0).gnark),
        (&gnark_plonk, ProofEncoding::Evm, gnark_plonk.proof(0).evm),
        (&gnark_plonk, ProofEncoding::Gnark, gnark_plonk.proof(0).gnark),
    ];
    for (setup, encoding, bytes) in proofs {
        let key = setup.key();
        let example = setup.proof(0);
        // A compressed proof is two sign bits away from (−A, −B, C).
        let has_slack = matches!(encoding, ProofEncoding::Snarkjs | ProofEncoding::Gnark);
        cases
            .push(case(bytes, has_slack, move |bytes| holds(&key, Proof::new(encoding, bytes, example.text_inputs()))));
    }

    let keys = [
        (&groth16, groth16.snarkjs_key().to_string().into()),
        (&plonk, plonk.snarkjs_key().to_string().into()),
        (&fflonk, fflonk.snarkjs_key().to_string().into()),
        (&groth16, groth16.arkworks_key()),
        (&committing, committing.gnark_key()),
        (&gnark_plonk, gnark_plonk.gnark_key()),
    ];
    for (setup, bytes) in keys {
        let example = setup.proof(0);
        cases.push(case(bytes, true, move |bytes| {
            let item = if example.evm.is_empty() { example.as_item() } else { example.as_evm_item() };
            Key::read(bytes, None, None).is_ok_and(|key| holds(&key, item))
        }));
    }

    let key = groth16.key();
    let example = groth16.proof(0);
    cases.push(case(example.arkworks_inputs.clone(), false, move |bytes| {
        let others = ProofEncoding::ALL.iter().map(|&encoding| Proof::new(encoding, bytes, Inputs::Gnark(bytes)));
        assert!(!others.into_iter().any(|proof| holds(&key, proof)));
        holds(&key, Proof::new(ProofEncoding::Evm, &example.evm, Inputs::Arkworks(bytes)))
    }));
    let key = Key::read(&zkvm.gnark_key(), None, None).unwrap();
    cases.push(case(zkvm.sp1_proof(&WORD, &[], &[[0; 32], WORD, WORD]), false, move |bytes| {
        Verifier::new().sp1(&key, Some(&WORD), &[Sp1Proof::new(bytes, &WORD, &[])]).unwrap().is_valid()
    }));
    let key = zkvm.key();
    cases.push(case(zkvm.risc0_seal(&WORD, &WORD, &WORD, &[]), false, move |bytes| {
        let report = Verifier::new().risc0(&key, &WORD, &WORD, &[Risc0Receipt::new(bytes, &WORD, &[])]).unwrap();
        // With the right selector before it, a seal is still valid.
        report.is_valid() && bytes.len() == 256
    }));
    cases
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, edits)) = data.split_first() else { return };
    let case = &CASES[usize::from(choice) % CASES.len()];
    let mut bytes = case.original.clone();
    for &[kind, high, low, byte] in edits.as_chunks().0 {
        let place = usize::from(u16::from_be_bytes([high, low])) % (bytes.len() + 1);
        match kind % 4 {
            0 => bytes.insert(place, byte),
            1 => bytes.truncate(place),
            2 if place < bytes.len() => _ = bytes.remove(place),
            _ => bytes.iter_mut().skip(place).take(1).for_each(|old| *old = byte),
        }
    }
    let is_valid = (case.is_valid)(&bytes);
    assert!(case.has_slack || is_valid == (bytes == case.original));
});

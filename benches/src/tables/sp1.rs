//! SP1's PLONK proofs beside the crate `sp1-verifier`, with the feature of that name.
//!
//! The proofs are made under a throwaway key of the shape of SP1's, so that there are as many distinct ones as needed.
//! The peer has neither a batch nor a prepared key, so it reads the key for each proof.

use crate::document::{Table, figure};
use crate::timing::{best, timed};
use pointgate_core::typed::Bn254;
use pointgate_proofs::Verifier;
use pointgate_proofs::snark::example::Setup;
use pointgate_proofs::snark::{Key, Sp1Proof, ZkvmRules};
use sp1_verifier::{PlonkVerifier, VK_ROOT_BYTES, sha256_hash};

const COUNT: u64 = 64;
const PROGRAM: [u8; 32] = [1; 32];
/// The peer takes a key only with its lines, which are zeros before the last 12 bytes.
const LINE_BYTES: usize = 33_792;

pub fn against_peer() -> String {
    let setup = Setup::<Bn254>::gnark_plonk(5, 1, 1);
    let mut key_file = setup.gnark_key();
    let lines = key_file.len() - 12;
    key_file.splice(lines..lines, [0; LINE_BYTES]);
    let key = Key::read(&key_file, None, None).expect("a valid key");
    let prove = |number: u64| {
        let mut proof = setup.sp1_proof(&PROGRAM, &number.to_be_bytes(), &[[0; 32], *VK_ROOT_BYTES, [2; 32]]);
        proof[..4].copy_from_slice(&sha256_hash(&key_file)[..4]);
        (proof, number.to_be_bytes())
    };
    let proofs = Vec::from_iter((0..COUNT).map(prove));
    let rules = ZkvmRules::new().key(&key).root(&VK_ROOT_BYTES[..]);
    let program = format!("0x{}", hex::encode(PROGRAM));

    let mut table = Table::new("Work | pointgate, ms | sp1-verifier | Times faster");
    for (name, proofs, rounds) in [("64 SP1 PLONK proofs", &proofs[..], 3), ("1 such proof", &proofs[..1], 10)] {
        let ours = timed(1, || {
            let items = Vec::from_iter(proofs.iter().map(|(proof, output)| Sp1Proof::new(proof, &PROGRAM, output)));
            assert!(Verifier::new().sp1_proofs(&items, rules).expect("good options").is_valid());
        });
        let theirs = timed(1, || {
            for (proof, output) in proofs {
                PlonkVerifier::verify(proof, output, &program, &key_file).expect("the peer takes a true proof");
            }
        });
        let [ours, theirs] = best(rounds, [ours, theirs]);
        table.row(format!(
            "{name} | {} | {} | **{}**",
            figure(ours * 1e3),
            figure(theirs * 1e3),
            figure(theirs / ours)
        ));
    }
    table.to_string()
}

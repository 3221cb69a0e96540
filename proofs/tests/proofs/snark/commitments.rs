//! gnark's Pedersen commitments.

use super::*;
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::snark::example::{Example, Setup};
use pointgate_proofs::snark::{CommitmentHash, KeyFormat};

fn setup(committed: &[&[usize]]) -> Setup<Bn254> {
    Setup::new(Protocol::Groth16, 2, 5).with_commitments(committed, CommitmentHash::HashToField)
}

fn gnark(example: &Example) -> Proof<'_> {
    Proof::new(ProofEncoding::Gnark, &example.gnark, example.text_inputs())
}

fn read(key: &[u8]) -> Result<Key, Error> {
    Key::read(key, Some(KeyFormat::Gnark), Some(Curve::Bn254))
}

#[test]
fn the_second_equation_gates_a_lone_proof_even_where_it_cancels_the_first() {
    for setup in [setup(&[&[2]]), setup(&[&[], &[1, 3], &[4]])] {
        let key = setup.key();
        assert_eq!(key.input_count(), 2);
        assert_eq!(alone(&key, gnark(&setup.proof(0))), None);
        assert_eq!(alone(&key, setup.proof(0).as_evm_item()), None);
        for errors in [[0, 1], [1, 0], [1, -1], [1, 1]] {
            assert_eq!(alone(&key, gnark(&setup.proof_off_by(0, errors))), false_equation(), "{errors:?}");
        }
    }
}

#[test]
fn a_proof_holds_under_its_own_hash_only() {
    for &made_with in CommitmentHash::ALL {
        let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 1, 5).with_commitments(&[&[1], &[2]], made_with);
        let example = setup.proof(0);
        for &hash in CommitmentHash::ALL {
            let expected = if hash == made_with { None } else { false_equation() };
            assert_eq!(alone(&setup.key().commitment_hash(hash), gnark(&example)), expected);
        }
    }
}

#[test]
fn a_proof_has_as_many_commitments_as_its_key() {
    let setups = [setup(&[]), setup(&[&[]]), setup(&[&[], &[]])];
    for (in_key, setup) in setups.iter().enumerate() {
        for (in_proof, prover) in setups.iter().enumerate() {
            let expected = if in_key == in_proof { None } else { malformed(Reason::BadCount, "proof.commitments") };
            assert_eq!(alone(&setup.key(), gnark(&prover.proof(0))), expected);
            assert_eq!(alone(&setup.key(), prover.proof(0).as_evm_item()), expected);
        }
    }
}

#[test]
fn a_key_commits_only_to_inputs_and_earlier_hashes() {
    for committed in [&[&[0][..]][..], &[&[3]], &[&[], &[4]], &[&[usize::MAX]]] {
        assert_refused(read(&setup(committed).gnark_key()), "does not exist");
    }
}

#[test]
fn commitment_keys_must_be_current_and_share_their_base() {
    const POINT: usize = 64;
    let mut key = setup(&[&[1]]).gnark_key();
    let count = key.len() - 2 * POINT - size_of::<u32>();
    key.drain(count..count + size_of::<u32>());
    assert_refused(read(&key), "before gnark 0.11");

    let mut key = setup(&[&[1], &[2]]).gnark_key();
    let last_pair = key.len() - 2 * POINT;
    key[last_pair..].rotate_left(POINT);
    assert_refused(read(&key), "do not share");
}

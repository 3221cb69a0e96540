//! SP1 and RISC Zero: the release's constants come from the caller, never from the prover.

use super::*;
use ark_bn254::Fr;
use ark_ff::PrimeField;
use pointgate_core::typed::Bn254;
use pointgate_proofs::Waiver;
use pointgate_proofs::snark::example::Setup;
use pointgate_proofs::snark::{Risc0Receipt, Sp1Proof, ZkvmRules};

const PROGRAM: [u8; 32] = [1; 32];
const ROOT: [u8; 32] = [2; 32];
const OUTPUT: &[u8] = b"output";

/// For keys with the two inputs of SP1 before 6.0.
fn taking_old_releases() -> Verifier {
    Verifier::new().allow([Waiver::WithdrawnRelease])
}

/// A true Groth16 proof of whatever `header` says.
fn sp1_proof(setup: &Setup<Bn254>, header: &[[u8; 32]]) -> Vec<u8> {
    setup.sp1_proof(&PROGRAM, OUTPUT, header)
}

#[test]
fn sp1_binds_the_release_the_program_and_its_output() {
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 2, 6);
    let key = Key::read(&setup.gnark_key(), None, None).unwrap();
    let proof = sp1_proof(&setup, &[]);
    let of_other_release = sp1_proof(&Setup::new(Protocol::Groth16, 2, 60), &[]);
    let with_header = [&proof[..4], &[0; 96], &proof[4..]].concat();
    let program_plus_r = (BigUint::from_bytes_be(&PROGRAM) + BigUint::from(Fr::MODULUS)).to_bytes_be();
    let (items, expected): (Vec<_>, Vec<_>) = [
        (Sp1Proof::new(&proof, &PROGRAM, OUTPUT), None),
        (Sp1Proof::new(&proof, &ROOT, OUTPUT), false_equation()),
        (Sp1Proof::new(&proof, &PROGRAM, b""), false_equation()),
        (Sp1Proof::new(&proof, &program_plus_r, OUTPUT), malformed(Reason::ScalarOutOfRange, "program_key")),
        (Sp1Proof::new(&proof, &PROGRAM[1..], OUTPUT), malformed(Reason::BadLength, "program_key")),
        (Sp1Proof::new(&of_other_release, &PROGRAM, OUTPUT), malformed(Reason::HashMismatch, "proof")),
        (Sp1Proof::new(&with_header, &PROGRAM, OUTPUT), malformed(Reason::BadEncoding, "proof")),
        (Sp1Proof::new(&[], &[], &[]), malformed(Reason::BadEncoding, "proof")),
    ]
    .into_iter()
    .unzip();
    assert_eq!(verdicts(&taking_old_releases().sp1(&key, None, &items).unwrap()), expected);
    assert_refused(Verifier::new().sp1(&key, Some(&ROOT), &items), "has no vk_root");
}

#[test]
fn sp1_refuses_a_true_proof_under_the_provers_own_root_or_of_a_failed_run() {
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 6);
    let key = Key::read(&setup.gnark_key(), None, None).unwrap();
    let cases = [
        ([[0; 32], ROOT, [3; 32]], None),
        ([[0; 32], [4; 32], [3; 32]], malformed(Reason::NotAllowed, "proof.vk_root")),
        ([[1; 32], ROOT, [3; 32]], malformed(Reason::NotAllowed, "proof.exit_code")),
        ([[0; 32], ROOT, [0xff; 32]], malformed(Reason::ScalarOutOfRange, "proof.nonce")),
    ];
    let proofs = cases.each_ref().map(|(header, _)| sp1_proof(&setup, header));
    let items = proofs.each_ref().map(|proof| Sp1Proof::new(proof, &PROGRAM, OUTPUT));
    assert_eq!(verdicts(&Verifier::new().sp1(&key, Some(&ROOT), &items).unwrap()), cases.map(|(_, verdict)| verdict));
    assert_refused(Verifier::new().sp1(&key, None, &items), "needs vk_root");
    assert_refused(Verifier::new().sp1(&key, Some(&ROOT[1..]), &items), "32 bytes");
}

#[test]
fn risc0_binds_the_release_the_image_and_its_journal() {
    const CONTROL_ID: [u8; 32] = [3; 32];
    // The digest of the claim that the image PROGRAM halted with the journal OUTPUT, worked out from the definition.
    let claim = const_hex::decode("e6c1a4cbb949a17f19a0d6da0fab1497184983c597bcf2d96a5352fdd1e4199e").unwrap();
    let halves = ROOT.chunks(16).chain(claim.chunks(16)).map(Fr::from_le_bytes_mod_order);
    let inputs: Vec<_> = halves.chain([Fr::from_be_bytes_mod_order(&CONTROL_ID)]).collect();
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 8);
    let key = setup.key();
    let seal = setup.proof_for(0, &inputs).evm;
    assert_eq!(setup.risc0_seal(&ROOT, &CONTROL_ID, &PROGRAM, OUTPUT), seal);
    let of_other_release = [&[0; 4], &seal[..]].concat();
    let (items, expected): (Vec<_>, Vec<_>) = [
        (Risc0Receipt::new(&seal, &PROGRAM, OUTPUT), None),
        (Risc0Receipt::new(&seal, &ROOT, OUTPUT), false_equation()),
        (Risc0Receipt::new(&seal, &PROGRAM, b""), false_equation()),
        (Risc0Receipt::new(&seal, &PROGRAM[1..], OUTPUT), malformed(Reason::BadLength, "image_id")),
        (Risc0Receipt::new(&of_other_release, &PROGRAM, OUTPUT), malformed(Reason::HashMismatch, "seal")),
        (Risc0Receipt::new(&of_other_release[1..], &PROGRAM, OUTPUT), malformed(Reason::BadEncoding, "seal")),
        (Risc0Receipt::new(&[], &[], &[]), malformed(Reason::BadEncoding, "seal")),
    ]
    .into_iter()
    .unzip();
    let verify = |root: &[u8], id: &[u8]| Verifier::new().risc0(&key, root, id, &items);
    assert_eq!(verdicts(&verify(&ROOT, &CONTROL_ID).unwrap()), expected);
    assert_eq!(verdicts(&verify(&PROGRAM, &CONTROL_ID).unwrap())[0], false_equation());
    assert_eq!(verdicts(&verify(&ROOT, &PROGRAM).unwrap())[0], false_equation());
    assert_refused(verify(&[], &CONTROL_ID), "control_root");
    assert_refused(verify(&ROOT, &[0xff; 32]), "bn254_control_id");
}

#[test]
fn sp1_takes_plonk_and_does_not_call_a_proof_for_blake3_false() {
    // BLAKE3 of no bytes, from its specification, less the top three bits.
    let digest = const_hex::decode("0f1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262").unwrap();
    for setup in [Setup::<Bn254>::new(Protocol::Groth16, 2, 6), Setup::gnark_plonk(2, 1, 6)] {
        let key = Key::read(&setup.gnark_key(), None, None).unwrap();
        let proof = sp1_proof(&setup, &[]);
        let inputs = [&PROGRAM[..], &digest].map(Fr::from_be_bytes_mod_order);
        let for_blake3 = [&proof[..4], &setup.proof_for(0, &inputs).evm].concat();
        let items = [(&proof, OUTPUT), (&for_blake3, OUTPUT), (&for_blake3, &[])];
        let items = items.map(|(proof, output)| Sp1Proof::new(proof, &PROGRAM, output));
        let report = taking_old_releases().sp1(&key, None, &items).unwrap();
        assert_eq!(verdicts(&report), [None, false_equation(), malformed(Reason::Unsupported, "public_values")]);
        assert_eq!(report.invalid[0].hint, None, "SP1 leaves its prover no choice of gnark's hashes");
        assert!(report.invalid[1].hint.as_ref().unwrap().contains("BLAKE3"));
    }
}

#[test]
fn a_pinned_program_is_the_one_that_is_verified() {
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 2, 6);
    let key = Key::read(&setup.gnark_key(), None, None).unwrap();
    let [ours, theirs] = [PROGRAM, ROOT].map(|program| setup.sp1_proof(&program, OUTPUT, &[]));
    let items = [(&ours, &PROGRAM[..]), (&ours, &[]), (&theirs, &ROOT), (&theirs, &[])];
    let items = items.map(|(proof, program)| Sp1Proof::new(proof, program, OUTPUT));
    let report = taking_old_releases().sp1_proofs(&items, ZkvmRules::new().key(&key).program(&PROGRAM[..])).unwrap();
    assert_eq!(verdicts(&report), [None, None, malformed(Reason::NotAllowed, "program_key"), false_equation()]);
}

#[test]
fn a_true_proof_under_an_unlisted_key_from_before_sp1_6_needs_the_waiver() {
    for setup in [Setup::<Bn254>::new(Protocol::Groth16, 2, 6), Setup::gnark_plonk(2, 1, 6)] {
        let key = Key::read(&setup.gnark_key(), None, None).unwrap();
        let proof = sp1_proof(&setup, &[]);
        let items = [Sp1Proof::new(&proof, &PROGRAM, OUTPUT)];
        let refused = Verifier::new().sp1(&key, None, &items).unwrap();
        assert_eq!(verdicts(&refused), [malformed(Reason::NotAllowed, "proof")]);
        assert!(refused.invalid[0].hint.as_ref().unwrap().contains("allow withdrawn_release"));
        let waived = taking_old_releases().sp1(&key, None, &items).unwrap();
        assert_eq!((waived.is_valid(), waived.warnings[0].code), (true, "withdrawn_release"));
    }
}

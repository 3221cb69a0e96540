//! What must hold of every batch: errors do not cancel, each item is named, and escapes stay within the bound.

use super::verify;
use crate::support::{backends, reasons};
use pointgate_core::typed::{Bls12_381, Bn254, PairingCurve};
use pointgate_proofs::snark::example::{Example, Setup};
use pointgate_proofs::snark::{CommitmentHash, Proof, Protocol};
use pointgate_proofs::{Reason, Verifier};

fn item(example: &Example) -> Proof<'_> {
    if example.evm.is_empty() { example.as_item() } else { example.as_evm_item() }
}

fn with_commitment() -> Setup<Bn254> {
    Setup::new(Protocol::Groth16, 1, 3).with_commitments(&[&[1]], CommitmentHash::HashToField)
}

fn names_cancelling_errors<C: PairingCurve>(setup: Setup<C>, errors: &[(usize, [i64; 2])]) {
    let key = setup.key();
    let error_of = |number| errors.iter().find(|(index, _)| *index == number).map_or([0, 0], |(_, error)| *error);
    let examples: Vec<_> = (0..20).map(|number| setup.proof_off_by(number, error_of(number))).collect();
    let items: Vec<_> = examples.iter().map(item).collect();
    let expected: Vec<_> = errors.iter().map(|&(index, _)| (index, Reason::EquationFalse)).collect();
    for backend in backends() {
        assert_eq!(reasons(&verify(Verifier::new().backend(backend), &key, &items)), expected, "{key:?} on {backend}");
    }
    let first = reasons(&verify(Verifier::new().identify(false), &key, &items));
    assert!(!first.is_empty() && first.iter().all(|named| expected.contains(named)));
    assert!(verify(Verifier::new(), &key, &[]).is_valid());
}

#[test]
fn errors_that_cancel_are_all_named_on_every_back_end() {
    let pair = [(0, [1, 0]), (19, [-1, 0])];
    names_cancelling_errors(Setup::<Bn254>::new(Protocol::Groth16, 2, 1), &pair);
    names_cancelling_errors(Setup::<Bls12_381>::new(Protocol::Groth16, 2, 1), &pair);
    names_cancelling_errors(Setup::<Bn254>::new(Protocol::Plonk, 2, 1), &pair);
    names_cancelling_errors(Setup::<Bls12_381>::new(Protocol::Plonk, 2, 1), &pair);
    names_cancelling_errors(Setup::<Bn254>::new(Protocol::Fflonk, 2, 1), &pair);
    let in_both_equations = [(3, [0, 1]), (4, [0, -1]), (11, [1, -1]), (12, [1, 0]), (13, [-1, 0])];
    names_cancelling_errors(with_commitment(), &in_both_equations);
    names_cancelling_errors(Setup::<Bn254>::gnark_plonk(2, 1, 1), &in_both_equations);
    names_cancelling_errors(Setup::<Bls12_381>::gnark_plonk(1, 0, 1), &in_both_equations);
}

/// The share of runs in which the first item, which is false, passes at 1 bit of soundness.
fn escape_rate<C: PairingCurve>(setup: &Setup<C>, errors: &[[i64; 2]]) -> f64 {
    const RUNS: usize = 32;
    let key = setup.key();
    let error_of = |number: usize| errors.get(number).copied().unwrap_or_default();
    let examples: Vec<_> = (0..8).map(|number| setup.proof_off_by(number, error_of(number))).collect();
    let items: Vec<_> = examples.iter().map(item).collect();
    let escapes = |_: &usize| {
        let report = verify(Verifier::new().soundness_bits(1), &key, &items);
        assert!(report.invalid.iter().all(|invalid| invalid.index < errors.len()), "a true proof was named");
        report.invalid.first().is_none_or(|invalid| invalid.index != 0)
    };
    (0..RUNS).filter(escapes).count() as f64 / RUNS as f64
}

/// The bound is 1/2. The shares of the budget make the true rate 1/8 at most, which exceeds that with probability below
/// 2^-24. Equal weights give 1.
#[test]
fn false_proofs_escape_no_more_often_than_the_bound() {
    let rates = [
        escape_rate(&Setup::<Bn254>::new(Protocol::Groth16, 1, 2), &[[1, 0]]),
        escape_rate(&Setup::<Bn254>::new(Protocol::Groth16, 1, 2), &[[1, 0], [-1, 0]]),
        escape_rate(&with_commitment(), &[[1, -1]]),
        escape_rate(&Setup::<Bn254>::new(Protocol::Plonk, 1, 2), &[[1, 0], [-1, 0]]),
        escape_rate(&Setup::<Bn254>::gnark_plonk(1, 1, 2), &[[1, -1]]),
        escape_rate(&Setup::<Bn254>::gnark_plonk(1, 1, 2), &[[0, 1], [0, -1]]),
    ];
    assert!(rates.iter().all(|&rate| rate <= 0.5), "{rates:?}");
}

/// A lone proof gets one check, at two bits more than the caller's 1, and weights have an even number of bits: 4. So the
/// opposite errors of its two equations cancel once in 16 runs, and with one bit less once in 4. The range leaves out
/// the first rate with probability below 2^-22, and takes in the second with probability below 2^-11.
#[test]
fn errors_within_one_proof_cancel_only_as_often_as_full_weights_are_equal() {
    const RUNS: usize = 256;
    for setup in [Setup::<Bn254>::gnark_plonk(1, 1, 2), with_commitment()] {
        let (key, example) = (setup.key(), setup.proof_off_by(0, [1, -1]));
        let escapes = |_: &usize| verify(Verifier::new().soundness_bits(1), &key, &[item(&example)]).is_valid();
        let escaped = (0..RUNS).filter(escapes).count();
        assert!((1..=40).contains(&escaped), "{key:?}: {escaped} of {RUNS}");
    }
}

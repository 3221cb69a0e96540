//! Broken batch code still accepts valid batches and catches most forgeries. These tests look for the rest.

use super::peer::{BOTH, Case, Peer, negated, sum};
use super::verify;
use crate::support::reasons;
use pointgate_proofs::{Reason, Verifier};

/// A batch for each way in which terms are merged: by message, by key, and not at all.
fn batches(peer: Peer<'_>, count: u8) -> [Vec<Case>; 3] {
    [
        (0..count).map(|i| peer.single(i, b"one message")).collect(),
        (0..count).map(|i| peer.single(0, &[i])).collect(),
        (0..count).map(|i| peer.single(i, &[i])).collect(),
    ]
}

/// Adds an error to one signature and takes it from another, so that equal weights would cancel it.
fn add_cancelling_errors(peer: Peer<'_>, cases: &mut [Case], places: [usize; 2]) {
    let error = peer.single(255, b"error").signature;
    for (place, error) in places.into_iter().zip([negated(&error), error]) {
        cases[place].signature = sum(peer.signature_group(), &cases[place].signature, &error);
    }
}

#[test]
fn every_item_gates_the_verdict() {
    const COUNT: u8 = 18;
    for peer in BOTH {
        for valid in batches(peer, COUNT) {
            assert!(verify(Verifier::new(), peer, &valid).is_valid());
            for place in 0..valid.len() {
                let mut cases = valid.clone();
                cases[place].signature = negated(&cases[place].signature);
                assert_eq!(reasons(&verify(Verifier::new(), peer, &cases)), [(place, Reason::EquationFalse)]);
            }
        }
    }
}

#[test]
fn every_key_and_message_of_an_aggregate_gates_the_verdict() {
    for peer in BOTH {
        let signers = Vec::from_iter(0..18);
        let pairs = Vec::from_iter(signers.iter().map(|signer| (*signer, std::slice::from_ref(signer))));
        let mut cases = vec![peer.fast_aggregate(&signers, b"m"), peer.aggregate(&pairs)];
        for place in 0..signers.len() {
            let mut wrong = [0, 1, 1].map(|kind| cases[kind].clone());
            wrong[0].keys[place] = peer.key(100);
            wrong[1].keys[place] = peer.key(100);
            wrong[2].messages[place].push(0);
            cases.extend(wrong);
        }
        let expected = Vec::from_iter((2..cases.len()).map(|index| (index, Reason::EquationFalse)));
        assert_eq!(reasons(&verify(Verifier::new(), peer, &cases)), expected);
    }
}

#[test]
fn errors_that_cancel_are_both_named_in_a_large_batch() {
    for peer in BOTH {
        for mut cases in batches(peer, 130) {
            add_cancelling_errors(peer, &mut cases, [64, 65]);
            let expected = [(64, Reason::EquationFalse), (65, Reason::EquationFalse)];
            assert_eq!(reasons(&verify(Verifier::new(), peer, &cases)), expected);
        }
    }
}

/// At one bit of soundness, at most half of the calls may pass a forgery. The limit is five standard deviations above
/// that. The unit tests of the claims count the escapes exactly.
#[test]
fn cancelling_errors_escape_no_more_often_than_the_bound_allows() {
    const CALLS: usize = 100;
    const LIMIT: usize = CALLS / 2 + 25;
    for peer in BOTH {
        let [mut cases, ..] = batches(peer, 8);
        add_cancelling_errors(peer, &mut cases, [2, 5]);
        let mut escapes = [0; 8];
        for _ in 0..CALLS {
            let named = reasons(&verify(Verifier::new().soundness_bits(1), peer, &cases));
            (0..8).filter(|index| named.iter().all(|(other, _)| other != index)).for_each(|index| escapes[index] += 1);
        }
        for (index, escapes) in escapes.into_iter().enumerate() {
            assert!(if [2, 5].contains(&index) { escapes <= LIMIT } else { escapes == CALLS }, "{index}: {escapes}");
        }
    }
}

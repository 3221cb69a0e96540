//! Random items of every kind, mutated at random, against blst's verdict on each alone.

use super::peer::{BOTH, Case, Peer, identity, negated, outsider, sum};
use super::{Verdict, verdicts, verify};
use crate::support::{backends, seeded};
use pointgate_core::Group;
use pointgate_proofs::Verifier;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// Few signers and messages, so that items share them in every way.
fn random_case(peer: Peer<'_>, random: &mut ChaCha8Rng) -> Case {
    let count = random.random_range(1..=4);
    let signers = Vec::from_iter((0..count).map(|_| random.random_range(0..12)));
    let messages = Vec::from_iter((0..count).map(|_| vec![b'm'; random.random_range(0..20) * 7]));
    match random.random_range(0..3) {
        0 => peer.single(signers[0], &messages[0]),
        1 => peer.fast_aggregate(&signers, &messages[0]),
        _ => peer.aggregate(&Vec::from_iter(signers.into_iter().zip(messages.iter().map(Vec::as_slice)))),
    }
}

fn mutate_point(point: &mut Vec<u8>, group: Group, random: &mut ChaCha8Rng) {
    let place = random.random_range(0..point.len());
    match random.random_range(0..7) {
        0 => point[place] ^= 1 << random.random_range(0..8),
        1 => point[0] ^= 0x20 << random.random_range(0..3),
        2 => point.truncate(place),
        3 => *point = identity(group),
        4 => *point = negated(point),
        5 => *point = sum(group, point, &outsider(group)),
        _ => point[0] |= 0x1f,
    }
}

fn mutate(case: &mut Case, peer: Peer<'_>, random: &mut ChaCha8Rng) {
    let key = random.random_range(0..case.keys.len());
    let message = random.random_range(0..case.messages.len());
    match random.random_range(0..8) {
        0 => mutate_point(&mut case.keys[key], peer.key_group, random),
        1 => mutate_point(&mut case.signature, peer.signature_group(), random),
        2 => case.messages[message].push(0),
        3 => case.keys[key] = peer.key(random.random_range(0..12)),
        4 => drop(case.keys.remove(key)),
        5 => case.keys.push(negated(&case.keys[key])),
        6 => case.messages.rotate_left(1),
        _ => case.signature = random_case(peer, random).signature,
    }
}

#[test]
fn mutated_items_get_the_verdicts_of_blst_on_every_back_end() {
    for peer in BOTH {
        let mut random = seeded(12);
        let cases = Vec::from_iter((0..150).map(|_| {
            let mut case = random_case(peer, &mut random);
            if random.random_bool(0.6) {
                mutate(&mut case, peer, &mut random);
            }
            case
        }));
        let expected = Vec::from_iter(cases.iter().map(|case| peer.verdict(case)));
        for verdict in [Verdict::Valid, Verdict::False, Verdict::Malformed] {
            assert!(expected.iter().filter(|other| **other == verdict).count() >= 20, "too few are {verdict:?}");
        }
        for backend in backends() {
            let verifier = Verifier::new().backend(backend);
            assert_eq!(verdicts(&verify(verifier, peer, &cases)), expected, "{peer:?} on {backend}");
        }

        // Without identification, whatever is named must still be right, and something must be.
        for (cases, expected) in cases.chunks(5).zip(expected.chunks(5)) {
            let found = verdicts(&verify(Verifier::new().identify(false), peer, cases));
            assert!(found.iter().zip(expected).all(|(found, expected)| [Verdict::Valid, *expected].contains(found)));
            let all_valid = |verdicts: &[Verdict]| verdicts.iter().all(|verdict| *verdict == Verdict::Valid);
            assert_eq!(all_valid(&found), all_valid(expected));
        }
    }
}

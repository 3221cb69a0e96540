//! One test for each way in which a verifier of BLS signatures goes wrong.

use super::peer::{BOTH, Case, MIN_PK, MIN_SIG, Peer, identity, negated, outsider, sum};
use super::verify;
use crate::support::{faults, reasons};
use pointgate_proofs::Reason::{self, *};
use pointgate_proofs::signatures::{ETHEREUM_DST, Signed, Suite};
use pointgate_proofs::{Error, Verifier};

/// Alone, where the check is exact, and between valid items.
#[track_caller]
fn assert_verdict(peer: Peer<'_>, case: &Case, expected: Option<(Reason, Option<&str>)>) {
    let at = |index| Vec::from_iter(expected.map(|(reason, field)| (index, reason, field)));
    assert_eq!(faults(&verify(Verifier::new(), peer, std::slice::from_ref(case))), at(0), "{peer:?}");
    let batch = [peer.single(200, b"before"), case.clone(), peer.single(201, b"after")];
    assert_eq!(faults(&verify(Verifier::new(), peer, &batch)), at(1), "{peer:?}");
}

const FALSE: Option<(Reason, Option<&str>)> = Some((EquationFalse, None));

fn malformed(reason: Reason, field: &str) -> Option<(Reason, Option<&str>)> {
    Some((reason, Some(field)))
}

#[test]
fn every_kind_of_signature_is_valid_under_its_own_tag_only() {
    for peer in BOTH {
        let long = vec![7; 100_000];
        let cases = [
            peer.single(1, b""),
            peer.single(1, &long),
            peer.fast_aggregate(&[1, 2, 3], b"m"),
            peer.aggregate(&[(1, b"a"), (2, b"b"), (1, b"c"), (3, b"a")]),
        ];
        for case in &cases {
            assert_verdict(peer, case, None);
            assert_verdict(Peer { dst: "ANOTHER_RO_POP_", ..peer }, case, FALSE);
        }
    }
}

#[test]
fn a_tag_of_more_than_255_bytes_is_hashed() {
    for length in [255, 256] {
        let dst = "d".repeat(length);
        let peer = Peer { dst: &dst, ..MIN_SIG };
        assert_verdict(peer, &peer.single(1, b"m"), None);
    }
}

#[test]
fn the_identity_is_no_key_although_it_satisfies_the_equation() {
    for peer in BOTH {
        let case = Case {
            keys: vec![identity(peer.key_group)],
            messages: vec![b"m".to_vec()],
            signature: identity(peer.signature_group()),
        };
        assert_verdict(peer, &case, malformed(Identity, "public_key"));
    }
}

#[test]
fn the_identity_as_signature_is_well_formed_and_the_equation_decides() {
    for peer in BOTH {
        let case = Case { signature: identity(peer.signature_group()), ..peer.single(1, b"m") };
        assert_verdict(peer, &case, FALSE);
    }
}

#[test]
fn an_identity_among_aggregated_keys_is_found_although_the_sum_hides_it() {
    for peer in BOTH {
        let mut fast = peer.fast_aggregate(&[1, 2], b"m");
        fast.keys.insert(1, identity(peer.key_group));
        assert_verdict(peer, &fast, malformed(Identity, "public_keys[1]"));
        let mut aggregate = peer.aggregate(&[(1, b"a"), (2, b"b")]);
        aggregate.keys.push(identity(peer.key_group));
        aggregate.messages.push(b"never signed".to_vec());
        assert_verdict(peer, &aggregate, malformed(Identity, "public_keys[2]"));
    }
}

#[test]
fn keys_that_sum_to_the_identity_sign_nothing() {
    for peer in BOTH {
        let keys = vec![peer.key(1), negated(&peer.key(1))];
        let case = Case { keys, messages: vec![b"m".to_vec()], signature: identity(peer.signature_group()) };
        assert_verdict(peer, &case, malformed(Identity, "public_keys"));
    }
}

#[test]
fn keys_that_cancel_on_a_repeated_message_sign_nothing() {
    for peer in BOTH {
        let mut case = peer.aggregate(&[(1, b"a"), (2, b"b"), (3, b"a")]);
        assert_verdict(peer, &case, None);
        for (place, key) in [(1, peer.key(4)), (4, negated(&peer.key(4)))] {
            case.keys.insert(place, key);
            case.messages.insert(place, b"never signed".to_vec());
        }
        assert_verdict(peer, &case, malformed(Identity, "public_keys"));
    }
}

#[test]
fn a_whole_pair_may_repeat_under_message_augmentation_alone() {
    for peer in BOTH {
        let [first, second] = [1, 2].map(|signer| [peer.key(signer), b"m".to_vec()].concat());
        let pairs = [(1, &first[..]), (2, &second), (1, &first)];
        let augmented = Peer { dst: "BLS_SIG_RO_AUG_", ..peer };
        let twice = augmented.aggregate(&pairs);
        assert_verdict(augmented, &twice, None);
        assert_verdict(augmented, &Case { signature: augmented.aggregate(&pairs[..2]).signature, ..twice }, FALSE);
        let basic = Peer { dst: "BLS_SIG_RO_NUL_", ..peer };
        assert_verdict(basic, &basic.aggregate(&pairs), malformed(NotAllowed, "messages[2]"));
    }
}

#[test]
fn keys_outside_the_subgroup_are_found_although_their_sum_is_inside() {
    for peer in BOTH {
        let stray = outsider(peer.key_group);
        let mut case = peer.fast_aggregate(&[1, 2, 3], b"m");
        case.keys[1] = sum(peer.key_group, &case.keys[1], &stray);
        case.keys[2] = sum(peer.key_group, &case.keys[2], &negated(&stray));
        assert_verdict(peer, &case, malformed(NotInSubgroup, "public_keys[1]"));
    }
}

/// In G1 the pairing does not see the added point of order 3, so the subgroup test is the only guard.
#[test]
fn a_key_or_signature_plus_an_outsider_is_refused() {
    for peer in BOTH {
        let case = peer.single(1, b"m");
        let moved = |group, point: &[u8]| sum(group, point, &outsider(group));
        let signature = moved(peer.signature_group(), &case.signature);
        assert_verdict(peer, &Case { signature, ..case.clone() }, malformed(NotInSubgroup, "signature"));
        let keys = vec![moved(peer.key_group, &case.keys[0])];
        assert_verdict(peer, &Case { keys, ..case }, malformed(NotInSubgroup, "public_key"));
    }
}

#[test]
fn a_repeated_key_counts_again() {
    for peer in BOTH {
        let twice = peer.fast_aggregate(&[1, 2, 1], b"m");
        assert_verdict(peer, &twice, None);
        assert_verdict(peer, &Case { signature: peer.fast_aggregate(&[1, 2], b"m").signature, ..twice }, FALSE);
    }
}

#[test]
fn swapped_signatures_are_both_false_although_their_sum_is_right() {
    for peer in BOTH {
        for other in [peer.single(2, b"b"), peer.single(2, b"a"), peer.single(1, b"b")] {
            let mut cases = [peer.single(1, b"a"), other];
            let [first, second] = &mut cases;
            std::mem::swap(&mut first.signature, &mut second.signature);
            assert_eq!(reasons(&verify(Verifier::new(), peer, &cases)), [(0, EquationFalse), (1, EquationFalse)]);
        }
    }
}

#[test]
fn each_message_belongs_to_the_key_in_its_place() {
    for peer in BOTH {
        let mut case = peer.aggregate(&[(1, b"a"), (2, b"b")]);
        case.messages.reverse();
        assert_verdict(peer, &case, FALSE);
    }
}

/// The forger's key is X − victim's, so the two keys sum to an X whose secret the forger knows.
#[test]
fn a_rogue_key_forges_only_where_the_caller_vouches_for_possession() {
    for peer in BOTH {
        let forgery = |peer: Peer<'_>| {
            let own = peer.single(1, b"m");
            let rogue = sum(peer.key_group, &own.keys[0], &negated(&peer.key(2)));
            Case { keys: vec![peer.key(2), rogue], ..own }
        };
        assert_verdict(peer, &forgery(peer), None);
        for dst in ["BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POPv2_", "APP_BLS_SIG_RO_POP:NUL_"] {
            assert_verdict(Peer { dst, ..peer }, &forgery(Peer { dst, ..peer }), None);
        }
        let without_possession = [
            "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_",
            "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL:POP_",
            "APP_POP_BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_",
            "BLS_SIG_RO_NUL:APP_RO_POP_",
            "BLS_SIG_RO_AUG_",
            "POP",
        ];
        for dst in without_possession {
            let basic = Peer { dst, ..peer };
            let fast = forgery(basic);
            assert_verdict(basic, &fast, malformed(NotAllowed, "public_keys"));
            let spelt_out = Case { messages: vec![b"m".to_vec(); 2], ..fast.clone() };
            assert_verdict(basic, &spelt_out, malformed(NotAllowed, "messages[1]"));
            assert_verdict(basic, &basic.aggregate(&[(1, b"a"), (2, b"b")]), None);
            let vouched = basic.suite().assume_possession(true);
            assert!(Verifier::new().signatures(&[fast.item(), spelt_out.item()], vouched).unwrap().is_valid());
        }
    }
}

#[test]
fn counts_must_agree_and_nothing_is_implied() {
    let case = MIN_PK.single(1, b"");
    let key = &case.keys[0][..];
    let empty: &[u8] = b"";
    let signed = || Signed::new(&case.signature);
    let no_signature = identity(MIN_PK.signature_group());
    let items = [
        signed().public_keys([key]).messages([empty]),
        signed().public_key(key).messages([empty]),
        Signed::new(empty),
        signed().public_key(key),
        Signed::new(&no_signature).public_keys([]).message(empty),
        Signed::new(&no_signature).public_keys([]).messages([]),
        signed().public_key(key).messages([]),
        signed().public_key(key).messages([empty, b"unsigned"]),
        signed().public_keys([key, key]).messages([empty]),
        signed().public_key(key).public_keys([key]).message(empty),
        signed().public_key(key).message(empty).messages([empty]),
    ];
    let fields = [
        "public_key",
        "message",
        "public_keys",
        "public_keys",
        "messages",
        "messages",
        "messages",
        "public_keys",
        "messages",
    ];
    let expected = Vec::from_iter((2..).zip(fields).map(|(index, field)| (index, BadCount, Some(field))));
    assert_eq!(faults(&Verifier::new().signatures(&items, Suite::ETHEREUM).unwrap()), expected);
}

#[test]
fn points_of_the_other_suite_have_the_wrong_length() {
    assert_verdict(MIN_PK, &MIN_SIG.single(1, b"m"), malformed(BadLength, "public_key"));
    let mut longer = MIN_PK.single(1, b"m");
    longer.signature.push(0);
    assert_verdict(MIN_PK, &longer, malformed(BadLength, "signature"));
}

#[test]
fn an_empty_list_is_valid() {
    for peer in BOTH {
        let report = verify(Verifier::new(), peer, &[]);
        assert_eq!((report.count, report.is_valid(), report.soundness_bits), (0, true, 128));
    }
}

#[test]
fn suites_are_named_as_in_a_request() {
    assert_eq!(Suite::named(None, None), Ok(Suite::ETHEREUM));
    assert_eq!(Suite::named(Some("min-pk"), Some(ETHEREUM_DST)), Ok(Suite::ETHEREUM));
    assert_eq!(Suite::named(Some("min-sig"), Some("tag")), Ok(Suite::min_sig(b"tag")));
    let refused = |error| match error {
        Error::BadOption { option, .. } => option,
        other => panic!("{other}"),
    };
    for (name, dst) in [(None, Some("tag")), (Some("min-pk"), None), (Some("min-sig"), Some(""))] {
        assert_eq!(refused(Suite::named(name, dst).unwrap_err()), "dst");
    }
    assert_eq!(refused(Suite::named(Some("drand"), None).unwrap_err()), "suite");
    assert_eq!(refused(Verifier::new().signatures(&[], Suite::min_pk(b"")).unwrap_err()), "dst");
}

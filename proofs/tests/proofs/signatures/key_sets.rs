//! Aggregates against a key set, and keys from a cache.

use super::peer::{BOTH, Case, MIN_PK, Peer, identity, negated, outsider, sum};
use super::{Verdict, verdicts};
use crate::support::{backends, faults, hex, list, public_json, seeded};
use pointgate_proofs::Reason::*;
use pointgate_proofs::Verifier;
use pointgate_proofs::signatures::{KeyCache, KeySet, Signed, Suite};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};
use std::cell::RefCell;

fn keys(peer: Peer<'_>, count: u8) -> Vec<Vec<u8>> {
    (0..count).map(|signer| peer.key(signer)).collect()
}

fn key_set(peer: Peer<'_>, count: u8) -> KeySet {
    KeySet::new(peer.suite(), &keys(peer, count)).unwrap()
}

#[test]
fn mutated_bits_get_the_verdicts_of_blst_in_every_form_and_from_a_cache() {
    const SIZE: u8 = 21;
    let mut random = seeded(1);
    for peer in BOTH {
        // The last key cancels the first.
        let keys = [keys(peer, SIZE - 1), vec![negated(&peer.key(0))]].concat();
        let set = KeySet::new(peer.suite(), &keys).unwrap();
        let signers_of = |mask: u32| (0..SIZE).filter(move |signer| mask >> signer & 1 == 1);
        let mut claims = Vec::new();
        for round in 0..24u8 {
            let share = [0.15, 0.5, 0.95][usize::from(round % 3)];
            let signed = (0..SIZE - 1).fold(1, |mask, bit| mask | u32::from(random.random_bool(share)) << bit);
            let mask = match round % 4 {
                _ if round == 23 => 1 | 1 << (SIZE - 1),
                0 | 1 => signed,
                flips => (1..flips).fold(signed, |mask, _| mask ^ 1 << random.random_range(0..SIZE)),
            };
            let case = peer.fast_aggregate(&Vec::from_iter(signers_of(signed)), &[round % 5]);
            let case =
                Case { keys: signers_of(mask).map(|signer| keys[usize::from(signer)].clone()).collect(), ..case };
            claims.push((mask, mask.to_le_bytes(), (mask | 1 << SIZE).to_le_bytes(), case));
        }
        let expected = Vec::from_iter(claims.iter().map(|(.., case)| peer.verdict(case)));
        assert!([Verdict::Valid, Verdict::False, Verdict::Malformed].iter().all(|kind| expected.contains(kind)));
        let weight = |((mask, ..), verdict): (&(u32, _, _, _), &Verdict)| {
            (*verdict == Verdict::Valid).then_some(u128::from(mask.count_ones()))
        };
        let weights = Vec::from_iter(claims.iter().zip(&expected).map(weight));

        let cache = KeyCache::new(1 << 20);
        for (turn, backend) in backends().into_iter().enumerate() {
            let items = claims.iter().zip(turn..).map(|((mask, bitvector, bitlist, case), form)| {
                let item = Signed::new(&case.signature).message(&case.messages[0]);
                match form % 3 {
                    0 => item.signers(&bitvector[..3]),
                    1 => item.signer_bitlist(&bitlist[..3]),
                    _ => item.indices(signers_of(*mask).rev().map(u64::from)),
                }
            });
            let verifier = Verifier::new().backend(backend);
            let report = verifier.signatures_by(&set, &Vec::from_iter(items)).unwrap();
            assert_eq!((&verdicts(&report), &report.results), (&expected, &weights), "{backend}");
            let cached = Vec::from_iter(claims.iter().map(|(.., case)| case.item().key_cache(&cache)));
            assert_eq!(verdicts(&verifier.signatures(&cached, peer.suite()).unwrap()), expected, "{backend}");
        }
        assert!(cache.memory() > 0);
    }
}

#[test]
fn the_threshold_is_exact_and_is_only_for_true_aggregates() {
    const BIG: u128 = 1 << 125;
    // Two thirds of the whole weight are 2·BIG + 2/3.
    let set = key_set(MIN_PK, 4).weights(vec![BIG, BIG, BIG, 1]).unwrap().threshold(2, 3).unwrap();
    let cases = [&[0, 1, 3][..], &[0, 1], &[0, 1, 2, 3], &[3]].map(|signers| MIN_PK.fast_aggregate(signers, b"m"));
    let item = |case: usize, bits: &'static [u8]| Signed::new(&cases[case].signature).message(b"m").signers(bits);
    let items = [item(0, &[0b1011]), item(1, &[0b0011]), item(2, &[0b1111]), item(3, &[0b0001]), item(1, &[0b1111])];
    let report = Verifier::new().signatures_by(&set, &items).unwrap();
    assert_eq!(faults(&report), [(1, BelowThreshold, None), (3, EquationFalse, None), (4, EquationFalse, None)]);
    assert_eq!(report.results, [Some(2 * BIG + 1), None, Some(3 * BIG + 1), None, None]);

    let unnamed = |items| Verifier::new().identify(false).signatures_by(&set, items).unwrap();
    assert_eq!([&items[..1], &items[..2], &items[2..]].map(|items| unnamed(items).is_valid()), [true, false, false]);
    assert!(unnamed(&items[..1]).results.is_empty());

    let exactly = key_set(MIN_PK, 4).threshold(1, 2).unwrap();
    assert_eq!(Verifier::new().signatures_by(&exactly, &items[1..2]).unwrap().results, [Some(2)]);

    let apart = MIN_PK.aggregate(&[(0, b"old"), (1, b"new")]);
    let apart = [Signed::new(&apart.signature).signers(&[0b11]).messages([&b"old"[..], b"new"])];
    assert_eq!(faults(&Verifier::new().signatures_by(&exactly, &apart).unwrap()), [(0, NotAllowed, Some("messages"))]);
    assert_eq!(Verifier::new().signatures_by(&key_set(MIN_PK, 4), &apart).unwrap().results, [Some(2)]);
}

#[test]
fn signers_are_named_once_and_within_the_set() {
    let case = MIN_PK.fast_aggregate(&[0, 9], b"m");
    let signed = || Signed::new(&case.signature).message(b"m");
    let cases = [
        (signed().signers(&[1]), BadLength, "signers"),
        (signed().signers(&[1, 2, 0]), BadLength, "signers"),
        (signed().signers(&[1, 6]), BadIndex, "signers"),
        (signed().signers(&[0, 0]), BadCount, "signers"),
        (signed().signer_bitlist(&[1, 2]), BadLength, "signer_bitlist"),
        (signed().signer_bitlist(&[1, 14]), BadLength, "signer_bitlist"),
        (signed().signer_bitlist(&[]), BadLength, "signer_bitlist"),
        (signed().signer_bitlist(&[0, 4]), BadCount, "signer_bitlist"),
        (signed().indices([0, 10]), BadIndex, "indices[1]"),
        (signed().indices([1 << 32, 9]), BadIndex, "indices[0]"),
        (signed().indices([0, 9, 0]), BadIndex, "indices"),
        (signed().indices([]), BadCount, "indices"),
        (signed(), BadCount, "signers"),
        (signed().signers(&[1, 2]).indices([0, 9]), BadCount, "indices"),
        (case.item(), NotAllowed, "public_keys"),
        (signed().signers(&[1, 2]).public_key(&case.keys[0]), NotAllowed, "public_key"),
    ];
    let items = Vec::from_iter(cases.iter().map(|(item, ..)| item.clone()).chain([signed().signers(&[1, 2])]));
    let expected =
        Vec::from_iter(cases.iter().enumerate().map(|(index, (_, reason, field))| (index, *reason, Some(*field))));
    assert_eq!(faults(&Verifier::new().signatures_by(&key_set(MIN_PK, 10), &items).unwrap()), expected);

    let without_a_set = Verifier::new().signatures(&[case.item().signers(&[1, 2])], Suite::ETHEREUM).unwrap();
    assert_eq!(faults(&without_a_set), [(0, BadCount, Some("signers"))]);
}

#[test]
fn a_set_without_proofs_of_possession_takes_only_distinct_messages() {
    for peer in BOTH {
        let basic = Peer { dst: "BLS_SIG_RO_NUL_", ..peer };
        let shared = basic.fast_aggregate(&[0, 2], b"m");
        let distinct = basic.aggregate(&[(2, b"a"), (0, b"b")]);
        let by = |indices| Signed::new(&distinct.signature).indices(indices).messages([&b"a"[..], b"b"]);
        let items = [Signed::new(&shared.signature).signers(&[5]).message(b"m"), by([2, 0]), by([0, 2])];
        let report = Verifier::new().signatures_by(&key_set(basic, 3), &items).unwrap();
        assert_eq!(faults(&report), [(0, NotAllowed, Some("signers")), (2, EquationFalse, None)]);
        let vouched = KeySet::new(basic.suite().assume_possession(true), &keys(basic, 3)).unwrap();
        assert!(Verifier::new().signatures_by(&vouched, &items[..2]).unwrap().is_valid());
    }
}

#[test]
fn a_bad_key_is_refused_with_its_index() {
    for peer in BOTH {
        let moved = sum(peer.key_group, &peer.key(1), &outsider(peer.key_group));
        for (bad, reason) in [(moved, NotInSubgroup), (identity(peer.key_group), Identity), (vec![0x80; 47], BadLength)]
        {
            let mut keys = keys(peer, 5);
            keys[3] = bad;
            let error = KeySet::new(peer.suite(), &keys).unwrap_err().to_string();
            assert!(error.ends_with(&format!("keys[3] is invalid: {reason}")), "{error}");
        }
    }
}

fn in_json(count: u8) -> Value {
    json!({"suite": "ethereum", "keys": Vec::from_iter(keys(MIN_PK, count).iter().map(const_hex::encode_prefixed))})
}

#[test]
fn json_is_read_as_editors_save_it_and_refused_with_its_cause() {
    let with = |field: &str, value: Value| {
        let mut set = in_json(2);
        set[field] = value;
        set
    };
    let mut weighted = with("weights", json!(["5", 2]));
    weighted["threshold"] = "2 / 3".into();
    weighted["suite"] = "Ethereum".into();
    weighted["keys"][1] = const_hex::encode_upper(MIN_PK.key(1)).into();
    let set = KeySet::read(format!("\u{feff}{weighted:#}\n").replace('\n', "\r\n").as_bytes()).unwrap();
    let cases = [0, 1].map(|signer| MIN_PK.single(signer, b"m"));
    let items = [0, 1].map(|signer| Signed::new(&cases[signer].signature).indices([signer as u64]).message(b"m"));
    assert_eq!(Verifier::new().signatures_by(&set, &items).unwrap().results, [Some(5), None]);

    let key = const_hex::encode(MIN_PK.key(0));
    let refused = [
        (json!([]), "a JSON object"),
        (with("keys", json!([])), "it has 0 keys"),
        (with("keys", json!(key)), "`keys` must be an array"),
        (with("keys", json!([key, "oops", key])), "keys[1] is invalid: bad_hex"),
        (with("keys", json!([key, &key[2..]])), "keys[1] is invalid: bad_length"),
        (with("suite", json!("min-sig")), "need a dst"),
        (with("treshold", json!("2/3")), "unknown field `treshold`"),
        (with("threshold", json!("0.66")), "a fraction"),
        (with("threshold", json!("4/3")), "at most 1"),
        (with("threshold", json!("0/0")), "above 0"),
        (with("weights", json!(["1"])), "1 weights for 2 keys"),
        (with("weights", json!(["1", "1", "1"])), "more weights"),
        (with("weights", json!(["1", "-1"])), "weights[1]"),
        (with("weights", json!(["0", "0"])), "more than 0"),
        (with("weights", json!([u128::MAX.to_string(), "1"])), "less than 2^128"),
    ];
    for (json, cause) in refused {
        let error = KeySet::read(json.to_string().as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let twice = format!(r#"{{"threshold": "1/1", "keys": ["{key}"], "threshold": "1/2"}}"#);
    assert!(KeySet::read(twice.as_bytes()).unwrap_err().to_string().contains("duplicate field"));
}

#[test]
fn a_long_set_reports_its_progress_and_counts_indices_across_batches() {
    let mut set = in_json(1);
    let mut keys = vec![set["keys"][0].clone(); (1 << 16) + 2];
    keys[(1 << 16) + 1] = const_hex::encode(identity(MIN_PK.key_group)).into();
    set["keys"] = keys.into();
    let steps = RefCell::new(Vec::new());
    let read =
        KeySet::read_with_progress(set.to_string().as_bytes(), &|done, count| steps.borrow_mut().push((done, count)));
    assert!(read.unwrap_err().to_string().ends_with("keys[65537] is invalid: identity"));
    assert_eq!(steps.into_inner(), [(65_536, 65_538)]);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn mainnets_sync_aggregates_get_their_verdicts_alone_and_in_batches() {
    let file = public_json("rollups/sync_aggregates.json");
    let set = KeySet::new(Suite::ETHEREUM, &Vec::from_iter(list(&file["public_keys"]).iter().map(hex))).unwrap();
    let read = |case: &Value| {
        let verdict = match case["name"].as_str().unwrap() {
            _ if case["valid"] == true => Verdict::Valid,
            "made/63-bytes" | "made/no-signers" => Verdict::Malformed,
            _ => Verdict::False,
        };
        (["signature", "signers", "message"].map(|field| hex(&case[field])), verdict)
    };
    let cases = Vec::from_iter(list(&file["aggregates"]).iter().map(read));
    assert_eq!(cases.len(), 13);
    let mut mixed = Vec::from_iter(cases.iter().cycle().take(39));
    mixed.shuffle(&mut seeded(2));
    let alone = cases.iter().map(|case| (Verifier::new(), vec![case]));
    for (verifier, batch) in
        alone.chain(backends().into_iter().map(|own| (Verifier::new().backend(own), mixed.clone())))
    {
        let items =
            batch.iter().map(|([signature, bits, message], _)| Signed::new(signature).signers(bits).message(message));
        let report = verifier.signatures_by(&set, &Vec::from_iter(items)).unwrap();
        assert_eq!(verdicts(&report), Vec::from_iter(batch.iter().map(|(_, verdict)| *verdict)));
        assert!(report.results.iter().flatten().all(|weight| (510..=512).contains(weight)));
    }
}

//! Senders against libsecp256k1 and published transactions, and every rule broken once.

use crate::ecdsa::{COMBINED, address, recover};
use crate::rlp::Rlp;
use crate::support::{backends, faults, hex, list, public_json, seeded};
use pointgate_proofs::ecdsa::example::{Key, Secp256k1};
use pointgate_proofs::kzg::TransactionRules;
use pointgate_proofs::kzg::example::{Sidecar, transaction};
use pointgate_proofs::transactions::example::signed;
use pointgate_proofs::transactions::{Recovered, Rules, Transaction};
use pointgate_proofs::{Reason, Report, Verifier, Waiver};
use rand::RngExt;
use secp256k1::{PublicKey, SecretKey};
use serde_json::{Value, json};
use sha3::{Digest, Keccak256};
use std::collections::BTreeSet;

const CHAIN: u64 = 10;
const WAIVERS: [Waiver; 2] = [Waiver::Unprotected, Waiver::MissingBlobs];

fn verify(verifier: Verifier, transactions: &[Vec<u8>], rules: Rules) -> Report<Recovered> {
    verifier.transactions(&Vec::from_iter(transactions.iter().map(|bytes| Transaction::new(bytes))), rules).unwrap()
}

/// The type's byte, if any, and the list.
fn split(bytes: &[u8]) -> (&[u8], Rlp) {
    let (kind, list) = bytes.split_at(usize::from(bytes[0] < 0xc0));
    (kind, Rlp::decode(list))
}

/// An example of this type, with the list at `path` changed.
fn edited(kind: u8, path: &[usize], edit: impl FnOnce(&mut Vec<Rlp>)) -> Vec<u8> {
    let honest = signed(kind, CHAIN, 0);
    let (kind, mut list) = split(&honest);
    edit(list.entries(path));
    [kind, &list.encode()].concat()
}

fn number(value: u128) -> Rlp {
    Rlp::Raw(alloy_rlp::encode(value))
}

/// The key that signed a list which ends in v, r and s, by the EIPs and libsecp256k1.
fn signer(prefix: &[u8], list: &mut Rlp) -> Option<[u8; 65]> {
    let entries = list.entries(&[]);
    let (unsigned, signature) = entries.split_last_chunk::<3>().unwrap();
    let [v, r, s] = signature.each_ref().map(|entry| {
        let digits = alloy_rlp::Header::decode_bytes(&mut &entry.encode()[..], false).unwrap().to_vec();
        [vec![0; 32 - digits.len()], digits].concat()
    });
    let v = u128::from_be_bytes(*v.last_chunk().unwrap());
    let mut unsigned = unsigned.to_vec();
    if prefix.is_empty() && v >= 35 {
        unsigned.extend([(v - 35) / 2, 0, 0].map(number));
    }
    let parity = if prefix.is_empty() { (v + 1) % 2 } else { v };
    let hash = Keccak256::digest([prefix, &Rlp::List(unsigned).encode()].concat());
    recover(&hash, &[r, s].concat(), parity as u8)
}

#[test]
fn altered_transactions_recover_what_libsecp256k1_does() {
    let mut rng = seeded(3);
    let altered = |seed: u64| {
        let honest = signed((seed % 5) as u8, CHAIN, seed);
        let (kind, mut list) = split(&honest);
        let entries = list.entries(&[]);
        let data = [5, 6, 7, 7, 7][seed as usize % 5];
        let r = entries.len() - 2;
        match rng.random_range(0..4) {
            0 => entries[data] = Rlp::string(&vec![seed as u8; rng.random_range(0..700)]),
            1 => entries[r] = number(rng.random()),
            2 => entries[r + 1] = number(rng.random()),
            _ => assert_eq!(signer(kind, &mut list), Some(Key::<Secp256k1>::new(seed).public_key())),
        }
        let authority = (kind == [4]).then(|| address(&signer(&[5], &mut list.entries(&[9])[0]).unwrap()));
        let bytes = [kind, &list.encode()].concat();
        let expected = signer(kind, &mut list).map(|key| {
            (address(&key), Keccak256::digest(&bytes).to_vec(), key, seed as u8 % 5, Vec::from_iter(authority))
        });
        (bytes, expected)
    };
    let (transactions, expected): (Vec<_>, Vec<_>) = (0..255).map(altered).unzip();
    assert!(expected.contains(&None));
    for backend in backends() {
        let report = verify(Verifier::new().backend(backend).allow(WAIVERS), &transactions, Rules::new(CHAIN));
        let results = report.map_results(|it| {
            let authorities = Vec::from_iter(it.authorities.iter().map(|it| it.unwrap().to_vec()));
            (it.sender.to_vec(), it.hash.to_vec(), it.public_key, it.kind, authorities)
        });
        assert_eq!(results.results, expected, "{backend}");
    }
}

#[test]
fn each_fault_is_named_and_placed() {
    use Reason::{BadCount, BadEncoding, BadLength, NotAllowed, NotOnCurve, ScalarOutOfRange, Unsupported};
    let with = |kind, index, value| edited(kind, &[], |fields| fields[index] = value);
    let in_authorisation = |index, value| edited(4, &[9, 0], |fields| fields[index] = value);
    // With s = 1 and R = hG, the key is the identity.
    let keyless = edited(2, &[], |fields| {
        fields.truncate(9);
        let hash = Keccak256::digest([vec![2], Rlp::List(fields.clone()).encode()].concat());
        let point = PublicKey::from_secret_key(&SecretKey::from_secret_bytes(hash.into()).unwrap()).serialize();
        fields.extend([number((point[0] - 2).into()), Rlp::string(&point[1..]), number(1)]);
    });
    let mut cases = vec![
        (keyless, Reason::Identity, "s"),
        (Vec::new(), BadEncoding, "type"),
        ([&[0], &signed(0, CHAIN, 0)[..]].concat(), BadEncoding, "type"),
        ([&[5], &signed(2, CHAIN, 0)[1..]].concat(), BadEncoding, "type"),
        (alloy_rlp::encode(&signed(2, CHAIN, 0)[..]), BadEncoding, "type"),
        ([&signed(0, CHAIN, 0)[..], &[0]].concat(), BadEncoding, "transaction"),
        (signed(1, CHAIN, 0)[..100].to_vec(), BadEncoding, "transaction"),
        (edited(2, &[], |fields| fields.push(number(0))), BadEncoding, "body"),
        (signed(0, CHAIN + 1, 0), NotAllowed, "chain_id"),
        (signed(2, 0, 0), NotAllowed, "chain_id"),
        (with(2, 0, number((1 << 64) + u128::from(CHAIN))), BadEncoding, "chain_id"),
        (with(0, 6, number((1 << 65) + 35 + 2 * u128::from(CHAIN))), BadEncoding, "v"),
        (with(0, 6, number(1)), BadEncoding, "v"),
        (with(0, 6, number(29)), BadEncoding, "v"),
        (with(0, 0, number(1 << 64)), BadEncoding, "nonce"),
        (with(1, 2, Rlp::string(&[0, 1])), BadEncoding, "gas_price"),
        (with(2, 3, Rlp::string(&[1; 33])), BadEncoding, "max_fee_per_gas"),
        (with(2, 4, Rlp::Raw(vec![0x81, 1])), BadEncoding, "gas_limit"),
        (with(2, 5, Rlp::string(&[1; 19])), BadLength, "to"),
        (with(4, 5, Rlp::string(&[])), BadLength, "to"),
        (with(2, 7, Rlp::List(Vec::new())), BadEncoding, "data"),
        (edited(1, &[7, 0], |entry| entry.push(number(0))), BadEncoding, "access_list"),
        (with(2, 9, number(27)), BadEncoding, "y_parity"),
        (with(2, 10, number(0)), ScalarOutOfRange, "r"),
        (with(2, 10, number(5)), NotOnCurve, "r"),
        (with(4, 11, number(5)), NotOnCurve, "r"),
        (with(2, 11, Rlp::string(&[0xff; 32])), ScalarOutOfRange, "s"),
        (with(2, 11, Rlp::string(&[0x80; 32])), NotAllowed, "s"),
        (edited(3, &[10], Vec::clear), BadCount, "versioned_hashes"),
        (edited(3, &[10], |hashes| hashes.push(Rlp::string(&[2; 32]))), BadEncoding, "versioned_hashes[1]"),
        (edited(3, &[10], |hashes| hashes.resize(7, hashes[0].clone())), NotAllowed, "blobs"),
        (edited(4, &[9], Vec::clear), BadCount, "authorization_list"),
        (in_authorisation(2, number(1 << 64)), BadEncoding, "authorization_list[0]"),
        (in_authorisation(3, number(256)), BadEncoding, "authorization_list[0]"),
    ];
    cases.extend([0x64, 0x6a, 0x71, 0x78, 0x7e, 0xff].map(|kind| (vec![kind, 0xc0], Unsupported, "type")));
    let creation = with(2, 5, Rlp::string(&[]));
    let transactions =
        Vec::from_iter(cases.iter().map(|(bytes, ..)| bytes.clone()).chain([creation, signed(4, CHAIN, 7)]));
    let report = verify(Verifier::new().allow(WAIVERS), &transactions, Rules::new(CHAIN));
    let named = cases.iter().enumerate().map(|(index, (_, reason, field))| (index, *reason, Some(*field)));
    assert_eq!(faults(&report), Vec::from_iter(named));
    assert!(report.results[..cases.len()].iter().all(Option::is_none));
    let last = report.results[cases.len() + 1].as_ref().unwrap();
    let [sender, authority] = [7, !7].map(|seed| Key::<Secp256k1>::new(seed).address());
    assert_eq!((last.sender, &last.authorities[..]), (sender, &[Some(authority)][..]));
    assert!(Verifier::new().transactions(&[], Rules::new(0)).is_err());
}

#[test]
fn a_skipped_authorisation_leaves_the_others_in_place() {
    let spoilt = [
        (0, number(u128::from(CHAIN) + 1)),
        (0, number((1 << 64) + u128::from(CHAIN))),
        (2, number(u64::MAX.into())),
        (3, number(2)),
        (4, number(0)),
        (4, number(5)),
        (5, Rlp::string(&[0x80; 32])),
    ];
    let mut expected = Vec::new();
    let bytes = edited(4, &[9], |entries| {
        let honest = entries.remove(0);
        for (index, value) in spoilt {
            let [mut skipped, mut for_any_chain] = [honest.clone(), honest.clone()];
            skipped.entries(&[])[index] = value;
            for_any_chain.entries(&[])[0] = number(0);
            for_any_chain.entries(&[])[2] = number(entries.len() as u128);
            expected.extend([None, Some(address(&signer(&[5], &mut for_any_chain).unwrap()).try_into().unwrap())]);
            entries.extend([skipped, for_any_chain]);
        }
    });
    assert_eq!(verify(Verifier::new(), &[bytes], Rules::new(CHAIN)).results[0].as_ref().unwrap().authorities, expected);
}

#[test]
fn what_is_unsafe_needs_its_own_waiver() {
    let transactions = [edited(0, &[], |fields| fields[6] = number(27)), signed(2, CHAIN, 0), signed(3, CHAIN, 0)];
    let with = |waivers: &[Waiver]| verify(Verifier::new().allow(waivers.to_vec()), &transactions, Rules::new(CHAIN));
    let refusals = [(0, Reason::NotAllowed, Some("chain_id")), (2, Reason::NotAllowed, Some("blobs"))];
    assert_eq!(faults(&with(&[])), refusals);
    for (own, waiver) in WAIVERS.into_iter().enumerate() {
        assert!(with(&[]).invalid[own].hint.as_ref().unwrap().starts_with(waiver.name()));
        let report = with(&[waiver]);
        assert_eq!(faults(&report), [refusals[1 - own]]);
        let warnings = Vec::from_iter(report.warnings.iter().map(|it| (it.code, it.items.clone())));
        assert_eq!(warnings, [(waiver.name(), vec![refusals[own].0])]);
    }
}

#[test]
fn blobs_are_verified_under_any_waiver_and_left_out_of_the_hash() {
    let sidecar = Sidecar::with_cell_proofs(1);
    let honest = transaction(std::slice::from_ref(&sidecar));
    let in_block = [vec![3], split(&honest).1.entries(&[])[0].encode()].concat();
    let transactions = [signed(2, 1, 0), transaction(&[sidecar.forged()]), honest, in_block.clone()];
    let verifier = Verifier::new().allow(WAIVERS);
    let report = verify(verifier, &transactions, Rules::new(1));
    assert_eq!(faults(&report), [(1, Reason::EquationFalse, None)]);
    assert_eq!((&report.results[1], &report.results[2]), (&None, &report.results[3]));
    assert_eq!(report.results[2].as_ref().unwrap().hash[..], Keccak256::digest(in_block)[..]);
    let report = verify(verifier, &transactions[2..], Rules::new(1).blobs(TransactionRules::new().wrapper_version(0)));
    assert_eq!(faults(&report), [(0, Reason::NotAllowed, Some("wrapper_version"))]);
}

#[test]
fn a_stated_key_or_sender_must_be_the_one_that_is_recovered() {
    let transactions =
        Vec::from_iter((0..COMBINED as u64).map(|seed| signed([0, 1, 2, 4][seed as usize % 4], CHAIN, seed % 61)));
    let recovered = verify(Verifier::new(), &transactions, Rules::new(CHAIN)).results;
    let own = |index: usize| recovered[index].as_ref().unwrap();
    let with_key = |(index, bytes)| match index % 5 {
        0 => Transaction::new(bytes),
        _ => Transaction::new(bytes).public_key(&own(index).public_key),
    };
    let mut items = Vec::from_iter(transactions.iter().map(Vec::as_slice).enumerate().map(with_key));
    // This key passes plain verification, but the other parity recovers another.
    let other_parity = edited(2, &[], |fields| fields[9] = number((fields[9].encode() == [0x80]).into()));
    items[1] = Transaction::new(&other_parity).public_key(&own(0).public_key);
    items[2] = items[2].public_key(&[]);
    items[3] = items[3].sender(&[]);
    items[5] = items[5].sender(&own(6).sender);
    items[6] = items[6].sender(&own(5).sender);
    items[7] = items[7].sender(&own(7).sender);
    items[8] = items[8].public_key(&own(9).public_key).sender(&own(9).sender);
    items[199] = items[199].public_key(&own(8).public_key);
    let named = [
        (1, Reason::EquationFalse, Some("public_key")),
        (2, Reason::BadLength, Some("public_key")),
        (3, Reason::BadLength, Some("sender")),
        (5, Reason::EquationFalse, Some("sender")),
        (6, Reason::EquationFalse, Some("sender")),
        (8, Reason::EquationFalse, Some("public_key")),
        (199, Reason::EquationFalse, Some("public_key")),
    ];
    let mut expected = recovered.clone();
    named.iter().for_each(|(index, ..)| expected[*index] = None);
    for backend in backends() {
        let verifier = Verifier::new().backend(backend);
        let report = verifier.transactions(&items, Rules::new(CHAIN)).unwrap();
        assert_eq!((faults(&report), &report.results), (named.to_vec(), &expected), "{backend}");
        assert_eq!(faults(&verifier.transactions(&items[..10], Rules::new(CHAIN)).unwrap()), named[..6]);
        let hasty = verifier.identify(false).transactions(&items[9..], Rules::new(CHAIN)).unwrap();
        assert!(!hasty.is_valid() && hasty.results.is_empty());
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn published_transactions() {
    let file = public_json("rollups/transactions.json");
    let cases = list(&file);
    assert_eq!(cases.len(), 191);
    let transactions = Vec::from_iter(cases.iter().map(|case| hex(&case["transaction"])));
    let described = |result: &Option<Recovered>| {
        result.as_ref().map(|it| {
            let authorities = Vec::from_iter(it.authorities.iter().map(|it| it.map(const_hex::encode_prefixed)));
            json!([const_hex::encode_prefixed(it.sender), const_hex::encode_prefixed(it.hash), authorities])
        })
    };
    let expected = |case: &Value, chain| {
        let is_valid = case["sender"].is_string() && case["chain_id"].as_u64().is_none_or(|own| own == chain);
        is_valid.then(|| json!([case["sender"], case["hash"], case.get("authorities").unwrap_or(&json!([]))]))
    };
    let chains = BTreeSet::from_iter(cases.iter().filter_map(|case| case["chain_id"].as_u64()));
    for (backend, chain) in backends().into_iter().flat_map(|backend| chains.iter().map(move |it| (backend, *it))) {
        let verifier = Verifier::new().backend(backend).allow(WAIVERS);
        let rules = Rules::new(chain).blobs(TransactionRules::new().wrapper_version(0).max_blobs(9));
        let alone = Vec::from_iter(transactions.chunks(1).map(|it| verify(verifier, it, rules).results.remove(0)));
        for (case, result) in cases.iter().zip(&alone) {
            assert_eq!(described(result), expected(case, chain), "{} on {backend}", case["name"]);
        }
        // Five copies in one batch, of which the middle three bring their keys.
        let copy = |number| {
            transactions.iter().zip(&alone).map(move |(bytes, result)| match result {
                Some(result) if (1..4).contains(&number) => Transaction::new(bytes).public_key(&result.public_key),
                _ => Transaction::new(bytes),
            })
        };
        let together = verifier.transactions(&Vec::from_iter((0..5).flat_map(copy)), rules).unwrap();
        assert_eq!(together.results, [&alone[..]; 5].concat(), "{backend}");
    }
}

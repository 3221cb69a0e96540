//! Seeded mutations of transactions, judged by pointgate and by alloy: `cargo test -p pointgate-benches --features alloy`.

use crate::inputs::generator;
use alloy_consensus::transaction::SignerRecoverable;
use alloy_consensus::{EthereumTxEnvelope, Transaction as _, TxEip4844};
use alloy_eips::Decodable2718;
use alloy_rlp::{Header, PayloadView};
use pointgate_proofs::transactions::{Rules, Transaction, example};
use pointgate_proofs::{Verifier, Waiver};
use rand::{Rng, RngExt};

const CHAIN: u64 = 10;
const MUTATIONS: u64 = 20_000;

/// The sender, the hash and the authorities.
type Outcome = (Vec<u8>, Vec<u8>, Vec<Option<Vec<u8>>>);

/// With the rules that alloy leaves to its caller. It also decodes `00` before a legacy transaction, which no node takes.
fn alloy(bytes: &[u8]) -> Option<Outcome> {
    let envelope = EthereumTxEnvelope::<TxEip4844>::decode_2718_exact(bytes).ok()?;
    let has_good_hashes = envelope
        .blob_versioned_hashes()
        .is_none_or(|hashes| (1..=6).contains(&hashes.len()) && hashes.iter().all(|hash| hash[0] == 1));
    let is_admitted = bytes[0] != 0
        && envelope.chain_id().is_none_or(|chain| chain == CHAIN)
        && has_good_hashes
        && envelope.authorization_list().is_none_or(|list| !list.is_empty());
    let sender = SignerRecoverable::recover_signer(&envelope).ok().filter(|_| is_admitted)?;
    let authorities = envelope.authorization_list().unwrap_or_default().iter().map(|entry| {
        let applies =
            [Ok(0), Ok(CHAIN)].contains(&u64::try_from(entry.chain_id).map_err(drop)) && entry.nonce < u64::MAX;
        entry.recover_authority().ok().filter(|_| applies).map(|address| address.to_vec())
    });
    Some((sender.to_vec(), envelope.tx_hash().to_vec(), authorities.collect()))
}

/// Changes one entry at some depth, and mends the lengths around it.
fn mutate(value: &[u8], random: &mut impl Rng) -> Vec<u8> {
    if let Ok(PayloadView::List(entries)) = Header::decode_raw(&mut &value[..])
        && !entries.is_empty()
        && random.random_bool(0.9)
    {
        let mut entries = Vec::from_iter(entries.into_iter().map(<[u8]>::to_vec));
        let at = random.random_range(0..entries.len());
        match random.random_range(0..12) {
            0 => drop(entries.remove(at)),
            1 => entries.insert(at, entries[at].clone()),
            _ => entries[at] = mutate(&entries[at], random),
        }
        let mut list = Vec::new();
        Header { list: true, payload_length: entries.concat().len() }.encode(&mut list);
        return [list, entries.concat()].concat();
    }
    let length = [0, 1, 1, 2, 8, 9, 16, 17, 19, 20, 21, 32, 33, 56][random.random_range(0..14)];
    let mut string = Vec::from_iter((0..length).map(|_| random.random::<u8>()));
    match random.random_range(0..8) {
        0 => return vec![0xc0],
        1 => return alloy_rlp::encode([0u8, 1, 2, 26, 27, 28, 29, 35, 55, 56][random.random_range(0..10)]),
        2 => return [&[0xb8, length as u8], &string[..]].concat(),
        3 => string.fill(0xff),
        4 => string.iter_mut().take(1).for_each(|byte| *byte = 0),
        _ => {}
    }
    alloy_rlp::encode(&string[..])
}

/// alloy holds a price or a fee in 128 bits, where the protocol has 256.
fn has_wide_fee(bytes: &[u8]) -> bool {
    let (kind, mut list) = bytes.split_at(usize::from(bytes[0] < 0xc0));
    let Ok(PayloadView::List(entries)) = Header::decode_raw(&mut list) else { return false };
    let fees: &[usize] = match kind {
        [] => &[1],
        [1] => &[2],
        [3] => &[2, 3, 9],
        _ => &[2, 3],
    };
    fees.iter().any(|at| entries[*at].len() > 17)
}

#[test]
fn mutations_get_the_results_of_alloy() {
    let mut random = generator();
    let honest = Vec::from_iter((0..50).map(|seed| example::signed((seed % 5) as u8, CHAIN, seed)));
    let transactions = Vec::from_iter(honest.iter().cycle().take(MUTATIONS as usize).map(|bytes| {
        let (kind, list) = bytes.split_at(usize::from(bytes[0] < 0xc0));
        let mut bytes = bytes.clone();
        let at = random.random_range(0..bytes.len());
        match random.random_range(0..10) {
            0 => bytes[at] ^= 1 << random.random_range(0..8),
            1 => bytes.insert(if at % 2 == 0 { 0 } else { bytes.len() }, random.random_range(0..6)),
            _ => bytes = [kind, &mutate(list, &mut random)].concat(),
        }
        bytes
    }));
    let items = Vec::from_iter(transactions.iter().map(|bytes| Transaction::new(bytes)));
    let verifier = Verifier::new().allow([Waiver::Unprotected, Waiver::MissingBlobs]);
    let report = verifier.transactions(&items, Rules::new(CHAIN)).unwrap().map_results(|it| {
        (it.sender.to_vec(), it.hash.to_vec(), it.authorities.iter().map(|it| it.map(Vec::from)).collect())
    });
    assert!((items.len() / 4..items.len() * 9 / 10).contains(&report.invalid.len()));
    for (bytes, ours) in transactions.iter().zip(report.results) {
        let theirs = alloy(bytes);
        if !(theirs.is_none() && ours.is_some() && has_wide_fee(bytes)) {
            assert_eq!(ours, theirs, "{}", hex::encode(bytes));
        }
    }
}

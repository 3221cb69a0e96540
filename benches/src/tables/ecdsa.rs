//! Senders and ECDSA beside libsecp256k1, asmcrypto and aws-lc, and the cost of naming false keys.

use crate::document::{Table, figure};
use crate::ecdsa_peers::{self as peers, Sender};
use crate::inputs::generator;
use crate::timing::{Side, best, timed};
use anyhow::Result;
use pointgate_proofs::Verifier;
use pointgate_proofs::ecdsa::example::{Key, P256, Secp256k1};
use pointgate_proofs::ecdsa::{self, Curve, PublicKey, Signed};
use pointgate_proofs::transactions::{Rules, Transaction, example};
use rand::RngExt;
use rand::seq::index;
use rayon::ThreadPoolBuilder;
use std::thread;

const COUNT: usize = 1024;
const CHAIN: u64 = 10;
const ROUNDS: usize = 8;
/// The types that have one signature each, about as often as a rollup sees them.
const KINDS: [u8; 8] = [2, 2, 0, 2, 2, 0, 2, 1];

/// Token transfers, each from an account of its own.
struct Block {
    transactions: Vec<Vec<u8>>,
    keys: Vec<PublicKey>,
    senders: Vec<Sender>,
}

impl Block {
    fn new() -> Self {
        let seeds = || 0..COUNT as u64;
        let transactions =
            Vec::from_iter(seeds().zip(KINDS.iter().cycle()).map(|(seed, kind)| example::signed(*kind, CHAIN, seed)));
        let senders = transactions.iter().map(|bytes| peers::libsecp256k1_recover(bytes)).collect();
        Self { transactions, senders, keys: seeds().map(|seed| Key::<Secp256k1>::new(seed).public_key()).collect() }
    }

    /// In calls of `size` transactions. Those beyond `keys` come without.
    fn admit(&self, size: usize, keys: &[PublicKey]) -> usize {
        let item = |(index, bytes)| {
            keys.get(index).map_or(Transaction::new(bytes), |key: &PublicKey| Transaction::new(bytes).public_key(key))
        };
        let items = Vec::from_iter(self.transactions.iter().map(Vec::as_slice).enumerate().map(item));
        let invalid_count = |(items, senders): (_, &[Sender])| {
            let report = Verifier::new().transactions(items, Rules::new(CHAIN)).expect("good options");
            let mut results = report.results.iter().zip(senders);
            assert!(results.all(|(result, sender)| result.as_ref().is_none_or(|it| (it.sender, it.hash) == *sender)));
            report.invalid.len()
        };
        items.chunks(size).zip(self.senders.chunks(size)).map(invalid_count).sum()
    }

    fn ours<'a>(&'a self, size: usize, keys: &'a [PublicKey], false_keys: usize) -> Side<'a> {
        timed(COUNT, move || assert_eq!(self.admit(size, keys), false_keys))
    }

    fn peer<'a>(&'a self, senders: impl Fn(&Self) -> Vec<Sender> + 'a) -> Side<'a> {
        timed(COUNT, move || assert!(senders(self) == self.senders))
    }
}

pub fn against_peers() -> String {
    let block = Block::new();
    let recovery = || block.peer(|it| it.transactions.iter().map(|bytes| peers::libsecp256k1_recover(bytes)).collect());
    let verification = block.peer(|it| {
        it.transactions.iter().zip(&it.keys).map(|(bytes, key)| peers::libsecp256k1_verify(bytes, key)).collect()
    });
    let mut table = Table::new("Work | pointgate, µs each | Peer | Its µs | Times faster");
    let mut row = |work: &str, ours, name: &str, peer| {
        let [ours, peer] = best(ROUNDS, [ours, peer]).map(|seconds| seconds * 1e6);
        table.row(format!("{work} | {} | {name} | {} | **{}**", figure(ours), figure(peer), figure(peer / ours)));
    };
    row("The senders of 1,024 transactions", block.ours(COUNT, &[], 0), "libsecp256k1", recovery());
    #[cfg(feature = "ecdsa-peers")]
    if pointgate_core::Backend::Auto.resolve() == Ok(pointgate_core::Backend::Ifma) {
        let peer = block.peer(|it| it.transactions.as_chunks().0.iter().flat_map(peers::asmcrypto_recover).collect());
        row("The same", block.ours(COUNT, &[], 0), "asmcrypto", peer);
    }
    row("The same, with public keys given", block.ours(COUNT, &block.keys, 0), "libsecp256k1", verification);
    row("16 transactions", block.ours(16, &[], 0), "libsecp256k1", recovery());
    row("1 transaction", block.ours(1, &[], 0), "libsecp256k1", recovery());

    let mut random = generator();
    let passkeys = Vec::from_iter((0..COUNT as u64).map(Key::<P256>::new).map(|key| {
        let hash: [u8; 32] = random.random();
        (hash, key.sign(&hash), key.public_key())
    }));
    let ours = timed(COUNT, || {
        let items = passkeys.iter().map(|(hash, signature, key)| Signed::new(hash, &signature[..64]).public_key(key));
        let report = Verifier::new().ecdsa(&Vec::from_iter(items), ecdsa::Rules::new().curve(Curve::P256));
        assert!(report.expect("good options").is_valid());
    });
    #[cfg(feature = "ecdsa-peers")]
    {
        let verifies = |(hash, signature, key): &([u8; 32], [u8; 65], PublicKey)| {
            peers::aws_lc_verifies(hash, &signature[..64], key)
        };
        row("1,024 P-256 signatures", ours, "aws-lc", timed(COUNT, || assert!(passkeys.iter().all(verifies))));
    }
    #[cfg(not(feature = "ecdsa-peers"))]
    table.row(format!(
        "1,024 P-256 signatures | {} | aws-lc needs the feature `ecdsa-peers` | | ",
        figure(best(ROUNDS, [ours])[0] * 1e6)
    ));
    table.to_string()
}

pub fn false_keys_and_threads() -> Result<String> {
    let block = Block::new();
    let mut table = Table::new("1,024 transactions | Time | Against");
    for count in [1, 8, 64, COUNT] {
        let mut keys = block.keys.clone();
        index::sample(&mut generator(), COUNT, count).into_iter().for_each(|at| keys[at] = block.keys[at ^ 1]);
        let [forged, clean] = best(ROUNDS / 2, [block.ours(COUNT, &keys, count), block.ours(COUNT, &block.keys, 0)]);
        table.row(format!("With keys, {count} of them false | {}× | A clean batch", figure(forged / clean)));
    }

    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let (shared, apart) = (pool(2)?, [pool(1)?, pool(1)?]);
    for (name, keys) in [("Without keys", &[][..]), ("With keys", &block.keys)] {
        let admit = || assert_eq!(block.admit(COUNT, keys), 0);
        let side_by_side =
            || thread::scope(|scope| apart.iter().for_each(|pool| drop(scope.spawn(|| pool.install(admit)))));
        let [together, apart] = best(ROUNDS, [timed(1, || shared.install(admit)), timed(2, side_by_side)]);
        let ratio = figure(together / apart);
        table.row(format!("{name}, on two threads | {ratio}× | Two batches at once, on a thread each"));
    }
    Ok(table.to_string())
}

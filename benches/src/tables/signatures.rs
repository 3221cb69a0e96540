//! BLS signatures beside blst, and the cost of naming false ones.

use crate::blst_signatures::{self, DST};
use crate::document::{Table, figure};
use crate::inputs::generator;
use crate::timing::{Side, best, timed};
use blst::min_pk::{PublicKey, SecretKey};
use pointgate_proofs::Verifier;
use pointgate_proofs::signatures::{KeyCache, Signed, Suite};
use rand::RngExt;
use rand::seq::index;

const COUNT: usize = 512;

#[derive(Clone)]
struct Item {
    key: [u8; 48],
    message: [u8; 32],
    signature: [u8; 96],
}

impl Item {
    fn signed(&self) -> Signed<'_> {
        Signed::new(&self.signature).public_key(&self.key).message(&self.message)
    }
}

/// Each under a key of its own.
fn items(one_message: bool) -> Vec<Item> {
    let mut random = generator();
    let common = random.random();
    let item = |_| {
        let secret = SecretKey::key_gen(&random.random::<[u8; 32]>(), &[]).expect("enough bytes");
        let message: [u8; 32] = if one_message { common } else { random.random() };
        Item { key: secret.sk_to_pk().compress(), message, signature: secret.sign(&message, DST, &[]).compress() }
    };
    (0..COUNT).map(item).collect()
}

/// With `count` signatures negated, at random places.
fn with_false(items: &[Item], count: usize) -> Vec<Item> {
    const SIGN_FLAG: u8 = 0x20;
    let mut items = items.to_vec();
    index::sample(&mut generator(), items.len(), count).into_iter().for_each(|at| items[at].signature[0] ^= SIGN_FLAG);
    items
}

fn invalid_count(items: &[Item]) -> usize {
    let items = Vec::from_iter(items.iter().map(Item::signed));
    Verifier::new().signatures(&items, Suite::ETHEREUM).expect("good options").invalid.len()
}

fn ours(items: &[Item], false_ones: usize) -> Side<'_> {
    timed(1, move || assert_eq!(invalid_count(items), false_ones))
}

/// With keys that it has seen before.
fn ours_cached<'a>(items: &'a [Item], cache: &'a KeyCache) -> Side<'a> {
    timed(1, move || {
        let items = Vec::from_iter(items.iter().map(|item| item.signed().key_cache(cache)));
        assert!(Verifier::new().signatures(&items, Suite::ETHEREUM).expect("good options").is_valid());
    })
}

fn blst(items: &[Item], keeps_keys: bool) -> Side<'_> {
    let mut random = generator();
    let decode = || Vec::from_iter(items.iter().map(|item| PublicKey::key_validate(&item.key).expect("a key")));
    let mut keys = decode();
    timed(1, move || {
        if !keeps_keys {
            keys = decode();
        }
        blst_signatures::verify(&keys, items.iter().map(|item| (&item.message[..], &item.signature[..])), &mut random);
    })
}

pub fn against_blst() -> String {
    let distinct = items(false);
    let one_message = items(true);
    let mut table = Table::new(
        "Work | Known keys: pointgate, ms | blst | Times faster | New keys: pointgate, ms | blst | Times faster",
    );
    let rows = [
        ("512 signatures on distinct messages", &distinct[..], 6),
        ("512 signatures on one message", &one_message[..], 12),
        ("1 signature", &distinct[..1], 20),
    ];
    let cells =
        |ours: f64, blst: f64| format!("{} | {} | **{}**", figure(ours * 1e3), figure(blst * 1e3), figure(blst / ours));
    for (name, items, rounds) in rows {
        let cache = KeyCache::new(1 << 20);
        let times = best(rounds, [ours_cached(items, &cache), blst(items, true), ours(items, 0), blst(items, false)]);
        table.row(format!("{name} | {} | {}", cells(times[0], times[1]), cells(times[2], times[3])));
    }
    table.to_string()
}

/// The cost of one false item against a clean batch, and of the worst number against a call for each item.
fn naming(name: &str, items: &[Item]) -> String {
    const PLACES: usize = 4;
    // Where the false item stands can decide how long the search takes.
    let one_false = Vec::from_iter((0..PLACES).map(|turn| {
        let mut items = with_false(items, 1);
        let places = turn * items.len() / PLACES;
        items.rotate_left(places);
        items
    }));
    let in_turn = timed(PLACES, || one_false.iter().for_each(|items| assert_eq!(invalid_count(items), 1)));
    let [clean, one] = best(3, [ours(items, 0), in_turn]);

    let against_single_calls = |count: usize| {
        let forged = with_false(items, count);
        let [batch, single] = best(2, [ours(&forged, count), ours(&items[..1], 0)]);
        (batch / (single * items.len() as f64), count)
    };
    let ratios = [32, 8, 2, 1].map(|share| against_single_calls(items.len() / share));
    let (worst, count) = ratios.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("four ratios");
    format!("{} on {name} | {}× | {}× ({count} false)", items.len(), figure(one / clean), figure(worst))
}

pub fn naming_costs() -> String {
    let distinct = items(false);
    let one_message = items(true);
    let mut costs =
        Table::new("Signatures | One false, against a clean batch | The worst number, against a call for each");
    for (name, items) in [("distinct messages", &distinct), ("one message", &one_message)] {
        for count in [64, COUNT] {
            costs.row(naming(name, &items[..count]));
        }
    }
    costs.to_string()
}

//! Aggregates against key sets beside blst, EigenLayer's certificates beside arkworks, and loading a large key set.

use crate::blst_signatures::{self, DST};
use crate::document::{Table, figure};
use crate::inputs::generator;
use crate::peers::arkworks;
use crate::timing::{Side, best, timed};
use anyhow::{Context, Result};
use blst::MultiPoint;
use blst::min_pk::{AggregatePublicKey, PublicKey, SecretKey};
use pointgate_core::Encoding;
use pointgate_core::typed::{Bn254, Fr, G1, G2, Options, Point, Verification};
use pointgate_proofs::Verifier;
use pointgate_proofs::signatures::{EigenLayerCertificate, KeyCache, KeySet, NonSigner, Signed, Suite};
use rand::RngExt;
use rand::seq::index;
use sha3::{Digest, Keccak256};
use std::{fs, time::Instant};

struct Aggregate {
    bits: Vec<u8>,
    message: [u8; 32],
    signature: [u8; 96],
}

struct Committee {
    keys: Vec<PublicKey>,
    set: KeySet,
    aggregates: Vec<Aggregate>,
}

fn secret_key(secret: u128) -> SecretKey {
    SecretKey::from_bytes(&[[0; 16], secret.to_be_bytes()].concat()).expect("it is neither 0 nor r")
}

impl Aggregate {
    fn signers<'a, K>(&'a self, keys: &'a [K]) -> impl Iterator<Item = &'a K> {
        keys.iter().enumerate().filter(|(place, _)| self.bits[place / 8] >> (place % 8) & 1 == 1).map(|(_, key)| key)
    }

    fn signed(&self) -> Signed<'_> {
        Signed::new(&self.signature).message(&self.message)
    }
}

impl Committee {
    /// Each aggregate is by another 95% of the keys, on a message of its own.
    fn new(size: usize, count: usize) -> Self {
        let mut random = generator();
        // Short enough for any sum of them to fit.
        let secrets = Vec::from_iter((0..size).map(|_| random.random::<u128>() >> 32));
        let keys = Vec::from_iter(secrets.iter().map(|secret| secret_key(*secret).sk_to_pk()));
        let aggregate = |_| {
            let signers = index::sample(&mut random, size, size * 95 / 100);
            let mut bits = vec![0; size / 8];
            signers.iter().for_each(|place| bits[place / 8] |= 1 << (place % 8));
            let message: [u8; 32] = random.random();
            let signature = secret_key(signers.iter().map(|place| secrets[place]).sum()).sign(&message, DST, &[]);
            Aggregate { bits, message, signature: signature.compress() }
        };
        let aggregates = (0..count).map(aggregate).collect();
        let set =
            KeySet::new(Suite::ETHEREUM, &Vec::from_iter(keys.iter().map(PublicKey::compress))).expect("good keys");
        Self { keys, set, aggregates }
    }

    fn ours(&self, count: usize) -> Side<'_> {
        timed(1, move || {
            let items = Vec::from_iter(self.aggregates[..count].iter().map(|own| own.signed().signers(&own.bits)));
            assert!(Verifier::new().signatures_by(&self.set, &items).expect("good options").is_valid());
        })
    }

    /// With decoded keys, which one call adds up.
    fn blst(&self, count: usize) -> Side<'_> {
        let aggregates = &self.aggregates[..count];
        let mut random = generator();
        timed(1, move || {
            let sum = |own: &Aggregate| Vec::from_iter(own.signers(&self.keys).copied()).add().to_public_key();
            let signed = aggregates.iter().map(|own| (&own.message[..], &own.signature[..]));
            blst_signatures::verify(&Vec::from_iter(aggregates.iter().map(sum)), signed, &mut random);
        })
    }

    /// The first aggregate, with its signers' keys spelt out.
    fn by_public_keys<'a>(&'a self, cache: Option<&'a KeyCache>) -> Side<'a> {
        let aggregate = &self.aggregates[0];
        let keys = Vec::from_iter(aggregate.signers(&self.keys).map(PublicKey::compress));
        timed(1, move || {
            let item = aggregate.signed().public_keys(keys.iter().map(|key| &key[..]));
            let item = cache.into_iter().fold(item, Signed::key_cache);
            assert!(Verifier::new().signatures(&[item], Suite::ETHEREUM).expect("good options").is_valid());
        })
    }
}

struct Certificate {
    message: [u8; 32],
    signature: Vec<u8>,
    apk_g2: Vec<u8>,
    quorum_apks: [Vec<u8>; 2],
    non_signers: Vec<(Vec<u8>, u8)>,
}

fn evm(point: impl Point) -> Vec<u8> {
    point.encode(Encoding::Evm).expect("BN254 has that encoding")
}

impl Certificate {
    /// With two quorums and eight non-signers, all its own.
    fn new(random: &mut impl RngExt) -> Self {
        let message: [u8; 32] = random.random();
        let mut scalar = || Fr::<Bn254>::from(random.random::<u128>());
        let key = |secret| evm(G1::<Bn254>::generator() * secret);
        let absent = Vec::from_iter((0..8u8).map(|place| (scalar(), 1 + place % 2)));
        let quorums = [scalar(), scalar()];
        let secret =
            absent.iter().fold(quorums[0] + quorums[1], |rest, (own, count)| rest - *own * Fr::<Bn254>::from(*count));
        let mut non_signers = Vec::from_iter(absent.into_iter().map(|(own, count)| (key(own), count)));
        non_signers.sort_by_key(|(key, _)| Keccak256::digest(key));
        let hash = Verification::new(Options::new()).expect("good options").try_and_increment(&[message])[0];
        let apk_g2 = evm(G2::<Bn254>::generator() * secret);
        Self { message, signature: evm(hash * secret), apk_g2, quorum_apks: quorums.map(key), non_signers }
    }

    fn item(&self) -> EigenLayerCertificate<'_> {
        let non_signers =
            self.non_signers.iter().map(|(public_key, count)| NonSigner { public_key, count: (*count).into() });
        let item = EigenLayerCertificate::new(&self.message, &self.signature, &self.apk_g2);
        item.quorums(self.quorum_apks.iter().map(Vec::as_slice), non_signers)
    }

    fn for_arkworks(&self) -> Vec<u8> {
        let counts = [self.quorum_apks.len(), self.non_signers.len()].map(|count| [count as u8]);
        let start =
            [&self.message[..], &self.signature, &self.apk_g2, &counts[0], &self.quorum_apks.concat(), &counts[1]]
                .concat();
        start
            .into_iter()
            .chain(self.non_signers.iter().flat_map(|(key, count)| [&key[..], &[*count]].concat()))
            .collect()
    }
}

pub fn against_peers() -> String {
    let mut table = Table::new("Work | pointgate, ms | Against | ms | Times faster");
    let mut row = |name: &str, peer: &str, rounds: usize, sides: [Side<'_>; 2]| {
        let [ours, theirs] = best(rounds, sides).map(|seconds| seconds * 1e3);
        table.row(format!("{name} | {} | {peer} | {} | **{}**", figure(ours), figure(theirs), figure(theirs / ours)));
    };
    let (small, large) = (Committee::new(512, 64), Committee::new(16_384, 1));
    let blst = "blst with decoded keys";
    row("1 aggregate by 95% of 512 known keys", blst, 20, [small.ours(1), small.blst(1)]);
    row("64 such aggregates", "the same, as one batch", 12, [small.ours(64), small.blst(64)]);
    row("1 aggregate by 95% of 16,384 known keys", blst, 20, [large.ours(1), large.blst(1)]);
    let cache = KeyCache::new(1 << 20);
    row(
        "The first, as `public_keys` that were seen before",
        blst,
        20,
        [small.by_public_keys(Some(&cache)), small.blst(1)],
    );
    row("The same", "pointgate with the key set", 20, [small.by_public_keys(Some(&cache)), small.ours(1)]);
    row("The first, as `public_keys` that are new", blst, 12, [small.by_public_keys(None), small.blst(1)]);

    let mut random = generator();
    let certificates = Vec::from_iter((0..64).map(|_| Certificate::new(&mut random)));
    let ours = timed(1, || {
        let items = Vec::from_iter(certificates.iter().map(Certificate::item));
        assert!(Verifier::new().eigenlayer(&items).expect("good options").is_valid());
    });
    let input = Vec::from_iter(certificates.iter().flat_map(Certificate::for_arkworks));
    let sides = [ours, arkworks("bn254 eigenlayer".into(), 1, &input)];
    row("64 EigenLayer certificates, with 8 non-signers each", "ark-bn254, as one batch", 12, sides);
    table.to_string()
}

/// A line of this process's status, in MiB.
fn resident(name: &str) -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(name)).context("Linux states the memory in use")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

pub fn loading() -> Result<String> {
    const COUNT: usize = 1 << 20;
    const MIB: f64 = (1 << 20) as f64;
    let [first, step] = generator().random::<[u128; 2]>().map(|secret| secret_key(secret).sk_to_pk());
    let mut key = AggregatePublicKey::from_public_key(&first);
    let mut json = String::from(r#"{"suite": "ethereum", "keys": ["#);
    for place in 0..COUNT {
        key.add_public_key(&step, false).expect("it is not validated");
        let end = if place + 1 < COUNT { "," } else { "]}" };
        json.extend(["\"0x", &hex::encode(key.to_public_key().compress()), "\"", end]);
    }
    // Starts the record of the peak afresh.
    fs::write("/proc/self/clear_refs", "5")?;
    let (before, start) = (resident("VmRSS:")?, Instant::now());
    let set = KeySet::read(json.as_bytes())?;
    let cells = [
        json.len() as f64 / MIB,
        start.elapsed().as_secs_f64(),
        resident("VmHWM:")? - before,
        set.memory() as f64 / MIB,
    ];
    let mut table = Table::new("Loading a key set | Its JSON, MiB | Seconds | Further MiB at the peak | MiB kept");
    table.row(format!("2^20 keys in G1 | {}", cells.map(figure).join(" | ")));
    Ok(table.to_string())
}

//! Well-formed signatures as pairing equations: Π e(key, hash) = e(generator, signature), for either size of key.

use super::cache::{Generations, Tables};
use pointgate_core::Error;
use pointgate_core::typed::{Bls12_381, ClaimSize, Claims, Fr, G1, G2, Point, PreparedG2, Product, Weights};
use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::OnceLock;

/// The group of the keys. Signatures and hashes are in the other one.
pub(super) trait Key: Point<Curve = Bls12_381> {
    type Signature: Point<Curve = Bls12_381>;
    type Compressed: Eq + Hash + Borrow<[u8]> + for<'a> TryFrom<&'a [u8]>;

    /// The part of a cache that holds this group.
    fn generations(tables: &mut Tables) -> &mut Generations<Self>;
    /// Multiplies by e(key, hash)^weight.
    fn push_pair(self, weight: Fr<Bls12_381>, hash: Self::Signature, product: &mut Product<'_, Bls12_381>);
    /// Multiplies by e(generator, signature)^weight.
    fn push_signature(weight: Fr<Bls12_381>, signature: Self::Signature, product: &mut Product<'_, Bls12_381>);
}

impl Key for G1<Bls12_381> {
    type Signature = G2<Bls12_381>;
    type Compressed = [u8; 48];

    fn generations(tables: &mut Tables) -> &mut Generations<Self> {
        &mut tables.g1
    }

    fn push_pair(self, weight: Fr<Bls12_381>, hash: Self::Signature, product: &mut Product<'_, Bls12_381>) {
        product.push(weight, self, hash);
    }

    fn push_signature(weight: Fr<Bls12_381>, signature: Self::Signature, product: &mut Product<'_, Bls12_381>) {
        product.push(weight, G1::generator(), signature);
    }
}

impl Key for G2<Bls12_381> {
    type Signature = G1<Bls12_381>;
    type Compressed = [u8; 96];

    fn generations(tables: &mut Tables) -> &mut Generations<Self> {
        &mut tables.g2
    }

    fn push_pair(self, weight: Fr<Bls12_381>, hash: Self::Signature, product: &mut Product<'_, Bls12_381>) {
        product.push(weight, hash, self);
    }

    fn push_signature(weight: Fr<Bls12_381>, signature: Self::Signature, product: &mut Product<'_, Bls12_381>) {
        static GENERATOR: OnceLock<PreparedG2<Bls12_381>> = OnceLock::new();
        product.push(weight, signature, GENERATOR.get_or_init(|| PreparedG2::new(G2::generator())));
    }
}

/// An item whose points are all valid. No key is the identity.
pub(super) struct Decoded<'a, K: Key> {
    pub signature: K::Signature,
    pub keys: Vec<K>,
    pub messages: Vec<&'a [u8]>,
}

struct Pair<K> {
    key: K,
    /// An index into the hashes.
    message: usize,
}

struct Equation<K: Key> {
    signature: K::Signature,
    pairs: Range<usize>,
    size: ClaimSize,
}

pub(super) struct SignatureClaims<K: Key> {
    equations: Vec<Equation<K>>,
    pairs: Vec<Pair<K>>,
    /// One for each distinct message.
    hashes: Vec<K::Signature>,
}

impl<K: Key> SignatureClaims<K> {
    /// Each item has one key for each message. `hash` gives each message its point.
    pub fn new(
        items: &[Decoded<'_, K>],
        hash: impl FnOnce(&[&[u8]]) -> Result<Vec<K::Signature>, Error>,
    ) -> Result<Self, Error> {
        assert!(items.iter().all(|item| item.keys.len() == item.messages.len()));
        let mut distinct_messages = Vec::new();
        let mut message_indices = HashMap::new();
        let mut pairs = Vec::new();
        for (&key, &message) in items.iter().flat_map(|item| item.keys.iter().zip(&item.messages)) {
            let message = *message_indices.entry(message).or_insert_with(|| {
                distinct_messages.push(message);
                distinct_messages.len() - 1
            });
            pairs.push(Pair { key, message });
        }
        let hashes = hash(&distinct_messages)?;

        let shared = shared_pairs(&pairs, hashes.len());
        let mut end = 0;
        let equations = items.iter().map(|item| {
            let pairs = end..end + item.keys.len();
            end = pairs.end;
            let merged = shared[pairs.clone()].iter().filter(|shared| **shared).count();
            Equation { signature: item.signature, size: ClaimSize::new(1, 1 + merged, pairs.len() - merged), pairs }
        });
        Ok(Self { equations: equations.collect(), pairs, hashes })
    }
}

/// Which pairs have their message or their key in common with so many others that they need no Miller loop of their
/// own, even in a part of the batch. This only steers the search for false items.
fn shared_pairs<K: Key>(pairs: &[Pair<K>], messages: usize) -> Vec<bool> {
    const MANY: usize = 8;
    let mut message_uses = vec![0; messages];
    pairs.iter().for_each(|pair| message_uses[pair.message] += 1);
    let mut key_uses = HashMap::new();
    for pair in pairs.iter().filter(|pair| message_uses[pair.message] < MANY) {
        *key_uses.entry(&pair.key).or_insert(0) += 1;
    }
    pairs.iter().map(|pair| message_uses[pair.message] >= MANY || key_uses[&pair.key] >= MANY).collect()
}

impl<K: Key> Claims for SignatureClaims<K> {
    type Curve = Bls12_381;

    fn count(&self) -> usize {
        self.equations.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        self.equations[item].size
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bls12_381>, product: &mut Product<'a, Bls12_381>) {
        for equation in items.iter().map(|&item| &self.equations[item]) {
            let weight = weights.draw();
            for pair in &self.pairs[equation.pairs.clone()] {
                pair.key.push_pair(weight, self.hashes[pair.message], product);
            }
            K::push_signature(-weight, equation.signature, product);
        }
    }
}

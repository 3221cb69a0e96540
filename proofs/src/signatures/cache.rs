//! Validated keys, kept from call to call.

use super::claims::Key;
use pointgate_core::typed::{Bls12_381, G1, G2};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The slots of a table when it takes its first key.
const FIRST_SLOTS: usize = 16;

/// Remembers the keys of the items that [name it](super::Signed::key_cache), so that a key which recurs is validated
/// once. Only a key that was tested exactly or at 256 bits enters, whatever the call's own soundness.
///
/// When it is full, it forgets the keys that it has not seen for longest. So give each party that you do not trust a
/// cache of its own: items with different caches can still share a call.
pub struct KeyCache(Mutex<Tables>);

/// Grants a cache this many bytes in all, or refuses.
type Allowance = Box<dyn FnMut(usize) -> bool + Send>;

pub(super) struct Tables {
    pub g1: Generations<G1<Bls12_381>>,
    pub g2: Generations<G2<Bls12_381>>,
    granted: usize,
    allowance: Allowance,
}

/// New keys and those that are seen again go to `young`. When that is full and cannot grow, it replaces `old`.
pub(super) struct Generations<K: Key> {
    young: HashMap<K::Compressed, K>,
    old: HashMap<K::Compressed, K>,
    /// Of each table: 0 or a power of two. A hash table fills 7 in 8, and has a byte for each beside its entry.
    slots: usize,
}

impl<K: Key> Generations<K> {
    const SLOT_BYTES: usize = size_of::<(K::Compressed, K)>() + 1;

    fn new() -> Self {
        Self { young: HashMap::new(), old: HashMap::new(), slots: 0 }
    }

    fn is_full(&self) -> bool {
        self.young.len() == self.slots / 8 * 7
    }
}

impl KeyCache {
    /// It grows as keys arrive, to at most `max_bytes`. A key in G1 takes 330 to 660 of them, and one in G2 twice that.
    pub fn new(max_bytes: usize) -> Self {
        Self::with_allowance(move |bytes| bytes <= max_bytes)
    }

    /// For a host that shares out its memory. Before each step of growth, `allowance` is asked for the new size in bytes.
    pub fn with_allowance(allowance: impl FnMut(usize) -> bool + Send + 'static) -> Self {
        let (g1, g2) = (Generations::new(), Generations::new());
        Self(Mutex::new(Tables { g1, g2, granted: 0, allowance: Box::new(allowance) }))
    }

    /// The bytes that it may hold at present.
    pub fn memory(&self) -> usize {
        self.lock().granted
    }

    /// Each entry is true by itself, so a panic cannot spoil the tables.
    pub(super) fn lock(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tables {
    pub fn get<K: Key>(&mut self, bytes: &[u8]) -> Option<K> {
        let generations = K::generations(self);
        if let Some(key) = generations.young.get(bytes) {
            return Some(*key);
        }
        let key = *generations.old.get(bytes)?;
        self.insert(bytes, key);
        Some(key)
    }

    /// `key` is what `bytes` encode, and was tested exactly or at 256 bits.
    pub fn insert<K: Key>(&mut self, bytes: &[u8], key: K) {
        let Ok(bytes) = K::Compressed::try_from(bytes) else { return };
        if K::generations(self).is_full() {
            self.make_room::<K>();
        }
        let generations = K::generations(self);
        if !generations.is_full() {
            generations.young.insert(bytes, key);
        }
    }

    fn make_room<K: Key>(&mut self) {
        let added_slots = K::generations(self).slots.max(FIRST_SLOTS);
        let wanted = self.granted + 2 * added_slots * Generations::<K>::SLOT_BYTES;
        if (self.allowance)(wanted) {
            self.granted = wanted;
            K::generations(self).slots += added_slots;
        } else {
            let Generations { young, old, .. } = K::generations(self);
            std::mem::swap(young, old);
            young.clear();
        }
    }
}

/// A cache is equal only to itself.
impl PartialEq for KeyCache {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for KeyCache {}

impl fmt::Debug for KeyCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("KeyCache").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::{Generations, KeyCache};
    use crate::signatures::{Signed, Suite};
    use crate::{Reason, Verifier};
    use pointgate_core::typed::{Bls12_381, Fr, G1, G2, Point};
    use pointgate_core::{Arithmetic, Curve, Encoding, Group};

    type Key = G1<Bls12_381>;

    fn name(number: usize) -> Vec<u8> {
        number.to_le_bytes().repeat(6)
    }

    fn key(secret: u64) -> Vec<u8> {
        (Key::generator() * Fr::<Bls12_381>::from(secret)).encode(Encoding::Zcash).unwrap()
    }

    fn has(cache: &KeyCache, bytes: &[u8]) -> bool {
        cache.lock().get::<Key>(bytes).is_some()
    }

    #[test]
    fn it_stays_within_its_bytes_and_keeps_the_keys_in_use() {
        const MAX_BYTES: usize = 40_000;
        let cache = KeyCache::new(MAX_BYTES);
        for number in 0..2000 {
            cache.lock().insert(&name(number), Key::generator());
            assert!(has(&cache, &name(0)) && has(&cache, &name(number)));
        }
        assert!(!has(&cache, &name(1)));
        let tables = cache.lock();
        let held = (tables.g1.young.capacity() + tables.g1.old.capacity()) / 7 * 8 * Generations::<Key>::SLOT_BYTES;
        assert!(MAX_BYTES / 2 < held && held <= tables.granted && tables.granted <= MAX_BYTES, "{held}");

        let none = KeyCache::new(0);
        none.lock().insert(&name(0), Key::generator());
        assert_eq!((has(&none, &name(0)), none.memory()), (false, 0));
    }

    #[test]
    fn items_that_share_a_call_read_and_fill_only_their_own_caches() {
        let [honest, hostile] = [(); 2].map(|()| KeyCache::new(5000));
        let hash: G2<Bls12_381> = Verifier::new().begin().unwrap().hash_to(&[b"m"], Suite::ETHEREUM.dst).unwrap()[0];
        let signature = hash.encode(Encoding::Zcash).unwrap();
        let keys = Vec::from_iter((1..=60).map(key));
        let signed = || Signed::new(&signature).message(b"m");
        let items = [
            signed().public_key(&keys[0]).key_cache(&honest),
            signed().public_keys(keys[1..].iter().map(Vec::as_slice)).key_cache(&hostile),
        ];
        let invalid = |items: &[Signed<'_>]| Verifier::new().signatures(items, Suite::ETHEREUM).unwrap().invalid.len();
        assert_eq!([invalid(&items), invalid(&items)], [1, 1]);
        assert!(has(&honest, &keys[0]) && !has(&honest, &keys[59]) && !has(&hostile, &keys[0]));

        // A false entry, which no caller could make, shows that the cache is what was read.
        honest.lock().insert(&keys[1], Key::generator());
        let second = || signed().public_key(&keys[1]);
        assert_eq!([invalid(&[second().key_cache(&honest)]), invalid(&[second()])], [0, 1]);
    }

    /// At the caller's one bit, a batch test would let a point with a part of order 3 through in many of the rounds.
    #[test]
    fn a_callers_low_soundness_lets_no_outsider_in() {
        let mut order_three = [0; 48];
        order_three[0] = 0x80;
        let mut keys = Vec::from_iter((1..=200).map(key));
        let terms = [(&keys[7][..], [1]), (&order_three[..], [1])];
        keys[7] = Arithmetic::new(Curve::Bls12_381, Group::G1).linear_combination(&terms).unwrap();
        for _ in 0..60 {
            let cache = KeyCache::new(1 << 20);
            let item = Signed::new(&[]).public_keys(keys.iter().map(Vec::as_slice)).message(b"m").key_cache(&cache);
            let report = Verifier::new().soundness_bits(1).signatures(&[item], Suite::ETHEREUM).unwrap();
            assert_eq!(report.invalid[0].reason, Reason::NotInSubgroup);
            assert!(has(&cache, &keys[8]) && !has(&cache, &keys[7]));
        }
    }
}

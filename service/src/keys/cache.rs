//! A map of bounded size that clients share.
//!
//! Each client who uses a value has a claim on it, and a value stays while anyone claims it. Room is made by whoever
//! claims the most, who gives up what it used longest ago. So a client within an equal share never loses a value.

use crate::caller::Client;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::Hash,
};

/// An allowance for a claim's place in the tables.
const CLAIM_BYTES: usize = 1 << 10;

pub(super) struct Cache<K, V> {
    capacity: usize,
    /// Each value once, and each claim's allowance.
    used: usize,
    entries: HashMap<K, Entry<V>>,
    /// Only those who have a claim.
    clients: HashMap<Client, Claims<K>>,
    by_claimed_bytes: BTreeSet<(usize, Client)>,
    clock: u64,
}

struct Entry<V> {
    value: V,
    size: usize,
    /// When each client who claims it last used it.
    last_use: HashMap<Client, u64>,
}

struct Claims<K> {
    /// With every value in full, even if others claim it too.
    bytes: usize,
    by_last_use: BTreeMap<u64, K>,
}

impl<K: Copy + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        let (entries, clients, by_claimed_bytes) = Default::default();
        Self { capacity, used: 0, entries, clients, by_claimed_bytes, clock: 0 }
    }

    pub(super) fn used(&self) -> usize {
        self.used
    }

    pub(super) fn get(&mut self, client: &Client, name: K) -> Option<V> {
        let entry = self.entries.get_mut(&name)?;
        let (value, size) = (entry.value.clone(), entry.size);
        self.clock += 1;
        let earlier_use = entry.last_use.insert(client.clone(), self.clock);
        let claims = self.clients.entry(client.clone()).or_insert(Claims { bytes: 0, by_last_use: BTreeMap::new() });
        claims.by_last_use.insert(self.clock, name);
        if let Some(earlier_use) = earlier_use {
            claims.by_last_use.remove(&earlier_use);
            return Some(value);
        }
        self.by_claimed_bytes.remove(&(claims.bytes, client.clone()));
        claims.bytes += size + CLAIM_BYTES;
        self.by_claimed_bytes.insert((claims.bytes, client.clone()));
        self.used += CLAIM_BYTES;
        while self.used > self.capacity {
            self.drop_a_claim();
        }
        Some(value)
    }

    /// Gives the value that has this name, which is an earlier one if there was any. The cache may not have kept it.
    pub(super) fn insert(&mut self, client: &Client, name: K, value: V, size: usize) -> V {
        if size + CLAIM_BYTES <= self.capacity && !self.entries.contains_key(&name) {
            self.used += size;
            self.entries.insert(name, Entry { value: value.clone(), size, last_use: HashMap::new() });
        }
        self.get(client, name).unwrap_or(value)
    }

    fn drop_a_claim(&mut self) {
        let (_, client) = self.by_claimed_bytes.pop_last().expect("what is used is claimed");
        let claims = self.clients.get_mut(&client).expect("a listed client has claims");
        let (_, name) = claims.by_last_use.pop_first().expect("a listed client has claims");
        let entry = self.entries.get_mut(&name).expect("what is claimed is kept");
        claims.bytes -= entry.size + CLAIM_BYTES;
        self.used -= CLAIM_BYTES;
        entry.last_use.remove(&client);
        if entry.last_use.is_empty() {
            self.used -= entry.size;
            self.entries.remove(&name);
        }
        if claims.by_last_use.is_empty() {
            self.clients.remove(&client);
        } else {
            self.by_claimed_bytes.insert((claims.bytes, client));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 9 * CLAIM_BYTES;

    fn with_room_for(count: usize) -> Cache<u32, u32> {
        Cache::new(count * (SIZE + CLAIM_BYTES))
    }

    fn kept(cache: &Cache<u32, u32>) -> Vec<u32> {
        BTreeSet::from_iter(cache.entries.keys().copied()).into_iter().collect()
    }

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let client = Client::token("a");
        let mut cache = with_room_for(3);
        (1..=3).for_each(|name| _ = cache.insert(&client, name, name, SIZE));
        assert_eq!(cache.insert(&client, 1, 100, SIZE), 1, "the earlier value stays");
        assert_eq!(cache.insert(&client, 4, 4, 4 * SIZE), 4, "this one is larger than the cache");
        cache.insert(&client, 5, 5, SIZE);
        assert_eq!((kept(&cache), cache.used), (vec![1, 3, 5], cache.capacity));
    }

    #[test]
    fn junk_evicts_only_its_senders_values_even_if_it_sent_the_others_first() {
        let [honest, hog] = ["honest", "hog"].map(Client::token);
        let mut cache = with_room_for(6);
        cache.insert(&honest, 1, 1, SIZE);
        cache.insert(&hog, 2, 2, SIZE);
        assert_eq!(cache.get(&honest, 2), Some(2));
        (10..100).for_each(|name| _ = cache.insert(&hog, name, name, SIZE));
        cache.insert(&hog, 100, 100, 5 * SIZE);
        assert_eq!(kept(&cache), [1, 2]);
    }

    #[test]
    fn a_newcomer_gets_an_equal_share_of_a_full_cache() {
        let [first, second] = ["first", "second"].map(Client::token);
        let mut cache = with_room_for(4);
        (0..4).for_each(|name| _ = cache.insert(&first, name, name, SIZE));
        (10..20).for_each(|name| _ = cache.insert(&second, name, name, SIZE));
        assert_eq!(kept(&cache), [2, 3, 18, 19]);
    }

    #[test]
    fn clients_who_share_one_value_are_bounded_too() {
        let mut cache = with_room_for(2);
        (0..1000).for_each(|number| _ = cache.insert(&Client::token(&number.to_string()), 1, 1, SIZE));
        assert_eq!((kept(&cache), cache.clients.len(), cache.by_claimed_bytes.len()), (vec![1], 11, 11));
    }
}

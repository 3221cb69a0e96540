//! A cache for each client, of the signers' keys that its items spell out.
//!
//! The caches share one capacity. Room is made by dropping the largest, and only for a client who will then still have
//! less. So a client within an equal share never loses its cache, and one beyond it replaces its own oldest keys.

use super::lock;
use crate::{caller::Client, engine::Budget};
use pointgate_proofs::signatures::KeyCache;
use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

/// An allowance for an empty cache and its place in the tables.
const EMPTY_BYTES: usize = 1 << 10;
/// A client that stays away for one to two of these no longer has a share.
const IDLE_TIME: Duration = Duration::from_secs(15 * 60);

pub(super) struct RecurringKeys {
    table: Arc<Mutex<Table>>,
    budget: Arc<Budget>,
}

/// It may be locked while a cache is, so no cache is ever locked under it.
struct Table {
    capacity: usize,
    used: usize,
    caches: HashMap<Client, Entry>,
    by_bytes: BTreeSet<(usize, Client)>,
    next_sweep: Instant,
}

struct Entry {
    cache: Arc<KeyCache>,
    bytes: usize,
    is_used_since_sweep: bool,
}

impl RecurringKeys {
    pub(super) fn new(capacity: usize, budget: Arc<Budget>) -> Self {
        let (caches, by_bytes) = Default::default();
        let table = Table { capacity, used: 0, caches, by_bytes, next_sweep: Instant::now() + IDLE_TIME };
        Self { table: Arc::new(Mutex::new(table)), budget }
    }

    /// The client's cache, if there is room for one.
    pub(super) fn of(&self, client: &Client, now: Instant) -> Weak<KeyCache> {
        let mut table = lock(&self.table);
        table.sweep(now);
        if !table.caches.contains_key(client) && table.make_room(EMPTY_BYTES, 0) {
            table.add(client, self.new_cache(client), EMPTY_BYTES);
        }
        table.caches.get_mut(client).map_or_else(Weak::new, |entry| {
            entry.is_used_since_sweep = true;
            Arc::downgrade(&entry.cache)
        })
    }

    /// It has its lease for as long as it lives, which a running call may prolong.
    fn new_cache(&self, client: &Client) -> Arc<KeyCache> {
        let (table, budget, client) = (Arc::downgrade(&self.table), self.budget.clone(), client.clone());
        let mut _lease = budget.reserve(EMPTY_BYTES);
        Arc::new_cyclic(|own| {
            let own = own.clone();
            KeyCache::with_allowance(move |bytes| {
                let is_granted = table.upgrade().is_some_and(|it| lock(&it).grow(&client, &own, EMPTY_BYTES + bytes));
                if is_granted {
                    _lease = budget.reserve(EMPTY_BYTES + bytes);
                }
                is_granted
            })
        })
    }
}

impl Table {
    /// A cache that was dropped from the table grows no more.
    fn grow(&mut self, client: &Client, cache: &Weak<KeyCache>, bytes: usize) -> bool {
        let entry = self.caches.get(client).filter(|entry| Arc::as_ptr(&entry.cache) == cache.as_ptr());
        let is_granted = entry.map(|entry| entry.bytes).is_some_and(|held| self.make_room(bytes - held, bytes));
        if is_granted {
            let cache = self.remove(client);
            self.add(client, cache, bytes);
        }
        is_granted
    }

    /// For `more` bytes, at the expense of caches that are larger than `spared`.
    fn make_room(&mut self, more: usize, spared: usize) -> bool {
        while self.used + more > self.capacity {
            let Some((_, largest)) = self.by_bytes.last().filter(|(bytes, _)| *bytes > spared) else { return false };
            self.remove(&largest.clone());
        }
        true
    }

    fn sweep(&mut self, now: Instant) {
        if now < self.next_sweep {
            return;
        }
        self.next_sweep = now + IDLE_TIME;
        let idle = self
            .caches
            .iter_mut()
            .filter_map(|(client, entry)| (!std::mem::take(&mut entry.is_used_since_sweep)).then(|| client.clone()));
        for client in Vec::from_iter(idle) {
            self.remove(&client);
        }
    }

    fn add(&mut self, client: &Client, cache: Arc<KeyCache>, bytes: usize) {
        self.used += bytes;
        self.by_bytes.insert((bytes, client.clone()));
        self.caches.insert(client.clone(), Entry { cache, bytes, is_used_since_sweep: true });
    }

    fn remove(&mut self, client: &Client) -> Arc<KeyCache> {
        let Entry { cache, bytes, .. } = self.caches.remove(client).expect("only a listed client is removed");
        self.used -= bytes;
        self.by_bytes.remove(&(bytes, client.clone()));
        cache
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use prometheus::IntCounter;

    fn with_room_for(units: usize) -> RecurringKeys {
        RecurringKeys::new(units * EMPTY_BYTES, Budget::new(usize::MAX, IntCounter::new("shed", "shed").unwrap()))
    }

    fn grow(keys: &RecurringKeys, name: &str, units: usize) -> bool {
        let client = Client::token(name);
        let cache = keys.of(&client, Instant::now());
        lock(&keys.table).grow(&client, &cache, units * EMPTY_BYTES)
    }

    fn held(keys: &RecurringKeys) -> Vec<String> {
        let table = lock(&keys.table);
        assert_eq!(table.used, table.caches.values().map(|entry| entry.bytes).sum::<usize>());
        table.by_bytes.iter().map(|(bytes, client)| format!("{} {}", client.name(), bytes / EMPTY_BYTES)).collect()
    }

    #[test]
    fn only_a_client_with_more_makes_room() {
        let keys = with_room_for(12);
        assert!(grow(&keys, "honest", 3) && grow(&keys, "hog", 8));
        assert!(!grow(&keys, "hog", 10));
        assert!(!grow(&keys, "honest", 8));
        assert_eq!(held(&keys), ["token:honest 3", "token:hog 8"]);

        let hog = Client::token("hog");
        let still_running = keys.of(&hog, Instant::now()).upgrade().unwrap();
        assert!(grow(&keys, "honest", 6) && grow(&keys, "hog", 2) && !grow(&keys, "hog", 7));
        assert!(!lock(&keys.table).grow(&hog, &Arc::downgrade(&still_running), 3 * EMPTY_BYTES));
        assert_eq!(held(&keys), ["token:hog 2", "token:honest 6"]);
    }

    #[test]
    fn clients_without_keys_are_bounded_too_and_those_who_left_are_forgotten() {
        let keys = with_room_for(4);
        let start = Instant::now();
        (0..100).for_each(|number| _ = keys.of(&Client::token(&number.to_string()), start));
        assert_eq!((held(&keys).len(), keys.budget.used()), (4, 4 * EMPTY_BYTES));
        (1..=2).for_each(|sweep| _ = keys.of(&Client::token("99"), start + sweep * IDLE_TIME));
        assert_eq!((held(&keys), keys.budget.used()), (vec!["token:99 1".to_owned()], EMPTY_BYTES));
        assert!(with_room_for(0).of(&Client::token("a"), start).upgrade().is_none());
    }
}

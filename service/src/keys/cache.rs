//! A map of bounded size that forgets what was used longest ago.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

pub(super) struct Cache<K, V> {
    capacity: usize,
    used: usize,
    entries: HashMap<K, Entry<V>>,
    by_last_use: BTreeMap<u64, K>,
    clock: u64,
}

struct Entry<V> {
    value: V,
    size: usize,
    last_use: u64,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, used: 0, entries: HashMap::new(), by_last_use: BTreeMap::new(), clock: 0 }
    }

    pub(super) fn get(&mut self, name: &K) -> Option<&V> {
        let entry = self.entries.get_mut(name)?;
        self.by_last_use.remove(&entry.last_use);
        self.clock += 1;
        entry.last_use = self.clock;
        self.by_last_use.insert(self.clock, *name);
        Some(&entry.value)
    }

    /// Does nothing if the name is taken, or if the value is larger than the whole cache.
    pub(super) fn insert(&mut self, name: K, value: V, size: usize) {
        if size > self.capacity || self.entries.contains_key(&name) {
            return;
        }
        self.used += size;
        while self.used > self.capacity
            && let Some((_, oldest)) = self.by_last_use.pop_first()
        {
            self.used -= self.entries.remove(&oldest).map_or(0, |entry| entry.size);
        }
        self.clock += 1;
        self.entries.insert(name, Entry { value, size, last_use: self.clock });
        self.by_last_use.insert(self.clock, name);
    }
}

#[cfg(test)]
mod tests {
    use super::Cache;

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let mut cache = Cache::new(10);
        for name in ['a', 'b', 'c'] {
            cache.insert(name, (), 3);
        }
        assert!(cache.get(&'a').is_some());
        cache.insert('a', (), 9);
        cache.insert('d', (), 11);
        cache.insert('e', (), 4);
        let kept: String = ('a'..='e').filter(|name| cache.get(name).is_some()).collect();
        assert_eq!((kept.as_str(), cache.used), ("ace", 10));
    }
}

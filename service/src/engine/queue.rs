//! The order in which waiting work runs, and what is pooled with what. No threads and no clock of its own.
//!
//! The least served client goes first; within a client, the least served connection; and within a connection, the work
//! that is due first. When a task's turn comes, those that wait with the same key join it. So batches grow with the
//! load, and an idle service adds no delay.

use super::shares::{Served, Shares};
use crate::caller::Caller;
use std::{
    collections::{HashMap, VecDeque},
    time::{Duration, Instant},
};

/// Smaller differences in rank do not interrupt running work, and do not keep work out of a pool.
const MARGIN: Duration = Duration::from_millis(20);
/// The most estimated work in one pool.
const MAX_POOL_COST: Duration = Duration::from_millis(100);
/// The same for a pool of several clients. It bounds what a stranger's forgeries can cost a caller.
const MAX_MIXED_POOL_COST: Duration = Duration::from_millis(25);

pub(super) struct Entry<K, T> {
    pub(super) caller: Caller,
    /// `None` for work that is never pooled.
    pub(super) key: Option<K>,
    pub(super) cost: Duration,
    pub(super) due: Instant,
    pub(super) task: T,
}

#[derive(Clone, Copy)]
pub(super) struct Rank<'a> {
    pub(super) caller: &'a Caller,
    served: Served,
    due: Instant,
}

impl<'a> Rank<'a> {
    pub(super) fn new(caller: &'a Caller, due: Instant, shares: &Shares) -> Self {
        Self { caller, served: shares.served(caller), due }
    }

    fn order(&self) -> (Served, Instant) {
        (self.served, self.due)
    }

    fn is_clearly_less_served_than(&self, other: &Self) -> bool {
        if self.caller.client == other.caller.client {
            self.served.connection + MARGIN < other.served.connection
        } else {
            self.served.client + MARGIN < other.served.client
        }
    }

    /// Whether running work of the rank `other` has to give way to this.
    pub(super) fn interrupts(&self, other: &Self) -> bool {
        if self.caller == other.caller {
            self.due + MARGIN < other.due
        } else {
            self.is_clearly_less_served_than(other)
        }
    }
}

/// Each caller's entries in order of due time; no list is empty.
pub(super) struct Queue<K, T>(HashMap<Caller, VecDeque<Entry<K, T>>>);

impl<K: PartialEq, T> Queue<K, T> {
    pub(super) fn new() -> Self {
        Self(HashMap::new())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn push(&mut self, entry: Entry<K, T>) {
        let entries = self.0.entry(entry.caller.clone()).or_default();
        entries.insert(entries.partition_point(|other| other.due <= entry.due), entry);
    }

    /// The best among the callers whose next entry is `eligible`.
    pub(super) fn best(&self, shares: &Shares, eligible: impl Fn(&Entry<K, T>) -> bool) -> Option<Rank<'_>> {
        let fronts = self.0.values().map(|entries| &entries[0]).filter(|entry| eligible(entry));
        fronts.map(|entry| Rank::new(&entry.caller, entry.due, shares)).min_by_key(Rank::order)
    }

    /// Takes the next entry of `leader`, with those that can be pooled with it. A caller who has had clearly more than
    /// the leader stays out, so that a light caller never waits for the work of heavy ones.
    pub(super) fn take(&mut self, leader: &Caller, shares: &Shares) -> Vec<Entry<K, T>> {
        let first = self.0.get_mut(leader).and_then(VecDeque::pop_front).expect("the leader is waiting");
        let mut followers = Vec::new();
        let mut cost = first.cost;
        let mut is_mixed = false;
        for caller in first.key.iter().flat_map(|_| self.peers_of(&first, shares)).collect::<Vec<_>>() {
            let entries = self.0.get_mut(&caller).expect("a peer is waiting");
            let mut index = 0;
            while let Some(entry) = entries.get(index) {
                if entry.key != first.key {
                    index += 1;
                    continue;
                }
                let mixes = is_mixed || caller.client != leader.client;
                if cost + entry.cost > if mixes { MAX_MIXED_POOL_COST } else { MAX_POOL_COST } {
                    break;
                }
                cost += entry.cost;
                is_mixed = mixes;
                followers.extend(entries.remove(index));
            }
        }
        self.0.retain(|_, entries| !entries.is_empty());
        followers.insert(0, first);
        followers
    }

    /// The waiting callers who have had about as much as the entry's, best first.
    fn peers_of(&self, entry: &Entry<K, T>, shares: &Shares) -> Vec<Caller> {
        let leader = Rank::new(&entry.caller, entry.due, shares);
        let fronts = self.0.values().filter_map(VecDeque::front);
        let ranks = fronts.map(|front| Rank::new(&front.caller, front.due, shares));
        let mut peers: Vec<_> = ranks.filter(|rank| !leader.is_clearly_less_served_than(rank)).collect();
        peers.sort_unstable_by_key(Rank::order);
        peers.into_iter().map(|rank| rank.caller.clone()).collect()
    }

    /// How long the caller's most overdue waiting work is past its due time.
    pub(super) fn lateness(&self, caller: &Caller, now: Instant) -> Duration {
        self.0.get(caller).map_or(Duration::ZERO, |entries| now.saturating_duration_since(entries[0].due))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    struct Bench {
        queue: Queue<char, u32>,
        shares: Shares,
        start: Instant,
    }

    impl Bench {
        fn new() -> Self {
            Self { queue: Queue::new(), shares: Shares::default(), start: Instant::now() }
        }

        /// The task is known by its due time.
        fn push(&mut self, caller: &Caller, key: Option<char>, cost_ms: u32, due_ms: u32) {
            self.shares.enter(caller);
            let due = self.start + due_ms * MS;
            self.queue.push(Entry { caller: caller.clone(), key, cost: cost_ms * MS, due, task: due_ms });
        }

        fn batches(&mut self) -> Vec<Vec<u32>> {
            let next = || {
                let leader = self.queue.best(&self.shares, |_| true)?.caller.clone();
                Some(self.queue.take(&leader, &self.shares).into_iter().map(|entry| entry.task).collect())
            };
            std::iter::from_fn(next).collect()
        }
    }

    #[test]
    fn work_that_waits_is_pooled_by_key_across_clients() {
        let mut bench = Bench::new();
        for (due, key) in (1..).zip([Some('a'), Some('b'), Some('a'), None, None]) {
            bench.push(&Caller::of(&due.to_string(), 0), key, 1, due);
        }
        assert_eq!(bench.batches(), [vec![1, 3], vec![2], vec![4], vec![5]]);
    }

    #[test]
    fn pools_are_capped() {
        let mut bench = Bench::new();
        (0..5).for_each(|due| bench.push(&Caller::of("a", 0), Some('a'), 40, due));
        assert_eq!(bench.batches(), [vec![0, 1], vec![2, 3], vec![4]]);
    }

    #[test]
    fn pools_of_several_clients_are_smaller() {
        let mut bench = Bench::new();
        for (due, client) in (0..).zip(["a", "b", "a", "a", "a", "c"]) {
            bench.push(&Caller::of(client, due.into()), Some('a'), 10, due);
        }
        assert_eq!(bench.batches(), [vec![0, 1], vec![2, 3, 4], vec![5]]);
    }

    #[test]
    fn a_light_caller_goes_first_and_alone() {
        for light in [Caller::of("light", 1), Caller::of("heavy", 1)] {
            let heavy = Caller::of("heavy", 0);
            let mut bench = Bench::new();
            (0..2).for_each(|due| bench.push(&heavy, Some('a'), 10, due));
            bench.shares.charge([(&heavy, 500 * MS)].into_iter());
            bench.push(&light, Some('a'), 10, 2);
            let running = Rank::new(&heavy, bench.start, &bench.shares);
            assert!(bench.queue.best(&bench.shares, |_| true).unwrap().interrupts(&running));
            assert_eq!(bench.batches(), [vec![2], vec![0, 1]]);
        }
    }

    #[test]
    fn within_a_connection_the_earliest_due_runs_first_and_sets_the_lateness() {
        let caller = Caller::of("a", 0);
        let mut bench = Bench::new();
        bench.push(&caller, Some('a'), 900, 9000);
        bench.push(&caller, Some('a'), 200, 200);
        assert_eq!(bench.queue.lateness(&caller, bench.start + 500 * MS), 300 * MS);
        assert_eq!(bench.queue.lateness(&Caller::of("a", 1), bench.start + 500 * MS), Duration::ZERO);
        assert_eq!(bench.batches(), [[200], [9000]]);
    }
}

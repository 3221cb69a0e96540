//! The order in which waiting work runs, and what is pooled with what. No threads and no clock of its own.
//!
//! Work runs in order of its due time. Work with the same key joins one batch for as long as that batch waits, so
//! batches grow with the load and an idle service adds no delay.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

/// A batch this costly starts even while another of its key runs. A cheaper one does better to keep growing, since
/// the running one already uses every thread that it can.
const WORTH_A_THREAD: Duration = Duration::from_millis(50);

pub(super) struct Batch<K, T> {
    /// `None` for work that is never pooled.
    pub(super) key: Option<K>,
    pub(super) members: Vec<T>,
    cost: Duration,
    due: Instant,
}

pub(super) struct Queue<K, T> {
    /// In order of due time.
    waiting: VecDeque<Batch<K, T>>,
    running: Vec<Option<K>>,
    slots: usize,
    max_batch_cost: Duration,
}

impl<K: Clone + PartialEq, T> Queue<K, T> {
    pub(super) fn new(slots: usize, max_batch_cost: Duration) -> Self {
        Self { waiting: VecDeque::new(), running: Vec::new(), slots, max_batch_cost }
    }

    pub(super) fn push(&mut self, key: Option<K>, member: T, cost: Duration, due: Instant) {
        let has_room = |batch: &Batch<K, T>| batch.key == key && batch.cost + cost <= self.max_batch_cost;
        let pool =
            key.as_ref().and_then(|_| self.waiting.iter().position(has_room)).and_then(|at| self.waiting.remove(at));
        let mut batch = pool.unwrap_or(Batch { key, members: Vec::new(), cost: Duration::ZERO, due });
        batch.members.push(member);
        batch.cost += cost;
        batch.due = batch.due.min(due);
        self.waiting.insert(self.waiting.partition_point(|other| other.due <= batch.due), batch);
    }

    /// The next batch to run, if a slot is free. Call [`finish`](Self::finish) with its key afterwards.
    pub(super) fn start(&mut self) -> Option<Batch<K, T>> {
        if self.running.len() == self.slots {
            return None;
        }
        let is_ready = |batch: &Batch<K, T>| {
            batch.key.is_none() || batch.cost >= WORTH_A_THREAD || !self.running.contains(&batch.key)
        };
        // The turn goes to the earliest batch of that key, or costly ones could hold a cheap one back forever.
        let key = self.waiting.iter().find(|batch| is_ready(batch))?.key.clone();
        let batch = self.waiting.remove(self.waiting.iter().position(|batch| batch.key == key)?)?;
        self.running.push(batch.key.clone());
        Some(batch)
    }

    pub(super) fn finish(&mut self, key: Option<K>) {
        if let Some(slot) = self.running.iter().position(|running| *running == key) {
            self.running.swap_remove(slot);
        }
    }

    /// How long the most overdue waiting work is past its due time.
    pub(super) fn lateness(&self, now: Instant) -> Duration {
        self.waiting.front().map_or(Duration::ZERO, |batch| now.saturating_duration_since(batch.due))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn next(queue: &mut Queue<char, u32>) -> Option<Vec<u32>> {
        queue.start().map(|batch| batch.members)
    }

    #[test]
    fn work_that_waits_is_pooled_by_key() {
        let (mut queue, now) = (Queue::new(4, ms(100)), Instant::now());
        queue.push(Some('a'), 0, ms(1), now);
        assert_eq!(next(&mut queue), Some(vec![0]));
        for (member, key) in [(1, Some('a')), (2, Some('b')), (3, Some('a')), (4, None), (5, None)] {
            queue.push(key, member, ms(1), now + ms(member.into()));
        }
        assert_eq!(next(&mut queue), Some(vec![2]));
        assert_eq!(next(&mut queue), Some(vec![4]));
        queue.finish(None);
        assert_eq!(next(&mut queue), Some(vec![5]));
        assert_eq!(next(&mut queue), None, "the pool of `a` grows while `a` runs");
        queue.finish(Some('a'));
        assert_eq!(next(&mut queue), Some(vec![1, 3]));
    }

    #[test]
    fn batches_are_capped_and_full_ones_run_side_by_side() {
        let (mut queue, now) = (Queue::new(2, ms(100)), Instant::now());
        (0..6).for_each(|member| queue.push(Some('a'), member, ms(40), now + ms(member.into())));
        assert_eq!(next(&mut queue), Some(vec![0, 1]));
        assert_eq!(next(&mut queue), Some(vec![2, 3]));
        assert_eq!(next(&mut queue), None, "both slots are taken");
        queue.finish(Some('a'));
        assert_eq!(next(&mut queue), Some(vec![4, 5]));
    }

    #[test]
    fn costly_batches_do_not_pass_a_cheap_one_of_their_key() {
        let (mut queue, now) = (Queue::new(2, ms(100)), Instant::now());
        queue.push(Some('a'), 0, ms(900), now);
        assert_eq!(next(&mut queue), Some(vec![0]));
        queue.push(Some('a'), 1, ms(1), now + ms(1));
        assert_eq!(next(&mut queue), None);
        queue.push(Some('a'), 2, ms(900), now + ms(900));
        assert_eq!(next(&mut queue), Some(vec![1]));
    }

    #[test]
    fn the_earliest_due_runs_first_and_sets_the_lateness() {
        let (mut queue, now) = (Queue::new(1, ms(100)), Instant::now());
        queue.push(Some('a'), 0, ms(900), now + ms(9000));
        queue.push(Some('a'), 1, ms(200), now + ms(200));
        assert_eq!(queue.lateness(now), Duration::ZERO);
        assert_eq!(queue.lateness(now + ms(500)), ms(300));
        assert_eq!(next(&mut queue), Some(vec![1]));
    }
}

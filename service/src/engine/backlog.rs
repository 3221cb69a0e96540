//! The estimated CPU time of a tier's admitted work, and who may add to it.

use crate::caller::Client;
use std::{collections::HashMap, time::Duration};

pub(super) struct Backlog {
    limit: Duration,
    /// Jobs take turns, so a job longer than this delays a shorter one by no more than this.
    long_job: Duration,
    total: Load,
    clients: HashMap<Client, Load>,
}

#[derive(Clone, Copy, Default)]
struct Load {
    whole: Duration,
    /// With no job counted as longer than `long_job`.
    capped: Duration,
}

impl Backlog {
    /// The tier is full when it holds `horizon` of work for each thread.
    pub(super) fn new(horizon: Duration, threads: u32) -> Self {
        Self { limit: horizon * threads, long_job: horizon / 4, total: Load::default(), clients: HashMap::new() }
    }

    pub(super) fn total(&self) -> Duration {
        self.total.whole
    }

    /// A full tier still takes the work of a client who stays within an equal share of it.
    pub(super) fn has_room(&self, client: &Client, cost: Duration) -> bool {
        let delay = |load: &Load| if cost > self.long_job { load.whole } else { load.capped };
        if delay(&self.total) < self.limit {
            return true;
        }
        let own = self.clients.get(client);
        let client_count = self.clients.len() + usize::from(own.is_none());
        own.map_or(Duration::ZERO, delay) + cost < self.limit / client_count as u32
    }

    /// Notes that what is left of one job has changed.
    pub(super) fn update(&mut self, client: &Client, before: Duration, after: Duration) {
        let own = self.clients.entry(client.clone()).or_default();
        for load in [&mut self.total, &mut *own] {
            load.whole = load.whole + after - before;
            load.capped = load.capped + after.min(self.long_job) - before.min(self.long_job);
        }
        if own.whole.is_zero() {
            self.clients.remove(client);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn one_long_job_keeps_out_only_other_long_ones() {
        let client = Client::token("a");
        let mut backlog = Backlog::new(30 * SECOND, 2);
        backlog.update(&client, Duration::ZERO, 98 * SECOND);
        assert!(backlog.has_room(&client, Duration::ZERO) && backlog.has_room(&client, SECOND));
        assert!(!backlog.has_room(&client, 20 * SECOND));
        backlog.update(&client, 98 * SECOND, 59 * SECOND);
        assert!(backlog.has_room(&client, 20 * SECOND));
    }

    #[test]
    fn a_full_lane_refuses_only_those_over_their_share() {
        let [heavy, light] = ["heavy", "light"].map(Client::token);
        let mut backlog = Backlog::new(10 * SECOND, 1);
        let mut fill = |client| {
            let mut jobs = 0;
            while backlog.has_room(client, SECOND) {
                backlog.update(client, Duration::ZERO, SECOND);
                jobs += 1;
            }
            jobs
        };
        assert_eq!([fill(&heavy), fill(&light), fill(&heavy)], [10, 4, 0]);
    }
}

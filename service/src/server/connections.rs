//! A listener's open connections, and who loses one when there are too many.
//!
//! At the limit, a newcomer takes the place of a connection of the client who has the most, or of one that is idle. If
//! there is neither, it is let in over the limit, briefly and for the probes alone.

use crate::{caller::Client, exchange::ActivityMonitor};
use std::{collections::HashMap, time::Duration};
use tokio::{
    task::{AbortHandle, Id, JoinSet},
    time::Instant,
};

/// How many connections a listener keeps beyond its limit. They last a moment, in which the probes are answered and all
/// else is refused. A further one closes one of these, from the client who has the most.
pub const MAX_OVER_LIMIT: usize = 128;
/// A connection that was used more recently than this is likely to have a request on its way.
const SPARED_IDLE_TIME: Duration = Duration::from_secs(1);

pub(super) struct Connections {
    limit: usize,
    tasks: JoinSet<()>,
    within_limit: Table,
    over_limit: Table,
}

/// How a newcomer got in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entrance {
    Free,
    InPlaceOfAnother,
    OverLimit,
}

impl Connections {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, tasks: JoinSet::new(), within_limit: Table::default(), over_limit: Table::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.within_limit.open.len()
    }

    /// Starts the task that `serve` makes for a new connection.
    pub(super) fn add<Task: Future<Output = ()> + Send + 'static>(
        &mut self,
        client: Client,
        serve: impl FnOnce(Entrance, ActivityMonitor) -> Task,
    ) -> Entrance {
        let entrance = self.make_room(&client);
        let monitor = ActivityMonitor::new();
        let task = self.tasks.spawn(serve(entrance, monitor.clone()));
        let table = if entrance == Entrance::OverLimit { &mut self.over_limit } else { &mut self.within_limit };
        *table.counts.entry(client.clone()).or_default() += 1;
        table.open.insert(task.id(), Open { client, monitor, task });
        entrance
    }

    /// Waits for a connection to end. `None` if none is open.
    pub(super) async fn reap(&mut self) -> Option<()> {
        let id = self.tasks.join_next_with_id().await?.map_or_else(|error| error.id(), |(id, ())| id);
        self.within_limit.close(id);
        self.over_limit.close(id);
        Some(())
    }

    fn make_room(&mut self, client: &Client) -> Entrance {
        if self.len() < self.limit {
            return Entrance::Free;
        }
        if let Some(id) = self.within_limit.to_replace(client) {
            self.within_limit.close(id);
            return Entrance::InPlaceOfAnother;
        }
        if self.over_limit.open.len() >= MAX_OVER_LIMIT
            && let Some((largest, _)) = self.over_limit.largest()
            && let Some(id) = self.over_limit.idlest(|open, _| open.client == *largest)
        {
            self.over_limit.close(id);
        }
        Entrance::OverLimit
    }
}

#[derive(Default)]
struct Table {
    open: HashMap<Id, Open>,
    counts: HashMap<Client, usize>,
}

struct Open {
    client: Client,
    monitor: ActivityMonitor,
    task: AbortHandle,
}

impl Table {
    fn largest(&self) -> Option<(&Client, &usize)> {
        self.counts.iter().max_by_key(|&(_, count)| count)
    }

    fn to_replace(&self, newcomer: &Client) -> Option<Id> {
        let own = self.counts.get(newcomer).copied().unwrap_or(0);
        let (largest, &most) = self.largest()?;
        if most > own + 1 {
            return self.idlest(|open, _| open.client == *largest);
        }
        self.idlest(|open, idle_time| idle_time >= SPARED_IDLE_TIME && self.counts[&open.client] >= own)
    }

    fn idlest(&self, is_eligible: impl Fn(&Open, Duration) -> bool) -> Option<Id> {
        let now = Instant::now();
        let eligible = self.open.iter().filter_map(|(&id, open)| {
            let idleness = open.monitor.idleness(now);
            is_eligible(open, idleness.map_or(Duration::ZERO, |idleness| idleness.time)).then_some((id, idleness))
        });
        eligible.max_by_key(|&(_, idleness)| idleness).map(|(id, _)| id)
    }

    fn close(&mut self, id: Id) {
        let Some(Open { client, task, .. }) = self.open.remove(&id) else { return };
        task.abort();
        match self.counts.get_mut(&client) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.counts.remove(&client)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Entrance::*, *};
    use std::future::pending;

    #[tokio::test]
    async fn clients_end_up_with_equal_numbers_of_busy_connections() {
        let mut connections = Connections::new(4);
        let mut connect = |name| {
            connections.add(Client::token(name), |_, monitor| {
                let activity = monitor.begin();
                async move {
                    let _activity = activity;
                    pending().await
                }
            })
        };
        assert!(["a"; 5].map(&mut connect) == [Free, Free, Free, Free, OverLimit]);
        assert!(["b", "b", "b", "a"].map(&mut connect) == [InPlaceOfAnother, InPlaceOfAnother, OverLimit, OverLimit]);
        assert!(["a"; 500].map(&mut connect) == [OverLimit; 500]);
        assert_eq!((connections.len(), connections.over_limit.open.len()), (4, MAX_OVER_LIMIT));
        assert_eq!(connections.over_limit.counts[&Client::token("b")], 1);
    }
}

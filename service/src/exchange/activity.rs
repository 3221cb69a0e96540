//! Whether a connection is doing anything, so that one that is not can be closed.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::time::{Instant, sleep_until};

struct State {
    active: usize,
    /// How many of those are watches.
    watches: usize,
    /// When the connection opened, or its last activity ended.
    quiet_since: Instant,
    was_used: bool,
}

/// Counts the [`Activity`] values of one connection.
#[derive(Clone)]
pub(crate) struct ActivityMonitor(Arc<Mutex<State>>);

/// Keeps a connection from counting as idle. Unless it is a watch, whatever holds one has a deadline of its own.
pub(crate) struct Activity {
    monitor: ActivityMonitor,
    is_watch: bool,
}

/// Ordered so that the greater is the smaller loss if its connection is closed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Idleness {
    was_never_used: bool,
    pub(crate) time: Duration,
}

impl ActivityMonitor {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(State { active: 0, watches: 0, quiet_since: Instant::now(), was_used: false })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn begin(&self) -> Activity {
        self.add(false)
    }

    /// A watch never ends by itself. It keeps a connection from idling, but not from closing.
    pub(crate) fn begin_watch(&self) -> Activity {
        self.add(true)
    }

    fn add(&self, is_watch: bool) -> Activity {
        let mut state = self.state();
        state.active += 1;
        state.watches += usize::from(is_watch);
        state.was_used = true;
        Activity { monitor: self.clone(), is_watch }
    }

    /// `None` while anything but watches is active.
    pub(crate) fn idleness(&self, now: Instant) -> Option<Idleness> {
        let State { active, watches, quiet_since, was_used } = *self.state();
        (active == watches).then(|| Idleness { was_never_used: !was_used, time: now - quiet_since })
    }

    /// Completes once nothing has been active for `between`, or for `first` if nothing ever was.
    pub(crate) async fn idle(&self, first: Duration, between: Duration) {
        let deadline = |state: &State| {
            (state.active == 0).then(|| state.quiet_since + if state.was_used { between } else { first })
        };
        self.reach(deadline, between).await;
    }

    /// Completes once nothing but watches has been active for `grace`, counting from no earlier than now.
    pub(crate) async fn finished(&self, grace: Duration) {
        let start = Instant::now();
        self.reach(|state| (state.active == state.watches).then(|| state.quiet_since.max(start) + grace), grace).await;
    }

    /// Waits for a deadline that moves, and looks at it at least every `interval`.
    async fn reach(&self, deadline: impl Fn(&State) -> Option<Instant>, interval: Duration) {
        loop {
            let now = Instant::now();
            let next = deadline(&self.state()).unwrap_or(now + interval);
            if next <= now {
                return;
            }
            sleep_until(next.min(now + interval)).await;
        }
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        let mut state = self.monitor.state();
        state.active -= 1;
        state.watches -= usize::from(self.is_watch);
        state.quiet_since = Instant::now();
    }
}

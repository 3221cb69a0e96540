//! Whether a connection is doing anything, so that one that is not can be closed.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::time::{Instant, sleep_until};

struct State {
    active: usize,
    /// When the last activity ended; `None` until one has.
    quiet_since: Option<Instant>,
}

/// Counts the [`Activity`] values of one connection.
#[derive(Clone)]
pub(crate) struct ActivityMonitor(Arc<Mutex<State>>);

/// Keeps a connection from counting as idle. Whatever holds one has a deadline of its own.
pub(crate) struct Activity(ActivityMonitor);

impl ActivityMonitor {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(State { active: 0, quiet_since: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn begin(&self) -> Activity {
        self.state().active += 1;
        Activity(self.clone())
    }

    /// Completes once nothing has been active for `between`, or for `first` if nothing ever was, counting from no
    /// earlier than now.
    pub(crate) async fn idle(&self, first: Duration, between: Duration) {
        let start = Instant::now();
        loop {
            let now = Instant::now();
            let deadline = match *self.state() {
                State { active: 0, quiet_since: None } => start + first,
                State { active: 0, quiet_since: Some(since) } => since.max(start) + between,
                State { .. } => now + between,
            };
            if deadline <= now {
                return;
            }
            sleep_until(deadline.min(now + between)).await;
        }
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.active -= 1;
        state.quiet_since = Some(Instant::now());
    }
}

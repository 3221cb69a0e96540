//! The least speed at which a peer has to send or receive.

use std::time::Duration;
use tokio::time::{Instant, timeout_at};

pub(super) const MIN_BYTES_PER_SECOND: u32 = 64 << 10;

/// A deadline that each byte moves on a little, but never more than `slack` ahead of now. A trickle falls behind
/// it, and a fast start buys no long stall.
pub(super) struct Pace {
    deadline: Instant,
    slack: Duration,
}

impl Pace {
    pub(super) fn start(slack: Duration) -> Self {
        Self { deadline: Instant::now() + slack, slack }
    }

    pub(super) fn credit(&mut self, bytes: usize) {
        let earned = Duration::from_secs(bytes as u64) / MIN_BYTES_PER_SECOND;
        self.deadline = (self.deadline + earned).min(Instant::now() + self.slack);
    }

    /// `None` if the peer fell behind first.
    pub(super) async fn keep<T>(&self, transfer: impl Future<Output = T>) -> Option<T> {
        timeout_at(self.deadline, transfer).await.ok()
    }
}

//! One batch while it runs: it is charged for its CPU time, gives way when others are owed more, and ends when its
//! callers have gone.
//!
//! Work that gives way is paused and never begun again. A second attempt would draw new randomness, and so give a
//! forgery a second chance.

use super::{threads::cpu_time, workers::Workers};
use crate::caller::Caller;
use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

/// How often running work looks at the queue, if the library reaches a checkpoint that often.
const REVIEW_INTERVAL: Duration = Duration::from_millis(1);
/// Work may take this many times its estimate. Time beyond that is spent on forgeries, and counts many times over.
const TOLERATED_OVERRUN: u32 = 2;
const PENALTY_FACTOR: u32 = 15;

/// One task of a batch.
pub(super) struct Member {
    pub(super) caller: Caller,
    pub(super) cost: Duration,
    /// Has a value for as long as someone waits for the result.
    pub(super) interest: Weak<()>,
}

pub(super) struct Turn {
    workers: Arc<Workers>,
    members: Vec<Member>,
    /// The members' estimates together; zero for work that has none.
    pub(super) cost: Duration,
    due: Instant,
    spent: Duration,
    last_cpu_time: Duration,
    next_review: Instant,
}

impl Turn {
    pub(super) fn begin(workers: Arc<Workers>, members: Vec<Member>, due: Instant) -> Self {
        let cost = members.iter().map(|member| member.cost).sum();
        let next_review = Instant::now() + REVIEW_INTERVAL;
        Self { workers, members, cost, due, spent: Duration::ZERO, last_cpu_time: cpu_time(), next_review }
    }

    /// For the library's checkpoints. Blocks while others have their turn.
    pub(super) fn go_on(&mut self) -> bool {
        if Instant::now() < self.next_review {
            return true;
        }
        self.charge(Duration::ZERO);
        if self.is_wanted() {
            let costliest = self.members.iter().max_by_key(|member| member.cost).expect("a batch has a member");
            self.workers.give_way(&costliest.caller, self.due + self.spent.saturating_sub(self.cost));
        }
        self.next_review = Instant::now() + REVIEW_INTERVAL;
        self.is_wanted()
    }

    /// Charges this thread's time since the last charge, and `on_other_threads`.
    pub(super) fn charge(&mut self, on_other_threads: Duration) {
        let now = cpu_time();
        let time = now.saturating_sub(self.last_cpu_time) + on_other_threads;
        let earlier_penalty = self.penalty();
        self.last_cpu_time = now;
        self.spent += time;
        let charge = time + self.penalty() - earlier_penalty;
        let charges = self.members.iter().map(|member| (&member.caller, self.part(charge, member)));
        self.workers.with_shares(|shares| shares.charge(charges));
    }

    /// Members that `had_forgeries` bear the penalty. The others, who only shared their pool, get theirs back.
    pub(super) fn end(&mut self, had_forgeries: impl Fn(usize) -> bool) {
        self.charge(Duration::ZERO);
        let penalty = self.penalty();
        self.workers.with_shares(|shares| {
            for (index, member) in self.members.iter().enumerate() {
                if !penalty.is_zero() && !had_forgeries(index) {
                    shares.refund(&member.caller, self.part(penalty, member));
                }
                shares.leave(&member.caller);
            }
        });
    }

    fn is_wanted(&self) -> bool {
        self.members.iter().any(|member| member.interest.strong_count() > 0)
    }

    fn penalty(&self) -> Duration {
        if self.cost.is_zero() {
            return Duration::ZERO;
        }
        PENALTY_FACTOR * self.spent.saturating_sub(TOLERATED_OVERRUN * self.cost + REVIEW_INTERVAL)
    }

    fn part(&self, time: Duration, member: &Member) -> Duration {
        if self.cost.is_zero() {
            return time / self.members.len() as u32;
        }
        time.mul_f64(member.cost.div_duration_f64(self.cost))
    }
}

//! One tier: it admits work, and runs a fixed number of batches at a time, each on a thread of its own.

use super::{
    Admitted,
    backlog::Backlog,
    findings::ChunkFindings,
    pool::{self, Chunk},
    queue::{Entry, Queue, Rank},
    shares::Shares,
    threads::{Priority, STACK_BYTES, Threads},
    turn::{Member, Turn},
};
use crate::{
    caller::{Caller, Client},
    error::{ApiError, ErrorKind, Result},
    metrics::Metrics,
    operations::Operation,
};
use pointgate_core::Checkpoint;
use prometheus::{Histogram, IntCounter};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{
    cell::RefCell,
    iter,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};
use tokio::sync::oneshot;

/// Work that the library spreads over threads cannot be interrupted. Up to this estimate it need not be: the worst
/// forgeries cost some 40 times the estimate, which is half a second.
pub(super) const UNINTERRUPTED_COST: Duration = Duration::from_millis(12);
/// Less than this takes longer to hand to other threads than they would save, and gains the most from a pool.
pub(super) const BRIEF_COST: Duration = Duration::from_millis(1);

/// Paused work holds a thread. Beyond the first number, only a client with none paused can make others pause.
const MANY_PAUSED: usize = 64;
const MAX_PAUSED: usize = 256;

pub(super) struct WorkersSettings {
    pub(super) name: &'static str,
    pub(super) threads: usize,
    /// The tier is full when it holds this much work for each thread.
    pub(super) horizon: Duration,
    pub(super) priority: Priority,
}

pub(super) struct Workers {
    pub(super) name: &'static str,
    pub(super) threads: u32,
    horizon: Duration,
    pool: Threads,
    /// For a brief batch that has the tier to itself.
    helpers: Option<ThreadPool>,
    state: Mutex<State>,
    queue_time: Histogram,
    batch_items: Histogram,
    batch_requests: Histogram,
    shed: IntCounter,
    panics: IntCounter,
}

/// Invariant: while work waits, every thread is taken, or one is waking for it. So each event starts at most one batch.
struct State {
    queue: Queue<Arc<dyn Operation>, Task>,
    shares: Shares,
    backlog: Backlog,
    running: u32,
    /// The client of each paused batch.
    paused: Vec<Client>,
}

enum Task {
    Start {
        work: Work,
        interest: Weak<()>,
        queued: Instant,
    },
    /// Wakes the thread of a paused batch.
    Resume(std::sync::mpsc::Sender<()>),
}

enum Work {
    Check(Check),
    Call(Box<dyn FnOnce() + Send>),
}

struct Check {
    admitted: Arc<Admitted>,
    items: Range<usize>,
    reply: oneshot::Sender<Result<ChunkFindings>>,
}

type Batch = Vec<Entry<Arc<dyn Operation>, Task>>;

/// A job's share of the backlog.
pub(super) struct Ticket {
    workers: Arc<Workers>,
    caller: Caller,
    remaining: Duration,
    /// When the job would finish if it had the tier to itself. So a caller's short jobs pass its long ones.
    due: Instant,
}

impl Workers {
    pub(super) fn new(settings: WorkersSettings, metrics: &Metrics) -> anyhow::Result<Arc<Self>> {
        let WorkersSettings { name, threads, horizon, priority } = settings;
        let helpers = || {
            let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
            builder.thread_name(move |index| format!("{name}-{index}")).build()
        };
        let backlog = Backlog::new(horizon, threads as u32);
        let state = State { queue: Queue::new(), shares: Shares::default(), backlog, running: 0, paused: Vec::new() };
        Ok(Arc::new(Self {
            name,
            threads: threads as u32,
            horizon,
            pool: Threads::new(name, 2 * threads + MAX_PAUSED, priority)?,
            helpers: (threads > 1 && matches!(priority, Priority::Normal)).then(helpers).transpose()?,
            state: Mutex::new(state),
            queue_time: metrics.queue_time.with_label_values(&[name]),
            batch_items: metrics.batch_items.with_label_values(&[name]),
            batch_requests: metrics.batch_requests.with_label_values(&[name]),
            shed: metrics.shed.with_label_values(&["queue"]),
            panics: metrics.panics.clone(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn backlog(&self) -> Duration {
        self.state().backlog.total()
    }

    pub(super) fn idle_threads(&self) -> u32 {
        self.threads - self.state().running
    }

    pub(super) fn with_shares(&self, change: impl FnOnce(&mut Shares)) {
        change(&mut self.state().shares);
    }

    /// Takes on work of the given cost, unless the caller has no room. A cost of zero only asks.
    pub(super) fn admit(self: &Arc<Self>, caller: &Caller, cost: Duration) -> Result<Ticket> {
        let now = Instant::now();
        let mut state = self.state();
        // Estimates assume good items and a whole CPU. Lateness catches forgeries and a crowded machine.
        if !state.backlog.has_room(&caller.client, cost) || state.queue.lateness(caller, now) > self.horizon {
            self.shed.inc();
            return Err(ErrorKind::Overloaded.because("too much work is waiting; try again shortly"));
        }
        if !cost.is_zero() {
            state.backlog.update(&caller.client, Duration::ZERO, cost);
        }
        Ok(Ticket { workers: self.clone(), caller: caller.clone(), remaining: cost, due: now + cost / self.threads })
    }

    /// Runs a function that is too slow for an async thread, and too brief to be refused.
    pub(super) async fn call<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        function: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ticket =
            Ticket { workers: self.clone(), caller: caller.clone(), remaining: Duration::ZERO, due: Instant::now() };
        ticket.call(function).await
    }

    /// Dropping what this returns cancels the work.
    fn submit(self: &Arc<Self>, caller: &Caller, work: Work, cost: Duration, due: Instant) -> Arc<()> {
        let key = match &work {
            Work::Check(check) => Some(check.admitted.job.options.operation.clone()),
            Work::Call(_) => None,
        };
        let interest = Arc::new(());
        let task = Task::Start { work, interest: Arc::downgrade(&interest), queued: Instant::now() };
        let mut state = self.state();
        state.shares.enter(caller);
        state.queue.push(Entry { caller: caller.clone(), key, cost, due, task });
        if state.running < self.threads {
            state.running += 1;
            // Brief work stays in the queue while its thread wakes, so that what arrives meanwhile joins it.
            let batch = if cost <= BRIEF_COST { None } else { state.hand_over(caller) };
            drop(state);
            if cost <= BRIEF_COST || batch.is_some() {
                self.spawn(batch);
            }
        }
        interest
    }

    /// Pauses the current thread's batch for as long as others are owed more than its caller.
    pub(super) fn give_way(self: &Arc<Self>, caller: &Caller, due: Instant) {
        let mut state = self.state();
        let own = Rank::new(caller, due, &state.shares);
        let best = state.queue.best(&state.shares, |entry| state.may_interrupt(entry));
        let Some(successor) = best.filter(|best| best.interrupts(&own)).map(|best| best.caller.clone()) else { return };
        let batch = state.hand_over(&successor);
        let (resume, resumed) = std::sync::mpsc::channel();
        state.queue.push(Entry {
            caller: caller.clone(),
            key: None,
            cost: Duration::ZERO,
            due,
            task: Task::Resume(resume),
        });
        state.paused.push(caller.client.clone());
        drop(state);
        if batch.is_some() {
            self.spawn(batch);
        }
        let _ = resumed.recv();
    }

    /// The new thread starts with `first`, or else with the best that waits, and goes on for as long as any does.
    fn spawn(self: &Arc<Self>, first: Option<Batch>) {
        let workers = self.clone();
        self.pool.spawn(move || {
            let later = iter::from_fn(|| workers.state().next_batch());
            first.into_iter().chain(later).for_each(|batch| workers.run(batch));
        });
    }

    fn run(self: &Arc<Self>, batch: Batch) {
        let due = batch[0].due;
        let mut members = Vec::new();
        let mut checks = Vec::new();
        let mut call = None;
        for Entry { caller, cost, task, .. } in batch {
            let Task::Start { work, interest, queued } = task else { unreachable!("paused work has its own thread") };
            self.queue_time.observe(queued.elapsed().as_secs_f64());
            if interest.strong_count() == 0 {
                self.state().shares.leave(&caller);
                continue;
            }
            members.push(Member { caller, cost, interest });
            match work {
                Work::Check(check) => checks.push(check),
                Work::Call(function) => call = Some(function),
            }
        }
        if members.is_empty() {
            return;
        }
        let turn = Rc::new(RefCell::new(Turn::begin(self.clone(), members, due)));
        let work = || match call {
            Some(function) => in_turns(&turn, function).map(|()| Vec::new()),
            None => self.check(&checks, &turn),
        };
        // After a panic there are no replies, and the callers read that as an internal error.
        let results = catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| self.panics.inc());
        let results = results.ok().flatten().unwrap_or_default();
        let is_clean =
            |index| matches!(results.get(index), Some(Ok(ChunkFindings { invalid, .. })) if invalid.is_empty());
        turn.borrow_mut().end(|index| !is_clean(index));
        // A caller that has its answer may send the next request at once, and must find the jobs' memory free.
        let replies: Vec<_> = checks.into_iter().map(|check| check.reply).collect();
        for (reply, result) in replies.into_iter().zip(results) {
            let _ = reply.send(result);
        }
    }

    /// One result for each check, unless all their callers left.
    fn check(&self, checks: &[Check], turn: &Rc<RefCell<Turn>>) -> Option<Vec<Result<ChunkFindings>>> {
        let chunks: Vec<_> = checks.iter().map(|it| Chunk { job: &it.admitted.job, items: it.items.clone() }).collect();
        let item_count: usize = chunks.iter().map(|chunk| chunk.items.len()).sum();
        self.batch_requests.observe(chunks.len() as f64);
        self.batch_items.observe(item_count as f64);
        let run = || pool::run(&chunks, &self.panics);

        let cost = turn.borrow().cost;
        // A single item leaves nothing to search through, so it costs no more than its estimate.
        let may_spread = cost > BRIEF_COST && (cost <= UNINTERRUPTED_COST || item_count == 1);
        let Some(helpers) = self.helpers.as_ref().filter(|_| may_spread && self.state().has_one_batch()) else {
            return in_turns(turn, run);
        };
        let started = Instant::now();
        let results = helpers.install(run);
        turn.borrow_mut().charge(started.elapsed());
        Some(results)
    }
}

/// `None` if the work was abandoned.
fn in_turns<T>(turn: &Rc<RefCell<Turn>>, work: impl FnOnce() -> T) -> Option<T> {
    let turn = turn.clone();
    Checkpoint::new(move || turn.borrow_mut().go_on()).run(work).ok()
}

impl State {
    /// Gives a thread's place to the next work of `successor`. `None` if that was paused, and has its own thread.
    fn hand_over(&mut self, successor: &Caller) -> Option<Batch> {
        let batch = self.queue.take(successor, &self.shares);
        let Task::Resume(resume) = &batch[0].task else { return Some(batch) };
        let position = self.paused.iter().position(|client| *client == successor.client);
        self.paused.swap_remove(position.expect("a paused batch is listed"));
        let _ = resume.send(());
        None
    }

    /// For a thread that has a place and no work. `None` if it has given up the place.
    fn next_batch(&mut self) -> Option<Batch> {
        let Some(successor) = self.queue.best(&self.shares, |_| true).map(|best| best.caller.clone()) else {
            self.running -= 1;
            return None;
        };
        self.hand_over(&successor)
    }

    fn may_interrupt(&self, entry: &Entry<Arc<dyn Operation>, Task>) -> bool {
        matches!(entry.task, Task::Resume(_))
            || self.paused.len() < MANY_PAUSED
            || (self.paused.len() < MAX_PAUSED && !self.paused.contains(&entry.caller.client))
    }

    fn has_one_batch(&self) -> bool {
        self.running == 1 && self.queue.is_empty()
    }
}

impl Ticket {
    /// Runs a function as all of the ticket's work. Dropping the future cancels it.
    pub(super) async fn call<T: Send + 'static>(
        self,
        function: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        let work = Work::Call(Box::new(move || drop(reply.send(function()))));
        let _interest = self.workers.submit(&self.caller, work, self.remaining, self.due);
        result.await.map_err(|_| ApiError::panicked())?
    }

    /// Checks a chunk, in a pool with whatever else waits for the same check. Dropping the future cancels it.
    pub(super) fn check(
        &self,
        admitted: Arc<Admitted>,
        items: Range<usize>,
        cost: Duration,
    ) -> impl Future<Output = Result<ChunkFindings>> + use<> {
        let (reply, result) = oneshot::channel();
        let interest = self.workers.submit(&self.caller, Work::Check(Check { admitted, items, reply }), cost, self.due);
        async move {
            let _interest = interest;
            result.await.map_err(|_| ApiError::panicked())?
        }
    }

    /// Takes finished work off the backlog.
    pub(super) fn redeem(&mut self, cost: Duration) {
        let left = self.remaining.saturating_sub(cost);
        if left != self.remaining {
            self.workers.state().backlog.update(&self.caller.client, self.remaining, left);
            self.remaining = left;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.redeem(self.remaining);
    }
}

#[cfg(test)]
mod tests;

//! A set of compute threads, with a queue before it and a limit on the work that it admits.

use super::{
    Admitted,
    findings::ChunkFindings,
    pool::{self, Chunk},
    queue::{Batch, Queue},
};
use crate::{
    error::{ApiError, ErrorKind, Result},
    metrics::Metrics,
    operations::Operation,
};
use prometheus::{Histogram, IntCounter};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::sync::oneshot;

/// The most estimated work in one pool, for each thread. It bounds what a neighbour's forgeries can cost a caller.
const POOL_COST_PER_THREAD: Duration = Duration::from_millis(100);

pub(super) struct WorkersSettings {
    pub(super) name: &'static str,
    pub(super) threads: usize,
    /// The queue is full when it holds this much work for each thread.
    pub(super) horizon: Duration,
    pub(super) on_thread_start: fn(),
}

pub(super) struct Workers {
    pub(super) name: &'static str,
    pub(super) threads: u32,
    horizon: Duration,
    pool: ThreadPool,
    state: Mutex<State>,
    queue_time: Histogram,
    batch_items: Histogram,
    batch_requests: Histogram,
    shed: IntCounter,
    panics: IntCounter,
}

struct State {
    queue: Queue<Arc<dyn Operation>, (Task, Instant)>,
    /// The estimated cost of the admitted work that is not done.
    backlog: Duration,
}

/// Dropping the receiver of a task's reply cancels the task, unless it has started.
enum Task {
    Check { admitted: Arc<Admitted>, items: Range<usize>, reply: oneshot::Sender<Result<ChunkFindings>> },
    Call(Box<dyn FnOnce() + Send>),
}

/// A job's share of the backlog.
pub(super) struct Ticket {
    pub(super) workers: Arc<Workers>,
    remaining: Duration,
    /// When the job would finish if it had the workers to itself. So short jobs pass long ones, and none waits forever.
    pub(super) due: Instant,
}

impl Workers {
    pub(super) fn new(settings: WorkersSettings, metrics: &Metrics) -> Result<Arc<Self>, ThreadPoolBuildError> {
        let WorkersSettings { name, threads, horizon, on_thread_start } = settings;
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(move |index| format!("{name}-{index}"))
            .stack_size(16 << 20)
            .start_handler(move |_| on_thread_start())
            .build()?;
        let queue = Queue::new(threads, POOL_COST_PER_THREAD * threads as u32);
        Ok(Arc::new(Self {
            name,
            threads: threads as u32,
            horizon,
            pool,
            state: Mutex::new(State { queue, backlog: Duration::ZERO }),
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
        self.state().backlog
    }

    /// Takes on work of the given cost, unless the queue is full. A cost of zero only asks.
    pub(super) fn admit(self: &Arc<Self>, cost: Duration) -> Result<Ticket> {
        let (mut state, now) = (self.state(), Instant::now());
        // Estimates assume good points and a whole CPU. Lateness catches forgeries and a crowded machine.
        if state.backlog >= self.horizon * self.threads || state.queue.lateness(now) > self.horizon {
            self.shed.inc();
            return Err(ErrorKind::Overloaded.because("too much work is waiting; try again shortly"));
        }
        state.backlog += cost;
        Ok(Ticket { workers: self.clone(), remaining: cost, due: now + cost / self.threads })
    }

    /// Checks a chunk, in a pool with whatever else is waiting for the same check.
    pub(super) async fn check(
        self: &Arc<Self>,
        admitted: Arc<Admitted>,
        items: Range<usize>,
        cost: Duration,
        due: Instant,
    ) -> Result<ChunkFindings> {
        let (reply, result) = oneshot::channel();
        self.submit(Some(admitted.job.options.operation.clone()), Task::Check { admitted, items, reply }, cost, due);
        result.await.map_err(|_| ApiError::panicked())?
    }

    /// Runs a function that is too slow for an async thread.
    pub(super) async fn call<T: Send + 'static>(
        self: &Arc<Self>,
        function: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        let task = Task::Call(Box::new(move || {
            if !reply.is_closed() {
                let _ = reply.send(function());
            }
        }));
        self.submit(None, task, Duration::ZERO, Instant::now());
        result.await.map_err(|_| ApiError::panicked())?
    }

    fn submit(self: &Arc<Self>, key: Option<Arc<dyn Operation>>, task: Task, cost: Duration, due: Instant) {
        let mut state = self.state();
        state.queue.push(key, (task, Instant::now()), cost, due);
        self.dispatch(state);
    }

    fn dispatch(self: &Arc<Self>, mut state: MutexGuard<'_, State>) {
        while let Some(batch) = state.queue.start() {
            let workers = self.clone();
            self.pool.spawn(move || {
                let key = batch.key.clone();
                // A panic drops the batch's reply channels, and its callers read that as an internal error.
                if catch_unwind(AssertUnwindSafe(|| workers.run(batch))).is_err() {
                    workers.panics.inc();
                }
                let mut state = workers.state();
                state.queue.finish(key);
                workers.dispatch(state);
            });
        }
    }

    fn run(&self, batch: Batch<Arc<dyn Operation>, (Task, Instant)>) {
        let (mut members, mut replies) = (Vec::new(), Vec::new());
        for (task, queued) in batch.members {
            self.queue_time.observe(queued.elapsed().as_secs_f64());
            match task {
                Task::Call(function) => function(),
                Task::Check { reply, .. } if reply.is_closed() => {}
                Task::Check { admitted, items, reply } => {
                    members.push((admitted, items));
                    replies.push(reply);
                }
            }
        }
        if members.is_empty() {
            return;
        }
        let chunks: Vec<_> =
            members.iter().map(|(admitted, items)| Chunk { job: &admitted.job, items: items.clone() }).collect();
        self.batch_requests.observe(chunks.len() as f64);
        self.batch_items.observe(chunks.iter().map(|chunk| chunk.items.len() as f64).sum());
        let results = pool::run(&chunks, &self.panics);
        // A caller that has its answer may send the next request at once, and must find this memory free.
        drop(members);
        for (reply, result) in replies.into_iter().zip(results) {
            let _ = reply.send(result);
        }
    }
}

impl Ticket {
    /// Takes finished work off the backlog.
    pub(super) fn redeem(&mut self, cost: Duration) {
        let cost = cost.min(self.remaining);
        if !cost.is_zero() {
            self.remaining -= cost;
            self.workers.state().backlog -= cost;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.redeem(self.remaining);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;
    use pointgate_core::Backend;
    use std::sync::mpsc;

    fn workers(horizon: Duration) -> Arc<Workers> {
        let settings = WorkersSettings { name: "test", threads: 1, horizon, on_thread_start: || () };
        Workers::new(settings, &Metrics::new(Backend::Portable, 1, 1).unwrap()).unwrap()
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_call_only() {
        let workers = workers(Duration::from_secs(1));
        let error = workers.call::<()>(|| panic!("planted")).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::Internal);
        assert_eq!(workers.call(|| Ok(7)).await.unwrap(), 7);
        assert_eq!(workers.panics.get(), 1);
    }

    #[tokio::test]
    async fn work_whose_caller_has_gone_never_starts() {
        let workers = workers(Duration::from_secs(1));
        let (ran, record) = mpsc::channel();
        let (unblock, blocked) = mpsc::channel::<()>();
        let mut blocker = Box::pin(workers.call(move || Ok(blocked.recv())));
        assert!((&mut blocker).now_or_never().is_none());
        assert!(workers.call(move || Ok(ran.send(()))).now_or_never().is_none());
        drop(unblock);
        assert!(blocker.await.is_ok());
        assert!(record.recv().is_err(), "the abandoned call ran");
    }

    #[test]
    fn a_full_queue_refuses_until_work_is_done() {
        let workers = workers(Duration::from_secs(10));
        let mut ticket = workers.admit(Duration::from_secs(12)).unwrap();
        assert_eq!(workers.admit(Duration::ZERO).err().map(|error| error.kind), Some(ErrorKind::Overloaded));
        ticket.redeem(Duration::from_secs(3));
        assert!(workers.admit(Duration::from_secs(1)).is_ok());
        drop(ticket);
        assert_eq!(workers.backlog(), Duration::ZERO);
    }
}

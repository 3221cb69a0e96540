//! The engine behind both transports: it admits a request, runs it off the async threads, and renders its answer.
//!
//! Work runs in one of two tiers. Small requests take the quick tier, where those that wait together are pooled.
//! Large jobs take the bulk tier, in chunks big enough to keep the full gain of batching. Its threads run at a lower
//! priority, so a small request gets a core at once. Within a tier, callers take turns by the CPU time they have had.
//!
//! Dropping one of the engine's futures cancels its work, at the library's next checkpoint.

mod backlog;
mod chunks;
mod findings;
mod intake;
mod job;
mod memory;
mod pool;
mod queue;
mod shares;
mod threads;
mod turn;
mod workers;

pub(crate) use findings::{Finding, Outcome, Rejections, Site};
pub(crate) use intake::{Parsed, Received};
pub(crate) use job::{Job, Options};
pub(crate) use memory::{Budget, Lease, LeasedBytes};
pub(crate) use pool::Pool;

use crate::{
    answer::HINTED_ENTRIES,
    caller::Caller,
    error::{ErrorKind, Result},
    metrics::Metrics,
    operations::{Context, Operation},
    settings::Settings,
};
use chunks::Plan;
use std::{sync::Arc, time::Duration};
use threads::Priority;
use tokio::task::yield_now;
use workers::{BRIEF_COST, Workers, WorkersSettings};

/// Jobs up to this estimated cost take the quick tier.
const QUICK_COST: Duration = Duration::from_millis(50);
/// Bodies up to this size are parsed in the quick tier, and are presumed to be quick jobs until then.
/// A transaction of six blobs is 1.6 MB of JSON.
const QUICK_BYTES: usize = 2 << 20;
/// Bodies and answers up to this size take less time to convert than to hand to another thread.
const INLINE_BYTES: usize = 32 << 10;

pub(crate) struct Engine {
    settings: Arc<Settings>,
    metrics: Arc<Metrics>,
    pub(crate) context: Arc<Context>,
    quick: Arc<Workers>,
    bulk: Arc<Workers>,
}

/// A job with the memory for its input and its working set, which it keeps while any thread still works on it.
struct Admitted {
    job: Job,
    _memory: Lease,
}

impl Engine {
    pub(crate) fn new(settings: Arc<Settings>, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        let threads = settings.threads();
        let workers =
            |name, horizon, priority| Workers::new(WorkersSettings { name, threads, horizon, priority }, &metrics);
        let budget = Budget::new(settings.max_inflight_bytes, metrics.shed.with_label_values(&["memory"]));
        Ok(Self {
            quick: workers("quick", settings.max_queue, Priority::Normal)?,
            // What is admitted behind a full queue should still meet its deadline.
            bulk: workers("bulk", settings.request_timeout / 4, Priority::Low)?,
            context: Arc::new(Context::new(settings.clone(), budget, &metrics)?),
            settings,
            metrics,
        })
    }

    pub(crate) fn lease(&self, caller: &Caller, bytes: usize) -> Result<Lease> {
        self.context.budget.lease(&caller.client, bytes)
    }

    /// Whether a body of this size is worth reading. It reserves nothing: a sender pays for bytes as they arrive,
    /// so announcing a large body and not sending it crowds nobody out.
    pub(crate) fn expect_body(&self, caller: &Caller, bytes: usize) -> Result<()> {
        self.workers_for_bytes(bytes).admit(caller, Duration::ZERO)?;
        self.lease(caller, bytes).map(drop)
    }

    /// Runs a brief function at the caller's expense. It is never refused.
    pub(crate) async fn call<T: Send + 'static>(
        &self,
        caller: &Caller,
        function: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.quick.call(caller, function).await
    }

    /// Runs a job and renders its outcome. All its memory, the largest possible answer included, is reserved
    /// first, so that work once admitted is never thrown away for lack of room.
    pub(crate) async fn answer(
        &self,
        caller: &Caller,
        Parsed { job, mut lease }: Parsed,
        render: impl FnOnce(&dyn Operation, &Outcome) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<(LeasedBytes, Rejections)> {
        let workers = self.workers_for_job(&job)?;
        let plan = Plan::new(&job, workers, self.settings.max_inflight_bytes / 4)?;
        let answer_memory = job.answer_memory();
        lease.resize(job.request.memory() + plan.working_memory(&job) + answer_memory)?;
        let mut ticket = workers.admit(caller, job.cost)?;
        let mut answer_lease = lease.split_off(answer_memory);
        let admitted = Arc::new(Admitted { job, _memory: lease });

        if admitted.job.cost <= BRIEF_COST {
            // The other requests that have already arrived are read first, so that all of them are pooled.
            yield_now().await;
        }
        let mut outcome = plan.run(&admitted, &mut ticket).await?;
        let size = outcome.rendered_size() + admitted.job.result_memory();
        // A scheme gives its hints with its verdicts.
        let seeks_hints = admitted.job.operation().scheme().is_none() && outcome.invalid().next().is_some();
        let is_trivial = !seeks_hints && size <= INLINE_BYTES;
        let metrics = self.metrics.clone();
        let finish = move || {
            let given = outcome.chunks.iter().flat_map(|chunk| chunk.hints.iter().cloned());
            let hinted = outcome.invalid().take(HINTED_ENTRIES).zip(given);
            let job = &admitted.job;
            let hint = |finding: &Finding| job.operation().hint(job.request.item(finding.index as usize), finding);
            outcome.hints = hinted.map(|((finding, _), given)| given.or_else(|| hint(finding))).collect();
            let rejections = count_verdicts(&metrics, job.operation(), &outcome);
            let mut bytes = render(job.operation(), &outcome)?;
            bytes.shrink_to_fit();
            drop(outcome);
            Ok((LeasedBytes { lease: answer_lease.split_off(bytes.len()), bytes }, rejections))
        };
        if is_trivial { finish() } else { workers.call(caller, finish).await }
    }

    /// Brings the gauges that mirror the engine's state up to date.
    pub(crate) fn update_gauges(&self) {
        let (of_requests, of_keys) = self.context.budget.used_by_clients_and_server();
        self.metrics.inflight_bytes.set(of_requests as i64);
        self.metrics.key_bytes.set(of_keys as i64);
        for workers in [&self.quick, &self.bulk] {
            self.metrics.backlog.with_label_values(&[workers.name]).set(workers.backlog().as_secs_f64());
        }
    }

    fn workers_for_bytes(&self, bytes: usize) -> &Arc<Workers> {
        if bytes <= QUICK_BYTES { &self.quick } else { &self.bulk }
    }

    fn workers_for_job(&self, job: &Job) -> Result<&Arc<Workers>> {
        if job.cost <= QUICK_COST {
            return Ok(&self.quick);
        }
        let heaviest_item = job.cost.mul_f64(job.heaviest_item as f64 / job.weight.max(1) as f64);
        let time = heaviest_item.max(job.cost / self.bulk.threads);
        let limit = self.settings.request_timeout;
        if time > limit {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the request would take about {time:.1?} and may take {limit:?} (--request-timeout-ms); \
                 send it in smaller parts"
            )));
        }
        Ok(&self.bulk)
    }
}

fn count_verdicts(metrics: &Metrics, operation: &dyn Operation, outcome: &Outcome) -> Rejections {
    let Some(counter) = operation.verdict_counter(metrics, outcome) else { return Rejections::new() };
    counter.inc_by(outcome.count as u64);
    let rejections = outcome.rejections();
    for (reason, &count) in &rejections {
        metrics.rejections.with_label_values(&[operation.curve().name(), reason]).inc_by(count);
        if let Some(scheme) = operation.scheme() {
            metrics.invalid_proofs.with_label_values(&[scheme, reason]).inc_by(count);
        }
    }
    rejections
}

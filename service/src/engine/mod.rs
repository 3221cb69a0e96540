//! The engine behind both transports: it admits a request, runs it off the async threads, and renders its answer.
//!
//! Work runs in one of two queues. Small requests take the quick queue, where those that wait together are pooled.
//! Large jobs take the bulk queue, in chunks big enough to keep the full gain of batching. Its threads run at a lower
//! priority, so a small request gets a core at once instead of waiting for a chunk to end.
//!
//! Dropping one of the engine's futures cancels the work that has not started.

mod findings;
mod job;
mod memory;
mod pool;
mod queue;
mod workers;

pub(crate) use findings::{Finding, Findings, Outcome, Site};
pub(crate) use job::{Job, Options};
pub(crate) use memory::{Budget, Lease, LeasedBytes};
pub(crate) use pool::Pool;

use crate::{
    answer::HINTED_ENTRIES,
    error::{ErrorKind, Result},
    metrics::Metrics,
    operations::{Context, Interface, Operation},
    request::Request,
    settings::Settings,
};
use pointgate_core::Reason;
use std::{sync::Arc, time::Duration};
use workers::{Ticket, Workers, WorkersSettings};

/// Jobs up to this estimated cost take the quick queue.
const QUICK_COST: Duration = Duration::from_millis(50);
/// Bodies up to this size are parsed in the quick queue, and are presumed to be quick jobs until then.
/// A transaction of six blobs is 1.6 MB of JSON.
const QUICK_BYTES: usize = 2 << 20;
/// Bodies and answers up to this size take less time to convert than to hand to another thread.
const INLINE_BYTES: usize = 32 << 10;

/// A running chunk cannot be cancelled, so both its estimated time and its size are bounded.
const CHUNK_TIME: Duration = Duration::from_secs(1);
const CHUNK_WEIGHT_PER_THREAD: usize = 1 << 14;
const MAX_CHUNK_WEIGHT: usize = 1 << 20;
/// Below this, a larger batch is still noticeably cheaper per point.
const EFFICIENT_CHUNK_WEIGHT: usize = 1 << 16;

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

/// A parsed request, and the lease that its body had.
pub(crate) struct Parsed {
    pub(crate) job: Job,
    pub(crate) lease: Lease,
}

impl Engine {
    pub(crate) fn new(settings: Arc<Settings>, metrics: Arc<Metrics>) -> anyhow::Result<Self> {
        let threads = settings.threads();
        let workers = |name, horizon, on_thread_start| {
            Workers::new(WorkersSettings { name, threads, horizon, on_thread_start }, &metrics)
        };
        let budget = Budget::new(settings.max_inflight_bytes, metrics.shed.with_label_values(&["memory"]));
        Ok(Self {
            quick: workers("quick", settings.max_queue, || ())?,
            // What is admitted behind a full queue should still meet its deadline.
            bulk: workers("bulk", settings.request_timeout / 4, lower_thread_priority)?,
            context: Arc::new(Context::new(settings.clone(), budget)?),
            settings,
            metrics,
        })
    }

    pub(crate) fn lease(&self, bytes: usize) -> Result<Lease> {
        let mut lease = self.context.budget.empty_lease();
        lease.resize(bytes)?;
        Ok(lease)
    }

    /// Whether a body of this size is worth reading. It reserves nothing: a sender pays for bytes as they arrive,
    /// so announcing a large body and not sending it crowds nobody out.
    pub(crate) fn expect_body(&self, bytes: usize) -> Result<()> {
        self.workers_for_bytes(bytes).admit(Duration::ZERO)?;
        self.lease(bytes).map(drop)
    }

    /// Turns a body into a job. `reader` grows the lease for what it allocates. A request with no options takes the
    /// `inherited` ones, if there are any.
    pub(crate) async fn parse(
        &self,
        interface: &'static Interface,
        body: LeasedBytes,
        inherited: Option<Options>,
        reader: impl FnOnce(Vec<u8>, &mut Lease, &Settings) -> Result<Request> + Send + 'static,
    ) -> Result<Parsed> {
        let size = body.bytes.len();
        let context = self.context.clone();
        let parse = move || {
            let LeasedBytes { bytes, mut lease } = body;
            let request = reader(bytes, &mut lease, &context.settings)?;
            let options = match inherited {
                Some(options) if !request.has_options() => options,
                _ => Options::new(interface, &request, &context)?,
            };
            Ok(Parsed { job: Job::new(options, request, &context.settings)?, lease })
        };
        let is_trivial = size <= INLINE_BYTES && !interface.is_slow_to_configure;
        if is_trivial { parse() } else { self.workers_for_bytes(size).call(parse).await }
    }

    /// Runs a job and renders its outcome. All its memory, the largest possible answer included, is reserved
    /// first, so that work once admitted is never thrown away for lack of room.
    pub(crate) async fn answer(
        &self,
        Parsed { job, mut lease }: Parsed,
        render: impl FnOnce(&dyn Operation, &Outcome) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<LeasedBytes> {
        let chunk_weight = self.chunk_weight(&job);
        let answer_memory = job.answer_memory();
        lease.resize(job.request.memory() + chunk_weight * job.operation().memory_per_weight() + answer_memory)?;
        let mut ticket = self.admit(job.cost)?;
        let mut answer_lease = lease.split_off(answer_memory);
        let admitted = Arc::new(Admitted { job, _memory: lease });

        let mut outcome = run_chunks(&admitted, chunk_weight, &mut ticket).await?;
        let is_trivial = outcome.invalid().next().is_none() && outcome.rendered_size() <= INLINE_BYTES;
        let metrics = self.metrics.clone();
        let finish = move || {
            let hinted = outcome.invalid().take(HINTED_ENTRIES);
            let job = &admitted.job;
            let hint = |finding: &Finding| job.operation().hint(job.request.item(finding.index as usize), finding);
            outcome.hints = hinted.map(|(finding, _)| hint(finding)).collect();
            count_verdicts(&metrics, job.operation(), &outcome);
            let mut bytes = render(job.operation(), &outcome)?;
            bytes.shrink_to_fit();
            drop(outcome);
            Ok(LeasedBytes { lease: answer_lease.split_off(bytes.len()), bytes })
        };
        if is_trivial { finish() } else { ticket.workers.call(finish).await }
    }

    /// Brings the gauges that mirror the engine's state up to date.
    pub(crate) fn update_gauges(&self) {
        self.metrics.inflight_bytes.set(self.context.budget.used() as i64);
        for workers in [&self.quick, &self.bulk] {
            self.metrics.backlog.with_label_values(&[workers.name]).set(workers.backlog().as_secs_f64());
        }
    }

    fn workers_for_bytes(&self, bytes: usize) -> &Arc<Workers> {
        if bytes <= QUICK_BYTES { &self.quick } else { &self.bulk }
    }

    fn admit(&self, cost: Duration) -> Result<Ticket> {
        if cost <= QUICK_COST {
            return self.quick.admit(cost);
        }
        let (time, limit) = (cost / self.bulk.threads, self.settings.request_timeout);
        if time > limit {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the request would take about {time:.1?} and may take {limit:?} (--request-timeout-ms); \
                 send it in smaller parts"
            )));
        }
        self.bulk.admit(cost)
    }

    /// The weight that cuts the job into equal chunks within the bounds on time, size and working memory.
    fn chunk_weight(&self, job: &Job) -> usize {
        let threads = self.bulk.threads;
        let by_size = (CHUNK_WEIGHT_PER_THREAD * threads as usize).clamp(EFFICIENT_CHUNK_WEIGHT, MAX_CHUNK_WEIGHT);
        let by_memory = (self.settings.max_inflight_bytes / 4 / job.operation().memory_per_weight()).max(1);
        let by_time = job.cost.div_duration_f64(CHUNK_TIME * threads).ceil() as usize;
        let chunks = job.weight.div_ceil(by_size.min(by_memory)).max(by_time).max(1);
        job.weight.div_ceil(chunks).max(1)
    }
}

/// Each item is in exactly one chunk, so the bound on its error is that of one library call.
async fn run_chunks(admitted: &Arc<Admitted>, chunk_weight: usize, ticket: &mut Ticket) -> Result<Outcome> {
    let job = &admitted.job;
    let mut chunks = Vec::new();
    let mut start = 0;
    loop {
        let (items, weight) = job.chunk(start, chunk_weight);
        let cost = job.cost.mul_f64(weight as f64 / job.weight.max(1) as f64);
        start = items.end;
        let findings = ticket.workers.check(admitted.clone(), items, cost, ticket.due).await?;
        ticket.redeem(cost);
        let is_settled = start == job.count() || (job.stops_early() && !findings.invalid.is_empty());
        chunks.push(findings);
        if is_settled {
            break;
        }
    }
    Ok(Outcome {
        count: job.count(),
        soundness_bits: job.options.soundness_bits,
        identify: job.options.identify,
        output_width: job.operation().output_width(),
        chunks,
        hints: Vec::new(),
    })
}

fn count_verdicts(metrics: &Metrics, operation: &dyn Operation, outcome: &Outcome) {
    let Some(counter) = operation.verdict_counter(metrics, outcome) else { return };
    let curve = operation.curve().name();
    counter.inc_by(outcome.count as u64);
    for &reason in Reason::ALL {
        match outcome.findings().filter(|finding| finding.reason == reason).count() {
            0 => {}
            count => metrics.rejections.with_label_values(&[curve, reason.name()]).inc_by(count as u64),
        }
    }
}

/// Ten steps of niceness leave a bulk thread a tenth of a contested core, so large jobs slow down but never stop.
/// Only Linux has a niceness for each thread; elsewhere the queues share the cores equally.
fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::warn!(%error, "cannot lower the priority of large jobs; they will delay small requests more");
    }
}

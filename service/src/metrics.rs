//! The Prometheus metrics. Label values come from closed sets, but for a bounded number of clients' names.

use pointgate_core::Backend;
use prometheus::{
    GaugeVec, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, Result,
    TextEncoder, core::Collector, exponential_buckets,
};
use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

pub(crate) struct Metrics {
    registry: Registry,
    /// The standard metrics of a process, whose names have no prefix.
    process: Registry,
    /// The log's own count, which `dropped_log_lines` follows.
    log_errors: Mutex<Option<Arc<AtomicU64>>>,
    dropped_log_lines: IntCounter,
    pub(crate) requests: IntCounterVec,
    pub(crate) request_duration: HistogramVec,
    pub(crate) points: IntCounterVec,
    pub(crate) equations: IntCounterVec,
    pub(crate) proofs: IntCounterVec,
    pub(crate) invalid_proofs: IntCounterVec,
    pub(crate) rejections: IntCounterVec,
    pub(crate) client_rejections: IntCounterVec,
    pub(crate) batch_items: HistogramVec,
    pub(crate) batch_requests: HistogramVec,
    pub(crate) queue_time: HistogramVec,
    pub(crate) backlog: GaugeVec,
    pub(crate) shed: IntCounterVec,
    pub(crate) panics: IntCounter,
    pub(crate) inflight_bytes: IntGauge,
    pub(crate) key_bytes: IntGauge,
    pub(crate) prepared_keys: IntCounter,
    pub(crate) stream_bytes: IntGauge,
    pub(crate) reload_failed: IntGauge,
    pub(crate) connections: IntGaugeVec,
    pub(crate) ready: IntGauge,
}

impl Metrics {
    pub(crate) fn new(backend: Backend, threads: usize, max_inflight_bytes: usize) -> Result<Self> {
        let registry = Registry::new_custom(Some("pointgate".into()), None)?;
        let counters = |name, help, labels| register(&registry, IntCounterVec::new(Opts::new(name, help), labels));
        let gauges = |name, help, labels| register(&registry, IntGaugeVec::new(Opts::new(name, help), labels));
        let gauge = |name, help| register(&registry, IntGauge::new(name, help));
        let histograms = |name, help, labels, buckets| {
            register(&registry, HistogramVec::new(HistogramOpts::new(name, help).buckets(buckets), labels))
        };
        let seconds = || exponential_buckets(0.000_125, 2.0, 21);
        let sizes = || exponential_buckets(1.0, 4.0, 10);

        gauges("build_info", "Always 1; labelled with the version and the back end in use.", &["version", "backend"])?
            .with_label_values(&[env!("CARGO_PKG_VERSION"), backend.name()])
            .set(1);
        gauge("threads", "Compute threads.")?.set(threads as i64);
        gauge("max_inflight_bytes", "The memory budget of requests in flight.")?.set(max_inflight_bytes as i64);

        let process = Registry::new();
        #[cfg(target_os = "linux")]
        process.register(Box::new(prometheus::process_collector::ProcessCollector::for_self()))?;

        let metrics = Self {
            process,
            log_errors: Mutex::new(None),
            dropped_log_lines: register(
                &registry,
                IntCounter::new("dropped_log_lines_total", "Lines dropped because the log was read too slowly."),
            )?,
            requests: counters("requests_total", "Requests, by how they ended.", &["transport", "route", "outcome"])?,
            request_duration: histograms(
                "request_duration_seconds",
                "Time from a request's headers to its answer; errors are left out.",
                &["transport", "route"],
                seconds()?,
            )?,
            points: counters("points_total", "Points that got a verdict.", &["curve", "group", "method"])?,
            equations: counters("equations_total", "Pairing equations that got a verdict.", &["curve"])?,
            proofs: counters("proofs_total", "Items of /v1/verify that got a verdict.", &["scheme"])?,
            invalid_proofs: counters("invalid_proofs_total", "Those that were invalid.", &["scheme", "reason"])?,
            rejections: counters("rejections_total", "Items found invalid.", &["curve", "reason"])?,
            client_rejections: counters("client_rejections_total", "Items found invalid, by sender.", &["client"])?,
            batch_items: histograms("batch_items", "Items in each batch.", &["lane"], sizes()?)?,
            batch_requests: histograms("batch_requests", "Requests pooled into each batch.", &["lane"], sizes()?)?,
            queue_time: histograms("queue_seconds", "Time that work waited for a thread.", &["lane"], seconds()?)?,
            backlog: register(
                &registry,
                GaugeVec::new(Opts::new("backlog_seconds", "Estimated CPU time of the admitted work."), &["lane"]),
            )?,
            shed: counters("shed_total", "Requests and connections refused for lack of room.", &["cause"])?,
            panics: register(&registry, IntCounter::new("panics_total", "Panics caught. Any is a bug."))?,
            inflight_bytes: gauge("inflight_bytes", "Memory reserved by requests in flight.")?,
            key_bytes: gauge("key_bytes", "Memory reserved by named and cached keys.")?,
            prepared_keys: register(
                &registry,
                IntCounter::new("prepared_keys_total", "Inline keys that the cache lacked."),
            )?,
            stream_bytes: gauge("stream_bytes", "Memory reserved by open streams and unsent metrics.")?,
            reload_failed: gauge("reload_failed", "1 if the last reload could not use a file.")?,
            connections: gauges("connections", "Open connections.", &["listener"])?,
            ready: gauge("ready", "1 while serving, 0 while draining.")?,
            registry,
        };
        // A rate over a series that is born at 1 misses that first event.
        for cause in ["memory", "queue", "connections", "streams"] {
            metrics.shed.with_label_values(&[cause]);
        }
        Ok(metrics)
    }

    pub(crate) fn count_dropped_log_lines(&self, counter: Arc<AtomicU64>) {
        *self.log_errors.lock().unwrap_or_else(PoisonError::into_inner) = Some(counter);
    }

    pub(crate) fn render(&self) -> Result<String> {
        if let Some(counter) = &*self.log_errors.lock().unwrap_or_else(PoisonError::into_inner) {
            self.dropped_log_lines.inc_by(counter.load(Relaxed) - self.dropped_log_lines.get());
        }
        let mut families = self.registry.gather();
        families.extend(self.process.gather());
        TextEncoder::new().encode_to_string(&families)
    }
}

fn register<M: Collector + Clone + 'static>(registry: &Registry, metric: Result<M>) -> Result<M> {
    let metric = metric?;
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}

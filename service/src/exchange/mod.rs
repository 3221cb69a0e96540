//! What REST and gRPC have in common around the engine: ids, tokens, clients, deadlines, transfers, logs and metrics.

mod activity;
mod auth;
mod download;
mod offenders;
mod pace;
mod peer;
mod throttle;
mod upload;

pub(crate) use activity::{Activity, ActivityMonitor};
pub(crate) use download::{Download, SLICE_BYTES};
pub(crate) use peer::Peer;
pub(crate) use upload::{Upload, cut_short};

use crate::{
    caller::{Caller, Client},
    engine::{Budget, Engine, Lease, LeasedBytes, Outcome, Parsed},
    error::{ApiError, ErrorKind, Result},
    metrics::Metrics,
    operations::Operation,
    settings::Settings,
};
use auth::Tokens;
use axum::{
    body::Body,
    extract::Request,
    http::{
        HeaderMap, HeaderName, HeaderValue,
        header::{AUTHORIZATION, EXPECT},
        request::Parts,
    },
    response::Response,
};
use futures_util::FutureExt;
use offenders::Offenders;
use std::{
    hash::{BuildHasher, RandomState},
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};
use throttle::Throttle;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// Streams get a quarter as much memory as requests, and at least this.
const LEAST_STREAM_BUDGET: usize = 16 << 20;

/// The state that all of a server's requests share.
pub(crate) struct Gateway {
    pub(crate) settings: Arc<Settings>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) engine: Engine,
    /// Cancelled when the server stops taking new work.
    pub(crate) closing: CancellationToken,
    /// For what clients hold apart from requests: open streams, and metrics that they have not taken.
    pub(crate) stream_budget: Arc<Budget>,
    tokens: Tokens,
    failures: Throttle,
    offenders: Offenders,
    /// Starts at random, so that the ids of replicas differ.
    next_id: AtomicU64,
}

impl Gateway {
    pub(crate) fn new(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let metrics = Metrics::new(settings.backend.resolve()?, settings.threads(), settings.max_inflight_bytes)?;
        let metrics = Arc::new(metrics);
        let settings = Arc::new(settings);
        let stream_bytes = (settings.max_inflight_bytes / 4).max(LEAST_STREAM_BUDGET);
        Ok(Arc::new(Self {
            tokens: Tokens::new(settings.auth_token_file.clone())?,
            failures: Throttle::default(),
            offenders: Offenders::new(metrics.client_rejections.clone()),
            stream_budget: Budget::new(stream_bytes, metrics.shed.with_label_values(&["streams"])),
            engine: Engine::new(settings.clone(), metrics.clone())?,
            closing: CancellationToken::new(),
            next_id: AtomicU64::new(RandomState::new().hash_one(0)),
            settings,
            metrics,
        }))
    }

    pub(crate) fn reload_tokens(&self) -> anyhow::Result<()> {
        self.tokens.reload()
    }

    /// For a request or a connection.
    pub(crate) fn next_id(&self) -> u64 {
        self.next_id.fetch_add(1, Relaxed)
    }

    /// Who sent a request, and whether its token lets it in.
    pub(crate) fn identify(&self, head: &Parts) -> (Caller, Result<()>) {
        let named = self.tokens.check(head.headers.get(AUTHORIZATION));
        let peer = head.extensions.get::<Arc<Peer>>();
        let of_peer = |peer: &Arc<Peer>| {
            let forwarded = peer.forwarded_address(&head.headers, &self.settings.trusted_proxies);
            forwarded.map_or_else(|| peer.client.clone(), Client::address)
        };
        let client = named.clone().ok().flatten().or_else(|| peer.map(of_peer)).unwrap_or_else(Client::server);
        (Caller { client, connection: peer.map_or(0, |peer| peer.connection) }, named.map(drop))
    }

    /// Rendering takes CPU time and memory, which count against the caller like those of any request.
    pub(crate) async fn render_metrics(&self, caller: &Caller) -> Result<LeasedBytes> {
        self.engine.update_gauges();
        self.metrics.stream_bytes.set(self.stream_budget.used() as i64);
        let mut lease = self.stream_budget.lease(&caller.client, 0)?;
        let metrics = self.metrics.clone();
        let render = move || {
            let bytes = metrics.render().map_err(|error| ErrorKind::Internal.because(error))?.into_bytes();
            lease.resize(bytes.capacity())?;
            Ok(LeasedBytes { bytes, lease })
        };
        self.engine.call(caller, render).await
    }

    /// The caller's id if it is short and plain, and otherwise a new one.
    fn request_id(&self, headers: &HeaderMap) -> HeaderValue {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte);
        let given =
            headers.get(REQUEST_ID).filter(|id| (1..=64).contains(&id.len()) && id.as_bytes().iter().all(is_plain));
        given.cloned().unwrap_or_else(|| self.next_id().into())
    }
}

pub(crate) fn draining() -> ApiError {
    ErrorKind::Draining.because("this replica is shutting down; try another")
}

async fn before<T>(deadline: Instant, work: impl Future<Output = Result<T>>) -> Result<T> {
    let expired = |_| Err(ErrorKind::DeadlineExceeded.because("the deadline passed; nothing was decided"));
    timeout_at(deadline, work).await.unwrap_or_else(expired)
}

/// One request, from its headers to its answer. Dropping it writes its log line and its metrics.
pub(crate) struct Exchange {
    pub(crate) gateway: Arc<Gateway>,
    pub(crate) head: Parts,
    pub(crate) caller: Caller,
    authentication: Result<()>,
    id: HeaderValue,
    transport: &'static str,
    route: &'static str,
    pub(crate) started: Instant,
    /// `None` if the caller left before the end.
    result: Option<Result<()>>,
}

impl Exchange {
    pub(crate) fn begin(
        gateway: Arc<Gateway>,
        transport: &'static str,
        route: &'static str,
        request: Request,
    ) -> (Self, Upload) {
        let (head, body) = request.into_parts();
        let upload = Upload::new(body, head.headers.contains_key(EXPECT));
        let id = gateway.request_id(&head.headers);
        let (caller, authentication) = gateway.identify(&head);
        (
            Self { gateway, head, caller, authentication, id, transport, route, started: Instant::now(), result: None },
            upload,
        )
    }

    /// Refuses a caller without a valid token, and everyone once the server is closing.
    pub(crate) fn admit(&self) -> Result<()> {
        self.authentication.clone()?;
        if self.peer().is_some_and(|peer| peer.is_over_limit) {
            return Err(ErrorKind::Overloaded.because("too many connections are open (--max-connections)"));
        }
        if self.gateway.closing.is_cancelled() { Err(draining()) } else { Ok(()) }
    }

    /// Completes once a reload has taken the caller's token away.
    pub(crate) fn revoked(&self) -> impl Future<Output = ApiError> + use<> {
        self.gateway.tokens.revoked(self.head.headers.get(AUTHORIZATION).cloned())
    }

    fn peer(&self) -> Option<&Arc<Peer>> {
        self.head.extensions.get()
    }

    pub(crate) fn lease(&self, bytes: usize) -> Result<Lease> {
        self.gateway.engine.lease(&self.caller, bytes)
    }

    /// Runs a job, and reports its sender if it has invalid items.
    pub(crate) async fn answer(
        &self,
        parsed: Parsed,
        render: impl FnOnce(&dyn Operation, &Outcome) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<LeasedBytes> {
        let (answer, rejections) = self.gateway.engine.answer(&self.caller, parsed, render).await?;
        if !rejections.is_empty()
            && let Some(unlogged) = self.gateway.offenders.note(&self.caller.client, &rejections, Instant::now().into())
        {
            let reasons: Vec<_> = rejections.iter().map(|(reason, count)| format!("{reason}={count}")).collect();
            let id = self.id.to_str().unwrap_or_default();
            let client = self.caller.client.name();
            tracing::info!(id, client, route = self.route, reasons = reasons.join(" "), unlogged, "invalid items");
        }
        Ok(answer)
    }

    /// Runs `work` until the server's deadline for a request that `arrived` then, or until the caller's if that comes
    /// first. A panic is an error.
    pub(crate) async fn guard<T>(
        &self,
        arrived: Instant,
        callers_timeout: Option<Duration>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let work = pin!(work);
        let caught = AssertUnwindSafe(work).catch_unwind().map(|result| {
            result.unwrap_or_else(|_| {
                self.gateway.metrics.panics.inc();
                Err(ApiError::panicked())
            })
        });
        before(arrived + self.gateway.settings.request_timeout, self.until(callers_timeout, caught)).await
    }

    /// Runs `work` until the caller's deadline, if there is one.
    pub(crate) async fn until<T>(
        &self,
        callers_timeout: Option<Duration>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        match callers_timeout.and_then(|timeout| self.started.checked_add(timeout)) {
            Some(deadline) => before(deadline, work).await,
            None => work.await,
        }
    }

    /// A response body that can be written after the handler has returned.
    pub(crate) fn download(&self) -> (Download, Body) {
        let activity = self.peer().map(|peer| peer.monitor.begin());
        Download::open(self.gateway.settings.stall_timeout, activity)
    }

    pub(crate) fn label(&self, mut response: Response) -> Response {
        let mut id = self.id.clone();
        // This keeps it out of HTTP/2's header table, where every past id would lengthen the search for the next.
        id.set_sensitive(true);
        response.headers_mut().insert(REQUEST_ID, id);
        response
    }

    pub(crate) fn record<T>(&mut self, result: &Result<T>) {
        self.result = Some(result.as_ref().map(drop).map_err(ApiError::clone));
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let transport = self.transport;
        let route = self.route;
        let seconds = self.started.elapsed().as_secs_f64();
        let metrics = &self.gateway.metrics;
        let outcome = match &self.result {
            Some(Ok(())) => {
                metrics.request_duration.with_label_values(&[transport, route]).observe(seconds);
                "ok"
            }
            Some(Err(error)) => error.kind.name(),
            None => "cancelled",
        };
        metrics.requests.with_label_values(&[transport, route, outcome]).inc();

        let id = self.id.to_str().unwrap_or_default();
        let client = self.caller.client.name();
        let error = self.result.as_ref().and_then(|result| result.as_ref().err());
        // A line for each answer or each shed request would cost the most when there is the least to spare.
        let is_routine = self.result.is_some() && error.is_none_or(|error| error.kind == ErrorKind::Overloaded);
        let unlogged = if is_routine { None } else { self.gateway.failures.pass(outcome, Instant::now().into()) };
        match (unlogged, error) {
            (None, _) => tracing::debug!(id, client, transport, route, outcome, seconds, "request"),
            (_, Some(ApiError { kind: ErrorKind::Internal, detail, .. })) => {
                tracing::error!(id, client, transport, route, outcome, seconds, unlogged, detail, "request");
            }
            _ => tracing::info!(id, client, transport, route, outcome, seconds, unlogged, "request"),
        }
    }
}

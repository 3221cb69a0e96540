//! What REST and gRPC have in common around the engine: ids, tokens, deadlines, transfers, logs and metrics.

mod activity;
mod auth;
mod download;
mod pace;
mod upload;

pub(crate) use activity::{Activity, ActivityMonitor};
pub(crate) use download::{Download, SLICE_BYTES};
pub(crate) use upload::Upload;

use crate::{
    engine::Engine,
    error::{ApiError, ErrorKind, Result},
    metrics::Metrics,
    settings::Settings,
};
use auth::Tokens;
use axum::{
    body::Body,
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, header::EXPECT, request::Parts},
    response::Response,
};
use futures_util::FutureExt;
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
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// The state that all of a server's requests share.
pub(crate) struct Gateway {
    pub(crate) settings: Arc<Settings>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) engine: Engine,
    /// Cancelled when the server stops taking new work.
    pub(crate) closing: CancellationToken,
    tokens: Option<Tokens>,
    /// Starts at random, so that the ids of replicas differ.
    next_request_id: AtomicU64,
}

impl Gateway {
    pub(crate) fn new(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let metrics = Metrics::new(settings.backend.resolve()?, settings.threads(), settings.max_inflight_bytes)?;
        let (settings, metrics) = (Arc::new(settings), Arc::new(metrics));
        Ok(Arc::new(Self {
            tokens: settings.auth_token_file.as_deref().map(Tokens::load).transpose()?,
            engine: Engine::new(settings.clone(), metrics.clone())?,
            closing: CancellationToken::new(),
            next_request_id: AtomicU64::new(RandomState::new().hash_one(0)),
            settings,
            metrics,
        }))
    }

    /// The caller's id if it is short and plain, and otherwise a new one.
    fn request_id(&self, headers: &HeaderMap) -> HeaderValue {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte);
        let given =
            headers.get(REQUEST_ID).filter(|id| (1..=64).contains(&id.len()) && id.as_bytes().iter().all(is_plain));
        given.cloned().unwrap_or_else(|| self.next_request_id.fetch_add(1, Relaxed).into())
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
    id: HeaderValue,
    transport: &'static str,
    route: &'static str,
    started: Instant,
    /// `None` if the caller left before the end.
    result: Option<Result<(), ErrorKind>>,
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
        (Self { gateway, head, id, transport, route, started: Instant::now(), result: None }, upload)
    }

    /// Refuses a caller without a valid token, and everyone once the server is closing.
    pub(crate) fn admit(&self) -> Result<()> {
        if let Some(tokens) = &self.gateway.tokens {
            tokens.check(&self.head.headers)?;
        }
        if self.gateway.closing.is_cancelled() { Err(draining()) } else { Ok(()) }
    }

    /// Runs `work` until the server's deadline, or until the caller's if that comes first. A panic is an error.
    pub(crate) async fn guard<T>(
        &self,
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
        before(Instant::now() + self.gateway.settings.request_timeout, self.until(callers_timeout, caught)).await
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
        let activity = self.head.extensions.get().map(ActivityMonitor::begin);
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
        if let Err(ApiError { kind: ErrorKind::Internal, detail, .. }) = result {
            tracing::error!(id = self.id.to_str().unwrap_or_default(), detail, "internal error");
        }
        self.result = Some(result.as_ref().map(drop).map_err(|error| error.kind));
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let (transport, route, seconds) = (self.transport, self.route, self.started.elapsed().as_secs_f64());
        let metrics = &self.gateway.metrics;
        let outcome = match self.result {
            Some(Ok(())) => {
                metrics.request_duration.with_label_values(&[transport, route]).observe(seconds);
                "ok"
            }
            Some(Err(kind)) => kind.name(),
            None => "cancelled",
        };
        metrics.requests.with_label_values(&[transport, route, outcome]).inc();

        let id = self.id.to_str().unwrap_or_default();
        // A line for each answer or each shed request would cost the most when there is the least to spare.
        if matches!(self.result, Some(Ok(()) | Err(ErrorKind::Overloaded))) {
            tracing::debug!(id, transport, route, outcome, seconds, "request");
        } else {
            tracing::info!(id, transport, route, outcome, seconds, "request");
        }
    }
}

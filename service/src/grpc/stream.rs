//! A stream of requests, each of which gets one answer, in order.
//!
//! Small requests run side by side, so that they are pooled as separate calls would be. A large one runs alone, and
//! nothing more is read until its answer is sent.

use super::{Endpoint, STREAM_WINDOW, TRANSPORT, admit, conclude, framing, grpc_response};
use crate::{
    engine::{Lease, LeasedBytes, Options, Parsed},
    error::{ApiError, ErrorKind, Result},
    exchange::{Download, Exchange, Gateway, Upload, cut_short, draining},
    operations::Configure,
};
use axum::{extract::Request, response::Response};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream};
use std::{
    pin::pin,
    sync::{Arc, Weak},
    time::Duration,
};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout},
};

/// What the requests under way share. Each takes at least one, and more by its cost or its size, up to all.
const SLOTS: usize = 256;
const COST_PER_SLOT: Duration = Duration::from_micros(200);
const BYTES_PER_SLOT: usize = 4 << 10;

pub(super) async fn serve(
    gateway: Arc<Gateway>,
    endpoint: Endpoint,
    route: &'static str,
    request: Request,
) -> Response {
    let (mut exchange, upload) = Exchange::begin(gateway, TRANSPORT, route, request);
    let callers_timeout = match admit(&exchange) {
        Ok(timeout) => timeout,
        Err(error) => return conclude(exchange, Err(error)),
    };
    let (download, body) = exchange.download();
    let response = exchange.label(grpc_response(body));
    tokio::spawn(async move {
        let ended = tokio::select! {
            ended = answer_all(&exchange, endpoint, upload, &download, callers_timeout) => ended.transpose(),
            () = download.abandoned() => None,
        };
        if let Some(result) = ended {
            exchange.record(&result);
            download.finish(Some(framing::trailers(result))).await;
        }
    });
    response
}

/// `None` if the peer stopped taking answers. An error comes after the answers of all earlier requests.
async fn answer_all(
    exchange: &Exchange,
    endpoint: Endpoint,
    upload: Upload,
    download: &Download,
    callers_timeout: Option<Duration>,
) -> Result<Option<()>> {
    let slots = Semaphore::new(SLOTS);
    let closed = async {
        tokio::select! {
            error = exchange.revoked() => error,
            () = exchange.gateway.closing.cancelled() => draining(),
        }
    };
    let reader = Reader {
        exchange,
        endpoint,
        upload,
        callers_timeout,
        slots: &slots,
        closed: closed.boxed(),
        window: Weak::new(),
        inherited: None,
        next_index: 0,
    };
    let answers = stream::unfold(Some(reader), move |reader| async move {
        let mut reader = reader?;
        let next = reader.next().await.transpose()?;
        let reader = next.is_ok().then_some(reader);
        Some((answer(exchange, callers_timeout, next), reader))
    });
    // Answers that are ready together leave in one write.
    let mut answers = pin!(answers.boxed().buffered(SLOTS).ready_chunks(SLOTS));
    while let Some(ready) = answers.next().await {
        let mut outcome = Ok(());
        let until_an_error = ready.into_iter().map_while(|answer| answer.map_err(|error| outcome = Err(error)).ok());
        let (messages, _places): (Vec<_>, Vec<_>) = until_an_error.unzip();
        if let Some(messages) = LeasedBytes::concat(messages)
            && download.send(messages).await.is_err()
        {
            return Ok(None);
        }
        outcome?;
    }
    Ok(Some(()))
}

struct Reader<'a> {
    exchange: &'a Exchange,
    endpoint: Endpoint,
    upload: Upload,
    callers_timeout: Option<Duration>,
    slots: &'a Semaphore,
    /// Completes when the stream may take no further request.
    closed: BoxFuture<'a, ApiError>,
    window: Weak<Lease>,
    inherited: Option<Options>,
    next_index: u64,
}

struct Next<'a> {
    parsed: Parsed,
    /// That of its first item within the stream.
    first_index: u64,
    arrived: Instant,
    place: Place<'a>,
}

/// What a request holds until its answer is sent.
struct Place<'a> {
    _slots: SemaphorePermit<'a>,
    /// For the later requests that may meanwhile wait in the HTTP/2 window.
    _window: Arc<Lease>,
}

impl<'a> Reader<'a> {
    /// `None` at the end of the stream.
    async fn next(&mut self) -> Result<Option<Next<'a>>> {
        let exchange = self.exchange;
        drop(self.slots.acquire().await);
        if !exchange.until(self.callers_timeout, self.has_more()).await? {
            return Ok(None);
        }
        let arrived = Instant::now();
        exchange.guard(arrived, self.callers_timeout, self.read(arrived)).await.map(Some)
    }

    async fn has_more(&mut self) -> Result<bool> {
        let idle = || ErrorKind::TooSlow.because("the stream was idle for too long (--idle-timeout-ms)");
        tokio::select! {
            biased;
            error = &mut self.closed => {
                // A stream whose caller has ended it is whole.
                if matches!(self.upload.has_more().now_or_never(), Some(Ok(false))) { Ok(false) } else { Err(error) }
            }
            has_more = timeout(self.exchange.gateway.settings.idle_timeout, self.upload.has_more()) => {
                has_more.map_err(|_| idle())?
            }
        }
    }

    async fn read(&mut self, arrived: Instant) -> Result<Next<'a>> {
        let exchange = self.exchange;
        let message = framing::read_message(&mut self.upload, exchange).await?.ok_or_else(cut_short)?;
        let window = self.window.upgrade().map_or_else(|| exchange.lease(STREAM_WINDOW as usize).map(Arc::new), Ok)?;
        self.window = Arc::downgrade(&window);
        let size = message.bytes.len();
        let parsed = self.endpoint.parse(exchange, message, self.inherited.take()).await?;
        // A scheme's request is always whole, so that it meets the keys as they are when it arrives.
        if matches!(self.endpoint.interface.configure, Configure::Points { .. }) {
            self.inherited = Some(parsed.job.options.clone());
        }
        let first_index = self.next_index;
        self.next_index += parsed.job.count() as u64;
        let by_cost = parsed.job.cost.div_duration_f64(COST_PER_SLOT) as usize;
        let slots = self.slots.acquire_many(by_cost.max(size / BYTES_PER_SLOT).clamp(1, SLOTS) as u32).await;
        let place = Place { _slots: slots.expect("the semaphore is never closed"), _window: window };
        Ok(Next { parsed, first_index, arrived, place })
    }
}

async fn answer<'a>(
    exchange: &Exchange,
    callers_timeout: Option<Duration>,
    next: Result<Next<'a>>,
) -> Result<(LeasedBytes, Place<'a>)> {
    let Next { parsed, first_index, arrived, place } = next?;
    let answer = exchange.answer(parsed, move |operation, outcome| operation.to_protobuf(outcome, first_index));
    Ok((exchange.guard(arrived, callers_timeout, answer).await?, place))
}

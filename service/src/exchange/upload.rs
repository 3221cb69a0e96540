//! Reads a request's body, within the limits on size, memory and speed.

use super::{
    Exchange,
    pace::{MIN_BYTES_PER_SECOND, Pace},
};
use crate::{
    engine::LeasedBytes,
    error::{ApiError, ErrorKind, Result},
};
use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http_body_util::BodyExt;
use std::{mem, time::Duration};
use tokio::{runtime::Handle, time::timeout};

/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(2);

pub(crate) struct Upload {
    body: Body,
    /// Received and not yet read.
    pending: Bytes,
    /// Whether the peer may still be sending. One that sent `Expect: 100-continue` waits until we read.
    is_flowing: bool,
}

impl Upload {
    pub(super) fn new(body: Body, expects_continue: bool) -> Self {
        Self { body, pending: Bytes::new(), is_flowing: !expects_continue }
    }

    pub(crate) fn into_body(mut self) -> Body {
        mem::take(&mut self.body)
    }

    /// Waits for the next byte. `false` at the end of the body.
    pub(crate) async fn has_more(&mut self) -> Result<bool> {
        while self.pending.is_empty() {
            self.is_flowing = true;
            let Some(frame) = self.body.frame().await else {
                self.body = Body::empty();
                return Ok(false);
            };
            self.pending = frame.map_err(|_| cut_short())?.into_data().unwrap_or_default();
        }
        Ok(true)
    }

    pub(crate) async fn read_to_end(&mut self, exchange: &Exchange) -> Result<LeasedBytes> {
        if let Some(length) = self.body.size_hint().exact() {
            return self.read_exactly(usize::try_from(length).unwrap_or(usize::MAX), exchange).await;
        }
        exchange.gateway.engine.expect_body(&exchange.caller, 0)?;
        let body = self.read_at_most(exchange.gateway.settings.max_request_bytes + 1, exchange).await?;
        check_size(body.bytes.len(), exchange)?;
        Ok(body)
    }

    pub(crate) async fn read_exactly(&mut self, length: usize, exchange: &Exchange) -> Result<LeasedBytes> {
        check_size(length, exchange)?;
        exchange.gateway.engine.expect_body(&exchange.caller, length)?;
        let body = self.read(length, length, exchange).await?;
        if body.bytes.len() == length { Ok(body) } else { Err(cut_short()) }
    }

    pub(crate) async fn read_at_most(&mut self, limit: usize, exchange: &Exchange) -> Result<LeasedBytes> {
        self.read(limit, 0, exchange).await
    }

    /// `announced` is the length that the sender gave, or 0.
    async fn read(&mut self, limit: usize, announced: usize, exchange: &Exchange) -> Result<LeasedBytes> {
        let mut bytes = Vec::new();
        let mut lease = exchange.lease(0)?;
        let mut pace = Pace::start(exchange.gateway.settings.stall_timeout);
        while bytes.len() < limit && pace.keep(self.has_more()).await.ok_or_else(too_slow)?? {
            let part = self.pending.split_to(self.pending.len().min(limit - bytes.len()));
            let needed = bytes.len() + part.len();
            if needed > bytes.capacity() {
                let capacity = limit.min(2 * needed);
                lease.resize_toward(capacity, announced)?;
                bytes.reserve_exact(capacity - bytes.len());
            }
            bytes.extend_from_slice(&part);
            pace.credit(part.len());
        }
        Ok(LeasedBytes { bytes, lease })
    }
}

/// Closing on a peer that is still sending resets the connection, and the peer never sees why it was refused.
impl Drop for Upload {
    fn drop(&mut self) {
        if self.is_flowing
            && !self.body.is_end_stream()
            && let Ok(runtime) = Handle::try_current()
        {
            let mut body = mem::take(&mut self.body);
            runtime.spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
        }
    }
}

fn check_size(bytes: usize, exchange: &Exchange) -> Result<()> {
    let limit = exchange.gateway.settings.max_request_bytes;
    if bytes <= limit {
        return Ok(());
    }
    let cause = format_args!("the request is over {limit} bytes (--max-request-bytes); send it in smaller parts");
    Err(ErrorKind::TooLarge.because(cause))
}

pub(crate) fn cut_short() -> ApiError {
    ErrorKind::BadFraming.because("the request was cut short")
}

fn too_slow() -> ApiError {
    let cause = format_args!("the request arrived at under {MIN_BYTES_PER_SECOND} bytes a second (--stall-timeout-ms)");
    ErrorKind::TooSlow.because(cause)
}

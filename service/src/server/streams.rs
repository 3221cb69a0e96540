//! Counts the memory of HTTP/2 streams, from their headers until the peer has taken the last byte of the answer.
//!
//! One request on each connection is bounded by the limit on connections, and is never refused here. So the probes
//! always get through.

use crate::{
    engine::Lease,
    error::{ApiError, Result},
    exchange::Gateway,
};
use axum::{
    body::Body,
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use http_body_util::BodyExt;
use std::sync::Arc;

/// An allowance for a stream's task, its state in the HTTP library, and a short answer.
const STREAM_BYTES: usize = 24 << 10;
/// What a header takes besides its name and value.
const HEADER_BYTES: usize = 128;

/// The open streams of one connection, each of which holds a reference.
#[derive(Default)]
pub(super) struct Streams(Arc<()>);

pub(super) struct Stream {
    _open: Arc<()>,
    _memory: Option<Lease>,
}

impl Streams {
    pub(super) fn open(&self, head: &Parts, gateway: &Gateway) -> Result<Stream> {
        let lease = || {
            let headers = head.headers.iter().map(|(name, value)| HEADER_BYTES + name.as_str().len() + value.len());
            let path = head.uri.path_and_query().map_or(0, |path| path.as_str().len());
            gateway.stream_budget.lease(&gateway.identify(head).0.client, STREAM_BYTES + path + headers.sum::<usize>())
        };
        let memory = (Arc::strong_count(&self.0) > 1).then(lease).transpose()?;
        Ok(Stream { _open: self.0.clone(), _memory: memory })
    }
}

impl Stream {
    /// The stream stays open for as long as the body or any of its bytes exist.
    pub(super) fn carry(self, body: Body) -> Body {
        let stream = Arc::new(self);
        let tie = move |bytes| Bytes::from_owner(Carried { bytes, _stream: stream.clone() });
        Body::new(body.map_frame(move |frame| frame.map_data(&tie)))
    }
}

struct Carried {
    bytes: Bytes,
    _stream: Arc<Stream>,
}

impl AsRef<[u8]> for Carried {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// It has no body, which the peer could leave with us by not reading it.
pub(super) fn refusal(error: ApiError, is_grpc: bool) -> Response {
    if is_grpc {
        return crate::grpc::failure(error);
    }
    (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "1")]).into_response()
}

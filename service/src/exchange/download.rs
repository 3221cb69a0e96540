//! Sends answers, and gives up on a peer that does not take them.
//!
//! The HTTP library holds whatever it was handed until the peer reads it, with no time limit. So a large answer is
//! handed over in small copies, and is dropped with its lease when the peer falls behind.

use super::{Activity, pace::Pace};
use crate::engine::{Lease, LeasedBytes};
use axum::{body::Body, http::HeaderMap};
use bytes::Bytes;
use http_body_util::StreamBody;
use hyper::body::Frame;
use std::{io, sync::Arc, task::Poll, time::Duration};
use tokio::sync::mpsc;

pub(crate) const SLICE_BYTES: usize = 32 << 10;
/// Two in the channel, and the rest in the HTTP library's buffers.
const SLICES_IN_TRANSIT: usize = 6;

struct Slice {
    bytes: Vec<u8>,
    _lease: Arc<Lease>,
}

impl AsRef<[u8]> for Slice {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

enum Part {
    Data(Bytes),
    End(Option<HeaderMap>),
}

/// The writing end of a response body. Dropping it without [`finish`](Self::finish) aborts the response, so a part
/// of an answer never passes for the whole.
pub(crate) struct Download {
    parts: mpsc::Sender<Part>,
    stall_timeout: Duration,
    _activity: Option<Activity>,
}

/// The peer has gone or has fallen behind.
pub(crate) struct Undelivered;

impl Download {
    pub(super) fn open(stall_timeout: Duration, activity: Option<Activity>) -> (Self, Body) {
        let (parts, mut receiver) = mpsc::channel(2);
        let mut has_ended = false;
        let frames = futures_util::stream::poll_fn(move |context| {
            if has_ended {
                return Poll::Ready(None);
            }
            receiver.poll_recv(context).map(|part| match part {
                Some(Part::Data(bytes)) => Some(Ok(Frame::data(bytes))),
                Some(Part::End(trailers)) => {
                    has_ended = true;
                    trailers.map(|trailers| Ok(Frame::trailers(trailers)))
                }
                None => Some(Err(io::Error::from(io::ErrorKind::TimedOut))),
            })
        });
        (Self { parts, stall_timeout, _activity: activity }, Body::new(StreamBody::new(frames)))
    }

    pub(crate) async fn send(&self, answer: LeasedBytes) -> Result<(), Undelivered> {
        let LeasedBytes { bytes, mut lease } = answer;
        let mut pace = Pace::start(self.stall_timeout);
        // Slices in transit outlive an abandoned answer, so they share a part of its lease.
        let in_transit = Arc::new(lease.split_off(SLICES_IN_TRANSIT * SLICE_BYTES));
        for slice in bytes.chunks(SLICE_BYTES) {
            let room = pace.keep(self.parts.reserve()).await.and_then(Result::ok).ok_or(Undelivered)?;
            room.send(Part::Data(Bytes::from_owner(Slice { bytes: slice.to_vec(), _lease: in_transit.clone() })));
            pace.credit(slice.len());
        }
        Ok(())
    }

    /// Sends a response's only answer, and ends the response.
    pub(crate) async fn send_all(self, answer: LeasedBytes, trailers: Option<HeaderMap>) {
        if self.send(answer).await.is_ok() {
            self.finish(trailers).await;
        }
    }

    pub(crate) async fn finish(self, trailers: Option<HeaderMap>) {
        Pace::start(self.stall_timeout).keep(self.parts.send(Part::End(trailers))).await;
    }

    /// Completes when the peer has gone.
    pub(crate) async fn abandoned(&self) {
        self.parts.closed().await;
    }
}

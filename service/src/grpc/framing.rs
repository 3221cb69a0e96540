//! gRPC's envelope: the prefix of a message, the caller's timeout, and the closing status.
//!
//! tonic's server would buffer a whole message and decode it on an async thread before any code of ours ran. Reading
//! the prefix here lets the engine refuse a message before it is buffered, and decode it where it chooses.

use crate::{
    engine::LeasedBytes,
    error::{ApiError, ErrorKind, Result},
    exchange::{Exchange, Upload, cut_short},
};
use axum::http::HeaderMap;
use std::time::Duration;
use tonic::Status;

/// A flag for compression, then the length in four big-endian bytes.
pub(super) const PREFIX_BYTES: usize = 5;

/// `None` at the end of the request.
pub(super) async fn read_message(upload: &mut Upload, exchange: &Exchange) -> Result<Option<LeasedBytes>> {
    let names_compression = || exchange.head.headers.get("grpc-encoding").is_some_and(|name| name != "identity");
    match upload.read_at_most(PREFIX_BYTES, exchange).await?.bytes[..] {
        [] => Ok(None),
        [0, a, b, c, d] => upload.read_exactly(u32::from_be_bytes([a, b, c, d]) as usize, exchange).await.map(Some),
        [1, _, _, _, _] if names_compression() => {
            Err(ErrorKind::UnsupportedMediaType.because("compressed messages are not supported; accepted: identity"))
        }
        [flag, _, _, _, _] => {
            Err(ErrorKind::BadFraming.because(format_args!("the compressed flag is {flag}, and must be 0")))
        }
        _ => Err(cut_short()),
    }
}

/// The `grpc-timeout` header: up to eight digits and a unit.
pub(super) fn callers_timeout(headers: &HeaderMap) -> Result<Option<Duration>> {
    let parse = |text: &str| {
        let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let unit = match unit {
            "H" => Duration::from_secs(3600),
            "M" => Duration::from_secs(60),
            "S" => Duration::from_secs(1),
            "m" => Duration::from_millis(1),
            "u" => Duration::from_micros(1),
            "n" => Duration::from_nanos(1),
            _ => return None,
        };
        unit.checked_mul(digits.parse().ok()?)
    };
    let malformed = || ApiError::bad_field("grpc-timeout", "expected digits and a unit");
    headers.get("grpc-timeout").map(|value| value.to_str().ok().and_then(parse).ok_or_else(malformed)).transpose()
}

pub(super) fn trailers(result: Result<()>) -> HeaderMap {
    let mut trailers = HeaderMap::new();
    // Were the status not written, the caller would see a call without one, which is an error.
    let _ = result.map_or_else(ApiError::into_status, |()| Status::ok("")).add_header(&mut trailers);
    trailers
}

//! What the targets for the service share: its routes, called in this process with no socket.

use axum::{
    Router,
    body::{Body, Bytes},
    http::{request, response},
};
use clap::Parser;
use futures_util::stream;
use http_body_util::{BodyExt, Collected};
use pointgate_service::Settings;
use std::{convert::Infallible, sync::LazyLock};
use tokio::runtime::{Builder, Runtime};
use tower::ServiceExt;

/// The fuzzer's inputs are short, so the limits are low enough for it to reach them.
const FLAGS: [&str; 5] =
    ["serve", "--threads=1", "--max-request-bytes=3000", "--max-points=24", "--max-equation-pairs=6"];
const FRAME_BYTES: usize = 13;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());
static ROUTES: LazyLock<(Router, Router)> =
    LazyLock::new(|| pointgate_service::routes(Settings::parse_from(FLAGS)).unwrap());

/// A response's head, with its body and trailers.
pub type Answer = (response::Parts, Collected<Bytes>);

/// The first line, and the rest.
pub fn split_line(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

/// The REST port's answer, or `None` if HTTP cannot carry the head.
pub fn rest(head: request::Builder, body: &[u8]) -> Option<Answer> {
    call(&ROUTES.0, head, body)
}

/// The gRPC port's answer, or `None` if HTTP cannot carry the head.
pub fn grpc(head: request::Builder, body: &[u8]) -> Option<Answer> {
    call(&ROUTES.1, head, body)
}

/// A body of odd length arrives in small frames, with no length announced.
fn call(routes: &Router, head: request::Builder, body: &[u8]) -> Option<Answer> {
    let body = if body.len().is_multiple_of(2) {
        Body::from(body.to_vec())
    } else {
        let frames: Vec<Result<_, Infallible>> = body.chunks(FRAME_BYTES).map(|frame| Ok(frame.to_vec())).collect();
        Body::from_stream(stream::iter(frames))
    };
    let request = head.body(body).ok()?;
    RUNTIME.block_on(async {
        let Ok(response) = routes.clone().oneshot(request).await;
        let (head, body) = response.into_parts();
        Some((head, body.collect().await.unwrap()))
    })
}

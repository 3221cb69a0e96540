//! gRPC's standard services, health and reflection, which tonic implements. This bounds what they can hold.

use super::{TRANSPORT, conclude, failure, framing};
use crate::{
    error::ErrorKind,
    exchange::{Exchange, Gateway, Peer},
};
use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    response::{IntoResponse, Response},
    routing::{MethodRouter, post},
};
use bytes::Bytes;
use futures_util::{FutureExt, stream};
use http_body_util::{BodyExt, Limited, StreamBody};
use hyper::body::{Body as _, Frame};
use std::{convert::Infallible, pin::Pin, sync::Arc, task::Poll};
use tokio::{sync::mpsc, time::timeout};
use tonic_health::{
    pb::health_server::HealthServer,
    server::{HealthReporter, HealthService},
};
use tower::{Service, ServiceExt};

/// The largest health or reflection request.
const MESSAGE_BYTES: usize = 4096;
/// All the requests of one reflection stream.
const REFLECTION_REQUEST_BYTES: usize = 16 << 10;
/// Those requests, even in frames of a byte, and the answers that wait in the libraries' buffers.
const REFLECTION_STREAM_BYTES: usize = 1 << 20;

pub(super) fn router(health: HealthReporter) -> anyhow::Result<Router<Arc<Gateway>>> {
    let descriptors = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(pointgate_proto::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let reflection_v1 = descriptors().build_v1()?.max_decoding_message_size(MESSAGE_BYTES);
    let reflection_v1alpha = descriptors().build_v1alpha()?.max_decoding_message_size(MESSAGE_BYTES);
    let health = HealthServer::new(HealthService::from_health_reporter(health));
    Ok(Router::new()
        .route("/grpc.health.v1.Health/{method}", health_route(health.max_decoding_message_size(MESSAGE_BYTES)))
        .route("/grpc.reflection.v1.ServerReflection/{method}", reflection_route(reflection_v1))
        .route("/grpc.reflection.v1alpha.ServerReflection/{method}", reflection_route(reflection_v1alpha)))
}

/// Health checks need no token and are never shed.
fn health_route(service: impl TonicService) -> MethodRouter<Arc<Gateway>> {
    post(move |State(gateway): State<Arc<Gateway>>, request: Request| async move {
        let watch = request.extensions().get::<Arc<Peer>>().map(|peer| peer.monitor.begin_watch());
        match timeout(gateway.settings.stall_timeout, service.oneshot(request)).await {
            Ok(response) => holding(watch, response.into_response()),
            Err(_) => failure(ErrorKind::TooSlow.because("the request did not arrive in time (--stall-timeout-ms)")),
        }
    })
}

fn reflection_route(service: impl TonicService) -> MethodRouter<Arc<Gateway>> {
    post(move |State(gateway), request| async move {
        let (exchange, upload) = Exchange::begin(gateway, TRANSPORT, "reflection", request);
        let result = async {
            exchange.admit()?;
            let memory = exchange.gateway.stream_budget.lease(&exchange.caller.client, REFLECTION_STREAM_BYTES)?;
            let request = Request::from_parts(exchange.head.clone(), read_ahead(upload.into_body()));
            let response = holding(memory, service.oneshot(request).await.into_response());
            Ok(response.map(|answers| until_revoked(answers, &exchange)))
        };
        let result = result.await;
        conclude(exchange, result)
    })
}

/// Reflection stops reading while its answers are not taken, and the rest would wait, uncounted, in the HTTP/2 window.
fn read_ahead(body: Body) -> Body {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut body = Limited::new(body, REFLECTION_REQUEST_BYTES);
        while let Some(frame) = body.frame().await {
            // A copy, since the original keeps the connection's whole read buffer alive.
            let data = frame.map(|frame| Bytes::copy_from_slice(&frame.into_data().unwrap_or_default()));
            let is_last = data.is_err();
            let is_empty = data.as_ref().is_ok_and(Bytes::is_empty);
            if (!is_empty && sender.send(data).is_err()) || is_last {
                break;
            }
        }
    });
    Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)))
}

fn until_revoked(mut answers: Body, exchange: &Exchange) -> Body {
    let mut revoked = Box::pin(exchange.revoked().fuse());
    Body::new(StreamBody::new(stream::poll_fn(move |context| match revoked.poll_unpin(context) {
        Poll::Ready(error) => {
            answers = Body::empty();
            Poll::Ready(Some(Ok(Frame::trailers(framing::trailers(Err(error))))))
        }
        Poll::Pending => Pin::new(&mut answers).poll_frame(context),
    })))
}

/// Keeps `guard` for as long as the response's body exists.
fn holding(guard: impl Send + 'static, response: Response) -> Response {
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            let _held_by_the_body = &guard;
            frame
        }))
    })
}

trait TonicService:
    Service<Request, Response = Response<tonic::body::Body>, Error = Infallible, Future: Send>
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<S> TonicService for S where
    S: Service<Request, Response = Response<tonic::body::Body>, Error = Infallible, Future: Send>
        + Clone
        + Send
        + Sync
        + 'static
{
}

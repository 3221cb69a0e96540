//! The gRPC services: the operations' methods, health and reflection.

mod decode;
pub(crate) mod encode;
mod framing;
mod standard;
mod stream;

use crate::{
    engine::{LeasedBytes, Options, Parsed},
    error::{ApiError, ErrorKind, Result},
    exchange::{Exchange, Gateway, SLICE_BYTES, Upload},
    operations::{self, GrpcMethod, Interface, VALIDATOR_SERVICE},
    rest,
};
use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, header::CONTENT_TYPE},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::post,
};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use std::{future::ready, sync::Arc, time::Duration};
use tonic_health::server::HealthReporter;

/// How much a peer may send on one HTTP/2 stream before we read it.
pub(crate) const STREAM_WINDOW: u32 = 1 << 20;

const GRPC: &str = "application/grpc";
const TRANSPORT: &str = "grpc";

pub(crate) fn router(gateway: &Arc<Gateway>, health: HealthReporter) -> anyhow::Result<Router> {
    let catalog = Bytes::from(encode::list_curves().map_err(ApiError::into_status)?);
    let mut router = standard::router(health)?;
    for interface in operations::ALL.iter() {
        for method in &interface.grpc_methods {
            let endpoint = Endpoint { interface, method };
            let handler = match method.stream_route.as_deref() {
                None => post(move |State(gateway), request| unary(gateway, endpoint, request)),
                Some(route) => post(move |State(gateway), request| stream::serve(gateway, endpoint, route, request)),
            };
            router = router.route(&format!("/{}/{}", interface.grpc_service, method.name), handler);
        }
    }
    let curves = post(move |State(gateway), request| list_curves(gateway, request, catalog));
    let router = router
        .route(&format!("/{VALIDATOR_SERVICE}/ListCurves"), curves)
        .fallback(unknown_method)
        .layer(from_fn_with_state(gateway.clone(), require_grpc));
    Ok(router.with_state(gateway.clone()))
}

/// One method of one operation.
#[derive(Clone, Copy)]
struct Endpoint {
    interface: &'static Interface,
    method: &'static GrpcMethod,
}

impl Endpoint {
    async fn parse(self, exchange: &Exchange, message: LeasedBytes, inherited: Option<Options>) -> Result<Parsed> {
        let Self { interface, method } = self;
        let parsed = exchange.gateway.engine.parse(
            &exchange.caller,
            interface,
            message,
            inherited,
            move |message, lease, settings| decode::read(interface, method, message, lease, settings),
        );
        parsed.await
    }
}

async fn unary(gateway: Arc<Gateway>, endpoint: Endpoint, request: Request) -> Response {
    let (exchange, mut upload) = Exchange::begin(gateway, TRANSPORT, &endpoint.interface.route, request);
    let work = async {
        let message = only_message(&mut upload, &exchange).await?;
        let parsed = endpoint.parse(&exchange, message, None).await?;
        exchange.answer(parsed, |operation, outcome| operation.to_protobuf(outcome, 0)).await
    };
    let result = async { exchange.guard(exchange.started, admit(&exchange)?, work).await }
        .await
        .map(|answer| deliver(&exchange, answer));
    conclude(exchange, result)
}

/// A second message is refused: ignoring it would let its points pass for checked.
async fn only_message(upload: &mut Upload, exchange: &Exchange) -> Result<LeasedBytes> {
    let wrong_count =
        |count| ErrorKind::WrongMessageCount.because(format_args!("this method takes one message, not {count}"));
    let message = framing::read_message(upload, exchange).await?.ok_or_else(|| wrong_count("none"))?;
    if upload.read_at_most(1, exchange).await?.bytes.is_empty() { Ok(message) } else { Err(wrong_count("several")) }
}

async fn list_curves(gateway: Arc<Gateway>, request: Request, catalog: Bytes) -> Response {
    let (exchange, _) = Exchange::begin(gateway, TRANSPORT, "curves", request);
    let result = exchange.admit().map(|()| single_message(catalog));
    conclude(exchange, result)
}

async fn unknown_method(State(gateway): State<Arc<Gateway>>, request: Request) -> Response {
    let error = ErrorKind::NotFound.because("there is no such method; server reflection lists the methods");
    conclude(Exchange::begin(gateway, TRANSPORT, "unknown", request).0, Err(error))
}

/// A gRPC error has HTTP status 200, which any other client would take for a verdict. So those get 415.
async fn require_grpc(State(gateway): State<Arc<Gateway>>, request: Request, next: Next) -> Response {
    if ["application/grpc", "application/grpc+proto"].iter().any(|it| rest::has_media_type(request.headers(), it)) {
        let mut response = next.run(request).await;
        response.headers_mut().insert("grpc-accept-encoding", HeaderValue::from_static("identity"));
        return response;
    }
    let (mut exchange, _) = Exchange::begin(gateway, TRANSPORT, "unknown", request);
    let cause = "this is the gRPC port, which takes application/grpc; REST is on another (--http-addr)";
    let error = ErrorKind::UnsupportedMediaType.because(cause);
    exchange.record::<()>(&Err(error.clone()));
    exchange.label(rest::problem(error))
}

/// Admits the caller, and gives its timeout.
fn admit(exchange: &Exchange) -> Result<Option<Duration>> {
    exchange.admit()?;
    framing::callers_timeout(&exchange.head.headers)
}

fn deliver(exchange: &Exchange, answer: LeasedBytes) -> Response {
    if answer.bytes.len() <= SLICE_BYTES {
        return single_message(answer.into());
    }
    let (download, body) = exchange.download();
    tokio::spawn(download.send_all(answer, Some(framing::trailers(Ok(())))));
    grpc_response(body)
}

fn single_message(message: Bytes) -> Response {
    grpc_response(Body::new(Full::new(message).with_trailers(ready(Some(Ok(framing::trailers(Ok(()))))))))
}

fn grpc_response(body: Body) -> Response {
    ([(CONTENT_TYPE, HeaderValue::from_static(GRPC))], body).into_response()
}

/// The status goes in the headers, where a proxy can see it and retry elsewhere.
pub(crate) fn failure(error: ApiError) -> Response {
    (framing::trailers(Err(error)), grpc_response(Body::empty())).into_response()
}

fn conclude(mut exchange: Exchange, result: Result<Response>) -> Response {
    exchange.record(&result);
    exchange.label(result.unwrap_or_else(failure))
}

//! The gRPC services: the operations' methods, health and reflection.

mod decode;
pub(crate) mod encode;
mod framing;
mod standard;

use crate::{
    engine::{LeasedBytes, Options, Parsed},
    error::{ApiError, ErrorKind, Result},
    exchange::{Download, Exchange, Gateway, SLICE_BYTES, Upload, cut_short, draining},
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
use tokio::time::timeout;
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
            let handler = match method.stream_route {
                None => post(move |State(gateway), request| unary(gateway, endpoint, request)),
                Some(route) => post(move |State(gateway), request| stream(gateway, endpoint, route, request)),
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
    let result = async { exchange.guard(admit(&exchange)?, work).await }.await.map(|answer| deliver(&exchange, answer));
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

async fn stream(gateway: Arc<Gateway>, endpoint: Endpoint, route: &'static str, request: Request) -> Response {
    let (mut exchange, upload) = Exchange::begin(gateway, TRANSPORT, route, request);
    let callers_timeout = match admit(&exchange) {
        Ok(timeout) => timeout,
        Err(error) => return conclude(exchange, Err(error)),
    };
    let (download, body) = exchange.download();
    let response = exchange.label(grpc_response(body));
    tokio::spawn(async move {
        let ended = tokio::select! {
            ended = answer_chunks(&exchange, endpoint, upload, &download, callers_timeout) => ended.transpose(),
            () = download.abandoned() => None,
        };
        if let Some(result) = ended {
            exchange.record(&result);
            download.finish(Some(framing::trailers(result))).await;
        }
    });
    response
}

/// `None` if the peer stopped taking answers.
async fn answer_chunks(
    exchange: &Exchange,
    endpoint: Endpoint,
    mut upload: Upload,
    download: &Download,
    callers_timeout: Option<Duration>,
) -> Result<Option<()>> {
    let mut inherited = None;
    let mut next_index = 0;
    while has_next_chunk(exchange, &mut upload, callers_timeout).await? {
        let mut window = exchange.lease(0)?;
        let chunk = async {
            let message = framing::read_message(&mut upload, exchange).await?.ok_or_else(cut_short)?;
            // Until this chunk is answered, the next ones wait in the HTTP/2 window.
            window.resize(STREAM_WINDOW as usize)?;
            let parsed = endpoint.parse(exchange, message, inherited.take()).await?;
            let first_index = next_index;
            inherited = Some(parsed.job.options.clone());
            next_index += parsed.job.count() as u64;
            exchange.answer(parsed, move |operation, outcome| operation.to_protobuf(outcome, first_index)).await
        };
        if download.send(exchange.guard(callers_timeout, chunk).await?).await.is_err() {
            return Ok(None);
        }
    }
    Ok(Some(()))
}

async fn has_next_chunk(exchange: &Exchange, upload: &mut Upload, callers_timeout: Option<Duration>) -> Result<bool> {
    let Gateway { settings, closing, .. } = &*exchange.gateway;
    let idle = || ErrorKind::TooSlow.because("the stream was idle for too long (--idle-timeout-ms)");
    let waiting = async {
        let has_more = tokio::select! {
            biased;
            error = exchange.revoked() => return Err(error),
            has_more = timeout(settings.idle_timeout, upload.has_more()) => has_more.map_err(|_| idle())??,
            () = closing.cancelled() => true,
        };
        if has_more && closing.is_cancelled() { Err(draining()) } else { Ok(has_more) }
    };
    exchange.until(callers_timeout, waiting).await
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

//! The REST routes.

pub(crate) mod json;
mod names;
mod openapi;
mod query;
pub(crate) mod render;

use crate::{
    catalog::Catalog,
    engine::{LeasedBytes, Parsed, Received},
    error::{ApiError, ErrorKind, Result, excerpt},
    exchange::{Exchange, Gateway, SLICE_BYTES, Upload, draining},
    operations::{self, BinaryBody, Interface},
};
use axum::{
    Router,
    body::Body,
    extract::{Query, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use bytes::Bytes;
use std::sync::Arc;

const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";
const PROBLEM_JSON: &str = "application/problem+json";
const TRANSPORT: &str = "rest";

type Shared = State<Arc<Gateway>>;

pub(crate) fn router(gateway: &Arc<Gateway>) -> anyhow::Result<Router> {
    let catalog = Bytes::from(serde_json::to_vec(&Catalog::new())?);
    let openapi = Bytes::from(serde_json::to_vec(&openapi::document(&gateway.settings)?)?);
    let mut router = probes()
        .route("/metrics", get(guarded_metrics))
        .route("/v1/curves", get(move |State(gateway), request| curves(gateway, request, catalog)))
        .route("/openapi.json", get(move || async { json_response(openapi.into()) }));
    for interface in operations::ALL.iter() {
        let path = format!("/v1/{}", interface.route);
        router = router.route(&path, post(move |State(gateway), request| compute(gateway, interface, request)));
    }
    Ok(with_fallbacks(router, gateway))
}

/// The routes of the admin listener, which asks for no token.
pub(crate) fn admin_router(gateway: &Arc<Gateway>) -> Router {
    with_fallbacks(probes().route("/metrics", get(metrics)), gateway)
}

fn probes() -> Router<Arc<Gateway>> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(readiness))
}

fn with_fallbacks(router: Router<Arc<Gateway>>, gateway: &Arc<Gateway>) -> Router {
    router.fallback(unknown_route).method_not_allowed_fallback(wrong_method).with_state(gateway.clone())
}

async fn readiness(State(gateway): Shared) -> Response {
    if gateway.metrics.ready.get() == 1 { "ready\n".into_response() } else { problem(draining()) }
}

/// Metrics name clients, and so the tokens.
async fn guarded_metrics(gateway: Shared, head: Parts) -> Response {
    match gateway.identify(&head).1 {
        Ok(()) => metrics(gateway, head).await,
        Err(error) => problem(error),
    }
}

async fn metrics(State(gateway): Shared, head: Parts) -> Response {
    let text = gateway.render_metrics(&gateway.identify(&head).0).await;
    text.map_or_else(problem, |text| {
        ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], Bytes::from(text)).into_response()
    })
}

async fn unknown_route(State(gateway): Shared, request: Request) -> Response {
    let cause = format!("there is no route {:?}; /openapi.json lists the routes", excerpt(request.uri().path()));
    conclude(Exchange::begin(gateway, TRANSPORT, "unknown", request).0, Err(ErrorKind::NotFound.because(cause)))
}

async fn wrong_method(State(gateway): Shared, request: Request) -> Response {
    let error = ErrorKind::MethodNotAllowed.because("this route takes only the methods in the `allow` header");
    conclude(Exchange::begin(gateway, TRANSPORT, "unknown", request).0, Err(error))
}

async fn curves(gateway: Arc<Gateway>, request: Request, catalog: Bytes) -> Response {
    let (exchange, _) = Exchange::begin(gateway, TRANSPORT, "curves", request);
    let result = exchange.admit().map(|()| json_response(catalog.into()));
    conclude(exchange, result)
}

async fn compute(gateway: Arc<Gateway>, interface: &'static Interface, request: Request) -> Response {
    let (exchange, upload) = Exchange::begin(gateway, TRANSPORT, &interface.route, request);
    let work = async {
        exchange.admit()?;
        let parsed = read_job(&exchange, interface, upload).await?;
        exchange.answer(parsed, |operation, outcome| operation.to_json(outcome)).await
    };
    let result = exchange.guard(exchange.started, None, work).await.map(|answer| deliver(&exchange, answer));
    conclude(exchange, result)
}

async fn read_job(exchange: &Exchange, interface: &'static Interface, mut upload: Upload) -> Result<Parsed> {
    let gateway = &exchange.gateway;
    let binary_body = binary_body(exchange, interface)?;
    let Query(parameters) = Query::<Vec<(String, String)>>::try_from_uri(&exchange.head.uri)
        .map_err(|rejection| ErrorKind::BadRequest.because(rejection.body_text()))?;
    if let Some(binary_body) = binary_body {
        let mut lease = exchange.lease(0)?;
        let request = query::read(&interface.fields, &parameters, &mut lease, &gateway.settings)?;
        // Bad options are refused before the body is read.
        let (Received { mut request, lease: _query_lease }, options) =
            gateway.engine.options(&exchange.caller, interface, Received { request, lease }).await?;
        let LeasedBytes { bytes, lease } = upload.read_to_end(exchange).await?;
        match binary_body {
            BinaryBody::Packed { .. } => request.set_packed_body(bytes),
            BinaryBody::OneItem => request.set_item_body(bytes),
        }
        return Received { request, lease }.into_job(options, &gateway.settings);
    }
    if let Some((name, _)) = parameters.first() {
        let cause = "a JSON request takes its options in the body, not in the query string";
        return Err(ApiError::bad_field(excerpt(name), cause));
    }
    let body = upload.read_to_end(exchange).await?;
    let parsed = gateway.engine.parse(&exchange.caller, interface, body, None, |body, lease, settings| {
        json::read(&interface.fields, &body, lease, settings)
    });
    parsed.await
}

/// What the body is, if it is not JSON.
fn binary_body(exchange: &Exchange, interface: &Interface) -> Result<Option<BinaryBody>> {
    let headers = &exchange.head.headers;
    if !is_absent_or(headers, header::TRANSFER_ENCODING, "chunked") {
        let error = ErrorKind::NotImplemented.because("this transfer coding is not supported");
        return Err(error.in_field(header::TRANSFER_ENCODING).accepting(["chunked"]));
    }
    if !is_absent_or(headers, header::CONTENT_ENCODING, "identity") {
        let error = ErrorKind::UnsupportedMediaType.because("compressed bodies are not supported");
        return Err(error.in_field(header::CONTENT_ENCODING).accepting(["identity"]));
    }
    let accepted: &[&str] = if interface.binary_body.is_none() { &[JSON] } else { &[JSON, BINARY] };
    let media_type = accepted.iter().find(|media_type| has_media_type(headers, media_type)).ok_or_else(|| {
        let cause = format!("unsupported content-type {:?}", excerpt(content_type(headers)));
        ErrorKind::UnsupportedMediaType.because(cause).in_field(header::CONTENT_TYPE).accepting(accepted)
    })?;
    Ok(interface.binary_body.filter(|_| *media_type == BINARY))
}

/// Whether the header is missing, or stands once and names this coding alone.
fn is_absent_or(headers: &HeaderMap, name: HeaderName, coding: &str) -> bool {
    let mut values = headers.get_all(name).iter();
    values.next().is_none_or(|first| first.as_bytes().eq_ignore_ascii_case(coding.as_bytes()))
        && values.next().is_none()
}

fn content_type(headers: &HeaderMap) -> &str {
    headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub(crate) fn has_media_type(headers: &HeaderMap, media_type: &str) -> bool {
    content_type(headers).split(';').next().is_some_and(|essence| essence.trim().eq_ignore_ascii_case(media_type))
}

fn deliver(exchange: &Exchange, answer: LeasedBytes) -> Response {
    let length = answer.bytes.len();
    if length <= SLICE_BYTES {
        return json_response(Bytes::from(answer).into());
    }
    let (download, body) = exchange.download();
    tokio::spawn(download.send_all(answer, None));
    ([(header::CONTENT_LENGTH, length)], json_response(body)).into_response()
}

fn conclude(mut exchange: Exchange, result: Result<Response>) -> Response {
    exchange.record(&result);
    exchange.label(result.unwrap_or_else(problem))
}

fn json_response(body: Body) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static(JSON))], body).into_response()
}

pub(crate) fn problem(error: ApiError) -> Response {
    let advice = match error.kind {
        ErrorKind::Overloaded | ErrorKind::Draining => Some([(header::RETRY_AFTER, "1")]),
        ErrorKind::Unauthenticated => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
        _ => None,
    };
    let status = error.kind.http_status();
    let body = serde_json::to_string(&error.into_problem()).unwrap_or_default() + "\n";
    (status, [(header::CONTENT_TYPE, PROBLEM_JSON)], advice, body).into_response()
}

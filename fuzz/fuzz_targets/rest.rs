//! REST requests, against serde_json. An input is a byte that picks the route, a line with the query, and the body.
//! With a query the body is packed, and otherwise JSON.
#![no_main]

use axum::http::Request;
use pointgate_fuzz::service::{rest, split_line};
use serde_json::Value;

const ROUTES: [(&str, &str); 7] = [
    ("validate", "points"),
    ("pairing-check", "equations"),
    ("clear-cofactor", "points"),
    ("verify/blob-transactions", "items"),
    ("verify/blobs", "items"),
    ("verify/cells", "items"),
    ("verify/openings", "items"),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, input @ ..] = input else { return };
    let Some((query, body)) = split_line(input) else { return };
    let (route, list) = ROUTES[usize::from(choice.wrapping_sub(b'0')) % ROUTES.len()];
    let media_type = if query.is_empty() { "application/json" } else { "application/octet-stream" };
    let head = Request::post(format!("/v1/{route}?{query}")).header("content-type", media_type);
    let Some((head, answer)) = rest(head, body) else { return };

    let answer: Value = serde_json::from_slice(&answer.to_bytes()).unwrap();
    if head.status != 200 {
        assert!(head.status.is_client_error() && answer.get("valid").is_none(), "{answer}");
    } else if query.is_empty() {
        // Every item that another parser sees got a verdict.
        let request: Value = serde_json::from_slice(body).unwrap();
        let count = answer["count"].as_u64().unwrap_or_else(|| answer["points"].as_array().unwrap().len() as u64);
        assert_eq!(count, request[list].as_array().unwrap().len() as u64);
    }
});

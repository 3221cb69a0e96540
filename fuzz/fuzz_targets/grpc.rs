//! gRPC envelopes and messages, against prost. An input is a byte that picks the method, a line with the
//! `grpc-timeout`, and a message. If the first byte's top bit is set, the message brings its own prefix.
#![no_main]

use axum::http::Request;
use pointgate_fuzz::service::{grpc, split_line};
use pointgate_proto::v1::*;
use prost::Message;

const METHODS: [&str; 4] = ["Validate", "CheckPairings", "ClearCofactor", "ValidateStream"];
/// INVALID_ARGUMENT, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED and UNIMPLEMENTED.
const REFUSALS: [&str; 4] = ["3", "4", "8", "12"];
/// INTERNAL is a bug, unless its message has one of these words.
const BAD_FRAMING: [&str; 3] = ["short", "compressed", "protobuf"];

/// Panics unless the body is whole messages.
fn messages(mut body: &[u8]) -> Vec<&[u8]> {
    let mut messages = Vec::new();
    while !body.is_empty() {
        let (&[0, ref length @ ..], rest) = body.split_first_chunk::<5>().unwrap() else { panic!("compressed") };
        let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        messages.push(message);
        body = rest;
    }
    messages
}

fn assert_covers(method: &str, request: &[u8], answer: &[u8]) {
    let (listed, packed_bytes, count) = match method {
        "CheckPairings" => {
            let request = CheckPairingsRequest::decode(request).unwrap();
            (request.equations.len(), 0, CheckPairingsResponse::decode(answer).unwrap().count as usize)
        }
        "ClearCofactor" => {
            let request = ClearCofactorRequest::decode(request).unwrap();
            (request.points.len(), request.packed.len(), ClearCofactorResponse::decode(answer).unwrap().points.len())
        }
        _ => {
            let request = ValidateRequest::decode(request).unwrap();
            (request.points.len(), request.packed.len(), ValidateResponse::decode(answer).unwrap().count as usize)
        }
    };
    assert!(if packed_bytes == 0 { count == listed } else { listed == 0 && packed_bytes.is_multiple_of(count) });
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, input @ ..] = input else { return };
    let Some((timeout, message)) = split_line(input) else { return };
    let method = METHODS[usize::from(*choice) % METHODS.len()];
    let body = match choice & 0x80 {
        0 => [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat(),
        _ => message.to_vec(),
    };
    let head = Request::post(format!("/pointgate.v1.Validator/{method}")).header("grpc-timeout", timeout);
    let head = head.header("content-type", "application/grpc");
    let Some((head, answer)) = grpc(head, &body) else { return };

    let closing = answer.trailers().unwrap_or(&head.headers);
    let status = &closing["grpc-status"];
    if status != "0" {
        let message = closing["grpc-message"].to_str().unwrap();
        let is_bad_framing = status == "13" && BAD_FRAMING.iter().any(|word| message.contains(word));
        assert!(is_bad_framing || REFUSALS.iter().any(|refusal| status == refusal), "{status:?} {message}");
        return;
    }
    let answer = answer.to_bytes();
    let requests = messages(&body);
    let answers = messages(&answer);
    assert_eq!(requests.len(), answers.len());
    for (request, answer) in requests.into_iter().zip(answers) {
        assert_covers(method, request, answer);
    }
});

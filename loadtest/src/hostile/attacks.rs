//! What the hostile senders send. Sizes suppose the service's default limits on a request, or lower ones.

use crate::{
    cases::Recipe,
    request::{Message, Protocol},
};
use bytes::Bytes;
use prost::Message as _;
use std::{iter, time::Duration};

const MIB: usize = 1 << 20;
/// Within the limit on one request, so that the service has no reason to refuse the first few.
const LARGE_MIB: usize = 48;
const PACKED: &str = "/v1/validate?curve=bls12-381&group=g1";
static ZEROS: [u8; MIB] = [0; MIB];

pub type Unique = fn(u64) -> Bytes;

#[derive(Clone)]
pub struct Attack {
    pub name: &'static str,
    pub route: Route,
    /// How many run at once.
    pub senders: usize,
    pub pieces: Vec<Bytes>,
    /// The index of a piece that is made anew for each request, from a number that no other request has.
    pub unique_piece: Option<(usize, Unique)>,
    /// After each piece.
    pub pause: Duration,
    pub ending: Ending,
}

#[derive(Clone, Copy)]
pub enum Route {
    /// The pieces are all that goes on a connection to the REST port.
    RestPort,
    /// The same, to the gRPC port.
    GrpcPort,
    /// The pieces are the body of a `Validate` call.
    GrpcCall,
    /// As many HTTP/2 streams as a connection may have, with long headers and no window for their answers.
    Unread(Streams),
}

#[derive(Clone, Copy)]
pub enum Streams {
    /// `ValidateStream`, with no chunk.
    Idle,
    Metrics,
    Watches,
}

/// What a sender does after its last piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Ends its input and waits to be refused.
    Finish,
    /// Leaves its input open and waits to be refused.
    Stall,
    /// Stays this long without reading, then drops the connection.
    Leave(Duration),
    /// Waits this long at most for the verdict on a legal request.
    Await(Duration),
}

impl Attack {
    pub fn new(name: &'static str, route: Route, senders: usize, pieces: Vec<Bytes>, ending: Ending) -> Self {
        Self { name, route, senders, pieces, unique_piece: None, pause: Duration::ZERO, ending }
    }

    /// `opening`, then a byte a second for ten minutes.
    fn trickle(name: &'static str, route: Route, senders: usize, opening: Bytes) -> Self {
        let pieces = iter::once(opening).chain(iter::repeat_n(Bytes::from_static(b"0"), 600)).collect();
        Self { pause: Duration::from_secs(1), ..Self::new(name, route, senders, pieces, Ending::Stall) }
    }
}

pub fn head(path: &str, content_type: &str, framing: &str) -> Bytes {
    format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n{framing}\r\n\r\n").into()
}

pub fn post(path: &str, content_type: &str, body: Bytes) -> Vec<Bytes> {
    vec![head(path, content_type, &format!("Content-Length: {}", body.len())), body]
}

fn packed_head(length: usize) -> Bytes {
    head(PACKED, "application/octet-stream", &format!("Content-Length: {length}"))
}

fn json_points(points: &str) -> Vec<Bytes> {
    let body = format!(r#"{{"curve":"bls12-381","group":"g1","points":[{points}]}}"#);
    post("/v1/validate", "application/json", body.into())
}

/// The prefix of an uncompressed gRPC message.
fn frame(length: usize) -> Bytes {
    iter::once(0).chain((length as u32).to_be_bytes()).collect()
}

fn then_zeros(opening: Bytes, mebibytes: usize) -> Vec<Bytes> {
    iter::once(opening).chain(iter::repeat_n(Bytes::from_static(&ZEROS), mebibytes)).collect()
}

pub fn attacks() -> Vec<Attack> {
    use {Attack as A, Ending::*, Route::*};

    let costly = Recipe::clean_g1(1 << 17, 1).cases().remove(0);
    let (Message::Rest { body, .. }, Message::Validate(call)) =
        (Message::new(&costly, Protocol::Packed), Message::new(&costly, Protocol::GrpcPacked))
    else {
        unreachable!("each protocol has one kind of message for points")
    };
    let call = Bytes::from(call.encode_to_vec());
    let soon = Leave(Duration::from_millis(100));
    let late = Leave(Duration::from_secs(10));

    let chunk: Bytes = [format!("{MIB:x}\r\n").as_bytes(), &ZEROS, b"\r\n"].concat().into();
    let chunked = head(PACKED, "application/octet-stream", "Transfer-Encoding: chunked");
    let endless = iter::once(chunked).chain(iter::repeat_n(chunk, 1024)).collect();
    // Field 4, `points`, with no bytes in it.
    let empty_entries = Bytes::from([0x22, 0].repeat(8 * MIB));
    let large = LARGE_MIB * MIB;

    vec![
        A::new("REST: 1 TiB declared", RestPort, 2, vec![packed_head(1 << 40)], Stall),
        A::new("REST: 1 GiB chunked", RestPort, 2, endless, Stall),
        A::new("REST: 4 million empty points", RestPort, 2, json_points(&vec![r#""""#; 4 * MIB].join(",")), Stall),
        A::new("REST: deep nesting", RestPort, 2, json_points(&"[".repeat(MIB)), Stall),
        A::new("REST: silent connection", RestPort, 32, Vec::new(), Stall),
        A::trickle("REST: trickled headers", RestPort, 32, "POST /v1/validate HTTP/1.1\r\nX-Slow: ".into()),
        A::trickle("REST: trickled small body", RestPort, 32, packed_head(4800)),
        A::trickle("REST: trickled large body", RestPort, 8, packed_head(large)),
        A::new("REST: stalled near the end", RestPort, 12, then_zeros(packed_head(large), LARGE_MIB - 1), Stall),
        A::new("REST: truncated", RestPort, 2, then_zeros(packed_head(6 * MIB), 3), Finish),
        A::new("REST: abandoned", RestPort, 2, vec![packed_head(body.len()), body], soon),
        A::new("REST: answer never read", RestPort, 4, then_zeros(packed_head(12 * MIB), 12), late),
        A::new("gRPC: 4 GiB declared", GrpcCall, 2, vec![frame(u32::MAX as usize)], Stall),
        A::new("gRPC: 8 million empty points", GrpcCall, 2, vec![frame(empty_entries.len()), empty_entries], Finish),
        A::new("gRPC: silent connection", GrpcPort, 32, Vec::new(), Stall),
        A::trickle("gRPC: trickled small message", GrpcCall, 32, frame(4800)),
        A::trickle("gRPC: trickled large message", GrpcCall, 8, frame(large)),
        A::new("gRPC: stalled near the end", GrpcCall, 12, then_zeros(frame(large), LARGE_MIB - 1), Stall),
        A::new("gRPC: truncated", GrpcCall, 2, then_zeros(frame(6 * MIB), 3), Finish),
        A::new("gRPC: abandoned", GrpcCall, 2, vec![frame(call.len()), call], soon),
    ]
}

//! Carries out one attack on one connection, and observes the service's reaction.

use super::attacks::{Attack, Ending, Route, Streams};
use crate::client::Target;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, future::join_all, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::{HeaderMap, body::Frame, client::conn::http2};
use hyper_util::rt::{TokioExecutor, TokioIo};
use std::{
    convert::Infallible,
    fmt,
    future::pending,
    io,
    net::{Ipv4Addr, SocketAddr},
    pin::pin,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tonic::Code;

const STREAMS_PER_CONNECTION: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reaction {
    Http(u16),
    Grpc(i32),
    /// The service ended the connection or the call with no status.
    Closed,
    /// A legal request got its verdict.
    Answered,
    /// A request that was meant to be legal was refused as malformed.
    Misunderstood,
    /// The sender left, as it meant to.
    Left,
    /// The service was still waiting when the sender's patience ran out.
    KeptWaiting,
    Unreachable,
}

impl Reaction {
    /// Only the attacks that await a verdict are complete and legal requests, so no other may get one.
    pub fn is_acceptable(self) -> bool {
        match self {
            Self::Http(status) => matches!(status, 400..500 | 503 | 504),
            Self::Grpc(code) => !matches!(Code::from(code), Code::Ok | Code::Unknown | Code::Unimplemented),
            Self::Closed | Self::Answered | Self::Left => true,
            Self::Misunderstood | Self::KeptWaiting | Self::Unreachable => false,
        }
    }
}

impl fmt::Display for Reaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Http(status) => write!(f, "{status}"),
            Self::Grpc(code) => write!(f, "{:?}", Code::from(code)),
            Self::Closed => f.write_str("closed"),
            Self::Answered => f.write_str("answered"),
            Self::Misunderstood => f.write_str("refused as malformed"),
            Self::Left => f.write_str("left"),
            Self::KeptWaiting => f.write_str("kept waiting"),
            Self::Unreachable => f.write_str("unreachable"),
        }
    }
}

pub async fn carry_out(attack: &Attack, sender: usize, target: Target, patience: Duration) -> Reaction {
    let is_rest = matches!(attack.route, Route::RestPort | Route::Unread(Streams::Metrics));
    let address = if is_rest { target.http_addr } else { target.grpc_addr };
    let exchange = async {
        let Ok(socket) = connect(sender, address).await else { return Reaction::Unreachable };
        match (attack.route, attack.ending) {
            (Route::Unread(streams), Ending::Leave(stay)) => {
                timeout(stay, leave_unread(streams, socket)).await.map_or(Reaction::Left, |_| Reaction::Closed)
            }
            (Route::GrpcCall, _) => in_grpc_call(attack, socket).await,
            (_, Ending::Await(stay)) => match timeout(stay, on_socket(attack, socket)).await {
                Ok(Reaction::Http(200)) => Reaction::Answered,
                // Such an attack would test nothing.
                Ok(Reaction::Http(400)) => Reaction::Misunderstood,
                other => other.unwrap_or(Reaction::Left),
            },
            _ => on_socket(attack, socket).await,
        }
    };
    timeout(patience, exchange).await.unwrap_or(Reaction::KeptWaiting)
}

/// Linux has all of 127/8 for loopback, so there each sender of an attack is a client with an address of its own.
async fn connect(sender: usize, address: SocketAddr) -> io::Result<TcpStream> {
    if !cfg!(target_os = "linux") || address.is_ipv6() {
        return TcpStream::connect(address).await;
    }
    let socket = TcpSocket::new_v4()?;
    socket.bind((Ipv4Addr::new(127, 0, 1, 1 + sender as u8), 0).into())?;
    socket.connect(address).await
}

/// Returns when the service ends the connection.
async fn leave_unread(streams: Streams, socket: TcpStream) -> hyper::Result<()> {
    let (method, path) = match streams {
        Streams::Idle => ("POST", "pointgate.v1.Validator/ValidateStream"),
        Streams::Metrics => ("GET", "metrics"),
        Streams::Watches => ("POST", "grpc.health.v1.Health/Watch"),
    };
    let over = CancellationToken::new();
    let _end_the_bodies = over.drop_guard_ref();
    let request = |_| {
        let body = match streams {
            Streams::Idle => stream::pending().take_until(over.clone().cancelled_owned()).boxed(),
            Streams::Metrics => stream::empty().boxed(),
            // An empty message.
            Streams::Watches => stream::iter([Ok::<_, Infallible>(Frame::data(Bytes::from_static(&[0; 5])))]).boxed(),
        };
        let head = hyper::Request::builder().method(method).uri(format!("http://localhost/{path}"));
        let head = head.header("content-type", "application/grpc").header("x-padding", "x".repeat(2000));
        head.body(StreamBody::new(body)).expect("the head is constant")
    };
    let handshake =
        http2::Builder::new(TokioExecutor::new()).initial_stream_window_size(0).handshake(TokioIo::new(socket));
    let (mut caller, connection) = handshake.await?;
    let calls = join_all((0..STREAMS_PER_CONNECTION).map(request).map(|request| caller.send_request(request)));
    let (_unread, ended) = tokio::join!(calls, connection);
    ended
}

fn pieces(attack: &Attack) -> impl Stream<Item = Bytes> + use<> {
    static REQUESTS: AtomicU64 = AtomicU64::new(1);
    let pause = attack.pause;
    let mut pieces = attack.pieces.clone();
    if let Some((index, unique)) = attack.unique_piece {
        pieces[index] = unique(REQUESTS.fetch_add(1, Relaxed));
    }
    stream::iter(pieces).enumerate().then(move |(index, piece)| async move {
        if index > 0 {
            sleep(pause).await;
        }
        piece
    })
}

async fn on_socket(attack: &Attack, mut socket: TcpStream) -> Reaction {
    let (mut reader, mut writer) = socket.split();
    let write = async {
        let mut pieces = pin!(pieces(attack));
        while let Some(piece) = pieces.next().await {
            writer.write_all(&piece).await?;
        }
        if attack.ending == Ending::Finish {
            writer.shutdown().await?;
        }
        io::Result::Ok(())
    };
    if let Ending::Leave(stay) = attack.ending {
        let reaction = write.await.map_or(Reaction::Closed, |()| Reaction::Left);
        sleep(stay).await;
        return reaction;
    }
    let read = async {
        let mut status_line = [0; "HTTP/1.1 200".len()];
        if reader.read_exact(&mut status_line).await.is_ok()
            && let Some(status) = status_line.strip_prefix(b"HTTP/1.1 ")
            && let Ok(status) = String::from_utf8_lossy(status).parse()
        {
            return Reaction::Http(status);
        }
        // HTTP/2 greets a silent peer; only the end of the connection counts.
        _ = tokio::io::copy(&mut reader, &mut tokio::io::sink()).await;
        Reaction::Closed
    };
    // A refusal may break the writing; the reader then says what it was.
    let write = async {
        _ = write.await;
        pending().await
    };
    tokio::select! {
        reaction = read => reaction,
        reaction = write => reaction,
    }
}

async fn in_grpc_call(attack: &Attack, socket: TcpStream) -> Reaction {
    let all_sent = CancellationToken::new();
    let over = CancellationToken::new();
    // Hyper drives a body in a task of its own, which would otherwise outlive the attack.
    let _end_the_body = over.drop_guard_ref();
    let sent = all_sent.clone();
    let ending = attack.ending;
    let after_the_pieces = stream::once(async move {
        sent.cancel();
        if ending == Ending::Stall {
            pending::<()>().await;
        }
        Bytes::new()
    });
    let body = pieces(attack).chain(after_the_pieces).take_until(over.clone().cancelled_owned());
    let request = hyper::Request::post("http://localhost/pointgate.v1.Validator/Validate")
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(StreamBody::new(body.map(|piece| Ok::<_, Infallible>(Frame::data(piece))).boxed()))
        .expect("the head is constant");
    let call = async {
        let (mut caller, connection) = http2::handshake(TokioExecutor::new(), TokioIo::new(socket)).await.ok()?;
        tokio::spawn(connection);
        let (head, body) = caller.send_request(request).await.ok()?.into_parts();
        let status = |fields: &HeaderMap| fields.get("grpc-status")?.to_str().ok()?.parse().ok();
        match status(&head.headers) {
            Some(code) => Some(code),
            None => status(body.collect().await.ok()?.trailers()?),
        }
    };
    let Ending::Leave(stay) = attack.ending else { return call.await.map_or(Reaction::Closed, Reaction::Grpc) };
    let leave = async {
        all_sent.cancelled().await;
        sleep(stay).await;
    };
    tokio::select! {
        _ = call => Reaction::Left,
        () = leave => Reaction::Left,
    }
}

//! Accepts connections, and closes those that are idle, old, slow to start, or left over at shutdown.

use super::{
    connections::{Connections, Entrance},
    streams::{self, Streams},
    tls::{self, Tls},
};
use crate::{
    caller::Client,
    exchange::{Gateway, Peer, SLICE_BYTES},
    grpc::STREAM_WINDOW,
};
use axum::{
    Router,
    body::Body,
    http::{HeaderValue, Version, header::CONNECTION},
    response::Response,
};
use hyper::{Request, body::Incoming, service::service_fn};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
};
use std::{
    convert::Infallible,
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    pin::pin,
    sync::Arc,
    time::Duration,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::Notify,
    time::{Instant, sleep, sleep_until, timeout},
};
use tower::ServiceExt;

const MAX_STREAMS_PER_CONNECTION: u32 = 256;
const MAX_HTTP2_HEADER_BYTES: u32 = 16 << 10;
/// The read buffer of HTTP/1, and so also its limit on headers.
const HTTP1_BUFFER_BYTES: usize = 64 << 10;
/// Several streams that wait for the engine must not stall the others on a proxy's shared connection.
const CONNECTION_WINDOW: u32 = 16 * STREAM_WINDOW;
/// How long a connection that was asked to close may stay open with nothing to do.
const CLOSING_GRACE: Duration = Duration::from_secs(1);
/// Time enough for a probe.
const OVER_LIMIT_LIFETIME: Duration = Duration::from_secs(2);
/// `accept` fails mostly for lack of file descriptors, which trying again at once would not cure.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct Listener {
    pub(super) name: &'static str,
    pub(super) gateway: Arc<Gateway>,
    pub(super) router: Router,
    pub(super) tls: Option<Arc<Tls>>,
}

impl Listener {
    /// Serves until the gateway closes and the last connection has ended. Dropping the future ends them all.
    pub(super) async fn run(self, socket: TcpListener) {
        let Gateway { settings, metrics, closing, .. } = &*self.gateway;
        let open = metrics.connections.with_label_values(&[self.name]);
        let mut connections = Connections::new(settings.max_connections);
        loop {
            tokio::select! {
                biased;
                () = closing.cancelled() => break,
                Some(()) = connections.reap() => {}
                accepted = socket.accept() => match accepted {
                    Ok((stream, address)) => self.accept(&mut connections, stream, address.ip()),
                    Err(error) => {
                        tracing::warn!(listener = self.name, %error, "cannot accept a connection");
                        sleep(ACCEPT_BACKOFF).await;
                    }
                },
            }
            open.set(connections.len() as i64);
        }
        drop(socket);
        while connections.reap().await.is_some() {}
    }

    fn accept(&self, connections: &mut Connections, stream: TcpStream, address: IpAddr) {
        let client = Client::address(address);
        let entrance = connections.add(client.clone(), |entrance, monitor| {
            let is_over_limit = entrance == Entrance::OverLimit;
            let peer = Peer { connection: self.gateway.next_id(), address, client, is_over_limit, monitor };
            let lifetime = if is_over_limit { OVER_LIMIT_LIFETIME } else { Duration::MAX };
            let listener = self.clone();
            async move { timeout(lifetime, listener.secure_and_serve(stream, peer)).await.unwrap_or(()) }
        });
        if entrance != Entrance::Free {
            self.gateway.metrics.shed.with_label_values(&["connections"]).inc();
        }
    }

    async fn secure_and_serve(self, stream: TcpStream, peer: Peer) {
        if stream.set_nodelay(true).is_err() {
            return;
        }
        let Some(tls) = &self.tls else { return self.serve(stream, peer.into()).await };
        match timeout(self.gateway.settings.stall_timeout, tls.accept(stream)).await {
            Ok(Ok((stream, distrusted))) => {
                let client = tls::client(stream.get_ref().1).unwrap_or(peer.client);
                tokio::select! {
                    biased;
                    () = distrusted => {}
                    () = self.serve(stream, Peer { client, ..peer }.into()) => {}
                }
            }
            Ok(Err(error)) => tracing::debug!(listener = self.name, %error, "TLS handshake failed"),
            Err(_) => tracing::debug!(listener = self.name, "TLS handshake timed out"),
        }
    }

    async fn serve(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, peer: Arc<Peer>) {
        let Gateway { settings, closing, .. } = &*self.gateway;
        let retirement = Instant::now() + with_jitter(settings.max_connection_age);
        let speaks_http2 = Notify::new();
        let streams = Streams::default();
        let service = service_fn(|request: Request<Incoming>| {
            if request.version() == Version::HTTP_2 {
                speaks_http2.notify_one();
            }
            self.respond(request, &peer, &streams, retirement)
        });
        let mut protocols = protocols();
        // gRPC has no use for the date, and past dates would fill HTTP/2's header table.
        protocols.http2().auto_date_header(!self.is_grpc());
        let mut connection = pin!(protocols.serve_connection(TokioIo::new(stream), service));
        // HTTP/1 cannot warn an idle peer, whose next request would be lost. It retires with an answer instead.
        let retired = async {
            sleep_until(retirement).await;
            speaks_http2.notified().await;
        };
        tokio::select! {
            _ = &mut connection => return,
            () = peer.monitor.idle(settings.stall_timeout, settings.idle_timeout) => {}
            () = retired => {}
            () = closing.cancelled() => {}
        }
        connection.as_mut().graceful_shutdown();
        tokio::select! {
            _ = connection => {}
            () = peer.monitor.finished(CLOSING_GRACE) => {}
        }
    }

    fn respond(
        &self,
        request: Request<Incoming>,
        peer: &Arc<Peer>,
        streams: &Streams,
        retirement: Instant,
    ) -> impl Future<Output = Result<Response, Infallible>> + use<> {
        let activity = peer.monitor.begin();
        let (mut head, body) = request.into_parts();
        head.extensions.insert(peer.clone());
        let stream = (head.version == Version::HTTP_2).then(|| streams.open(&head, &self.gateway)).transpose();
        let router = self.router.clone();
        let is_grpc = self.is_grpc();
        async move {
            let _activity = activity;
            let stream = match stream {
                Ok(stream) => stream,
                Err(error) => return Ok(streams::refusal(error, is_grpc)),
            };
            let is_over_limit = head.extensions.get::<Arc<Peer>>().is_some_and(|peer| peer.is_over_limit);
            let Ok(mut response) = router.oneshot(Request::from_parts(head, Body::new(body))).await;
            if let Some(stream) = stream {
                return Ok(response.map(|body| stream.carry(body)));
            }
            if is_over_limit || Instant::now() >= retirement {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok(response)
        }
    }

    fn is_grpc(&self) -> bool {
        self.name == "grpc"
    }
}

/// Up to a tenth less, so that connections that began together do not all end together.
fn with_jitter(age: Duration) -> Duration {
    age - age / 10 * (RandomState::new().hash_one(0) % 1000) as u32 / 1000
}

fn protocols() -> Builder<TokioExecutor> {
    let mut builder = Builder::new(TokioExecutor::new());
    // The activity monitor times headers, on both protocols.
    builder.http1().header_read_timeout(None).max_buf_size(HTTP1_BUFFER_BYTES);
    builder
        .http2()
        .timer(TokioTimer::new())
        .max_concurrent_streams(MAX_STREAMS_PER_CONNECTION)
        .max_pending_accept_reset_streams(MAX_STREAMS_PER_CONNECTION as usize)
        .max_header_list_size(MAX_HTTP2_HEADER_BYTES)
        .max_send_buf_size(2 * SLICE_BYTES)
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(CONNECTION_WINDOW);
    builder
}

//! Accepts connections, and closes those that are idle, slow to start, or left over at shutdown.

use crate::{
    exchange::{ActivityMonitor, Gateway, SLICE_BYTES},
    grpc::STREAM_WINDOW,
};
use axum::Router;
use hyper::{Request, body::Incoming, service::service_fn};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
};
use std::{pin::pin, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;

const MAX_STREAMS_PER_CONNECTION: u32 = 256;
const MAX_HTTP2_HEADER_BYTES: u32 = 16 << 10;
/// The read buffer of HTTP/1, and so also its limit on headers.
const HTTP1_BUFFER_BYTES: usize = 64 << 10;
/// Several streams that wait for the engine must not stall the others on a proxy's shared connection.
const CONNECTION_WINDOW: u32 = 16 * STREAM_WINDOW;
/// How long a connection that was asked to close may stay open with nothing to do.
const CLOSING_GRACE: Duration = Duration::from_secs(1);
/// `accept` fails mostly for lack of file descriptors, which trying again at once would not cure.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct Listener {
    pub(super) name: &'static str,
    pub(super) gateway: Arc<Gateway>,
    pub(super) router: Router,
    pub(super) tls: Option<TlsAcceptor>,
}

impl Listener {
    /// Serves until the gateway closes and the last connection has ended. Dropping the future ends them all.
    pub(super) async fn run(self, socket: TcpListener) {
        let Gateway { settings, metrics, closing, .. } = &*self.gateway;
        let open = metrics.connections.with_label_values(&[self.name]);
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                () = closing.cancelled() => break,
                Some(_) = connections.join_next() => {}
                accepted = socket.accept() => match accepted {
                    Ok((stream, _)) if connections.len() < settings.max_connections => {
                        connections.spawn(self.clone().secure_and_serve(stream));
                    }
                    Ok(_) => metrics.shed.with_label_values(&["connections"]).inc(),
                    Err(error) => {
                        tracing::warn!(listener = self.name, %error, "cannot accept a connection");
                        sleep(ACCEPT_BACKOFF).await;
                    }
                },
            }
            open.set(connections.len() as i64);
        }
        drop(socket);
        while connections.join_next().await.is_some() {}
    }

    async fn secure_and_serve(self, stream: TcpStream) {
        if stream.set_nodelay(true).is_err() {
            return;
        }
        let Some(tls) = &self.tls else { return self.serve(stream).await };
        match timeout(self.gateway.settings.stall_timeout, tls.accept(stream)).await {
            Ok(Ok(stream)) => self.serve(stream).await,
            Ok(Err(error)) => tracing::debug!(listener = self.name, %error, "TLS handshake failed"),
            Err(_) => tracing::debug!(listener = self.name, "TLS handshake timed out"),
        }
    }

    async fn serve(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let Gateway { settings, closing, .. } = &*self.gateway;
        let monitor = ActivityMonitor::new();
        let service = service_fn(|mut request: Request<Incoming>| {
            let activity = monitor.begin();
            request.extensions_mut().insert(monitor.clone());
            let response = self.router.clone().oneshot(request);
            async move {
                let _activity = activity;
                response.await
            }
        });
        let mut protocols = protocols();
        // gRPC has no use for the date, and past dates would fill HTTP/2's header table.
        protocols.http2().auto_date_header(self.name != "grpc");
        let mut connection = pin!(protocols.serve_connection(TokioIo::new(stream), service));
        tokio::select! {
            _ = &mut connection => return,
            () = monitor.idle(settings.stall_timeout, settings.idle_timeout) => {}
            () = closing.cancelled() => {}
        }
        connection.as_mut().graceful_shutdown();
        tokio::select! {
            _ = connection => {}
            () = monitor.idle(CLOSING_GRACE, CLOSING_GRACE) => {}
        }
    }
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

//! A running server: its listeners, its readiness, and its shutdown.

mod connections;
mod listener;
mod streams;
mod tls;

pub use connections::MAX_OVER_LIMIT;

use crate::{
    exchange::Gateway,
    grpc,
    operations::{VALIDATOR_SERVICE, VERIFIER_SERVICE},
    reload::all_of,
    rest,
    settings::Settings,
};
use anyhow::Context;
use axum::Router;
use listener::Listener;
use std::{
    net::SocketAddr,
    sync::{Arc, atomic::AtomicU64},
};
use tls::Tls;
use tokio::{
    net::{TcpListener, TcpSocket},
    task::{JoinSet, spawn_blocking},
    time::{sleep, timeout},
};
use tonic_health::{ServingStatus, server::HealthReporter};

/// Connections that the kernel holds for us; a burst beyond it waits a second for a retransmission.
const LISTEN_BACKLOG: u32 = 4096;

/// A server that answers REST and gRPC requests. Dropping it ends every connection at once.
///
/// ```no_run
/// use clap::Parser;
/// use pointgate_service::{Server, Settings};
///
/// # async fn serve() -> anyhow::Result<()> {
/// let settings = Settings::try_parse_from(["serve", "--http-addr=127.0.0.1:0", "--grpc-addr=127.0.0.1:0"])?;
/// let server = Server::start(settings).await?;
/// println!("http://{}/v1/curves", server.http_addr());
/// server.shut_down().await;
/// # Ok(())
/// # }
/// ```
pub struct Server {
    gateway: Arc<Gateway>,
    health: HealthReporter,
    tls: Option<Arc<Tls>>,
    listeners: JoinSet<()>,
    http_addr: SocketAddr,
    grpc_addr: SocketAddr,
    admin_addr: Option<SocketAddr>,
}

impl Server {
    /// Starts serving, on the current tokio runtime. Fails on a setting, file or address that cannot be used.
    pub async fn start(settings: Settings) -> anyhow::Result<Self> {
        let tls = Tls::new(&settings)?;
        let gateway = Gateway::new(settings)?;
        let health = HealthReporter::new();
        report_readiness(&gateway, &health, true).await;

        let mut listeners = JoinSet::new();
        let mut listen = |name, address, router, tls| {
            let socket = bind(address).with_context(|| format!("cannot listen on {address} (--{name}-addr)"))?;
            let address = socket.local_addr()?;
            listeners.spawn(Listener { name, gateway: gateway.clone(), router, tls }.run(socket));
            anyhow::Ok(address)
        };
        let settings = &gateway.settings;
        let grpc_addr = listen("grpc", settings.grpc_addr, grpc::router(&gateway, health.clone())?, tls.clone())?;
        let http_addr = listen("http", settings.http_addr, rest::router(&gateway)?, tls.clone())?;
        let admin = settings.admin_addr.map(|address| listen("admin", address, rest::admin_router(&gateway), None));
        Ok(Self { admin_addr: admin.transpose()?, gateway, health, tls, listeners, http_addr, grpc_addr })
    }

    /// Where REST listens.
    pub fn http_addr(&self) -> SocketAddr {
        self.http_addr
    }

    /// Where gRPC listens.
    pub fn grpc_addr(&self) -> SocketAddr {
        self.grpc_addr
    }

    /// Where the admin listener listens, if there is one.
    pub fn admin_addr(&self) -> Option<SocketAddr> {
        self.admin_addr
    }

    /// Reads the files of tokens, certificates and keys again. It may begin while an earlier one still prepares keys.
    ///
    /// # Errors
    /// If any of them cannot be used. All the others are reloaded nonetheless.
    pub fn reload(&self) -> impl Future<Output = anyhow::Result<()>> + use<> {
        let gateway = self.gateway.clone();
        let tls = self.tls.clone();
        let reload = move || {
            let tokens = gateway.reload_tokens();
            let certificates = tls.map_or(Ok(()), |tls| tls.reload());
            let keys = gateway.engine.context.keys.named.reload();
            let result = all_of([tokens, certificates, keys]);
            gateway.metrics.reload_failed.set(result.is_err().into());
            result
        };
        async { spawn_blocking(reload).await? }
    }

    /// Reports the log's lost lines among the metrics.
    pub fn count_dropped_log_lines(&self, counter: Arc<AtomicU64>) {
        self.gateway.metrics.count_dropped_log_lines(counter);
    }

    /// Reports not ready, and keeps serving for the drain delay, so that proxies can move away first.
    pub async fn withdraw(&self) {
        report_readiness(&self.gateway, &self.health, false).await;
        sleep(self.gateway.settings.drain_delay).await;
    }

    /// Stops taking work, and gives the requests in flight the drain timeout to finish.
    pub async fn shut_down(mut self) {
        report_readiness(&self.gateway, &self.health, false).await;
        self.gateway.closing.cancel();
        let all_ended = async { while self.listeners.join_next().await.is_some() {} };
        if timeout(self.gateway.settings.drain_timeout, all_ended).await.is_err() {
            tracing::warn!("the drain timeout passed; dropping the requests still in flight");
        }
    }
}

/// The REST and the gRPC routes with no listener before them, for the fuzz targets. Not a stable interface.
#[doc(hidden)]
pub fn routes(settings: Settings) -> anyhow::Result<(Router, Router)> {
    let gateway = Gateway::new(settings)?;
    Ok((rest::router(&gateway)?, grpc::router(&gateway, HealthReporter::new())?))
}

async fn report_readiness(gateway: &Gateway, health: &HealthReporter, is_ready: bool) {
    gateway.metrics.ready.set(is_ready.into());
    let status = if is_ready { ServingStatus::Serving } else { ServingStatus::NotServing };
    for service in ["", VALIDATOR_SERVICE, VERIFIER_SERVICE] {
        health.set_service_status(service, status).await;
    }
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(LISTEN_BACKLOG)
}

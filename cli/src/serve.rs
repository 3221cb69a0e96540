//! `pointgate serve`: the process around a server. Its environment, its async threads, and signals.

use super::{
    environment::refuse_unknown_variables,
    log::{Log, LogSettings},
};
use anyhow::Result;
use clap::{Args, Command};
use pointgate_service::{MAX_OVER_LIMIT, Server, Settings};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::process::ExitCode;
use tokio::signal::unix::{Signal, SignalKind, signal};

/// The async threads only move bytes, so a few of them keep many compute threads busy.
const COMPUTE_THREADS_PER_ASYNC_THREAD: usize = 4;
/// For the listeners themselves, the runtime, and files that are being read.
const SPARE_DESCRIPTORS: u64 = 64;

#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    log: LogSettings,
}

impl Serve {
    pub(super) fn run(mut self) -> Result<ExitCode> {
        refuse_unknown_variables(&Self::augment_args(Command::new("serve")))?;
        let log = self.log.start()?;
        fit_descriptor_limit(&mut self.settings);
        // The tiers have their own threads. Cost estimates on the async threads consult this pool for its size.
        rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(self.settings.threads().div_ceil(COMPUTE_THREADS_PER_ASYNC_THREAD))
            .thread_name("async")
            .enable_all()
            .build()?;
        let result = runtime.block_on(serve(self.settings, &log));
        // A reload may still be preparing keys.
        runtime.shutdown_background();
        result.map(|()| ExitCode::SUCCESS)
    }
}

/// Raises the soft limit on open files to what the connections need, or else allows fewer of them.
fn fit_descriptor_limit(settings: &mut Settings) {
    let listeners = 2 + u64::from(settings.admin_addr.is_some());
    let needed = listeners * (settings.max_connections + MAX_OVER_LIMIT) as u64 + SPARE_DESCRIPTORS;
    let Rlimit { current: Some(soft), maximum } = getrlimit(Resource::Nofile) else { return };
    let wanted = needed.min(maximum.unwrap_or(needed)).max(soft);
    let limit = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).map_or(soft, |()| wanted);
    if limit < needed {
        let each = limit.saturating_sub(SPARE_DESCRIPTORS) / listeners;
        let max_connections = (each as usize).saturating_sub(MAX_OVER_LIMIT).max(each as usize / 2).max(1);
        settings.max_connections = settings.max_connections.min(max_connections);
        tracing::warn!(limit, needed, max_connections, "too few open files are allowed; lowering --max-connections");
    }
}

async fn serve(settings: Settings, log: &Log) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let backend = settings.backend.resolve()?;
    let threads = settings.threads();
    let tls = settings.tls_cert.is_some();
    let server = Server::start(settings).await?;
    server.count_dropped_log_lines(log.dropped_lines.clone());
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        http = %server.http_addr(),
        grpc = %server.grpc_addr(),
        admin = server.admin_addr().map(tracing::field::display),
        tls,
        backend = backend.name(),
        threads,
        "listening"
    );

    // Ctrl-C comes from a person, who has no proxy to warn, and who may press it again to stop at once.
    let is_behind_a_proxy = tokio::select! {
        _ = terminate.recv() => true,
        _ = interrupt.recv() => false,
        () = reload_on(&mut hangup, &server) => false,
    };
    tracing::info!("draining");
    let drain = async {
        if is_behind_a_proxy {
            server.withdraw().await;
        }
        server.shut_down().await;
    };
    tokio::select! {
        () = drain => {}
        _ = interrupt.recv() => {}
    }
    tracing::info!("stopped");
    Ok(())
}

async fn reload_on(signal: &mut Signal, server: &Server) {
    while signal.recv().await.is_some() {
        // A large key takes long to prepare, and the next signal may revoke something.
        let reload = server.reload();
        tokio::spawn(async {
            match reload.await {
                Ok(()) => tracing::info!("reloaded"),
                Err(error) => tracing::error!(error = format!("{error:#}"), "cannot reload everything"),
            }
        });
    }
}

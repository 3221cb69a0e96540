//! `pointgate serve`: the process around a server. Logging, the async threads, and signals.

use crate::{Server, Settings};
use anyhow::Result;
use clap::{Args, ValueEnum};
use std::{io, panic, process::ExitCode};
use tokio::signal::unix::{SignalKind, signal};
use tracing::{Level, level_filters::LevelFilter};
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

/// The async threads only move bytes, so a few of them keep many compute threads busy.
const COMPUTE_THREADS_PER_ASYNC_THREAD: usize = 4;

#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    settings: Settings,

    /// off, error, warn, info, or debug for a line on every request
    #[arg(long, env = "POINTGATE_LOG_LEVEL", value_name = "LEVEL", default_value = "info", help_heading = "Logs")]
    log_level: LevelFilter,

    /// The form of the lines on standard error
    #[arg(long, env = "POINTGATE_LOG_FORMAT", value_name = "FORMAT", default_value = "json", help_heading = "Logs")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Json,
    Text,
}

impl Serve {
    pub(super) fn run(self) -> Result<ExitCode> {
        self.start_logging()?;
        // The lanes have their own pools. Cost estimates on the async threads consult this one for its size.
        rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(self.settings.threads().div_ceil(COMPUTE_THREADS_PER_ASYNC_THREAD))
            .thread_name("async")
            .enable_all()
            .build()?;
        runtime.block_on(serve(self.settings))?;
        Ok(ExitCode::SUCCESS)
    }

    fn start_logging(&self) -> Result<()> {
        let lines = fmt::layer().with_writer(io::stderr).with_target(false).log_internal_errors(false);
        let lines = match self.log_format {
            LogFormat::Json => lines.json().flatten_event(true).boxed(),
            LogFormat::Text => lines.boxed(),
        };
        // Below warnings, the HTTP libraries log what peers send.
        let filter = Targets::new()
            .with_target("pointgate", self.log_level)
            .with_default(self.log_level.min(Level::WARN.into()));
        tracing_subscriber::registry().with(lines).with(filter).try_init()?;
        panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "panic")));
        Ok(())
    }
}

async fn serve(settings: Settings) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (backend, threads, tls) = (settings.backend.resolve()?, settings.threads(), settings.tls_cert.is_some());
    let server = Server::start(settings).await?;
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

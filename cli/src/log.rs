//! The server's log. A thread of its own writes it, so that no request waits for whoever reads standard error.

use anyhow::Result;
use clap::{Args, ValueEnum};
use std::{io, panic, sync::mpsc, thread, time::Duration};
use tracing::{Level, level_filters::LevelFilter};
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

/// Further lines are dropped, and counted.
const MAX_WAITING_LINES: usize = 4096;
const FLUSH_TIME: Duration = Duration::from_secs(1);

#[derive(Args)]
pub(super) struct LogSettings {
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

/// Dropping it writes the lines that still wait.
pub(super) struct Log {
    pub(super) dropped_lines: ErrorCounter,
    writer: Option<WorkerGuard>,
}

impl LogSettings {
    pub(super) fn start(&self) -> Result<Log> {
        let builder = NonBlockingBuilder::default().lossy(true).buffered_lines_limit(MAX_WAITING_LINES);
        let (queue, writer) = builder.thread_name("log").finish(io::stderr());
        let dropped_lines = queue.error_counter();
        let lines = fmt::layer().with_writer(queue).with_target(false).log_internal_errors(false);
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
        Ok(Log { dropped_lines, writer: Some(writer) })
    }
}

/// A guard that cannot flush prints a complaint, which may block on the same unread pipe. So it gets a thread.
impl Drop for Log {
    fn drop(&mut self) {
        let writer = self.writer.take();
        let (flushed, has_flushed) = mpsc::channel();
        thread::spawn(move || {
            drop(writer);
            flushed.send(())
        });
        let _ = has_flushed.recv_timeout(FLUSH_TIME);
    }
}

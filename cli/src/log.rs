//! The server's log. A thread of its own writes it, so that no request waits for whoever reads standard error.

use anyhow::Result;
use clap::{Args, ValueEnum};
use std::{
    io::{self, Write},
    panic,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};
use tracing::{Level, level_filters::LevelFilter};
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
    pub(super) dropped_lines: Arc<AtomicU64>,
    lines: SyncSender<Option<Vec<u8>>>,
    /// Disconnects when the writing thread ends.
    writer: Receiver<()>,
}

/// Takes one whole line with each write, and never waits.
struct Queue {
    dropped_lines: Arc<AtomicU64>,
    /// `None` ends the writing thread.
    lines: SyncSender<Option<Vec<u8>>>,
}

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.lines.try_send(Some(line.into())).is_err() {
            self.dropped_lines.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl LogSettings {
    pub(super) fn start(&self) -> Result<Log> {
        let (lines, waiting) = mpsc::sync_channel::<Option<Vec<u8>>>(MAX_WAITING_LINES);
        let (running, writer) = mpsc::channel();
        thread::Builder::new().name("log".into()).spawn(move || {
            let _running = running;
            while let Ok(Some(line)) = waiting.recv() {
                _ = io::stderr().write_all(&line);
            }
        })?;
        let dropped_lines = Arc::new(AtomicU64::new(0));
        let queue = Arc::new(Queue { dropped_lines: dropped_lines.clone(), lines: lines.clone() });
        let layer = fmt::layer().with_writer(queue).with_target(false).log_internal_errors(false);
        let layer = match self.log_format {
            LogFormat::Json => layer.json().flatten_event(true).boxed(),
            LogFormat::Text => layer.boxed(),
        };
        // Below errors, the HTTP libraries log what peers send, and as often as peers like.
        let filter = Targets::new()
            .with_target("pointgate", self.log_level)
            .with_default(self.log_level.min(Level::ERROR.into()));
        tracing_subscriber::registry().with(layer).with(filter).try_init()?;
        panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "panic")));
        Ok(Log { dropped_lines, lines, writer })
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // If nobody reads standard error, the queue stays full and this send never returns.
        let lines = self.lines.clone();
        thread::spawn(move || lines.send(None));
        _ = self.writer.recv_timeout(FLUSH_TIME);
    }
}

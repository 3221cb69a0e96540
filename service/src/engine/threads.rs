//! The threads of one tier. Paused work keeps its thread, so their number varies; the tier limits how many run.

use rustix::time::{ClockId, clock_gettime};
use std::{io, time::Duration};
use tokio::runtime::{Builder, Runtime};

pub(super) const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(super) enum Priority {
    Normal,
    /// Ten steps of niceness leave a thread a tenth of a contested core, so its work slows down but never stops.
    /// Only Linux has a niceness for each thread; elsewhere this is the same as `Normal`.
    Low,
}

/// A runtime that serves only as a pool of blocking threads.
pub(super) struct Threads(Option<Runtime>);

impl Threads {
    pub(super) fn new(name: &str, most: usize, priority: Priority) -> io::Result<Self> {
        let mut builder = Builder::new_current_thread();
        builder.thread_name(name).max_blocking_threads(most).thread_stack_size(STACK_BYTES);
        #[cfg(target_os = "linux")]
        if let Priority::Low = priority {
            // Not a relative step: these threads start one another, and inherit their niceness.
            let niceness = rustix::process::getpriority_process(None)? + 10;
            builder.on_thread_start(move || {
                if let Err(error) = rustix::process::setpriority_process(None, niceness) {
                    tracing::warn!(%error, "cannot lower the priority of large jobs; they will delay small ones more");
                }
            });
        }
        #[cfg(not(target_os = "linux"))]
        let _ = priority;
        Ok(Self(Some(builder.build()?)))
    }

    pub(super) fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        if let Some(runtime) = &self.0 {
            runtime.spawn_blocking(work);
        }
    }
}

/// The last owner may be an async task or one of these very threads, and neither may wait for them to end.
impl Drop for Threads {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// The CPU time of the current thread. Unlike the time of day, it does not blame work for a crowded machine.
pub(super) fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

//! The progress bar on standard error. It draws only on a terminal, and leaves nothing behind.

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use pointgate_files::Progress;
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

const WITH_LENGTH: &str = "{wide_bar} {percent:>3}%  {bytes_per_sec}  {eta} left  {msg}";
const WITHOUT_LENGTH: &str = "{spinner} {bytes}  {bytes_per_sec}  {msg}";
/// About the most that can be read and still await a verdict. Anything before it held no points, or is done.
const MAX_LEAD_BYTES: u64 = 256 << 20;

/// Reading runs some batches ahead of the verdicts, so the bar shows the share of the bytes read that is judged.
pub(super) struct Bar {
    bar: ProgressBar,
    read: AtomicU64,
    queued: AtomicU64,
    judged: AtomicU64,
}

impl Bar {
    pub fn new(wanted: bool) -> Self {
        let target = if wanted { ProgressDrawTarget::stderr_with_hz(5) } else { ProgressDrawTarget::hidden() };
        Self { bar: ProgressBar::with_draw_target(None, target), read: 0.into(), queued: 0.into(), judged: 0.into() }
    }

    fn advance_to(&self, position: u64) {
        if position > self.bar.position() {
            self.bar.set_position(position);
        }
    }
}

impl Progress for Bar {
    fn started(&self, length: Option<u64>) {
        let template = if length.is_some() { WITH_LENGTH } else { WITHOUT_LENGTH };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the templates are constants"));
        length.inspect(|&length| self.bar.set_length(length));
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn read(&self, bytes: u64) {
        self.advance_to((self.read.fetch_add(bytes, Relaxed) + bytes).saturating_sub(MAX_LEAD_BYTES));
    }

    fn queued(&self, points: u64) {
        self.queued.fetch_add(points, Relaxed);
    }

    fn judged(&self, points: u64) {
        let points = self.judged.fetch_add(points, Relaxed) + points;
        let share = points as f64 / self.queued.load(Relaxed).max(points) as f64;
        self.advance_to((share * self.read.load(Relaxed) as f64) as u64);
        let rate = points as f64 / self.bar.elapsed().as_secs_f64();
        self.bar.set_message(format!("{} points, {}/s", HumanCount(points), HumanCount(rate as u64)));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

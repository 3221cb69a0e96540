//! The progress bar on standard error. It draws only on a terminal, and leaves nothing behind.

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use pointgate_files::Progress;
use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

const WITH_LENGTH: &str = "{wide_bar} {percent:>3}%  {bytes_per_sec}  {eta} left  {msg}";
const WITHOUT_LENGTH: &str = "{spinner} {bytes}  {bytes_per_sec}  {msg}";

pub(super) struct Bar {
    bar: ProgressBar,
    points: AtomicU64,
}

impl Bar {
    pub fn new(wanted: bool) -> Self {
        let target = if wanted { ProgressDrawTarget::stderr_with_hz(5) } else { ProgressDrawTarget::hidden() };
        Self { bar: ProgressBar::with_draw_target(None, target), points: AtomicU64::new(0) }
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
        self.bar.inc(bytes);
    }

    fn judged(&self, points: u64) {
        let points = self.points.fetch_add(points, Ordering::Relaxed) + points;
        let rate = points as f64 / self.bar.elapsed().as_secs_f64();
        self.bar.set_message(format!("{} points, {}/s", HumanCount(points), HumanCount(rate as u64)));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

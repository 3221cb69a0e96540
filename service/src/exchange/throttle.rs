//! Bounds the log lines that callers can cause by failing.

use std::{
    collections::HashMap,
    mem,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const LINES_PER_PERIOD: u32 = 10;
const PERIOD: Duration = Duration::from_secs(1);

/// An allowance of lines for each outcome, so that a flood of one hides no other.
#[derive(Default)]
pub(super) struct Throttle(Mutex<HashMap<&'static str, Period>>);

struct Period {
    start: Instant,
    lines: u32,
    unlogged: u64,
}

impl Throttle {
    /// If this request is to be logged, gives the number with its outcome that were not, since the last that was.
    pub(super) fn pass(&self, outcome: &'static str, now: Instant) -> Option<u64> {
        let mut periods = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let period = periods.entry(outcome).or_insert(Period { start: now, lines: 0, unlogged: 0 });
        if now.duration_since(period.start) >= PERIOD {
            (period.start, period.lines) = (now, 0);
        }
        if period.lines == LINES_PER_PERIOD {
            period.unlogged += 1;
            return None;
        }
        period.lines += 1;
        Some(mem::take(&mut period.unlogged))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_counted_and_hides_no_other_outcome() {
        let throttle = Throttle::default();
        let start = Instant::now();
        assert_eq!((0..1000).filter_map(|_| throttle.pass("unauthenticated", start)).count(), 10);
        assert_eq!(throttle.pass("internal", start), Some(0));
        assert_eq!([(); 2].map(|()| throttle.pass("unauthenticated", start + PERIOD)), [Some(990), Some(0)]);
    }
}

//! Tells the operator which clients send invalid items, in a bounded number of log lines and labels.

use crate::{caller::Client, engine::Rejections};
use prometheus::IntCounterVec;
use std::{
    collections::HashMap,
    mem,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const MAX_CLIENTS: usize = 100;
/// The label of all further clients, who also share one allowance of log lines.
const OTHERS: &str = "other";
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// A client who has been quiet for this long gives up its label when another needs one.
const LABEL_LIFETIME: Duration = Duration::from_secs(600);

pub(super) struct Offenders {
    counters: IntCounterVec,
    by_label: Mutex<HashMap<String, Record>>,
}

#[derive(Default)]
struct Record {
    last_line: Option<Instant>,
    unlogged_requests: u64,
}

impl Offenders {
    pub(super) fn new(counters: IntCounterVec) -> Self {
        Self { counters, by_label: Mutex::default() }
    }

    /// Counts a request's rejections. If it is to be logged, gives the number of such requests that were not.
    pub(super) fn note(&self, client: &Client, rejections: &Rejections, now: Instant) -> Option<u64> {
        let mut by_label = self.by_label.lock().unwrap_or_else(PoisonError::into_inner);
        let is_older = |record: &Record, age| record.last_line.is_none_or(|line| now.duration_since(line) >= age);
        let is_known = by_label.contains_key(client.name());
        if !is_known && by_label.len() >= MAX_CLIENTS {
            for (label, _) in by_label.extract_if(|_, record| is_older(record, LABEL_LIFETIME)) {
                let _ = self.counters.remove_label_values(&[label]);
            }
        }
        let label = if is_known || by_label.len() < MAX_CLIENTS { client.name() } else { OTHERS };
        self.counters.with_label_values(&[label]).inc_by(rejections.values().sum());
        let record = by_label.entry(label.into()).or_default();
        if !is_older(record, LOG_INTERVAL) {
            record.unlogged_requests += 1;
            return None;
        }
        record.last_line = Some(now);
        Some(mem::take(&mut record.unlogged_requests))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use prometheus::{Opts, core::Collector};

    #[test]
    fn lines_and_labels_are_bounded() {
        let offenders = Offenders::new(IntCounterVec::new(Opts::new("test", "test"), &["client"]).unwrap());
        let start = Instant::now();
        let rejections = Rejections::from([("bad_hex", 2), ("identity", 1)]);
        let note = |number: usize, time| offenders.note(&Client::token(&number.to_string()), &rejections, start + time);
        let label_count = || offenders.counters.collect()[0].get_metric().len();

        assert_eq!((0..1000).filter_map(|number| note(number, Duration::ZERO)).count(), MAX_CLIENTS + 1);
        assert_eq!(label_count(), MAX_CLIENTS + 1);
        assert_eq!(offenders.counters.with_label_values(&[OTHERS]).get(), 3 * 900);
        assert_eq!([note(0, LOG_INTERVAL / 2), note(0, LOG_INTERVAL)], [None, Some(1)]);
        assert_eq!(note(1000, LABEL_LIFETIME), Some(0));
        assert_eq!(label_count(), 2);
    }
}

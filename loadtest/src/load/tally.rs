//! The running totals of a load.

use super::report::{Counts, Percentile, Report};
use crate::{client::Outcome, verdict::Verdict};
use hdrhistogram::Histogram;
use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

const PERCENTILES: [f64; 12] = [0.0, 25.0, 50.0, 75.0, 90.0, 95.0, 98.0, 99.0, 99.5, 99.9, 99.99, 100.0];
/// Error texts come from the server, so their number and length are capped.
const MAX_DISTINCT_ERRORS: usize = 20;
const MAX_ERROR_CHARACTERS: usize = 200;

pub struct Tally {
    start: Instant,
    timeline: Vec<Counts>,
    items: u64,
    forgeries_named: u64,
    microseconds: Histogram<u64>,
    errors: BTreeMap<String, u64>,
}

impl Tally {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            timeline: Vec::new(),
            items: 0,
            forgeries_named: 0,
            microseconds: Histogram::new(3).expect("three digits are within range"),
            errors: BTreeMap::new(),
        }
    }

    pub fn record(&mut self, outcome: Outcome, expected: &Verdict, latency: Duration) {
        match outcome {
            Outcome::Correct => {
                self.this_second().correct += 1;
                self.items += expected.count;
                self.forgeries_named += expected.invalid.len() as u64;
                self.microseconds += latency.as_micros() as u64;
            }
            Outcome::Shed => self.this_second().shed += 1,
            Outcome::Failed(cause) => self.record_failure(&cause),
            Outcome::Wrong(difference) => {
                self.this_second().wrong += 1;
                self.note(&format!("wrong verdict: {difference}"));
            }
        }
    }

    pub fn record_failure(&mut self, cause: &str) {
        self.this_second().failed += 1;
        self.note(cause);
    }

    fn this_second(&mut self) -> &mut Counts {
        let second = self.start.elapsed().as_secs() as usize;
        self.timeline.resize(second + 1, Counts::default());
        &mut self.timeline[second]
    }

    fn note(&mut self, error: &str) {
        let mut error: String = error.chars().take(MAX_ERROR_CHARACTERS).collect();
        if self.errors.len() >= MAX_DISTINCT_ERRORS && !self.errors.contains_key(&error) {
            error = "other errors".into();
        }
        *self.errors.entry(error).or_default() += 1;
    }

    pub fn counts(&self) -> Counts {
        self.timeline.iter().sum()
    }

    pub fn report(&self) -> Report {
        let seconds = self.start.elapsed().as_secs_f64();
        let requests = self.counts();
        let percentile = |percent| Percentile {
            percent,
            milliseconds: self.microseconds.value_at_percentile(percent) as f64 / 1000.0,
        };
        Report {
            seconds,
            requests,
            items: self.items,
            forgeries_named: self.forgeries_named,
            correct_per_second: requests.correct as f64 / seconds,
            items_per_second: self.items as f64 / seconds,
            latency: if requests.correct == 0 { Vec::new() } else { PERCENTILES.map(percentile).to_vec() },
            errors: self.errors.clone(),
            timeline: self.timeline.clone(),
        }
    }
}

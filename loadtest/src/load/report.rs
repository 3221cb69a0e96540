//! The result of a load, as text and as JSON.

use anyhow::ensure;
use serde::Serialize;
use std::{collections::BTreeMap, fmt, iter::Sum};

#[derive(Serialize)]
pub struct Report {
    /// From the first request to the last answer.
    pub seconds: f64,
    pub requests: Counts,
    /// The points and equations in correctly answered requests.
    pub items: u64,
    /// The bad ones among them.
    pub forgeries_named: u64,
    pub correct_per_second: f64,
    pub items_per_second: f64,
    /// Of correct answers only: quick refusals would flatter it.
    pub latency: Vec<Percentile>,
    pub errors: BTreeMap<String, u64>,
    /// The requests that ended in each second.
    pub timeline: Vec<Counts>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub correct: u64,
    pub shed: u64,
    pub failed: u64,
    pub wrong: u64,
}

#[derive(Clone, Copy, Serialize)]
pub struct Percentile {
    pub percent: f64,
    pub milliseconds: f64,
}

impl Report {
    /// In milliseconds; `None` if no answer was correct or that percentile is not kept.
    pub fn latency_at(&self, percent: f64) -> Option<f64> {
        self.latency.iter().find(|percentile| percentile.percent == percent).map(|percentile| percentile.milliseconds)
    }

    /// Succeeds if some requests were answered, and each was either answered correctly or shed.
    pub fn ensure_correct_or_shed(&self) -> anyhow::Result<()> {
        let Counts { correct, failed, wrong, .. } = self.requests;
        ensure!(correct > 0 && failed == 0 && wrong == 0, "{}; errors: {:?}", self.requests, self.errors);
        Ok(())
    }

    /// Succeeds if there were requests, and each was answered correctly.
    pub fn ensure_correct(&self) -> anyhow::Result<()> {
        self.ensure_correct_or_shed()?;
        ensure!(self.requests.shed == 0, "{}", self.requests);
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "requests    {} in {:.1} s", self.requests, self.seconds)?;
        writeln!(f, "items       {}, with {} forgeries named", self.items, self.forgeries_named)?;
        writeln!(f, "throughput  {:.1} requests/s, {:.0} items/s", self.correct_per_second, self.items_per_second)?;
        let shown = [("p50", 50.0), ("p90", 90.0), ("p99", 99.0), ("p99.9", 99.9), ("max", 100.0)];
        let latencies: Vec<String> = shown
            .iter()
            .filter_map(|&(name, percent)| Some(format!("{name} {:.2}", self.latency_at(percent)?)))
            .collect();
        if !latencies.is_empty() {
            writeln!(f, "latency ms  {}", latencies.join(", "))?;
        }
        // Quoted, so that a server's words cannot drive the terminal.
        self.errors.iter().try_for_each(|(error, count)| writeln!(f, "error       {count} × {error:?}"))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} correct, {} shed, {} failed, {} wrong", self.correct, self.shed, self.failed, self.wrong)
    }
}

impl<'a> Sum<&'a Self> for Counts {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            correct: sum.correct + part.correct,
            shed: sum.shed + part.shed,
            failed: sum.failed + part.failed,
            wrong: sum.wrong + part.wrong,
        })
    }
}

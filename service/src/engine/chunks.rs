//! Cuts a job into chunks, and runs them side by side. Each chunk is one library call on one thread.

use super::{
    Admitted,
    findings::{ChunkFindings, Outcome},
    job::Job,
    workers::{Ticket, UNINTERRUPTED_COST, Workers},
};
use crate::error::Result;
use futures_util::{StreamExt, TryFutureExt, stream::FuturesOrdered};
use std::{sync::Arc, time::Duration};

/// Beyond either of these, a larger batch is hardly cheaper for each item.
const EFFICIENT_CHUNK_TIME: Duration = Duration::from_secs(1);
const EFFICIENT_CHUNK_WEIGHT: usize = 1 << 17;
/// A job is cut finer than that to use idle threads, down to chunks of this time, if its cost grows by at most this.
const LEAST_CHUNK_TIME: Duration = Duration::from_millis(4);
const MAX_COST_OF_CUTTING: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    chunk_weight: usize,
    /// How many chunks are under way at once.
    width: usize,
}

impl Plan {
    /// Equal chunks, whose working memory together is about `memory` at most.
    pub(super) fn new(job: &Job, workers: &Workers, memory: usize) -> Result<Self> {
        let by_time = job.cost.div_duration_f64(EFFICIENT_CHUNK_TIME).ceil() as usize;
        let wanted = job.weight.div_ceil(EFFICIENT_CHUNK_WEIGHT).max(by_time).max(for_idle_threads(job, workers)?);
        let width = wanted.min(workers.threads as usize);
        let by_memory = job.weight.div_ceil((memory / width / job.operation().memory_per_weight().max(1)).max(1));
        let count = wanted.max(by_memory).next_multiple_of(width);
        Ok(Self { chunk_weight: job.weight.div_ceil(count).max(1), width })
    }

    pub(super) fn working_memory(self, job: &Job) -> usize {
        let weight_under_way = self.width * (self.chunk_weight + job.heaviest_item - 1);
        let operation = job.operation();
        weight_under_way.min(job.weight) * operation.memory_per_weight() + self.width * operation.memory_per_call()
    }

    /// Each item is in exactly one chunk, so the bound on its error is that of one library call.
    pub(super) async fn run(self, admitted: &Arc<Admitted>, ticket: &mut Ticket) -> Result<Outcome> {
        let job = &admitted.job;
        let mut chunks: Vec<ChunkFindings> = Vec::new();
        let mut under_way = FuturesOrdered::new();
        // Even an empty job has a chunk, which names its method and its warnings.
        let mut next_start = Some(0);
        loop {
            while let Some(start) = next_start.filter(|_| under_way.len() < self.width) {
                let (items, weight) = job.chunk(start, self.chunk_weight);
                let cost = job.cost.mul_f64(weight as f64 / job.weight.max(1) as f64);
                next_start = Some(items.end).filter(|&end| end < job.count());
                under_way.push_back(ticket.check(admitted.clone(), items, cost).map_ok(move |found| (found, cost)));
            }
            let Some((findings, cost)) = under_way.next().await.transpose()? else { break };
            ticket.redeem(cost);
            let is_settled = job.stops_early() && !findings.invalid.is_empty();
            chunks.push(findings);
            if is_settled {
                break;
            }
        }
        Ok(Outcome {
            count: job.count(),
            soundness_bits: job.options.soundness_bits,
            identify: job.options.identify,
            output_width: job.operation().output_width(),
            chunks,
            hints: Vec::new(),
        })
    }
}

fn for_idle_threads(job: &Job, workers: &Workers) -> Result<usize> {
    if job.cost <= UNINTERRUPTED_COST {
        return Ok(1);
    }
    let by_time = job.cost.div_duration_f64(LEAST_CHUNK_TIME) as usize;
    let mut count = by_time.min(job.count()).min(workers.idle_threads() as usize);
    while count > 1 {
        let each = job.operation().cost(job.weight.div_ceil(count), job.options.soundness_bits)?;
        if each * count as u32 <= job.cost.mul_f64(MAX_COST_OF_CUTTING) {
            return Ok(count);
        }
        count /= 2;
    }
    Ok(1)
}

//! Has a running service judge the batches, through `POST /v1/validate`.

use crate::client::{Client, Failure, RemoteArguments, Request};
use pointgate_files::{Batch, Error, Judge, Verdicts};
use pointgate_service::answer::Verdict;
use std::ops::Range;

pub(super) struct RemoteJudge {
    client: Client,
    concurrency: usize,
}

impl RemoteJudge {
    pub fn new(url: &str, arguments: &RemoteArguments, concurrency: usize) -> anyhow::Result<Self> {
        Ok(Self { client: Client::new(url, arguments, concurrency)?, concurrency })
    }

    fn ask(&self, batch: Batch<'_>, points: Range<usize>) -> Result<Verdicts, Failure> {
        let query = [
            ("curve", batch.curve.name()),
            ("group", batch.group.name()),
            ("encoding", batch.encoding.name()),
            ("method", batch.method.name()),
            ("soundness_bits", &batch.soundness_bits.to_string()),
            ("reject_identity", "true"),
        ];
        let answer = self.client.post(Request {
            route: "validate",
            query: &query,
            content_type: "application/octet-stream",
            body: &batch.bytes[points.start * batch.width..points.end * batch.width],
            item_count: points.len(),
            result_bytes: 0,
        })?;
        let verdicts = serde_json::from_slice(&answer).ok().and_then(|answer| verdicts(answer, points.len(), batch));
        verdicts.ok_or_else(|| Failure::Lasting("its answer is not a verdict on the points sent".into()))
    }
}

impl Judge for RemoteJudge {
    fn concurrency(&self) -> usize {
        self.concurrency
    }

    fn judge(&self, batch: Batch<'_>) -> Result<Verdicts, Error> {
        let mut method = None;
        let mut refused = Vec::new();
        let ask = |points: Range<usize>| {
            let part = self.ask(batch, points.clone())?;
            method.get_or_insert(part.method);
            refused.extend(part.refused.into_iter().map(|(index, reason)| (points.start + index, reason)));
            Ok(())
        };
        self.client.in_parts(batch.bytes.len() / batch.width, ask).map_err(Error::Judge)?;
        Ok(Verdicts::new(method.unwrap_or(batch.method), refused))
    }
}

/// `None` unless the answer is complete, consistent, about `count` points and as sound as was asked.
fn verdicts(answer: Verdict, count: usize, batch: Batch<'_>) -> Option<Verdicts> {
    let invalid = answer.invalid?;
    let consistent = answer.count == count as u64
        && answer.invalid_count == Some(invalid.len() as u64)
        && answer.valid == invalid.is_empty()
        && answer.soundness_bits >= batch.soundness_bits;
    let refused = invalid.iter().map(|entry| {
        Some((usize::try_from(entry.index).ok().filter(|&index| index < count)?, entry.reason.parse().ok()?))
    });
    consistent.then_some(Verdicts::new(answer.method.parse().ok()?, refused.collect::<Option<_>>()?))
}

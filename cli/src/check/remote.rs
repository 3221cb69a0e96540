//! Has a running service judge the batches, through `POST /v1/validate`.

use crate::client::{Client, Failure, RemoteArguments, Request};
use pointgate_files::{CheckOptions, Error, Judge, PointKind, Refusals};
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

    fn ask(&self, kind: PointKind, packed: &[u8], options: &CheckOptions) -> Result<Refusals, Failure> {
        let count = packed.len() / kind.width;
        let query = [
            ("curve", kind.curve.name()),
            ("group", kind.group.name()),
            ("encoding", kind.encoding.name()),
            ("method", options.method.name()),
            ("soundness_bits", &options.soundness_bits.to_string()),
            ("reject_identity", "true"),
        ];
        let answer = self.client.post(Request {
            route: "validate",
            query: &query,
            content_type: "application/octet-stream",
            body: packed,
            item_count: count,
            result_bytes: 0,
        })?;
        let verdicts = serde_json::from_slice(&answer).ok().and_then(|answer| verdicts(answer, count, options));
        verdicts.ok_or_else(|| Failure::Lasting("its answer is not a verdict on the points sent".into()))
    }
}

impl Judge for RemoteJudge {
    fn concurrency(&self) -> usize {
        self.concurrency
    }

    fn judge(&self, kind: PointKind, packed: &[u8], options: &CheckOptions) -> Result<Refusals, Error> {
        let mut method = None;
        let mut refused = Vec::new();
        let ask = |points: Range<usize>| {
            let part = self.ask(kind, &packed[points.start * kind.width..points.end * kind.width], options)?;
            method.get_or_insert(part.method);
            refused.extend(part.refused.into_iter().map(|(index, reason)| (points.start + index, reason)));
            Ok(())
        };
        self.client.in_parts(packed.len() / kind.width, ask).map_err(Error::Judge)?;
        Ok(Refusals { method: method.unwrap_or(options.method), refused })
    }
}

/// `None` unless the answer is complete, consistent, about `count` points and as sound as was asked.
fn verdicts(answer: Verdict, count: usize, options: &CheckOptions) -> Option<Refusals> {
    let invalid = answer.invalid?;
    let consistent = answer.count == count as u64
        && answer.invalid_count == Some(invalid.len() as u64)
        && answer.valid == invalid.is_empty()
        && answer.soundness_bits >= options.soundness_bits;
    let refused = invalid.iter().map(|entry| {
        Some((usize::try_from(entry.index).ok().filter(|&index| index < count)?, entry.reason.parse().ok()?))
    });
    consistent.then_some(Refusals { method: answer.method.parse().ok()?, refused: refused.collect::<Option<_>>()? })
}

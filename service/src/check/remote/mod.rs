//! Has a running service judge the batches, through `POST /v1/validate`.

mod connection;

use super::{arguments::RemoteArguments, printable};
use crate::answer::{Problem, Verdict};
use connection::Connection;
use pointgate_files::{Batch, Error, Judge, Verdicts};
use std::{
    io,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};
use ureq::http::{StatusCode, header::RETRY_AFTER};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// An answer may take this much, and then `ANSWER_BYTES_PER_POINT` for each point sent.
const ANSWER_BYTES: usize = 1 << 16;
const ANSWER_BYTES_PER_POINT: usize = 128;

pub(super) struct RemoteJudge {
    connection: Connection,
    concurrency: usize,
    retries: u16,
    /// Lowered each time the service finds a request too large.
    max_points: AtomicUsize,
    answers: AtomicU64,
}

enum Failure {
    /// Worth repeating, no sooner than the service asked.
    Passing {
        cause: String,
        retry_after: Duration,
    },
    TooLarge(String),
    Lasting(String),
}

impl RemoteJudge {
    pub fn new(url: &str, arguments: &RemoteArguments) -> anyhow::Result<Self> {
        Ok(Self {
            connection: Connection::new(url, arguments)?,
            concurrency: arguments.concurrency.into(),
            retries: arguments.retries,
            max_points: AtomicUsize::new(usize::MAX),
            answers: AtomicU64::new(0),
        })
    }

    fn ask_with_retries(&self, batch: Batch<'_>, points: &[u8]) -> Result<Verdicts, Failure> {
        let (mut retries, mut pause) = (0, FIRST_PAUSE);
        let mut answers = self.answers.load(Relaxed);
        loop {
            let (cause, retry_after) = match self.ask(batch, points) {
                Err(Failure::Passing { cause, retry_after }) => (cause, retry_after),
                outcome => return outcome.inspect(|_| _ = self.answers.fetch_add(1, Relaxed)),
            };
            // A service that answers our other requests is only busy, perhaps with those.
            if std::mem::replace(&mut answers, self.answers.load(Relaxed)) != answers {
                (retries, pause) = (0, FIRST_PAUSE);
            }
            if retries == self.retries {
                return Err(Failure::Lasting(format!("{cause} (after {retries} retries)")));
            }
            thread::sleep(pause.max(retry_after).min(LONGEST_PAUSE));
            (retries, pause) = (retries + 1, (2 * pause).min(LONGEST_PAUSE));
        }
    }

    fn ask(&self, batch: Batch<'_>, points: &[u8]) -> Result<Verdicts, Failure> {
        let count = points.len() / batch.width;
        let query = [
            ("curve", batch.curve.name()),
            ("group", batch.group.name()),
            ("encoding", batch.encoding.name()),
            ("method", batch.method.name()),
            ("soundness_bits", &batch.soundness_bits.to_string()),
            ("reject_identity", "true"),
        ];
        let mut response = self.connection.post(&query, points).map_err(transport_failure)?;
        let limit = (ANSWER_BYTES + count * ANSWER_BYTES_PER_POINT) as u64;
        let body = response.body_mut().with_config().limit(limit).read_to_vec().map_err(transport_failure)?;

        let status = response.status();
        if status == StatusCode::OK {
            let verdicts = serde_json::from_slice(&body).ok().and_then(|answer| verdicts(answer, count, batch));
            return verdicts.ok_or_else(|| Failure::Lasting("its answer is not a verdict on the points sent".into()));
        }
        let cause = match serde_json::from_slice::<Problem>(&body) {
            Ok(problem) => format!("{status}: {}", problem.detail),
            Err(_) => status.to_string(),
        };
        Err(match status.as_u16() {
            408 | 429 | 500 | 502..=504 => {
                let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
                Failure::Passing { cause, retry_after: Duration::from_secs(seconds.unwrap_or(0)) }
            }
            413 => Failure::TooLarge(cause),
            401 => Failure::Lasting(format!("{cause} (see --auth-token-file)")),
            _ => Failure::Lasting(cause),
        })
    }
}

impl Judge for RemoteJudge {
    fn concurrency(&self) -> usize {
        self.concurrency
    }

    fn judge(&self, batch: Batch<'_>) -> Result<Verdicts, Error> {
        let total = batch.bytes.len() / batch.width;
        let (mut done, mut method, mut refused) = (0, None, Vec::new());
        while done < total {
            let count = self.max_points.load(Relaxed).min(total - done);
            match self.ask_with_retries(batch, &batch.bytes[done * batch.width..][..count * batch.width]) {
                Ok(part) => {
                    method.get_or_insert(part.method);
                    refused.extend(part.refused.into_iter().map(|(index, reason)| (done + index, reason)));
                    done += count;
                }
                Err(Failure::TooLarge(_)) if count > 1 => _ = self.max_points.fetch_min(count.div_ceil(2), Relaxed),
                Err(Failure::TooLarge(cause) | Failure::Lasting(cause) | Failure::Passing { cause, .. }) => {
                    let host = self.connection.host();
                    return Err(Error::Judge(format!("no verdict from {host}: {}", printable(&cause))));
                }
            }
        }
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

fn transport_failure(error: ureq::Error) -> Failure {
    use ureq::Error::{ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
    let cause = error.to_string();
    match error {
        // How rustls reports a refused certificate.
        Io(error) if error.kind() == io::ErrorKind::InvalidData => Failure::Lasting(error.to_string()),
        Io(_) | Timeout(_) | ConnectionFailed | HostNotFound => Failure::Passing { cause, retry_after: Duration::ZERO },
        Protocol(_) => Failure::Lasting(format!("{cause}; --server takes the REST address, not the gRPC one")),
        _ => Failure::Lasting(cause),
    }
}

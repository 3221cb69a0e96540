//! Asks a running service over REST, for the commands that take `--server`.

mod arguments;
mod connection;

pub(crate) use arguments::RemoteArguments;

use crate::text::printable;
use connection::Connection;
use pointgate_service::answer::Problem;
use std::{
    io,
    ops::Range,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};
use ureq::http::{StatusCode, header::RETRY_AFTER};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// An answer may take this much, and then `ANSWER_BYTES_PER_ITEM` for each item sent.
const ANSWER_BYTES: usize = 1 << 16;
const ANSWER_BYTES_PER_ITEM: usize = 128;

pub(crate) struct Client {
    connection: Connection,
    retries: u16,
    /// Lowered each time the service finds a request too large.
    max_items: AtomicUsize,
    answers: AtomicU64,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The path after `/v1/`.
    pub route: &'a str,
    pub query: &'a [(&'a str, &'a str)],
    pub content_type: &'a str,
    pub body: &'a [u8],
    pub item_count: usize,
    /// What the answer may take for results, beside its verdicts.
    pub result_bytes: usize,
}

pub(crate) enum Failure {
    /// Worth repeating, no sooner than the service asked.
    Passing {
        cause: String,
        retry_after: Duration,
    },
    TooLarge(String),
    Lasting(String),
}

impl Client {
    pub fn new(url: &str, arguments: &RemoteArguments, concurrency: usize) -> anyhow::Result<Self> {
        Ok(Self {
            connection: Connection::new(url, arguments, concurrency)?,
            retries: arguments.retries,
            max_items: AtomicUsize::new(usize::MAX),
            answers: AtomicU64::new(0),
        })
    }

    /// Calls `ask` on consecutive ranges of `total` items, which shrink until the service takes them. An error is a
    /// message for people.
    pub fn in_parts(
        &self,
        total: usize,
        mut ask: impl FnMut(Range<usize>) -> Result<(), Failure>,
    ) -> Result<(), String> {
        let mut done = 0;
        while done < total {
            let count = self.max_items.load(Relaxed).min(total - done);
            match ask(done..done + count) {
                Ok(()) => done += count,
                Err(Failure::TooLarge(_)) if count > 1 => _ = self.max_items.fetch_min(count.div_ceil(2), Relaxed),
                Err(Failure::TooLarge(cause) | Failure::Lasting(cause) | Failure::Passing { cause, .. }) => {
                    return Err(format!("no verdict from {}: {}", self.connection.host(), printable(&cause)));
                }
            }
        }
        Ok(())
    }

    /// The body of the answer, after as many retries as are allowed.
    pub fn post(&self, request: Request<'_>) -> Result<Vec<u8>, Failure> {
        let mut retries = 0;
        let mut pause = FIRST_PAUSE;
        let mut answers = self.answers.load(Relaxed);
        loop {
            let (cause, retry_after) = match self.post_once(request) {
                Err(Failure::Passing { cause, retry_after }) => (cause, retry_after),
                outcome => return outcome.inspect(|_| _ = self.answers.fetch_add(1, Relaxed)),
            };
            // A service that answers our other requests is only busy, perhaps with those.
            if std::mem::replace(&mut answers, self.answers.load(Relaxed)) != answers {
                retries = 0;
                pause = FIRST_PAUSE;
            }
            if retries == self.retries {
                return Err(Failure::Lasting(format!("{cause} (after {retries} retries)")));
            }
            thread::sleep(pause.max(retry_after).min(LONGEST_PAUSE));
            retries += 1;
            pause = (2 * pause).min(LONGEST_PAUSE);
        }
    }

    fn post_once(&self, request: Request<'_>) -> Result<Vec<u8>, Failure> {
        let mut response = self.connection.post(request).map_err(transport_failure)?;
        let limit = (ANSWER_BYTES + request.item_count * ANSWER_BYTES_PER_ITEM + request.result_bytes) as u64;
        let body = response.body_mut().with_config().limit(limit).read_to_vec().map_err(transport_failure)?;

        let status = response.status();
        if status == StatusCode::OK {
            return Ok(body);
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

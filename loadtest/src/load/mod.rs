//! Keeps up a load and records what comes of each request.

mod plot;
mod report;
mod tally;

use crate::{
    client::{Client, Outcome, Target},
    request::Request,
};
use futures_util::FutureExt;
use std::{
    io::{self, IsTerminal},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};
use tally::Tally;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub use plot::Plot;
pub use report::{Counts, Report};

/// An open loop with this many requests unanswered counts further ones as failed, which bounds its memory.
const MAX_UNANSWERED: usize = 10_000;
/// Keeps a closed loop from spinning against a service that is down or shedding.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Load {
    pub target: Target,
    /// Sent in turn, over and over.
    pub requests: Arc<[Request]>,
    pub clients: usize,
    /// Requests a second over all clients, answered or not: an open loop. Otherwise each client waits for its answer.
    pub rate: Option<f64>,
    pub show_progress: bool,
}

struct Run {
    load: Load,
    next: AtomicUsize,
    tally: Mutex<Tally>,
    abandoned: CancellationToken,
}

impl Load {
    pub fn closed(target: Target, requests: Arc<[Request]>, clients: usize) -> Self {
        Self { target, requests, clients, rate: None, show_progress: false }
    }

    pub fn open(target: Target, requests: Arc<[Request]>, clients: usize, rate: f64) -> Self {
        Self { rate: Some(rate), ..Self::closed(target, requests, clients) }
    }

    /// Sends for `duration`, then waits for the answers still due.
    pub async fn run_for(self, duration: Duration) -> Report {
        self.run_until(sleep(duration)).await
    }

    /// Sends until `end`, then waits for the answers still due.
    pub async fn run_until(self, end: impl Future) -> Report {
        self.run(end, CancellationToken::new()).await
    }

    /// Sends until `end`, then hangs up. Requests still unanswered are not counted.
    pub async fn abandon_at(self, end: impl Future) -> Report {
        let abandoned = CancellationToken::new();
        let hang_up = abandoned.clone();
        self.run(end.map(|_| hang_up.cancel()), abandoned).await
    }

    async fn run(self, end: impl Future, abandoned: CancellationToken) -> Report {
        let clients: Vec<Client> = (0..self.clients).map(|_| Client::new(self.target)).collect();
        let run = Arc::new(Run { load: self, next: AtomicUsize::new(0), tally: Mutex::new(Tally::new()), abandoned });
        let tasks = TaskTracker::new();
        let stop = CancellationToken::new();
        match run.load.rate {
            Some(rate) => drop(tasks.spawn(run.clone().open_loop(clients, rate, tasks.clone(), stop.clone()))),
            None => {
                clients.into_iter().for_each(|client| drop(tasks.spawn(run.clone().closed_loop(client, stop.clone()))))
            }
        }
        tokio::select! {
            _ = end => stop.cancel(),
            () = run.print_progress(), if run.load.show_progress => {}
        }
        tasks.close();
        tasks.wait().await;
        if run.load.show_progress && io::stderr().is_terminal() {
            eprintln!();
        }
        run.tally().report()
    }
}

impl Run {
    fn tally(&self) -> std::sync::MutexGuard<'_, Tally> {
        self.tally.lock().expect("recording does not panic")
    }

    /// Latency counts from `due`, so a generator or a service that falls behind cannot hide the wait.
    async fn send(&self, client: &mut Client, due: Instant) -> bool {
        let requests = &self.load.requests;
        let request = &requests[self.next.fetch_add(1, Ordering::Relaxed) % requests.len()];
        let Some(outcome) = self.abandoned.run_until_cancelled(client.send(request)).await else { return false };
        let answered = matches!(outcome, Outcome::Correct | Outcome::Wrong(_));
        self.tally().record(outcome, &request.expected, due.elapsed());
        answered
    }

    async fn closed_loop(self: Arc<Self>, mut client: Client, stop: CancellationToken) {
        while !stop.is_cancelled() {
            if !self.send(&mut client, Instant::now()).await {
                sleep(PAUSE_AFTER_REFUSAL).await;
            }
        }
    }

    async fn open_loop(self: Arc<Self>, clients: Vec<Client>, rate: f64, tasks: TaskTracker, stop: CancellationToken) {
        let start = Instant::now();
        for (sent, client) in (0u64..).zip(clients.iter().cycle()) {
            let due = start + Duration::from_secs_f64(sent as f64 / rate);
            if stop.run_until_cancelled(sleep_until(due)).await.is_none() {
                return;
            }
            if tasks.len() > MAX_UNANSWERED {
                self.tally().record_failure(&format!("not sent: {MAX_UNANSWERED} requests are unanswered"));
                continue;
            }
            let run = self.clone();
            let mut client = client.clone();
            tasks.spawn(async move { run.send(&mut client, due).await });
        }
    }

    async fn print_progress(&self) {
        let ending = if io::stderr().is_terminal() { '\r' } else { '\n' };
        for seconds in 1u64.. {
            sleep(Duration::from_secs(1)).await;
            let counts = self.tally().counts();
            eprint!("{seconds:>4} s  {counts}{ending}");
        }
    }
}

//! The pipeline: this thread reads the file and sums the relations while others judge the chunks that it fills.

use crate::{
    CheckOptions, Error, FileReport, Input, Judge, Progress, Refusals,
    chunk::{Chunk, Chunker},
    read::read,
    relations::Relations,
    repeats::Repeats,
    scan::Event,
    tally::Tally,
};
use pointgate_core::{Method, Reason};
use std::{
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        mpsc::{self, Receiver},
    },
    thread,
};

/// Checks every point of a file and, for a setup, the relations between them. With no `judge`, this process
/// validates the points.
pub fn check<'a>(
    input: Input<'a>,
    options: &CheckOptions,
    judge: Option<&dyn Judge>,
    progress: &'a dyn Progress,
) -> Result<FileReport, Error> {
    let workers = Workers {
        options,
        judge,
        progress,
        tally: Mutex::new(Tally::new(options.max_listed)),
        failure: OnceLock::new(),
    };
    // The points of a setup are then judged as they are decoded for the relations.
    let relations_judge = judge.is_none() && options.method == Method::Auto;
    let on_refusals = |chunk: &Chunk, verdicts: &Refusals| {
        if relations_judge {
            progress.queued(chunk.slots.len() as u64);
            workers.record(chunk, verdicts)?;
        }
        Ok(())
    };
    let mut relations = Relations::new(options, &on_refusals);
    let mut repeats = Repeats::default();

    let file = thread::scope(|scope| {
        // No queue: a chunk is handed over only to an idle worker, which bounds the memory.
        let (sender, receiver) = mpsc::sync_channel(0);
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..judge.map_or(1, Judge::concurrency).max(1) {
            let workers = &workers;
            let receiver = Arc::clone(&receiver);
            thread::Builder::new().spawn_scoped(scope, move || workers.work(&receiver))?;
        }
        drop(receiver);
        let hand_over = |chunk: Chunk| {
            progress.queued(chunk.slots.len() as u64);
            sender.send(chunk).map_err(|_| Error::Judge("the judge has stopped".into()))
        };

        let mut chunker = Chunker::new(options.chunk_points);
        let file = read(input, options, progress, &mut |event| {
            if let Event::Point(field, point) = &event {
                repeats.push(field, point);
                if let Some(flaw) = point.flaw {
                    lock(&workers.tally).add_flawed(point.slot, flaw, point.bytes);
                } else if !(relations_judge && field.role.is_some())
                    && let Some(chunk) = chunker.push(field.kind, point.slot, point.bytes)
                {
                    hand_over(chunk)?;
                }
            }
            relations.take(event)
        })?;
        chunker.into_open().into_iter().try_for_each(hand_over)?;
        Ok::<_, Error>(file)
    });
    let conclusions = relations.conclusions;
    if let Some(failure) = workers.failure.into_inner() {
        return Err(failure);
    }
    let mut file = file?;
    let tally = workers.tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    if tally.decided != file.outline.count {
        return Err(Error::Judge(format!("{} of {} points got a verdict", tally.decided, file.outline.count)));
    }

    repeats.report(&mut file.outline);
    if conclusions.met_invalid_point && tally.reasons.is_empty() {
        return Err(Error::Judge("a point of the setup was judged valid, but is not".into()));
    }
    FileReport::new(file, tally, conclusions, options)
}

/// Reads a file without judging it, and gives each point's location with its bytes, or why it has none.
pub fn list_points(
    input: Input<'_>,
    options: &CheckOptions,
    mut visit: impl FnMut(String, Result<&[u8], Reason>),
) -> Result<(), Error> {
    read(input, options, &(), &mut |event| {
        if let Event::Point(field, point) = event {
            visit(field.locate(point.slot.place), point.flaw.map_or(Ok(point.bytes), |flaw| Err(flaw.reason)));
        }
        Ok(())
    })
    .map(drop)
}

/// What the workers share.
struct Workers<'a> {
    options: &'a CheckOptions,
    judge: Option<&'a dyn Judge>,
    progress: &'a dyn Progress,
    tally: Mutex<Tally>,
    failure: OnceLock<Error>,
}

impl Workers<'_> {
    /// After a failure every worker leaves, the channel closes, and so the reader stops too.
    fn work(&self, chunks: &Mutex<Receiver<Chunk>>) {
        loop {
            let Ok(chunk) = lock(chunks).recv() else { return };
            if self.failure.get().is_some() {
                return;
            }
            let verdicts = match self.judge {
                Some(judge) => judge.judge(chunk.kind, &chunk.bytes, self.options),
                None => Refusals::of(chunk.kind, &chunk.bytes, self.options),
            };
            if let Err(error) = verdicts.and_then(|verdicts| self.record(&chunk, &verdicts)) {
                self.failure.get_or_init(|| error);
                return;
            }
        }
    }

    fn record(&self, chunk: &Chunk, verdicts: &Refusals) -> Result<(), Error> {
        self.progress.judged(chunk.slots.len() as u64);
        lock(&self.tally).add_chunk(chunk, verdicts)
    }
}

/// A worker's panic is raised again when the scope ends, so poison needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

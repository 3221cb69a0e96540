//! The pipeline: this thread reads the file and sums the relations while others judge the chunks that it fills.

use crate::{
    Batch, Error, FileReport, Input, Judge, Options, Progress,
    chunk::{Chunk, Chunker},
    read::read,
    relations::Setup,
    scan::FieldId,
    tally::Tally,
};
use pointgate_core::Reason;
use std::{
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        mpsc::{self, Receiver},
    },
    thread,
};

/// Checks every point of a file and, for a setup, the relations between them.
pub fn check<'a>(
    input: Input<'a>,
    options: &Options,
    judge: &dyn Judge,
    progress: &'a dyn Progress,
) -> Result<FileReport, Error> {
    let bench =
        Bench { options, judge, progress, tally: Mutex::new(Tally::new(options.max_listed)), failure: OnceLock::new() };
    let mut setup = Setup::new(options);

    let file = thread::scope(|scope| {
        // No queue: a chunk is handed over only to an idle worker, which bounds the memory.
        let (sender, receiver) = mpsc::sync_channel(0);
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..judge.concurrency().max(1) {
            let (bench, receiver) = (&bench, Arc::clone(&receiver));
            thread::Builder::new().spawn_scoped(scope, move || bench.work(&receiver))?;
        }
        drop(receiver);
        let hand_over = |chunk: Chunk| {
            progress.queued(chunk.slots.len() as u64);
            sender.send(chunk).map_err(|_| Error::Judge("the judge has stopped".into()))
        };

        let mut chunker = Chunker::new(options.chunk_points);
        let file = read(input, options, progress, &mut |field, point| {
            if let Some(flaw) = point.flaw {
                lock(&bench.tally).add_flawed(point.slot, flaw, point.bytes);
            } else if let Some(chunk) = chunker.push(field.kind, point.slot, point.bytes) {
                hand_over(chunk)?;
            }
            setup.push(field, &point)
        })?;
        chunker.into_open().into_iter().try_for_each(hand_over)?;
        Ok::<_, Error>(file)
    });
    if let Some(failure) = bench.failure.into_inner() {
        return Err(failure);
    }
    let mut file = file?;
    let tally = bench.tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    if tally.decided != file.outline.count {
        return Err(Error::Judge(format!("{} of {} points got a verdict", tally.decided, file.outline.count)));
    }

    let setup_is_valid = (0..)
        .zip(&file.outline.fields)
        .all(|(id, (field, _))| field.role.is_none() || tally.field(FieldId(id)).invalid == 0);
    file.outline.warnings.extend(setup.warning());
    let relations = setup.conclude(setup_is_valid)?;
    FileReport::new(file, tally, relations, options)
}

/// Reads a file without judging it, and gives each point's location with its bytes, or why it has none.
pub fn list_points(
    input: Input<'_>,
    options: &Options,
    mut visit: impl FnMut(String, Result<&[u8], Reason>),
) -> Result<(), Error> {
    read(input, options, &(), &mut |field, point| {
        visit(field.locate(point.slot.place), point.flaw.map_or(Ok(point.bytes), |flaw| Err(flaw.reason)));
        Ok(())
    })
    .map(drop)
}

/// What the workers share.
struct Bench<'a> {
    options: &'a Options,
    judge: &'a dyn Judge,
    progress: &'a dyn Progress,
    tally: Mutex<Tally>,
    failure: OnceLock<Error>,
}

impl Bench<'_> {
    /// After a failure every worker leaves, the channel closes, and so the reader stops too.
    fn work(&self, chunks: &Mutex<Receiver<Chunk>>) {
        loop {
            let Ok(chunk) = lock(chunks).recv() else { return };
            if self.failure.get().is_some() {
                return;
            }
            let verdicts = self.judge.judge(Batch::new(chunk.kind, self.options, &chunk.bytes));
            if let Err(error) = verdicts.and_then(|verdicts| lock(&self.tally).add_chunk(&chunk, &verdicts)) {
                self.failure.get_or_init(|| error);
                return;
            }
            self.progress.judged(chunk.slots.len() as u64);
        }
    }
}

/// A worker's panic is raised again when the scope ends, so poison needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The threads that do the work of every call.
//!
//! A caller's own thread only waits, so its stack may be as small as C makes it.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, mem, process};

/// What a call needs, twice over.
const STACK_BYTES_PER_CALL: usize = 2 << 20;
/// A thread that waits for part of one call can take up another, on the same stack. So only this many run at a time.
const MAX_CALLS: usize = 32;

struct Current {
    /// 0 means one for each core.
    threads: usize,
    pool: Option<Arc<Pool>>,
}

static CURRENT: Mutex<Current> = Mutex::new(Current { threads: 0, pool: None });

/// Threads, and a count of the calls that are on them.
pub struct Pool {
    threads: ThreadPool,
    /// The process that has the threads. A child of `fork` inherits only their memory.
    process: u32,
    calls: Mutex<usize>,
    call_ended: Condvar,
}

impl Pool {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 1024;

    /// Later calls share this many threads; 0 means one for each core. Calls under way keep their own.
    pub fn set_threads(threads: usize) -> Result<(), pointgate_core::Error> {
        if threads > Self::MAX_THREADS {
            let message = format!("threads must be at most {}, not {threads}", Self::MAX_THREADS);
            return Err(pointgate_core::Error::bad_option("threads", message));
        }
        let mut current = Self::lock_current();
        if current.threads != threads {
            *current = Current { threads, pool: None };
        }
        Ok(())
    }

    /// This process's pool, which starts on first use.
    pub fn current() -> io::Result<Arc<Self>> {
        let mut current = Self::lock_current();
        if let Some(pool) = &current.pool {
            return Ok(pool.clone());
        }
        let threads = ThreadPoolBuilder::new()
            .num_threads(current.threads)
            .stack_size(MAX_CALLS * STACK_BYTES_PER_CALL)
            .thread_name(|_| "pointgate".to_owned())
            .build()
            .map_err(|error| io::Error::other(format!("could not start threads: {error}")))?;
        let pool = Self { threads, process: process::id(), calls: Mutex::new(0), call_ended: Condvar::new() };
        Ok(current.pool.insert(Arc::new(pool)).clone())
    }

    fn lock_current() -> MutexGuard<'static, Current> {
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping a parent's pool would signal threads that do not exist here.
        mem::forget(current.pool.take_if(|pool| pool.process != process::id()));
        current
    }

    /// Waits for a turn, and then for `work` to end on the pool.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let _turn = Turn::wait_for(self);
        self.threads.install(work)
    }

    fn lock_calls(&self) -> MutexGuard<'_, usize> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of the [`MAX_CALLS`] places.
struct Turn<'a>(&'a Pool);

impl<'a> Turn<'a> {
    fn wait_for(pool: &'a Pool) -> Self {
        let calls = pool.call_ended.wait_while(pool.lock_calls(), |calls| *calls == MAX_CALLS);
        *calls.unwrap_or_else(PoisonError::into_inner) += 1;
        Self(pool)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.lock_calls() -= 1;
        self.0.call_ended.notify_one();
    }
}

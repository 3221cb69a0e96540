//! The compute threads, within the process's limit on address space.

use anyhow::{Context, Result};
use std::thread;

/// Under a limit, each thread gets this much of it, for its stack and its share of a batch.
const BYTES_PER_THREAD: u64 = 32 << 20;

pub(super) fn start(asked: Option<u16>) -> Result<()> {
    let affordable = address_space().map(|limit| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        usize::try_from(limit / BYTES_PER_THREAD).map_or(cores, |threads| threads.clamp(1, cores))
    });
    // Zero is rayon's own choice.
    let threads = asked.map(usize::from).or(affordable).unwrap_or(0);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().context("cannot start the threads")
}

/// The limit, if there is one. glibc reserves 64 MiB of it for each thread that allocates, unless a variable says
/// otherwise when the process starts. So under a limit, the process starts again with that variable.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    use std::{env, os::unix::process::CommandExt, process::Command};
    const ARENAS: &str = "MALLOC_ARENA_MAX";

    let limit = getrlimit(Resource::As).current?;
    if cfg!(target_env = "gnu")
        && env::var_os(ARENAS).is_none()
        && let Ok(program) = env::current_exe()
    {
        // It returns only if it fails, and then this process carries on.
        _ = Command::new(program).args(env::args_os().skip(1)).env(ARENAS, "1").exec();
    }
    Some(limit)
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

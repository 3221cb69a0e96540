//! Work across the current rayon pool. One small door, so that rayon's generic machinery is compiled once.

use crate::checkpoint;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rayon::slice::ParallelSliceMut;
use std::sync::{Mutex, PoisonError};

pub(crate) fn threads() -> usize {
    if checkpoint::is_active() { 1 } else { rayon::current_num_threads() }
}

fn each_index(count: usize, job: &(dyn Fn(usize) + Sync)) {
    if count > 1 && threads() > 1 {
        return (0..count).into_par_iter().for_each(job);
    }
    for index in 0..count {
        checkpoint::poll();
        job(index);
    }
}

/// `job` of each item, in order.
pub(crate) fn map<T: Send, R: Send>(mut items: impl Iterator<Item = T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_erased(&mut items, &job)
}

fn map_erased<T: Send, R: Send>(items: &mut dyn Iterator<Item = T>, job: &(dyn Fn(T) -> R + Sync)) -> Vec<R> {
    let slots: Vec<_> = items.map(|item| Mutex::new((Some(item), None))).collect();
    each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(job);
    });
    let result = |slot: Mutex<(_, Option<R>)>| slot.into_inner().ok().and_then(|slot| slot.1);
    slots.into_iter().map(|slot| result(slot).expect("a job that did not finish has panicked")).collect()
}

pub(crate) fn sort(keys: &mut [u64]) {
    if threads() == 1 { keys.sort_unstable() } else { keys.par_sort_unstable() }
}

/// `count` copies of `value`. Touching megabytes of new memory is too slow to leave to one thread.
pub(crate) fn filled<T: Copy + Send>(value: T, count: usize) -> Vec<T> {
    const JOB_BYTES: usize = 1 << 18;
    let job = JOB_BYTES / size_of::<T>();
    if count < 2 * job || threads() == 1 {
        return vec![value; count];
    }
    rayon::iter::repeat_n(value, count).with_min_len(job).collect()
}

/// Runs `work`, of this nominal time, on a thread of the pool if it is long. Its parallel steps then start at once,
/// where each would otherwise be handed to the pool and back.
pub(crate) fn in_pool<R: Send>(nanoseconds: f64, work: &(dyn Fn() -> R + Sync)) -> R {
    const WORTH_A_HANDOVER: f64 = 1e6;
    if nanoseconds < WORTH_A_HANDOVER || threads() == 1 { work() } else { rayon::scope(|_| work()) }
}

/// How many items to give each job, when a block of `lanes` items costs `block_cost` multiplications: enough to
/// outweigh waking a thread.
pub(crate) fn job_size(lanes: usize, block_cost: f64) -> usize {
    const JOB_COST: f64 = 1500.0;
    lanes * (JOB_COST / block_cost.max(1.0)).ceil() as usize
}

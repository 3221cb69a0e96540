//! Work across the current rayon pool. One small door, so that rayon's generic machinery is compiled once.

use crate::checkpoint;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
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

/// `job` of each `size` items in turn, given the index of the first. Code that is compiled for each field uses this
/// and not [`map`], because little of it depends on `T`.
pub(crate) fn map_chunks<T: Send, R: Send>(
    items: &mut [T],
    size: usize,
    job: &(dyn Fn(usize, &mut [T]) -> R + Sync),
) -> Vec<R> {
    let count = items.len().div_ceil(size);
    let rest = Mutex::new((0, items.chunks_mut(size)));
    in_order(count, &|| {
        let mut rest = rest.lock().unwrap_or_else(PoisonError::into_inner);
        let start = rest.0;
        rest.0 += size;
        let chunk = rest.1.next().expect("there is a chunk for each job");
        drop(rest);
        (start, job(start, chunk))
    })
}

/// The results of `count` calls of `job`, ordered by the place that each gives.
fn in_order<R: Send>(count: usize, job: &(dyn Fn() -> (usize, R) + Sync)) -> Vec<R> {
    let mut results = map(0..count, |_| job());
    results.sort_unstable_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

/// `count` copies of `value`. The first touch of each page of new memory is too slow to leave to one thread.
pub(crate) fn filled<T: Copy + Send + Sync>(value: &T, count: usize) -> Vec<T> {
    const JOB_BYTES: usize = 1 << 18;
    const PAGE_BYTES: usize = 1 << 12;
    let job = JOB_BYTES / size_of::<T>();
    let mut values = Vec::with_capacity(count);
    if count >= 2 * job && threads() > 1 {
        map_chunks(values.spare_capacity_mut(), job, &|_, chunk| {
            let mut index = 0;
            while index < chunk.len() {
                chunk[index].write(*value);
                index += (PAGE_BYTES / size_of::<T>()).max(1);
            }
        });
    }
    values.resize(count, *value);
    values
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

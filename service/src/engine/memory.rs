//! The budget of bytes in flight. Whatever holds a request's memory also holds a [`Lease`] on it.

use crate::error::{ErrorKind, Result};
use bytes::Bytes;
use prometheus::IntCounter;
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// Leases larger than this leave the last eighth of the budget to smaller ones.
const SMALL_LEASE: usize = 4 << 20;

pub(crate) struct Budget {
    capacity: usize,
    used: AtomicUsize,
    shed: IntCounter,
}

impl Budget {
    pub(crate) fn new(capacity: usize, shed: IntCounter) -> Arc<Self> {
        Arc::new(Self { capacity, used: AtomicUsize::new(0), shed })
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub(crate) fn empty_lease(self: &Arc<Self>) -> Lease {
        Lease { budget: self.clone(), bytes: 0 }
    }
}

pub(crate) struct Lease {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Lease {
    /// Shrinking always succeeds. Growing is refused at once if there is no room; it never waits.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes {
            drop(self.split_off(self.bytes - bytes));
            return Ok(());
        }
        let Budget { capacity, used, shed } = &*self.budget;
        let ceiling = if bytes <= SMALL_LEASE { *capacity } else { capacity - capacity / 8 };
        if bytes > ceiling {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the request needs {bytes} bytes of memory and may have {ceiling} (--max-inflight-bytes); \
                 send it in smaller parts"
            )));
        }
        let more = bytes - self.bytes;
        if used.fetch_update(Relaxed, Relaxed, |used| used.checked_add(more).filter(|&sum| sum <= ceiling)).is_err() {
            shed.inc();
            return Err(ErrorKind::Overloaded.because("too many bytes are in flight; try again shortly"));
        }
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn grow(&mut self, more: usize) -> Result<()> {
        self.resize(self.bytes + more)
    }

    /// Moves up to `bytes` into a lease of their own.
    pub(crate) fn split_off(&mut self, bytes: usize) -> Self {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        Self { budget: self.budget.clone(), bytes }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// Bytes that count against the budget for as long as they exist.
pub(crate) struct LeasedBytes {
    pub(crate) bytes: Vec<u8>,
    pub(crate) lease: Lease,
}

impl AsRef<[u8]> for LeasedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl From<LeasedBytes> for Bytes {
    fn from(leased: LeasedBytes) -> Self {
        Self::from_owner(leased)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn lease(budget: &Arc<Budget>, bytes: usize) -> Result<Lease, ErrorKind> {
        let mut lease = budget.empty_lease();
        lease.resize(bytes).map_err(|error| error.kind)?;
        Ok(lease)
    }

    #[test]
    fn large_leases_leave_room_for_small_ones() {
        let budget = Budget::new(64 * MIB, IntCounter::new("shed", "shed").unwrap());
        assert_eq!(lease(&budget, 56 * MIB + 1).err(), Some(ErrorKind::TooLarge));
        let large = lease(&budget, 56 * MIB).unwrap();
        assert_eq!(lease(&budget, 5 * MIB).err(), Some(ErrorKind::Overloaded));
        let small = [lease(&budget, 4 * MIB).unwrap(), lease(&budget, 4 * MIB).unwrap()];
        assert_eq!(lease(&budget, 1).err(), Some(ErrorKind::Overloaded));
        assert_eq!(budget.shed.get(), 2);
        drop((large, small));
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn splitting_and_shrinking_keep_the_sum() {
        let budget = Budget::new(1000, IntCounter::new("shed", "shed").unwrap());
        let mut whole = lease(&budget, 600).unwrap();
        let part = whole.split_off(200);
        assert_eq!(budget.used(), 600);
        whole.resize(100).unwrap();
        assert_eq!(budget.used(), 300);
        drop(part);
        assert_eq!(budget.used(), 100);
    }
}

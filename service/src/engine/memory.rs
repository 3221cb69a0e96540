//! A budget of bytes, shared among clients. Whatever holds memory for a client also holds a [`Lease`] on it.
//!
//! A lone client may take nearly all. Three rules keep one client from shutting out the others:
//!
//! - The last eighth is for small leases.
//! - The last sixteenth is for clients who hold less than is still free. Each can take only half of what is left.
//! - Once a client has been refused within its equal share, no large lease may take anyone beyond that share for a
//!   while. Small ones still may, since they can be an honest program's that shares its address with the hog.

use crate::{
    caller::Client,
    error::{ErrorKind, Result},
};
use bytes::Bytes;
use prometheus::IntCounter;
use std::{
    collections::HashMap,
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const SMALL_LEASE: usize = 4 << 20;
/// Long enough for a client that was refused to try again.
const RATIONING_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Budget {
    capacity: usize,
    holdings: Mutex<Holdings>,
    shed: IntCounter,
}

#[derive(Default)]
struct Holdings {
    total: usize,
    /// Only those who hold something.
    clients: HashMap<Client, usize>,
    ration: Option<Ration>,
}

struct Ration {
    bytes: usize,
    until: Instant,
}

impl Budget {
    pub(crate) fn new(capacity: usize, shed: IntCounter) -> Arc<Self> {
        Arc::new(Self { capacity, holdings: Mutex::default(), shed })
    }

    fn holdings(&self) -> MutexGuard<'_, Holdings> {
        self.holdings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn used(&self) -> usize {
        self.holdings().total
    }

    pub(crate) fn used_by_clients_and_server(&self) -> (usize, usize) {
        let holdings = self.holdings();
        let of_server = holdings.clients.get(&Client::server()).copied().unwrap_or(0);
        (holdings.total - of_server, of_server)
    }

    /// For what the server itself keeps between requests, and bounds by other means. It is never refused: clients get
    /// that much less, once they have given back what they hold.
    pub(crate) fn reserve(self: &Arc<Self>, bytes: usize) -> Lease {
        if bytes > 0 {
            let mut holdings = self.holdings();
            holdings.total += bytes;
            *holdings.clients.entry(Client::server()).or_default() += bytes;
        }
        Lease { budget: self.clone(), client: Client::server(), bytes }
    }

    pub(crate) fn lease(self: &Arc<Self>, client: &Client, bytes: usize) -> Result<Lease> {
        let mut lease = Lease { budget: self.clone(), client: client.clone(), bytes: 0 };
        lease.resize(bytes)?;
        Ok(lease)
    }

    /// How full anyone may make the budget with a lease of this size.
    fn ceiling(&self, lease_bytes: usize) -> usize {
        self.capacity - self.capacity / if lease_bytes <= SMALL_LEASE { 16 } else { 8 }
    }

    fn try_take(&self, client: &Client, more: usize, lease_bytes: usize) -> bool {
        let mut holdings = self.holdings();
        let earlier = holdings.clients.get(client).copied();
        let own = earlier.unwrap_or(0) + more;
        let total = holdings.total + more;
        let is_small = lease_bytes <= SMALL_LEASE;
        let is_modest = is_small && own <= self.capacity.saturating_sub(total);
        let is_rationed = holdings.ration.as_ref().is_some_and(|it| own > it.bytes && Instant::now() < it.until);
        if is_rationed && !is_small {
            return false;
        }
        if total <= self.ceiling(lease_bytes) || is_modest {
            holdings.total = total;
            holdings.clients.insert(client.clone(), own);
            return true;
        }
        let share = self.ceiling(usize::MAX) / (holdings.clients.len() + usize::from(earlier.is_none()));
        if own <= share {
            holdings.ration = Some(Ration { bytes: share, until: Instant::now() + RATIONING_TIME });
        }
        false
    }
}

pub(crate) struct Lease {
    budget: Arc<Budget>,
    client: Client,
    bytes: usize,
}

impl Lease {
    /// One that can always grow, and counts nowhere.
    pub(crate) fn unmetered() -> Self {
        Budget::new(usize::MAX, IntCounter::new("never", "never").expect("a valid name")).reserve(0)
    }

    /// Shrinking always succeeds. Growing is refused at once if there is no room; it never waits.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<()> {
        self.resize_toward(bytes, 0)
    }

    /// The same on the way to an `announced` size. What will be large never takes the room of small leases.
    pub(crate) fn resize_toward(&mut self, bytes: usize, announced: usize) -> Result<()> {
        if bytes <= self.bytes {
            drop(self.split_off(self.bytes - bytes));
            return Ok(());
        }
        let ceiling = self.budget.ceiling(bytes);
        if bytes > ceiling {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the request needs {bytes} bytes of memory and may have {ceiling} (--max-inflight-bytes); \
                 send it in smaller parts"
            )));
        }
        if !self.budget.try_take(&self.client, bytes - self.bytes, bytes.max(announced)) {
            self.budget.shed.inc();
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
        Self { budget: self.budget.clone(), client: self.client.clone(), bytes }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes == 0 {
            return;
        }
        let mut holdings = self.budget.holdings();
        holdings.total -= self.bytes;
        match holdings.clients.get_mut(&self.client) {
            Some(own) if *own > self.bytes => *own -= self.bytes,
            _ => drop(holdings.clients.remove(&self.client)),
        }
    }
}

/// Bytes that count against the budget for as long as they exist.
pub(crate) struct LeasedBytes {
    pub(crate) bytes: Vec<u8>,
    pub(crate) lease: Lease,
}

impl LeasedBytes {
    /// The parts, which are one client's, back to back. `None` if there are none.
    pub(crate) fn concat(parts: Vec<Self>) -> Option<Self> {
        let length: usize = parts.iter().map(|part| part.bytes.len()).sum();
        parts.into_iter().reduce(|mut whole, mut part| {
            whole.bytes.reserve_exact(length - whole.bytes.len());
            whole.bytes.append(&mut part.bytes);
            whole.lease.bytes += mem::take(&mut part.lease.bytes);
            whole
        })
    }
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
    use std::iter;

    const MIB: usize = 1 << 20;

    fn budget(capacity: usize) -> Arc<Budget> {
        Budget::new(capacity, IntCounter::new("shed", "shed").unwrap())
    }

    fn lease(budget: &Arc<Budget>, client: &str, bytes: usize) -> Result<Lease, ErrorKind> {
        budget.lease(&Client::token(client), bytes).map_err(|error| error.kind)
    }

    #[test]
    fn large_leases_leave_room_for_small_ones() {
        let budget = budget(64 * MIB);
        assert_eq!(lease(&budget, "a", 56 * MIB + 1).err(), Some(ErrorKind::TooLarge));
        let large = lease(&budget, "a", 56 * MIB).unwrap();
        assert_eq!(lease(&budget, "a", 5 * MIB).err(), Some(ErrorKind::Overloaded));
        let small = lease(&budget, "a", 4 * MIB).unwrap();
        assert_eq!(lease(&budget, "a", 1).err(), Some(ErrorKind::Overloaded));
        assert_eq!(budget.shed.get(), 2);
        drop((large, small));
        assert_eq!((budget.used(), budget.holdings().clients.len()), (0, 0));
    }

    #[test]
    fn the_start_of_a_large_body_is_no_small_lease() {
        let budget = budget(64 * MIB);
        let _large = lease(&budget, "a", 56 * MIB).unwrap();
        let mut body = lease(&budget, "b", 0).unwrap();
        assert!(body.resize_toward(MIB, 5 * MIB).is_err());
        assert!(body.resize_toward(MIB, 4 * MIB).is_ok());
    }

    #[test]
    fn sixteen_clients_who_take_all_they_can_leave_room_for_another() {
        let budget = budget(1024 * MIB);
        let mut hoard = Vec::new();
        for _ in 0..1024 {
            hoard.extend((0..16).filter_map(|hog| lease(&budget, &hog.to_string(), MIB).ok()));
        }
        assert!(budget.used() >= 960 * MIB);
        assert!(lease(&budget, "honest", 4 * MIB).is_ok());
    }

    #[test]
    fn what_a_hog_frees_goes_to_the_client_who_was_refused() {
        let budget = budget(64 * MIB);
        let mut hoard: Vec<_> = iter::from_fn(|| lease(&budget, "hog", 8 * MIB).ok()).collect();
        assert!(lease(&budget, "other", 16 * MIB).is_err());
        hoard.truncate(5);
        assert!(lease(&budget, "hog", 8 * MIB).is_err());
        assert!(lease(&budget, "hog", MIB).is_ok());
        assert!(lease(&budget, "other", 16 * MIB).is_ok());
    }

    #[test]
    fn splitting_and_shrinking_keep_the_sum() {
        let budget = budget(1000);
        let mut whole = lease(&budget, "a", 600).unwrap();
        let part = whole.split_off(200);
        assert_eq!(budget.used(), 600);
        whole.resize(100).unwrap();
        assert_eq!(budget.used(), 300);
        drop(part);
        assert_eq!(budget.used(), 100);
    }
}

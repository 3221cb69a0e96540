//! How much CPU time each client has had, and within a client each connection. The one who has had least runs next.
//!
//! Only recent use counts. Each ledger has a floor, which follows the least served of those who have work, at the
//! distance [`CREDIT`]. One who returns from a rest enters at the floor, and so gets that much time ahead of everyone
//! who has been busy. One who is alone gets everything. Once all work is done, nobody owes anything: otherwise a
//! client that was served on an idle server would wait for the credit of every newcomer.

use crate::caller::{Caller, Client};
use std::{collections::HashMap, hash::Hash, time::Duration};

/// Enough for any small request to run to its end.
const CREDIT: Duration = Duration::from_millis(50);
/// Time used beyond this lead is forgiven, so that nobody waits long for having used threads that others left idle.
const MAX_LEAD: Duration = Duration::from_secs(1);

/// The CPU time of a caller's client, then of its connection. Only differences mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Served {
    pub(super) client: Duration,
    pub(super) connection: Duration,
}

#[derive(Default)]
pub(super) struct Shares(Ledger<Client, Ledger<u64, ()>>);

impl Shares {
    /// Notes a task of this caller. Everything else here concerns only callers that have one.
    pub(super) fn enter(&mut self, caller: &Caller) {
        self.0.enter(&caller.client).enter(&caller.connection);
    }

    pub(super) fn leave(&mut self, caller: &Caller) {
        let client = self.0.account(&caller.client);
        client.tasks -= 1;
        client.within.account(&caller.connection).tasks -= 1;
        if self.0.accounts.values().all(|client| client.tasks == 0) {
            *self = Self::default();
        }
    }

    pub(super) fn served(&self, caller: &Caller) -> Served {
        let client = &self.0.accounts[&caller.client];
        Served { client: client.served, connection: client.within.accounts[&caller.connection].served }
    }

    pub(super) fn charge<'a>(&mut self, charges: impl Iterator<Item = (&'a Caller, Duration)>) {
        for (caller, time) in charges {
            self.0.charge(&caller.client, time).charge(&caller.connection, time);
        }
        self.0.raise_floor();
        self.0.accounts.values_mut().for_each(|client| client.within.raise_floor());
    }

    pub(super) fn refund(&mut self, caller: &Caller, time: Duration) {
        self.0.refund(&caller.client, time).refund(&caller.connection, time);
    }
}

struct Ledger<Party, Within> {
    floor: Duration,
    /// Since the floor was last raised.
    charged: Duration,
    accounts: HashMap<Party, Account<Within>>,
}

#[derive(Default)]
struct Account<Within> {
    served: Duration,
    tasks: usize,
    within: Within,
}

impl<Party, Within> Default for Ledger<Party, Within> {
    fn default() -> Self {
        Self { floor: Duration::ZERO, charged: Duration::ZERO, accounts: HashMap::new() }
    }
}

impl<Party: Clone + Eq + Hash, Within: Default> Ledger<Party, Within> {
    fn account(&mut self, party: &Party) -> &mut Account<Within> {
        self.accounts.get_mut(party).expect("a party with a task has an account")
    }

    fn enter(&mut self, party: &Party) -> &mut Within {
        let account = self.accounts.entry(party.clone()).or_default();
        if account.tasks == 0 {
            account.served = account.served.max(self.floor);
        }
        account.tasks += 1;
        &mut account.within
    }

    fn charge(&mut self, party: &Party, time: Duration) -> &mut Within {
        self.charged += time;
        let ceiling = self.floor + CREDIT + MAX_LEAD;
        let account = self.account(party);
        account.served = (account.served + time).min(ceiling);
        &mut account.within
    }

    fn refund(&mut self, party: &Party, time: Duration) -> &mut Within {
        let floor = self.floor;
        let account = self.account(party);
        account.served = account.served.saturating_sub(time).max(floor);
        &mut account.within
    }

    /// The floor also rises at half the pace of an equal share. Otherwise a stream of newcomers, each of whom enters
    /// at the floor, would hold it down and keep everyone else waiting forever.
    fn raise_floor(&mut self) {
        let busy = || self.accounts.values().filter(|account| account.tasks > 0);
        let Some(least) = busy().map(|account| account.served).min() else { return };
        let floor = (self.floor + self.charged / (2 * busy().count() as u32)).max(least.saturating_sub(CREDIT));
        self.floor = floor;
        self.charged = Duration::ZERO;
        self.accounts.retain(|_, account| account.tasks > 0 || account.served > floor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    /// Runs the least served of the callers, a millisecond at a time, and counts the turns of each.
    fn turns<const N: usize>(shares: &mut Shares, callers: &[Caller; N], rounds: usize) -> [usize; N] {
        let mut turns = [0; N];
        for _ in 0..rounds {
            let next = (0..N).min_by_key(|&index| shares.served(&callers[index])).unwrap();
            shares.charge([(&callers[next], MS)].into_iter());
            turns[next] += 1;
        }
        turns
    }

    #[test]
    fn clients_get_equal_time_however_many_connections_they_have() {
        let mut shares = Shares::default();
        let callers = [Caller::of("a", 0), Caller::of("b", 1), Caller::of("b", 2), Caller::of("b", 3)];
        callers.iter().for_each(|caller| shares.enter(caller));
        assert_eq!(turns(&mut shares, &callers, 600), [300, 100, 100, 100]);
    }

    #[test]
    fn a_newcomer_goes_first_but_only_for_its_credit() {
        let mut shares = Shares::default();
        let callers = [Caller::of("old", 0), Caller::of("new", 1)];
        shares.enter(&callers[0]);
        turns(&mut shares, &[callers[0].clone()], 5000);
        shares.enter(&callers[1]);
        assert_eq!(turns(&mut shares, &callers, 50), [0, 50]);
        assert_eq!(turns(&mut shares, &callers, 100), [50, 50]);
    }

    #[test]
    fn work_on_an_idle_server_leaves_no_debt_to_newcomers() {
        let mut shares = Shares::default();
        let callers = [Caller::of("old", 0), Caller::of("new", 1)];
        shares.enter(&callers[0]);
        turns(&mut shares, &[callers[0].clone()], 100);
        shares.leave(&callers[0]);
        callers.iter().for_each(|caller| shares.enter(caller));
        assert_eq!(turns(&mut shares, &callers, 50), [25, 25]);
    }

    #[test]
    fn a_stream_of_newcomers_starves_nobody_and_is_forgotten() {
        let mut shares = Shares::default();
        let old = Caller::of("old", 0);
        shares.enter(&old);
        turns(&mut shares, std::array::from_ref(&old), 5000);
        let mut turns_of_old = 0;
        for number in 0..1000 {
            let callers = [Caller::of(&number.to_string(), 1), old.clone()];
            shares.enter(&callers[0]);
            turns_of_old += turns(&mut shares, &callers, 1)[1];
            shares.leave(&callers[0]);
        }
        assert!(turns_of_old > 100, "{turns_of_old}");
        assert!(shares.0.accounts.len() < 10);
    }
}

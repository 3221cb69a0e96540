//! Every rule on deposits but the signature itself.

use super::{Deposit, Network, Root};
use crate::report::Fault;
use crate::{Waiver, Waivers, Warning};
use pointgate_core::{Error, Reason};
use std::collections::HashSet;

/// In Gwei, as are the amounts. Gnosis Chain's files count 1 GNO as 32 of these, so the same limits hold there.
const ETHER: u64 = 1_000_000_000;

/// The first byte of withdrawal credentials.
const BLS_PREFIX: u8 = 0x00;
const ADDRESS_PREFIX: u8 = 0x01;
const COMPOUNDING_PREFIX: u8 = 0x02;
const BUILDER_PREFIX: u8 = 0xb0;
/// The zeros between the prefix and an address.
const PADDING_BYTES: usize = 11;

/// A list of deposits, judged by everything but their signatures: lengths, roots, network, withdrawal credentials,
/// amounts and repeated keys. What is left to verify are plain signatures, which a service can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screening {
    /// The network that they were held to.
    pub network: Network,
    /// For each deposit: what its key must have signed under [`Suite::ETHEREUM`](super::Suite::ETHEREUM), or its fault.
    pub signing_roots: Vec<Result<[u8; 32], Fault>>,
    /// One for each waiver that was needed, with the deposits that needed it.
    pub warnings: Vec<Warning>,
}

/// A fault that the caller may waive.
struct Hazard {
    waiver: Waiver,
    reason: Reason,
    field: &'static str,
    detail: String,
}

impl Hazard {
    fn new(waiver: Waiver, field: &'static str, detail: impl Into<String>) -> Self {
        Self { waiver, reason: Reason::NotAllowed, field, detail: detail.into() }
    }
}

impl Screening {
    /// An entry that could not be read keeps its fault. Without an `intended` network they are held to the one that they
    /// state, and any but mainnet needs [`Waiver::NotMainnet`].
    ///
    /// # Errors
    /// If no network is intended, and the deposits state none or several.
    pub fn new(
        deposits: &[Result<Deposit<'_>, Fault>],
        intended: Option<Network>,
        allowed: Waivers,
    ) -> Result<Self, Error> {
        let network = intended.map_or_else(|| stated_network(deposits), Ok)?;
        let mut warnings: Vec<Warning> = Vec::new();
        let mut keys = HashSet::new();
        let mut screen = |index: usize, deposit: &Deposit<'_>| -> Result<Root, Fault> {
            let root = deposit.signing_root(network).map_err(|(reason, field)| Fault::new(reason, field))?;
            let hazards = [
                deposit.unknown_network(network)?,
                (intended.is_none() && network != Network::MAINNET).then(|| not_mainnet(network)),
                deposit.bad_credentials(),
                deposit.builder_credentials(),
                deposit.unsafe_amount(),
            ];
            let mut judge = |Hazard { waiver, reason, field, detail }| {
                if !allowed.contains(waiver) {
                    return Err(Fault::new(reason, field).hint(format!("{waiver}: {detail}")));
                }
                let place = warnings.iter().position(|warning| warning.code == waiver.name()).unwrap_or_else(|| {
                    warnings.push(Warning::new(waiver.name(), detail));
                    warnings.len() - 1
                });
                warnings[place].items.push(index);
                Ok(())
            };
            hazards.into_iter().flatten().try_for_each(&mut judge)?;
            if !keys.insert(deposit.pubkey.to_vec()) {
                let detail =
                    "an earlier deposit has this key, so this one adds to that validator, under its credentials";
                judge(Hazard::new(Waiver::RepeatedKey, "pubkey", detail))?;
            }
            Ok(root)
        };
        let roots =
            deposits.iter().enumerate().map(|(index, entry)| screen(index, entry.as_ref().map_err(Fault::clone)?));
        Ok(Self { network, signing_roots: roots.collect(), warnings })
    }
}

/// The one network that the deposits state, by fork version or else by name.
fn stated_network(deposits: &[Result<Deposit<'_>, Fault>]) -> Result<Network, Error> {
    let mut stated = deposits.iter().flatten().filter_map(|deposit| {
        let version = deposit.fork_version.and_then(|version| version.try_into().ok());
        version.map(Network::new).or_else(|| deposit.network_names().find_map(|(_, name)| name.parse().ok()))
    });
    let refuse =
        |cause: String| Error::bad_option("network", format!("{cause}; name the one you intend with --network"));
    let network = stated.next().ok_or_else(|| refuse("it states no network that is known".into()))?;
    match stated.find(|other| *other != network) {
        Some(other) => Err(refuse(format!("it has deposits for {network} and for {other}"))),
        None => Ok(network),
    }
}

fn not_mainnet(network: Network) -> Hazard {
    let detail = format!("it is for {network}, and on mainnet its ether would be lost; if you mean {network}, name it");
    Hazard::new(Waiver::NotMainnet, "fork_version", detail)
}

impl Deposit<'_> {
    fn network_names(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let members = [("network_name", self.network_name), ("eth2_network_name", self.eth2_network_name)];
        members.into_iter().filter_map(|(field, name)| Some((field, name?)))
    }

    /// A known name of another network is a fault that cannot be waived.
    fn unknown_network(&self, network: Network) -> Result<Option<Hazard>, Fault> {
        let mut hazard = None;
        for (field, name) in self.network_names() {
            match name.parse::<Network>() {
                Ok(named) if named == network => {}
                Ok(named) => {
                    return Err(Fault::new(Reason::NotAllowed, field).hint(format!("it names {named}, not {network}")));
                }
                // The name may well be that of a network which is known here only by its fork version.
                Err(_) => {
                    let reason = if network.name().is_some() { Reason::NotAllowed } else { Reason::Unsupported };
                    let detail = format!("the network that it names is not known to be {network}");
                    hazard = Some(Hazard { reason, ..Hazard::new(Waiver::UnknownNetwork, field, detail) });
                }
            }
        }
        Ok(hazard)
    }

    fn bad_credentials(&self) -> Option<Hazard> {
        let hazard = |detail| Some(Hazard::new(Waiver::BadCredentials, "withdrawal_credentials", detail));
        let is_zero = |bytes: &[u8]| bytes.iter().all(|byte| *byte == 0);
        let (&prefix, rest) = self.withdrawal_credentials.split_first()?;
        if ![BLS_PREFIX, ADDRESS_PREFIX, COMPOUNDING_PREFIX, BUILDER_PREFIX].contains(&prefix) {
            hazard("nothing can be withdrawn under this prefix")
        } else if is_zero(rest) {
            hazard("they are all zeros after the prefix, which belongs to nobody")
        } else if prefix != BLS_PREFIX && !is_zero(&rest[..PADDING_BYTES]) {
            hazard("bytes 1 to 11 are not zero, and withdrawals go to the last 20 bytes alone")
        } else {
            None
        }
    }

    fn builder_credentials(&self) -> Option<Hazard> {
        let detail = "it makes a builder only if it is still pending at the Gloas fork";
        let is_builder = self.withdrawal_credentials.first() == Some(&BUILDER_PREFIX);
        is_builder.then(|| Hazard::new(Waiver::BuilderCredentials, "withdrawal_credentials", detail))
    }

    fn unsafe_amount(&self) -> Option<Hazard> {
        let hazard =
            |waiver, limit: &str| Some(Hazard::new(waiver, "amount", format!("{} Gwei is {limit}", self.amount)));
        match self.withdrawal_credentials.first() {
            _ if self.amount < ETHER => {
                hazard(Waiver::SmallAmount, "below the 1 ETH that the deposit contract demands")
            }
            Some(&COMPOUNDING_PREFIX) if self.amount > 2048 * ETHER => {
                hazard(Waiver::LargeAmount, "above the 2,048 ETH that a compounding validator can stake")
            }
            // A builder's balance has no limit.
            Some(&(COMPOUNDING_PREFIX | BUILDER_PREFIX)) => None,
            _ if self.amount > 32 * ETHER => {
                hazard(Waiver::LargeAmount, "above the 32 ETH that a validator with this prefix can stake")
            }
            _ => None,
        }
    }
}

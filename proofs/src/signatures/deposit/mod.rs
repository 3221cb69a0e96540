//! Ethereum's validator deposits: `DepositMessage`, `DepositData` and `compute_domain` of the consensus specification.

mod network;
mod screening;

pub use network::Network;
pub use screening::Screening;

use super::Suite;
use super::item::{KeyField, Statement};
use crate::report::Fault;
use crate::{Report, Verifier};
use pointgate_core::{Error, Reason};
use sha2::{Digest, Sha256};
use std::slice;

const KEY_BYTES: usize = 48;
const SIGNATURE_BYTES: usize = 96;
const ROOT_BYTES: usize = 32;
const DOMAIN_DEPOSIT: [u8; 4] = [3, 0, 0, 0];

type Root = [u8; ROOT_BYTES];

/// One entry of a deposit file, under the file's own field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Deposit<'a> {
    pubkey: &'a [u8],
    withdrawal_credentials: &'a [u8],
    amount: u64,
    signature: &'a [u8],
    fork_version: Option<&'a [u8]>,
    network_name: Option<&'a str>,
    eth2_network_name: Option<&'a str>,
    deposit_message_root: Option<&'a [u8]>,
    deposit_data_root: Option<&'a [u8]>,
}

impl<'a> Deposit<'a> {
    /// `amount` is in Gwei.
    pub fn new(pubkey: &'a [u8], withdrawal_credentials: &'a [u8], amount: u64, signature: &'a [u8]) -> Self {
        Self {
            pubkey,
            withdrawal_credentials,
            amount,
            signature,
            fork_version: None,
            network_name: None,
            eth2_network_name: None,
            deposit_message_root: None,
            deposit_data_root: None,
        }
    }

    /// The fork version that the entry states. Another than the network's is [`Reason::NotAllowed`].
    pub fn fork_version(self, fork_version: &'a [u8]) -> Self {
        Self { fork_version: Some(fork_version), ..self }
    }

    /// The network that the entry names. Another than the intended one is [`Reason::NotAllowed`].
    pub fn network_name(self, name: &'a str) -> Self {
        Self { network_name: Some(name), ..self }
    }

    /// What early files have for [`network_name`](Self::network_name).
    pub fn eth2_network_name(self, name: &'a str) -> Self {
        Self { eth2_network_name: Some(name), ..self }
    }

    /// The stated root of the key, credentials and amount. A wrong one is [`Reason::HashMismatch`].
    pub fn deposit_message_root(self, root: &'a [u8]) -> Self {
        Self { deposit_message_root: Some(root), ..self }
    }

    /// The stated root of those and the signature. A wrong one is [`Reason::HashMismatch`].
    pub fn deposit_data_root(self, root: &'a [u8]) -> Self {
        Self { deposit_data_root: Some(root), ..self }
    }

    /// The message that the key must have signed on `network`, under [`Suite::ETHEREUM`].
    ///
    /// # Errors
    /// The reason and the field, if a length, the stated fork version or a stated root is wrong.
    pub fn signing_root(&self, network: Network) -> Result<[u8; 32], (Reason, &'static str)> {
        let pubkey = sized::<KEY_BYTES>(self.pubkey, "pubkey")?;
        let credentials = sized::<ROOT_BYTES>(self.withdrawal_credentials, "withdrawal_credentials")?;
        let signature = sized::<SIGNATURE_BYTES>(self.signature, "signature")?;
        expect(self.fork_version, &network.genesis_fork_version(), Reason::NotAllowed, "fork_version")?;

        let key_and_credentials = parent(&bytes_root(pubkey), credentials);
        let amount = leaf(&self.amount.to_le_bytes());
        let message_root = parent(&key_and_credentials, &parent(&amount, &[0; ROOT_BYTES]));
        let signature_root =
            parent(&bytes_root(&signature[..2 * ROOT_BYTES]), &bytes_root(&signature[2 * ROOT_BYTES..]));
        let data_root = parent(&key_and_credentials, &parent(&amount, &signature_root));
        expect(self.deposit_message_root, &message_root, Reason::HashMismatch, "deposit_message_root")?;
        expect(self.deposit_data_root, &data_root, Reason::HashMismatch, "deposit_data_root")?;
        Ok(parent(&message_root, &deposit_domain(network)))
    }
}

impl Verifier {
    /// Verifies that each deposit is signed by its own key for `network`, and that it passes the [`Screening`].
    ///
    /// Whether the withdrawal credentials and the amount are the intended ones is left to the caller.
    pub fn deposits(&self, deposits: &[Deposit<'_>], network: Network) -> Result<Report, Error> {
        let readable: Vec<_> = deposits.iter().copied().map(Ok).collect();
        let Screening { signing_roots, warnings, .. } = Screening::new(&readable, Some(network), self.allowed)?;
        let messages: Vec<_> = signing_roots.iter().map(|root| root.as_ref().map(Root::as_slice)).collect();
        let statements = deposits.iter().zip(&messages).map(|(deposit, message)| {
            let message = message.as_ref().map_err(|&fault| Fault::clone(fault))?;
            Ok(Statement {
                signature: deposit.signature,
                keys: slice::from_ref(&deposit.pubkey),
                messages: slice::from_ref(message),
                key_field: KeyField::Single("pubkey"),
                key_cache: None,
            })
        });
        let mut report = self.statements(statements.collect(), Suite::ETHEREUM)?;
        report.warnings = warnings;
        Ok(report)
    }
}

/// The genesis validators root counts as zero here, since deposits can be made before genesis.
fn deposit_domain(network: Network) -> Root {
    let fork_data_root = parent(&leaf(&network.genesis_fork_version()), &[0; ROOT_BYTES]);
    let mut domain = leaf(&DOMAIN_DEPOSIT);
    domain[DOMAIN_DEPOSIT.len()..].copy_from_slice(&fork_data_root[..ROOT_BYTES - DOMAIN_DEPOSIT.len()]);
    domain
}

fn sized<'a, const N: usize>(bytes: &'a [u8], field: &'static str) -> Result<&'a [u8; N], (Reason, &'static str)> {
    bytes.try_into().map_err(|_| (Reason::BadLength, field))
}

/// Compares a value that the entry may state with the true one.
fn expect<const N: usize>(
    stated: Option<&[u8]>,
    actual: &[u8; N],
    mismatch: Reason,
    field: &'static str,
) -> Result<(), (Reason, &'static str)> {
    match stated {
        Some(stated) if sized(stated, field)? != actual => Err((mismatch, field)),
        _ => Ok(()),
    }
}

/// At most 32 bytes, padded with zeros.
fn leaf(bytes: &[u8]) -> Root {
    let mut leaf = [0; ROOT_BYTES];
    leaf[..bytes.len()].copy_from_slice(bytes);
    leaf
}

fn parent(left: &Root, right: &Root) -> Root {
    Sha256::new_with_prefix(left).chain_update(right).finalize().into()
}

/// The root of 32 to 64 bytes, as two leaves.
fn bytes_root(bytes: &[u8]) -> Root {
    let (first, second) = bytes.split_at(ROOT_BYTES);
    parent(&leaf(first), &leaf(second))
}

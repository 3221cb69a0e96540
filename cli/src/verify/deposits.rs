//! Ethereum's validator deposits, as the deposit tools write them and the beacon API lists them.
//!
//! The roots and the network are checked here, so that a server needs to verify only plain signatures.

use super::{
    Arguments, Reader,
    document::Document,
    json::Node,
    judge::{Fault, Judge, Scheme},
    report::Findings,
};
use anyhow::{Context, Result, bail};
use clap::Args;
use const_hex::encode_prefixed;
use pointgate_core::Reason;
use pointgate_proofs::{
    Report, Verifier,
    signatures::{Deposit, Network, Signed, Suite},
};
use pointgate_service::answer::Warning;
use serde_json::{Value, json};
use std::collections::HashMap;

pub(super) const READER: Reader = Reader {
    kind: "deposit data",
    recognises: |document, _| document.has_member(&["withdrawal_credentials", "deposit_data_root"]),
    verify: deposits,
};

/// Today's name for the member, and that of early files.
const NETWORK_NAMES: [&str; 2] = ["network_name", "eth2_network_name"];
/// In Gwei. The deposit contract refuses less.
const LEAST_AMOUNT: u64 = 1_000_000_000;

#[derive(Args)]
#[command(next_help_heading = "Deposits")]
pub(super) struct Destination {
    /// The network that deposits must be for: mainnet, sepolia, holesky, hoodi, or a genesis fork version in hex
    /// [default: the one that the file states]
    #[arg(long, value_name = "NAME")]
    network: Option<Network>,
}

struct Signatures;

struct Item {
    pubkey: Vec<u8>,
    signing_root: [u8; 32],
    signature: Vec<u8>,
}

impl Scheme for Signatures {
    type Item = Item;

    fn name(&self) -> &'static str {
        "signatures"
    }

    fn verify(&self, verifier: Verifier, items: &[Item]) -> Result<Report> {
        let signed =
            items.iter().map(|item| Signed::new(&item.signature).public_key(&item.pubkey).message(&item.signing_root));
        Ok(verifier.signatures(&Vec::from_iter(signed), Suite::ETHEREUM)?)
    }

    fn request(&self, items: &[Item]) -> Value {
        let in_json = |item: &Item| {
            json!({
                "public_key": encode_prefixed(&item.pubkey),
                "message": encode_prefixed(item.signing_root),
                "signature": encode_prefixed(&item.signature),
            })
        };
        json!({ "items": Vec::from_iter(items.iter().map(in_json)) })
    }
}

/// One object of the file, with the members that every deposit needs.
struct Entry<'a> {
    object: Node<'a>,
    pubkey: Node<'a>,
    withdrawal_credentials: Node<'a>,
    amount: u64,
    signature: Node<'a>,
}

impl<'a> Entry<'a> {
    fn new(object: Node<'a>) -> Result<Self> {
        Ok(Self {
            pubkey: object.member("pubkey")?,
            withdrawal_credentials: object.member("withdrawal_credentials")?,
            amount: object.member("amount")?.number()?,
            signature: object.member("signature")?,
            object,
        })
    }

    fn stated(&self, field: &str) -> Result<Option<Vec<u8>>, Fault> {
        self.object.optional(field).map(|member| member.hex(field)).transpose()
    }

    /// The network in this member, if it is one that pointgate can read.
    fn network_in(&self, field: &str) -> Option<Network> {
        self.object.optional(field)?.value.text()?.trim().parse().ok()
    }

    fn item(&self, network: Network) -> Result<Item, Fault> {
        let pubkey = self.pubkey.hex("pubkey")?;
        let credentials = self.withdrawal_credentials.hex("withdrawal_credentials")?;
        let signature = self.signature.hex("signature")?;
        let fork_version = self.stated("fork_version")?;
        let message_root = self.stated("deposit_message_root")?;
        let data_root = self.stated("deposit_data_root")?;

        let mut deposit = Deposit::new(&pubkey, &credentials, self.amount, &signature);
        deposit = fork_version.as_ref().map_or(deposit, |version| deposit.fork_version(version));
        deposit = message_root.as_ref().map_or(deposit, |root| deposit.deposit_message_root(root));
        deposit = data_root.as_ref().map_or(deposit, |root| deposit.deposit_data_root(root));
        let signing_root = deposit.signing_root(network).map_err(|(reason, field)| Fault::new(reason, field))?;
        match NETWORK_NAMES.iter().find(|field| self.network_in(field).is_some_and(|named| named != network)) {
            Some(field) => Err(Fault::new(Reason::NotAllowed, field)),
            None => Ok(Item { pubkey, signing_root, signature }),
        }
    }
}

fn deposits(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let entries: Vec<_> = document.records()?.into_iter().map(Entry::new).collect::<Result<_>>()?;
    let intended = arguments.deposits.network;
    let network = intended.map_or_else(|| stated_network(&entries), Ok)?;
    let located = entries.iter().map(|entry| (entry.object.path.clone(), entry.item(network)));
    let mut verdicts = judge.verify(&Signatures, located.collect())?;
    for field in verdicts.invalid.iter_mut().flat_map(|entry| &mut entry.field).filter(|field| *field == "public_key") {
        *field = "pubkey".into();
    }

    let mut not_checked = vec!["that the withdrawal credentials and the amounts are the ones you intend".to_owned()];
    if intended.is_none() {
        not_checked.push(format!("that {network} is the network you intend; say which with --network"));
    }
    if intended.is_none() && network != Network::MAINNET {
        let detail = format!("these deposits are for {network}; sent to mainnet, their ether would be lost");
        verdicts.warnings.push(Warning { code: "not_mainnet".into(), detail });
    }
    verdicts.warnings.extend([repeated_key(&entries), small_amount(&entries)].into_iter().flatten());
    Ok(Findings {
        layout: format!("deposit data for {network}"),
        noun: "deposit",
        checked: vec![
            format!("that each key signed its withdrawal credentials and amount, for {network}"),
            "the roots and the network that each entry states".into(),
        ],
        not_checked,
        verdicts,
    })
}

/// The one network that the entries state, by fork version or else by name.
fn stated_network(entries: &[Entry<'_>]) -> Result<Network> {
    let mut stated = entries
        .iter()
        .filter_map(|entry| ["fork_version"].iter().chain(&NETWORK_NAMES).find_map(|field| entry.network_in(field)));
    let network = stated.next().context("it states no network that is known; name one with --network")?;
    match stated.find(|other| *other != network) {
        Some(other) => bail!("it has deposits for {network} and for {other}; name the one you intend with --network"),
        None => Ok(network),
    }
}

fn repeated_key(entries: &[Entry<'_>]) -> Option<Warning> {
    let mut first_places = HashMap::new();
    entries.iter().find_map(|entry| {
        let place = &entry.object.path;
        let first = first_places.insert(entry.pubkey.hex("pubkey").ok()?, place)?;
        let detail = format!("{place} has the key of {first}: it would add to that validator, and make no new one");
        Some(Warning { code: "repeated_key".into(), detail })
    })
}

fn small_amount(entries: &[Entry<'_>]) -> Option<Warning> {
    let Entry { object, amount, .. } = entries.iter().find(|entry| entry.amount < LEAST_AMOUNT)?;
    let detail = format!("{} is for {amount} Gwei, and the deposit contract takes no less than 1 ETH", object.path);
    Some(Warning { code: "small_amount".into(), detail })
}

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
use anyhow::{Context, Result};
use clap::Args;
use const_hex::encode_prefixed;
use pointgate_proofs::{
    Report, Verifier, Waivers,
    signatures::{Deposit, Network, Screening, Signed, Suite},
};
use serde_json::{Value, json};

pub(super) const READER: Reader = Reader {
    kind: "deposit data",
    recognises: |document, _| document.has_member(&["withdrawal_credentials", "deposit_data_root"]),
    verify: deposits,
};

#[derive(Args)]
#[command(next_help_heading = "Deposits")]
pub(super) struct Destination {
    /// The network that deposits must be for: mainnet, sepolia, holesky, hoodi, ephemery, gnosis, chiado, or a genesis
    /// fork version in hex [default: mainnet, if the file states it]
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

/// The members of one entry that are bytes.
struct Members {
    required: [Vec<u8>; 3],
    stated: [Option<Vec<u8>>; 3],
}

/// One object of the file.
struct Entry<'a> {
    object: Node<'a>,
    amount: u64,
    network_names: [Option<&'a str>; 2],
    members: Result<Members, Fault>,
}

impl<'a> Entry<'a> {
    fn new(object: Node<'a>) -> Result<Self> {
        let [pubkey, credentials, signature] = ["pubkey", "withdrawal_credentials", "signature"]
            .map(|field| Ok::<_, anyhow::Error>(object.member(field)?.hex(field)));
        let (pubkey, credentials, signature) = (pubkey?, credentials?, signature?);
        let stated = |field| object.optional(field).map(|member| member.hex(field)).transpose();
        let members = || {
            Ok(Members {
                required: [pubkey?, credentials?, signature?],
                stated: [stated("fork_version")?, stated("deposit_message_root")?, stated("deposit_data_root")?],
            })
        };
        let name = |field| {
            let text = |member: Node<'a>| member.value.text().with_context(|| format!("{} is no text", member.path));
            object.optional(field).map(text).transpose()
        };
        Ok(Self {
            amount: object.member("amount")?.number()?,
            network_names: [name("network_name")?, name("eth2_network_name")?],
            members: members(),
            object,
        })
    }

    fn deposit(&self) -> Result<Deposit<'_>, pointgate_proofs::Fault> {
        let Members { required: [pubkey, credentials, signature], stated: [version, message_root, data_root] } =
            self.members.as_ref().map_err(|fault| pointgate_proofs::Fault::new(fault.reason, &fault.field))?;
        let mut deposit = Deposit::new(pubkey, credentials, self.amount, signature);
        deposit = version.as_ref().map_or(deposit, |version| deposit.fork_version(version));
        deposit = message_root.as_ref().map_or(deposit, |root| deposit.deposit_message_root(root));
        deposit = data_root.as_ref().map_or(deposit, |root| deposit.deposit_data_root(root));
        deposit = self.network_names[0].map_or(deposit, |name| deposit.network_name(name));
        Ok(self.network_names[1].map_or(deposit, |name| deposit.eth2_network_name(name)))
    }

    fn item(self, signing_root: Result<[u8; 32], pointgate_proofs::Fault>) -> Result<Item, Fault> {
        let [pubkey, _, signature] = self.members?.required;
        let fault = |fault: pointgate_proofs::Invalid| Fault::new(fault.reason, &fault.field.unwrap_or_default());
        Ok(Item { pubkey, signing_root: signing_root.map_err(|own| fault(own.of_item(0)))?, signature })
    }
}

fn deposits(document: &Document, arguments: &Arguments, judge: &Judge) -> Result<Findings> {
    let entries: Vec<_> = document.records()?.into_iter().map(Entry::new).collect::<Result<_>>()?;
    let deposits = Vec::from_iter(entries.iter().map(Entry::deposit));
    let Screening { network, signing_roots, .. } =
        Screening::new(&deposits, arguments.deposits.network, Waivers::NONE)?;
    let located =
        entries.into_iter().zip(signing_roots).map(|(entry, root)| (entry.object.path.clone(), entry.item(root)));
    let mut verdicts = judge.verify(&Signatures, located.collect())?;
    for field in verdicts.invalid.iter_mut().flat_map(|entry| &mut entry.field).filter(|field| *field == "public_key") {
        *field = "pubkey".into();
    }
    Ok(Findings {
        layout: format!("deposit data for {network}"),
        noun: "deposit",
        checked: vec![
            format!("that each key signed its withdrawal credentials and amount, for {network}"),
            "the roots and the network that each entry states".into(),
        ],
        not_checked: vec!["that the withdrawal credentials and the amounts are the ones you intend".to_owned()],
        verdicts,
    })
}

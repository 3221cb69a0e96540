//! Ethereum's validator deposits, as the deposit tools write them and the beacon API lists them.
//!
//! Every rule but the signature is checked in this process, so that a service needs to verify only plain signatures.

use super::{Document, Examination, Reader, VerifiedFile, node::Node};
use anyhow::Result;
use pointgate_proofs::{
    Fault,
    schemes::signatures::{MESSAGE, PUBLIC_KEY, SIGNATURE},
    signatures::{Deposit, Screening},
};

const MARKS: &[&str] = &["withdrawal_credentials", "deposit_data_root"];

pub(super) const READER: Reader = Reader {
    kind: "deposits",
    description: "deposit data",
    marks: MARKS,
    members: &[&["pubkey", "signature"]],
    recognises: |document, _| document.has_member(MARKS),
    verify,
};

/// One object of the file.
struct Entry<'a> {
    pubkey: Vec<u8>,
    withdrawal_credentials: Vec<u8>,
    amount: u64,
    signature: Vec<u8>,
    fork_version: Option<Vec<u8>>,
    message_root: Option<Vec<u8>>,
    data_root: Option<Vec<u8>>,
    network_name: Option<&'a str>,
    /// As early files call it.
    eth2_network_name: Option<&'a str>,
}

impl<'a> Entry<'a> {
    fn read(object: &Node<'a>) -> Result<Result<Self, Fault>> {
        let required = |field| object.member(field).map(|member| member.hex(field));
        let given = |field| object.given(&[field]).next();
        let stated = |field| given(field).map(|member| member.hex(field)).transpose();
        let name = |field| given(field).map(|member| member.text()).transpose();
        let (pubkey, credentials) = (required("pubkey")?, required("withdrawal_credentials")?);
        let (amount, signature) = (object.member("amount")?.number()?, required("signature")?);
        let (network_name, eth2_network_name) = (name("network_name")?, name("eth2_network_name")?);
        Ok(pubkey.and_then(|pubkey| {
            Ok(Self {
                pubkey,
                withdrawal_credentials: credentials?,
                amount,
                signature: signature?,
                fork_version: stated("fork_version")?,
                message_root: stated("deposit_message_root")?,
                data_root: stated("deposit_data_root")?,
                network_name,
                eth2_network_name,
            })
        }))
    }

    fn deposit(&self) -> Deposit<'_> {
        let mut deposit = Deposit::new(&self.pubkey, &self.withdrawal_credentials, self.amount, &self.signature);
        deposit = self.fork_version.as_ref().map_or(deposit, |version| deposit.fork_version(version));
        deposit = self.message_root.as_ref().map_or(deposit, |root| deposit.deposit_message_root(root));
        deposit = self.data_root.as_ref().map_or(deposit, |root| deposit.deposit_data_root(root));
        deposit = self.network_name.map_or(deposit, |name| deposit.network_name(name));
        self.eth2_network_name.map_or(deposit, |name| deposit.eth2_network_name(name))
    }
}

fn verify(document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
    let intended = examination.take_network();
    examination.begin("signatures", Vec::new())?;
    let entries: Vec<_> = document.records().iter().map(Entry::read).collect::<Result<_>>()?;
    let deposits = entries.iter().map(|entry| entry.as_ref().map(Entry::deposit).map_err(Fault::clone));
    let Screening { network, signing_roots, mut warnings, .. } =
        Screening::new(&Vec::from_iter(deposits), intended, examination.allowed())?;
    for ((record, entry), root) in document.records().iter().zip(entries).zip(signing_roots) {
        let signed = |entry: Entry<'_>| {
            Ok(vec![PUBLIC_KEY.with(entry.pubkey), MESSAGE.with(root?), SIGNATURE.with(entry.signature)])
        };
        examination.add(record, entry.and_then(signed))?;
    }
    let signed = format!("that each key signed its withdrawal credentials and amount, for {network}");
    let mut verified = examination.finish(
        &format!("deposit data for {network}"),
        "deposit",
        &[&signed, "the roots and the network that each entry states, and the form of its credentials and amount"],
        &[
            "that the withdrawal credentials and the amounts are the ones you intend",
            "that no key has a deposit outside this file",
        ],
    )?;
    let fields = verified.invalid.iter_mut().flat_map(|entry| &mut entry.value.field);
    fields.filter(|field| *field == PUBLIC_KEY.name).for_each(|field| *field = "pubkey".into());
    for warning in &mut warnings {
        let Some((&first, others)) = warning.items.split_first() else { continue };
        let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        warning.detail = format!("{}{others}: {}", document.records()[first], warning.detail);
    }
    verified.warnings.append(&mut warnings);
    Ok(verified)
}

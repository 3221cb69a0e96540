//! Signed transactions: one in binary, or any number in hex, on lines or in JSON, where they may also be objects.

use super::{
    Demands, Document, Examination, Reader, VerifiedFile,
    blobs::is_blob,
    node::{Node, decode_hex},
    transaction_object::{self, BLOB_TYPE, LISTS, is_signed},
};
use alloy_rlp::Header;
use anyhow::{Result, ensure};
use pointgate_core::Reason;
use pointgate_formats::{hex, quoted};
use pointgate_proofs::{
    Fault,
    kzg::TransactionRules,
    request::Datum,
    schemes::transactions::{CHAIN_ID, MAX_BLOBS, SENDER, TRANSACTION, WRAPPER_VERSION},
};
use sha3::{Digest, Keccak256};

/// Where an answer of `eth_signTransaction` has the transaction's bytes, and the same as an object.
const RAW: &str = "raw";
const OBJECT: &str = "tx";

pub(super) const READER: Reader = Reader {
    kind: "transactions",
    description: "signed transactions",
    marks: &[RAW, "nonce"],
    members: &[&[OBJECT, "input", "data"], LISTS[0], LISTS[1], LISTS[2], LISTS[3], LISTS[4], LISTS[5]],
    recognises,
    verify,
};

/// The caller's rules, for a reader that enforces them itself.
pub(super) fn take_rules(examination: &mut Examination<'_>) -> Result<TransactionRules> {
    let mut rules = TransactionRules::new();
    if let Datum::Number(most) = *examination.take(MAX_BLOBS.name) {
        rules = rules.max_blobs(most.try_into()?);
    }
    if let Datum::Number(version) = *examination.take(WRAPPER_VERSION.name) {
        rules = rules.wrapper_version(version.try_into()?);
    }
    Ok(rules)
}

/// The list after a transaction's type, or all of a legacy one.
fn after_type(bytes: &[u8]) -> &[u8] {
    if let [..0x80, list @ ..] = bytes { list } else { bytes }
}

/// Whether the bytes are one list with room for a signature, perhaps after a type.
pub(super) fn is_whole_transaction(bytes: &[u8]) -> bool {
    let mut list = after_type(bytes);
    matches!(list, [0xf8..=0xfb, ..]) && Header::decode_bytes(&mut list, true).is_ok() && list.is_empty()
}

/// A blob transaction is known by its start, so that one which was cut short is named.
fn is_transaction(bytes: &[u8]) -> bool {
    matches!(bytes, [BLOB_TYPE, 0xf9..=0xfb, ..]) || is_whole_transaction(bytes)
}

fn is_transaction_in_hex(text: &str) -> bool {
    let start = hex::digits(text).get(..4).and_then(hex::decode);
    let is_whole = || hex::decode(text).is_some_and(|bytes| is_whole_transaction(&bytes));
    !is_blob(text) && start.is_some_and(|start| is_transaction(&start) || is_whole())
}

/// What its hash covers: a blob transaction less its wrapper, and all of any other.
fn as_in_a_block(bytes: &[u8]) -> Vec<u8> {
    let body = || {
        let wrapper = Header::decode_bytes(&mut bytes.strip_prefix(&[BLOB_TYPE])?, true).ok()?;
        let mut rest = wrapper;
        Header::decode_bytes(&mut rest, true).ok()?;
        Some([&[BLOB_TYPE], &wrapper[..wrapper.len() - rest.len()]].concat())
    };
    body().unwrap_or_else(|| bytes.to_vec())
}

/// The lines that are neither blank nor comments, without their quotes, and their numbers.
fn lines<'a>(document: &Document<'a>) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    let text = document.contents.text().unwrap_or_default();
    let lines = text.split_inclusive('\n').flat_map(|line| line.trim_end().split('\r'));
    let lines = lines.map(|line| line.trim().trim_end_matches([',', ';']).trim_matches(['"', '\'']));
    (1..).zip(lines).filter(|(_, line)| !(line.is_empty() || line.starts_with('#') || line.starts_with("//")))
}

/// A proof in binary or hex has no mark of its own, and may look like a transaction. So with a key, these do not count.
fn recognises(document: &Document<'_>, demands: &Demands) -> bool {
    let is_one = |text| if demands.has(CHAIN_ID.name) { !is_blob(text) } else { is_transaction_in_hex(text) };
    match document.records() {
        [] if demands.has_key() => false,
        [] if demands.has(CHAIN_ID.name) || is_transaction(document.contents.bytes()) => true,
        [] => lines(document).any(|(_, line)| is_one(line)),
        records => records
            .iter()
            .any(|record| record.has(&[RAW]) || is_signed(record) || record.value.text().is_some_and(is_one)),
    }
}

/// A transaction's bytes, and the sender that its file states.
type Found = Result<(Vec<u8>, Option<Vec<u8>>), Fault>;

fn verify(document: &Document<'_>, mut examination: Examination<'_>) -> Result<VerifiedFile> {
    let has_chain = examination.is_demanded(CHAIN_ID.name);
    examination.take_kzg_setup();
    examination.begin(if has_chain { "transactions" } else { "blob-transactions" }, Vec::new())?;
    let mut add = |location: String, found: Found| {
        if let Some((bytes, sender)) = found.as_ref().ok().filter(|_| !has_chain) {
            let is_other = is_whole_transaction(bytes) && as_in_a_block(bytes).len() == bytes.len();
            ensure!(!is_other, "{location} is a transaction without blobs; name its chain with --chain-id");
            ensure!(sender.is_none(), "{location} states its sender, which is checked only with --chain-id");
        }
        let item = |(bytes, sender): (Vec<u8>, Option<Vec<u8>>)| vec![TRANSACTION.with(bytes), SENDER.with(sender)];
        examination.add(location, found.map(item))
    };
    let form = if !document.records().is_empty() {
        for record in document.records() {
            add(record.to_string(), in_record(record)?)?;
        }
        "JSON"
    } else if document.contents.text().is_none() {
        let bytes = document.contents.bytes();
        ensure!(is_transaction(bytes), "it is neither text nor one whole transaction in binary");
        add(TRANSACTION.name.into(), Ok((bytes.to_vec(), None)))?;
        "binary"
    } else {
        in_lines(document, |number, bytes| add(format!("line {number}"), bytes.map(|bytes| (bytes, None))))?;
        "hex"
    };
    const BLOBS: &str = "that any blobs present match their versioned hashes, commitments and proofs";
    let (layout, checked, not_checked) = if has_chain {
        ("transactions", "the encoding and the chain id, and who signed", "the nonce, fees and balance")
    } else {
        let left = "the chain id and who signed, which --chain-id adds; the nonce, fees and balance";
        ("blob transactions", "the encoding, and that the signature recovers a key", left)
    };
    examination.finish(&format!("{layout}, in {form}"), "transaction", &[checked, BLOBS], &[not_checked])
}

/// A string, an object, or `raw` with an object that must be the same transaction.
fn in_record(record: &Node<'_>) -> Result<Found> {
    if record.value.object().is_none() {
        return Ok(record.hex(TRANSACTION.name).map(|bytes| (bytes, None)));
    }
    let is_described = !record.has(&[RAW]) || transaction_object::has_any_part(record);
    let objects = Vec::from_iter(record.optional(OBJECT).into_iter().chain(is_described.then(|| record.clone())));
    let encoded = objects.iter().map(transaction_object::encode).collect::<Result<Vec<_>>>()?;
    let stated = |name| {
        let members = objects.iter().chain([record]).filter_map(move |object| object.optional(name));
        members.filter(|member| !member.value.is_gap()).map(move |member| member.hex(name))
    };
    let found = || {
        let bytes = record.optional(RAW).map_or_else(|| Ok(encoded[0].clone()), |raw| raw.hex(TRANSACTION.name))?;
        let body = as_in_a_block(&bytes);
        if encoded.iter().any(|other| *other != bytes && *other != body) {
            return Err(Fault::new(Reason::HashMismatch, OBJECT).hint("the file states two different transactions"));
        }
        for hash in stated("hash") {
            if hash? != Keccak256::digest(&body)[..] {
                return Err(Fault::new(Reason::HashMismatch, "hash"));
            }
        }
        let senders = stated("from").collect::<Result<Vec<_>, _>>()?;
        if senders.iter().any(|sender| *sender != senders[0]) {
            return Err(Fault::new(Reason::NotAllowed, "from").hint("the file states two senders"));
        }
        Ok((bytes, senders.into_iter().next()))
    };
    Ok(found())
}

/// One transaction a line, or a single one that is wrapped over short lines, as `xxd -p` writes it.
fn in_lines(document: &Document<'_>, mut add: impl FnMut(usize, Result<Vec<u8>, Fault>) -> Result<()>) -> Result<()> {
    const WIDEST_WRAPPING: usize = 1024;
    const LONGEST_HEADER: usize = 100;
    let Some((first_number, first)) = lines(document).next() else { return Ok(()) };
    let is_header = first.len() < LONGEST_HEADER && !hex::digits(first).bytes().all(|byte| byte.is_ascii_hexdigit());
    ensure!(!is_header, "line {first_number}, {}, is not hex; start a header with #", quoted(first));
    if first.len() <= WIDEST_WRAPPING && lines(document).skip(1).all(|(_, line)| hex::digits(line) == line) {
        let joined = hex::decode(&String::from_iter(lines(document).map(|(_, line)| line)));
        if let Some(bytes) = joined.filter(|bytes| is_whole_transaction(bytes)) {
            return add(first_number, Ok(bytes));
        }
    }
    lines(document).try_for_each(|(number, line)| {
        ensure!(
            !line.contains([',', ';', ' ', '\t']),
            "line {number} has several values; write one transaction a line"
        );
        add(number, decode_hex(line, TRANSACTION.name))
    })
}

//! A signed transaction as JSON-RPC writes it, turned back into the bytes that were signed and sent.
//!
//! So nothing that the object states escapes the verifier.

use super::{
    blobs::{COMMITMENT_LISTS, PROOF_LISTS, STATED_HASHES},
    node::Node,
};
use alloy_rlp::{Encodable, Header};
use anyhow::{Context, Result, bail, ensure};
use pointgate_formats::{hex, json::Value, number};

pub(super) const BLOB_TYPE: u8 = 3;

#[derive(Clone, Copy)]
enum Form {
    Number,
    Bytes,
    /// Null for a transaction that makes a contract.
    Recipient,
    List(&'static Form),
    Object(&'static [Part]),
}

/// A member under each of its names. Those that are given must agree.
type Part = (&'static [&'static str], Form);

const BYTE_STRINGS: Form = Form::List(&Form::Bytes);
const CHAIN_ID: Part = (&["chainId"], Form::Number);
const NONCE: Part = (&["nonce"], Form::Number);
const GAS_PRICE: Part = (&["gasPrice"], Form::Number);
const FEES: &[Part] = &[(&["maxPriorityFeePerGas"], Form::Number), (&["maxFeePerGas"], Form::Number)];
const CALL: &[Part] = &[
    (&["gas", "gasLimit"], Form::Number),
    (&["to"], Form::Recipient),
    (&["value"], Form::Number),
    (&["input", "data"], Form::Bytes),
];
const ADDRESS: Part = (&["address"], Form::Bytes);
const ACCESS_LIST: Part = (&["accessList"], Form::List(&Form::Object(&[ADDRESS, (&["storageKeys"], BYTE_STRINGS)])));
const BLOB_HASHES: &[Part] = &[(&["maxFeePerBlobGas"], Form::Number), (&STATED_HASHES, BYTE_STRINGS)];
const V: Part = (&["v", "yParity"], Form::Number);
const R: Part = (&["r"], Form::Number);
const S: Part = (&["s"], Form::Number);
const AUTHORISATIONS: Part = (&["authorizationList"], Form::List(&Form::Object(&[CHAIN_ID, ADDRESS, NONCE, V, R, S])));
const SIDECAR: [Part; 3] =
    [(&["blobs"], BYTE_STRINGS), (&COMMITMENT_LISTS, BYTE_STRINGS), (&PROOF_LISTS, BYTE_STRINGS)];

/// Its members that can be long. One that a transaction's type lacks must be empty.
pub(super) const LISTS: [&[&str]; 6] =
    [ACCESS_LIST.0, AUTHORISATIONS.0, &STATED_HASHES, SIDECAR[0].0, &COMMITMENT_LISTS, &PROOF_LISTS];

/// Tools leave zero or null where a signature is still to come.
pub(super) fn is_signed(record: &Node<'_>) -> bool {
    record.has(NONCE.0) && record.optional("r").is_some_and(|r| !r.value.is_gap() && r.number().ok() != Some(0))
}

/// Whether the object says anything of a transaction's contents.
pub(super) fn has_any_part(record: &Node<'_>) -> bool {
    let parts =
        [&[CHAIN_ID, NONCE, GAS_PRICE, V, R, S, ACCESS_LIST, AUTHORISATIONS], FEES, CALL, BLOB_HASHES, &SIDECAR];
    parts.into_iter().flatten().any(|part| record.has(part.0))
}

/// The raw transaction: in its network form, if the object has blobs.
pub(super) fn encode(object: &Node<'_>) -> Result<Vec<u8>> {
    let type_number = object.given(&["type"]).next().map_or(Ok(0), |member| member.number())?;
    let unsigned: &[&[Part]] = match type_number {
        0 => &[&[NONCE, GAS_PRICE], CALL],
        1 => &[&[CHAIN_ID, NONCE, GAS_PRICE], CALL, &[ACCESS_LIST]],
        2 => &[&[CHAIN_ID, NONCE], FEES, CALL, &[ACCESS_LIST]],
        3 => &[&[CHAIN_ID, NONCE], FEES, CALL, &[ACCESS_LIST], BLOB_HASHES],
        4 => &[&[CHAIN_ID, NONCE], FEES, CALL, &[ACCESS_LIST, AUTHORISATIONS]],
        _ => bail!("{object} is of type {type_number}; only types 0 to 4 are read"),
    };
    let mut parts = [&unsigned.concat()[..], &[V, R, S]].concat();
    let mut encoded = list(&members(object, &parts)?);
    let length = |part: Part| object.given(part.0).next().and_then(|list| list.value.array()).map_or(0, <[_]>::len);
    if type_number == u64::from(BLOB_TYPE) && length(SIDECAR[0]) > 0 {
        let wrapper_version: &[u8] = if length(SIDECAR[2]) == length(SIDECAR[0]) { &[] } else { &[1] };
        encoded = list(&[&encoded, wrapper_version, &members(object, &SIDECAR)?].concat());
        parts.extend(SIDECAR);
    }
    let mut unused = LISTS.iter().filter(|names| !parts.iter().any(|part| part.0 == **names));
    if let Some(list) = unused.find_map(|names| object.given(names).find(|list| list.value.array() != Some(&[]))) {
        bail!("{list} has no place in this transaction, of type {type_number}");
    }
    if type_number > 0 {
        for v in object.given(V.0) {
            ensure!(v.number()? <= 1, "{v} must be 0 or 1 in a transaction of type {type_number}");
        }
        encoded.insert(0, type_number as u8);
    } else if let Some(chain) = object.given(CHAIN_ID.0).next() {
        let signed_for = object.member("v")?.number()?.saturating_sub(35) / 2;
        ensure!(chain.number()? == signed_for, "{chain} is not the chain that v names");
    }
    Ok(encoded)
}

fn members(object: &Node<'_>, parts: &[Part]) -> Result<Vec<u8>> {
    let mut payload = Vec::new();
    for &(names, form) in parts {
        let values = object.given(names).map(|member| value(&member, form)).collect::<Result<Vec<_>>>()?;
        match (values.first(), form) {
            (Some(first), _) if values.iter().all(|other| other == first) => payload.extend(first),
            (Some(_), _) => bail!("{object} has two values for {}", names[0]),
            (None, Form::Recipient) => [0u8; 0].encode(&mut payload),
            (None, _) => bail!("{object} has no member {}", names[0]),
        }
    }
    Ok(payload)
}

fn value(node: &Node<'_>, form: Form) -> Result<Vec<u8>> {
    Ok(match (form, node.value) {
        (Form::Number, Value::Count(count)) => alloy_rlp::encode(count),
        (Form::Number, _) => {
            let word =
                number::word(node.text()?.trim()).ok().with_context(|| format!("{node} is no number of 256 bits"))?;
            alloy_rlp::encode(&word[word.iter().take_while(|byte| **byte == 0).count()..])
        }
        (Form::Bytes | Form::Recipient, _) => {
            alloy_rlp::encode(&hex::decode(node.text()?).with_context(|| format!("{node} is not hex"))?[..])
        }
        (Form::List(form), _) => {
            list(&node.entries()?.iter().map(|entry| value(entry, *form)).collect::<Result<Vec<_>>>()?.concat())
        }
        (Form::Object(parts), _) => list(&members(node, parts)?),
    })
}

fn list(payload: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::new();
    Header { list: true, payload_length: payload.len() }.encode(&mut encoded);
    encoded.extend(payload);
    encoded
}

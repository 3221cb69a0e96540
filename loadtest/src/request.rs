//! Cases encoded ahead of time, so that sending one costs the generator little.

use crate::{
    cases::{CHAIN, Case, Input},
    verdict::Verdict,
};
use bytes::Bytes;
use clap::ValueEnum;
use const_hex::encode_prefixed as hex;
use pointgate_proto::v1::{
    BlobTransactionItem, CheckPairingsRequest, Equation, Pair, TransactionItem, ValidateRequest,
    VerifyBlobTransactionsRequest, VerifyBlobsRequest, VerifyCellsRequest, VerifyGroth16Request, VerifyPlonkRequest,
    VerifySignaturesRequest, VerifyTransactionsRequest,
};
use serde_json::{Value, json};
use std::{fmt, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    /// REST with points in hex
    Json,
    /// REST with points back to back, or a transaction in binary; equations go as JSON
    Packed,
    /// gRPC with a list of points
    Grpc,
    /// gRPC with points back to back
    GrpcPacked,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no protocol is hidden").get_name())
    }
}

pub struct Request {
    pub message: Message,
    pub expected: Verdict,
}

pub enum Message {
    Rest { path: String, content_type: &'static str, body: Bytes },
    Validate(ValidateRequest),
    CheckPairings(CheckPairingsRequest),
    VerifyTransactions(VerifyBlobTransactionsRequest),
    VerifySenders(VerifyTransactionsRequest),
    VerifyBlobs(VerifyBlobsRequest),
    VerifyCells(VerifyCellsRequest),
    VerifySignatures(VerifySignaturesRequest),
    VerifyGroth16(VerifyGroth16Request),
    VerifyPlonk(VerifyPlonkRequest),
}

/// Every case in every protocol. Neighbours differ in both, so that concurrent requests do not repeat points.
pub fn prepare(cases: &[Case], protocols: &[Protocol]) -> Arc<[Request]> {
    (0..protocols.len())
        .flat_map(|shift| cases.iter().zip(protocols.iter().cycle().skip(shift)))
        .map(|(case, &protocol)| Request { message: Message::new(case, protocol), expected: case.expected.clone() })
        .collect()
}

impl Message {
    pub fn new(case: &Case, protocol: Protocol) -> Self {
        let curve = case.curve;
        let rest = matches!(protocol, Protocol::Json | Protocol::Packed);
        match &case.input {
            &Input::Points { group, width, ref packed, reject_identity } => {
                let options =
                    ValidateRequest { curve: curve.into(), group: group.into(), reject_identity, ..Default::default() };
                match protocol {
                    Protocol::Json => {
                        let points: Vec<String> = packed.chunks(width).map(hex).collect();
                        let body = json!({"curve": curve, "group": group, "reject_identity": reject_identity, "points": points});
                        Self::json("/v1/validate", &body)
                    }
                    Protocol::Packed => Self::Rest {
                        path: format!("/v1/validate?curve={curve}&group={group}&reject_identity={reject_identity}"),
                        content_type: "application/octet-stream",
                        body: packed.clone(),
                    },
                    Protocol::Grpc => {
                        let points = packed.chunks(width).map(|point| packed.slice_ref(point)).collect();
                        Self::Validate(ValidateRequest { points, ..options })
                    }
                    Protocol::GrpcPacked => Self::Validate(ValidateRequest { packed: packed.clone(), ..options }),
                }
            }
            Input::Equations(equations) if rest => {
                let pair = |(g1, g2): &(Bytes, Bytes)| json!({"g1": hex(g1), "g2": hex(g2)});
                let equation = |pairs: &Vec<_>| json!({"pairs": pairs.iter().map(pair).collect::<Value>()});
                Self::json_equations(curve, equations.iter().map(equation).collect())
            }
            Input::Equations(equations) => {
                let pair = |(g1, g2)| Pair { g1, g2 };
                let equation =
                    |pairs: &Vec<_>| Equation { pairs: pairs.iter().cloned().map(pair).collect(), input: None };
                Self::grpc_equations(curve, equations.iter().map(equation).collect())
            }
            Input::Scheme { name, body } => Self::json(&format!("/v1/verify/{name}"), body),
            Input::CallData(input) if rest => Self::json_equations(curve, vec![json!({"input": hex(input)})]),
            Input::CallData(input) => {
                Self::grpc_equations(curve, vec![Equation { pairs: Vec::new(), input: Some(input.clone()) }])
            }
            Input::Signed(items) => Self::signed(items, protocol),
            Input::Transaction { bytes, wrapper_version, blobs } => {
                Self::transaction(bytes.clone(), (*wrapper_version).into(), *blobs as u32, protocol)
            }
        }
    }

    fn signed(items: &[TransactionItem], protocol: Protocol) -> Self {
        const PATH: &str = "/v1/verify/transactions";
        match (protocol, items) {
            (Protocol::Packed, [TransactionItem { transaction, sender: None, public_key: None }]) => Self::Rest {
                path: format!("{PATH}?chain_id={CHAIN}"),
                content_type: "application/octet-stream",
                body: transaction.clone(),
            },
            (Protocol::Json | Protocol::Packed, _) => {
                let item = |TransactionItem { transaction, sender, public_key }: &_| {
                    let [sender, public_key] = [sender, public_key].map(|bytes| bytes.as_ref().map(hex));
                    json!({"transaction": hex(transaction), "sender": sender, "public_key": public_key})
                };
                Self::json(PATH, &json!({"chain_id": CHAIN, "items": Value::from_iter(items.iter().map(item))}))
            }
            (Protocol::Grpc | Protocol::GrpcPacked, _) => Self::VerifySenders(VerifyTransactionsRequest {
                chain_id: CHAIN.into(),
                items: items.into(),
                ..Default::default()
            }),
        }
    }

    fn transaction(transaction: Bytes, wrapper_version: u32, max_blobs: u32, protocol: Protocol) -> Self {
        const PATH: &str = "/v1/verify/blob-transactions";
        match protocol {
            Protocol::Json => {
                let items = [json!({"transaction": hex(transaction)})];
                Self::json(PATH, &json!({"items": items, "wrapper_version": wrapper_version, "max_blobs": max_blobs}))
            }
            Protocol::Packed => {
                let path = format!("{PATH}?wrapper_version={wrapper_version}&max_blobs={max_blobs}");
                Self::Rest { path, content_type: "application/octet-stream", body: transaction }
            }
            Protocol::Grpc | Protocol::GrpcPacked => Self::VerifyTransactions(VerifyBlobTransactionsRequest {
                items: vec![BlobTransactionItem { transaction }],
                wrapper_version: Some(wrapper_version),
                max_blobs: Some(max_blobs),
                ..Default::default()
            }),
        }
    }

    pub fn json(path: &str, body: &Value) -> Self {
        Self::Rest { path: path.into(), content_type: "application/json", body: body.to_string().into() }
    }

    fn json_equations(curve: &str, equations: Vec<Value>) -> Self {
        Self::json("/v1/pairing-check", &json!({"curve": curve, "equations": equations}))
    }

    fn grpc_equations(curve: &str, equations: Vec<Equation>) -> Self {
        Self::CheckPairings(CheckPairingsRequest { curve: curve.into(), equations, ..Default::default() })
    }
}

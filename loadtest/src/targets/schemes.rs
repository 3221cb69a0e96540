//! Valid requests for the schemes of `/v1/verify` that have no workload, in JSON and over gRPC.

use super::work::Work;
use crate::{
    request::{Message, Protocol, Request},
    verdict::Verdict,
};
use bytes::Bytes;
use const_hex::encode_prefixed as hex;
use pointgate_core::typed::Bn254;
use pointgate_proofs::{
    Error, Report, Verifier,
    kzg::{CELL_BYTES, CELLS_PER_BLOB, Cell, example::Sidecar},
    signatures::{ETHEREUM_DST, Signed, Suite},
    snark::{
        self,
        example::{Example, Setup},
    },
};
use pointgate_proto::v1;
use serde_json::{Value, json};

const SNARK_INPUTS: usize = 2;

fn work(
    name: &str,
    scheme: &str,
    json: &Value,
    grpc: Message,
    verify: impl Fn() -> Result<Report, Error> + Sync + 'static,
) -> Work {
    let count = json["items"].as_array().map_or(0, Vec::len);
    let expected = Verdict { identity_count: None, ..Verdict::expected(&vec![None; count], 0) };
    let messages = [(Protocol::Json, Message::json(&format!("/v1/verify/{scheme}"), json)), (Protocol::Grpc, grpc)];
    let request = |(protocol, message)| (protocol, [Request { message, expected: expected.clone() }].into());
    Work {
        name: format!("{count} {name}{}", if count == 1 { "" } else { "s" }),
        requests: messages.map(request).into(),
        reference: Box::new(move |_| verify().is_ok_and(|report| report.is_valid())),
    }
}

/// With blob proofs.
pub fn blobs(verifier: Verifier, count: u64) -> Work {
    let sidecars = Vec::from_iter((0..count).map(Sidecar::with_blob_proof));
    let in_json = |it: &Sidecar| json!({"blob": hex(&it.blob), "commitment": hex(&it.commitment), "proofs": [hex(&it.proofs[0])]});
    let in_protobuf = |it: Sidecar| v1::BlobItem {
        blob: it.blob.into(),
        commitment: it.commitment.into(),
        proofs: it.proofs.into_iter().map(Bytes::from).collect(),
        versioned_hash: None,
    };
    let json = json!({"items": Value::from_iter(sidecars.iter().map(in_json))});
    let items = sidecars.iter().cloned().map(in_protobuf).collect();
    let grpc = Message::VerifyBlobs(v1::VerifyBlobsRequest { items, ..Default::default() });
    work("blob", "blobs", &json, grpc, move || verifier.blobs(&Vec::from_iter(sidecars.iter().map(Sidecar::as_item))))
}

/// The first half of a blob's cells are the blob itself, so only those are sent.
pub fn cells(verifier: Verifier, count: usize) -> Work {
    let cells_of = |sidecar: Sidecar| {
        let cell = |index: usize| v1::CellItem {
            commitment: sidecar.commitment.clone().into(),
            index: Some(index as u64),
            cell: Bytes::copy_from_slice(&sidecar.blob[index * CELL_BYTES..][..CELL_BYTES]),
            proof: sidecar.proofs[index].clone().into(),
        };
        Vec::from_iter((0..CELLS_PER_BLOB / 2).map(cell))
    };
    let items = Vec::from_iter((0..).map(Sidecar::with_cell_proofs).flat_map(cells_of).take(count));
    let in_json = |it: &v1::CellItem| {
        let v1::CellItem { commitment, index, cell, proof } = it;
        json!({"commitment": hex(commitment), "index": index, "cell": hex(cell), "proof": hex(proof)})
    };
    let json = json!({"items": Value::from_iter(items.iter().map(in_json))});
    let grpc = Message::VerifyCells(v1::VerifyCellsRequest { items: items.clone(), ..Default::default() });
    work("cell", "cells", &json, grpc, move || {
        verifier
            .cells(&Vec::from_iter(items.iter().map(|it| Cell::new(&it.commitment, it.index(), &it.cell, &it.proof))))
    })
}

/// On distinct messages.
pub fn signatures(verifier: Verifier, count: u32) -> Work {
    let sign = |number: u32| {
        let message = number.to_be_bytes().repeat(8);
        let secret = blst::min_pk::SecretKey::key_gen(&message, &[]).expect("32 bytes make a key");
        v1::SignatureItem {
            signature: secret.sign(&message, ETHEREUM_DST.as_bytes(), &[]).to_bytes().to_vec().into(),
            public_key: Some(secret.sk_to_pk().to_bytes().to_vec().into()),
            message: Some(message.into()),
            ..Default::default()
        }
    };
    let items = Vec::from_iter((0..count).map(sign));
    let in_json = |it: &v1::SignatureItem| {
        let key = hex(it.public_key());
        json!({"signature": hex(&it.signature), "public_key": key, "message": hex(it.message())})
    };
    let json = json!({"items": Value::from_iter(items.iter().map(in_json))});
    let grpc = Message::VerifySignatures(v1::VerifySignaturesRequest { items: items.clone(), ..Default::default() });
    work("signature", "signatures", &json, grpc, move || {
        let signed =
            items.iter().map(|it| Signed::new(&it.signature).public_key(it.public_key()).message(it.message()));
        verifier.signatures(&Vec::from_iter(signed), Suite::ETHEREUM)
    })
}

/// In the `evm` encoding, with the key in each request.
pub fn groth16(verifier: Verifier, count: usize) -> Work {
    let setup = Setup::<Bn254>::new(snark::Protocol::Groth16, SNARK_INPUTS, 1);
    let proofs = Vec::from_iter((0..count).map(|number| setup.proof(number)));
    let in_json = |it: &Example| json!({"proof": hex(&it.evm), "inputs": it.inputs});
    let in_protobuf = |it: Example| v1::SnarkProof { proof: it.evm.into(), inputs: it.inputs, ..Default::default() };
    let json = json!({"key": setup.snarkjs_key(), "items": Value::from_iter(proofs.iter().map(in_json))});
    let grpc = Message::VerifyGroth16(v1::VerifyGroth16Request {
        key_json: setup.snarkjs_key().to_string(),
        items: proofs.iter().cloned().map(in_protobuf).collect(),
        ..Default::default()
    });
    let key = setup.key();
    work("Groth16 proof", "groth16", &json, grpc, move || {
        verifier.groth16(&key, &Vec::from_iter(proofs.iter().map(Example::as_evm_item)))
    })
}

/// As snarkjs writes them, with the key in each request.
pub fn plonk(verifier: Verifier, count: usize) -> Work {
    let setup = Setup::<Bn254>::new(snark::Protocol::Plonk, SNARK_INPUTS, 1);
    let proofs = Vec::from_iter((0..count).map(|number| setup.proof(number)));
    let in_json = |it: &Example| json!({"proof": it.json.parse::<Value>().expect("JSON"), "inputs": it.inputs});
    let in_protobuf = |it: Example| v1::SnarkProof { proof_json: it.json, inputs: it.inputs, ..Default::default() };
    let json = json!({"key": setup.snarkjs_key(), "items": Value::from_iter(proofs.iter().map(in_json))});
    let grpc = Message::VerifyPlonk(v1::VerifyPlonkRequest {
        key_json: setup.snarkjs_key().to_string(),
        items: proofs.iter().cloned().map(in_protobuf).collect(),
        ..Default::default()
    });
    let key = setup.key();
    work("PLONK proof", "plonk", &json, grpc, move || {
        verifier.plonk(&key, &Vec::from_iter(proofs.iter().map(Example::as_item)))
    })
}

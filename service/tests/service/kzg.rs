//! Blob transactions, blobs, cells and openings, over REST and gRPC.

use crate::support::*;
use ark_bls12_381::{Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use bytes::Bytes;
use const_hex::encode_prefixed as hex;
use pointgate_proofs::kzg::{
    CELL_BYTES,
    example::{Sidecar, transaction},
};
use pointgate_proto::v1::{verifier_client::VerifierClient, *};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const TRANSACTIONS: &str = "/v1/verify/blob-transactions";

/// Each invalid item as "index reason field".
fn over_rest(reply: &Reply) -> Vec<String> {
    let entries = reply.ok()["invalid"].as_array().unwrap().clone();
    let described =
        |((index, reason), entry): (_, Value)| format!("{index} {reason} {}", entry["field"].as_str().unwrap_or(""));
    reply.named().into_iter().zip(entries).map(described).collect()
}

fn over_grpc(response: tonic::Response<VerifyResponse>) -> Vec<String> {
    let response = response.into_inner();
    assert_eq!(response.valid, response.invalid.is_empty());
    response.invalid.iter().map(|bad| format!("{} {} {}", bad.index, bad.reason, bad.field)).collect()
}

fn versioned_hash(commitment: &[u8]) -> Bytes {
    [&[1], &Sha256::digest(commitment)[1..]].concat().into()
}

fn scalar(value: u8) -> Bytes {
    [&[0; 31][..], &[value]].concat().into()
}

fn multiple<A: AffineRepr<ScalarField = Fr>>(factor: impl Into<Fr>) -> Bytes {
    let mut bytes = Vec::new();
    (A::generator() * factor.into()).into().serialize_compressed(&mut bytes).unwrap();
    bytes.into()
}

#[tokio::test]
async fn transactions_get_the_same_verdicts_in_every_form() {
    let (_server, client) = start(&[]).await;
    let old = Sidecar::with_blob_proof(1);
    let new = Sidecar::with_cell_proofs(2);
    let transactions =
        [vec![new.clone()], vec![new.clone().forged()], vec![old], vec![new.clone(), new]].map(|it| transaction(&it));
    let expected = ["1 equation_false ", "2 not_allowed wrapper_version", "3 not_allowed blobs", "4 bad_encoding type"];

    let mut items: Vec<_> = transactions.iter().map(|bytes| json!({"transaction": hex(bytes)})).collect();
    items.push(json!({}));
    assert_eq!(over_rest(&client.post(TRANSACTIONS, &json!({"items": items, "max_blobs": 1})).await), expected);

    let item = |bytes: &Vec<u8>| BlobTransactionItem { transaction: bytes.clone().into() };
    let items: Vec<_> = transactions.iter().map(item).chain([BlobTransactionItem::default()]).collect();
    let request = VerifyBlobTransactionsRequest { items, max_blobs: Some(1), ..Default::default() };
    let mut verifier = VerifierClient::new(client.channel().await);
    assert_eq!(over_grpc(verifier.verify_blob_transactions(request.clone()).await.unwrap()), expected);
    let items = request.items[..1].to_vec();
    let request = VerifyBlobTransactionsRequest { items, wrapper_version: Some(0), ..Default::default() };
    assert_eq!(over_grpc(verifier.verify_blob_transactions(request).await.unwrap()), ["0 not_allowed wrapper_version"]);

    for (version, expected) in [(0, &[][..]), (1, &["0 not_allowed wrapper_version"])] {
        let reply =
            client.post_packed(&format!("{TRANSACTIONS}?wrapper_version={version}"), transactions[2].clone()).await;
        assert_eq!(over_rest(&reply), expected);
    }
    for (option, value) in [("max_blobs", 0), ("wrapper_version", 2), ("wrapper_version", 256)] {
        assert_eq!(client.post(TRANSACTIONS, &json!({"items": [], option: value})).await.problem(400)["field"], option);
    }
    assert_eq!(client.metric("proofs_total", "blob-transactions").await, 13.0);
    assert_eq!(client.metric("invalid_proofs_total", r#"equation_false",scheme="blob-transactions"#).await, 2.0);
}

#[tokio::test]
async fn blobs_get_the_same_verdicts_on_both_transports() {
    let (_server, client) = start(&[]).await;
    let item = |sidecar: Sidecar| BlobItem {
        versioned_hash: Some(versioned_hash(&sidecar.commitment)),
        blob: sidecar.blob.into(),
        commitment: sidecar.commitment.into(),
        proofs: sidecar.proofs.into_iter().map(Bytes::from).collect(),
    };
    let old = item(Sidecar::with_blob_proof(1));
    let new = item(Sidecar::with_cell_proofs(2));
    let mut items = vec![old.clone(), new.clone(), new.clone(), new, old.clone(), old, BlobItem::default()];
    items[1].versioned_hash = None;
    items[2].proofs.swap(5, 6);
    items[3].proofs[17] = [&[0x80][..], &[0; 47]].concat().into();
    items[4].versioned_hash = Some(scalar(1));
    items[5].versioned_hash = Some(Bytes::new());
    let expected = [
        "2 equation_false ",
        "3 not_in_subgroup proofs[17]",
        "4 hash_mismatch versioned_hash",
        "5 bad_length versioned_hash",
        "6 bad_length blob",
    ];

    let in_json = |item: &BlobItem| {
        let proofs: Vec<_> = item.proofs.iter().map(hex).collect();
        let hash = item.versioned_hash.as_ref().map(hex);
        json!({"blob": hex(&item.blob), "commitment": hex(&item.commitment), "proofs": proofs, "versioned_hash": hash})
    };
    let body = json!({"items": Vec::from_iter(items.iter().map(in_json))});
    assert_eq!(over_rest(&client.post("/v1/verify/blobs", &body).await), expected);
    let request = VerifyBlobsRequest { items, ..Default::default() };
    assert_eq!(over_grpc(VerifierClient::new(client.channel().await).verify_blobs(request).await.unwrap()), expected);
    let not_hex = json!({"items": [{"proofs": ["00", "0xzz"]}]});
    assert_eq!(over_rest(&client.post("/v1/verify/blobs", &not_hex).await), ["0 bad_hex proofs[1]"]);
}

#[tokio::test]
async fn cells_get_the_same_verdicts_on_both_transports() {
    let (_server, client) = start(&[]).await;
    let sidecar = Sidecar::with_cell_proofs(3);
    let item = |(cell, index): (usize, _)| CellItem {
        commitment: sidecar.commitment.clone().into(),
        index,
        cell: sidecar.blob[cell * CELL_BYTES..][..CELL_BYTES].to_vec().into(),
        proof: sidecar.proofs[cell].clone().into(),
    };
    let items = [(0, Some(0)), (9, Some(9)), (9, Some(8)), (9, Some(9 + (1 << 32))), (0, None)].map(item).to_vec();
    let expected = ["2 equation_false ", "3 bad_index index", "4 bad_index index"];

    let in_json = |CellItem { commitment, index, cell, proof }: &CellItem| json!({"commitment": hex(commitment), "index": index, "cell": hex(cell), "proof": hex(proof)});
    let body = json!({"items": Vec::from_iter(items.iter().map(in_json))});
    assert_eq!(over_rest(&client.post("/v1/verify/cells", &body).await), expected);
    let request = VerifyCellsRequest { items, ..Default::default() };
    assert_eq!(over_grpc(VerifierClient::new(client.channel().await).verify_cells(request).await.unwrap()), expected);
}

#[tokio::test]
async fn openings_are_verified_under_the_setup_that_was_named() {
    // With τ = 2. X² has the value 9 at 3, and the quotient X + 3.
    let g1 = Vec::from_iter((0..64).map(|exponent| hex(multiple::<G1Affine>(1u128 << exponent))));
    let g2 = Vec::from_iter((0..65).map(|exponent| hex(multiple::<G2Affine>(1u128 << exponent))));
    let [commitment, proof] = [4, 2 + 3].map(multiple::<G1Affine>);
    let input = [&versioned_hash(&commitment), &scalar(3), &scalar(9), &commitment, &proof].map(Bytes::as_ref).concat();
    let honest = OpeningItem { commitment, z: scalar(3), y: scalar(9), proof, input: Bytes::new() };
    let call = OpeningItem { input: input.into(), ..Default::default() };
    let both = OpeningItem { y: scalar(8), ..call.clone() };
    let items = vec![honest.clone(), call, OpeningItem { y: scalar(8), ..honest }, both, OpeningItem::default()];
    let expected = ["2 equation_false ", "3 bad_length input", "4 bad_length z"];

    let in_json = |OpeningItem { commitment, z, y, proof, input }: &OpeningItem| json!({"commitment": hex(commitment), "z": hex(z), "y": hex(y), "proof": hex(proof), "input": hex(input)});
    let body = json!({"items": Vec::from_iter(items.iter().map(in_json)), "allow": ["known_tau"]});
    let in_text = format!("64\n65\n{}\n{}\n", g1.join("\n"), g2.join("\n"));
    for (name, setup) in
        [("setup.json", json!({"g1_monomial": g1, "g2_monomial": g2}).to_string()), ("setup.txt", in_text)]
    {
        let (_server, client) = start(&["--kzg-setup", scratch_file(name, &setup).to_str().unwrap()]).await;
        assert_eq!(over_rest(&client.post("/v1/verify/openings", &body).await), expected);
        let request =
            VerifyOpeningsRequest { items: items.clone(), allow: vec!["known_tau".into()], ..Default::default() };
        let response = VerifierClient::new(client.channel().await).verify_openings(request).await;
        assert_eq!(over_grpc(response.unwrap()), expected);
        let waiving = json!({"items": [], "allow": ["known_tau"]});
        let refusal = client.post("/v1/verify/blob-commitments", &waiving).await.problem(400);
        assert!(refusal["detail"].as_str().unwrap().contains("Lagrange"), "{refusal}");
        for scheme in ["transactions", "blob-transactions", "blobs", "blob-commitments", "cells", "openings"] {
            let mut request = json!({"items": []});
            if scheme == "transactions" {
                request["chain_id"] = 1.into();
            }
            let refusal = client.post(&format!("/v1/verify/{scheme}"), &request).await.problem(400);
            assert!(refusal["detail"].as_str().unwrap().contains("known_tau"), "{refusal}");
        }
        assert_eq!(client.post("/v1/verify/signatures", &json!({"items": []})).await.ok()["valid"], true);
    }
    let (_server, mainnet) = start(&[]).await;
    assert_eq!(mainnet.post("/v1/verify/openings", &body).await.ok()["invalid_count"], 5);

    let broken = json!({"g1_monomial": ([&g1[..63], &g1[..1]].concat()), "g2_monomial": g2}).to_string();
    let refusal = try_start(&["--kzg-setup", scratch_file("broken-setup.json", &broken).to_str().unwrap()]).await;
    assert!(format!("{:#}", refusal.err().unwrap()).contains("not the powers of one secret"));
}

#[tokio::test]
async fn the_table_for_blobs_without_proofs_is_counted_once_it_is_needed() {
    let (_server, client) = start(&[]).await;
    let Sidecar { blob, commitment, proofs, .. } = Sidecar::with_blob_proof(1);
    let proved = json!({"blob": hex(&blob), "commitment": hex(&commitment), "proofs": [hex(&proofs[0])]});
    assert_eq!(client.post("/v1/verify/blobs", &json!({"items": [proved]})).await.ok()["valid"], true);
    assert_eq!(client.metric("key_bytes", "").await, 0.0);

    let hashed = json!({"blob": hex(&blob), "versioned_hash": hex(versioned_hash(&commitment))});
    let emptied = json!({"blob": hex(&blob), "commitment": hex(&commitment), "versioned_hash": ""});
    for _ in 0..2 {
        let reply = client.post("/v1/verify/blob-commitments", &json!({"items": [hashed, emptied]})).await;
        assert_eq!(over_rest(&reply), ["1 bad_length versioned_hash"]);
        assert_eq!(reply.ok()["results"], json!([{"commitment": hex(&commitment)}, null]));
        let table = pointgate_proofs::kzg::Setup::TABLE_BYTES;
        assert_eq!(client.metric("key_bytes", "").await, table as f64);
    }
}

//! BLS signatures over both transports.

use crate::{
    public_data::cases,
    support::{Client, start},
};
use blst::{min_pk, min_sig};
use bytes::Bytes;
use pointgate_proofs::signatures::ETHEREUM_DST;
use pointgate_proto::v1::{SignatureItem, VerifySignaturesRequest, verifier_client::VerifierClient};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use tonic::Code;

const PATH: &str = "/v1/verify/signatures";
const FALSE: &str = "equation_false";

/// An invalid item's index, reason and field.
type Fault = (u64, String, String);

fn faults(expected: &[(u64, &str, &str)]) -> Vec<Fault> {
    expected.iter().map(|&(index, reason, field)| (index, reason.into(), field.into())).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn bytes(value: &Value) -> Option<Bytes> {
    value.as_str().map(|digits| const_hex::decode(digits).unwrap().into())
}

fn to_protobuf(request: &Value) -> VerifySignaturesRequest {
    let item = |item: &Value| SignatureItem {
        signature: bytes(&item["signature"]).unwrap_or_default(),
        public_key: bytes(&item["public_key"]),
        public_keys: list(&item["public_keys"]).iter().filter_map(bytes).collect(),
        message: bytes(&item["message"]),
        messages: list(&item["messages"]).iter().filter_map(bytes).collect(),
        signers: bytes(&item["signers"]),
        signer_bitlist: bytes(&item["signer_bitlist"]),
        indices: list(&item["indices"]).iter().filter_map(Value::as_u64).collect(),
    };
    VerifySignaturesRequest {
        items: list(&request["items"]).iter().map(item).collect(),
        suite: request["suite"].as_str().unwrap_or_default().into(),
        dst: request["dst"].as_str().unwrap_or_default().into(),
        assume_possession: request["assume_possession"] == true,
        key_set: request.get("key_set").map(Value::to_string),
        key_name: request["key_name"].as_str().map(Into::into),
        ..Default::default()
    }
}

async fn verify_on_both(client: Client, request: &Value) -> Vec<Fault> {
    let answer = VerifierClient::new(client.channel().await).verify_signatures(to_protobuf(request)).await;
    let answer = answer.unwrap().into_inner();
    assert_eq!((answer.valid, answer.count), (answer.invalid.is_empty(), list(&request["items"]).len() as u64));
    let found = Vec::from_iter(answer.invalid.into_iter().map(|item| (item.index, item.reason, item.field)));

    let verdict = client.post(PATH, request).await.ok();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let fault = |item: &Value| (item["index"].as_u64().unwrap(), text(&item["reason"]), text(&item["field"]));
    assert_eq!(Vec::from_iter(list(&verdict["invalid"]).iter().map(fault)), found);
    assert_eq!((&verdict["valid"], &verdict["count"]), (&json!(answer.valid), &json!(answer.count)));
    found
}

fn secret(signer: u8) -> min_pk::SecretKey {
    min_pk::SecretKey::key_gen(&[signer; 32], &[]).unwrap()
}

fn key(signer: u8) -> String {
    const_hex::encode(secret(signer).sk_to_pk().compress())
}

fn aggregate(dst: &str, pairs: &[(u8, &[u8])]) -> String {
    let signatures = Vec::from_iter(pairs.iter().map(|&(signer, text)| secret(signer).sign(text, dst.as_bytes(), &[])));
    let sum = min_pk::AggregateSignature::aggregate(&Vec::from_iter(&signatures), false).unwrap();
    const_hex::encode(sum.to_signature().compress())
}

#[tokio::test]
async fn each_kind_of_item_gets_the_same_verdict_on_both_transports() {
    let (_server, client) = start(&[]).await;
    let sign = |pairs: &[(u8, &[u8])]| aggregate(ETHEREUM_DST, pairs);
    let on_empty = sign(&[(1, b"")]);
    let on_two = sign(&[(1, b"a"), (2, b"b")]);
    let on_one = sign(&[(1, b"a"), (2, b"a")]);
    let identity = format!("c0{}", "00".repeat(47));
    let items = json!([
        {"public_key": key(1), "message": "", "signature": on_empty},
        {"public_key": key(1), "public_keys": [], "messages": [""], "signature": on_empty},
        {"public_keys": [key(1), key(2)], "message": "0x61", "signature": on_one},
        {"public_keys": [key(1), key(2)], "messages": ["61", "62"], "signature": on_two},
        {"public_keys": [key(1), key(2)], "messages": ["62", "61"], "signature": on_two},
        {"public_keys": [key(1), identity, key(2)], "message": "61", "signature": on_one},
        {"public_key": key(1), "signature": on_empty},
        {"public_keys": [], "message": "", "signature": on_empty},
        {"public_key": key(1), "public_keys": [key(2)], "message": "", "signature": on_empty},
        {"public_key": key(1), "message": ""},
        {},
    ]);
    let expected = faults(&[
        (4, FALSE, ""),
        (5, "identity", "public_keys[1]"),
        (6, "bad_count", "message"),
        (7, "bad_count", "public_key"),
        (8, "bad_count", "public_keys"),
        (9, "bad_length", "signature"),
        (10, "bad_count", "public_key"),
    ]);
    assert_eq!(verify_on_both(client, &json!({"items": items})).await, expected);

    let as_text = json!({"items": [{"public_key": key(1), "message": "hello", "signature": on_empty}, items[0]]});
    let verdict = client.post(PATH, &as_text).await.ok();
    let hint = "expected pairs of hex digits; base64 is not read";
    assert_eq!(verdict["invalid"], json!([{"index": 0, "reason": "bad_hex", "field": "message", "hint": hint}]));
}

/// The requests are sent at once, so that the server has the chance to pool them.
#[tokio::test]
async fn every_option_decides_its_own_request() {
    let (_server, client) = start(&["--threads=1"]).await;
    let signature = aggregate("APP", &[(1, b"a"), (2, b"a")]);
    let shared = json!([{"public_keys": [key(1), key(2)], "message": "61", "signature": signature}]);
    let secret = min_sig::SecretKey::key_gen(&[1; 32], &[]).unwrap();
    let short = json!([{
        "public_key": const_hex::encode(secret.sk_to_pk().compress()),
        "message": "61",
        "signature": const_hex::encode(secret.sign(b"a", b"APP", &[]).compress()),
    }]);
    let cases = [
        (json!({"suite": "min-pk", "dst": "APP", "assume_possession": true, "items": shared}), None),
        (json!({"suite": "min-pk", "dst": "APP", "items": shared}), Some((0, "not_allowed", "public_keys"))),
        (json!({"items": shared}), Some((0, FALSE, ""))),
        (json!({"suite": "min-sig", "dst": "APP", "items": short}), None),
        (json!({"suite": "min-sig", "dst": "OTHER", "items": short}), Some((0, FALSE, ""))),
        (json!({"suite": "min-pk", "dst": "APP", "items": short}), Some((0, "bad_length", "public_key"))),
    ];
    let answers = cases.iter().cycle().take(4 * cases.len()).map(|(request, expected)| async move {
        assert_eq!(verify_on_both(client, request).await, faults(expected.as_slice()), "{request}");
    });
    futures_util::future::join_all(answers).await;
}

#[tokio::test]
async fn a_suite_that_is_unknown_or_lacks_its_tag_is_a_bad_request() {
    let (_server, client) = start(&[]).await;
    let cases = [
        (json!({"suite": "drand", "items": [{}]}), "suite"),
        (json!({"suite": "min-sig", "items": [{}]}), "dst"),
        (json!({"suite": "min-pk", "dst": "", "items": []}), "dst"),
        (json!({"dst": "APP", "items": [{}]}), "dst"),
    ];
    for (request, field) in cases {
        assert_eq!(client.post(PATH, &request).await.problem(400)["field"], field);
        let answer = VerifierClient::new(client.channel().await).verify_signatures(to_protobuf(&request)).await;
        assert_eq!(answer.unwrap_err().code(), Code::InvalidArgument);
    }
}

#[tokio::test]
async fn a_key_set_gives_the_same_verdicts_inline_and_by_name_until_it_is_withdrawn() {
    let set = json!({"keys": ([1, 2, 3].map(key)), "weights": ["1", "10", "100"], "threshold": "1/2"});
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("sync.keyset.json");
    // A file may be larger than any SNARK's key.
    std::fs::write(&file, set.to_string() + &" ".repeat(65 << 20)).unwrap();
    let (server, client) = start(&["--keys", directory.path().to_str().unwrap()]).await;
    let [heavy, light] = [3, 2].map(|other| aggregate(ETHEREUM_DST, &[(1, b"a"), (other, b"a")]));
    let items = json!([
        {"signers": "0x05", "message": "61", "signature": heavy},
        {"signer_bitlist": "0x0d", "message": "61", "signature": heavy},
        {"indices": [2, 0], "message": "61", "signature": heavy},
        {"signers": "0x03", "message": "61", "signature": light},
        {"signers": "0x07", "message": "61", "signature": light},
        {"public_keys": [key(1), key(3)], "message": "61", "signature": heavy},
    ]);
    let expected = faults(&[(3, "below_threshold", ""), (4, FALSE, ""), (5, "not_allowed", "public_keys")]);
    let named = json!({"key_name": "sync", "items": items});
    for request in [&json!({"key_set": set, "items": items}), &named] {
        assert_eq!(verify_on_both(client, request).await, expected);
        let weight = json!({"signed_weight": "101"});
        assert_eq!(client.post(PATH, request).await.ok()["results"], json!([weight, weight, weight, null, null, null]));
    }
    assert_eq!(client.metric("prepared_keys_total", "").await, 1.0);

    let basic = json!({"suite": "min-pk", "dst": "BASIC", "keys": [key(1)]});
    for (path, mut request, blamed) in [
        (PATH, json!({"key_set": {"keys": [key(1), "00".repeat(48)]}}), "key_set"),
        (PATH, json!({"key_set": set, "key_name": "sync"}), "key_set"),
        (PATH, json!({"key_name": "sync", "suite": "min-sig"}), "suite"),
        (PATH, json!({"key_name": "sync", "dst": "OTHER"}), "suite"),
        (PATH, json!({"key_set": basic, "assume_possession": true}), "assume_possession"),
        ("/v1/verify/anytrust", json!({"key_name": "sync"}), "key_name"),
    ] {
        request["items"] = json!([]);
        assert_eq!(client.post(path, &request).await.problem(400)["field"], blamed, "{request}");
    }
    // If an empty name vanished, so would the committee, and an item could bring keys of its own.
    let unnamed = pointgate_proto::v1::VerifySignaturesRequest { key_name: Some(String::new()), ..Default::default() };
    let mut verifier = pointgate_proto::v1::verifier_client::VerifierClient::new(client.channel().await);
    assert_eq!(verifier.verify_signatures(unnamed).await.unwrap_err().code(), tonic::Code::InvalidArgument);
    std::fs::remove_file(file).unwrap();
    server.reload().await.unwrap();
    assert_eq!(client.post(PATH, &named).await.problem(400)["field"], "key_name");
}

#[tokio::test]
async fn a_key_set_needs_room_and_stops_when_its_sender_leaves() {
    let large = json!({"key_set": {"keys": vec![key(1); 60_000]}, "items": []});
    let (_server, client) = start(&["--max-inflight-bytes=64MiB"]).await;
    let problem = client.post(PATH, &large).await.problem(413);
    assert!(problem["detail"].as_str().unwrap().contains("--max-inflight-bytes"), "{problem}");
    assert_eq!(client.metric("prepared_keys_total", "").await, 0.0);

    let (_server, client) = start(&["--backend=portable"]).await;
    let sender = tokio::spawn(async move { client.post(PATH, &large).await });
    client.await_metric("prepared_keys_total", "", |count| count == 1.0).await;
    sender.abort();
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
    assert!(client.metric("key_bytes", "").await < 1e6, "it was prepared to the end, and cached");
}

#[tokio::test]
async fn recurring_keys_are_kept_for_each_client_within_a_share_of_the_memory() {
    const CAPACITY: f64 = ((2 << 20) / 16) as f64;
    let (_server, client) = start(&["--max-inflight-bytes=2MiB", "--trusted-proxies=127.0.0.1"]).await;
    let bytes_after = async |address: &str, keys: &[String]| {
        let request = json!({"items": [{"public_keys": keys, "message": ""}]}).to_string();
        let headers = [("content-type", "application/json"), ("x-forwarded-for", address)];
        client.send("POST", PATH, &headers, request).await.ok();
        client.metric("key_bytes", "").await
    };
    let keys = Vec::from_iter((0..=255).map(key));
    let honest = bytes_after("192.0.2.1", &keys[..40]).await;
    assert!(honest > 40.0 * 96.0, "{honest}");
    assert_eq!(bytes_after("192.0.2.1", &keys[..40]).await, honest);
    let with_hog = bytes_after("192.0.2.2", &keys).await;
    assert!(honest + CAPACITY / 2.0 < with_hog && with_hog <= CAPACITY, "{with_hog}");
    assert_eq!(bytes_after("192.0.2.1", &keys[..40]).await, with_hog);
    let with_newcomer = bytes_after("192.0.2.3", &keys[..200]).await;
    assert!(honest < with_newcomer && with_newcomer <= CAPACITY, "{with_newcomer}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Valid,
    False,
    Malformed,
}

/// Items and their verdicts, by suite and tag.
#[derive(Default)]
struct Suites(BTreeMap<(&'static str, String), Vec<(Value, Verdict)>>);

impl Suites {
    fn add(&mut self, dst: &str, item: Value, verdict: Verdict) {
        let has_long_key = bytes(&item["public_key"]).is_some_and(|key| key.len() == 96);
        self.0.entry((if has_long_key { "min-sig" } else { "min-pk" }, dst.into())).or_default().push((item, verdict));
    }

    fn add_case(&mut self, case: &Value) {
        let item = json!({
            "public_key": case["pubkey"], "public_keys": case["pubkeys"],
            "message": case["message"], "messages": case["messages"], "signature": case["signature"],
        });
        let verdict = match (case["output"] == true, case["malformed"] == true) {
            (true, _) => Verdict::Valid,
            (false, false) => Verdict::False,
            (false, true) => Verdict::Malformed,
        };
        self.add(case["dst"].as_str().unwrap_or(ETHEREUM_DST), item, verdict);
    }

    fn add_batch(&mut self, batch: &Value) {
        for (index, signature) in list(&batch["signatures"]).iter().enumerate() {
            let is_among = |field: &str| list(&batch[field]).contains(&index.into());
            self.add_case(&json!({
                "pubkey": batch["pubkeys"][index], "message": batch["messages"][index], "signature": signature,
                "output": !is_among("false_items") && !is_among("malformed_items"),
                "malformed": is_among("malformed_items"),
            }));
        }
    }

    /// Each beacon is valid for its round, and false for the next.
    fn add_drand_chain(&mut self, chain: &Value) {
        let (tag_group, is_chained) = match chain["scheme"].as_str().unwrap() {
            "pedersen-bls-chained" => ("G2", true),
            "pedersen-bls-unchained" | "bls-unchained-on-g1" => ("G2", false),
            "bls-unchained-g1-rfc9380" => ("G1", false),
            "bls-bn254-unchained-on-g1" => return,
            scheme => panic!("unknown scheme {scheme}"),
        };
        for beacon in list(&chain["beacons"]) {
            let previous = if is_chained { bytes(&beacon["previous_signature"]).unwrap() } else { Bytes::new() };
            let round = beacon["round"].as_u64().unwrap();
            for (round, verdict) in [(round, Verdict::Valid), (round + 1, Verdict::False)] {
                let digest = Sha256::new_with_prefix(&previous).chain_update(round.to_be_bytes()).finalize();
                let item = json!({
                    "public_key": chain["public_key"], "message": const_hex::encode(digest),
                    "signature": beacon["signature"],
                });
                self.add(&format!("BLS_SIG_BLS12381{tag_group}_XMD:SHA-256_SSWU_RO_NUL_"), item, verdict);
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
async fn public_signatures_get_their_verdicts_alone_and_in_large_batches() {
    const BATCH: usize = 600;
    let both = |file: &str| ["proofs", "more/proofs"].map(|folder| cases(&format!("{folder}/{file}.json"))).concat();
    let mut suites = Suites::default();
    for file in ["verify", "aggregate_verify", "fast_aggregate_verify", "suites"] {
        both(&format!("bls/{file}")).iter().for_each(|case| suites.add_case(case));
    }
    cases("proofs/bls/sync_aggregate.json").iter().for_each(|case| suites.add_case(case));
    both("bls/batch_verify").iter().for_each(|batch| suites.add_batch(batch));
    both("drand/beacons").iter().for_each(|chain| suites.add_drand_chain(chain));
    assert!(suites.0.values().map(Vec::len).sum::<usize>() > 500);

    let (_server, client) = start(&[]).await;
    for ((suite, dst), cases) in &suites.0 {
        let mut batch = Vec::from_iter(cases.iter().cycle().take(BATCH.max(cases.len())).cloned());
        batch.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        for part in cases.chunks(1).chain([&batch[..]]) {
            let (items, expected): (Vec<_>, Vec<_>) = part.iter().cloned().unzip();
            let mut found = vec![Verdict::Valid; items.len()];
            let request = json!({"suite": suite, "dst": dst, "items": items});
            for (index, reason, _) in verify_on_both(client, &request).await {
                found[index as usize] = if reason == FALSE { Verdict::False } else { Verdict::Malformed };
            }
            assert_eq!(found, expected, "{suite} under {dst}, from {}", items[0]);
        }
    }
}

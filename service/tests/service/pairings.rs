//! Equations over both transports.

use crate::{
    support::{Client, named, start},
    vectors::{Named, PairingCase, Vectors},
};
use bytes::Bytes;
use futures_util::future::join_all;
use pointgate_core::Curve;
use pointgate_proto::v1::{CheckPairingsRequest, Equation, Pair};
use serde_json::{Value, json};

fn bytes(hex: &Value) -> Option<Bytes> {
    Some(const_hex::decode(hex.as_str()?).unwrap().into())
}

/// Sends a REST request and its gRPC equivalent, and returns what both name.
pub async fn check_on_both(client: Client, request: &Value) -> Named {
    let equations = request["equations"].as_array().unwrap().iter().map(|equation| {
        let pairs = equation["pairs"].as_array().into_iter().flatten();
        let pairs = pairs.map(|pair| Pair { g1: bytes(&pair["g1"]).unwrap(), g2: bytes(&pair["g2"]).unwrap() });
        Equation { pairs: pairs.collect(), input: bytes(&equation["input"]) }
    });
    let text = |field: &str| request[field].as_str().unwrap_or_default().to_owned();
    let message = CheckPairingsRequest {
        curve: text("curve"),
        encoding: text("encoding"),
        algorithm: text("algorithm"),
        equations: equations.collect(),
        reject_identity: request["reject_identity"] == true,
        ..Default::default()
    };
    let over_grpc = client.validator().await.check_pairings(message).await.unwrap().into_inner();
    let over_rest = client.post("/v1/pairing-check", request).await.named();
    assert_eq!((named(&over_grpc.invalid), over_grpc.valid), (over_rest.clone(), over_rest.is_empty()));
    over_rest
}

fn as_pairs(case: &PairingCase) -> Value {
    json!({"pairs": case.pairs.iter().map(|(g1, g2)| json!({"g1": g1, "g2": g2})).collect::<Value>()})
}

fn as_input(case: &PairingCase) -> Value {
    json!({"input": case.pairs.iter().map(|(g1, g2)| format!("{g1}{g2}")).collect::<String>()})
}

fn request(curve: &str, cases: &[&PairingCase]) -> (Value, Named) {
    let equations = cases.iter().enumerate().map(|(index, case)| [as_pairs, as_input][index % 2](case));
    let named = (0..).zip(cases).filter(|(_, case)| !case.expect).map(|(index, _)| (index, "equation_false".into()));
    (json!({"curve": curve, "encoding": "raw", "equations": equations.collect::<Value>()}), named.collect())
}

#[tokio::test]
async fn the_false_equations_of_every_curve_are_named() {
    let (_server, client) = start(&[]).await;
    for curve in Curve::ALL.iter().map(|curve| curve.name()) {
        let cases = Vectors::of(curve).pairing;
        let (request, named) = request(curve, &cases.iter().collect::<Vec<_>>());
        if cases.is_empty() {
            assert_eq!(client.post("/v1/pairing-check", &request).await.problem(400)["field"], "curve");
        } else {
            assert_eq!(check_on_both(client, &request).await, named, "{curve}");
        }
    }
}

#[tokio::test]
async fn the_algorithm_is_passed_on() {
    let (_server, client) = start(&[]).await;
    let (mut on_bls, named) = request("bls12-381", &Vectors::of("bls12-381").pairing.iter().collect::<Vec<_>>());
    on_bls["algorithm"] = json!("elliptic-net");
    assert_eq!(check_on_both(client, &on_bls).await, named);
    let on_bn = json!({"curve": "bn254", "algorithm": "elliptic-net", "equations": []});
    assert_eq!(client.post("/v1/pairing-check", &on_bn).await.problem(400)["field"], "algorithm");
}

#[tokio::test]
async fn pooled_and_chunked_equations_keep_their_verdicts() {
    let cases = Vectors::of("bn254").pairing;
    let (_server, client) = start(&["--max-queue-ms=60000"]).await;
    let callers = (0..40).map(|caller| {
        let (request, named) =
            request("bn254", &cases.iter().cycle().skip(caller).take(caller % 4).collect::<Vec<_>>());
        async move { assert_eq!(client.post("/v1/pairing-check", &request).await.named(), named) }
    });
    join_all(callers).await;
    assert!(client.metric("batch_requests_count", "").await < 40.0, "nothing was pooled");

    let (_server, client) = start(&["--max-inflight-bytes=512KiB"]).await;
    let (request, named) = request("bn254", &cases.iter().cycle().take(90).collect::<Vec<_>>());
    assert_eq!(client.post("/v1/pairing-check", &request).await.named(), named);
    assert!(client.metric("batch_items_count", "").await > 1.0);
    assert_eq!(client.metric("equations_total", "bn254").await, 90.0);
}

#[tokio::test]
async fn a_bad_point_is_named_by_its_pair_and_group() {
    let (_server, client) = start(&[]).await;
    let vectors = Vectors::of("bls12-381");
    let [g1, g2, forged, identity] = [("g1", "valid"), ("g2", "valid"), ("g2", "not_in_subgroup"), ("g1", "identity")]
        .map(|(group, expect)| vectors.first(group, expect).point);
    // Written out, since the order of the keys matters here.
    let body = format!(
        r#"{{"curve": "bls12-381", "encoding": "raw", "equations": [
            {{"pairs": [{{"g2": "{g2}", "g1": "{identity}"}}]}},
            {{"pairs": [{{"g1": "{g1}", "g2": "{g2}"}}, {{"g2": "{forged}", "g1": "{identity}"}}]}},
            {{"pairs": [{{"g1": "{g1}", "g2": "{g2}"}}, {{"g2": "zz", "g1": "{g1}"}}]}},
            {{"pairs": [{{"g1": "00", "g2": "zz"}}]}},
            {{"input": "{g1}{g2}{g1}{forged}"}},
            {{"input": "zz"}},
            {{"input": "00"}},
            {{"pairs": []}}
        ]}}"#
    );
    let mut verdict =
        client.send("POST", "/v1/pairing-check", &[("content-type", "application/json")], body).await.ok();
    for entry in verdict["invalid"].as_array_mut().unwrap() {
        entry.as_object_mut().unwrap().remove("hint");
    }
    let invalid = json!([
        {"index": 1, "reason": "not_in_subgroup", "pair": 1, "group": "g2"},
        {"index": 2, "reason": "bad_hex", "pair": 1, "group": "g2"},
        {"index": 3, "reason": "bad_length", "pair": 0, "group": "g1"},
        {"index": 4, "reason": "not_in_subgroup", "pair": 1, "group": "g2"},
        {"index": 5, "reason": "bad_hex"},
        {"index": 6, "reason": "bad_length"},
    ]);
    assert_eq!(verdict["invalid"], invalid);

    let equations = json!([{"pairs": [{"g1": identity, "g2": g2}]}]);
    let strict = json!({"curve": "bls12-381", "encoding": "raw", "reject_identity": true, "equations": equations});
    assert_eq!(check_on_both(client, &strict).await, [(0, "identity".into())]);
}

#[tokio::test]
async fn call_data_without_its_encoding_gets_a_hint() {
    let (_server, client) = start(&[]).await;
    // Three pairs of EIP-2537 happen to be as long as eight of `zcash`.
    for pairs in [2, 3] {
        let request = json!({"curve": "bls12-381", "equations": [{"input": "00".repeat(pairs * 384)}]});
        let verdict = client.post("/v1/pairing-check", &request).await.ok();
        assert!(verdict["invalid"][0]["hint"].as_str().unwrap().contains("`evm`"), "{verdict}");
    }
}

#[tokio::test]
async fn empty_input_follows_each_precompile() {
    let (_server, client) = start(&[]).await;
    let request = |curve| json!({"curve": curve, "encoding": "evm", "equations": [{"input": "0x"}, {"pairs": []}]});
    assert_eq!(check_on_both(client, &request("bn254")).await, []);
    assert_eq!(check_on_both(client, &request("bls12-381")).await, [(0, "bad_length".into())]);
}

#[tokio::test]
async fn a_misshapen_equation_is_named_by_its_path() {
    let (_server, client) = start(&["--max-equation-pairs=2", "--max-points=8"]).await;
    let pair = json!({"g1": "", "g2": ""});
    let faults = [
        (json!({}), 400, "equations[1]"),
        (json!({"pairs": [], "input": ""}), 400, "equations[1]"),
        (json!({"pairs": null}), 400, "equations[1].pairs"),
        (json!({"pairs": [pair, {"g1": ""}]}), 400, "equations[1].pairs[1].g2"),
        (json!({"pairs": [{"g2": ""}]}), 400, "equations[1].pairs[0].g1"),
        (json!({"pairs": [["", ""]]}), 400, "equations[1].pairs[0]"),
        (json!({"pairs": [{"g1": "", "g2": "", "gt": ""}]}), 400, "equations[1].pairs[0].gt"),
        (json!({"pairs": [pair, pair, pair]}), 413, "equations[1]"),
        (json!({"input": "00".repeat(3 * 192)}), 413, "equations[1]"),
        (json!({"pairs": [pair, pair, pair, pair]}), 413, "equations"),
    ];
    for (fault, status, field) in faults {
        let request = json!({"curve": "bn254", "equations": [{"pairs": [pair]}, fault]});
        assert_eq!(client.post("/v1/pairing-check", &request).await.problem(status)["field"], field);
    }
}

//! Points over REST.

use crate::{
    support::{Client, JSON, PACKED, VALIDATE_G1, named, packed_g1, start},
    vectors::{Vectors, batch, compress, expected, generator},
};
use ark_ec::AffineRepr;
use futures_util::future::join_all;
use pointgate_proto::v1::ValidateRequest;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

fn g1_request(points: Value) -> Value {
    json!({"curve": "bls12-381", "group": "g1", "points": points})
}

fn with(mut request: Value, options: Value) -> Value {
    request.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
    request
}

#[tokio::test]
async fn every_listed_group_gives_the_vectors_verdicts() {
    let (_server, client) = start(&[]).await;
    let catalog = client.get("/v1/curves").await.ok();
    assert_eq!(catalog["curves"].as_array().unwrap().len(), 27);
    for listed in catalog["curves"].as_array().unwrap() {
        let curve = listed["name"].as_str().unwrap();
        let vectors = Vectors::of(curve);
        for group in ["g1", "g2", "gt"] {
            let cases = vectors.cases(group);
            let offered = listed["groups"].as_array().unwrap().iter().find(|it| it["name"] == group);
            assert_eq!(offered.is_some(), !cases.is_empty(), "{curve} {group}");
            let Some(offered) = offered else { continue };
            let raw = json!({"name": "raw", "width": cases[0].bytes().len()});
            assert!(offered["encodings"].as_array().unwrap().contains(&raw));

            let points: Vec<_> = cases.iter().map(|case| &case.point).collect();
            let request = json!({"curve": curve, "group": group, "encoding": "raw", "points": points});
            let reply = client.post("/v1/validate", &request).await;
            assert_eq!(reply.named(), expected(&cases, false), "{curve} {group}");
            assert_eq!(reply.ok()["identity_count"], cases.iter().filter(|case| case.expect == "identity").count());
        }
    }
}

#[tokio::test]
async fn a_named_method_runs_on_packed_points() {
    let (_server, client) = start(&[]).await;
    let cases = Vectors::of("bls12-381").cases("g1");
    for method in ["endomorphism", "tate", "order", "batch", "prefilter-batch"] {
        let path = format!("{VALIDATE_G1}&encoding=raw&reject_identity=true&soundness_bits=70&method={method}");
        let reply = client.post_packed(&path, cases.iter().flat_map(|case| case.bytes()).collect()).await;
        assert_eq!(reply.named(), expected(&cases, true), "{method}");
        assert_eq!((&reply.ok()["method"], &reply.ok()["soundness_bits"]), (&json!(method), &json!(70)));
    }
}

#[tokio::test]
async fn an_empty_list_is_valid_and_null_options_are_defaults() {
    let (_server, client) = start(&[]).await;
    let nulls = json!({"encoding": null, "output_encoding": null, "identify": null, "method": "endomorphism"});
    let verdict = json!({
        "valid": true, "count": 0, "invalid_count": 0, "identity_count": 0, "soundness_bits": 128,
        "method": "endomorphism", "invalid": [],
    });
    assert_eq!(client.post("/v1/validate", &with(g1_request(json!([])), nulls)).await.ok(), verdict);
    assert_eq!(client.post_packed(&format!("{VALIDATE_G1}&method=endomorphism"), vec![]).await.ok(), verdict);
}

#[tokio::test]
async fn hex_is_read_in_every_usual_form_and_bad_hex_is_a_verdict() {
    let (_server, client) = start(&[]).await;
    let hex = const_hex::encode(generator());
    let good = [hex.clone(), format!("0x{hex}"), format!("0X{}", hex.to_uppercase()), format!(" \t0x{hex}\r\n")];
    let bad_hex =
        [format!("0x0x{hex}"), format!("{hex}0"), hex.replace('9', "g"), hex.replace("f1", "f1  "), "é".into()];
    let bad_length = [String::new(), "0x".into(), format!("{hex}00"), "ffff".into()];
    let points = [&good[..], &bad_hex, &bad_length].concat();
    let reasons = [&["bad_hex"; 5][..], &["bad_length"; 4]].concat();
    let reply = client.post("/v1/validate", &g1_request(json!(points))).await;
    assert_eq!(reply.named(), (4..).zip(reasons.into_iter().map(String::from)).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_verdict_alone_leaves_out_the_lists() {
    let (_server, client) = start(&[]).await;
    for (forged, valid) in [(&[][..], true), (&[7], false)] {
        let verdict = client.post_packed(&format!("{VALIDATE_G1}&identify=false"), batch(9, forged).0).await.ok();
        assert_eq!((&verdict["valid"], &verdict["count"]), (&json!(valid), &json!(9)));
        assert!(["invalid", "invalid_count", "identity_count"].iter().all(|field| verdict.get(field).is_none()));
    }
}

#[tokio::test]
async fn output_points_are_what_arkworks_writes() {
    let (_server, client) = start(&[]).await;
    let cases: Vec<_> = Vectors::of("bls12-381").cases("g2").into_iter().filter(|it| it.expect != "identity").collect();
    let points: Vec<_> = cases.iter().map(|case| &case.point).collect();
    let output: Vec<_> = cases
        .iter()
        .map(|case| (case.expect == "valid").then(|| const_hex::encode_prefixed(case.compressed())))
        .collect();
    for identify in [true, false] {
        let options = json!({"group": "g2", "encoding": "raw", "output_encoding": "zcash", "identify": identify});
        let verdict = client.post("/v1/validate", &with(g1_request(json!(points)), options)).await.ok();
        assert_eq!((&verdict["valid"], &verdict["points"]), (&json!(false), &json!(output)));
    }
}

#[tokio::test]
async fn only_the_first_sixteen_entries_have_hints() {
    let (_server, client) = start(&[]).await;
    let verdict = client.post_packed(VALIDATE_G1, vec![0; 48 * 20]).await.ok();
    let hinted: Vec<_> = verdict["invalid"].as_array().unwrap().iter().map(|it| it["hint"].is_string()).collect();
    assert_eq!(hinted, [&[true; 16][..], &[false; 4]].concat());
}

#[tokio::test]
async fn chunks_of_a_large_job_keep_their_indices() {
    // So little memory forces several chunks.
    let (_server, client) = start(&["--max-inflight-bytes=2MiB"]).await;
    let forged: Vec<_> = (0..5000).step_by(250).flat_map(|index| [index, index + 249]).collect();
    let (points, named) = batch(5000, &forged);
    assert_eq!(client.post_packed(VALIDATE_G1, points).await.named(), named);
    assert!(client.metric("batch_items_count", "").await > 1.0);
    assert_eq!(client.metric("batch_items_sum", "").await, 5000.0);

    let verdict_only = format!("{VALIDATE_G1}&identify=false");
    assert_eq!(client.post_packed(&verdict_only, batch(5000, &[4999]).0).await.ok()["valid"], false);
    assert_eq!(client.post_packed(&verdict_only, batch(5000, &[0]).0).await.ok()["valid"], false);
    assert!(client.metric("batch_items_sum", "").await < 15_000.0, "the last job went on after its first chunk");
}

#[tokio::test]
async fn pooled_callers_get_the_verdicts_they_would_get_alone() {
    let (_server, client) = start(&["--max-queue-ms=60000"]).await;
    let all = Vectors::of("bls12-381").cases("g1");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let callers = (0..200).map(|_| {
        let among = if random.random_bool(0.5) { 9 } else { all.len() };
        let cases: Vec<_> =
            (0..random.random_range(0..30)).map(|_| all[random.random_range(0..among)].clone()).collect();
        let reject = random.random_bool(0.3);
        let identify = random.random_bool(0.7);
        let bits = random.random_range(60..=256);
        async move {
            let path = format!(
                "{VALIDATE_G1}&encoding=raw&reject_identity={reject}&identify={identify}&soundness_bits={bits}"
            );
            let reply = client.post_packed(&path, cases.iter().flat_map(|case| case.bytes()).collect()).await;
            assert_eq!(reply.ok()["valid"], expected(&cases, reject).is_empty());
            assert_eq!(reply.ok()["soundness_bits"], bits);
            if identify {
                assert_eq!(reply.named(), expected(&cases, reject));
            }
        }
    });
    join_all(callers).await;
    assert!(client.metric("batch_requests_count", "").await < 200.0, "nothing was pooled");
}

#[tokio::test]
async fn cofactor_clearing_agrees_with_arkworks() {
    let (_server, client) = start(&[]).await;
    let vectors = Vectors::of("bls12-381");
    let cases = [vectors.first("g1", "valid"), vectors.first("g1", "not_in_subgroup")];
    let mut points: Vec<_> = cases.iter().map(|case| const_hex::encode(case.compressed())).collect();
    points.push("zz".into());
    let image = |index: usize| const_hex::encode_prefixed(compress(cases[index].g1().clear_cofactor()));
    let answer = client.post("/v1/clear-cofactor", &g1_request(json!(points))).await.ok();
    assert_eq!(answer, json!({"points": [image(0), image(1), null], "invalid": [{"index": 2, "reason": "bad_hex"}]}));

    let packed = client.post_packed("/v1/clear-cofactor?curve=bls12-381&group=g1", cases[1].compressed()).await;
    assert_eq!(packed.ok(), json!({"points": [image(1)], "invalid": []}));
    let in_gt = client.post("/v1/clear-cofactor", &with(g1_request(json!([])), json!({"group": "gt"}))).await;
    assert_eq!(in_gt.problem(400)["field"], "group");
}

#[tokio::test]
async fn a_bad_option_is_named_with_the_values_that_would_do() {
    let (_server, client) = start(&[]).await;
    let faults = [
        (json!({"curve": "secp112r1"}), "curve", "bls12-377"),
        (json!({"curve": null}), "curve", "bn254"),
        (json!({"curve": "p-384", "group": "g2"}), "group", "g1"),
        (json!({"encoding": "base64"}), "encoding", "zcash"),
        (json!({"curve": "bn254", "encoding": "zcash"}), "encoding", "evm"),
        (json!({"output_encoding": "base64"}), "output_encoding", "raw"),
        (json!({"curve": "bn254", "output_encoding": "zcash"}), "output_encoding", "evm"),
        (json!({"group": "g2", "method": "tate"}), "method", "auto"),
        (json!({"reject_identiy": true}), "reject_identiy", "reject_identity"),
        (json!({"algorithm": "miller"}), "algorithm", "method"),
        (json!({"soundness_bits": 59}), "soundness_bits", "60 to 256"),
        (json!({"soundness_bits": 257}), "soundness_bits", "60 to 256"),
        (json!({"soundness_bits": (1u64 << 32) + 128}), "soundness_bits", "60 to 256"),
        (json!({"soundness_bits": "128"}), "soundness_bits", "whole number"),
        (json!({"identify": 0}), "identify", "true or false"),
        (json!({"points": null}), "points", "array"),
        (json!({"points": "00"}), "points", "array"),
        (json!({"points": ["00", 7]}), "points[1]", "hex string"),
    ];
    for (fault, field, advice) in faults {
        let problem = client.post("/v1/validate", &with(g1_request(json!([])), fault)).await.problem(400);
        assert_eq!(problem["field"], field);
        assert!(problem["detail"].as_str().unwrap().contains(advice), "{problem}");
    }
}

#[tokio::test]
async fn every_other_error_is_a_problem_too() {
    let (_server, client) = start(&[]).await;
    let deep = format!(r#"{{"points":{}"#, "[".repeat(100_000));
    let long = format!(r#"{{"{}":1}}"#, "é".repeat(100_000));
    let repeated = r#"{"curve":"bn254","group":"g1","points":["00"],"points":[]}"#;
    let whole = r#"{"curve":"bn254","group":"g1","points":[]}"#;
    let faults = [
        ("/v1/validate", JSON, "", 400),
        ("/v1/validate", JSON, r#"["bn254","g1",[]]"#, 400),
        ("/v1/validate", JSON, r#"{"curve":"bn254","group":"g1"}"#, 400),
        ("/v1/validate", JSON, &format!("{whole}{whole}"), 400),
        ("/v1/validate", JSON, repeated, 400),
        ("/v1/validate", JSON, &deep, 400),
        ("/v1/validate", JSON, &long, 400),
        ("/v1/validate?reject_identity=true", JSON, whole, 400),
        ("/v1/validate", PACKED, "", 400),
        (VALIDATE_G1, PACKED, "left over", 400),
        (&format!("{VALIDATE_G1}&group=g2"), PACKED, "", 400),
        (&format!("{VALIDATE_G1}&reject_identity=yes"), PACKED, "", 400),
        (&format!("{VALIDATE_G1}&rejectidentity=true"), PACKED, "", 400),
        ("/v1/validate", "application/x-www-form-urlencoded", whole, 415),
        ("/v1/pairing-check", PACKED, "", 415),
        ("/v2/validate", JSON, whole, 404),
        ("/v1/curves", JSON, whole, 405),
    ];
    for (path, media_type, body, status) in faults {
        let reply = client.send("POST", path, &[("content-type", media_type)], body.to_owned()).await;
        reply.problem(status);
        assert!(reply.text.len() < 1000, "the answer quotes too much");
    }
    let gzip = [("content-type", JSON), ("content-encoding", "gzip")];
    client.send("POST", "/v1/validate", &gzip, whole).await.problem(415);
    Client { http: client.grpc, ..client }.post_packed(VALIDATE_G1, generator()).await.problem(415);
    assert_eq!(client.get("/v1/validate").await.headers["allow"], "POST");
    client.send("POST", "/v1/validate", &[("content-type", "Application/JSON; charset=utf-8")], whole).await.ok();
}

#[tokio::test]
async fn a_damaged_body_is_a_verdict_or_a_bad_request() {
    let (_server, client) = start(&[]).await;
    let hex = const_hex::encode(generator());
    let requests = [
        ("/v1/validate", with(g1_request(json!(["c0", hex])), json!({"identify": true, "soundness_bits": 99}))),
        (
            "/v1/pairing-check",
            json!({"curve": "bn254", "equations": [{"pairs": [{"g1": "", "g2": "0"}]}, {"input": ""}]}),
        ),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for (path, request) in requests.iter().cycle().take(600) {
        let mut body = request.to_string().into_bytes();
        let at = random.random_range(0..body.len());
        let symbols = b"{}[]\",:\\0-e.n \xff";
        let insertion = random.random_bool(0.7).then(|| symbols[random.random_range(0..symbols.len())]);
        body.splice(at..body.len().min(at + random.random_range(0..8)), insertion);
        let is_json = serde_json::from_slice::<Value>(&body).is_ok();
        let reply = client.send("POST", path, &[("content-type", JSON)], body).await;
        if !(is_json && reply.status == 200) {
            reply.problem(400);
        }
    }
}

#[tokio::test]
async fn a_plain_request_id_is_kept_and_any_other_is_replaced() {
    let (_server, client) = start(&[]).await;
    for (id, is_kept) in [("block-17.a", true), ("a\" b=\"c", false), (&"x".repeat(65), false)] {
        let reply = client.send("GET", "/v1/curves", &[("x-request-id", id)], "").await;
        assert_eq!(reply.headers["x-request-id"] == id, is_kept);
    }
}

#[tokio::test]
async fn metrics_count_requests_points_and_rejections() {
    let (_server, client) = start(&[]).await;
    client.post_packed(VALIDATE_G1, batch(10, &[1, 2, 3]).0).await.ok();
    client.get("/chosen-by-the-caller").await.problem(404);
    assert_eq!(client.metric("requests_total", r#"outcome="ok",route="validate",transport="rest""#).await, 1.0);
    assert_eq!(client.metric("points_total", r#"curve="bls12-381",group="g1""#).await, 10.0);
    assert_eq!(client.metric("rejections_total", "not_in_subgroup").await, 3.0);
    assert_eq!(client.metric("request_duration_seconds_count", "").await, 1.0);
    assert!(!client.get("/metrics").await.text.contains("chosen-by"));
}

#[tokio::test]
async fn the_openapi_examples_are_answered_with_documented_fields() {
    let (_server, client) = start(&[]).await;
    let document = client.get("/openapi.json").await.ok();
    let paths = document["paths"].as_object().unwrap();
    let posts: Vec<_> = paths.iter().filter_map(|(path, methods)| Some((path, methods.get("post")?))).collect();
    assert!(posts.len() >= 3);
    for (path, post) in posts {
        let Some(example) = post["requestBody"]["content"][JSON].get("example") else { continue };
        let answer = client.post(path, example).await.ok();
        let reference = post["responses"]["200"]["content"][JSON]["schema"]["$ref"].as_str().unwrap();
        let properties = &document.pointer(&reference[1..]).unwrap()["properties"];
        assert!(answer.as_object().unwrap().keys().all(|field| properties.get(field).is_some()), "{answer}");
    }
}

#[tokio::test]
async fn without_the_subgroup_test_only_the_curve_equation_counts() {
    let (_server, client) = start(&[]).await;
    let vectors = Vectors::of("bls12-381");
    let points = ["not_in_subgroup", "not_on_curve"].map(|kind| vectors.first("g1", kind).bytes()).concat();
    let path = format!("{VALIDATE_G1}&encoding=raw");
    let untested = client.post_packed(&format!("{path}&subgroup=false"), points.clone()).await;
    assert_eq!(untested.named(), [(1, "not_on_curve".into())]);
    assert_eq!(untested.ok()["subgroup"], false);
    let tested = client.post_packed(&path, points.clone()).await;
    assert_eq!((tested.named().len(), tested.ok().get("subgroup")), (2, None));

    let request = ValidateRequest { encoding: "raw".into(), ..packed_g1(points) };
    let verdict = client.validator().await.validate_on_curve(request).await.unwrap().into_inner();
    assert_eq!((named(&verdict.invalid), &*verdict.method), (untested.named(), "curve-equation"));

    let in_gt = json!({"curve": "bls12-381", "group": "gt", "subgroup": false, "points": []});
    assert_eq!(client.post("/v1/validate", &in_gt).await.problem(400)["field"], "subgroup");
}

#[tokio::test]
async fn every_coding_of_the_body_is_heeded() {
    let (_server, client) = start(&[]).await;
    let content = |coding| ("content-encoding", coding);
    let codings: [(&[_], _); 6] = [
        (&[content("Identity")], 200),
        (&[("transfer-encoding", "Chunked")], 200),
        (&[content("GZIP")], 415),
        (&[content("identity"), content("gzip")], 415),
        (&[content("identity, gzip")], 415),
        (&[("transfer-encoding", "gzip, chunked")], 501),
    ];
    for (headers, status) in codings {
        let headers = [headers, &[("content-type", PACKED)]].concat();
        assert_eq!(client.send("POST", VALIDATE_G1, &headers, generator()).await.status, status, "{headers:?}");
    }
}

//! Real data from other projects, through the running service. The files are not part of this repository: set
//! `POINTGATE_PUBLIC_DATA` to the directory that holds them, and run with `--ignored`.

use crate::{
    pairings::check_on_both,
    support::{Client, named, start},
    vectors::{Named, Vectors},
};
use bytes::Bytes;
use futures_util::stream;
use pointgate_proto::v1::ValidateRequest;
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use std::{env, fs, path::Path};

fn read(file: &str) -> String {
    let directory = env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set");
    fs::read_to_string(Path::new(&directory).join(file)).expect(file)
}

pub fn cases(file: &str) -> Vec<Value> {
    serde_json::from_str(&read(file)).unwrap()
}

/// Sends the points in each of the five ways there are, and expects exactly `forgeries` from each.
async fn assert_named_every_way(client: Client, group: &str, points: &[Bytes], forgeries: &Named) {
    let hex: Vec<_> = points.iter().map(const_hex::encode_prefixed).collect();
    let request = json!({"curve": "bls12-381", "group": group, "reject_identity": true, "points": hex});
    let reply = client.post("/v1/validate", &request).await;
    assert_eq!((&reply.named(), &reply.ok()["count"]), (forgeries, &json!(points.len())));
    let path = format!("/v1/validate?curve=bls12-381&group={group}&reject_identity=true");
    assert_eq!(&client.post_packed(&path, points.concat()).await.named(), forgeries);

    let mut validator = client.validator().await;
    let options =
        ValidateRequest { curve: "bls12-381".into(), group: group.into(), reject_identity: true, ..Default::default() };
    let packed = |points: &[Bytes]| ValidateRequest { packed: points.concat().into(), ..options.clone() };
    for request in [packed(points), ValidateRequest { points: points.to_vec(), ..options.clone() }] {
        let verdict = validator.validate(request).await.unwrap().into_inner();
        assert_eq!((&named(&verdict.invalid), verdict.count), (forgeries, points.len() as u64));
    }
    let chunks: Vec<_> = points.chunks(1000).map(packed).collect();
    let mut answers = validator.validate_stream(stream::iter(chunks)).await.unwrap().into_inner();
    let mut streamed = Vec::new();
    let mut count = 0;
    while let Some(answer) = answers.message().await.unwrap() {
        streamed.extend(named(&answer.invalid));
        count += answer.count;
    }
    assert_eq!((&streamed, count), (forgeries, points.len() as u64));
}

#[tokio::test]
#[ignore = "needs the Ethereum KZG setup in POINTGATE_PUBLIC_DATA"]
async fn the_kzg_setup_is_valid_and_planted_forgeries_are_named() {
    let (_server, client) = start(&[]).await;
    let setup = read("kzg-setup/trusted_setup.txt");
    let points = setup.split_whitespace().skip(2).map(|hex| Bytes::from(const_hex::decode(hex).unwrap()));
    let (g1, g2): (Vec<_>, Vec<_>) = points.partition(|point| point.len() == 48);
    assert_eq!((g1.len(), g2.len()), (8192, 65));

    let vectors = Vectors::of("bls12-381");
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let g1_kinds = ["valid + order 3", "valid + order 11", "valid + order 10177", "valid + T, valid - T", "T, -T"];
    for (group, clean, kinds) in [("g1", g1, &g1_kinds[..]), ("g2", g2, &["order 13", "valid + T, valid - T"])] {
        assert_named_every_way(client, group, &clean, &Vec::new()).await;
        // Each kind alone, since one forgery that is easy to see would expose the others.
        for kind in kinds {
            let forgeries: Vec<_> =
                vectors.cases(group).into_iter().filter(|case| case.note.starts_with(kind)).collect();
            assert!(!forgeries.is_empty(), "{kind}");
            let mut places = index::sample(&mut random, clean.len(), forgeries.len()).into_vec();
            places.sort_unstable();
            let mut planted = clean.clone();
            places.iter().zip(&forgeries).for_each(|(&place, forgery)| planted[place] = forgery.compressed().into());
            let expected = places.iter().map(|&place| (place as u64, "not_in_subgroup".into())).collect();
            assert_named_every_way(client, group, &planted, &expected).await;
        }
    }
}

#[tokio::test]
#[ignore = "needs the EIP-2537 and EIP-197 cases in POINTGATE_PUBLIC_DATA"]
async fn precompile_calls_get_the_precompiles_outcomes() {
    let (_server, client) = start(&[]).await;
    let bls = [cases("eip2537/pairing_check_bls.json"), cases("eip2537/fail-pairing_check_bls.json")].concat();
    for (curve, calls, count) in [("bls12-381", bls, 40), ("bn254", cases("eip197/bn256Pairing.json"), 14)] {
        assert_eq!(calls.len(), count);
        let reason = |call: &Value| match call["ExpectedError"].as_str() {
            None => call["Expected"].as_str().unwrap().ends_with("00").then_some("equation_false"),
            Some(error) if error.contains("length") => Some("bad_length"),
            Some(error) if error.contains("not on curve") => Some("not_on_curve"),
            Some(error) if error.contains("subgroup") => Some("not_in_subgroup"),
            Some(_) => Some("coordinate_out_of_range"),
        };
        for calls in calls.chunks(1).chain([&calls[..]]) {
            let equations: Value = calls.iter().map(|call| json!({"input": call["Input"]})).collect();
            let named =
                check_on_both(client, &json!({"curve": curve, "encoding": "evm", "equations": equations})).await;
            let expected: Named = (0..).zip(calls).filter_map(|(at, call)| Some((at, reason(call)?.into()))).collect();
            assert_eq!(named, expected, "{}", calls[0]["Name"]);
        }
    }
}

#[tokio::test]
#[ignore = "needs the c-kzg-4844 cases in POINTGATE_PUBLIC_DATA"]
async fn one_request_names_the_false_kzg_openings() {
    let (_server, client) = start(&[]).await;
    let mut openings = cases("kzg-cases/verify_kzg_proof.json");
    openings.retain(|case| case["output"].is_boolean());
    let equation = |case: &Value| {
        let pairs = case["pairs"].as_array().unwrap().iter().map(|pair| json!({"g1": pair[0], "g2": pair[1]}));
        json!({"pairs": pairs.collect::<Value>()})
    };
    let request = json!({"curve": "bls12-381", "equations": openings.iter().map(equation).collect::<Value>()});
    let wrong = (0..).zip(&openings).filter(|(_, case)| case["output"] == false);
    let expected: Named = wrong.map(|(index, _)| (index, "equation_false".into())).collect();
    assert_eq!((openings.len(), expected.len()), (68, 32));
    assert_eq!(check_on_both(client, &request).await, expected);
}

//! Valid requests whose cost is measured, each with a call that does the same work without the server.

use crate::{
    cases::{Case, Input, Recipe, Workload},
    request::{Message, Protocol, Request, prepare},
    verdict::Verdict,
};
use clap::ValueEnum;
use const_hex::encode_prefixed as hex;
use pointgate_core::{Backend, Curve, Equation, Group, PairingChecker, Validator};
use pointgate_proofs::{
    Verifier,
    kzg::TransactionRules,
    signatures::{ETHEREUM_DST, Signed, Suite},
};
use serde_json::{Value, json};
use std::sync::Arc;

const JSON_AND_GRPC: &[Protocol] = &[Protocol::Json, Protocol::Grpc];
const ALSO_BINARY: &[Protocol] = &[Protocol::Json, Protocol::Packed, Protocol::Grpc];

pub struct Work {
    pub name: String,
    pub requests: Vec<(Protocol, Arc<[Request]>)>,
    /// Whether the request of this number is valid. The requests repeat.
    pub reference: Box<dyn Fn(usize) -> bool + Sync>,
}

impl Work {
    fn new(
        name: &str,
        recipe: Recipe,
        protocols: &[Protocol],
        is_valid: impl Fn(&Case) -> bool + Sync + 'static,
    ) -> Self {
        let cases = recipe.cases();
        Self {
            name: name.into(),
            requests: protocols.iter().map(|&protocol| (protocol, prepare(&cases, &[protocol]))).collect(),
            reference: Box::new(move |number| is_valid(&cases[number % cases.len()])),
        }
    }

    /// One request of `/v1/verify`, in JSON, which is the dearest form.
    fn of_scheme(name: &str, scheme: &str, body: &Value, is_valid: impl Fn() -> bool + Sync + 'static) -> Self {
        let count = body["items"].as_array().map_or(0, Vec::len);
        let expected = Verdict { identity_count: None, ..Verdict::expected(&vec![None; count], 0) };
        let request = Request { message: Message::json(&format!("/v1/verify/{scheme}"), body), expected };
        Self {
            name: name.into(),
            requests: vec![(Protocol::Json, [request].into())],
            reference: Box::new(move |_| is_valid()),
        }
    }
}

pub fn of_each_operation(backend: Backend) -> Vec<Work> {
    let validator = Validator::new(Curve::Bls12_381, Group::G1).backend(backend);
    let checker = PairingChecker::new(Curve::Bls12_381).backend(backend);
    let verifier = Verifier::new().backend(backend);
    let clean = |workload, size| Recipe { size: Some(size), ..Recipe::new(&[workload], 2, 0) };
    let points = move |case: &Case| validator.validate_packed(bytes(case)).is_ok_and(|report| report.is_valid());
    let equations = move |case: &Case| checker.check(&equations(case)).is_ok_and(|report| report.is_valid());
    let transaction = move |case: &Case| {
        verifier.blob_transactions(&[bytes(case)], TransactionRules::new()).is_ok_and(|report| report.is_valid())
    };
    vec![
        Work::new("A transaction of six blobs", clean(Workload::Transaction, 6), ALSO_BINARY, transaction),
        signatures(verifier),
        Work::new("256 KZG opening equations", clean(Workload::Kzg, 256), JSON_AND_GRPC, equations),
        Work::new("774 compressed G1", Recipe::clean_g1(774, 2), ALSO_BINARY, points),
        Work::new("65,536 compressed G1", Recipe::clean_g1(65_536, 1), ALSO_BINARY, points),
    ]
}

pub fn small_for_blst(points: u32, variety: u32) -> Work {
    let blst = |case: &Case| bytes(case).chunks(48).all(|point| blst::min_pk::PublicKey::key_validate(point).is_ok());
    Work::new(&format!("{points} compressed G1"), Recipe::clean_g1(points, variety), Protocol::value_variants(), blst)
}

fn signatures(verifier: Verifier) -> Work {
    let sign = |number: u32| {
        let message = number.to_be_bytes().repeat(8);
        let secret = blst::min_pk::SecretKey::key_gen(&message, &[]).expect("32 bytes make a key");
        (secret.sign(&message, ETHEREUM_DST.as_bytes(), &[]).to_bytes(), secret.sk_to_pk().to_bytes(), message)
    };
    let signed: Vec<_> = (0..512).map(sign).collect();
    let items = signed
        .iter()
        .map(|(signature, key, message)| json!({"signature": hex(signature), "public_key": hex(key), "message": hex(message)}));
    let body = json!({"items": items.collect::<Value>()});
    Work::of_scheme("512 signatures on distinct messages", "signatures", &body, move || {
        let items: Vec<_> = signed
            .iter()
            .map(|(signature, key, message)| Signed::new(signature).public_key(key).message(message))
            .collect();
        verifier.signatures(&items, Suite::ETHEREUM).is_ok_and(|report| report.is_valid())
    })
}

fn bytes(case: &Case) -> &[u8] {
    let (Input::Points { packed, .. } | Input::Transaction(packed)) = &case.input else {
        unreachable!("the workload has no equations")
    };
    packed
}

fn equations(case: &Case) -> Vec<Equation<'_>> {
    let Input::Equations(equations) = &case.input else { unreachable!("the workload is one of equations") };
    equations.iter().map(|pairs| Equation::Pairs(pairs.iter().map(|(g1, g2)| (&g1[..], &g2[..])).collect())).collect()
}

//! Valid requests whose cost is measured, each with a call that does the same work without the server.

use super::schemes;
use crate::{
    cases::{CHAIN, Case, Input, Recipe, Workload},
    request::{Protocol, Request, prepare},
};
use clap::ValueEnum;
use pointgate_core::{Backend, Curve, Equation, Group, PairingChecker, Validator};
use pointgate_proofs::{
    Verifier,
    kzg::TransactionRules,
    transactions::{Rules, Transaction},
};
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
    let senders = move |case: &Case| {
        let Input::Signed(items) = &case.input else { unreachable!("the workload is the sequencer's") };
        let items = Vec::from_iter(items.iter().map(|item| Transaction::new(&item.transaction)));
        verifier.transactions(&items, Rules::new(CHAIN)).is_ok_and(|report| report.is_valid())
    };
    vec![
        Work::new("1,024 transactions", clean(Workload::Sequencer, 1024), JSON_AND_GRPC, senders),
        Work::new("A transaction of six blobs", clean(Workload::Transaction, 6), ALSO_BINARY, transaction),
        schemes::blobs(verifier, 32),
        schemes::cells(verifier, 768),
        schemes::signatures(verifier, 512),
        schemes::signatures(verifier, 1),
        schemes::groth16(verifier, 256),
        schemes::groth16(verifier, 1),
        schemes::plonk(verifier, 256),
        Work::new("256 KZG opening equations", clean(Workload::Kzg, 256), JSON_AND_GRPC, equations),
        Work::new("774 compressed G1", Recipe::clean_g1(774, 2), ALSO_BINARY, points),
        Work::new("65,536 compressed G1", Recipe::clean_g1(65_536, 1), ALSO_BINARY, points),
    ]
}

pub fn small_for_blst(points: u32, variety: u32) -> Work {
    let blst = |case: &Case| bytes(case).chunks(48).all(|point| blst::min_pk::PublicKey::key_validate(point).is_ok());
    Work::new(&format!("{points} compressed G1"), Recipe::clean_g1(points, variety), Protocol::value_variants(), blst)
}

fn bytes(case: &Case) -> &[u8] {
    let (Input::Points { packed, .. } | Input::Transaction { bytes: packed, .. }) = &case.input else {
        unreachable!("the workload has no equations")
    };
    packed
}

fn equations(case: &Case) -> Vec<Equation<'_>> {
    let Input::Equations(equations) = &case.input else { unreachable!("the workload is one of equations") };
    equations.iter().map(|pairs| Equation::Pairs(pairs.iter().map(|(g1, g2)| (&g1[..], &g2[..])).collect())).collect()
}

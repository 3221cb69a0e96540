//! The vectors of every curve and group, whose verdicts come from the definition, on every method and back end.

use crate::support::{backends, bytes, distinct_backends, for_each_curve, list, vectors, verdicts};
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Validator};
use serde_json::Value;

/// Raw points and their expected verdicts.
pub type Cases = Vec<(Vec<u8>, String)>;

pub fn cases(vectors: &Value, group: Group) -> Cases {
    let case = |case: &Value| (bytes(&case["point"]), case["expect"].as_str().unwrap().to_owned());
    list(&vectors[group.name()]).iter().map(case).collect()
}

pub fn cancelling_sets(vectors: &Value, group: Group) -> Vec<Cases> {
    let sets = list(&vectors["cancelling"]).iter().filter(|set| set["group"] == group.name());
    sets.map(|set| list(&set["points"]).iter().map(|point| (bytes(point), "not_in_subgroup".to_owned())).collect())
        .collect()
}

#[track_caller]
pub fn assert_verdicts(validator: Validator, cases: &[(Vec<u8>, String)]) -> Method {
    let report = validator.validate(&cases.iter().map(|(point, _)| point).collect::<Vec<_>>()).unwrap();
    assert_eq!(report.count, cases.len());
    for (index, (verdict, (_, expected))) in verdicts(&report).into_iter().zip(cases).enumerate() {
        assert_eq!(verdict, expected, "case {index} of {}, {validator:?}", cases.len());
    }
    report.method
}

pub fn validators(curve: Curve, group: Group, backends: &[Backend]) -> impl Iterator<Item = (Method, Validator)> {
    let raw = Validator::new(curve, group).encoding(Encoding::Raw);
    let on_each_backend =
        move |method| backends.iter().map(move |backend| (method, raw.method(method).backend(*backend)));
    curve.methods(group).into_iter().flat_map(on_each_backend)
}

/// `cases` spread among `count` copies of the valid points.
pub fn hidden(all: &Cases, cases: &Cases, count: usize) -> Cases {
    let valid = all.iter().filter(|(_, expected)| expected == "valid");
    let mut batch: Cases = valid.cycle().take(count).cloned().collect();
    for (i, case) in cases.iter().enumerate() {
        batch.insert(i * 7919 % batch.len(), case.clone());
    }
    batch
}

fn together(curve: Curve) {
    let vectors = vectors(curve);
    for &group in curve.groups() {
        let all = [cases(&vectors, group), cancelling_sets(&vectors, group).concat()].concat();
        let backends = if group == Group::G1 { backends() } else { &distinct_backends() };
        for (method, validator) in validators(curve, group, backends) {
            let ran = assert_verdicts(validator, &all);
            assert!(ran == method && ran != Method::Auto || method == Method::Auto);
        }
    }
}
for_each_curve!(together);

/// In a list of their own, so that a randomised method cannot owe a verdict to another point's failure.
fn each_alone(curve: Curve, backends: &[Backend], is_tested: impl Fn(Group, Method) -> bool) {
    let vectors = vectors(curve);
    for &group in curve.groups() {
        let singles = cases(&vectors, group).into_iter().map(|case| vec![case]);
        let lists: Vec<Cases> = singles.chain(cancelling_sets(&vectors, group)).collect();
        for (_, validator) in validators(curve, group, backends).filter(|(method, _)| is_tested(group, *method)) {
            lists.iter().for_each(|list| _ = assert_verdicts(validator, list));
        }
    }
}

fn alone(curve: Curve) {
    each_alone(curve, &distinct_backends(), |group, method| {
        curve == Curve::Bls12_381 && group == Group::G1 || method == Method::PrefilterBatch
    });
}
for_each_curve!(alone: bls12_381 bls12_377);

/// Among `count` valid points.
fn in_a_batch(curve: Curve, count: impl Fn(Group, Method) -> usize) {
    let vectors = vectors(curve);
    for &group in curve.groups() {
        let all = [cases(&vectors, group), cancelling_sets(&vectors, group).concat()].concat();
        for (method, validator) in validators(curve, group, backends()) {
            assert_verdicts(validator, &hidden(&all, &all, count(group, method)));
        }
    }
}

#[test]
fn bls12_381_forgeries_are_found_by_bisection_in_a_large_batch() {
    let curve = Curve::Bls12_381;
    let vectors = vectors(Curve::Bls12_381);
    let backends = distinct_backends();
    for group in [Group::G1, Group::G2] {
        let batch = hidden(&cases(&vectors, group), &cancelling_sets(&vectors, group).concat(), 20_000);
        let batched = validators(curve, group, &backends)
            .filter(|(method, _)| matches!(method, Method::Batch | Method::PrefilterBatch));
        batched.for_each(|(_, validator)| _ = assert_verdicts(validator, &batch));
    }
}

/// Every case alone and hidden, with every method and back end: minutes of work.
mod exhaustive {
    use super::*;

    fn alone_and_in_a_large_batch(curve: Curve) {
        each_alone(curve, backends(), |_, _| true);
        in_a_batch(curve, |group, method| match (group, method) {
            // An exact test treats each block of lanes alike, whatever the batch's size.
            (_, Method::Order | Method::Endomorphism | Method::Tate) => 16,
            (Group::G1, _) => 1024,
            _ => 256,
        });
    }
    for_each_curve!(
        #[ignore = "the curves take minutes in all; .ci/run runs them"]
        alone_and_in_a_large_batch
    );
}

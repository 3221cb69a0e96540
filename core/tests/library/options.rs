//! What `reject_identity` and `identify` do to a list's report, within one chunk and across several.

use crate::support::{vectors, verdicts};
use crate::vectors::cases;
use pointgate_core::{Curve, Encoding, Group, Method, Reason, Validator};

fn first_case(curve: Curve, verdict: &str) -> Vec<u8> {
    cases(&vectors(curve), Group::G1).into_iter().find(|case| case.1 == verdict).unwrap().0
}

fn raw(curve: Curve) -> Validator {
    Validator::new(curve, Group::G1).encoding(Encoding::Raw)
}

#[test]
fn the_identity_is_invalid_only_on_request() {
    let curve = Curve::Bls12_381;
    let points = ["valid", "identity", "not_in_subgroup"].map(|verdict| first_case(curve, verdict));
    for (reject, expected) in
        [(false, &[(2, Reason::NotInSubgroup)][..]), (true, &[(1, Reason::Identity), (2, Reason::NotInSubgroup)])]
    {
        let report = raw(curve).reject_identity(reject).validate(&points).unwrap();
        assert_eq!(report.invalid.iter().map(|bad| (bad.index, bad.reason)).collect::<Vec<_>>(), expected);
        assert_eq!(report.identities, [1]);
    }
}

#[test]
fn without_identification_any_bad_point_fails_the_list() {
    let curve = Curve::Bls12_381;
    let mut points = vec![first_case(curve, "valid"); 300];
    points[7] = first_case(curve, "identity");
    assert!(raw(curve).identify(false).validate(&points).unwrap().is_valid());
    for verdict in ["not_on_curve", "not_in_subgroup"] {
        points[299] = first_case(curve, verdict);
        assert_eq!(verdicts(&raw(curve).identify(false).validate(&points).unwrap())[299], verdict);
    }
}

/// Too many for one chunk on any back end, and a prime number, so that the last chunk is the shortest.
#[test]
fn every_point_of_every_chunk_gets_its_verdict() {
    const COUNT: usize = 400_009;
    let curve = Curve::Bn254;
    let [valid, identity, bad] = ["valid", "identity", "not_on_curve"].map(|verdict| first_case(curve, verdict));
    let mut points = vec![&valid; COUNT];
    (points[COUNT - 2], points[COUNT - 1]) = (&identity, &bad);
    for identify in [true, false] {
        let report = raw(curve).identify(identify).validate(&points).unwrap();
        assert_eq!(report.invalid.iter().map(|bad| bad.index).collect::<Vec<_>>(), [COUNT - 1]);
        assert_eq!(report.identities, [COUNT - 2]);
    }
    points[0] = &bad;
    assert_eq!(raw(curve).validate(&points).unwrap().invalid.len(), 2);
}

#[test]
fn without_the_subgroup_test_only_the_curve_equation_counts() {
    use crate::support::{noted, refused_option, verdicts};
    for group in [Group::G1, Group::G2] {
        let outsider = noted(Curve::Bls12_381, group, "valid + order").remove(0);
        let mut off_curve = outsider.clone();
        off_curve[47] ^= 1;
        let points = [outsider, off_curve];
        let validator = Validator::new(Curve::Bls12_381, group).encoding(Encoding::Raw);
        assert_eq!(verdicts(&validator.validate(&points).unwrap()), ["not_in_subgroup", "not_on_curve"]);

        let report = validator.subgroup(false).output_encoding(Encoding::Raw).validate(&points).unwrap();
        assert_eq!(
            report.invalid.iter().map(|bad| (bad.index, bad.reason)).collect::<Vec<_>>(),
            [(1, Reason::NotOnCurve)]
        );
        assert_eq!((report.method, report.points.unwrap().get(0)), (Method::CurveEquation, Some(&points[0][..])));
        assert_eq!(refused_option(validator.subgroup(false).method(Method::Batch).width()), "method");
    }
    assert_eq!(refused_option(Validator::new(Curve::Bls12_381, Group::Gt).subgroup(false).width()), "subgroup");
}

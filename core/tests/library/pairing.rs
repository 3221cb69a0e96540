//! Pairing equations on every curve, back end and algorithm.

use crate::plain::PlainGroup;
use crate::support::{backends, bytes, distinct_backends, for_each_curve, list, vectors, verdicts};
use crate::vectors::cases;
use pointgate_core::{
    Backend, Curve, Encoding, Equation, Error, Group, Method, PairingAlgorithm, PairingChecker, Reason, Report,
    Validator,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::Value;

pub type Pairs = Vec<(Vec<u8>, Vec<u8>)>;

pub fn borrowed(pairs: &Pairs) -> Vec<(&[u8], &[u8])> {
    pairs.iter().map(|(p, q)| (&p[..], &q[..])).collect()
}

pub fn check<'a>(checker: PairingChecker, equations: impl IntoIterator<Item = &'a Pairs>) -> Report {
    checker.check(&equations.into_iter().map(|pairs| Equation::Pairs(borrowed(pairs))).collect::<Vec<_>>()).unwrap()
}

/// The invalid equations, which must all be false ones.
pub fn named_false(report: &Report) -> Vec<usize> {
    assert!(report.invalid.iter().all(|bad| (bad.reason, bad.pair, bad.group) == (Reason::EquationFalse, None, None)));
    report.invalid.iter().map(|bad| bad.index).collect()
}

/// On every algorithm and back end.
pub fn checkers(curve: Curve, encoding: Encoding) -> impl Iterator<Item = PairingChecker> {
    curve.pairing_algorithms().iter().flat_map(move |&algorithm| {
        let checker = PairingChecker::new(curve).encoding(encoding).algorithm(algorithm);
        backends().iter().chain(&[Backend::Auto]).map(move |&backend| checker.backend(backend))
    })
}

pub fn read_pairs(pairs: &Value) -> Pairs {
    list(pairs).iter().map(|pair| (bytes(&pair[0]), bytes(&pair[1]))).collect()
}

/// Each equation of the vectors, and whether it holds.
fn equations(curve: Curve) -> Vec<(Pairs, bool)> {
    let case = |case: &Value| (read_pairs(&case["pairs"]), case["expect"].as_bool().unwrap());
    list(&vectors(curve)["pairing"]).iter().map(case).collect()
}

fn points(curve: Curve, group: Group, verdict: &str) -> Vec<Vec<u8>> {
    cases(&vectors(curve), group).into_iter().filter(|case| case.1 == verdict).map(|case| case.0).collect()
}

macro_rules! for_each_pairing {
    ($test:ident) => {
        for_each_curve!($test: bls12_381 bls12_377 bn254 bls12_377_strong bls12_376_strong bls12_446 bn254_nogami
            bw10_480 bw10_511 bw10_512 bw14_351 bw14_382 kss18_676 bn446);
    };
}

fn vectors_get_their_verdicts(curve: Curve) {
    let all = equations(curve);
    let expected: Vec<usize> = (0..all.len()).filter(|i| !all[*i].1).collect();
    assert!(!expected.is_empty() && expected.len() < all.len());
    for checker in checkers(curve, Encoding::Raw) {
        assert_eq!(named_false(&check(checker, all.iter().map(|case| &case.0))), expected, "{checker:?}");
    }
}
for_each_pairing!(vectors_get_their_verdicts);

fn a_false_equation_is_found_in_a_batch(curve: Curve) {
    let all = equations(curve);
    let two_pairs = |holds| &all.iter().find(|case| case.0.len() == 2 && case.1 == holds).unwrap().0;
    let mut batch = vec![two_pairs(true); 100];
    let checker = PairingChecker::new(curve).encoding(Encoding::Raw);
    for checker in [checker, checker.soundness_bits(256)] {
        let report = check(checker, batch.iter().copied());
        assert_eq!((report.is_valid(), report.method), (true, Method::Batch));
    }
    batch[61] = two_pairs(false);
    assert_eq!(named_false(&check(checker, batch)), [61]);
}
for_each_pairing!(a_false_equation_is_found_in_a_batch);

fn is_bilinear_and_not_degenerate(curve: Curve) {
    let mut rng = ChaCha20Rng::seed_from_u64(curve as u64);
    let [[p1, p2, p], [q1, q2, q]] = [Group::G1, Group::G2].map(|group| {
        let mut valid = points(curve, group, "valid");
        let first = valid[rng.next_u32() as usize % valid.len()].clone();
        valid.retain(|other| other[..first.len() / 2] != first[..first.len() / 2]);
        let second = valid[rng.next_u32() as usize % valid.len()].clone();
        let sum = PlainGroup::new(curve, group).sum(&first, &second);
        [first, second, sum]
    });
    let value = PairingChecker::new(curve).encoding(Encoding::Raw).product(&[(&p, &q)]).unwrap();
    let report = Validator::new(curve, Group::Gt).method(Method::Order).reject_identity(true).validate(&[&value]);
    assert!(report.unwrap().is_valid(), "the value has order r");
    for checker in checkers(curve, Encoding::Raw) {
        let expanded = checker.product(&[(&p1, &q1), (&p1, &q2), (&p2, &q1), (&p2, &q2)]);
        assert_eq!(expanded.as_ref(), Ok(&value), "{checker:?}");
    }
}
for_each_pairing!(is_bilinear_and_not_degenerate);

/// Long enough, on one thread, for the affine loop in every lane, with the last lane ending early.
fn true_equations_leave_a_long_product_unchanged(curve: Curve) {
    let all = equations(curve);
    let two_pairs = |holds| all.iter().find(|case| case.0.len() == 2 && case.1 == holds).unwrap().0.iter();
    let short: Pairs = two_pairs(false).cloned().collect();
    let long: Pairs = two_pairs(true).cycle().take(44).chain(&short).cloned().collect();
    let checker = PairingChecker::new(curve).encoding(Encoding::Raw);
    let value = checker.product(&borrowed(&short));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    assert_ne!(value, checker.product(&[]));
    one_thread.build().unwrap().install(|| {
        for backend in distinct_backends() {
            assert_eq!(checker.backend(backend).product(&borrowed(&long)), value, "{backend}");
        }
    });
}
for_each_pairing!(true_equations_leave_a_long_product_unchanged);

fn a_bad_point_gives_its_reason_and_place(curve: Curve) {
    let vectors = vectors(curve);
    let good = &equations(curve).into_iter().find(|case| case.0.len() == 2 && case.1).unwrap().0;
    let zero_g1 = vec![0; good[0].0.len()];
    let zero_g2 = vec![0; good[0].1.len()];
    let mut batch = Vec::new();
    let mut expected = Vec::new();
    for group in [Group::G1, Group::G2] {
        let mut bad = cases(&vectors, group);
        bad.retain(|(_, verdict)| verdict != "valid" && verdict != "identity");
        bad.push((vec![1; 5], "bad_length".to_owned()));
        for (point, verdict) in bad {
            // Beside the identity, where the pair would count for 1.
            let pair = if group == Group::G1 { (point, zero_g2.clone()) } else { (zero_g1.clone(), point) };
            expected.push((batch.len(), verdict.parse().unwrap(), Some(1), Some(group)));
            batch.extend([vec![good[0].clone(), pair.clone(), good[1].clone(), pair], good.clone()]);
        }
    }
    for &backend in backends() {
        let checker = PairingChecker::new(curve).encoding(Encoding::Raw).backend(backend);
        let report = check(checker, &batch);
        let found: Vec<_> = report.invalid.iter().map(|bad| (bad.index, bad.reason, bad.pair, bad.group)).collect();
        assert_eq!(found, expected);
        for &(index, reason, ..) in &expected {
            assert_eq!(check(checker.identify(false), &batch[index..=index]).invalid[0].reason, reason);
            let error = checker.product(&borrowed(&batch[index])).unwrap_err();
            assert!(matches!(error, Error::InvalidOperand { index: 1, reason: given, .. } if given == reason));
        }
    }
}
for_each_curve!(a_bad_point_gives_its_reason_and_place: bls12_381 bn254 bw14_351);

#[test]
fn a_false_equation_is_named_beside_a_bad_point_and_without_identification() {
    let all = equations(Curve::Bn254);
    let checker = PairingChecker::new(Curve::Bn254).encoding(Encoding::Raw);
    let two_pairs = |holds| &all.iter().find(|case| case.0.len() == 2 && case.1 == holds).unwrap().0;
    assert_eq!(named_false(&check(checker.identify(false), [two_pairs(true), two_pairs(false)])), [1]);
    let outsider = vec![(vec![0; 64], points(Curve::Bn254, Group::G2, "not_in_subgroup").remove(0))];
    let report = check(checker, [&outsider, two_pairs(true), two_pairs(false)]);
    assert_eq!(verdicts(&report), ["not_in_subgroup", "valid", "equation_false"]);
}

#[test]
fn outsiders_at_the_same_place_of_both_groups_are_both_named() {
    let curve = Curve::Bls12_381;
    let [[p, bad_p], [q, bad_q]] = [Group::G1, Group::G2]
        .map(|group| ["valid", "not_in_subgroup"].map(|verdict| points(curve, group, verdict).remove(0)));
    let batch = [(&p, &q), (&bad_p, &q), (&p, &bad_q)].map(|(p, q)| vec![(p.clone(), q.clone())]);
    let report = check(PairingChecker::new(curve).encoding(Encoding::Raw), &batch);
    assert_eq!(verdicts(&report), ["equation_false", "not_in_subgroup", "not_in_subgroup"]);
}

/// The other points are then left untested, and an equation over an outsider has no value.
#[test]
fn without_identification_no_equation_is_computed_once_a_point_is_named() {
    let curve = Curve::Bls12_381;
    let [p, q] = [Group::G1, Group::G2].map(|group| points(curve, group, "valid").remove(0));
    let checker = PairingChecker::new(curve).encoding(Encoding::Raw).identify(false);
    for verdict in ["not_on_curve", "not_in_subgroup"] {
        let batch = [p.clone(), points(curve, Group::G1, verdict).remove(0)].map(|p| vec![(p, q.clone())]);
        let named = Vec::from_iter(check(checker, &batch).invalid.iter().map(|bad| (bad.index, bad.reason)));
        assert_eq!(named, [(1, verdict.parse().unwrap())]);
    }
}

#[test]
fn identities_are_counted_and_may_be_rejected() {
    let curve = Curve::Bn254;
    let checker = PairingChecker::new(Curve::Bn254).encoding(Encoding::Raw);
    let p = points(curve, Group::G1, "valid").remove(0);
    let batch = [vec![], vec![(p, vec![0; 128]), (vec![0; 64], vec![0; 128])]];
    let report = check(checker, &batch);
    assert_eq!((report.is_valid(), &report.identities[..]), (true, &[1, 1, 1][..]));
    let [bad] = &check(checker.reject_identity(true), &batch).invalid[..] else { panic!("one equation is invalid") };
    assert_eq!((bad.index, bad.reason, bad.pair, bad.group), (1, Reason::Identity, Some(0), Some(Group::G2)));
    assert_eq!(checker.product(&borrowed(&batch[1])).unwrap(), points(curve, Group::Gt, "identity")[0]);
}

#[test]
fn packed_input_follows_the_precompiles_rules_of_length() {
    for (curve, pair, refused) in [(Curve::Bn254, 192, &[2, 3][..]), (Curve::Bls12_381, 384, &[0, 2, 3])] {
        let zeros = vec![0; 2 * pair];
        let mut equations = [0, 2 * pair, pair - 1, pair + 1].map(|length| Equation::Input(&zeros[..length])).to_vec();
        equations.push(Equation::Pairs(Vec::new()));
        let report = PairingChecker::new(curve).encoding(Encoding::Evm).check(&equations).unwrap();
        assert_eq!(report.invalid.iter().map(|bad| bad.index).collect::<Vec<_>>(), refused);
        assert!(report.invalid.iter().all(|bad| bad.reason == Reason::BadLength && bad.pair.is_none()));
    }
    assert!(PairingChecker::new(Curve::Bls12_381).check(&[Equation::Input(&[])]).unwrap().is_valid());
}

#[test]
fn indices_run_on_across_chunks() {
    let all = equations(Curve::Bn254);
    let two_pairs = |holds| &all.iter().find(|case| case.0.len() == 2 && case.1 == holds).unwrap().0;
    let identity = vec![(vec![0; 64], vec![0; 128])];
    let mut batch = vec![two_pairs(true); 17_000];
    (batch[16_500], batch[16_900]) = (&identity, two_pairs(false));
    let report = check(PairingChecker::new(Curve::Bn254).encoding(Encoding::Raw), batch);
    assert_eq!((named_false(&report), report.identities), (vec![16_900], vec![16_500; 2]));
}

#[test]
fn options_that_do_not_go_together_are_errors() {
    let bn254 = PairingChecker::new(Curve::Bn254);
    assert_eq!(bn254.widths(), Ok((64, 128)));
    assert!(bn254.estimated_cost(1000).unwrap() > 10 * bn254.estimated_cost(2).unwrap());
    assert_eq!(bn254.check(&[]).map(|report| (report.count, report.method == Method::Auto)), Ok((0, false)));
    for (checker, name) in [
        (PairingChecker::new(Curve::P384), "curve"),
        (bn254.encoding(Encoding::Sec1), "encoding"),
        (bn254.algorithm(PairingAlgorithm::EllipticNet), "algorithm"),
        (bn254.soundness_bits(0), "soundness_bits"),
        (bn254.soundness_bits(257), "soundness_bits"),
    ] {
        for error in [checker.check(&[]).err(), checker.product(&[]).err(), checker.estimated_cost(1).err()] {
            assert!(matches!(error, Some(Error::BadOption { option, .. }) if option == name), "{error:?}");
        }
    }
}

#[cfg(feature = "measure")]
mod measured_variants {
    use super::*;
    use num_bigint::BigUint;
    use pointgate_core::Arithmetic;
    use pointgate_core::measure_pairing::{BarePairing, NetVariant, Recurrence, Techniques, multiplication_by_net};

    /// The pairing of the generators, as `BarePairing::value` writes it.
    fn expected(curve: Curve) -> Vec<u64> {
        let [p, q] = [Group::G1, Group::G2].map(|group| points(curve, group, "valid").remove(0));
        let value = PairingChecker::new(curve).encoding(Encoding::Raw).product(&[(&p, &q)]).unwrap();
        value.chunks(curve.modulus().len()).flat_map(|be| BigUint::from_bytes_be(be).to_u64_digits()).collect()
    }

    #[test]
    fn compute_the_same_pairing() {
        let curve = Curve::Bn254Nogami;
        let words = expected(curve);
        for &backend in backends() {
            assert_eq!(BarePairing::new(curve, PairingAlgorithm::Miller, backend).unwrap().value(), words);
        }
        assert_eq!(BarePairing::counting(curve, PairingAlgorithm::Miller).value(), words);
        for techniques in [Techniques::Basic, Techniques::CompressedSquaring, Techniques::LazyReduction] {
            assert_eq!(BarePairing::nogami(techniques).value(), words, "{techniques:?}");
        }
    }

    fn earlier_nets_agree_with_millers_loop(curve: Curve) {
        let words = BarePairing::new(curve, PairingAlgorithm::Miller, Backend::Auto).unwrap().value();
        for recurrence in [Recurrence::Original, Recurrence::Improved, Recurrence::InversionFree] {
            for [is_on_twist, is_lazy] in [[false, true], [true, false], [true, true]] {
                let variant = NetVariant { recurrence, is_on_twist, is_lazy };
                assert_eq!(BarePairing::by_net(curve, variant).value(), words, "{variant:?}");
            }
        }
    }
    for_each_curve!(earlier_nets_agree_with_millers_loop: bls12_381 kss18_676);

    #[test]
    fn the_original_net_multiplies() {
        let raw = Arithmetic::new(Curve::P384, Group::G1).encoding(Encoding::Raw);
        let multiple = raw.multiply(&raw.generator().unwrap(), &[0x5b; 47]).unwrap();
        for is_lazy in [false, true] {
            let x = multiplication_by_net(Curve::P384, &BigUint::from_bytes_be(&[0x5b; 47]), is_lazy)();
            assert_eq!(x, BigUint::from_bytes_be(&multiple[..48]));
        }
    }
}

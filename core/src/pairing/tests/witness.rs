//! Membership of G2 as the Miller loops report it, against the vectors.

use crate::backend::{Cpu, OnTower};
use crate::coordinates::import_points;
use crate::curve::record::Closing;
use crate::curve::{HalfField, Law, Weierstrass};
use crate::field::Ring;
use crate::pairing::ate::{Ate, PairState};
use crate::pairing::lines::RunningPoint;
use crate::pairing::{Pair, Witness, witness};
use crate::points::Context;
use crate::{Backend, Curve, Encoding, Equation, Group, PairingAlgorithm, PairingChecker, Reason};
use serde_json::Value;

/// The `raw` points of the curve other than the identity, with their notes and whether they are members.
fn points(curve: Curve, group: Group) -> Vec<(Vec<u8>, String, bool)> {
    let path = format!("{}/tests/data/vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let cases = file[group.name()].as_array().unwrap().iter();
    let on_curve = cases.filter(|case| case["expect"] == "valid" || case["expect"] == "not_in_subgroup");
    on_curve.map(|it| (hex::decode(text(&it["point"])).unwrap(), text(&it["note"]), it["expect"] == "valid")).collect()
}

fn words(curve: Curve, raw: &[u8]) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    raw.chunks(curve.record().coefficient_bytes()).flat_map(|bytes| bytes.rchunks(8).map(word)).collect()
}

#[test]
fn every_loop_tells_members_from_outsiders_in_every_lane() {
    for curve in [Curve::Bls12_381, Curve::Bls12_377, Curve::Bn254, Curve::Bn254Nogami] {
        let g1 = &words(curve, &points(curve, Group::G1)[0].0);
        let g2 =
            Vec::from_iter(points(curve, Group::G2).iter().map(|(raw, _, is_member)| (words(curve, raw), *is_member)));
        // Members and outsiders in turn, and then shifted by one.
        let (members, outsiders): (Vec<_>, Vec<_>) = g2.iter().partition(|point| point.1);
        let mixed = Vec::from_iter(outsiders.iter().zip(members.iter().cycle()).flat_map(|(a, b)| [*a, *b]));
        let mixed = [&mixed[..], &mixed[1..]].concat();
        let cpus = Backend::ALL[1..].iter().filter_map(|backend| Cpu::for_test(*backend));
        // Short tracks are projective, and long ones affine.
        for (engine, length) in cpus.flat_map(|cpu| Context::of(curve, cpu).engines()).flat_map(|it| [(it, 3), (it, 7)])
        {
            let witnesses = Vec::from_iter(mixed.iter().map(|_| Witness::default()));
            let pairs =
                mixed.iter().zip(&witnesses).map(|((g2, _), it)| Pair { g1, g2, lines: None, witness: Some(it) });
            for tracks in Vec::from_iter(Vec::from_iter(pairs).chunks(length)).chunks(engine.lanes()) {
                engine.miller(PairingAlgorithm::Miller, tracks);
            }
            let expected = Vec::from_iter(mixed.iter().map(|point| Some(point.1)));
            assert_eq!(Vec::from_iter(witnesses.iter().map(Witness::is_member)), expected, "{curve}");
        }
    }
}

/// The seed of BLS12-381 begins with the bits of 13. What follows a division by zero is no multiple of the point.
#[test]
fn an_affine_loop_that_divides_by_zero_ends_at_infinity() {
    const CURVE: Curve = Curve::Bls12_381;
    struct EndsAtInfinity([Vec<u64>; 2]);

    impl OnTower for EndsAtInfinity {
        type Output = bool;

        fn run<H: HalfField>(self, twist: H::Twist) -> bool {
            let ate = Ate::<H>::new(twist, CURVE, CURVE.record().pairing.as_ref().unwrap());
            let p = import_points(&ate.g1.field, &[&self.0[0]]);
            let mut states = [PairState::new(&ate, &p, &import_points(&ate.g2.field, &[&self.0[1]]), 1)];
            if const { H::TWIST_DEGREE == 6 } {
                ate.affine_loop(&mut states);
            }
            ate.g2.field.is_zero(&states[0].running.z) == 1
        }
    }

    let record = CURVE.record();
    for (note, expected) in [("order 13,", true), ("valid + order 13,", false)] {
        let q = points(CURVE, Group::G2).into_iter().find(|point| point.1.starts_with(note)).unwrap();
        let pair = [&points(CURVE, Group::G1)[0].0, &q.0].map(|raw| words(CURVE, raw));
        assert_eq!(Cpu::scalar().on_tower(record, record.pairing.as_ref().unwrap(), EndsAtInfinity(pair)), expected);
    }
}

/// No point of the twist is known whose loop ends with just one coordinate wrong, so these ends are made up.
#[test]
fn every_coordinate_of_the_running_point_counts() {
    const CURVE: Curve = Curve::Bls12_381;
    struct Verdicts(Vec<u64>);

    impl OnTower for Verdicts {
        type Output = [bool; 4];

        fn run<H: HalfField>(self, twist: H::Twist) -> [bool; 4] {
            let twist = &Weierstrass::twist(twist, CURVE.record(), CURVE.record().pairing.as_ref().unwrap());
            let f = &twist.field;
            let q = import_points(f, &[&self.0]);
            let image = twist.endomorphism(&q, 1);
            let [x, y, z] = [image.x, image.y, f.one()].map(|it| f.add(&it, &it));
            [[x, y, z], [image.x, y, z], [x, image.y, z], [f.zero(); 3]]
                .map(|[x, y, z]| witness::members(twist, Closing::Subtract(1), &q, &RunningPoint { x, y, z }) & 1 == 1)
        }
    }

    let record = CURVE.record();
    let verdicts = Verdicts(words(CURVE, &points(CURVE, Group::G2)[0].0));
    assert_eq!(Cpu::scalar().on_tower(record, record.pairing.as_ref().unwrap(), verdicts), [true, false, false, false]);
}

#[test]
fn an_outsider_is_named_whether_or_not_a_loop_runs_over_it() {
    for curve in [Curve::Bls12_381, Curve::Bn254] {
        let [g1, g2] = [Group::G1, Group::G2].map(|group| points(curve, group));
        let [p, minus_p, q] = [&g1[0], &g1[1], &g2[0]].map(|point| &point.0[..]);
        let identity = &vec![0; p.len()][..];
        let holds = Equation::Pairs(vec![(p, q), (minus_p, q)]);
        let fails = Equation::Pairs(vec![(p, q), (p, q)]);
        let checker = PairingChecker::new(curve).encoding(Encoding::Raw);
        for outsider in g2.iter().filter(|point| !point.2).map(|point| &point.0[..]) {
            // The second's product is 1, and in a batch its sum is the identity.
            for pairs in [vec![(p, outsider)], vec![(p, outsider), (minus_p, outsider)], vec![(identity, outsider)]] {
                let mut batch = vec![holds.clone(); 40];
                (batch[7], batch[30]) = (Equation::Pairs(pairs), fails.clone());
                let named = |checker: PairingChecker, equations| {
                    Vec::from_iter(checker.check(equations).unwrap().invalid.iter().map(|bad| (bad.index, bad.reason)))
                };
                assert_eq!(named(checker, &batch), [(7, Reason::NotInSubgroup), (30, Reason::EquationFalse)]);
                assert_eq!(named(checker, &batch[7..8]), [(0, Reason::NotInSubgroup)]);
                assert_eq!(named(checker.identify(false), &batch[..30]), [(7, Reason::NotInSubgroup)]);
            }
        }
    }
}

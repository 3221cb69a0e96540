//! The same checks on real groups, where the additions are the affine ones in lanes.

use super::bound::{assert_rate, passes};
use super::condensing::{TABLES, condenser, meaning};
use super::sums::combinations;
use crate::backend::{Cpu, OnPrime, OnTower};
use crate::batch::Randomness;
use crate::curve::record::Pairing;
use crate::curve::{Digits, HalfField, Law, Record, Summable};
use crate::encoding::{Codec, EncodedList, Layout, Status, TargetCodec};
use crate::membership::strength::Strength;
use crate::membership::subgroup::Subgroup;
use crate::membership::{Elements, Exact, Filter, Strategy};
use crate::msm::buckets::Pass;
use crate::points::{Context, decode};
use crate::{Backend, Curve, Encoding, Group};
use serde_json::Value;

pub fn file(curve: Curve) -> Value {
    let path = format!("{}/tests/data/vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap()).unwrap()
}

pub fn vectors(curve: Curve, group: Group, is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
    let cases = file(curve)[group.name()].as_array().unwrap().clone();
    cases.iter().filter(|case| is_wanted(case["note"].as_str().unwrap())).map(|case| bytes(&case["point"])).collect()
}

pub fn raw(curve: Curve, group: Group) -> Layout {
    Layout::new(curve, group, Encoding::Raw).unwrap()
}

/// Against double-and-add, on members, their negatives, repeats, and points of small order.
fn assert_naive<C: Codec>(subgroup: &Subgroup<C>, curve: Curve, group: Group) {
    let points = vectors(curve, group, |note| {
        note.contains("generator") || note.contains("valid") || note.starts_with("order ")
    });
    let items = EncodedList { count: points.len(), bytes: &|index| &points[index] };
    let (mut elements, status) = decode(subgroup, Strategy::CurveEquation, &raw(curve, group), items);
    let on_curve = elements.stored.iter().zip(&status).filter(|(_, status)| **status == Status::OnCurve);
    let on_curve: Vec<_> = on_curve.map(|(stored, _)| *stored).take(20).collect();
    elements.stored = [&on_curve[..], &on_curve[..2], &on_curve[..2], &on_curve[..]].concat();

    let law = subgroup.codec.law();
    let (strength, widths) = match elements.profile().cubic {
        // Enough coefficients for τ to meet every lane of two blocks, and a third block. The last one is short.
        Some(_) => (Strength::cubic(128, Filter::CubicOfSums), vec![5; 15]),
        None => (elements.profile().strength(128), vec![1, 3, 3]),
    };
    let mut table = elements.slots(Pass::side_by_side(strength.radix, &widths).1);
    for (coefficients, slot, sign) in combinations(&mut table, elements.stored.len(), &widths, &strength) {
        let minus_sum = sign.map(|negated| ([if negated { 1 } else { -1 }, 0], &table.table.slots[slot as usize]));
        let terms = coefficients.iter().copied().zip(&elements.stored).chain(minus_sum);
        let parts = terms.flat_map(|([a, b], stored)| [(a, 0, stored), (b, 1, stored)]).filter(|part| part.0 != 0);
        let multiples = parts.map(|(integer, power, stored)| {
            law.times(&law.lift(&law.endomorphism(&law.gather(|_| stored), power)), &Digits::new(&integer.into()))
        });
        let difference = multiples.reduce(|sum, term| law.add(&sum, &term)).unwrap();
        assert_ne!(law.is_identity(&difference), 0, "{curve} {group}: {coefficients:?}");
    }
}

struct Naive(Curve, Cpu);

impl Naive {
    fn records(&self) -> (&'static Record, Option<&'static Pairing>) {
        (self.0.record(), self.0.record().pairing.as_ref())
    }
}

impl OnPrime for Naive {
    type Output = ();

    fn run<P: crate::field::Prime>(self, prime: P) {
        assert_naive(&Subgroup::g1(prime, self.records().0, self.1), self.0, Group::G1);
    }
}

impl OnTower for Naive {
    type Output = ();

    fn run<H: HalfField>(self, twist: H::Twist) {
        let record = self.records().0;
        let pairing = self.records().1.unwrap();
        assert_naive(&Subgroup::g2(twist.clone(), record, pairing, self.1), self.0, Group::G2);
        assert_naive(&Subgroup::<TargetCodec<H>>::gt(twist, record, pairing, self.1), self.0, Group::Gt);
    }
}

#[test]
fn every_sum_is_the_naive_one() {
    // Cofactors with a least prime of 3 and of 2, and a curve with a ≠ 0.
    for curve in [Curve::Bls12_381, Curve::Bls12_377, Curve::Bw14_382] {
        for cpu in Backend::ALL[1..].iter().filter_map(|backend| Cpu::for_test(*backend)) {
            let record = curve.record();
            cpu.on_prime(record, Naive(curve, cpu));
            cpu.on_tower(record, record.pairing.as_ref().unwrap(), Naive(curve, cpu));
        }
    }
}

/// A bucket is an outsider just when the multiples of the torsion point in it do not cancel.
#[test]
fn condensing_keeps_each_bucket_of_real_points() {
    const BUCKETS: usize = 16;
    for (curve, order) in [(Curve::Bls12_381, 3), (Curve::Bls12_377, 2)] {
        let valid = vectors(curve, Group::G1, |note| note == "random valid");
        let pair = cancelling(curve, &format!("valid + T, valid - T; T of order {order}"));
        let points: Vec<(&Vec<u8>, i64)> = valid.iter().zip([0; 8]).chain(pair.iter().zip([1, -1])).collect();
        let (elements, _) = Context::of(curve, Cpu::new(Backend::Auto).unwrap())
            .decoder(Group::G1)
            .decode(&raw(curve, Group::G1), EncodedList { count: points.len(), bytes: &|index| points[index].0 });
        let condenser = condenser(order, 4, BUCKETS as u32);
        let indices = (0..points.len() as u32).collect::<Vec<_>>();
        let mut draws = condenser.draw(points.len(), &mut Randomness::seeded(12)).unwrap();
        // The pair cancels in the first pass, and so gets by the probe.
        draws[0][points.len() - 2..].fill(0);
        let mut expected = 0;
        for pass in &draws {
            let mut multiples = [0; BUCKETS];
            for (draw, (_, multiple)) in pass.iter().zip(&points) {
                let (bucket, sign) = meaning(order, *draw);
                multiples[bucket] += sign * multiple;
            }
            expected += multiples.iter().filter(|multiple| *multiple % i64::from(order) != 0).count();
        }
        let condensed = condenser.run(&*elements, &indices, &draws, TABLES).unwrap();
        let verdicts = condensed.sums.test(Exact::Order, &(0..condensed.count as u32).collect::<Vec<_>>());
        assert!(expected >= 2);
        assert_eq!(verdicts.iter().filter(|member| !**member).count(), expected);
    }
}

fn assert_escape_rate(curve: Curve, forgeries: Vec<Vec<u8>>, padding: usize, bits: u32, rate: f64) {
    let valid = vectors(curve, Group::G1, |note| note == "random valid");
    let points: Vec<&Vec<u8>> = valid.iter().cycle().take(padding).chain(&forgeries).collect();
    let items = EncodedList { count: points.len(), bytes: &|index| points[index] };
    let (elements, _) =
        Context::of(curve, Cpu::new(Backend::Auto).unwrap()).decoder(Group::G1).decode(&raw(curve, Group::G1), items);
    assert!(!forgeries.is_empty());
    assert_rate(400, rate, |randomness| passes(&*elements, points.len() as u32, Filter::None, bits, randomness));
}

pub fn cancelling(curve: Curve, note: &str) -> Vec<Vec<u8>> {
    let sets = file(curve)["cancelling"].as_array().unwrap().clone();
    sets.iter().find(|set| set["note"] == note).unwrap()["points"].as_array().unwrap().iter().map(bytes).collect()
}

#[test]
fn the_least_torsion_escapes_at_exactly_the_bound() {
    for (curve, order, rate) in
        [(Curve::Bls12_381, 3, 1.0 / 9.0), (Curve::Bls12_377, 2, 1.0 / 4.0), (Curve::Ed25519, 2, 1.0 / 4.0)]
    {
        let pair = cancelling(curve, &format!("valid + T, valid - T; T of order {order}"));
        assert_escape_rate(curve, pair[..1].to_vec(), 6, 2, rate);
        assert_escape_rate(curve, pair, 6, 2, rate);
    }
}

/// A line of the 11-torsion may hide from one pairing, or from the product of the two, but not from both apart.
#[test]
fn the_prefilter_alone_sees_all_torsion_of_its_orders() {
    use Curve::*;
    for (curve, orders) in [(Bls12_381, ["3", "11"]), (Bls12_377Strong, ["2", "3"]), (Bls12_376Strong, ["2", "3"])] {
        let has_small_torsion = |note: &str| {
            let order = note.split_once("order ").and_then(|(_, rest)| rest.split([',', ';']).next());
            order.is_some_and(|order| orders.contains(&order)) || note.contains("11-part")
        };
        let outsiders = vectors(curve, Group::G1, has_small_torsion);
        let members = vectors(curve, Group::G1, |note| note == "random valid");
        assert!(outsiders.len() >= 8);
        for cpu in [Cpu::scalar(), Cpu::new(Backend::Auto).unwrap()] {
            for (point, expected) in
                outsiders.iter().map(|point| (point, false)).chain(members.iter().map(|point| (point, true)))
            {
                let (elements, _) = Context::of(curve, cpu)
                    .decoder(Group::G1)
                    .decode(&raw(curve, Group::G1), EncodedList { count: 1, bytes: &|_| point });
                let passes = elements.residues(&[0]).iter().all(|(values, count)| {
                    !values
                        .test(values.profile().fastest_exact(), &(0..*count as u32).collect::<Vec<_>>())
                        .contains(&false)
                });
                assert_eq!(passes, expected, "{curve} {}", hex::encode(point));
            }
        }
    }
}

/// The symbol of order 11 has two values for each point, and its jobs are a few blocks long.
#[test]
fn the_residues_of_a_long_list_show_an_outsider_in_any_job() {
    const CURVE: Curve = Curve::Bls12_381;
    const COUNT: usize = 61;
    let points = ["random valid", "valid + order 11"]
        .map(|wanted| vectors(CURVE, Group::G1, |note| note.starts_with(wanted)).remove(0));
    let indices = Vec::from_iter(0..COUNT as u32);
    for cpu in [Cpu::scalar(), Cpu::new(Backend::Auto).unwrap()] {
        for outsider in [None, Some(0), Some(COUNT / 2), Some(COUNT - 1)] {
            let list = EncodedList { count: COUNT, bytes: &|index| &points[usize::from(Some(index) == outsider)] };
            let (elements, _) = Context::of(CURVE, cpu).decoder(Group::G1).decode(&raw(CURVE, Group::G1), list);
            let passes = elements.residues(&indices).iter().all(|(values, count)| {
                !values.test(values.profile().fastest_exact(), &Vec::from_iter(0..*count as u32)).contains(&false)
            });
            assert_eq!(passes, outsider.is_none(), "{outsider:?}");
        }
    }
}

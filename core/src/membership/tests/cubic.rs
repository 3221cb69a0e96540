//! The cubic prefilter on BLS12-381: its symbols against the definition, and its checks against their bound.

use super::bound::{assert_rate, passes};
use super::curves::{bytes, cancelling, file, raw, vectors};
use crate::backend::Cpu;
use crate::batch::{Goal, Randomness};
use crate::encoding::{EncodedList, Layout, Status};
use crate::membership::outsiders::search_in_batches;
use crate::membership::{Filter, Strategy, outsiders};
use crate::points::{Backends, Context, ListPlan};
use crate::{Backend, Curve, Encoding, Group, Method, Reason, Validator};
use num_bigint::BigUint;

const CURVE: Curve = Curve::Bls12_381;
const WITH_ROOTS: Strategy = Strategy::Batch(Filter::CubicOfPoints);

fn contexts() -> impl Iterator<Item = &'static Context> {
    Backend::ALL[1..].iter().filter_map(|backend| Cpu::for_test(*backend)).map(|cpu| Context::of(CURVE, cpu))
}

fn zcash() -> Layout {
    Layout::new(CURVE, Group::G1, Encoding::Zcash).unwrap()
}

fn noted(wanted: &str) -> Vec<u8> {
    vectors(CURVE, Group::G1, |note| note.starts_with(wanted)).remove(0)
}

/// From the `raw` form.
fn compressed(point: &[u8]) -> Vec<u8> {
    let is_large = BigUint::from_bytes_be(&point[48..]) * 2u32 > CURVE.record().p();
    [&[point[0] | 0x80 | u8::from(is_large) << 5], &point[1..48]].concat()
}

fn negated(mut compressed: Vec<u8>) -> Vec<u8> {
    compressed[0] ^= 0x20;
    compressed
}

/// Compressed items, and for those on the curve whether they are triples, which follows from their orders.
fn items() -> Vec<(Vec<u8>, Option<bool>)> {
    let of_order_three = compressed(&noted("on the curve with the smallest x"));
    let with_x = |x: u8| [&[0x80][..], &[0; 46], &[x]].concat();
    vec![
        (negated(of_order_three.clone()), Some(false)),
        (of_order_three, Some(false)),
        (compressed(&noted("valid + order 3")), Some(false)),
        (negated(compressed(&noted("valid + order 3"))), Some(false)),
        (compressed(&noted("valid + order 11")), Some(true)),
        (compressed(&noted("order 11")), Some(true)),
        (compressed(&noted("random valid")), Some(true)),
        // No y, x out of range, no flags, and the identity.
        (with_x(1), None),
        (vec![0x9f; 48], None),
        (vec![0; 48], None),
        ([&[0xc0][..], &[0; 47]].concat(), None),
    ]
}

/// Decodes the items that `choice` names, and compares with plain decoding.
fn assert_decoded(context: &Context, items: &[(Vec<u8>, Option<bool>)], choice: &[usize]) {
    let list = EncodedList { count: choice.len(), bytes: &|index| &items[choice[index]].0 };
    let decoder = context.decoder(Group::G1);
    let (elements, status) = decoder.decode_for(WITH_ROOTS, &zcash(), list);
    let (plain, plain_status) = decoder.decode(&zcash(), list);
    assert_eq!(status, plain_status);
    let found = status.iter().zip(elements.triples()).map(|(status, it)| (*status == Status::OnCurve).then_some(*it));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(choice.iter().map(|item| items[*item].1)), "{choice:?}");
    let on_curve = Vec::from_iter((0..choice.len() as u32).filter(|at| status[*at as usize] == Status::OnCurve));
    let layout = raw(CURVE, Group::G1);
    assert_eq!(elements.encode(&layout, &on_curve), plain.encode(&layout, &on_curve));
}

#[test]
fn each_symbol_and_root_is_right_in_every_lane_after_every_kind_of_item() {
    let items = items();
    let kinds = items.len();
    for context in contexts() {
        let lanes = context.decoder(Group::G1).profile().lanes;
        // In each lane, every kind follows every other. The list is longer than a job, and ends within a block.
        let blocks = (0..kinds * kinds).flat_map(|pair| [pair / kinds, pair % kinds]);
        let mixed = Vec::from_iter(blocks.flat_map(|kind| (0..lanes).map(move |lane| (kind + lane) % kinds)));
        assert_decoded(context, &items, &mixed[..mixed.len() - 1]);
        // Whole blocks of one kind, so that some have no live lane; and every kind in every lane of a last block.
        assert_decoded(context, &items, &Vec::from_iter((0..2 * kinds * lanes).map(|at| at / lanes % kinds)));
        for (count, first) in (0..=lanes + 1).flat_map(|count| (0..kinds).map(move |first| (count, first))) {
            assert_decoded(context, &items, &Vec::from_iter((first..first + count).map(|kind| kind % kinds)));
        }
    }
}

#[test]
fn outsiders_of_order_3_and_11_are_named_in_every_lane_and_at_every_edge() {
    let valid = noted("random valid");
    let forms = [(Filter::CubicOfPoints, zcash()), (Filter::CubicOfSums, raw(CURVE, Group::G1))];
    for (context, (filter, layout)) in contexts().flat_map(|context| forms.map(|form| (context, form))) {
        let decoder = context.decoder(Group::G1);
        let count = 2 * decoder.profile().lanes + 1;
        for outsider in ["valid + order 3", "valid + order 11"].map(noted) {
            let points = [&valid, &outsider].map(|it| if layout.compressed { compressed(it) } else { it.clone() });
            for place in 0..count {
                let list = EncodedList { count, bytes: &|index| &points[usize::from(index == place)] };
                let (elements, _) = decoder.decode_for(Strategy::Batch(filter), &layout, list);
                let goal = Goal { bits: 40, identify: place % 2 == 0 };
                let named = outsiders(&*elements, (0..count as u32).collect(), Strategy::Batch(filter), goal);
                assert_eq!(named.unwrap(), [place as u32], "{filter:?}");
            }
        }
    }
}

/// Bisection by the symbol cannot follow the outsider of order 11. In about one shuffle of 70 that lies under the tree's
/// last node, which lacks a right child.
#[test]
fn an_outsider_that_is_a_triple_is_named_among_those_that_are_not() {
    const COUNT: usize = 1021;
    let [valid, order_3, order_11] = ["random valid", "valid + order 3", "valid + order 11"].map(noted);
    let mut points = vec![&valid; COUNT];
    points[..7].fill(&order_3);
    points[7] = &order_11;
    let strategy = Strategy::Batch(Filter::CubicOfSums);
    for context in contexts() {
        let list = EncodedList { count: COUNT, bytes: &|index| points[index] };
        let (elements, _) = context.decoder(Group::G1).decode_for(strategy, &raw(CURVE, Group::G1), list);
        for _ in 0..100 {
            let named = outsiders(&*elements, (0..COUNT as u32).collect(), strategy, Goal { bits: 20, identify: true });
            assert_eq!(named.unwrap(), Vec::from_iter(0..8));
        }
    }
}

/// The vectors have outsiders that are triples, and others.
#[test]
fn compressed_vectors_get_their_verdicts_together_on_every_curve_with_the_filter() {
    for &curve in Curve::ALL.iter().filter(|curve| curve.record().prefilter.as_ref().is_some_and(|it| it.cubic)) {
        let file = file(curve);
        let cases = file["g1"].as_array().unwrap().iter();
        let cases =
            Vec::from_iter(cases.filter(|case| case["expect"] == "valid" || case["expect"] == "not_in_subgroup"));
        let sec1 = |raw: Vec<u8>| [&[2 + raw[raw.len() - 1] % 2], &raw[..raw.len() / 2]].concat();
        let points = Vec::from_iter(cases.iter().cycle().take(200).map(|case| sec1(bytes(&case["point"]))));
        let outsiders = (0..points.len()).filter(|index| cases[index % cases.len()]["expect"] != "valid");
        let expected = Vec::from_iter(outsiders.map(|index| (index, Reason::NotInSubgroup)));
        let layout = Layout::new(curve, Group::G1, Encoding::Sec1).unwrap();
        for backend in [Backend::Portable, Backend::Auto] {
            let backends = Backends::new(curve, backend).unwrap();
            assert_eq!(ListPlan::fastest(backends, Group::G1, layout, 4096, 128).strategy, WITH_ROOTS, "{curve}");
            let validator = Validator::new(curve, Group::G1).encoding(Encoding::Sec1).backend(backend);
            let report = validator.method(Method::PrefilterBatch).validate(&points).unwrap();
            assert_eq!(Vec::from_iter(report.invalid.iter().map(|bad| (bad.index, bad.reason))), expected, "{curve}");
        }
    }
}

/// The others have residue symbols too, but an even cofactor.
#[test]
fn the_filter_is_built_only_where_its_proof_holds() {
    for (curve, has_filter) in [(CURVE, true), (Curve::Bls12_377, false), (Curve::Bls12_377Strong, false)] {
        assert_eq!(Context::of(curve, Cpu::scalar()).decoder(Group::G1).profile().cubic.is_some(), has_filter);
    }
}

#[test]
fn a_list_with_no_triple_is_named_in_full() {
    let points = vec![compressed(&noted("valid + order 3")); 100];
    let report = Validator::new(CURVE, Group::G1).method(Method::PrefilterBatch).validate(&points).unwrap();
    assert_eq!(report.invalid.len(), points.len());
}

/// The combinations alone would miss it one time in three, since τ fixes the points of order 3.
#[test]
fn a_compressed_point_that_is_no_triple_never_escapes() {
    let points = ["random valid", "valid + order 3"].map(|note| compressed(&noted(note)));
    let list = EncodedList { count: 2, bytes: &|index| &points[index] };
    let (elements, _) = Context::of(CURVE, Cpu::scalar()).decoder(Group::G1).decode_for(WITH_ROOTS, &zcash(), list);
    let (goal, mut randomness) = (Goal { bits: 1, identify: true }, Randomness::seeded(7));
    for _ in 0..40 {
        assert_eq!(search_in_batches(&*elements, vec![0, 1], Filter::CubicOfPoints, goal, &mut randomness), [1]);
    }
}

/// Six bits are four digits, which make one coefficient.
#[test]
fn the_least_torsion_escapes_at_exactly_the_bound() {
    let decoder = Context::of(CURVE, Cpu::scalar()).decoder(Group::G1);
    for (filter, order) in [(Filter::CubicOfSums, 3), (Filter::CubicOfSums, 11), (Filter::CubicOfPoints, 11)] {
        let pair = cancelling(CURVE, &format!("valid + T, valid - T; T of order {order}"));
        for count in [1, 2] {
            let (elements, _) = decoder.decode(&raw(CURVE, Group::G1), EncodedList { count, bytes: &|at| &pair[at] });
            assert_rate(3000, 1.0 / 81.0, |randomness| passes(&*elements, count as u32, filter, 6, randomness));
        }
    }
}

#[test]
fn the_planner_takes_the_prefilter_for_hundreds_of_points() {
    let backends = Backends::new(CURVE, Backend::Auto).unwrap();
    for count in [300, 774, 4096] {
        let strategy = |layout| ListPlan::fastest(backends, Group::G1, layout, count, 128).strategy;
        assert_eq!([zcash(), raw(CURVE, Group::G1)].map(strategy), [WITH_ROOTS, Strategy::Batch(Filter::CubicOfSums)]);
    }
}

//! Outsiders that the papers' algorithms accept as printed, or that a natural shortcut would accept. They are built
//! here by the schoolbook, and the definition confirms each.

use crate::pairing::{check, checkers};
use crate::plain::PlainGroup;
use crate::support::{backends, bytes, distinct_backends, facts, for_each_curve, list, noted, number, seed, vectors};
use crate::vectors::{Cases, assert_verdicts, cases, hidden, validators};
use num_bigint::BigUint;
use pointgate_core::{Backend, Curve, Encoding, Group, Method, Reason};

type Points = Vec<Vec<u8>>;

/// Every point but the identity that points of order `prime` generate, if they are independent.
fn span(plain: &PlainGroup, basis: &[Vec<u8>], prime: u32) -> Points {
    let mut points = vec![plain.identity()];
    for point in basis {
        for index in 0..points.len() * (prime as usize - 1) {
            points.push(plain.sum(&points[index], point));
        }
    }
    points.split_off(1)
}

/// E(Fp)\[prime\], less the identity.
fn torsion(plain: &PlainGroup, curve: Curve, prime: u32) -> Points {
    let facts = facts(curve);
    let basis = list(&facts["g1"]["torsion_basis"]).iter().map(|point| (bytes(&point["raw"]), number(&point["order"])));
    let basis = basis.filter(|(_, order)| order % prime == BigUint::ZERO);
    span(plain, &basis.map(|(point, order)| plain.times(&point, &(order / prime))).collect::<Points>(), prime)
}

/// What passes the Tate test if its point is P = \[r\](x, y), which Lemma 1 of that paper allows: \[e₂/prime\]P.
fn unseen_by(plain: &PlainGroup, curve: Curve, x: u32, prime: u32) -> Vec<u8> {
    let x = plain.field.constant(x);
    let e2 = number(&facts(curve)["g1"]["e2"]);
    plain.times(&plain.point(&x, &plain.field.sqrt(&plain.y_squared(&x))), &(&plain.r * e2 / prime))
}

fn outside_g1(plain: &PlainGroup, curve: Curve) -> Points {
    let of_order = |prime: u32| noted(curve, Group::G1, &format!("order {prime},"));
    let mut points = Points::new();
    if curve.methods(Group::G1).contains(&Method::Tate) {
        // Order 2: a line vanishes, and 0/0 or a Legendre symbol of 0 passes. Order 3: the short exponent passes it,
        // and so does one cubic symbol on BLS24-315. Both end in (0, 0, 0) under incomplete formulas.
        points.extend([2, 3].into_iter().flat_map(|prime| torsion(plain, curve, prime)));
    }
    match curve {
        // Either pairing of order 11 alone passes ten of these, and so does their product.
        Curve::Bls12_381 => {
            points.extend(torsion(plain, curve, 11).into_iter().chain([unseen_by(plain, curve, 17918, 859_267)]))
        }
        Curve::Bls12_377 => {
            points.extend([7, 13, 499].into_iter().flat_map(of_order).chain([unseen_by(plain, curve, 36, 7)]))
        }
        // The printed cofactor map, [z³ − 1], up to sign.
        Curve::Bw10_511 => points.push(
            plain.times(&noted(curve, Group::G1, "random on the curve")[0], (seed(curve).pow(3) - 1u32).magnitude()),
        ),
        _ => {}
    }
    points
}

fn outside_g2(plain: &PlainGroup, curve: Curve) -> Points {
    let basis =
        |prime: u32| ["A", "B"].map(|to| noted(curve, Group::G2, &format!("order {prime}, direction {to}")).remove(0));
    match curve {
        // They zero an elliptic net, and incomplete formulas. One from each of the 14 lines.
        Curve::Bls12_381 => {
            let [a, b] = basis(13);
            span(plain, std::slice::from_ref(&a), 13)
                .iter()
                .map(|multiple| plain.sum(multiple, &b))
                .chain([a, b.clone()])
                .collect()
        }
        // A relation that meets the printed gcd condition passes some of these.
        Curve::Bw10_480 => span(plain, &basis(3), 3),
        _ => Points::new(),
    }
}

/// They satisfy a short relation, or compress to zeros, but are not cyclotomic.
fn outside_gt(plain: &PlainGroup, curve: Curve) -> Points {
    let f = &plain.field;
    let mut elements = vec![f.constant(0u32), f.neg(&f.constant(1u32))];
    if facts(curve)["family"] == "BLS12" {
        let of_order_dividing_z_minus_1 = BigUint::from(5u32).modpow(&(&f.p / (seed(curve) - 1u32).magnitude()), &f.p);
        let mut in_fp4 = f.constant(2u32);
        // The coefficient of w³.
        in_fp4[8] = 1u32.into();
        elements.extend([f.constant(of_order_dividing_z_minus_1), in_fp4]);
    }
    elements.iter().map(|element| f.write(element)).collect()
}

/// In the `raw` encoding: each outsider as it is, and added to the generator.
pub fn counter_examples(curve: Curve, group: Group) -> Cases {
    let plain = &PlainGroup::new(curve, group);
    let outsiders = match group {
        Group::G1 => outside_g1(plain, curve),
        Group::G2 => outside_g2(plain, curve),
        _ => outside_gt(plain, curve),
    };
    let mut cases = Cases::new();
    for outsider in outsiders {
        assert_ne!(plain.times(&outsider, &plain.r), plain.identity());
        let shifted = plain.sum(&outsider, &plain.generator);
        cases.extend([shifted, outsider].map(|element| (element, "not_in_subgroup".to_owned())));
    }
    if group != Group::Gt {
        // (4x, 8y) has order r on another curve, and the group law never looks at b.
        let f = &plain.field;
        let [x, y] = plain.coordinates(&plain.generator);
        cases.push((
            plain.point(&f.mul(&f.constant(4u32), &x), &f.mul(&f.constant(8u32), &y)),
            "not_on_curve".to_owned(),
        ));
    }
    cases
}

/// The points of the curve among `cases`, by their x alone: `sec1` in G1, and `zcash` in G2 of BLS12-381.
fn compressed(cases: &Cases, group: Group) -> Cases {
    let on_curve = cases.iter().filter(|(_, expected)| expected == "valid" || expected == "not_in_subgroup");
    let compress = |x: &[u8]| match group {
        Group::G1 => [&[2], x].concat(),
        _ => [&[x[48] | 0x80], &x[49..], &x[..48]].concat(),
    };
    on_curve.map(|(point, expected)| (compress(&point[..point.len() / 2]), expected.clone())).collect()
}

/// Abscissas of no point of BLS12-381's G2 curve that pass a comparison of x alone: of order 2557 and 3 on its
/// quadratic twist.
fn on_the_quadratic_twist() -> Cases {
    let x1 = "94cb0ce253950b856336793a22263927df0d84c310abd28294af66c86539f6ef16e1b907a587fbf64ee230839c840bd1";
    let x0 = "05360507e5eadb14e7e52e7c212573af8569c6c1e2d9403cd2816bd89176ff3507ca46f70bcc04096b1ccf7c637b9eda";
    let zero = [&[0x80][..], &[0; 95]].concat();
    [hex::decode([x1, x0].concat()).unwrap(), zero].map(|x| (x, "not_on_curve".to_owned())).into()
}

/// Checks the lists that `arrange` makes of (the valid vectors, the counter-examples), with every method,
/// uncompressed and, where a point may be tested without its y, compressed.
fn assert_refused(curve: Curve, backends: &[Backend], arrange: impl Fn(&Cases, &Cases) -> Vec<Cases>) {
    for &group in curve.groups() {
        let all = cases(&vectors(curve), group);
        let bad = counter_examples(curve, group);
        let mut forms = vec![(Encoding::Raw, arrange(&all, &bad))];
        if group == Group::G1 && facts(curve)["family"] == "BLS12" {
            forms.push((Encoding::Sec1, arrange(&compressed(&all, group), &compressed(&bad, group))));
        } else if (curve, group) == (Curve::Bls12_381, Group::G2) {
            let bad = [compressed(&bad, group), on_the_quadratic_twist()].concat();
            forms.push((Encoding::Zcash, arrange(&compressed(&all, group), &bad)));
        }
        for (encoding, lists) in &forms {
            for (_, validator) in validators(curve, group, backends) {
                lists.iter().for_each(|list| _ = assert_verdicts(validator.encoding(*encoding), list));
            }
        }
    }
}

fn are_refused_together(curve: Curve) {
    assert_refused(curve, &distinct_backends(), |all, bad| vec![hidden(all, bad, 2)]);
}
for_each_curve!(are_refused_together: bls12_381 bls12_377 bls12_377_strong bls12_376_strong bls24_315 bw10_511);

#[test]
fn no_pairing_algorithm_sees_a_point_of_order_13() {
    let curve = Curve::Bls12_381;
    let p = PlainGroup::new(curve, Group::G1).generator;
    let bad = counter_examples(curve, Group::G2);
    let equations: Vec<_> = bad.iter().map(|(q, _)| vec![(p.clone(), q.clone())]).collect();
    let expected: Vec<(Reason, _)> = bad.iter().map(|(_, reason)| (reason.parse().unwrap(), Some(Group::G2))).collect();
    for checker in checkers(curve, Encoding::Raw) {
        let found: Vec<_> = check(checker, &equations).invalid.iter().map(|bad| (bad.reason, bad.group)).collect();
        assert_eq!(found, expected, "{checker:?}");
    }
}

mod exhaustive {
    use super::*;

    #[test]
    #[ignore = "takes a minute; .ci/run runs it"]
    fn every_counter_example_alone_and_in_a_batch() {
        for &curve in Curve::ALL.iter().filter(|curve| facts(**curve)["edwards"].is_null()) {
            assert_refused(curve, backends(), |all, bad| {
                bad.chunks(1).map(Cases::from).chain([hidden(all, bad, 64)]).collect()
            });
        }
    }
}

//! Cofactor clearing: a homomorphism from the whole curve onto the subgroup.

use crate::plain::PlainGroup;
use crate::support::{
    backends, bytes, distinct_backends, facts, for_each_curve, list, noted, number, point_groups, refused_option, seed,
    vectors, verdicts,
};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_serialize::CanonicalSerialize;
use ark_std::UniformRand;
use num_bigint::BigInt;
use pointgate_core::{Arithmetic, Curve, Encoding, Group, Method, Validator};

fn images(arithmetic: Arithmetic, points: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let images = arithmetic.clear_cofactor(points).unwrap().points.unwrap();
    images.iter().map(|image| image.expect("a point of the curve").to_vec()).collect()
}

fn every_vector_lands_in_the_subgroup(curve: Curve) {
    let vectors = vectors(curve);
    for group in point_groups(curve) {
        let cases = list(&vectors[group.name()]);
        let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw);
        let points: Vec<_> = cases.iter().map(|case| bytes(&case["point"])).collect();
        let report = raw.clear_cofactor(&points).unwrap();
        for (case, verdict) in cases.iter().zip(verdicts(&report)) {
            let expected = case["expect"].as_str().unwrap();
            let note = case["note"].as_str().unwrap();
            let allowed = match expected {
                "not_in_subgroup" if note.starts_with("order ") => &["identity"][..],
                "not_in_subgroup" if note.starts_with("valid + ") || note.starts_with("random") => &["valid"],
                "not_in_subgroup" => &["valid", "identity"],
                _ => &[expected],
            };
            assert!(allowed.contains(&verdict), "{group}, {note}: {verdict}");
        }

        let images: Vec<_> = report.points.as_ref().unwrap().iter().flatten().collect();
        let by_order = Validator::new(curve, group).encoding(Encoding::Raw).method(Method::Order);
        let expected: Vec<_> = verdicts(&report).into_iter().filter(|v| ["valid", "identity"].contains(v)).collect();
        assert_eq!(verdicts(&by_order.validate(&images).unwrap()), expected, "{group}");
        for backend in if group == Group::G1 { backends().to_vec() } else { distinct_backends() } {
            assert_eq!(raw.backend(backend).clear_cofactor(&points).unwrap(), report, "{group} on {backend}");
        }
    }
}
for_each_curve!(every_vector_lands_in_the_subgroup);

fn is_additive_and_gives_order_r(curve: Curve) {
    for group in point_groups(curve).filter(|group| curve.cofactor(*group).unwrap() != [1]) {
        let plain = PlainGroup::new(curve, group);
        let point = noted(curve, group, "random on the curve").remove(0);
        let other = plain.sum(&plain.times(&point, &0x9e37_79b9u32.into()), &plain.generator);
        let sum = plain.sum(&point, &other);
        let images = images(Arithmetic::new(curve, group).encoding(Encoding::Raw), &[point, other, sum]);
        assert_eq!(plain.sum(&images[0], &images[1]), images[2], "{group}");
        assert_ne!(images[2], plain.identity());
        assert_eq!(plain.times(&images[2], &plain.r), plain.identity(), "{group}");
    }
}
for_each_curve!(is_additive_and_gives_order_r);

#[test]
fn maps_that_are_multiplications_have_their_documented_multiplier() {
    use {Curve::*, Group::*};
    let bls = [Bls12_381, Bls12_377, Bls12_377Strong, Bls12_376Strong, Bls12_446, Bls24_315, Bls24_509, Bls48_575];
    let mut cases: Vec<(Curve, Group, BigInt)> = bls.map(|curve| (curve, G1, 1 - seed(curve))).into();
    cases.extend([Bw13_310, Bw19_286].map(|curve| (curve, G1, seed(curve).pow(2) - seed(curve) + 1)));
    cases.extend([Bn254, Bn254Nogami, Bn446, P256, P384, P521, Secp256k1].map(|curve| (curve, G1, 1.into())));
    cases.push((Bw10_480, G1, seed(Bw10_480).pow(2) / 2));
    for curve in bls.into_iter().filter(|curve| curve.groups().contains(&G2)) {
        let cofactor = BigInt::from(number(&facts(curve)["g2"]["cofactor"]));
        cases.push((curve, G2, 3 * (seed(curve).pow(2) - 1) * cofactor));
    }
    for (curve, group, multiplier) in cases {
        let plain = PlainGroup::new(curve, group);
        let order = number(&facts(curve)[group.name()]["ambient_order"]);
        let point =
            noted(curve, group, if order == plain.r { "random valid" } else { "random on the curve" }).remove(0);
        let expected = plain.times(&point, (multiplier + BigInt::from(order)).magnitude());
        assert_eq!(
            images(Arithmetic::new(curve, group).encoding(Encoding::Raw), &[point]),
            [expected],
            "{curve} {group}"
        );
    }
}

fn agrees_with_arkworks<C: SWCurveConfig>(group: Group) {
    let mut random = ark_std::test_rng();
    let abscissas = std::iter::repeat_with(|| C::BaseField::rand(&mut random));
    let on_curve = abscissas.zip([true, false].into_iter().cycle());
    let on_curve = on_curve.filter_map(|(x, sign)| Affine::<C>::get_point_from_x_unchecked(x, sign));
    let compressed = |point: Affine<C>| {
        let mut bytes = Vec::new();
        point.serialize_compressed(&mut bytes).unwrap();
        bytes
    };
    let (points, expected): (Vec<_>, Vec<_>) =
        on_curve.take(11).map(|point| (compressed(point), compressed(point.clear_cofactor()))).unzip();
    assert_eq!(images(Arithmetic::new(Curve::Bls12_381, group), &points), expected);
}

#[test]
fn bls12_381_agrees_with_arkworks() {
    agrees_with_arkworks::<ark_bls12_381::g1::Config>(Group::G1);
    agrees_with_arkworks::<ark_bls12_381::g2::Config>(Group::G2);
}

#[test]
fn indices_run_on_across_chunks() {
    let sec1 = Arithmetic::new(Curve::Bls24_315, Group::G1).encoding(Encoding::Sec1Uncompressed);
    let mut points = vec![sec1.generator().unwrap(); 4200];
    let image = images(sec1, &points[..1]).remove(0);
    (points[4100], points[4150]) = (vec![0], vec![4; 3]);
    let report = sec1.clear_cofactor(&points).unwrap();
    assert_eq!((report.invalid.len(), verdicts(&report)[4150], &report.identities[..]), (1, "bad_length", &[4100][..]));
    for (index, found) in report.points.unwrap().iter().enumerate() {
        assert_eq!(found, (index != 4150).then_some(if index == 4100 { &[0][..] } else { &image }));
    }
}

#[test]
fn an_empty_list_checks_the_options() {
    let clear = |arithmetic: Arithmetic| arithmetic.clear_cofactor::<&[u8]>(&[]);
    assert_eq!(clear(Arithmetic::new(Curve::Bn254, Group::G2)).unwrap().count, 0);
    assert_eq!(refused_option(clear(Arithmetic::new(Curve::Bn254, Group::Gt))), "group");
    assert_eq!(refused_option(clear(Arithmetic::new(Curve::P384, Group::G2))), "group");
    assert_eq!(refused_option(clear(Arithmetic::new(Curve::P384, Group::G1).encoding(Encoding::Evm))), "encoding");
}

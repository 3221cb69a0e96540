//! Multiplication of one element: double-and-add against the schoolbook, and the other algorithms against both.

use crate::plain::PlainGroup;
use crate::support::{
    backends, facts, for_each_curve, noted, number, point_groups, random_bytes, refused_operand, refused_option,
    vectors,
};
use crate::vectors::cases;
use num_bigint::BigUint;
use pointgate_core::{Arithmetic, Curve, Encoding, Group, Multiplication};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn fast_algorithm(curve: Curve) -> Multiplication {
    match curve {
        Curve::P256 | Curve::P384 | Curve::P521 => Multiplication::EllipticNet,
        Curve::Secp256k1 => Multiplication::Auto,
        _ if facts(curve)["edwards"].is_object() => Multiplication::Auto,
        _ => Multiplication::Endomorphism,
    }
}

/// Scalars at which digits carry, parts of the decomposition vanish, or partial sums meet.
fn edge_scalars(curve: Curve, group: Group) -> Vec<BigUint> {
    let facts = facts(curve);
    let one = BigUint::from(1u32);
    let r = &number(&facts["r"]);
    let p = number(&facts["p"]);
    let mut scalars: Vec<BigUint> = (0..5u32).map(Into::into).collect();
    scalars.extend([r - 2u32, r - 1u32, r.clone(), r + 1u32, r >> 1, (r >> 1) + 1u32, r / 3u32]);
    scalars.extend([(&one << (r.bits() - 1)) - 1u32, one << (r.bits() / 2), p % r]);
    if let Some(eigenvalue) = facts["endomorphism"].get(format!("eigenvalue_{group}")).filter(|e| e.is_string()) {
        scalars.extend([number(eigenvalue), number(eigenvalue) + 1u32, r - number(eigenvalue)]);
    }
    scalars
}

fn every_algorithm_agrees(curve: Curve) {
    let mut random = ChaCha8Rng::seed_from_u64(curve as u64);
    for &group in curve.groups() {
        let plain = PlainGroup::new(curve, group);
        let element = noted(curve, group, "random valid").remove(0);
        let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw);
        let slow = raw.multiplication(Multiplication::DoubleAndAdd);
        let fast = raw.multiplication(fast_algorithm(curve));

        let long = random_bytes(&mut random, 100);
        let expected = plain.times(&element, &(BigUint::from_bytes_be(&long) % &plain.r));
        for arithmetic in backends().iter().map(|backend| fast.backend(*backend)).chain([slow, raw]) {
            assert_eq!(arithmetic.multiply(&element, &long).unwrap(), expected, "{arithmetic:?}");
            assert_eq!(arithmetic.multiply(&element, &[]).unwrap(), plain.identity());
            assert_eq!(arithmetic.multiply(&plain.identity(), &long).unwrap(), plain.identity());
        }

        let edges = edge_scalars(curve, group).into_iter().map(|scalar| scalar.to_bytes_be());
        for scalar in edges.chain((0..6).map(|_| random_bytes(&mut random, curve.order().len()))) {
            let [found, expected] = [fast, slow].map(|by| by.multiply_unchecked(&element, &scalar).unwrap());
            assert_eq!(found, expected, "{group} times {}", hex::encode(scalar));
        }
    }
}
for_each_curve!(every_algorithm_agrees);

fn only_members_are_multiplied(curve: Curve) {
    let vectors = vectors(curve);
    for &group in curve.groups() {
        let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw);
        for (element, expected) in cases(&vectors, group).into_iter().chain([(vec![7; 3], "bad_length".to_owned())]) {
            match (raw.multiply(&element, &[1]), &expected[..]) {
                (product, "valid" | "identity") => assert_eq!(product, Ok(element)),
                (product, reason) => assert_eq!(refused_operand(product), (0, reason), "{group}"),
            }
        }
    }
}
for_each_curve!(only_members_are_multiplied);

#[test]
fn double_and_add_is_right_outside_the_subgroup() {
    let outsiders = [
        (Curve::Bls12_377, Group::G1, "order 2"),
        (Curve::Bls12_381, Group::G2, "order 13"),
        (Curve::Bw14_382, Group::G1, "order 5"),
        (Curve::Bn254Nogami, Group::Gt, "order 13"),
    ];
    for (curve, group, note) in outsiders {
        let plain = PlainGroup::new(curve, group);
        let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw);
        let element = noted(curve, group, note).remove(0);
        for scalar in (1..15u32).map(BigUint::from).chain([&plain.r + 1u32]) {
            let product = raw.multiplication(Multiplication::DoubleAndAdd);
            let product = product.multiply_unchecked(&element, &scalar.to_bytes_be());
            assert_eq!(product.unwrap(), plain.times(&element, &scalar), "{curve} {group} times {scalar}");
            // The decomposition promises only some element.
            assert_eq!(raw.multiply_unchecked(&element, &scalar.to_bytes_be()).unwrap().len(), element.len());
        }
    }
}

#[test]
fn generators_are_those_of_the_parameters() {
    for &curve in Curve::ALL {
        for group in point_groups(curve) {
            let generator = Arithmetic::new(curve, group).encoding(Encoding::Raw).generator();
            assert_eq!(generator.unwrap(), PlainGroup::new(curve, group).generator, "{curve} {group}");
        }
    }
}

#[test]
fn what_is_not_offered_is_an_error() {
    let multiply = |curve, group, by| Arithmetic::new(curve, group).multiplication(by).multiply(&[], &[1]);
    assert_eq!(refused_option(multiply(Curve::P384, Group::G1, Multiplication::Endomorphism)), "curve");
    assert_eq!(refused_option(multiply(Curve::Bn254, Group::G1, Multiplication::EllipticNet)), "curve");
    assert_eq!(refused_option(multiply(Curve::P384, Group::Gt, Multiplication::Auto)), "group");
    assert_eq!(refused_option(Arithmetic::new(Curve::Bn254, Group::Gt).generator()), "group");
}

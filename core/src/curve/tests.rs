//! The conditions on each record that soundness rests on, recomputed with plain integers.

use super::record::{Family, hexadecimal};
use super::{Digits, Polynomial, Record};
use crate::{Curve, Group};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use serde_json::Value;

pub fn facts(curve: Curve) -> Value {
    let path = format!("{}/tests/data/curves/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn number(value: &Value) -> BigInt {
    hexadecimal(&value.as_str().unwrap().replace("0x", ""))
}

fn groups() -> impl Iterator<Item = (Curve, Group, &'static Record, Value)> {
    Curve::ALL
        .iter()
        .flat_map(|&curve| curve.groups().iter().map(move |&group| (curve, group, curve.record(), facts(curve))))
}

/// The degree of Σ cᵢΨⁱ, where Ψ² = trace·Ψ − norm.
fn degree(coefficients: &[BigInt], trace: &BigInt, norm: &BigInt) -> BigInt {
    let times_psi_plus = |(a, b): (BigInt, BigInt), c: &BigInt| (c - norm * &b, a + trace * b);
    let (a, b) = coefficients.iter().rev().fold((BigInt::ZERO, BigInt::ZERO), times_psi_plus);
    &a * &a + trace * &a * &b + norm * &b * &b
}

fn evaluate(coefficients: &[BigInt], at: &BigInt) -> BigInt {
    coefficients.iter().rev().fold(BigInt::ZERO, |sum, c| sum * at + c)
}

/// The eigenvalue on `group` of the record's τ.
fn eigenvalue(record: &Record, facts: &Value, group: Group) -> BigInt {
    let endomorphism = &facts["endomorphism"];
    let prefix = ["", "other_"]
        .into_iter()
        .find(|p| number(&endomorphism[format!("{p}root")]) == hexadecimal(record.root_of_unity));
    number(&endomorphism[format!("{}eigenvalue_{group}", prefix.unwrap())])
}

/// The trace of τψ on G2's curve. It is one of the traces of the twists of E, and its eigenvalue there tells which.
fn twisted_trace(record: &Record, trace: &BigInt, eigenvalue: &BigInt) -> BigInt {
    let (p, r) = (BigInt::from(record.p()), BigInt::from(record.r()));
    let discriminant: BigInt = 4 * &p - trace * trace;
    let candidates: Vec<BigInt> = if record.a == 0 {
        let f = BigInt::sqrt(&(discriminant / 3));
        vec![(trace + 3 * &f) / 2, (trace - 3 * f) / 2]
    } else {
        vec![discriminant.sqrt()]
    };
    let mut fitting = candidates
        .iter()
        .flat_map(|t| [t.clone(), -t])
        .filter(|t| (eigenvalue * (eigenvalue - t) + &p).is_multiple_of(&r));
    let found = fitting.next().unwrap();
    assert_eq!(fitting.next(), None);
    found
}

#[test]
fn each_relation_vanishes_on_the_subgroup_and_nowhere_else() {
    for (curve, group, record, facts) in groups() {
        let (membership, order) = (record.membership(group).unwrap(), number(&facts[group.name()]["ambient_order"]));
        let (p, r, trace) = (BigInt::from(record.p()), BigInt::from(record.r()), number(&facts["trace"]));
        assert!(order.is_multiple_of(&r) && !order.is_multiple_of(&(&r * &r)));
        if membership.least_prime.is_none() {
            assert_eq!(order, r);
            continue;
        }
        let c: Vec<BigInt> =
            membership.relation.iter().map(|text| Polynomial::parse(text).at(&record.seed())).collect();
        let (eigenvalue, degree) = match group {
            Group::G1 => {
                (eigenvalue(record, &facts, group), degree(&c, &(-i32::from(record.a == 0)).into(), &BigInt::one()))
            }
            Group::G2 if record.family == Family::BwEven => {
                let eigenvalue = eigenvalue(record, &facts, group) * &p;
                (eigenvalue.clone(), degree(&c, &twisted_trace(record, &trace, &eigenvalue), &p))
            }
            Group::G2 => (p.clone(), degree(&c, &trace, &p)),
            Group::Gt => (p.clone(), evaluate(&c, &p)),
        };
        assert!(evaluate(&c, &eigenvalue).is_multiple_of(&r), "{curve} {group}");
        assert_eq!(degree.gcd(&order), r, "{curve} {group}");

        if record.x_only.contains(&group) && group == Group::G1 {
            assert!(degree.gcd(&(p + 1 + trace)).is_one(), "{curve}: the quadratic twist has a point that passes");
        }
    }
}

#[test]
fn records_match_the_independent_parameters() {
    for (curve, group, record, facts) in groups() {
        let own = &facts[group.name()];
        assert_eq!([record.p(), record.r()].map(BigInt::from), ["p", "r"].map(|key| number(&facts[key])));
        assert_eq!(record.coefficient_bytes(), facts["fp_bytes"]);
        if let Some(points) = record.points(group) {
            assert_eq!(
                (hexadecimal(points.cofactor), points.generator),
                (number(&own["cofactor"]), own["generator"]["raw"].as_str().unwrap())
            );
        }
        if let Some(least_prime) = record.membership(group).unwrap().least_prime {
            assert!(BigInt::from(least_prime) <= number(&own["smallest_prime_lower_bound"]), "{curve} {group}");
            assert!((2..least_prime.min(20_000)).all(|divisor| !(number(&own["cofactor"]) % divisor).is_zero()));
        }
    }
}

#[test]
fn a_prefilter_leaves_no_prime_below_the_one_it_claims() {
    for (curve, record) in Curve::ALL.iter().map(|curve| (curve, curve.record())) {
        let (Some(prefilter), g1) = (&record.prefilter, &facts(*curve)["g1"]) else { continue };
        // E is Z/e₁ × Z/(e₂r), and a point in qE has lost one factor q from each. One cubic symbol needs 3 ∤ e₁.
        assert!(!(number(&g1["e1"]) % 3u32).is_zero());
        let left = prefilter.primes.iter().fold(number(&g1["e2"]), |left, prime| left / prime);
        let primes = g1["factors"].as_array().unwrap().iter().map(|factor| number(&factor["prime"]));
        assert!(
            primes.filter(|prime| left.is_multiple_of(prime)).all(|prime| prime >= prefilter.least_prime_left.into()),
            "{curve}"
        );
        assert!(prefilter.primes.iter().all(|prime| (number(&g1["e2"]) % prime).is_zero() && prime % 3 != 1));
    }
}

#[test]
fn digits_spell_their_number() {
    for value in (-300..300).filter(|value| *value != 0).map(BigInt::from) {
        for digits in [Digits::new(&value), Digits::non_adjacent(&value)] {
            let magnitude = digits.tail.iter().fold(BigInt::one(), |sum, digit| 2 * sum + digit);
            assert_eq!((magnitude, digits.negative), (value.abs(), value.is_negative()));
        }
    }
}

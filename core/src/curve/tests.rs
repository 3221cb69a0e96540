//! The conditions on each record that soundness rests on, recomputed with plain integers.

use super::record::{Closing, Family, hexadecimal};
use super::{Digits, Record, evaluate_all};
use crate::{Curve, Group, Method};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use serde_json::Value;
use std::collections::BTreeMap;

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
    let p = BigInt::from(record.p());
    let r = BigInt::from(record.r());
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
        let membership = record.membership(group).unwrap();
        let order = number(&facts[group.name()]["ambient_order"]);
        let p = BigInt::from(record.p());
        let r = BigInt::from(record.r());
        let trace = number(&facts["trace"]);
        assert!(order.is_multiple_of(&r) && !order.is_multiple_of(&(&r * &r)));
        if membership.least_prime.is_none() {
            assert_eq!(order, r);
            continue;
        }
        if !record.has_endomorphism() {
            assert!(!curve.methods(group).contains(&Method::Endomorphism), "{curve}");
            continue;
        }
        let c = evaluate_all(membership.relation, &record.seed());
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

/// The steps of the loop, with its end, are a relation in ψ.
#[test]
fn a_miller_loop_reaches_its_end_from_members_alone() {
    for &curve in Curve::ALL {
        let record = curve.record();
        let Some(pairing) = &record.pairing else { continue };
        let Some(end) = &pairing.formula.end else { continue };
        let mut c = vec![BigInt::ZERO; 4];
        c[0] = super::evaluate(pairing.formula.length, &record.seed());
        let length = c[0].abs();
        for step in pairing.formula.closing.iter().chain([end]) {
            match *step {
                Closing::Add(power) => c[power] += 1,
                Closing::Subtract(power) => c[power] -= 1,
                Closing::Double(_) => panic!("{curve} restarts its running point"),
            }
        }
        let facts = facts(curve);
        let [p, r] = [record.p(), record.r()].map(BigInt::from);
        assert!(
            record.a == 0 && pairing.degree == 2 && 2 * length < r && evaluate(&c, &p).is_multiple_of(&r),
            "{curve}"
        );
        assert_eq!(degree(&c, &number(&facts["trace"]), &p).gcd(&number(&facts["g2"]["ambient_order"])), r, "{curve}");
    }
}

#[test]
fn records_match_the_independent_parameters() {
    for (_, group, record, facts) in groups() {
        let own = &facts[group.name()];
        assert_eq!([record.p(), record.r()].map(BigInt::from), ["p", "r"].map(|key| number(&facts[key])));
        assert_eq!(record.coefficient_bytes(), facts["fp_bytes"]);
        if let Some(points) = record.points(group) {
            assert_eq!(
                (hexadecimal(points.cofactor), points.generator),
                (number(&own["cofactor"]), own["generator"]["raw"].as_str().unwrap())
            );
        }
    }
}

/// Whether no prime below `bound` divides any of `numbers`: the product of those primes is prime to theirs.
fn have_no_prime_below(bound: u32, numbers: &[BigInt]) -> bool {
    let modulus: BigUint = numbers.iter().map(BigInt::magnitude).product();
    let mut product = BigUint::from(if bound > 2 { 2u32 } else { 1 });
    let mut run = BigUint::one();
    // Bit i stands for the odd number 2i + 1.
    let bits = bound as usize / 2;
    let mut composite = vec![0u64; bits.div_ceil(64)];
    for i in 1..bits {
        if composite[i / 64] >> (i % 64) & 1 == 1 {
            continue;
        }
        let prime = 2 * i + 1;
        let mut multiple = prime * prime / 2;
        while multiple < bits {
            composite[multiple / 64] |= 1 << (multiple % 64);
            multiple += prime;
        }
        run *= prime;
        if run.bits() > 2048 {
            product = product * &run % &modulus;
            run.set_one();
        }
    }
    (product * run).gcd(&modulus).is_one()
}

#[test]
fn the_sieve_finds_exactly_the_primes_below_its_bound() {
    for prime in [2, 3, 13, 10_177, 859_267] {
        let numbers = [BigInt::from(52_437_899), BigInt::from(prime)];
        assert!(have_no_prime_below(prime, &numbers) && !have_no_prime_below(prime + 1, &numbers), "{prime}");
    }
}

#[test]
fn no_cofactor_has_a_prime_below_the_least_that_its_record_claims() {
    let mut claims: BTreeMap<u32, Vec<BigInt>> = BTreeMap::new();
    for (curve, group, record, facts) in groups() {
        if let Some(least_prime) = record.membership(group).unwrap().least_prime {
            let cofactor = number(&facts[group.name()]["ambient_order"]) / BigInt::from(record.r());
            claims.entry(least_prime).or_default().push(cofactor);
        }
        if let (Group::G1, Some(prefilter)) = (group, &record.prefilter) {
            // E is Z/e₁ × Z/(e₂r), and a point in qE has lost one factor q from each. One cubic symbol needs 3 ∤ e₁.
            let e2 = number(&facts["g1"]["e2"]);
            assert!(!(number(&facts["g1"]["e1"]) % 3u32).is_zero(), "{curve}");
            assert!(prefilter.primes.iter().all(|prime| (&e2 % prime).is_zero() && prime % 3 != 1), "{curve}");
            let left = prefilter.primes.iter().fold(e2, |left, prime| left / prime);
            claims.entry(prefilter.least_prime_left).or_default().push(left);
        }
    }
    for (least_prime, cofactors) in claims {
        assert!(have_no_prime_below(least_prime, &cofactors), "one of {cofactors:x?} has a prime below {least_prime}");
    }
}

/// The conditions of the proof in `docs/soundness.md`.
#[test]
fn the_cubic_filter_is_offered_just_where_its_conditions_hold() {
    for &curve in Curve::ALL {
        let record = curve.record();
        let (rest, remainder) = number(&facts(curve)["g1"]["cofactor"]).div_rem(&3.into());
        let differences = (-8..=8).flat_map(|a| (-8..=8).map(move |b| (a, b))).filter(|pair| *pair != (0, 0));
        // The norms include 3 and 4, so the rest of the cofactor is odd and prime to 3.
        let mut norms = differences.map(|(a, b)| BigInt::from(a * a - a * b + b * b));
        let holds = record.a == 0
            && record.p() % 12u32 == 7u32.into()
            && remainder.is_zero()
            && norms.all(|norm| norm.gcd(&rest).is_one());
        assert_eq!(record.prefilter.as_ref().is_some_and(|prefilter| prefilter.cubic), holds, "{curve}");
    }
}

/// The conditions of the proof in `docs/soundness.md`.
#[test]
fn the_x_only_test_of_g2_leaves_no_other_sign() {
    let listed: Vec<_> = Curve::ALL.iter().filter(|curve| curve.record().x_only.contains(&Group::G2)).collect();
    assert!(!listed.is_empty());
    for &curve in listed {
        let record = curve.record();
        let pairing = record.pairing.as_ref().unwrap();
        let z = record.seed();
        let p = BigInt::from(record.p());
        let r = BigInt::from(record.r());
        let trace: BigInt = &p + 1 - hexadecimal(record.g1.cofactor) * &r;
        let order = hexadecimal(pairing.g2.cofactor) * &r;
        assert!(record.a == 0 && pairing.degree == 2 && order.is_odd(), "{curve}");
        assert_eq!((&z * &z - &trace * &z + &p).gcd(&order), r, "{curve}: ψ = z");
        assert_eq!((&z * &z + &trace * &z + &p).gcd(&order), BigInt::one(), "{curve}: ψ = −z");
        assert!((&p - &z).is_multiple_of(&r), "{curve}: members pass");
    }
}

/// The map of `encoding/edwards.rs` lands on Y² = X³ + (α² − 3β²)X + 2β³ − α²β.
#[test]
fn each_edwards_form_is_the_records_curve() {
    for curve in Curve::ALL {
        let record = curve.record();
        let Some(edwards) = &record.edwards else { continue };
        let p = BigInt::from(record.p());
        let are_equal = |left: BigInt, right: BigInt| (left - right).is_multiple_of(&p);
        let own = &facts(*curve)["edwards"];
        assert!(are_equal(edwards.forms[0].a.into(), number(&own["a"])), "{curve}");
        assert!(are_equal(hexadecimal(edwards.forms[0].d), number(&own["d"])), "{curve}");
        for form in edwards.forms {
            let twelfth = hexadecimal(form.scale).pow(2) * BigInt::from(12).modinv(&p).unwrap();
            let alpha: BigInt = 3 * &twelfth * (form.a - hexadecimal(form.d));
            let beta: BigInt = 2 * &twelfth * (form.a + hexadecimal(form.d));
            assert!(are_equal(record.a.into(), alpha.pow(2) - 3 * beta.pow(2)), "{curve}");
            assert!(are_equal(hexadecimal(record.b), 2 * beta.pow(3) - alpha.pow(2) * &beta), "{curve}");
        }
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

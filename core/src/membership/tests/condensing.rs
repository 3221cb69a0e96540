//! Condensation: its sums, the draws that it refuses, its escape rate and its share of the error.

use super::bound::assert_rate;
use super::toy::{Log, Toy};
use crate::batch::Randomness;
use crate::membership::certify::{combinations, condensed};
use crate::membership::condense::{Condensed, Tables};
use crate::membership::plan::Condensing;
use crate::membership::strength::{Condenser, Strength};
use crate::membership::{Elements, Exact};
use num_bigint::BigUint;
use std::collections::HashSet;

/// So weak that `buckets` alone sets its size.
pub fn condenser(least_prime: u32, passes: u32, buckets: u32) -> Condenser {
    let condenser = Condenser::new(&Strength::new(1, least_prime, true), None, passes, buckets).unwrap().0;
    assert_eq!(condenser.bucket_counts(), vec![buckets; passes as usize]);
    condenser
}

/// A draw's bucket and sign, by the definition.
pub fn meaning(least_prime: u32, draw: i32) -> (usize, i64) {
    if least_prime == 2 { (draw as usize, 1) } else { (draw as usize / 2, 1 - 2 * i64::from(draw % 2)) }
}

pub const TABLES: Tables = Tables { first: 1, others: 2 };

pub fn hides(toy: &Toy, condenser: &Condenser, draws: &[Vec<i32>]) -> bool {
    condenser.run(toy, &toy.indices(), draws, TABLES).is_ok_and(|Condensed { sums, count }| {
        !sums.test(Exact::Endomorphism, &(0..count as u32).collect::<Vec<_>>()).contains(&false)
    })
}

#[test]
fn the_two_errors_add_up_to_the_one_allowed() {
    for (least_prime, bits, passes) in [2, 3].into_iter().flat_map(|least_prime| {
        (1..300).step_by(7).flat_map(move |bits| (1..20).map(move |passes| (least_prime, bits, passes)))
    }) {
        let strength = Strength::new(bits, least_prime, true);
        let Some((condenser, rest)) = Condenser::new(&strength, None, passes, 1) else {
            assert!(bits > 25 * passes);
            continue;
        };
        assert_eq!(rest, Strength { digits: strength.digits + 1, ..strength });
        assert_eq!(condenser.draws(), condenser.buckets * (least_prime - 1));
        // (3/W²)^passes + 1/radix^(t+1) ≤ 1/radix^t, cleared of fractions.
        let holds = |draws: u32| {
            let all = BigUint::from(draws).pow(2 * passes);
            let hiding = BigUint::from(3u32).pow(passes);
            hiding * BigUint::from(least_prime).pow(rest.digits) + &all <= all * least_prime
        };
        assert!(holds(condenser.draws()) && !holds(condenser.draws().saturating_sub(3)));
    }
}

#[test]
fn every_bucket_is_kept_and_is_the_naive_sum() {
    for (least_prime, together, buckets) in [(2, 1, 30), (2, 3, 500), (3, 2, 30), (3, 5, 500)] {
        let mut toy = Toy::new(least_prime, 1, 300);
        let condenser = condenser(least_prime, 5, buckets);
        for repeating in [false, true] {
            if repeating {
                toy.values = (0..300).map(|i| toy.reduce([5, 5, -5][i % 3])).collect();
            }
            let indices: Vec<u32> = (0..300).rev().step_by(2).collect();
            let draws = condenser.draw(indices.len(), &mut Randomness::seeded(8)).unwrap();
            let up_to_sign = |value: &i128| toy.reduce(*value).min(toy.reduce(-value));
            let naive = draws.iter().flat_map(|pass| {
                let mut sums = vec![0; buckets as usize];
                for (draw, index) in pass.iter().zip(&indices) {
                    let (bucket, sign) = meaning(least_prime, *draw);
                    sums[bucket] += i128::from(sign) * toy.values[*index as usize];
                }
                sums
            });
            let naive: Vec<i128> = naive.map(|sum| up_to_sign(&sum)).filter(|sum| *sum != 0).collect();

            let count =
                condenser.run(&toy, &indices, &draws, Tables { first: together, others: together }).unwrap().count;
            let derived = toy.log.lock().unwrap().derived.clone();
            assert_eq!((count, derived.iter().map(up_to_sign).collect()), (naive.len(), naive));
        }
    }
}

#[test]
fn draws_are_refused_just_when_two_elements_share_every_bucket() {
    // One thread and several sort the keys differently.
    for (least_prime, threads) in [(2, 1), (2, 2), (3, 1), (3, 2)] {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let condenser = condenser(least_prime, 2, 5);
        let mut seen = HashSet::new();
        let is_accepted = |randomness: &mut Randomness| {
            let Some(draws) = condenser.draw(4, randomness) else { return false };
            let buckets = |i: usize| [0, 1].map(|pass| meaning(least_prime, draws[pass][i]).0);
            assert_eq!((0..4).map(buckets).collect::<HashSet<_>>().len(), 4);
            seen.extend(draws.concat());
            true
        };
        threads.install(|| assert_rate(4000, 24.0 * 23.0 * 22.0 / 25f64.powi(3), is_accepted));
        assert_eq!(seen, (0..condenser.draws() as i32).collect());
    }
}

#[test]
fn refused_draws_lead_to_a_check_of_the_elements_with_the_extra_digit() {
    // More elements than buckets: two always share one.
    let mut toy = Toy::new(3, 3, 60);
    let rest = Strength::new(20, 3, true);
    let plan = Condensing { condenser: condenser(3, 1, 5), tables: TABLES, rest, cost: 0.0 };
    assert!(condensed(&toy, &toy.indices(), &plan, &mut Randomness::seeded(13)).is_ok());
    assert_eq!(toy.log.lock().unwrap().sums.len(), rest.digits as usize);
    toy.forge(59, 3, 1);
    assert!(condensed(&toy, &toy.indices(), &plan, &mut Randomness::seeded(13)).is_err());
}

#[test]
fn one_pass_hides_outsiders_as_often_as_the_proof_counts() {
    // W = 6. Of the W⁴ draws of four outsiders, the proof allows 3W² to hide them; the exact counts are here.
    let cases: [(u32, &[i128], f64); 5] = [
        (2, &[1, 1, 1, 1], 3.0 * 36.0 - 2.0 * 6.0),
        (3, &[1, 1, -1, -1], 3.0 * 36.0 - 3.0 * 6.0),
        (3, &[1, 1, 1], 36.0),
        (3, &[1], 0.0),
        (2, &[1, 1, 1], 0.0),
    ];
    for (order, multiples, hiding) in cases {
        let mut toy = Toy::new(order, order.into(), 4);
        let condenser = condenser(order, 1, 6 / (order - 1));
        multiples.iter().enumerate().for_each(|(i, multiple)| toy.forge(i, order.into(), *multiple));
        let all_draws = (0..6i32.pow(4)).map(|number| vec![(0..4).map(|i| number / 6i32.pow(i) % 6).collect()]);
        assert_eq!(all_draws.filter(|draws| hides(&toy, &condenser, draws)).count() as f64, hiding, "{multiples:?}");
    }
}

#[test]
fn a_cancelling_pair_never_hides() {
    for order in [2, 3] {
        let mut toy = Toy::new(order, order.into(), 2);
        let condenser = condenser(order, 2, 3);
        [1, -1].into_iter().enumerate().for_each(|(i, multiple)| toy.forge(i, order.into(), multiple));
        assert!(hides(&toy, &condenser, &[vec![1, 1], vec![0, 0]]), "the draws to refuse");
        let mut randomness = Randomness::seeded(9);
        let accepted: Vec<_> = (0..500).filter_map(|_| condenser.draw(2, &mut randomness)).collect();
        assert!(accepted.len() > 400 && accepted.iter().all(|draws| !hides(&toy, &condenser, draws)));
    }
}

#[test]
fn a_large_check_condenses_and_every_sum_gates_it() {
    const PROBES: usize = 8;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for order in [2, 3] {
        let mut toy = Toy::new(order, order.into(), 30_000);
        let strength = Strength::new(80, order, true);
        let plan = |count, strength: &Strength| threads.install(|| toy.profile().best_check(count, strength).0);
        let first = plan(toy.values.len(), &strength).expect("condensing pays");
        assert_eq!(first.condenser.grid.is_some(), order == 3);
        // Each condensation probes, and asks for one more digit.
        let condensations = 1 + usize::from(plan(first.condenser.sums(), &first.rest).is_some());
        let digits = strength.digits as usize + condensations;

        let run = |toy: &Toy, sabotage| {
            *toy.log.lock().unwrap() = Log { sabotage, ..Log::default() };
            threads.install(|| combinations(toy, &toy.indices(), &strength, &mut Randomness::seeded(10)))
        };
        assert!(run(&toy, None).is_ok());
        let tested = toy.log.lock().unwrap().sums.len();
        assert!((condensations..=condensations * PROBES).contains(&(tested - digits)));
        for sum in [0, tested - digits, tested - digits / 2, tested - 1] {
            assert!(run(&toy, Some(sum)).is_err());
        }

        toy.forge(29_999, order.into(), 1);
        let suspects = run(&toy, None).unwrap_err().suspects;
        assert!(suspects.contains(&29_999) && suspects.len() < 300, "the probe ends the check, and points to a bucket");
    }
}

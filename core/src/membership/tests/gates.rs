//! Every sum of every pass decides the verdict, and there are as many as the bound needs.

use super::toy::Toy;
use crate::batch::Goal;
use crate::batch::Randomness;
use crate::membership::certify::certify;
use crate::membership::combine::check;
use crate::membership::outsiders::search_in_batches;
use crate::membership::strength::{Shape, Strength};
use crate::membership::{Exact, Filter, Strategy, outsiders};
use num_bigint::BigUint;

#[test]
fn digits_are_the_fewest_that_reach_the_bound() {
    for least_prime in [2, 3, 5, 7, 11, 13, 29, 243, 10177, 1 << 28] {
        for (bits, can_negate) in (1..=300).flat_map(|bits| [(bits, true), (bits, false)]) {
            let Strength { radix, digits, digits_per_integer, .. } = Strength::new(bits, least_prime, can_negate);
            let power = |exponent: u32| BigUint::from(radix as u32).pow(exponent);
            assert_eq!(radix as u32, if can_negate && least_prime > 2 { 3 } else { 2 });
            assert!(power(digits) >= BigUint::from(1u32) << bits && power(digits - 1) < BigUint::from(1u32) << bits);
            assert!(
                power(digits_per_integer) <= least_prime.into() && power(digits_per_integer + 1) > least_prime.into()
            );
        }
    }
    assert_eq!([3, 2].map(|least_prime| Strength::new(129, least_prime, true).digits), [82, 129]);
}

/// The sums that `run` tests on members. Failing any one of them must fail it.
fn gated_sums(toy: &Toy, run: impl Fn() -> bool) -> Vec<(i128, i128)> {
    assert!(run());
    let sums = std::mem::take(&mut toy.log.lock().unwrap().sums);
    for sabotaged in 0..sums.len() {
        toy.log.lock().unwrap().sabotage = Some(sabotaged);
        assert!(!run(), "sum {sabotaged} of {} does not gate the verdict", sums.len());
        *toy.log.lock().unwrap() = Default::default();
    }
    let mut distinct = sums.clone();
    distinct.sort_unstable();
    distinct.dedup();
    assert_eq!(distinct.len(), sums.len(), "two sums share their coefficients");
    sums
}

#[test]
fn every_shape_tests_every_digit() {
    for (least_prime, bits, digits) in [(3, 129, 82), (2, 33, 33), (3, 3, 2)] {
        let toy = Toy::new(least_prime, least_prime.into(), 60);
        let strength = Strength::new(bits, least_prime, true);
        for (width, together) in [(1, 200), (3, 1), (4, 3), (5, 2)] {
            let run = || {
                check(&toy, &toy.indices(), &strength, &Shape { width, together }, &mut Randomness::seeded(1)).is_ok()
            };
            assert_eq!(gated_sums(&toy, run).len(), digits, "width {width}");
        }
    }
}

#[test]
fn a_cubic_filter_tests_every_digit_in_a_quarter_of_the_exact_tests() {
    let toy = Toy::new(3, 3 * 89, 60);
    for (filter, symbols) in [(Filter::CubicOfSums, 1), (Filter::CubicOfPoints, 0)] {
        // Each table's last coefficient may be short.
        for (width, together, tests) in [(1, 200, 21), (6, 14, 21), (6, 7, 21), (5, 4, 22)] {
            let shape = Shape { width, together };
            let strength = Strength::cubic(129, filter);
            let sums =
                gated_sums(&toy, || check(&toy, &toy.indices(), &strength, &shape, &mut Randomness::seeded(1)).is_ok());
            let count = |factor| sums.iter().filter(|(_, own)| *own == factor).count();
            assert_eq!([count(3 * 89), count(3)], [tests, symbols * (82 - tests)], "{shape:?}");
        }
    }
}

#[test]
fn the_sums_of_a_condensation_keep_their_cubic_filter() {
    let toy = Toy::new(3, 3 * 89, 20_000);
    assert!(certify(&toy, &toy.indices(), Filter::CubicOfSums, 129, &mut Randomness::seeded(2)).is_ok());
    let log = toy.log.lock().unwrap();
    // It condenses twice, each time with eight probes and one digit more.
    assert_eq!((log.derived.is_empty(), log.sums.len()), (false, 2 * 8 + 84));
    assert!(log.sums.iter().filter(|(_, factor)| *factor == 3).count() > 50);
}

#[test]
fn a_prefiltered_check_gives_each_part_its_share() {
    // 20 bits and 2 for the sharing: 22 binary digits for each symbol, then 14 ternary ones.
    let toy = Toy::new(2, 2 * 3 * 5, 200).prefiltered(&[2, 3], 5);
    let sums =
        gated_sums(&toy, || certify(&toy, &toy.indices(), Filter::Residues, 20, &mut Randomness::seeded(2)).is_ok());
    assert_eq!([2, 3, 30].map(|cofactor| sums.iter().filter(|(_, own)| *own == cofactor).count()), [22, 22, 14]);
}

#[test]
fn a_few_residues_are_tested_one_by_one() {
    for (order, index) in [(2, 0), (3, 2)] {
        let mut toy = Toy::new(2, 2 * 3 * 5, 3).prefiltered(&[2, 3], 5);
        toy.forge(index, order, 1);
        assert!(certify(&toy, &toy.indices(), Filter::Residues, 20, &mut Randomness::seeded(2)).is_err());
        assert!(toy.log.lock().unwrap().sums.is_empty());
    }
}

#[test]
fn each_attempt_gets_one_more_bit() {
    for identify in [true, false] {
        let toy = Toy::new(2, 2, 16_384);
        let goal = Goal { bits: 40, identify };
        assert!(search_in_batches(&toy, toy.indices(), Filter::None, goal, &mut Randomness::seeded(4)).is_empty());
        assert_eq!(std::mem::take(&mut toy.log.lock().unwrap().sums).len(), 41);

        // The first attempt fails, the tree's 64 top nodes show nothing, and the second attempt runs in full.
        toy.log.lock().unwrap().sabotage = Some(0);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert!(
            threads
                .install(|| search_in_batches(&toy, toy.indices(), Filter::None, goal, &mut Randomness::seeded(4)))
                .is_empty()
        );
        let log = toy.log.lock().unwrap();
        assert_eq!((log.sums.len(), log.exact_tests), (41 + 64 + 42, 0));
    }
}

#[test]
fn exactly_the_forgeries_are_named_at_any_density() {
    const COUNT: usize = 12_001;
    for order in [2, 3] {
        for forgeries in [1, 2, 5, 12, 100, 2000, COUNT] {
            let mut toy = Toy::new(order as u32, order, COUNT);
            let forged: Vec<u32> = (0..forgeries).map(|i| (COUNT - 1 - i * (COUNT / forgeries)) as u32).rev().collect();
            forged
                .iter()
                .zip([1, -1].iter().cycle())
                .for_each(|(index, sign)| toy.forge(*index as usize, order, *sign));
            for strategy in [Strategy::Batch(Filter::None), Strategy::Exact(Exact::Endomorphism)] {
                let mut named = outsiders(&toy, toy.indices(), strategy, Goal { bits: 64, identify: true }).unwrap();
                named.sort_unstable();
                assert_eq!(named, forged);
                let first = outsiders(&toy, toy.indices(), strategy, Goal { bits: 64, identify: false }).unwrap();
                assert!(!first.is_empty() && first.iter().all(|index| forged.contains(index)));
            }
        }
    }
}

#[test]
fn bisection_goes_by_the_cubic_symbol_where_that_shows_the_forgeries() {
    for (orders, is_by_symbol) in [(&[3][..], true), (&[89], false), (&[3, 89], false)] {
        let mut toy = Toy::new(3, 3 * 89, 16_384);
        toy.profile.cubic = Some(400.0);
        let forged = Vec::from_iter((5..16_384).step_by(64));
        forged.iter().zip(orders.iter().cycle()).for_each(|(index, order)| toy.forge(*index as usize, *order, 1));
        let goal = Goal { bits: 64, identify: true };
        let named = search_in_batches(&toy, toy.indices(), Filter::CubicOfSums, goal, &mut Randomness::seeded(5));
        assert_eq!(named, forged);
        let log = toy.log.lock().unwrap();
        assert_eq!(2 * log.sums.iter().filter(|(_, factor)| *factor == 3).count() > log.sums.len(), is_by_symbol);
    }
}

#[test]
fn a_lone_forgery_costs_few_exact_tests() {
    let mut toy = Toy::new(3, 3, 16_384);
    toy.forge(777, 3, 1);
    assert_eq!(
        search_in_batches(
            &toy,
            toy.indices(),
            Filter::None,
            Goal { bits: 128, identify: true },
            &mut Randomness::seeded(5)
        ),
        [777]
    );
    assert!(toy.log.lock().unwrap().exact_tests <= 26, "one line of a grid of side 26");
}

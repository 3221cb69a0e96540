//! The escape rate at a few bits, for torsion of the least order: the case in which the bound is tight.

use super::toy::Toy;
use crate::batch::Goal;
use crate::batch::Randomness;
use crate::membership::certify::certify;
use crate::membership::outsiders::search_in_batches;
use crate::membership::{Elements, Filter};

/// Within 4.5 standard deviations of `rate`: a rate that is too low means a wrong count, just as one too high does.
#[track_caller]
pub fn assert_rate(trials: usize, rate: f64, mut escapes: impl FnMut(&mut Randomness) -> bool) {
    let mut randomness = Randomness::seeded(6);
    let escaped = (0..trials).filter(|_| escapes(&mut randomness)).count() as f64;
    let expected = trials as f64 * rate;
    let deviation = (trials as f64 * rate * (1.0 - rate)).sqrt();
    assert!((escaped - expected).abs() < 4.5 * deviation, "{escaped} of {trials} escaped, and not about {expected}");
}

pub fn passes(elements: &dyn Elements, count: u32, filter: Filter, bits: u32, randomness: &mut Randomness) -> bool {
    certify(elements, &(0..count).collect::<Vec<_>>(), filter, bits, randomness).is_ok()
}

#[test]
fn one_check_misses_at_exactly_its_bound() {
    // (the torsion's order, bits, the rate): with order 9 a coefficient is two ternary digits.
    for (order, bits, rate) in [(2, 3, 1.0 / 8.0), (3, 3, 1.0 / 9.0), (3, 1, 1.0 / 3.0), (9, 3, 1.0 / 9.0)] {
        for multiples in [&[1][..], &[1, -1], &[1, 1, -2 - i128::from(order == 2)]] {
            let mut toy = Toy::new(order as u32, order, 20);
            multiples.iter().enumerate().for_each(|(i, multiple)| toy.forge(7 * i, order, *multiple));
            assert_rate(2500, rate, |randomness| passes(&toy, 20, Filter::None, bits, randomness));
        }
    }
}

/// From one digit to five: every length of a last coefficient, and two coefficients.
#[test]
fn a_cubic_filter_misses_at_exactly_the_bound() {
    for (bits, digits) in [(1, 1), (3, 2), (4, 3), (6, 4), (7, 5)] {
        for (filter, order) in [(Filter::CubicOfSums, 3), (Filter::CubicOfSums, 89), (Filter::CubicOfPoints, 89)] {
            for multiples in [&[1][..], &[1, -1]] {
                let mut toy = Toy::new(3, 3 * 89, 3);
                multiples.iter().enumerate().for_each(|(i, multiple)| toy.forge(i, order, *multiple));
                let rate = 3f64.powi(-digits);
                assert_rate((30.0 / rate) as usize, rate, |randomness| passes(&toy, 3, filter, bits, randomness));
            }
        }
    }
}

#[test]
fn all_attempts_together_stay_within_the_bound() {
    const TRIALS: usize = 600;
    let mut toy = Toy::new(2, 2, 600);
    toy.profile.tests[0].1 *= 100.0;
    (0..6).for_each(|i| toy.forge(100 * i, 2, 1));
    let mut randomness = Randomness::seeded(7);
    let misses = (0..TRIALS).filter(|_| {
        search_in_batches(&toy, toy.indices(), Filter::None, Goal { bits: 2, identify: true }, &mut randomness).len()
            < 6
    });
    // The first attempt alone misses one time in eight.
    assert!((TRIALS / 12..TRIALS / 4).contains(&misses.count()));
}

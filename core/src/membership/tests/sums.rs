//! Each combination is exactly Σ cᵢPᵢ for the coefficients drawn, and the draws are uniform.

use super::toy::{TAU, Toy, ToyTable};
use crate::batch::Randomness;
use crate::membership::combine::{combine, digit_sums};
use crate::membership::elements::Sums;
use crate::membership::elements::TestedTable;
use crate::membership::strength::{Filter, Strength};
use crate::msm::buckets::{Pass, Radix};

/// Runs `combine`. For each combination: its coefficients a + bτ, from a replay of the draws, and its slot and sign.
pub fn combinations(
    table: &mut dyn TestedTable,
    count: usize,
    widths: &[u32],
    strength: &Strength,
) -> Vec<(Vec<[i64; 2]>, u32, Option<bool>)> {
    let mut randomness = Randomness::seeded(count as u64);
    let radix = strength.radix as i64;
    let mut replay = randomness.clone();
    let (passes, slots) = Pass::side_by_side(strength.radix, widths);
    let mut sums = Sums::new(table, slots);
    let slots = digit_sums(&mut sums, &(0..count as u32).collect::<Vec<_>>(), &passes, strength, &mut randomness);
    let slots = combine(&mut sums, &slots, strength);

    let lowest = |digits: u32| if radix == 3 { (1 - radix.pow(digits)) / 2 } else { 0 };
    let replayed = |width: &u32| {
        let low = lowest(*width);
        let high = lowest(*width) + radix.pow(*width) - 1;
        replay.uniform(low as i32..=high as i32, count).into_iter().map(i64::from).collect()
    };
    let draws: Vec<Vec<i64>> = widths.iter().map(replayed).collect();
    let mut digits: Vec<Vec<i64>> = Vec::new();
    for (draws, &width) in draws.iter().zip(widths) {
        let digit =
            |place| draws.iter().map(|draw| (draw - lowest(width)) / radix.pow(place) % radix + lowest(1)).collect();
        digits.extend((0..width).map(digit));
    }
    digits.truncate(strength.digits as usize);
    let coefficient = |run: &[Vec<i64>], element: usize| {
        let (a, b) = run.split_at(run.len().min(strength.digits_per_integer as usize));
        [a, b].map(|part| part.iter().rev().fold(0, |higher, digits| higher * radix + digits[element]))
    };
    let runs = digits.chunks(strength.digits_per_coefficient() as usize);
    let coefficients = Vec::from_iter(runs.map(|run| (0..count).map(|element| coefficient(run, element)).collect()));
    assert_eq!(coefficients.len(), slots.len());
    coefficients.into_iter().zip(slots).map(|(coefficients, slot)| (coefficients, slot, sums.sign(slot))).collect()
}

fn assert_naive(toy: &Toy, widths: &[u32], strength: &Strength) {
    let mut table = ToyTable { toy, slots: vec![None; Pass::side_by_side(strength.radix, widths).1] };
    for (coefficients, slot, sign) in combinations(&mut table, toy.values.len(), widths, strength) {
        let naive: i128 = coefficients
            .iter()
            .zip(&toy.values)
            .map(|(&[a, b], value)| (i128::from(a) + TAU * i128::from(b)) * value)
            .sum();
        let found = sign.map_or(0, |negated| table.slots[slot as usize].unwrap() * if negated { -1 } else { 1 });
        assert_eq!(
            toy.reduce(found),
            toy.reduce(naive),
            "{} elements, widths {widths:?}, {strength:?}",
            toy.values.len()
        );
    }
}

#[test]
fn every_sum_is_the_naive_one() {
    let plain = [(2, true), (3, true), (11, true), (11, false), (10177, true)].map(|group| (group, false));
    for ((least_prime, can_negate), is_cubic) in plain.into_iter().chain([((3, true), true)]) {
        for (count, bits) in [(1, 128), (2, 128), (37, 3), (700, 128)] {
            for widths in [&[1][..], &[2, 3], &[5, 5, 4], &[8]] {
                let strength = match is_cubic {
                    true => Strength::cubic(bits, Filter::CubicOfSums),
                    false => Strength::new(bits, least_prime, can_negate),
                };
                let mut toy = Toy::new(least_prime, 1, count);
                toy.profile.can_negate = can_negate;
                assert_naive(&toy, widths, &strength);
                // Equal and opposite elements, which cancel all the time.
                toy.values = (0..count).map(|i| toy.reduce([5, 5, -5][i % 3])).collect();
                assert_naive(&toy, widths, &strength);
            }
        }
    }
}

#[test]
fn draws_cover_their_range_evenly() {
    const EXPECTED: f64 = 4000.0;
    for (radix, range) in [(Radix::Binary, 0..=15), (Radix::Ternary, -40..=40)] {
        assert_eq!(radix.numbers(4), range);
        let lowest = *range.start();
        let mut counts = vec![0.0; range.clone().count()];
        let draws = (EXPECTED as usize) * counts.len();
        Randomness::seeded(3)
            .uniform(range, draws)
            .into_iter()
            .for_each(|draw| counts[(draw - lowest) as usize] += 1.0);
        assert!(counts.iter().all(|count: &f64| (count - EXPECTED).abs() < 4.5 * EXPECTED.sqrt()), "{counts:?}");
    }
}

#[test]
fn scalars_fill_their_range() {
    let mut randomness = Randomness::seeded(3);
    for bits in [1, 2, 64, 65, 125, 128] {
        let draws: Vec<i128> = (0..64).map(|_| randomness.signed(bits)).collect();
        assert!(draws.iter().all(|draw| matches!(draw >> (bits - 1), 0 | -1)));
        let (any, all) = draws.iter().fold((0, -1), |(any, all), draw| (any | draw, all & draw));
        assert_eq!((any, all), (-1, 0), "every one of {bits} bits takes both values");
    }
}

#[test]
fn no_two_streams_are_alike() {
    let mut parent = Randomness::from_os().unwrap();
    let streams =
        [parent.fork(), parent.fork(), parent, Randomness::from_os().unwrap(), Randomness::from_os().unwrap()];
    let mut draws = streams.map(|mut stream| stream.uniform(0..=i32::MAX, 4));
    draws.sort();
    assert!(draws.windows(2).all(|pair| pair[0] != pair[1]));
}

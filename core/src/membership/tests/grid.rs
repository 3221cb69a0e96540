//! The grid: its draws, its sums, the sets that hide in it, and the finite part of its proof.

use super::bound::assert_rate;
use super::condensing::{TABLES, hides, meaning};
use super::toy::Toy;
use crate::batch::Randomness;
use crate::membership::grid::Grid;
use crate::membership::strength::{Condenser, Strength};
use num_bigint::BigUint;
use std::collections::{HashMap, HashSet};

/// n·(n − 1)⋯(n − k + 1).
fn arrangements(n: u32, k: u32) -> BigUint {
    (0..k).map(|taken| n.saturating_sub(taken)).product()
}

fn binomial(n: u32, k: u32) -> BigUint {
    arrangements(n, k) / arrangements(k, k)
}

/// A grid's passes alone, of any side.
fn bare(side: u32) -> Condenser {
    Condenser { signed: true, grid: Some(Grid { side }), passes: 0, buckets: 1 }
}

/// The three bounds of `docs/soundness.md`, for every number of outsiders up to where their signs alone suffice.
#[test]
fn no_number_of_outsiders_hides_more_often_than_eight() {
    for grid in Grid::SIDES.map(|side| Grid { side }) {
        let side = grid.side;
        let [allowed, among] = grid.hiding();
        for outsiders in 8u32.. {
            let lines = (0..).find(|lines: &u32| lines.pow(3) >= 27 * outsiders.pow(2)).unwrap();
            if &allowed << lines >= among {
                break;
            }
            let planes = (outsiders / 4).min(side);
            let in_few_planes = binomial(side, planes).pow(3) * arrangements(planes.pow(3), outsiders);
            let first_lines = (outsiders / 2).min(grid.lines());
            let on_few_lines = binomial(grid.lines(), first_lines) * arrangements(first_lines * side, outsiders);
            let hiding = in_few_planes.min(on_few_lines) * &among;
            let limit = (&allowed * arrangements(grid.cells(), outsiders)) << lines;
            assert!(if outsiders == 8 { hiding == limit } else { hiding <= limit }, "{outsiders} in {grid:?}");
        }
    }
}

#[test]
fn eight_outsiders_hide_in_a_pass_at_most_128_times_in_w_to_the_fourth() {
    // The partitions of eight into 1, 2, 3 and 4 blocks of two or more, by their recurrence.
    fn partitions(items: u32, blocks: u32) -> u128 {
        match (items, blocks) {
            (0, 0) => 1,
            (..2, _) | (_, 0) => 0,
            _ => {
                u128::from(blocks) * partitions(items - 1, blocks)
                    + u128::from(items - 1) * partitions(items - 2, blocks - 1)
            }
        }
    }
    assert_eq!([1, 2, 3, 4].map(|blocks| partitions(8, blocks)), [1, 119, 490, 105]);
    let weakest = Condenser::new(&Strength::new(1, 3, true), Some(Grid { side: 12 }), 1, 1).unwrap().0;
    let buckets = u128::from(weakest.buckets);
    // Over 16·buckets⁸. Each block has a bucket, and cancels there for at most half of its signs.
    let hiding: u128 = (1..=4).map(|blocks| (partitions(8, blocks) * buckets.pow(blocks)) << (4 - blocks)).sum();
    assert!(hiding <= 128 * buckets.pow(4));
}

#[test]
fn the_errors_of_a_grid_its_passes_and_its_sums_add_up_to_the_one_allowed() {
    for (side, bits, passes) in [12, 41, 128]
        .into_iter()
        .flat_map(|side| (1..300).step_by(3).flat_map(move |bits| (0..9).map(move |passes| (side, bits, passes))))
    {
        let strength = Strength::new(bits, 3, true);
        let [hiding, among] = Grid { side }.hiding();
        // hiding/among · (128/W⁴)^passes + 1/3^(t+1) ≤ 1/3^t, cleared of fractions.
        let holds = |draws: u32| {
            let all = &among * BigUint::from(draws).pow(4 * passes);
            (&hiding << (7 * passes)) * BigUint::from(3u32).pow(strength.digits + 1) <= all * 2u32
        };
        let Some((condenser, rest)) = Condenser::new(&strength, Some(Grid { side }), passes, 1) else {
            assert!(!holds(u16::MAX.into()));
            continue;
        };
        assert_eq!(rest, Strength { digits: strength.digits + 1, ..strength });
        assert_eq!(condenser.bucket_counts().len(), 3 + passes as usize);
        assert!(holds(condenser.draws()) && (condenser.draws() == 128 || !holds(condenser.draws() - 3)));
    }
}

#[test]
fn a_grid_needs_signs_and_a_side_that_is_proved() {
    for (least_prime, can_negate, side) in [(2, true, 20), (3, false, 20), (3, true, 11), (3, true, 129)] {
        assert!(Condenser::new(&Strength::new(8, least_prime, can_negate), Some(Grid { side }), 1, 1).is_none());
    }
    let sides = [1, 1728, 1729, 1 << 21, (1 << 21) + 1].map(|count| Grid::holding(count).map(|grid| grid.side));
    assert_eq!(sides, [Some(12), Some(12), Some(13), Some(128), None]);
}

#[test]
fn each_element_has_a_cell_of_its_own_and_lies_on_its_three_lines() {
    for (side, count) in [(12, 1728), (13, 1729), (128, 5000)] {
        let draws = Grid { side }.draw(count, &mut Randomness::seeded(20));
        let side = side as usize;
        let cell = |place: usize| {
            let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| meaning(3, draws[axis][place]).0);
            let [x, y, z] = [along_z / side, along_z % side, along_x % side];
            assert!(x < side && [along_x, along_y] == [y * side + z, z * side + x]);
            [x, y, z]
        };
        assert_eq!((0..count).map(cell).collect::<HashSet<_>>().len(), count);
    }
}

#[test]
fn cells_and_signs_are_uniform_and_independent() {
    // Two elements of a cube of side 2 have 8·7 placements and 2⁶ signs.
    const OUTCOMES: usize = (8 * 7) << 6;
    const EXPECTED: usize = 20;
    let mut randomness = Randomness::seeded(21);
    let mut counts: HashMap<_, f64> = HashMap::new();
    for _ in 0..EXPECTED * OUTCOMES {
        *counts.entry(Grid { side: 2 }.draw(2, &mut randomness)).or_default() += 1.0;
    }
    assert_eq!(counts.len(), OUTCOMES);
    let chi_squared: f64 = counts.values().map(|count| (count - EXPECTED as f64).powi(2) / EXPECTED as f64).sum();
    assert!((chi_squared - OUTCOMES as f64).abs() < 4.5 * (2.0 * OUTCOMES as f64).sqrt(), "{chi_squared}");
}

#[test]
fn every_line_and_bucket_is_kept_and_is_the_naive_sum() {
    let toy = Toy::new(3, 1, 1500);
    let condenser = Condenser::new(&Strength::new(130, 3, true), Some(Grid { side: 12 }), 3, 1).unwrap().0;
    let draws = condenser.draw(toy.values.len(), &mut Randomness::seeded(22)).unwrap();
    let up_to_sign = |value: &i128| toy.reduce(*value).min(toy.reduce(-value));
    let naive = draws.iter().zip([144, 144, 144].into_iter().chain([condenser.buckets as usize; 3]));
    let naive = naive.flat_map(|(pass, buckets)| {
        let mut sums = vec![0; buckets];
        for (draw, value) in pass.iter().zip(&toy.values) {
            let (bucket, sign) = meaning(3, *draw);
            sums[bucket] += i128::from(sign) * value;
        }
        sums
    });
    let naive: Vec<i128> = naive.map(|sum| up_to_sign(&sum)).filter(|sum| *sum != 0).collect();
    assert_eq!(draws.len(), 6);
    assert_eq!(condenser.run(&toy, &toy.indices(), &draws, TABLES).unwrap().count, naive.len());
    assert_eq!(toy.log.lock().unwrap().derived.iter().map(up_to_sign).collect::<Vec<_>>(), naive);
}

#[test]
fn eight_outsiders_hide_as_often_as_the_proof_counts_and_seven_never() {
    let mut toy = Toy::new(3, 3, 8);
    (0..7).for_each(|index| toy.forge(index, 3, [1, -1, 1][index % 3]));
    let condenser = bare(2);
    let mut randomness = Randomness::seeded(23);
    let draws = condenser.draw(8, &mut randomness).unwrap();
    // Each edge has two signs, of which one decides: flip that of its later element.
    let hiding_signs = |toy: &Toy| {
        let signed = |signs: i32| {
            let flip = |axis: usize, place: usize| {
                let line = draws[axis][place] / 2;
                let is_later = draws[axis][..place].iter().any(|draw| draw / 2 == line);
                draws[axis][place] ^ (i32::from(is_later) & signs >> (4 * axis as i32 + line))
            };
            (0..3).map(|axis| (0..8).map(|place| flip(axis, place)).collect()).collect::<Vec<_>>()
        };
        (0..1 << 12).filter(|signs| hides(toy, &condenser, &signed(*signs))).count()
    };
    assert_eq!(hiding_signs(&toy), 0);
    toy.forge(7, 3, 1);
    assert_eq!(hiding_signs(&toy), 1);

    let [hiding, among] = Grid { side: 2 }.hiding();
    assert_eq!(hiding << 12, among);
    assert_rate(40_000, 1.0 / 4096.0, |randomness| hides(&toy, &condenser, &condenser.draw(8, randomness).unwrap()));
}

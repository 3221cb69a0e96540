//! A broken combination would still accept true equations and catch most false ones, so these look inside it.

use crate::backend::Cpu;
use crate::batch::{Budget, Randomness};
use crate::curve::record::hexadecimal;
use crate::encoding::Layout;
use crate::equations::combination::PlainEquations;
use crate::equations::{EncodedEquations, Evaluator, Merger, WeightSize};
use crate::points::{Backends, ListPlan};
use crate::{Backend, Curve, Encoding, Group, PairingAlgorithm};
use ark_bn254::{Fq, Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{PrimeField, Zero};
use ark_serialize::CanonicalSerialize;
use num_bigint::BigUint;

const CURVE: Curve = Curve::Bn254;

fn g1(logarithm: i64) -> G1Affine {
    (G1Affine::generator() * Fr::from(logarithm)).into_affine()
}

fn g2(logarithm: i64) -> G2Affine {
    (G2Affine::generator() * Fr::from(logarithm)).into_affine()
}

fn encoded(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_compressed(&mut bytes).unwrap();
    bytes
}

/// Calls `work` on the equations whose pairs have these discrete logarithms.
fn with_equations(backend: Backend, logarithms: &[Vec<[i64; 2]>], work: impl FnOnce(&PlainEquations<'_>)) {
    let encode = |pairs: &Vec<[i64; 2]>| pairs.iter().map(|&[a, b]| (encoded(g1(a)), encoded(g2(b)))).collect();
    let bytes: Vec<Vec<_>> = logarithms.iter().map(encode).collect();
    let mut equations = EncodedEquations::default();
    bytes.iter().for_each(|pairs| equations.push(pairs.iter().map(|(p, q)| (&p[..], &q[..]))));
    let backends = Backends::new(CURVE, backend).unwrap();
    let [g1, g2] = equations.with_points(|items| {
        [Group::G1, Group::G2].map(|group| {
            let layout = Layout::new(CURVE, group, Encoding::Arkworks).unwrap();
            let list = ListPlan::fastest(backends, group, layout, 1, 128).decode(items[group as usize]);
            list.into_members(&Budget::new(128)).unwrap().points
        })
    });
    let evaluator = Evaluator::new(backends, PairingAlgorithm::Miller);
    work(&PlainEquations {
        merger: Merger { evaluator, g1: backends.msm(Group::G1, 1), g2: backends.msm(Group::G2, 0) },
        g1: &g1,
        g2: &g2,
        witnesses: &[],
        equations: &equations.iter().collect::<Vec<_>>(),
        order_bits: Fr::MODULUS_BIT_SIZE,
    });
}

#[test]
fn each_sum_is_the_naive_one_for_the_exponents_drawn() {
    // The G2 point 1 is in every equation and 2 in every fifth; the first few equations have one to themselves.
    // Points of G1 repeat and cancel, which puts doublings and identities in the buckets.
    let equation = |i: i64| {
        let pairs = [Some([[5, -5, i + 6][i as usize % 3], 1]), (i % 5 == 0).then_some([i + 1, 2])];
        let own = [(i < 9).then_some([7, i + 3]), (i == 8).then_some([-7, i + 3])];
        pairs.into_iter().chain(own).flatten().collect::<Vec<_>>()
    };
    let logarithms: Vec<_> = (0..150).map(equation).collect();
    let all: Vec<u32> = (0..150).collect();
    let sets = [&all[..140], &all[140..]];
    let root = Fq::from(hexadecimal(CURVE.record().root_of_unity).into_parts().1);
    let backends = Backend::ALL.iter().filter(|backend| Cpu::for_test(**backend).is_some());
    for (&backend, half_bits) in backends.flat_map(|backend| [1, 65, 125].map(|bits| (backend, bits))) {
        with_equations(backend, &logarithms, |equations| {
            let mut randomness = Randomness::seeded(half_bits.into());
            let mut drawn = Vec::new();
            let mut draw = || {
                drawn.push(WeightSize { rounds: 1, half_bits }.draw(&mut randomness));
                drawn[drawn.len() - 1]
            };
            let products = sets.iter().map(|set| equations.merge(set, &mut draw)).collect();
            assert_eq!(drawn.len(), 150);
            // The points of G2 first appear in the order of their logarithms.
            let naive = |set: &[u32], logarithm: i64| {
                let pairs = set.iter().flat_map(|&i| logarithms[i as usize].iter().map(move |pair| (i, pair)));
                let terms = pairs.filter(|(_, pair)| pair[1] == logarithm).map(|(i, pair)| {
                    let point = g1(pair[0]);
                    let [a, b] = drawn[i as usize].map(Fr::from);
                    point * a + G1Affine::new(point.x * root, point.y) * b
                });
                let sum = Some(terms.sum::<G1Projective>()).filter(|sum| !sum.is_zero())?.into_affine();
                let words = [sum.x, sum.y].map(|coordinate| coordinate.into_bigint().0).concat();
                Some((words, equations.g2.get(logarithm as usize - 1)))
            };
            equations.merger.with_pairs(products, |products| {
                for (set, pairs) in sets.iter().zip(products) {
                    let ours: Vec<_> = pairs.iter().map(|pair| (pair.g1.to_vec(), pair.g2)).collect();
                    let expected: Vec<_> = (1..=11).filter_map(|logarithm| naive(set, logarithm)).collect();
                    assert_eq!(ours, expected, "{backend} at {half_bits} bits");
                }
            });
        });
    }
}

#[test]
fn every_round_gates_the_verdict_of_every_set() {
    // With one bit each, a and b are both zero in a quarter of the rounds, and only then does a false equation pass.
    const ROUNDS: usize = 3;
    let size = WeightSize { rounds: ROUNDS as u32, half_bits: 1 };
    let mut sole_causes = [[0; ROUNDS]; 2];
    with_equations(Backend::Auto, &[vec![[1, 1]], vec![[2, 1]]], |equations| {
        for seed in 0..150 {
            let mut replay = Randomness::seeded(seed);
            let catches = [(); ROUNDS].map(|()| [(); 2].map(|()| replay.signed(1) | replay.signed(1) != 0));
            let passed = equations.check(&[&[0], &[1]], size, &mut Randomness::seeded(seed));
            for set in 0..2 {
                let catching: Vec<_> = (0..ROUNDS).filter(|round| catches[*round][set]).collect();
                assert_eq!(passed[set], catching.is_empty(), "seed {seed}");
                if let [round] = catching[..] {
                    sole_causes[set][round] += 1;
                }
            }
        }
    });
    assert!(sole_causes.as_flattened().iter().all(|count| *count > 0), "{sole_causes:?}");
}

#[test]
fn false_equations_escape_at_the_rate_of_the_bound() {
    const TRIALS: usize = 1600;
    // Equation 0 is true. The plain product of 1 and 2 is 1.
    let logarithms = [vec![[2, 3], [-6, 1]], vec![[2, 3], [-5, 1]], vec![[2, 3], [-7, 1]]];
    with_equations(Backend::Auto, &logarithms, |equations| {
        for (set, bits) in [(&[0, 1][..], 2), (&[0, 1, 2], 2), (&[1, 2], 4)] {
            let size = WeightSize::new(bits, equations.order_bits, 1);
            let mut randomness = Randomness::seeded(7);
            let passed = equations.check(&vec![set; TRIALS], size, &mut randomness);
            // These cases meet the bound exactly.
            let escapes = passed.iter().filter(|passed| **passed).count();
            let expected = (TRIALS >> bits) as f64;
            assert!((escapes as f64 - expected).abs() < 4.0 * expected.sqrt(), "{escapes} of {TRIALS} at {bits} bits");
        }
    });
}

#[test]
fn exponents_are_distinct_and_many_enough() {
    for &curve in Curve::ALL.iter().filter(|curve| curve.record().pairing.is_some()) {
        let r = curve.record().r();
        for (bits, degree) in (1..=320).flat_map(|bits| [1, 2, 3, 128, u32::MAX].map(|degree| (bits, degree))) {
            let WeightSize { rounds, half_bits } = WeightSize::new(bits, r.bits() as u32, degree);
            // (degree / 2^(2·half_bits))^rounds ≤ 2^−bits.
            assert!(BigUint::from(degree).pow(rounds) << bits <= BigUint::from(1u32) << (2 * half_bits * rounds));
            assert!((1..=128).contains(&half_bits), "{curve}, {bits} bits");
            assert!(BigUint::from(3u32) << (2 * half_bits) < r, "{curve}, {bits} bits");
        }
    }
}

//! A broken combination would still accept true equations and catch most false ones, so these look inside it.

use super::cpus;
use crate::backend::Cpu;
use crate::curve::record::hexadecimal;
use crate::encoding::Layout;
use crate::membership::random::Randomness;
use crate::pairing::combination::{Combiner, Strength};
use crate::pairing::machine::Machine;
use crate::pairing::windows::Batch;
use crate::pairing::{Equations, Pair};
use crate::{Curve, Encoding, Group, PairingAlgorithm};
use ark_bn254::{Bn254, Fq, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup, pairing::Pairing};
use ark_ff::{BigInteger, Field, PrimeField, Zero};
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
fn with_combiner(cpu: Cpu, logarithms: &[Vec<[i64; 2]>], work: impl FnOnce(&Combiner<'_>)) {
    let encode = |pairs: &Vec<[i64; 2]>| pairs.iter().map(|&[a, b]| (encoded(g1(a)), encoded(g2(b)))).collect();
    let (bytes, mut equations): (Vec<Vec<_>>, _) = (logarithms.iter().map(encode).collect(), Equations::default());
    bytes.iter().for_each(|pairs| equations.push(pairs.iter().map(|(p, q)| (&p[..], &q[..]))));
    let machine = Machine::new(CURVE, PairingAlgorithm::Miller, cpu, cpu);
    let layouts = [Group::G1, Group::G2].map(|group| Layout::new(CURVE, group, Encoding::Arkworks).unwrap());
    let (points, _) = equations.with_points(|items| machine.engine.decode(&layouts, items));
    work(&Combiner {
        machine: &machine,
        points: &*points,
        image_offset: equations.size().points[0] as u32,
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
    for (cpu, bits) in cpus().into_iter().flat_map(|cpu| [1, 65, 125].map(|bits| (cpu, bits))) {
        with_combiner(cpu, &logarithms, |combiner| {
            let (mut randomness, mut drawn) = (Randomness::seeded(bits.into()), Vec::new());
            let sums = combiner.merge(&sets, || {
                drawn.push([(); 2].map(|()| randomness.signed(bits)));
                drawn[drawn.len() - 1]
            });
            assert_eq!((drawn.len(), sums.len()), (150, 13));
            let batches = Batch::cut(combiner.machine.profile(), sums.iter().map(|sum| &*sum.terms), bits);
            let (points, vanished) = combiner.points.sums(&batches);
            for (index, sum) in sums.iter().enumerate() {
                // The points of G2 first appear in the order of their logarithms.
                let logarithm = i64::from(sum.g2) + 1;
                let naive: ark_bn254::G1Projective = (sets[sum.set].iter().map(|i| *i as usize))
                    .flat_map(|i| logarithms[i].iter().filter(|pair| pair[1] == logarithm).map(move |pair| (i, pair)))
                    .map(|(i, pair)| {
                        let (point, [a, b]) = (g1(pair[0]), drawn[i].map(Fr::from));
                        point * a + G1Affine::new(point.x * root, point.y) * b
                    })
                    .sum();
                assert_eq!(vanished[index], naive.is_zero());
                if !vanished[index] {
                    // Pairing with a fixed point is one to one.
                    let value = Bn254::pairing(naive, g2(logarithm)).0;
                    let raw = value.to_base_prime_field_elements().flat_map(|c| c.into_bigint().to_bytes_be());
                    let ours = combiner.machine.values(&*points, &[&[Pair { g1: index as u32, g2: sum.g2 }]]);
                    assert_eq!(ours, raw.collect::<Vec<_>>(), "sum {index} at {bits} bits");
                }
            }
        });
    }
}

#[test]
fn every_round_gates_the_verdict_of_every_set() {
    // With one bit each, a and b are both zero in a quarter of the rounds, and only then does a false equation pass.
    const ROUNDS: usize = 3;
    let (strength, mut sole_causes) = (Strength { rounds: ROUNDS as u32, half_bits: 1 }, [[0; ROUNDS]; 2]);
    with_combiner(Cpu::scalar(), &[vec![[1, 1]], vec![[2, 1]]], |combiner| {
        for seed in 0..150 {
            let mut replay = Randomness::seeded(seed);
            let catches = [(); ROUNDS].map(|()| [(); 2].map(|()| replay.signed(1) | replay.signed(1) != 0));
            let passed = combiner.check(&[&[0], &[1]], strength, &mut Randomness::seeded(seed));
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
    with_combiner(Cpu::new(crate::Backend::Auto).unwrap(), &logarithms, |combiner| {
        for (set, bits) in [(&[0, 1][..], 2), (&[0, 1, 2], 2), (&[1, 2], 4)] {
            let (strength, mut randomness) = (Strength::new(bits, combiner.order_bits), Randomness::seeded(7));
            let passed = combiner.check(&vec![set; TRIALS], strength, &mut randomness);
            // These cases meet the bound exactly.
            let (escapes, expected) = (passed.iter().filter(|passed| **passed).count(), (TRIALS >> bits) as f64);
            assert!((escapes as f64 - expected).abs() < 4.0 * expected.sqrt(), "{escapes} of {TRIALS} at {bits} bits");
        }
    });
}

#[test]
fn exponents_are_distinct_and_many_enough() {
    for &curve in Curve::ALL.iter().filter(|curve| curve.record().pairing.is_some()) {
        let r = curve.record().r();
        for bits in 1..=280 {
            let Strength { rounds, half_bits } = Strength::new(bits, r.bits() as u32);
            assert!(2 * half_bits * rounds >= bits && (1..=128).contains(&half_bits), "{curve}, {bits} bits");
            assert!(BigUint::from(3u32) << (2 * half_bits) < r, "{curve}, {bits} bits");
        }
    }
}

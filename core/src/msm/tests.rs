//! Sums of every shape against arkworks. Each point is a known multiple of one base, so the naive sum is one product.

use super::LinearCombination;
use crate::backend::Cpu;
use crate::batch::Randomness;
use crate::points::Backends;
use crate::{Backend, Curve, Group};
use ark_bn254::{Fr, G1Affine};
use ark_ec::scalar_mul::glv::GLVConfig;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::PrimeField;

/// `None` for the identity.
fn multiple(logarithm: Fr) -> Option<Vec<u64>> {
    let (x, y) = (G1Affine::generator() * logarithm).into_affine().xy()?;
    Some([x.into_bigint().0, y.into_bigint().0].concat())
}

/// Each sum is a list of (scalar, the point's logarithm from −3 to 20).
fn assert_sums(sums: &[Vec<(Vec<u8>, i64)>]) {
    let points: Vec<_> = (-3..=20).map(|logarithm| multiple(Fr::from(logarithm)).unwrap_or_default()).collect();
    let combination = |sum: &'_ Vec<(Vec<u8>, i64)>| {
        let terms: Vec<_> = sum.iter().map(|(scalar, i)| (&scalar[..], &points[(i + 3) as usize][..])).collect();
        LinearCombination::of_integers(&terms)
    };
    let combinations: Vec<_> = sums.iter().map(combination).collect();
    let naive = |sum: &Vec<(Vec<u8>, i64)>| {
        multiple(sum.iter().map(|(scalar, i)| Fr::from_be_bytes_mod_order(scalar) * Fr::from(*i)).sum())
    };
    let expected: Vec<_> = sums.iter().map(naive).collect();
    for &backend in Backend::ALL.iter().filter(|backend| Cpu::for_test(**backend).is_some()) {
        let msm = Backends::new(Curve::Bn254, backend).unwrap().msm(Group::G1, 1);
        assert!(msm.evaluate(&combinations) == expected, "{backend}");
    }
}

fn random_sum(terms: usize, bytes: usize, randomness: &mut Randomness) -> Vec<(Vec<u8>, i64)> {
    let term = |logarithm: i32| {
        let scalar = randomness.uniform(0..=255, bytes).into_iter().map(|byte| byte as u8).collect();
        (scalar, i64::from(if logarithm == 0 { 1 } else { logarithm }))
    };
    Randomness::seeded(terms as u64).uniform(-3..=20, terms).into_iter().map(term).collect()
}

#[test]
fn sums_of_all_lengths_are_right_together_and_alone() {
    let mut randomness = Randomness::seeded(1);
    let shapes = [(0, 1), (1, 1), (1, 8), (2, 9), (3, 40), (17, 16), (90, 32), (700, 7), (3000, 32)];
    let mut sums: Vec<_> = shapes.iter().map(|&(terms, bytes)| random_sum(terms, bytes, &mut randomness)).collect();
    sums.chunks(1).for_each(assert_sums);
    sums.extend((0..75).map(|i| random_sum(1 + i % 3, 1 + i % 11, &mut randomness)));
    assert_sums(&sums);
}

#[test]
fn equal_scalars_repeats_and_opposites_are_ordinary() {
    let scalars = [vec![], vec![0, 0], vec![1], vec![0, 1], vec![0x80], vec![0xff; 8], vec![0xff; 16], vec![0x55; 9]];
    let patterns: [&[i64]; 5] = [&[2], &[2, -2], &[1, 1, -2], &[3, 3, 3, 3, -3], &[1, 2, 3, 4, 5, 6, 7]];
    let mut sums = Vec::new();
    for (scalar, pattern) in scalars.iter().flat_map(|scalar| patterns.map(|pattern| (scalar, pattern))) {
        for terms in [1, 2, 210] {
            sums.push(pattern.iter().cycle().take(terms).map(|logarithm| (scalar.clone(), *logarithm)).collect());
        }
    }
    assert_sums(&sums);
}

#[test]
fn signed_halves_are_right_at_their_extremes() {
    let point = multiple(Fr::from(5)).unwrap();
    let halves = [0, 1, -1, 2, -2, i128::MAX, i128::MIN, 1 << 64, -(1 << 64), (1 << 63) - 1, u64::MAX.into()];
    let sums = halves.map(|half| LinearCombination::of_halves([([half, 0], &point[..])]));
    let totals = Backends::new(Curve::Bn254, Backend::Auto).unwrap().msm(Group::G1, 1).evaluate(&sums);
    assert_eq!(totals, halves.map(|half| multiple(Fr::from(half) * Fr::from(5))));
}

/// With the power 0, τ is the identity map, so that entries of the joint tables coincide and cancel.
#[test]
fn sums_of_one_point_and_its_image_are_right_for_all_digits() {
    let extremes = [i128::MAX, i128::MIN, 1 << 64, -(1 << 64), (1 << 65) - 1, 0x6c3a_91e5_7b20_d84f];
    let halves = Vec::from_iter((-9..=9).chain(extremes));
    let pairs = Vec::from_iter(halves.iter().flat_map(|&a| halves.iter().map(move |&b| [a, b])));
    let logarithms = (1..=7).map(Fr::from);
    let points = Vec::from_iter(logarithms.clone().filter_map(multiple));
    let terms = pairs.iter().zip(points.iter().cycle());
    let sums = Vec::from_iter(terms.map(|(pair, point)| LinearCombination::of_halves([(*pair, &point[..])])));

    let root = <ark_bn254::g1::Config as GLVConfig>::LAMBDA;
    let expected = |lambda: Fr| {
        let total = |(&[a, b], logarithm): (&[i128; 2], Fr)| multiple((Fr::from(a) + Fr::from(b) * lambda) * logarithm);
        Vec::from_iter(pairs.iter().zip(logarithms.clone().cycle()).map(total))
    };
    let [plain, by_root, by_other_root] = [Fr::from(1), root, root * root].map(expected);
    for &backend in Backend::ALL.iter().filter(|backend| Cpu::for_test(**backend).is_some()) {
        let totals = |power| Backends::new(Curve::Bn254, backend).unwrap().msm(Group::G1, power).evaluate(&sums);
        assert!(totals(0) == plain, "{backend}");
        // τ acts as one of the two cube roots of unity.
        assert!([&by_root, &by_other_root].contains(&&totals(1)), "{backend}");
    }
}

//! The engine that spreads one product across the lanes, against the one that runs on a single lane.

use crate::backend::Cpu;
use crate::pairing::{Engine, LineCache, Pair, build_engine, build_spread_engine};
use crate::{Arithmetic, Backend, Curve, Encoding, Group, PairingAlgorithm};
use num_bigint::BigUint;

/// The coordinates of `scalar` times the generator.
fn multiple(curve: Curve, group: Group, scalar: &[u8]) -> Vec<u64> {
    let arithmetic = Arithmetic::new(curve, group).encoding(Encoding::Raw);
    let raw = arithmetic.multiply_unchecked(&arithmetic.generator().unwrap(), scalar).unwrap();
    let mut words = Vec::new();
    for coefficient in raw.chunks(curve.record().coefficient_bytes()) {
        let mut digits = BigUint::from_bytes_be(coefficient).to_u64_digits();
        digits.resize(coefficient.len().div_ceil(8), 0);
        words.extend(digits);
    }
    words
}

fn product([looping, finishing]: [&dyn Engine; 2], tracks: &[&[Pair<'_>]]) -> Vec<u64> {
    let values = tracks.iter().flat_map(|track| looping.miller(PairingAlgorithm::Miller, &[track])).collect();
    finishing.finish(&[values]).remove(0)
}

fn agrees_with_one_lane(curve: Curve) {
    let cpu = Cpu::new(Backend::Ifma).unwrap();
    let spread = &*build_spread_engine(curve, cpu).unwrap();
    let one_lane = &*build_engine(curve, Cpu::scalar());
    let points = [1, 2, 3].map(|i| [multiple(curve, Group::G1, &[i; 20]), multiple(curve, Group::G2, &[7 * i; 20])]);
    let pairs = points.each_ref().map(|[g1, g2]| Pair { g1, g2, lines: None, witness: None });
    for tracks in [&[][..], &[&pairs[..1]], &[&pairs[..2]], &[&pairs[..]], &[&pairs[..1], &pairs[1..]]] {
        let expected = product([one_lane; 2], tracks);
        for engines in [[spread, spread], [spread, one_lane], [one_lane, spread]] {
            assert_eq!(product(engines, tracks), expected, "{} tracks", tracks.len());
        }
    }

    // Whichever engine fills a cache, both get the right value afterwards.
    let expected = product([one_lane; 2], &[&pairs]);
    for first in [spread, one_lane] {
        let caches = [LineCache::default(), LineCache::default()];
        let prepared =
            [Pair { lines: Some(&caches[0]), ..pairs[0] }, pairs[1], Pair { lines: Some(&caches[1]), ..pairs[2] }];
        for engine in [first, spread, one_lane] {
            assert_eq!(product([engine; 2], &[&prepared]), expected);
            assert!(!caches.iter().any(LineCache::is_empty));
        }
    }
}

#[test]
#[cfg_attr(not(x86_kernels), ignore = "needs x86-64")]
fn spread_products_agree_on_bls12_curves_of_six_words() {
    [Curve::Bls12_381, Curve::Bls12_377, Curve::Bls12_377Strong, Curve::Bls12_376Strong]
        .into_iter()
        .for_each(agrees_with_one_lane);
}

#[test]
#[cfg_attr(not(x86_kernels), ignore = "needs x86-64")]
fn spread_products_agree_on_bls12_446() {
    agrees_with_one_lane(Curve::Bls12_446);
}

#[test]
#[cfg_attr(not(x86_kernels), ignore = "needs x86-64")]
fn spread_products_agree_on_bn_curves() {
    [Curve::Bn254, Curve::Bn254Nogami].into_iter().for_each(agrees_with_one_lane);
}

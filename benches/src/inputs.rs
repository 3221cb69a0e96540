//! Distinct random members of any group, and forgeries among them.

use num_bigint::BigUint;
use pointgate_core::{Curve, Encoding, Group, Validator, measure};
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

pub const LARGE: usize = 65_536;

pub fn generator() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}

/// A random scalar below r, big-endian.
pub fn scalar(curve: Curve, random: &mut ChaCha8Rng) -> Vec<u8> {
    let bytes: Vec<u8> = (0..96).map(|_| random.random()).collect();
    (BigUint::from_bytes_be(&bytes) % BigUint::from_bytes_be(&curve.order())).to_bytes_be()
}

/// The test vectors' `raw` elements whose note starts with `note`, back to back.
pub fn vectors(curve: Curve, group: Group, note: &str) -> Vec<u8> {
    let path = format!("{}/../core/tests/data/vectors/{curve}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Value = serde_json::from_slice(&std::fs::read(path).expect("the vectors")).expect("JSON");
    let cases = file[group.name()].as_array().expect("a list of cases").iter();
    let wanted = cases.filter(|case| case["note"].as_str().is_some_and(|text| text.starts_with(note)));
    wanted.flat_map(|case| hex::decode(case["point"].as_str().expect("a point")).expect("hex")).collect()
}

pub fn width(curve: Curve, group: Group, encoding: Encoding) -> usize {
    curve.width(group, encoding).expect("the encoding is on offer")
}

/// Packed and `raw`. A pool is mixed by random sums, and each member is the sum of a different pair from it.
pub fn members(curve: Curve, group: Group, count: usize) -> Vec<u8> {
    const MIXING_ROUNDS: usize = 24;
    let mut pool = vectors(curve, group, "random valid");
    let mut random = generator();
    let side = count.isqrt() as u32 + 1;
    for _ in 0..MIXING_ROUNDS {
        let size = (pool.len() / width(curve, group, Encoding::Raw)) as u32;
        let pairs: Vec<[u32; 2]> =
            (0..(2 * side).max(64)).map(|_| [(); 2].map(|()| random.random_range(0..size))).collect();
        pool = measure::sums(curve, group, &pool, &pairs);
    }
    let mut pairs: Vec<[u32; 2]> = (0..count as u32).map(|i| [i % side, side + i / side]).collect();
    pairs.shuffle(&mut random);
    measure::sums(curve, group, &pool, &pairs)
}

/// `raw` members in another encoding.
pub fn encoded(curve: Curve, group: Group, raw: &[u8], encoding: Encoding) -> Vec<u8> {
    let validator = Validator::new(curve, group).encoding(Encoding::Raw).soundness_bits(1);
    let report = validator.output_encoding(encoding).validate_packed(raw).expect("good options");
    report.points.expect("an output").iter().flat_map(|point| point.expect("a member")).copied().collect()
}

/// BLS12-381 G1 `members` with a point of order 3 added at `count` random places, and those places. Without flags,
/// `raw` is `zcash-uncompressed`.
pub fn forged(members: &[u8], count: usize) -> (Vec<u8>, Vec<usize>) {
    let curve = Curve::Bls12_381;
    let total = members.len() / 96;
    let mut places = index::sample(&mut generator(), total, count).into_vec();
    places.sort_unstable();
    let with_torsion = [members, &vectors(curve, Group::G1, "on the curve with the smallest x")].concat();
    let pairs: Vec<[u32; 2]> = places.iter().map(|place| [*place as u32, total as u32]).collect();
    let mut points = members.to_vec();
    for (place, forgery) in places.iter().zip(measure::sums(curve, Group::G1, &with_torsion, &pairs).chunks(96)) {
        points[96 * place..][..96].copy_from_slice(forgery);
    }
    (points, places)
}

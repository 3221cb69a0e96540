//! What blobs need: values at roots of unity, long sums over a table, and digests in pairs. Each is held against its
//! definition, on every back end.

use crate::support::backends;
use ark_bls12_381::Fr;
use ark_ff::{AdditiveGroup, BigInteger, FftField, Field, PrimeField, UniformRand};
use num_bigint::BigUint;
use pointgate_core::Reason;
use pointgate_core::typed::{BaseTable, Bls12_381, Domain, G1, Options, Point, Values, Verification, sha256_each};
use sha2::{Digest, Sha256};

static DOMAIN: Domain<Bls12_381> = Domain::new(512);

fn verifications() -> impl Iterator<Item = Verification> {
    backends().iter().map(|backend| Verification::new(Options::new().backend(*backend)).unwrap())
}

/// Values at the edges of words and limbs and of r, and then random ones.
fn edges(count: usize) -> Vec<Fr> {
    let powers = [0, 48, 52, 64, 96, 104, 128, 156, 192, 208, 240, 254].map(|bits| Fr::from(2).pow([bits]));
    let edges = powers.into_iter().flat_map(|power| [power - Fr::ONE, power, -power]);
    let mut random = ark_std::test_rng();
    edges
        .chain([Fr::from(2).inverse().unwrap()])
        .chain(std::iter::repeat_with(|| Fr::rand(&mut random)))
        .take(count)
        .collect()
}

fn bytes(values: &[Fr]) -> Vec<u8> {
    values.iter().flat_map(|value| value.into_bigint().to_bytes_be()).collect()
}

fn root(position: usize) -> Fr {
    Fr::get_root_of_unity(512).unwrap().pow([u64::from((position as u16).reverse_bits() >> 7)])
}

/// Lagrange's formula, on block `block`.
fn value_at(values: &[Fr], block: usize, z: Fr) -> Fr {
    let roots = Vec::from_iter((0..values.len()).map(|at| root(block * values.len() + at)));
    let basis = |x: &Fr| {
        let others = || roots.iter().filter(|other| *other != x);
        others().map(|other| z - other).product::<Fr>() / others().map(|other| *x - other).product::<Fr>()
    };
    values.iter().zip(&roots).map(|(value, x)| basis(x) * value).sum()
}

#[test]
fn values_are_in_range_exactly_below_r() {
    let r = BigUint::from(Fr::MODULUS);
    for (step, position) in [0u32, 64, 128, 192].into_iter().flat_map(|bits| [(bits, 0), (bits, 15)]) {
        let (step, refused) = (BigUint::from(1u8) << step, Some(Reason::ScalarOutOfRange));
        for (value, expected) in [(&r - &step, None), (r.clone(), refused), (&r + &step, refused)] {
            let mut list = [0; 16 * 32];
            list[32 * position..][..32].copy_from_slice(&value.to_bytes_be());
            assert_eq!(Values::<Bls12_381, 16>::new(&list).err(), expected, "{value:x}");
        }
    }
}

#[test]
fn a_polynomial_evaluates_inside_and_outside_its_domain() {
    for values in [edges(64), vec![-Fr::ONE; 64]] {
        let bytes = bytes(&values);
        let list = Values::<_, 64>::new(&bytes).unwrap();
        for z in [Fr::ZERO, Fr::ONE, root(37), root(63), root(64), edges(64)[63]] {
            let (whole, first) = (value_at(&values, 0, z), value_at(&values[..16], 0, z));
            for verification in verifications() {
                assert_eq!(DOMAIN.evaluate(&verification, list, z), whole);
                assert_eq!(DOMAIN.evaluate(&verification, list.blocks::<16>().next().unwrap(), z), first);
            }
        }
    }
}

#[test]
fn weighted_sums_and_interpolation_are_those_of_their_definitions() {
    let (values, weights) = (edges(5 * 16), edges(40));
    let bytes = bytes(&values);
    let list = |rank: usize| Values::<Bls12_381, 16>::new(&bytes[rank * 512..][..512]).unwrap();
    // Block j has j mod 6 lists, so some have none and the lanes differ.
    let blocks =
        Vec::from_iter((0..32).map(|j| Vec::from_iter((0..j % 6).map(|rank| (weights[j + rank], list(rank))))));
    let sum_at = |j: usize, at: usize| (0..j % 6).map(|rank| weights[j + rank] * values[16 * rank + at]).sum::<Fr>();
    let sums = Vec::from_iter((0..32).map(|j| Vec::from_iter((0..16).map(|at| sum_at(j, at)))));
    let z = weights[39];
    let expected: Fr = sums.iter().enumerate().map(|(j, sum)| value_at(sum, j, z)).sum();
    for verification in verifications() {
        for (lists, sum) in blocks.iter().zip(&sums) {
            assert_eq!(DOMAIN.weighted_sum(&verification, lists), sum.iter().copied().collect());
        }
        let coefficients = DOMAIN.interpolate(&verification, &blocks);
        assert_eq!(coefficients.iter().rfold(Fr::ZERO, |value, coefficient| value * z + coefficient), expected);
    }
}

#[test]
fn a_table_gives_the_sums_of_its_points() {
    type G = G1<Bls12_381>;
    // With the identity, repeats, opposites, and a point that is another's multiple in the table.
    let logs = Vec::from_iter([0, 1, 1, -1, 1 << 13].into_iter().chain(2..297).map(Fr::from));
    let terms = Vec::from_iter(logs.iter().map(|log| vec![(*log, G::generator())]));
    let table = BaseTable::new(&verifications().next().unwrap().msm_each(&terms));
    let lists =
        [edges(300), edges(301)[1..].into(), vec![Fr::ZERO; 300], vec![edges(40)[39]; 300], vec![Fr::from(4096); 300]];
    let expected =
        lists.each_ref().map(|list| G::generator() * list.iter().zip(&logs).map(|(a, b)| *a * b).sum::<Fr>());
    let lists = lists.map(|list| list.into_iter().collect());
    let three_threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for verification in verifications() {
        assert_eq!(verification.table_sums(&table, &lists), expected);
        assert_eq!(three_threads.install(|| verification.table_sums(&table, &lists[..1])), expected[..1]);
    }
}

#[test]
fn digests_in_pairs_are_those_of_each_message_alone() {
    let data = bytes(&edges(64));
    for (head, body, tail) in
        [0, 32, 64].into_iter().flat_map(|head| (0..200).map(move |body| (head, body, body % 3 * 24)))
    {
        let message =
            |start: usize, body| [&data[start..][..head], &data[start + 1200..][..body], &data[start + 1500..][..tail]];
        let messages = [message(0, body), message(7, body), message(9, body), message(11, body + 1), message(13, body)];
        assert_eq!(sha256_each(&messages), messages.map(|parts| <[u8; 32]>::from(Sha256::digest(parts.concat()))));
    }
}

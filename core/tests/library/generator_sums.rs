//! aG + bP against plain big integers, with the exceptional additions in every lane.

use crate::plain::PlainGroup;
use crate::support::backends;
use ark_ff::{Field, PrimeField, UniformRand};
use num_bigint::BigUint;
use pointgate_core::typed::{Fr, G1, Options, P256, Point, PrimeOrderCurve, Secp256k1, Verification, inverses};
use pointgate_core::{Backend, Encoding, Group};

const MOST_LANES: usize = 8;

/// a, b and the logarithm of P.
fn cases<C: PrimeOrderCurve>() -> Vec<[Fr<C>; 3]> {
    let small: [[i64; 3]; 12] = [
        [0, 0, 1],
        [5, 0, 1],
        [0, 5, 3],
        [5, 7, 0],
        // The entries of one window are equal, or opposite.
        [1, 1, 1],
        [1, 1, -1],
        [16, 16, 1],
        // The running sum meets its own value or its opposite, at the last window and before it.
        [32, 32, 1],
        [32, 32, -1],
        [(1 << 15) + 3, 1 << 15, 1],
        [(1 << 15) + 3, 1 << 15, -1],
        [512, -512, 1],
    ];
    let mut cases = Vec::from_iter(small.map(|case| case.map(Fr::<C>::from)));
    let mut rng = ark_std::test_rng();
    let [a, b, log] = [(); 3].map(|()| Fr::<C>::rand(&mut rng));
    let one = Fr::<C>::ONE;
    let half = (one + one).inverse().unwrap();
    let order: BigUint = Fr::<C>::MODULUS.into();
    let cube_root = Fr::<C>::from(7).pow((order / 3u32).to_u64_digits());
    cases.extend([[a, b, log], [-b * log, b, log], [b * log, b, log], [-one, -one, log], [half, -half, log]]);
    cases.extend([
        [cube_root, one, cube_root],
        [cube_root, one, -cube_root],
        [half * cube_root, half + cube_root, log],
    ]);
    cases
}

fn agree_with_plain_integers<C: PrimeOrderCurve>() {
    let plain = PlainGroup::new(C::CURVE, Group::G1);
    let multiple = |log: Fr<C>| G1::<C>::decode(Encoding::Raw, &plain.times(&plain.generator, &log.into())).unwrap();
    let cases =
        Vec::from_iter(cases::<C>().into_iter().map(|[a, b, log]| ((a, b, multiple(log)), multiple(a + b * log))));
    let scalars = Vec::from_iter(cases.iter().map(|((a, ..), _)| *a));
    assert_eq!(inverses::<C>(&scalars), None);
    assert_eq!(inverses::<C>(&scalars[3..]), Some(scalars[3..].iter().map(|it| it.inverse().unwrap()).collect()));
    for &backend in backends().iter().chain(&[Backend::Auto]) {
        let verification = Verification::new(Options::new().backend(backend)).unwrap();
        let assert_sums = |cases: &[_]| {
            let (sums, expected): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
            assert_eq!(verification.generator_sums(&sums), expected, "{backend}");
        };
        cases.chunks(1).for_each(assert_sums);
        for shift in 0..MOST_LANES {
            assert_sums(&[&cases[cases.len() - shift..], &cases].concat());
        }
        assert_sums(&cases.repeat(8));
        assert_sums(&[]);
        for ((a, b, point), expected) in &cases {
            assert_eq!(verification.msm([(*a, G1::generator()), (*b, *point)]), *expected, "{backend}");
        }
    }
}

#[test]
fn on_secp256k1() {
    agree_with_plain_integers::<Secp256k1>();
}

#[test]
fn on_p256() {
    agree_with_plain_integers::<P256>();
}

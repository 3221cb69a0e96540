//! EigenLayer's certificates as one batch. It leaves out the order of the non-signers, which pointgate checks.

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::pairing::Pairing;
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup, VariableBaseMSM};
use ark_ff::{BigInt, Field, PrimeField, Zero};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

fn take<'a>(input: &mut &'a [u8], length: usize) -> &'a [u8] {
    input.split_off(..length).expect("a whole certificate")
}

fn coordinate(input: &mut &[u8]) -> Fq {
    let mut words = [(); 4].map(|()| u64::from_be_bytes(take(input, 8).try_into().expect("8 bytes")));
    words.reverse();
    Fq::from_bigint(BigInt(words)).expect("it is below p")
}

/// `new` checks the curve and the subgroup.
fn g1(input: &mut &[u8]) -> G1Affine {
    G1Affine::new(coordinate(input), coordinate(input))
}

fn g2(input: &mut &[u8]) -> G2Affine {
    let [x1, x0, y1, y0] = [(); 4].map(|()| coordinate(input));
    G2Affine::new(Fq2::new(x0, x1), Fq2::new(y0, y1))
}

/// arkworks takes the root as the power (p + 1)/4.
fn point_of(message: &[u8]) -> G1Affine {
    let mut x = Fq::from_be_bytes_mod_order(message);
    loop {
        match (x.square() * x + Fq::from(3)).sqrt() {
            Some(y) => return G1Affine::new_unchecked(x, y),
            None => x += Fq::ONE,
        }
    }
}

/// Each certificate is its message, its signature, apk₂, a count of quorums and their keys, then a count of
/// non-signers, each with its key and its count.
fn verify(mut input: &[u8], generator: &<Bn254 as Pairing>::G2Prepared) {
    let input = &mut input;
    let random = RandomState::new();
    let mut draws =
        (0u64..).map(|draw| u128::from(random.hash_one((draw, 0))) << 64 | u128::from(random.hash_one((draw, 1))));
    let (mut left, mut right, mut bases, mut weights) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    while !input.is_empty() {
        let hash = point_of(take(input, 32));
        let signature = g1(input);
        right.push(g2(input).into());
        let mut apk: G1Projective = (0..take(input, 1)[0]).map(|_| g1(input)).sum();
        for _ in 0..take(input, 1)[0] {
            let key = g1(input);
            (0..take(input, 1)[0]).for_each(|_| apk -= key);
        }
        let [first, second] = [(); 2].map(|()| Fr::from(draws.next().expect("they never end")));
        left.push(hash.into_group() * first + G1Projective::generator() * second);
        bases.extend([signature.into_group(), apk]);
        weights.extend([first, second]);
    }
    left.push(-G1Projective::msm_unchecked(&G1Projective::normalize_batch(&bases), &weights));
    right.push(generator.clone());
    assert!(Bn254::multi_pairing(G1Projective::normalize_batch(&left), right).is_zero());
}

/// The better of two runs, so that it is measured warm.
pub fn time(input: &[u8]) -> Duration {
    let generator = G2Affine::generator().into();
    let run = || {
        let start = Instant::now();
        verify(input, &generator);
        start.elapsed()
    };
    run().min(run())
}

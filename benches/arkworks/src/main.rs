//! `arkworks-peer TASK`: validates the items on standard input with arkworks, and prints the seconds that it took.

mod eigenlayer;

use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::Zero;
use ark_groth16::{Groth16, Proof, VerifyingKey, prepare_verifying_key};
use ark_serialize::{CanonicalDeserialize, Compress, Validate};
use std::time::{Duration, Instant};
use std::{env, io::Read};

/// BLS12-381's reader leaves out the curve equation.
fn point<C: SWCurveConfig>(input: &mut &[u8], form: Compress) -> Affine<C> {
    let point = Affine::<C>::deserialize_with_mode(input, form, Validate::Yes).expect("a valid point");
    assert!(point.is_on_curve());
    point
}

fn points<C: SWCurveConfig>(mut input: &[u8], form: Compress) {
    while !input.is_empty() {
        let _ = point::<C>(&mut input, form);
    }
}

fn edwards_points<P: CanonicalDeserialize>(mut input: &[u8], form: Compress) {
    while !input.is_empty() {
        P::deserialize_with_mode(&mut input, form, Validate::Yes).expect("a valid point");
    }
}

/// Equations of `pairs` uncompressed pairs, each checked alone.
fn equations<E, C1, C2>(mut input: &[u8], pairs: usize)
where
    E: Pairing<G1Affine = Affine<C1>, G2Affine = Affine<C2>>,
    C1: SWCurveConfig,
    C2: SWCurveConfig,
{
    while !input.is_empty() {
        let pair = |_| (point::<C1>(&mut input, Compress::No), point::<C2>(&mut input, Compress::No));
        let (left, right): (Vec<_>, Vec<_>) = (0..pairs).map(pair).unzip();
        assert!(E::multi_pairing(left, right).is_zero());
    }
}

/// A key, then proofs that are each followed by their inputs, all uncompressed. Preparing the key is not timed, and a
/// short list is repeated, so that it is measured warm.
fn groth16_time<E: Pairing>(mut input: &[u8]) -> Duration {
    const TURN: Duration = Duration::from_millis(30);
    let key = prepare_verifying_key(&VerifyingKey::<E>::deserialize_uncompressed(&mut input).expect("a key"));
    let turn = Instant::now();
    let mut best = Duration::MAX;
    while turn.elapsed() < TURN {
        let start = Instant::now();
        let mut rest = input;
        while !rest.is_empty() {
            let proof = Proof::deserialize_uncompressed(&mut rest).expect("a proof");
            let inputs = Vec::deserialize_uncompressed(&mut rest).expect("its inputs");
            assert!(Groth16::<E>::verify_proof(&key, &proof, &inputs).expect("as many inputs as the key takes"));
        }
        best = best.min(start.elapsed());
    }
    best
}

fn main() {
    let task = env::args().nth(1).expect("a task");
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).expect("items on standard input");
    if task == "bn254 groth16" {
        return println!("{}", groth16_time::<ark_bn254::Bn254>(&input).as_secs_f64());
    }
    if task == "bn254 eigenlayer" {
        return println!("{}", eigenlayer::time(&input).as_secs_f64());
    }
    let (task, form) =
        task.strip_suffix(" arkworks").map_or((task.as_str(), Compress::No), |task| (task, Compress::Yes));
    let start = Instant::now();
    match task.trim_end_matches(" arkworks-uncompressed") {
        "bls12-381 g1" => points::<ark_bls12_381::g1::Config>(&input, form),
        "bls12-381 g2" => points::<ark_bls12_381::g2::Config>(&input, form),
        "bls12-377 g1" => points::<ark_bls12_377::g1::Config>(&input, form),
        "bn254 g2" => points::<ark_bn254::g2::Config>(&input, form),
        "jubjub g1" => edwards_points::<ark_ed_on_bls12_381::EdwardsAffine>(&input, form),
        "bandersnatch g1" => edwards_points::<ark_ed_on_bls12_381_bandersnatch::EdwardsAffine>(&input, form),
        "baby-jubjub g1" => edwards_points::<ark_ed_on_bn254::EdwardsAffine>(&input, form),
        "bls12-381 2 pairs" => equations::<ark_bls12_381::Bls12_381, _, _>(&input, 2),
        "bn254 4 pairs" => equations::<ark_bn254::Bn254, _, _>(&input, 4),
        other => panic!("no task {other}"),
    }
    println!("{}", start.elapsed().as_secs_f64());
}

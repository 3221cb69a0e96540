//! Real proofs from ark-groth16, damaged at random, get that library's verdicts.

use crate::support::{reasons, seeded};
use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{PrimeField, UniformRand};
use ark_groth16::{Groth16, PreparedVerifyingKey, prepare_verifying_key};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_relations::lc;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Compress, Validate};
use ark_std::rand::{SeedableRng, rngs::StdRng};
use pointgate_proofs::snark::{Inputs, Key, Proof, ProofEncoding};
use pointgate_proofs::{Reason, Verifier};
use rand::RngExt;

/// Knowledge of a secret whose product with the first input is the second.
struct Quotient<F>([F; 2]);

impl<F: PrimeField> ConstraintSynthesizer<F> for Quotient<F> {
    fn generate_constraints(self, system: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let [divisor, dividend] = self.0;
        let factor = system.new_input_variable(|| Ok(divisor))?;
        let product = system.new_input_variable(|| Ok(dividend))?;
        let secret = system.new_witness_variable(|| Ok(dividend / divisor))?;
        system.enforce_r1cs_constraint(|| lc!() + factor, || lc!() + secret, || lc!() + product)
    }
}

fn written(value: &impl CanonicalSerialize, form: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, form).unwrap();
    bytes
}

/// arkworks' verdict, or `None` for malformed. Its readers take more than one spelling and skip BLS12-381's curve
/// equation, and its verifier takes the identity; those are refused here.
fn expected<E, C1, C2>(key: &PreparedVerifyingKey<E>, proof: &[u8], inputs: &[u8], form: Compress) -> Option<bool>
where
    E: Pairing<G1Affine = Affine<C1>, G2Affine = Affine<C2>>,
    C1: SWCurveConfig,
    C2: SWCurveConfig,
{
    let read = ark_groth16::Proof::<E>::deserialize_with_mode(proof, form, Validate::Yes).ok()?;
    let on_curve = read.a.is_on_curve() && read.b.is_on_curve() && read.c.is_on_curve();
    let has_identity = read.a.is_zero() || read.b.is_zero() || read.c.is_zero();
    if written(&read, form) != proof || !on_curve || has_identity {
        return None;
    }
    let inputs = Vec::<E::ScalarField>::deserialize_compressed(inputs).ok()?;
    Some(Groth16::<E>::verify_proof(key, &read, &inputs).unwrap())
}

fn agrees<E, C1, C2>(seed: u64)
where
    E: Pairing<G1Affine = Affine<C1>, G2Affine = Affine<C2>>,
    C1: SWCurveConfig,
    C2: SWCurveConfig,
{
    let mut secrets = StdRng::seed_from_u64(seed);
    let mut random = seeded(seed);
    let true_inputs = [(); 2].map(|()| E::ScalarField::rand(&mut secrets));
    let proving_key =
        Groth16::<E>::generate_random_parameters_with_reduction(Quotient(true_inputs), &mut secrets).unwrap();
    let their_key = prepare_verifying_key(&proving_key.vk);

    for form in [Compress::Yes, Compress::No] {
        let honest =
            Groth16::<E>::create_random_proof_with_reduction(Quotient(true_inputs), &proving_key, &mut secrets)
                .unwrap();
        let damaged = |turn: usize| {
            let mut proof = honest.clone();
            let mut inputs = true_inputs.to_vec();
            match turn % 12 {
                // Malleability: this is another valid proof.
                0 => proof = ark_groth16::Proof { a: -honest.a, b: -honest.b, c: honest.c },
                1 => proof.c = (proof.c + Affine::<C1>::generator()).into_affine(),
                2 => proof.b = -proof.b,
                3 => inputs.reverse(),
                4 => proof.a = Affine::identity(),
                _ => {}
            }
            let mut proof = written(&proof, form);
            let mut inputs = written(&inputs, form);
            let bytes = match turn % 12 {
                5..=8 => &mut proof[..],
                9 => &mut inputs[size_of::<u64>()..],
                // The top byte of an input, where a change may pass r.
                10 => inputs.last_chunk_mut::<1>().unwrap(),
                _ => return (proof, inputs),
            };
            bytes[random.random_range(0..bytes.len())] ^= 1 << random.random_range(0..8);
            (proof, inputs)
        };
        let cases: Vec<_> = (0..48).map(damaged).collect();
        let theirs: Vec<_> = cases.iter().map(|(proof, inputs)| expected(&their_key, proof, inputs, form)).collect();
        assert!([Some(true), Some(false), None].iter().all(|kind| theirs.contains(kind)));

        let key = Key::read(&written(&proving_key.vk, form), None, None).unwrap();
        let items: Vec<_> = cases
            .iter()
            .map(|(proof, inputs)| Proof::new(ProofEncoding::Arkworks, proof, Inputs::Arkworks(inputs)))
            .collect();
        let mut ours = vec![Some(true); items.len()];
        for (index, reason) in reasons(&Verifier::new().groth16(&key, &items).unwrap()) {
            ours[index] = (reason == Reason::EquationFalse).then_some(false);
        }
        assert_eq!(ours, theirs);
    }
}

#[test]
fn verdicts_are_those_of_ark_groth16_on_bn254() {
    agrees::<ark_bn254::Bn254, _, _>(1);
}

#[test]
fn verdicts_are_those_of_ark_groth16_on_bls12_381() {
    agrees::<ark_bls12_381::Bls12_381, _, _>(2);
}

//! Pairing equations, made from known discrete logarithms: Π e(aᵢG, bᵢH) = 1 exactly when Σ aᵢbᵢ = 0.

use super::{
    Case, Forgeries, Input,
    groups::{BlsG1, BlsG2, BnG1, BnG2, Group, encoded, multiples},
};
use crate::verdict::Verdict;
use ark_ec::{CurveGroup, short_weierstrass::Affine};
use ark_ff::Field;
use ark_std::rand::{Rng, SeedableRng, rngs::StdRng};
use bytes::Bytes;
use std::iter;

type Equation<G1, G2> = Vec<(Affine<G1>, Affine<G2>)>;

/// The logarithms of a setup or a verifying key: the same in every request, as they are for a real sequencer.
fn key<F: Field, const N: usize>() -> [F; N] {
    let mut rng = StdRng::seed_from_u64(N as u64);
    std::array::from_fn(|_| F::rand(&mut rng))
}

fn scalars<F: Field>(count: usize, rng: &mut StdRng) -> Vec<F> {
    iter::repeat_with(|| F::rand(rng)).take(count).collect()
}

/// e(C − yG + zπ, −H) · e(π, τH) = 1, where the first argument is τπ for an honest opening.
fn kzg_openings(count: usize, rng: &mut StdRng) -> Vec<Equation<BlsG1, BlsG2>> {
    let [tau] = key();
    let setup = multiples::<BlsG2>(&[-ark_bls12_381::Fr::ONE, tau]);
    let logs: Vec<_> = scalars(count, rng).into_iter().flat_map(|proof| [tau * proof, proof]).collect();
    multiples::<BlsG1>(&logs).chunks(2).map(|g1| vec![(g1[0], setup[0]), (g1[1], setup[1])]).collect()
}

/// e(−A, B) · e(α, β) · e(L, γ) · e(C, δ) = 1.
fn groth16_proofs(count: usize, rng: &mut StdRng) -> Vec<Equation<BnG1, BnG2>> {
    let [alpha, beta, gamma, delta] = key::<ark_bn254::Fr, 4>();
    let mut g1_logs = vec![alpha];
    let mut g2_logs = vec![beta, gamma, delta];
    for _ in 0..count {
        let [a, b, inputs] = [(); 3].map(|()| rng.r#gen::<ark_bn254::Fr>());
        g1_logs.extend([-a, inputs, (a * b - alpha * beta - inputs * gamma) / delta]);
        g2_logs.push(b);
    }
    let g1 = multiples::<BnG1>(&g1_logs);
    let g2 = multiples::<BnG2>(&g2_logs);
    iter::zip(g1[1..].chunks(3), &g2[3..])
        .map(|(proof, &b)| vec![(proof[0], b), (g1[0], g2[0]), (proof[1], g2[1]), (proof[2], g2[2])])
        .collect()
}

/// A true equation of `pairs` ≥ 2 pairs that share no point.
fn unrelated_pairs(pairs: usize, rng: &mut StdRng) -> Equation<BnG1, BnG2> {
    let mut g1_logs = scalars::<ark_bn254::Fr>(pairs - 1, rng);
    let g2_logs = scalars::<ark_bn254::Fr>(pairs, rng);
    let sum: ark_bn254::Fr = iter::zip(&g1_logs, &g2_logs).map(|(a, b)| a * b).sum();
    g1_logs.push(-sum / g2_logs[pairs - 1]);
    iter::zip(multiples(&g1_logs), multiples(&g2_logs)).collect()
}

pub fn kzg(count: usize, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    batch(kzg_openings(count, rng), forgeries, rng)
}

pub fn groth16(count: usize, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    batch(groth16_proofs(count, rng), forgeries, rng)
}

pub fn precompile_call(pairs: usize, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    let mut equations = [unrelated_pairs(pairs.max(2), rng)];
    let expected = plant(&mut equations, forgeries, rng);
    let call_data = equations[0].iter().flat_map(|(g1, g2)| [encoded(g1), encoded(g2)].concat()).collect();
    Case { curve: BnG1::CURVE, input: Input::CallData(call_data), expected }
}

fn batch<G1: Group, G2: Group>(mut equations: Vec<Equation<G1, G2>>, forgeries: Forgeries, rng: &mut StdRng) -> Case {
    let expected = plant(&mut equations, forgeries, rng);
    let encode = |(g1, g2): &(Affine<G1>, Affine<G2>)| (Bytes::from(encoded(g1)), Bytes::from(encoded(g2)));
    let input = Input::Equations(equations.iter().map(|pairs| pairs.iter().map(encode).collect()).collect());
    Case { curve: G1::CURVE, input, expected }
}

fn plant<G1: Group, G2: Group>(equations: &mut [Equation<G1, G2>], forgeries: Forgeries, rng: &mut StdRng) -> Verdict {
    let mut reasons = vec![None; equations.len()];
    // A batch's last pairs share their G2 point, so alternating offsets make false equations whose product is 1.
    let mut offset = G1::GENERATOR;
    for place in forgeries.places(equations.len(), rng) {
        let (g1, g2) = equations[place].last_mut().expect("every equation has pairs");
        reasons[place] = Some(if rng.gen_bool(0.25) {
            *g2 = (*g2 + G2::torsion()[0]).into_affine();
            "not_in_subgroup"
        } else {
            *g1 = (*g1 + offset).into_affine();
            offset = -offset;
            "equation_false"
        });
    }
    Verdict::expected(&reasons, 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_ec::pairing::Pairing;
    use ark_ff::Zero;
    use std::collections::HashSet;

    fn assert_arkworks_agrees<P, G1: Group, G2: Group>(mut equations: Vec<Equation<G1, G2>>, rng: &mut StdRng)
    where
        P: Pairing<G1Affine = Affine<G1>, G2Affine = Affine<G2>>,
    {
        let expected = plant(&mut equations, Forgeries::Dense, rng);
        let reasons: Vec<_> = equations
            .into_iter()
            .map(|pairs| {
                let (g1, g2): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
                if !g2.iter().all(Affine::is_in_correct_subgroup_assuming_on_curve) {
                    return Some("not_in_subgroup");
                }
                (!P::multi_pairing(g1, g2).is_zero()).then_some("equation_false")
            })
            .collect();
        assert_eq!(reasons.iter().collect::<HashSet<_>>().len(), 3, "true equations and both kinds of forgery");
        assert_eq!(expected, Verdict::expected(&reasons, 0));
    }

    #[test]
    fn arkworks_pairings_give_the_expected_verdicts() {
        let rng = &mut StdRng::seed_from_u64(1);
        assert_arkworks_agrees::<ark_bls12_381::Bls12_381, _, _>(kzg_openings(12, rng), rng);
        let mut equations = groth16_proofs(8, rng);
        equations.extend((2..6).map(|pairs| unrelated_pairs(pairs, rng)));
        assert_arkworks_agrees::<ark_bn254::Bn254, _, _>(equations, rng);
    }
}

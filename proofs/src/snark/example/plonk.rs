//! PLONK and fflonk proofs from the setup's τ. All but the last openings are free, and those are solved for.

use super::{Setup, decimal, digits, encoded, g1, g2, scalars};
use crate::snark::Protocol;
use ark_ff::{Field, PrimeField};
use num_bigint::BigUint;
use pointgate_core::Encoding;
use pointgate_core::typed::{Fr, PairingCurve};
use serde_json::{Value, json};
use sha3::{Digest, Keccak256};

const POWER: u32 = 8;
const GATES: u64 = 1 << POWER;
const COMMITMENTS: [&str; 8] = ["Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3"];

impl<C: PairingCurve> Setup<C> {
    pub(super) fn plonk_key(&self) -> Value {
        let mut key = json!({"power": POWER, "k1": "2", "k2": "3", "X_2": decimal(g2::<C>(self.secret("tau")))});
        let mut commitments = &COMMITMENTS[..];
        key["w"] = digits(&root::<Fr<C>>(GATES)).into();
        if self.protocol == Protocol::Fflonk {
            commitments = &["C0"];
            for (name, order) in [("w3", 3), ("w4", 4), ("w8", 8), ("wr", 3 * GATES)] {
                key[name] = digits(&root::<Fr<C>>(order)).into();
            }
        }
        for name in commitments {
            key[name] = decimal(g1::<C>(self.secret(name)));
        }
        key
    }

    /// A name in capitals is the logarithm of a commitment, which is its polynomial's value at τ.
    #[expect(non_snake_case)]
    pub(super) fn plonk_proof(&self, free: impl Fn(&str) -> Fr<C>, inputs: &[Fr<C>], error: Fr<C>) -> Value {
        const POINTS: [&str; 7] = ["A", "B", "C", "Z", "T1", "T2", "T3"];
        const VALUES: [&str; 6] = ["eval_a", "eval_b", "eval_c", "eval_s1", "eval_s2", "eval_zw"];
        let key @ [Qm, Ql, Qr, Qo, Qc, S1, S2, S3] = COMMITMENTS.map(|name| self.secret(name));
        let logs @ [A, B, C, Z, T1, T2, T3] = POINTS.map(&free);
        let values @ [a, b, c, s1, s2, zw] = VALUES.map(&free);

        let beta: Fr<C> = hash([points::<C>(&key), scalars(inputs), points::<C>(&[A, B, C])]);
        let gamma: Fr<C> = hash([scalars(&[beta])]);
        let alpha: Fr<C> = hash([scalars(&[beta, gamma]), points::<C>(&[Z])]);
        let xi: Fr<C> = hash([scalars(&[alpha]), points::<C>(&[T1, T2, T3])]);
        let v: Fr<C> = hash([scalars(&[xi]), scalars(&values)]);

        let one = Fr::<C>::ONE;
        let gate = a * b * Qm + a * Ql + b * Qr + c * Qo + Qc + public_inputs(inputs, xi);
        let copies = labelled([a, b, c], beta, gamma, xi) * Z
            - (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * (c + beta * S3 + gamma) * zw;
        let quotient = polynomial(&[T1, T2, T3], xi.pow([GATES])) * (xi.pow([GATES]) - one);
        let constraint = polynomial(&[gate, copies, (Z - one) * lagrange(0, xi)], alpha) - quotient;
        let opened = polynomial(&[constraint, A - a, B - b, C - c, S1 - s1, S2 - s2], v);

        let tau = self.secret("tau");
        let mut proof = json!({
            "Wxi": decimal(g1::<C>((opened - error) / (tau - xi))),
            "Wxiw": decimal(g1::<C>((Z - zw) / (tau - xi * root::<Fr<C>>(GATES)))),
        });
        POINTS.iter().zip(logs).for_each(|(name, log)| proof[name] = decimal(g1::<C>(log)));
        VALUES.iter().zip(&values).for_each(|(name, value)| proof[name] = digits(value).into());
        proof
    }

    /// Interpolates over the opening sets, as the paper does.
    #[expect(non_snake_case)]
    pub(super) fn fflonk_proof(&self, free: impl Fn(&str) -> Fr<C>, inputs: &[Fr<C>], error: Fr<C>) -> Value {
        const VALUES: [&str; 15] =
            ["ql", "qr", "qm", "qo", "qc", "s1", "s2", "s3", "a", "b", "c", "z", "zw", "t1w", "t2w"];
        let C0 = self.secret("C0");
        let [C1, C2, W1] = ["C1", "C2", "W1"].map(&free);
        let values @ [ql, qr, qm, qo, qc, s1, s2, s3, a, b, c, z, zw, t1w, t2w] = VALUES.map(&free);

        let beta: Fr<C> = hash([points::<C>(&[C0]), scalars(inputs), points::<C>(&[C1])]);
        let gamma: Fr<C> = hash([scalars(&[beta])]);
        let seed: Fr<C> = hash([scalars(&[gamma]), points::<C>(&[C2])]);
        let alpha: Fr<C> = hash([scalars(&[seed]), scalars(&values)]);
        let y: Fr<C> = hash([scalars(&[alpha]), points::<C>(&[W1])]);

        let one = Fr::<C>::ONE;
        let xi = seed.pow([24]);
        let gate = ql * a + qr * b + qm * a * b + qo * c + qc + public_inputs(inputs, xi);
        let copies = labelled([a, b, c], beta, gamma, xi) * z
            - (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * (c + beta * s3 + gamma) * zw;
        let [t0, t1, t2] = [gate, (z - one) * lagrange(0, xi), copies].map(|value| value / (xi.pow([GATES]) - one));

        let coset = |first: Fr<C>, interleaved: &[Fr<C>]| -> Vec<(Fr<C>, Fr<C>)> {
            let count = interleaved.len() as u64;
            let places = (0..count).map(|index| first * root::<Fr<C>>(count).pow([index]));
            places.map(|place| (place, polynomial(interleaved, place))).collect()
        };
        let shifted = coset(seed.pow([8]) * root::<Fr<C>>(3 * GATES), &[zw, t1w, t2w]);
        let sets = [
            (C0, coset(seed.pow([3]), &[ql, qr, qo, qm, qc, s1, s2, s3])),
            (C1, coset(seed.pow([6]), &[a, b, c, t0])),
            (C2, [coset(seed.pow([8]), &[z, t1, t2]), shifted].concat()),
        ];
        let vanishing = |set: &[(Fr<C>, Fr<C>)]| set.iter().map(|(place, _)| y - place).product::<Fr<C>>();
        let quotients = sets.each_ref().map(|(log, set)| (*log - interpolate(set, y)) / vanishing(set));
        let W2 = ((polynomial(&quotients, alpha) - W1) * vanishing(&sets[0].1) - error) / (self.secret("tau") - y);

        // The contract's denominators, one by one. A run is a coset, with what the other coset of its set adds.
        let [(_, set0), (_, set1), (_, set2)] = &sets;
        let gap = xi - xi * root::<Fr<C>>(GATES);
        let mut product = (xi.pow([GATES]) - one) * vanishing(set1) * vanishing(set2);
        for (run, factor) in [(&set0[..], one), (set1, one), (&set2[..3], gap), (&set2[3..], -gap)] {
            let count = run.len();
            let shared = Fr::<C>::from(count as u64) * run[0].0.pow([count as u64 - 2]) * factor;
            product *= (0..count).map(|i| shared * run[(count - 1) * i % count].0 * (y - run[i].0)).product::<Fr<C>>();
        }
        for index in 0..inputs.len().max(1) as u64 {
            product *= Fr::<C>::from(GATES) * (xi - root::<Fr<C>>(GATES).pow([index]));
        }

        let [C1, C2, W1, W2] = [C1, C2, W1, W2].map(|log| decimal(g1::<C>(log)));
        let mut evaluations = Value::from_iter(VALUES.into_iter().zip(values.iter().map(digits)));
        evaluations["inv"] = digits(&(one / product)).into();
        json!({"polynomials": {"C1": C1, "C2": C2, "W1": W1, "W2": W2}, "evaluations": evaluations})
    }
}

fn points<C: PairingCurve>(logs: &[Fr<C>]) -> Vec<u8> {
    logs.iter().flat_map(|&log| encoded(g1::<C>(log), Encoding::Raw)).collect()
}

fn hash<F: PrimeField, const N: usize>(parts: [Vec<u8>; N]) -> F {
    F::from_be_bytes_mod_order(&Keccak256::digest(parts.concat()))
}

pub(super) fn root<F: PrimeField>(order: u64) -> F {
    let modulus: BigUint = F::MODULUS.into();
    F::from(5u8).pow((modulus / order).to_u64_digits())
}

fn lagrange<F: PrimeField>(index: usize, at: F) -> F {
    let place = root::<F>(GATES).pow([index as u64]);
    place * (at.pow([GATES]) - F::ONE) / (F::from(GATES) * (at - place))
}

fn public_inputs<F: PrimeField>(inputs: &[F], at: F) -> F {
    inputs.iter().enumerate().map(|(index, &input)| -input * lagrange(index, at)).sum()
}

fn labelled<F: PrimeField>(wires: [F; 3], beta: F, gamma: F, xi: F) -> F {
    wires.into_iter().zip(1u8..).map(|(wire, shift)| wire + beta * F::from(shift) * xi + gamma).product()
}

pub(super) fn polynomial<F: PrimeField>(coefficients: &[F], at: F) -> F {
    coefficients.iter().zip(0..).map(|(&coefficient, power)| coefficient * at.pow([power])).sum()
}

fn interpolate<F: PrimeField>(set: &[(F, F)], at: F) -> F {
    let basis = |own: F| -> F {
        set.iter().filter(|(place, _)| *place != own).map(|(place, _)| (at - place) / (own - place)).product()
    };
    set.iter().map(|&(place, value)| value * basis(place)).sum()
}

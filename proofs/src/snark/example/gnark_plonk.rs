//! gnark's PLONK proofs from the setup's τ. All but the two openings are free, and those are solved for.

use super::plonk::{polynomial, root};
use super::{Example, Setup, count, digits, encoded, g1, g2, scalars};
use crate::snark::Protocol;
use ark_ff::{Field, PrimeField};
use pointgate_core::typed::{Fr, PairingCurve};
use pointgate_core::{Encoding, expand_message_xmd};
use sha2::{Digest, Sha256};

/// As many as SP1's circuit has.
const GATES: u64 = 1 << 25;
const COSET_SHIFT: u8 = 7;
const KEY_POINTS: [&str; 8] = ["S1", "S2", "S3", "Ql", "Qr", "Qm", "Qo", "Qk"];

/// A polynomial that should vanish at a place: its value at τ, and that place.
type Vanishing<F> = (F, F);

impl<C: PairingCurve> Setup<C> {
    /// A setup of gnark's PLONK. Its G and H are not the curve's usual generators.
    pub fn gnark_plonk(input_count: usize, commitment_count: usize, seed: u64) -> Self {
        Self { gnark_plonk_commitments: Some(commitment_count), ..Self::new(Protocol::Plonk, input_count, seed) }
    }

    /// A false proof of gnark's PLONK that takes no knowledge of τ. Its openings are opposite points, and their two
    /// equations cancel if they get the same weight.
    pub fn forgery_with_opposite_openings(&self, number: usize) -> Example {
        self.gnark_plonk_example(number, &self.inputs(number), |[(first, zeta), (second, zeta_omega)]| {
            let opening = (first + second) / (zeta_omega - zeta);
            [opening, -opening]
        })
    }

    /// Compressed, with no header and no lines.
    pub(super) fn gnark_plonk_key(&self) -> Vec<u8> {
        let in_g1 = |log| encoded(g1::<C>(log), Encoding::Gnark);
        let in_g2 = |log| encoded(g2::<C>(log), Encoding::Gnark);
        let selectors = self.commitment_selectors();
        let indices = (0..selectors.len()).flat_map(|j| constraint_index(j).to_be_bytes());
        [
            GATES.to_be_bytes().into(),
            scalars(&[Fr::<C>::ONE / Fr::<C>::from(GATES), root(GATES)]),
            (self.input_count as u64).to_be_bytes().into(),
            scalars(&[Fr::<C>::from(COSET_SHIFT)]),
            KEY_POINTS.iter().flat_map(|name| in_g1(self.secret(name))).collect(),
            count(selectors.len()).into(),
            selectors.iter().copied().flat_map(in_g1).collect(),
            in_g1(self.secret("G")),
            in_g2(self.secret("H")),
            in_g2(self.secret("H") * self.secret("tau")),
            count(selectors.len()).into(),
            indices.collect(),
        ]
        .concat()
    }

    pub(super) fn gnark_plonk_proof(&self, number: usize, inputs: &[Fr<C>], errors: [Fr<C>; 2]) -> Example {
        self.gnark_plonk_example(number, inputs, |claims| {
            [0, 1].map(|i| (claims[i].0 - errors[i] / self.secret("H")) / (self.secret("tau") - claims[i].1))
        })
    }

    /// A name in capitals is the logarithm of a commitment.
    #[expect(non_snake_case)]
    fn gnark_plonk_example(
        &self,
        number: usize,
        inputs: &[Fr<C>],
        open: impl FnOnce([Vanishing<Fr<C>>; 2]) -> [Fr<C>; 2],
    ) -> Example {
        let free = |name: &str| self.secret(&format!("{name} of {number}"));
        let points = |logs: &[Fr<C>], encoding| -> Vec<u8> {
            logs.iter().flat_map(|&log| encoded(g1::<C>(log), encoding)).collect()
        };
        let raw = |logs: &[Fr<C>]| points(logs, Encoding::GnarkUncompressed);
        let reduced = |digest: &[u8]| Fr::<C>::from_be_bytes_mod_order(digest);
        let hash = |label: &str, parts: &[&[u8]]| Sha256::digest([label.as_bytes(), &parts.concat()].concat());

        let key @ [S1, S2, S3, Ql, Qr, Qm, Qo, Qk] = KEY_POINTS.map(|name| self.secret(name));
        let G = self.secret("G");
        let Qc = self.commitment_selectors();
        let [A, B, C, Z, T1, T2, T3] = ["A", "B", "C", "Z", "T1", "T2", "T3"].map(free);
        let [a, b, c, s1, s2, zw] = ["a", "b", "c", "s1", "s2", "zw"].map(free);
        let [D, q] = ["D", "q"].map(|name| Vec::from_iter((0..Qc.len()).map(|j| free(&format!("{name}{j}")))));

        let first = hash("gamma", &[&raw(&key), &raw(&Qc), &scalars(inputs), &raw(&[A, B, C])]);
        let second = hash("beta", &[&first]);
        let third = hash("alpha", &[&second, &raw(&D), &raw(&[Z])]);
        let fourth = hash("zeta", &[&third, &raw(&[T1, T2, T3])]);
        let [gamma, beta, alpha, zeta] = [first, second, third, fourth].map(|digest| reduced(&digest));

        let vanishing = zeta.pow([GATES]) - Fr::<C>::ONE;
        let lagrange = |row: u64| {
            let place = root::<Fr<C>>(GATES).pow([row]);
            place * vanishing / (Fr::<C>::from(GATES) * (zeta - place))
        };
        let mut public: Fr<C> = inputs.iter().zip(0..).map(|(&input, row)| input * lagrange(row)).sum();
        let mut gate = a * Ql + b * Qr + a * b * Qm + c * Qo + Qk;
        for j in 0..Qc.len() {
            let hidden = expand_message_xmd(&raw(&[D[j]]), b"BSB22-Plonk", 48).expect("a legal tag");
            public += reduced(&hidden) * lagrange(inputs.len() as u64 + constraint_index(j));
            gate += q[j] * D[j];
        }
        let label = |power| beta * zeta * Fr::<C>::from(COSET_SHIFT).pow([power]) + gamma;
        let copies = (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * ((c + gamma) * G + beta * S3) * zw
            - (a + label(0)) * (b + label(1)) * (c + label(2)) * Z;
        let quotient = polynomial(&[T1, T2, T3], zeta.pow([GATES + 2])) * vanishing;
        let constraint = polynomial(&[gate + public * G, copies, (Z - G) * lagrange(0)], alpha) - quotient;
        // gnark opens the constraint without its constant term, and states the opposite of that term as the value.
        let permuted = (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * (c + gamma) * zw;
        let u = -polynomial(&[public, permuted, -lagrange(0)], alpha);

        let opened = [&[constraint + u * G, A, B, C, S1, S2], &Qc[..]].concat();
        let values = [&[u, a, b, c, s1, s2], &q[..]].concat();
        let v = reduced(&hash("gamma", &[&scalars(&[zeta]), &raw(&opened), &scalars(&values), &scalars(&[zw])]));
        let [W, Ww] = open([
            (polynomial(&opened, v) - polynomial(&values, v) * G, zeta),
            (Z - zw * G, zeta * root::<Fr<C>>(GATES)),
        ]);

        let gnark = [
            points(&[A, B, C, Z, T1, T2, T3, W], Encoding::Gnark),
            count(values.len()).into(),
            scalars(&values),
            points(&[Ww], Encoding::Gnark),
            scalars(&[zw]),
            count(D.len()).into(),
            points(&D, Encoding::Gnark),
        ];
        let evm = [
            raw(&[A, B, C, T1, T2, T3]),
            scalars(&[a, b, c, s1, s2]),
            raw(&[Z]),
            scalars(&[zw]),
            raw(&[W, Ww]),
            scalars(&q),
            raw(&D),
        ];
        let inputs = inputs.iter().map(digits).collect();
        Example { gnark: gnark.concat(), evm: evm.concat(), inputs, ..Example::default() }
    }

    fn commitment_selectors(&self) -> Vec<Fr<C>> {
        let commitments = self.gnark_plonk_commitments.expect("a setup of gnark's PLONK");
        (0..commitments).map(|j| self.secret(&format!("Qc{j}"))).collect()
    }
}

/// Where commitment j's hash enters, counted from the row after the inputs.
fn constraint_index(j: usize) -> u64 {
    1000 * j as u64 + 5
}

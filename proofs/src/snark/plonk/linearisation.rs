//! PLONK, from Gabizon, Williamson and Ciobotaru, "PLONK: Permutations over Lagrange-bases for Oecumenical
//! Noninteractive arguments of Knowledge". The linearised constraint and five polynomials open at ξ, and Z at ξω.

use super::transcript::Transcript;
use super::{Key, Opening, Undivided, UndividedOpening};
use crate::report::Fault;
use crate::snark::{circuit::Call, points::ProofPoints, proof::Statement};
use ark_ff::Field;
use pointgate_core::typed::{Fr, G1, PairingCurve};
use pointgate_formats::snark::PlonkProof;

pub(super) fn opening<'k, C: PairingCurve>(
    key: &'k Key<C>,
    call: &Call<'_>,
    (statement, proof): &(&Statement<'_>, PlonkProof<'_>),
    g1: &ProofPoints<'_, G1<C>>,
) -> Result<UndividedOpening<'k, C>, Fault> {
    let [wire_a, wire_b, wire_c, z, t1, t2, t3, w_xi, w_xi_omega] = g1.each(&proof.points)?;
    let evaluations @ [a, b, c, s1, s2, zw] = call.scalars(&proof.evaluations)?;
    let inputs = statement.inputs(key.domain.input_count)?;

    let beta = key.transcript.clone().scalars(&inputs).points(&[wire_a, wire_b, wire_c]).challenge();
    let gamma = Transcript::<C>::new().scalars(&[beta]).challenge();
    let alpha = Transcript::new().scalars(&[beta, gamma]).points(&[z]).challenge();
    let xi = Transcript::new().scalars(&[alpha]).points(&[t1, t2, t3]).challenge();
    let v = Transcript::<C>::new().scalars(&[xi]).scalars(&evaluations).challenge();
    let u = Transcript::new().points(&[w_xi, w_xi_omega]).challenge();

    Undivided::new(key.domain.denominators(xi), move |inverses| {
        let at_xi = key.domain.at(xi, &inputs, inverses);
        let one = Fr::<C>::ONE;
        let xi_n = at_xi.vanishing + one;
        let v2 = v * v;
        let v3 = v2 * v;
        let v4 = v3 * v;
        let v5 = v4 * v;

        let boundary = alpha.square() * at_xi.first_lagrange;
        let labelled = alpha * key.domain.labelled_wires([a, b, c], beta, gamma, xi);
        // The wires under their permuted labels, less the third factor, which holds the polynomial S3.
        let permuted = alpha * zw * (a + beta * s1 + gamma) * (b + beta * s2 + gamma);
        let constant_term = at_xi.public_inputs - boundary - permuted * (c + gamma);
        let opened_value = -constant_term + v * a + v2 * b + v3 * c + v4 * s1 + v5 * s2 + u * zw;

        [Opening {
            u_terms: vec![(one, w_xi), (u, w_xi_omega)],
            v_terms: vec![
                (v, wire_a),
                (v2, wire_b),
                (v3, wire_c),
                (labelled + boundary + u, z),
                (-at_xi.vanishing, t1),
                (-at_xi.vanishing * xi_n, t2),
                (-at_xi.vanishing * xi_n.square(), t3),
                (xi, w_xi),
                (u * xi * key.domain.root, w_xi_omega),
            ],
            // For Qm, Ql, Qr, Qo, Qc, S1, S2, S3 and G.
            key_scalars: vec![a * b, a, b, c, one, v4, v5, -permuted * beta, -opened_value],
        }]
    })
}

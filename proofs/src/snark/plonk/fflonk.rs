//! fflonk, from Gabizon and Williamson, "fflonK: a Fast-Fourier inspired verifier efficient version of PlonK".
//!
//! C0, C1 and C2 interleave 8, 4 and 3 polynomials, and open at the 8th, 4th and cube roots of ξ; C2 also at the cube
//! roots of ξω. On the k-th roots of ξ, Σ fᵢ(Xᵏ)Xⁱ equals Σ fᵢ(ξ)Xⁱ, so the evaluations are the coefficients of the
//! polynomials that snarkjs finds by interpolation.

use super::domain::Domain;
use super::transcript::Transcript;
use super::{Key, Opening, Undivided, UndividedOpening, evaluations, key_scalar};
use crate::Error;
use crate::report::Fault;
use crate::snark::points::{ProofPoints, bad_key};
use ark_ff::{Field, PrimeField};
use pointgate_core::typed::{Fr, G1, PairingCurve};
use pointgate_files::parts::Parts;

pub(super) const POINTS: [&str; 4] = ["C1", "C2", "W1", "W2"];
const EVALUATIONS: [&str; 15] =
    ["ql", "qr", "qm", "qo", "qc", "s1", "s2", "s3", "a", "b", "c", "z", "zw", "t1w", "t2w"];

/// The equations here equal snarkjs's only if the key's roots are what their names say.
pub(super) fn check_roots<F: PrimeField>(parts: &Parts, domain: &Domain<F>) -> Result<(), Error> {
    for (name, order, largest_divisor) in [("w3", 3, 1), ("w4", 4, 2), ("w8", 8, 4)] {
        let root: F = key_scalar(parts, name)?;
        if !root.pow([order]).is_one() || root.pow([largest_divisor]).is_one() {
            return Err(bad_key(format_args!("{name} does not have order {order}")));
        }
    }
    if key_scalar::<F>(parts, "wr")?.pow([3]) != domain.root {
        return Err(bad_key("wr is not a cube root of w"));
    }
    Ok(())
}

/// `None` if a denominator is zero.
pub(super) fn opening<'k, C: PairingCurve>(
    key: &'k Key<C>,
    proof: &ProofPoints<'_, G1<C>>,
) -> Result<Option<UndividedOpening<'k, C>>, Fault> {
    let [c1, c2, w1, w2] = proof.each(POINTS)?;
    let all @ [ql, qr, qm, qo, qc, s1, s2, s3, a, b, c, z, zw, t1w, t2w] = evaluations(proof, EVALUATIONS)?;
    // A hint for the contract. It is no part of any equation, but must be a scalar.
    if proof.statement.parts.scalar("inv").is_some() {
        evaluations(proof, ["inv"])?;
    }
    let inputs = proof.statement.inputs(key.domain.input_count)?;

    let beta = key.transcript.clone().scalars(&inputs).points(&[c1]).challenge();
    let gamma = Transcript::<C>::new().scalars(&[beta]).challenge();
    let xi_seed = Transcript::new().scalars(&[gamma]).points(&[c2]).challenge();
    let alpha = Transcript::<C>::new().scalars(&[xi_seed]).scalars(&all).challenge();
    let y = Transcript::new().scalars(&[alpha]).points(&[w1]).challenge();

    let one = Fr::<C>::ONE;
    let xi = xi_seed.pow([24]);
    let xi_omega = xi * key.domain.root;
    let y_cubed = y.pow([3]);
    // At y, the polynomials that vanish where C0, C1 and C2 open.
    let zero0 = y.pow([8]) - xi;
    let zero1 = y.pow([4]) - xi;
    let zero2 = (y_cubed - xi) * (y_cubed - xi_omega);

    let [first_gap, input_gaps] = key.domain.denominators(xi);
    // snarkjs's interpolation also divides by the factors of `zero0`.
    let denominators = [first_gap, input_gaps, key.domain.vanishing(xi), xi - xi_omega, zero0, zero1, zero2];
    Ok(Undivided::new(denominators, move |inverses| {
        let [over_first, over_inputs, over_vanishing, over_gap, _, over_zero1, over_zero2] = inverses;
        let at_xi = key.domain.at(xi, &inputs, [over_first, over_inputs]);
        let labelled = key.labelled_wires([a, b, c], beta, gamma, xi);
        let permuted = (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * (c + beta * s3 + gamma);
        let t0 = (ql * a + qr * b + qm * a * b + qo * c + qc + at_xi.public_inputs) * over_vanishing;
        let t1 = (z - one) * at_xi.first_lagrange * over_vanishing;
        let t2 = (labelled * z - permuted * zw) * over_vanishing;

        // Here qo comes before qm, unlike in the transcript.
        let r0 = evaluate(&[ql, qr, qo, qm, qc, s1, s2, s3], y);
        let r1 = evaluate(&[a, b, c, t0], y);
        let r2 = (evaluate(&[z, t1, t2], y) * (y_cubed - xi_omega) - evaluate(&[zw, t1w, t2w], y) * (y_cubed - xi))
            * over_gap;
        let q1 = alpha * zero0 * over_zero1;
        let q2 = alpha.square() * zero0 * over_zero2;

        Opening {
            u_terms: vec![(one, w2)],
            v_terms: vec![(q1, c1), (q2, c2), (-zero0, w1), (y, w2)],
            // For C0 and G.
            key_scalars: vec![one, -(r0 + q1 * r1 + q2 * r2)],
        }
    }))
}

/// The polynomial with these coefficients, lowest first.
fn evaluate<F: Field>(coefficients: &[F], at: F) -> F {
    coefficients.iter().rev().fold(F::ZERO, |value, coefficient| value * at + coefficient)
}

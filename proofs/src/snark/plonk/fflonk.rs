//! fflonk, from Gabizon and Williamson, "fflonK: a Fast-Fourier inspired verifier efficient version of PlonK".
//!
//! C0, C1 and C2 interleave 8, 4 and 3 polynomials, and open at the 8th, 4th and cube roots of ξ; C2 also at the cube
//! roots of ξω. On the k-th roots of ξ, Σ fᵢ(Xᵏ)Xⁱ equals Σ fᵢ(ξ)Xⁱ, so the evaluations are the coefficients of the
//! polynomials that snarkjs finds by interpolation.

use super::domain::Domain;
use super::transcript::Transcript;
use super::{Key, Opening, Undivided, UndividedOpening};
use crate::report::Fault;
use crate::snark::points::{ProofPoints, bad_key, key_scalar};
use crate::snark::{circuit::Call, proof::Statement};
use crate::{Error, Reason};
use ark_ff::{Field, One, PrimeField};
use pointgate_core::typed::{Fr, G1, PairingCurve};
use pointgate_formats::snark::{FflonkProof, Scalar};

const WRONG_INVERSE: &str = "`inv` does not fit the other values and the inputs, so the contract refuses the proof";

/// The equations here equal snarkjs's only if the key's roots are what their names say.
pub(super) fn check_roots<F: PrimeField>([w3, w4, w8, wr]: &[Scalar; 4], domain: &Domain<F>) -> Result<(), Error> {
    for (given, order, largest_divisor) in [(w3, 3, 1), (w4, 4, 2), (w8, 8, 4)] {
        let root: F = key_scalar(given)?;
        if !root.pow([order]).is_one() || root.pow([largest_divisor]).is_one() {
            return Err(bad_key(format_args!("{} does not have order {order}", given.place)));
        }
    }
    if key_scalar::<F>(wr)?.pow([3]) != domain.root {
        return Err(bad_key("wr is not a cube root of w"));
    }
    Ok(())
}

pub(super) fn opening<'k, C: PairingCurve>(
    key: &'k Key<C>,
    call: &Call<'_>,
    (statement, proof): &(&Statement<'_>, FflonkProof<'_>),
    g1: &ProofPoints<'_, G1<C>>,
) -> Result<UndividedOpening<'k, C>, Fault> {
    let [c1, c2, w1, w2] = g1.each(&proof.points)?;
    let all @ [ql, qr, qm, qo, qc, s1, s2, s3, a, b, c, z, zw, t1w, t2w] = call.scalars(&proof.evaluations)?;
    let [inverse]: [Fr<C>; 1] = call.scalars(&[proof.inverse])?;
    let inputs = statement.inputs(key.domain.input_count)?;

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
    // A wrong evaluation or input changes the challenges, and so the product too. Nothing tells these causes apart.
    if !(inverse * contract_denominator(&key.domain, xi, denominators)).is_one() {
        return Err(Fault::of_whole(Reason::EquationFalse).hint(WRONG_INVERSE));
    }
    Undivided::new(denominators, move |inverses| {
        let [over_first, over_inputs, over_vanishing, over_gap, _, over_zero1, over_zero2] = inverses;
        let at_xi = key.domain.at(xi, &inputs, [over_first, over_inputs]);
        let labelled = key.domain.labelled_wires([a, b, c], beta, gamma, xi);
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

        [Opening {
            u_terms: vec![(one, w2)],
            v_terms: vec![(q1, c1), (q2, c2), (-zero0, w1), (y, w2)],
            // For C0 and G.
            key_scalars: vec![one, -(r0 + q1 * r1 + q2 * r2)],
        }]
    })
}

/// The product of all that snarkjs's contract divides by. It takes the proof's `inv` for the inverse, and checks that.
///
/// The factors are ξⁿ − 1, `zero1`, `zero2`, n(ξ − ωⁱ) for each input or for i = 0 alone, and the denominator at y of
/// each Lagrange polynomial of the three opening sets. Over those sets, the last multiply to −8⁸ξ⁷·`zero0`,
/// −4⁴ξ³·`zero1` and −3⁶ξ⁴ω²(ξ − ξω)⁶·`zero2`.
fn contract_denominator<F: PrimeField>(domain: &Domain<F>, xi: F, denominators: [F; 7]) -> F {
    const CONSTANT: u64 = 8u64.pow(8) * 4u64.pow(4) * 3u64.pow(6);
    let [first_gap, input_gaps, vanishing, gap, zero0, zero1, zero2] = denominators;
    let inputs = match domain.input_count as u64 {
        0 => first_gap,
        count => input_gaps * F::from(domain.size).pow([count - 1]),
    };
    let sets = -F::from(CONSTANT) * xi.pow([14]) * domain.root.square() * gap.pow([6]) * zero0;
    vanishing * (zero1 * zero2).square() * inputs * sets
}

/// The polynomial with these coefficients, lowest first.
fn evaluate<F: Field>(coefficients: &[F], at: F) -> F {
    coefficients.iter().rev().fold(F::ZERO, |value, coefficient| value * at + coefficient)
}

//! One proof's way to its two openings.

use super::Key;
use super::transcript::{Transcript, hashed_form};
use crate::snark::plonk::division::Undivided;
use crate::snark::plonk::opening::Opening;
use crate::snark::{circuit::Call, points::ProofPoints, proof::Statement};
use crate::{Reason, report::Fault};
use ark_ff::Field;
use pointgate_core::typed::{Fr, G1, PairingCurve};
use pointgate_formats::snark::GnarkPlonkProof;

const COMMITMENT_TAG: &[u8] = b"BSB22-Plonk";

/// What is left of a proof once the terms of R are known.
pub(super) struct Evaluated<C: PairingCurve> {
    zeta: Fr<C>,
    wires: [G1<C>; 3],
    z: G1<C>,
    openings: [G1<C>; 2],
    /// At ζ: those of R, of the wires, and of the key's opened points.
    values: Vec<Fr<C>>,
    /// Z at ζω.
    shifted_value: Fr<C>,
}

/// With the terms of R. A fault if the proof states another value for R than follows from the rest.
type Linearised<C> = Result<(Evaluated<C>, Vec<(Fr<C>, G1<C>)>), Fault>;

impl<C: PairingCurve> Key<C> {
    pub(super) fn linearise(
        &self,
        call: &Call<'_>,
        (statement, proof): &(&Statement<'_>, GnarkPlonkProof<'_>),
        g1: &ProofPoints<'_, G1<C>>,
    ) -> Result<Undivided<'_, Fr<C>, Linearised<C>>, Fault> {
        let wires = g1.each(&proof.wires)?;
        let z = g1.one(&proof.z)?;
        let quotient @ [t1, t2, t3] = g1.each(&proof.quotient)?;
        let openings = g1.each(&proof.openings)?;
        let commitments = proof.commitments.iter().map(|point| g1.one(point)).collect::<Result<Vec<_>, _>>()?;
        let stated_value: Option<Fr<C>> = proof.linearised_value.as_ref().map(|it| call.scalar(it)).transpose()?;
        let mut values = proof.values.iter().map(|it| call.scalar(it)).collect::<Result<Vec<Fr<C>>, _>>()?;
        let shifted_value: Fr<C> = call.scalar(&proof.shifted_value)?;
        let mut inputs: Vec<Fr<C>> = statement.inputs(self.domain.input_count)?;

        let (gamma, next) = self.transcript.clone().scalars(&inputs).points(&wires).challenge_before::<Fr<C>>("beta");
        let (beta, next) = next.challenge_before::<Fr<C>>("alpha");
        let (alpha, next) = next.points(&commitments).points(&[z]).challenge_before::<Fr<C>>("zeta");
        let zeta: Fr<C> = next.points(&quotient).challenge();
        let hidden_input = |point| call.commitment_hash.to_scalar::<Fr<C>>(&hashed_form(point), COMMITMENT_TAG);
        inputs.extend(commitments.iter().map(hidden_input));

        let [first_gap, input_gaps] = self.domain.denominators(zeta);
        // Where ζⁿ − 1 is zero, the quotient would drop out of the constraint.
        Undivided::new([first_gap, input_gaps, self.domain.vanishing(zeta)], move |[over_first, over_inputs, _]| {
            let (&[a, b, c, s1, s2], selector_values) = values.split_first_chunk().expect("the reader counted them");
            let at_zeta = self.domain.at(zeta, &inputs, [over_first, over_inputs]);
            let boundary = alpha.square() * at_zeta.first_lagrange;
            let labelled = alpha * self.domain.labelled_wires([a, b, c], beta, gamma, zeta);
            let permuted = alpha * shifted_value * (a + beta * s1 + gamma) * (b + beta * s2 + gamma);
            // The domain's sum of the inputs has the paper's sign, which is the opposite of gnark's.
            let value = boundary + at_zeta.public_inputs - permuted * (c + gamma);
            if stated_value.is_some_and(|stated| stated != value) {
                return Err(Fault::of_whole(Reason::EquationFalse));
            }

            // The quotient is cut into three parts of n + 2 coefficients.
            let stride = (at_zeta.vanishing + Fr::<C>::ONE) * zeta.square();
            let key_scalars = [a, b, a * b, c, Fr::<C>::ONE, permuted * beta];
            let mut terms = Vec::from_iter(key_scalars.into_iter().zip(self.linearised.iter().copied()));
            terms.extend(selector_values.iter().copied().zip(commitments));
            terms.extend([
                (boundary - labelled, z),
                (-at_zeta.vanishing, t1),
                (-at_zeta.vanishing * stride, t2),
                (-at_zeta.vanishing * stride.square(), t3),
            ]);
            values.insert(0, value);
            Ok((Evaluated { zeta, wires, z, openings, values, shifted_value }, terms))
        })
    }

    /// The values at ζ are folded into one opening, by the powers of a challenge v.
    pub(super) fn openings(&self, proof: Evaluated<C>, r: G1<C>) -> [Opening<C>; 2] {
        let Evaluated { zeta, wires: [a, b, c], z, openings: [w, w_shifted], values, shifted_value } = proof;
        let own_points = [r, a, b, c];
        let transcript = Transcript::new("gamma").scalars(&[zeta]).points(&own_points).points(&self.opened);
        let v: Fr<C> = transcript.scalars(&values).scalars(&[shifted_value]).challenge();

        let one = Fr::<C>::ONE;
        let powers = Vec::from_iter(std::iter::successors(Some(one), |power| Some(*power * v)).take(values.len()));
        let folded_value: Fr<C> = powers.iter().zip(&values).map(|(power, value)| *power * value).sum();
        [
            Opening {
                u_terms: vec![(one, w)],
                v_terms: powers.iter().copied().zip(own_points).chain([(zeta, w)]).collect(),
                key_scalars: [&[-folded_value], &powers[own_points.len()..]].concat(),
            },
            Opening {
                u_terms: vec![(one, w_shifted)],
                v_terms: vec![(one, z), (zeta * self.domain.root, w_shifted)],
                key_scalars: vec![-shifted_value],
            },
        ]
    }
}

//! snarkjs's PLONK and fflonk, with the transcripts of its versions 0.7.0 and later.
//!
//! Each protocol reduces a proof to one opening, e(U, τH) = e(V, H), where U and V are sums over the points of the
//! proof and the key. A batch costs two Miller loops.

mod division;
mod domain;
mod fflonk;
mod linearisation;
mod transcript;

use super::circuit::{Call, Circuit};
use super::points::{ProofPoints, bad_key, finite_key_points, key_point, key_points, key_scalar};
use super::weakness::{self, Weakness};
use crate::report::{Fault, Verdicts};
use crate::{Error, Report};
use ark_ff::AdditiveGroup;
use division::Undivided;
use domain::Domain;
use pointgate_core::typed::{
    ClaimSize, Claims, FixedBases, Fr, G1, G2, PairingCurve, Point, PreparedG2, Product, Weights, parallel_map,
};
use pointgate_core::{Curve, Reason};
use pointgate_formats::snark::{FflonkProof, PlonkKey, PlonkProof, PlonkVariant};
use transcript::Transcript;

pub(super) struct Key<C: PairingCurve> {
    is_fflonk: bool,
    domain: Domain<Fr<C>>,
    /// The shifts k₁ and k₂ that label the second and third columns of wires.
    shifts: [Fr<C>; 2],
    /// The key's commitments in the transcript's order, and then G.
    bases: FixedBases<G1<C>>,
    /// A transcript that has taken the key's commitments.
    transcript: Transcript<C>,
    generator: PreparedG2<C>,
    /// τH, which snarkjs calls X_2.
    tau: PreparedG2<C>,
}

/// The claim e(U, τH) = e(V, H).
struct Opening<C: PairingCurve> {
    u_terms: Vec<(Fr<C>, G1<C>)>,
    /// The terms of V on the proof's points.
    v_terms: Vec<(Fr<C>, G1<C>)>,
    /// The rest of V: a scalar for each of the key's bases.
    key_scalars: Vec<Fr<C>>,
}

type UndividedOpening<'k, C> = Undivided<'k, Fr<C>, Opening<C>>;

impl<C: PairingCurve> Key<C> {
    pub fn new(key: &PlonkKey<'_>) -> Result<Self, Error> {
        let is_fflonk = matches!(key.variant, PlonkVariant::Fflonk { .. });
        if is_fflonk && C::CURVE != Curve::Bn254 {
            return Err(bad_key("snarkjs has fflonk on bn254 only"));
        }
        let domain = Domain::new(key)?;
        let mut bases: Vec<G1<C>> = match &key.variant {
            PlonkVariant::Plonk { selectors, permutation } => {
                [key_points(selectors)?, finite_key_points(permutation)?].concat()
            }
            PlonkVariant::Fflonk { commitment, roots } => {
                fflonk::check_roots(roots, &domain)?;
                vec![key_point(commitment)?]
            }
        };
        let shifts = [key_scalar(&key.shifts[0])?, key_scalar(&key.shifts[1])?];
        if !domain.has_distinct_cosets(shifts) {
            return Err(bad_key("1, k1 and k2 do not lie in distinct cosets of the domain"));
        }
        let tau = PreparedG2::new(key_point(&key.tau)?);
        let transcript = Transcript::new().points(&bases);
        bases.push(G1::generator());
        let generator = PreparedG2::new(G2::generator());
        Ok(Self { is_fflonk, domain, shifts, bases: FixedBases::new(&bases), transcript, generator, tau })
    }

    /// The malformed items, and the claims of the others.
    pub fn claims(&self, call: &Call<'_>) -> Result<(Verdicts, impl Claims<Curve = C>), Error> {
        let openings = if self.is_fflonk {
            let read = call.read(|written| FflonkProof::read(written, C::CURVE));
            let g1 = ProofPoints::validate(call, read.iter().flatten().flat_map(|(_, proof)| &proof.points))?;
            parallel_map(&read, |item| fflonk::opening(self, call, item.as_ref().map_err(Fault::clone)?, &g1))
        } else {
            let read = call.read(|written| PlonkProof::read(written, C::CURVE));
            let g1 = ProofPoints::validate(call, read.iter().flatten().flat_map(|(_, proof)| &proof.points))?;
            parallel_map(&read, |item| linearisation::opening(self, call, item.as_ref().map_err(Fault::clone)?, &g1))
        };
        // A challenge that makes a denominator zero leaves no equation that could hold.
        let no_equation = Fault::of_whole(Reason::EquationFalse);
        let (verdicts, openings) =
            Verdicts::sort_out(openings.into_iter().map(|opening| opening?.ok_or(no_equation.clone())));
        Ok((verdicts, Batch { key: self, openings: Undivided::finish_all(openings) }))
    }

    /// (a + βξ + γ)(b + βk₁ξ + γ)(c + βk₂ξ + γ): the wires under their own labels.
    fn labelled_wires(&self, [a, b, c]: [Fr<C>; 3], beta: Fr<C>, gamma: Fr<C>, xi: Fr<C>) -> Fr<C> {
        let [k1, k2] = self.shifts;
        let label = beta * xi;
        (a + label + gamma) * (b + k1 * label + gamma) * (c + k2 * label + gamma)
    }
}

impl<C: PairingCurve> Circuit for Key<C> {
    fn input_count(&self) -> usize {
        self.domain.input_count
    }

    fn memory(&self) -> usize {
        self.bases.memory() + self.generator.memory() + self.tau.memory()
    }

    fn weaknesses(&self) -> Vec<Weakness> {
        Vec::from_iter(weakness::of_tau([self.generator.point(), self.tau.point()]))
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error> {
        call.report(self.claims(call)?)
    }
}

struct Batch<'k, C: PairingCurve> {
    key: &'k Key<C>,
    openings: Vec<Opening<C>>,
}

impl<C: PairingCurve> Claims for Batch<'_, C> {
    type Curve = C;

    fn count(&self) -> usize {
        self.openings.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        let opening = &self.openings[item];
        ClaimSize::new(1, opening.u_terms.len() + opening.v_terms.len(), 0)
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<C>, product: &mut Product<'a, C>) {
        let key = self.key;
        let mut sums = vec![Fr::<C>::ZERO; key.bases.len()];
        for opening in items.iter().map(|&item| &self.openings[item]) {
            let weight = weights.draw();
            for &(scalar, point) in &opening.u_terms {
                product.push(-weight * scalar, point, &key.tau);
            }
            for &(scalar, point) in &opening.v_terms {
                product.push(weight * scalar, point, &key.generator);
            }
            for (sum, scalar) in sums.iter_mut().zip(&opening.key_scalars) {
                *sum += weight * scalar;
            }
        }
        product.push_fixed(&sums, &key.bases, &key.generator);
    }
}

//! PLONK and fflonk. This module has snarkjs's, with the transcripts of its versions 0.7.0 and later, in which a proof
//! comes down to one opening.

mod division;
mod domain;
mod fflonk;
pub(super) mod gnark;
mod linearisation;
mod opening;
mod transcript;

use super::circuit::{Call, Circuit};
use super::points::{ProofPoints, bad_key, finite_key_points, key_point, key_points};
use super::weakness::Weakness;
use crate::report::{Fault, Verdicts};
use crate::{Error, Report};
use division::Undivided;
use domain::Domain;
use opening::{Batch, Opening, OpeningKey};
use pointgate_core::Curve;
use pointgate_core::typed::{Claims, Fr, G1, G2, PairingCurve, Point, parallel_map};
use pointgate_formats::snark::{FflonkProof, PlonkKey, PlonkProof, PlonkVariant};
use transcript::Transcript;

pub(super) struct Key<C: PairingCurve> {
    is_fflonk: bool,
    domain: Domain<Fr<C>>,
    /// Its bases are the key's commitments in the transcript's order, and then G.
    opening_key: OpeningKey<C>,
    /// A transcript that has taken the key's commitments.
    transcript: Transcript<C>,
}

type UndividedOpening<'k, C> = Undivided<'k, Fr<C>, [Opening<C>; 1]>;

impl<C: PairingCurve> Key<C> {
    pub fn new(key: &PlonkKey<'_>) -> Result<Self, Error> {
        let is_fflonk = matches!(key.variant, PlonkVariant::Fflonk { .. });
        if is_fflonk && C::CURVE != Curve::Bn254 {
            return Err(bad_key("snarkjs has fflonk on bn254 only"));
        }
        let domain = Domain::of_snarkjs(key)?;
        let mut bases: Vec<G1<C>> = match &key.variant {
            PlonkVariant::Plonk { selectors, permutation } => {
                [key_points(selectors)?, finite_key_points(permutation)?].concat()
            }
            PlonkVariant::Fflonk { commitment, roots } => {
                fflonk::check_roots(roots, &domain)?;
                vec![key_point(commitment)?]
            }
        };
        let transcript = Transcript::new().points(&bases);
        bases.push(G1::generator());
        let opening_key = OpeningKey::new(&bases, [G2::generator(), key_point(&key.tau)?]);
        Ok(Self { is_fflonk, domain, opening_key, transcript })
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
        let (verdicts, proofs) = Verdicts::sort_out(Undivided::finish_all(openings));
        Ok((verdicts, Batch { key: &self.opening_key, proofs }))
    }
}

impl<C: PairingCurve> Circuit for Key<C> {
    fn input_count(&self) -> usize {
        self.domain.input_count
    }

    fn memory(&self) -> usize {
        self.opening_key.memory()
    }

    fn weaknesses(&self) -> Vec<Weakness> {
        Vec::from_iter(self.opening_key.weakness())
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error> {
        call.report(self.claims(call)?)
    }
}

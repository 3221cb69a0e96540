//! snarkjs's PLONK and fflonk, with the transcripts of its versions 0.7.0 and later.
//!
//! Each protocol reduces a proof to one opening, e(U, τH) = e(V, H), where U and V are sums over the points of the
//! proof and the key. A batch costs two Miller loops.

mod division;
mod domain;
mod fflonk;
mod linearisation;
mod transcript;

use super::Protocol;
use super::key::{Call, Circuit};
use super::points::{ProofPoints, bad_key, key_point, key_point_or_identity, try_map};
use crate::report::{Fault, Verdicts};
use crate::{Error, Report, Warning, scalar};
use ark_ff::{AdditiveGroup, PrimeField};
use division::Undivided;
use domain::Domain;
use pointgate_core::typed::{
    ClaimSize, Claims, FixedBases, Fr, G1, G2, PairingCurve, Point, PreparedG2, Product, Weights, parallel_map,
};
use pointgate_core::{Curve, Reason};
use pointgate_files::parts::Parts;
use transcript::Transcript;

pub(super) struct Key<C: PairingCurve> {
    protocol: Protocol,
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
    pub fn new(protocol: Protocol, parts: &Parts) -> Result<Self, Error> {
        let mut bases: Vec<G1<C>> = Vec::new();
        if protocol == Protocol::Fflonk && C::CURVE != Curve::Bn254 {
            return Err(bad_key("snarkjs has fflonk on bn254 only"));
        }
        let domain = Domain::new(parts)?;
        if protocol == Protocol::Fflonk {
            fflonk::check_roots(parts, &domain)?;
            bases.push(key_point(parts, "C0")?);
        } else {
            for selector in ["Qm", "Ql", "Qr", "Qo", "Qc"] {
                bases.push(key_point_or_identity(parts, selector)?);
            }
            for permutation in ["S1", "S2", "S3"] {
                bases.push(key_point(parts, permutation)?);
            }
        }
        let shifts = [key_scalar(parts, "k1")?, key_scalar(parts, "k2")?];
        if !domain.has_distinct_cosets(shifts) {
            return Err(bad_key("1, k1 and k2 do not lie in distinct cosets of the domain"));
        }
        let tau = PreparedG2::new(key_point(parts, "X_2")?);
        let transcript = Transcript::new().points(&bases);
        bases.push(G1::generator());
        let generator = PreparedG2::new(G2::generator());
        Ok(Self { protocol, domain, shifts, bases: FixedBases::new(&bases), transcript, generator, tau })
    }

    /// The malformed items, and the claims of the others.
    pub fn claims(&self, call: &Call<'_>) -> Result<(Verdicts, impl Claims<Curve = C>), Error> {
        let names: &[_] = if self.protocol == Protocol::Fflonk { &fflonk::POINTS } else { &linearisation::POINTS };
        let proofs = ProofPoints::validate(call, names)?;
        let openings = parallel_map(proofs, |proof| self.opening(&proof?));
        let (verdicts, openings) = Verdicts::sort_out(openings);
        Ok((verdicts, Batch { key: self, openings: Undivided::finish_all(openings) }))
    }

    fn opening(&self, proof: &ProofPoints<'_, G1<C>>) -> Result<UndividedOpening<'_, C>, Fault> {
        let opening = match self.protocol {
            Protocol::Fflonk => fflonk::opening(self, proof)?,
            _ => linearisation::opening(self, proof)?,
        };
        // A challenge that makes a denominator zero leaves no equation that could hold.
        opening.ok_or(Fault { reason: Reason::EquationFalse, field: None, hint: None })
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

    fn warnings(&self) -> Vec<Warning> {
        let detail = "X_2 is the generator: the setup has had no contribution, and anyone can forge proofs for it";
        let is_known = self.tau.point() == self.generator.point();
        Vec::from_iter(is_known.then(|| Warning::new("known_tau", detail)))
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

fn key_scalar<F: PrimeField>(parts: &Parts, name: &str) -> Result<F, Error> {
    let text = parts.scalar(name).ok_or_else(|| bad_key(format_args!("{name} is missing")))?;
    scalar::from_text(text).map_err(|reason| bad_key(format_args!("{name}: {reason}")))
}

/// The proof's scalars called `names`.
fn evaluations<C: PairingCurve, const N: usize>(
    proof: &ProofPoints<'_, G1<C>>,
    names: [&str; N],
) -> Result<[Fr<C>; N], Fault> {
    try_map(names, Fr::<C>::ZERO, |name| {
        let text = proof.statement.parts.scalar(name).ok_or(Reason::BadEncoding);
        text.and_then(scalar::from_text).map_err(|reason| proof.fault(reason, name))
    })
}

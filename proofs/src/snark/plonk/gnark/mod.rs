//! gnark's PLONK, from its version 0.10 on, with the commitments that its circuits may make to their wires.
//!
//! Unlike snarkjs, gnark hashes the commitment R to the linearised constraint. So each proof needs that sum as a point,
//! and a batch makes all of them at once. A proof then comes down to two openings, at ζ and at ζω.

mod proof;
mod transcript;

use super::division::Undivided;
use super::domain::Domain;
use super::opening::{Batch, OpeningKey};
use crate::report::{Fault, Verdicts};
use crate::snark::circuit::{Call, Circuit, MAX_COMMITMENTS, MAX_INPUTS};
use crate::snark::points::{ProofPoints, bad_key, finite_key_points, key_point, key_points, key_scalar};
use crate::snark::weakness::Weakness;
use crate::{Error, Reason, Report, Waiver};
use ark_ff::PrimeField;
use pointgate_core::typed::{Claims, Fr, G1, G2, PairingCurve, Point, parallel_map};
use pointgate_formats::snark::{GnarkPlonkKey, GnarkPlonkProof};
use transcript::Transcript;

pub(in crate::snark) struct Key<C: PairingCurve> {
    domain: Domain<Fr<C>>,
    /// The key's points in R: Ql, Qr, Qm, Qo, Qk and S3.
    linearised: Vec<G1<C>>,
    /// Those that are opened at ζ: S1, S2 and each commitment's selector.
    opened: Vec<G1<C>>,
    /// Its bases are G, and then `opened`.
    opening_key: OpeningKey<C>,
    /// That of γ, with the key's commitments.
    transcript: Transcript,
    digest: [u8; 32],
}

impl<C: PairingCurve> Key<C> {
    pub fn new(key: &GnarkPlonkKey<'_>) -> Result<Self, Error> {
        let domain = domain::<Fr<C>>(key)?;
        let permutation: Vec<G1<C>> = finite_key_points(&key.permutation)?;
        let selectors = key_points(&key.selectors)?;
        let commitment_selectors = key_points(&key.commitment_selectors)?;
        let generator: G1<C> = key_point(&key.g1_generator)?;
        let g2_powers: [G2<C>; 2] = [key_point(&key.g2_powers[0])?, key_point(&key.g2_powers[1])?];

        let transcript = Transcript::new("gamma").points(&permutation).points(&selectors).points(&commitment_selectors);
        let numbers = [key.size, key.input_count].into_iter().chain(key.commitment_rows.iter().copied());
        let scalars = Vec::from_iter(numbers.map(Fr::<C>::from).chain([domain.root, domain.shifts[0]]));
        let digest = transcript.clone().points(&[generator]).points(&g2_powers).scalars(&scalars).digest();

        let opened = [&permutation[..2], &commitment_selectors].concat();
        let opening_key = OpeningKey::new(&[&[generator], &opened[..]].concat(), g2_powers);
        Ok(Self {
            domain,
            linearised: [&selectors, &permutation[2..]].concat(),
            opened,
            opening_key,
            transcript,
            digest,
        })
    }

    /// The items that are malformed or plainly false, and the claims of the others.
    pub fn claims(&self, call: &Call<'_>) -> Result<(Verdicts, impl Claims<Curve = C>), Error> {
        let read = call.read(|written| GnarkPlonkProof::read(written, C::CURVE, self.commitment_selectors().len()));
        let g1 = ProofPoints::validate(call, read.iter().flatten().flat_map(|(_, proof)| proof.points()))?;
        let undivided = parallel_map(&read, |item| self.linearise(call, item.as_ref().map_err(Fault::clone)?, &g1));
        let (verdicts, linearised) =
            Verdicts::sort_out(Undivided::finish_all(undivided).into_iter().map(Result::flatten));
        let (proofs, sums): (Vec<_>, Vec<_>) = linearised.into_iter().unzip();
        let commitments = call.verification.msm_each(&sums);
        let proofs =
            parallel_map(Vec::from_iter(proofs.into_iter().zip(commitments)), |(proof, r)| self.openings(proof, r));
        Ok((verdicts, Batch { key: &self.opening_key, proofs }))
    }

    fn commitment_selectors(&self) -> &[G1<C>] {
        &self.opened[2..]
    }
}

/// No challenge covers these numbers, so nothing else would show a wrong one.
fn domain<F: PrimeField>(key: &GnarkPlonkKey<'_>) -> Result<Domain<F>, Error> {
    let GnarkPlonkKey { size, input_count, .. } = *key;
    let [size_inverse, root, shift] = key.scalars.each_ref().map(key_scalar::<F>);
    let (size_inverse, root, shift) = (size_inverse?, root?, shift?);
    let most_inputs = size.min(MAX_INPUTS as u64);
    let rows = &key.commitment_rows;
    let is_free = |(index, row): (usize, &u64)| *row < size - input_count && !rows[..index].contains(row);
    let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(bad_key(cause)) };
    require(matches!(key.header, None | Some([0, 1])), "its header is of an unknown version")?;
    require(rows.len() == key.commitment_selectors.len(), "it has not as many rows of commitments as Qcp has points")?;
    require(size >= 2 && size.is_power_of_two(), "Size is no power of two from 2 on")?;
    require((size_inverse * F::from(size)).is_one(), "SizeInv is not the inverse of Size")?;
    require(root.pow([size / 2]) == -F::ONE, "the order of Generator is not Size")?;
    require(input_count <= most_inputs, &format!("it has more than {most_inputs} inputs"))?;
    require(rows.len() <= MAX_COMMITMENTS, &format!("it has more than {MAX_COMMITMENTS} commitments"))?;
    require(rows.iter().enumerate().all(is_free), "a commitment's row is another's, or past the end of the circuit")?;
    let hidden_rows = rows.iter().map(|row| input_count + row);
    Domain::new(size, root, [shift, shift.square()], input_count as usize, hidden_rows)
}

impl<C: PairingCurve> Circuit for Key<C> {
    fn input_count(&self) -> usize {
        self.domain.input_count
    }

    fn memory(&self) -> usize {
        self.opening_key.memory() + size_of_val(&self.linearised[..]) + 2 * size_of_val(&self.opened[..])
    }

    fn weaknesses(&self) -> Vec<Weakness> {
        let unbound = self.commitment_selectors().iter().position(Point::is_identity).map(|index| Weakness {
            waiver: Waiver::UnboundInput,
            detail: format!("Qcp[{index}] is the identity, so its commitment binds no wire"),
        });
        self.opening_key.weakness().into_iter().chain(unbound).collect()
    }

    fn digest(&self) -> Option<[u8; 32]> {
        Some(self.digest)
    }

    fn verify(&self, call: &Call<'_>) -> Result<Report, Error> {
        let mut report = call.report(self.claims(call)?)?;
        for invalid in report.invalid.iter_mut().filter(|invalid| invalid.reason == Reason::EquationFalse) {
            invalid.hint =
                Some("a proof made with other hashes than gnark's defaults, as for recursion, fails too".into());
        }
        Ok(report)
    }
}

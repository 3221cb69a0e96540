//! What lets anyone forge under a key or a setup, by the verifiers' own rules.

use super::sums::Sums;
use crate::{
    Concern,
    concern::Concerns,
    role::{Role, Series},
};
use pointgate_core::typed::{G1, G2, PairingCurve, Point};
use pointgate_proofs::snark::weakness::{of_bases, of_commitment_keys, of_groth16, of_tau};

pub(super) fn report<C: PairingCurve>(g1: &Sums<G1<C>>, g2: &Sums<G2<C>>, concerns: &mut Concerns) {
    let mut weaknesses = Vec::new();
    if let (Some(alpha), Some(beta), Some(delta)) = (g1.one(Role::AlphaG1), g2.one(Role::BetaG2), g2.one(Role::DeltaG2))
    {
        // gnark's proving keys have no γ. The identity equals none of the others.
        weaknesses.extend(of_groth16(alpha, [beta, g2.one(Role::GammaG2).unwrap_or(G2::identity()), delta]));
        weaknesses.extend(of_bases(alpha, g1.all(Role::InputBases)));
    }
    weaknesses.extend(of_commitment_keys(g2.all(Role::CommitmentKeys)));

    let (powers_g1, powers_g2) = (g1.powers.get(&Series::TauG1), g2.powers.get(&Series::TauG2));
    let known_tau = g2.tau().map_or_else(|| of_tau(g1.tau()?), of_tau);
    let order = powers_g1.and_then(|powers| powers.order_of_tau).or_else(|| powers_g2?.order_of_tau);
    if let (None, Some(order)) = (&known_tau, order) {
        concerns.push(Concern::KnownTau, format!("τ is a root of unity of order {order}, so anyone can forge proofs"));
    }
    for weakness in weaknesses.into_iter().chain(known_tau) {
        concerns.push(weakness.waiver.name().parse().expect("every weakness is a concern"), weakness.detail);
    }

    // Every Groth16 key that is made from a `.ptau` has its α and β.
    for (series, secret) in [(Series::AlphaTauG1, 'α'), (Series::BetaTauG1, 'β')] {
        if g1.first(series).is_some_and(|first| first == G1::generator() || first == -G1::generator()) {
            concerns.push(Concern::RelatedKeyPoints, format!("{secret} = ±1, so proofs can be forged under its keys"));
        }
    }
}

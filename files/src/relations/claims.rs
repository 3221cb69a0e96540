//! The claims that a file makes by giving its points their roles.

use super::{Ratio, sums::Sums};
use crate::{
    Outcome,
    role::{
        Role,
        Series::{self, AlphaTauG1, BetaTauG1, TauG1, TauG2},
        SetupKind,
    },
};
use ark_ff::Field;
use pointgate_core::typed::{Fr, G1, G2, PairingCurve, Point, Product, Verification};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SetupClaim {
    Generators,
    Base,
    Powers(Series),
    Lagrange(Series),
    BetaG2,
    DeltaG2,
    BetaAndDelta,
    Contributions,
    Witness,
}

impl SetupClaim {
    /// The claims of a setup whose points have these roles, in the order of the report.
    pub fn all(kind: SetupKind, roles: &BTreeSet<Role>) -> Vec<Self> {
        let has = |role| roles.contains(&role);
        let has_basis = |series| roles.iter().any(|role| matches!(role, Role::Lagrange(basis) if basis.of == series));
        let has_tau_g1 = has(Role::Powers(TauG1)) || has_basis(TauG1);
        let is_standard = kind != SetupKind::OwnGenerators;
        let claims = [
            (Self::Generators, is_standard && has_tau_g1),
            (Self::Base, has(Role::BaseG1) && has_tau_g1),
            (Self::Powers(TauG1), has(Role::Powers(TauG1))),
            (Self::Powers(TauG2), has(Role::Powers(TauG2)) && has_tau_g1),
            (Self::Powers(AlphaTauG1), has(Role::Powers(AlphaTauG1))),
            (Self::Powers(BetaTauG1), has(Role::Powers(BetaTauG1))),
            (Self::BetaG2, is_standard && (has(Role::BetaG1) || has(Role::Powers(BetaTauG1)))),
            (Self::DeltaG2, is_standard && has(Role::DeltaG1)),
            (Self::BetaAndDelta, !is_standard && has(Role::BetaG1) && has(Role::DeltaG1)),
        ];
        let bases = [TauG1, TauG2, AlphaTauG1, BetaTauG1].map(|series| (Self::Lagrange(series), has_basis(series)));
        let chains = [(Self::Contributions, has(Role::ContributionG1)), (Self::Witness, has(Role::RunningProducts))];
        claims.into_iter().chain(bases).chain(chains).filter_map(|(claim, applies)| applies.then_some(claim)).collect()
    }

    pub fn name_and_statement(self) -> (&'static str, &'static str) {
        match self {
            Self::Generators => ("generators", "the powers of τ start at the standard generators"),
            Self::Base => ("g1_generator", "the powers of τ start at the verifier's generator"),
            Self::Powers(TauG1) => ("g1_powers", "the G1 points are successive powers of τ"),
            Self::Powers(TauG2) => ("g2_powers", "the G2 points are successive powers of the same τ"),
            Self::Powers(AlphaTauG1) => ("alpha_powers", "the α points are α times the powers of τ"),
            Self::Powers(BetaTauG1) => ("beta_powers", "the β points are β times the powers of τ"),
            Self::Lagrange(TauG1) => ("g1_lagrange", "the Lagrange block is the Lagrange basis at the same τ"),
            Self::Lagrange(TauG2) => ("g2_lagrange", "the Lagrange block in G2 is the Lagrange basis at the same τ"),
            Self::Lagrange(AlphaTauG1) => ("alpha_lagrange", "the α Lagrange block is α times that basis"),
            Self::Lagrange(BetaTauG1) => ("beta_lagrange", "the β Lagrange block is β times that basis"),
            Self::BetaG2 => ("beta_g2", "β is the same in G1 and G2"),
            Self::DeltaG2 => ("delta_g2", "δ is the same in G1 and G2"),
            Self::BetaAndDelta => ("beta_delta", "β and δ have the same ratio in G1 and G2"),
            Self::Contributions => (
                "contributions",
                "each contribution proves its secrets and builds on the one before, and the last gives these points",
            ),
            Self::Witness => ("witness", "each contribution builds on the one before, and the last gives these powers"),
        }
    }
}

/// The product that is 1 if (P, P′) and (Q, Q′) have the same ratio: e(P′, Q)·e(−P, Q′).
pub(super) fn same_ratio<C: PairingCurve>([p, p_next]: Ratio<G1<C>>, [q, q_next]: Ratio<G2<C>>) -> Product<'static, C> {
    Product::new().times([(Fr::<C>::ONE, p_next)], q).times([(-Fr::<C>::ONE, p)], q_next)
}

/// A setup whose points were all read, and are all valid.
pub(super) struct Summed<'a, C: PairingCurve> {
    pub kind: SetupKind,
    pub g1: &'a Sums<G1<C>>,
    pub g2: &'a Sums<G2<C>>,
    pub verification: &'a Verification,
}

const ONE_POWER: &str = "the setup has only the zeroth power";

impl<C: PairingCurve> Summed<'_, C> {
    /// Whether a claim other than a chain of contributions holds, or why that cannot be told.
    pub fn holds(&self, claim: SetupClaim) -> Result<bool, &'static str> {
        let from_generator = |g1: Option<G1<C>>, g2| {
            let (g1, g2) = g1.zip(self.g2.one(g2)).ok_or("a point is blank")?;
            let start_g1 = self.g1.first(TauG1).unwrap_or(G1::generator());
            let start_g2 = self.g2.first(TauG2).unwrap_or(G2::generator());
            Ok(self.have_same_ratio([start_g1, g1], [start_g2, g2]))
        };
        match claim {
            SetupClaim::Generators => {
                Ok(self.start_at(G1::generator()) && self.g2.first(TauG2).is_none_or(|first| first == G2::generator()))
            }
            SetupClaim::Base => Ok(self.g1.one(Role::BaseG1).is_some_and(|base| self.start_at(base))),
            SetupClaim::Powers(TauG2) => {
                let shift = self.g2.powers.get(&TauG2).and_then(|powers| powers.shift()).ok_or(ONE_POWER)?;
                Ok(self.have_same_ratio(self.tau_in_g1()?, shift))
            }
            SetupClaim::Powers(series) => {
                let shift = self.g1.powers.get(&series).and_then(|powers| powers.shift()).ok_or(ONE_POWER)?;
                Ok(self.have_same_ratio(shift, self.g2.tau().ok_or(ONE_POWER)?))
            }
            SetupClaim::Lagrange(TauG2) => {
                let basis = self.g2.bases.get(&TauG2).ok_or(ONE_POWER)?;
                let is_scaled_right = basis.totals.iter().all(|&total| Some(total) == self.g2.first(TauG2));
                Ok(is_scaled_right && self.have_same_ratio(self.tau_in_g1()?, basis.shift))
            }
            SetupClaim::Lagrange(series) => {
                let basis = self.g1.bases.get(&series).ok_or(ONE_POWER)?;
                let is_standard = series == TauG1 && self.kind != SetupKind::OwnGenerators;
                let start = if is_standard { Some(G1::generator()) } else { self.g1.first(series) };
                let is_scaled_right = basis.totals.iter().all(|&total| Some(total) == start);
                let has_domain = !basis.lacks_domain || basis.has_every_size();
                Ok(has_domain && is_scaled_right && self.have_same_ratio(basis.shift, self.g2.tau().ok_or(ONE_POWER)?))
            }
            SetupClaim::BetaG2 => from_generator(self.g1.one(Role::BetaG1).or(self.g1.first(BetaTauG1)), Role::BetaG2),
            SetupClaim::DeltaG2 => from_generator(self.g1.one(Role::DeltaG1), Role::DeltaG2),
            SetupClaim::BetaAndDelta => {
                let in_g1 = self.g1.one(Role::BetaG1).zip(self.g1.one(Role::DeltaG1));
                let in_g2 = self.g2.one(Role::BetaG2).zip(self.g2.one(Role::DeltaG2));
                let (in_g1, in_g2) = in_g1.zip(in_g2).ok_or("the key leaves them blank in G1")?;
                Ok(self.have_same_ratio(in_g1.into(), in_g2.into()))
            }
            SetupClaim::Contributions | SetupClaim::Witness => Err("the file has no record of them"),
        }
    }

    pub fn outcome(&self, holds: Result<bool, &'static str>) -> Outcome {
        match holds {
            Ok(true) => Outcome::Holds { soundness_bits: self.verification.soundness_bits() },
            Ok(false) => Outcome::Broken,
            Err(cause) => Outcome::NotChecked(cause),
        }
    }

    fn have_same_ratio(&self, in_g1: Ratio<G1<C>>, in_g2: Ratio<G2<C>>) -> bool {
        self.verification.is_one(&same_ratio(in_g1, in_g2))
    }

    /// Whether the powers in G1, in either form, start at `point`.
    fn start_at(&self, point: G1<C>) -> bool {
        let basis = self.g1.bases.get(&TauG1).filter(|basis| !basis.has_every_size());
        self.g1
            .first(TauG1)
            .into_iter()
            .chain(basis.and_then(|basis| basis.totals.first().copied()))
            .all(|start| start == point)
    }

    fn tau_in_g1(&self) -> Result<Ratio<G1<C>>, &'static str> {
        if let Some(powers) = self.g1.powers.get(&TauG1) {
            return powers.first_two().ok_or(ONE_POWER);
        }
        let basis = self.g1.bases.get(&TauG1).filter(|_| self.holds(SetupClaim::Lagrange(TauG1)) == Ok(true));
        let moments = basis.and_then(|basis| Some([*basis.totals.first()?, basis.first_moment?]));
        moments.ok_or("the Lagrange block gives no τ to compare with")
    }
}

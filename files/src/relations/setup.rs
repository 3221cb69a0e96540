//! One setup or key, on its curve.

use super::{
    Conclusions,
    chain::{self, Chain},
    claims::{SetupClaim, Summed},
    sums::Sums,
    weakness,
};
use crate::{
    CheckOptions, Concern, Error, Outcome, Refusals, Relation,
    chunk::Chunk,
    error::malformed,
    role::{Ceremony, Role, Series, SetupKind},
};
use pointgate_core::{
    Curve, Encoding, Group,
    typed::{self, G1, G2, PairingCurve, Point, Verification},
};
use pointgate_proofs::kzg;
use std::collections::BTreeMap;

const MAINNET_G1_POINTS: u64 = 4096;
const MAINNET_G2_POINTS: u64 = 65;

/// What the reader said about a setup.
#[derive(Default)]
pub(super) struct SetupOutline {
    pub kind: SetupKind,
    /// With the number of points in each.
    pub roles: BTreeMap<Role, u64>,
    pub ceremony: Option<Ceremony>,
    /// Whether the text of some point gave no bytes.
    pub has_flaws: bool,
    /// Whether β and δ in G1 are spare.
    pub is_verifying_key: bool,
}

/// Hides the curve.
pub(super) trait AnySetupSums {
    fn add(&mut self, role: Role, chunk: &Chunk, options: &CheckOptions) -> Result<Refusals, Error>;
    fn conclude(
        &self,
        description: &SetupOutline,
        verification: &Verification,
        into: &mut Conclusions,
    ) -> Result<(), Error>;
}

pub(super) fn on(curve: Curve) -> Result<Box<dyn AnySetupSums>, Error> {
    match curve {
        Curve::Bls12_381 => Ok(SetupSums::<typed::Bls12_381>::boxed()),
        Curve::Bls12_377 => Ok(SetupSums::<typed::Bls12_377>::boxed()),
        Curve::Bn254 => Ok(SetupSums::<typed::Bn254>::boxed()),
        _ => Err(malformed!("keys and setups are checked on bn254, bls12-381 and bls12-377, not on {curve}")),
    }
}

struct SetupSums<C: PairingCurve> {
    g1: Sums<G1<C>>,
    g2: Sums<G2<C>>,
}

impl<C: PairingCurve> SetupSums<C> {
    fn boxed() -> Box<dyn AnySetupSums> {
        Box::new(Self { g1: Sums::new(), g2: Sums::new() })
    }

    /// `relations_hold`: whether all of them were checked, and hold.
    fn compare_with_mainnet(&self, description: &SetupOutline, relations_hold: bool, into: &mut Conclusions) {
        let g2_powers = Role::Powers(Series::TauG2);
        let has_g1_size =
            description.roles.iter().all(|(&role, &count)| role == g2_powers || count == MAINNET_G1_POINTS);
        let has_size = has_g1_size && description.roles.get(&g2_powers) == Some(&MAINNET_G2_POINTS);
        let mainnet_tau = kzg::Setup::mainnet().tau_in_g2().encode(Encoding::Zcash);
        let has_tau = self.g2.tau().is_some_and(|[_, tau]| tau.encode(Encoding::Zcash) == mainnet_tau);
        into.mainnet_setup = Some(relations_hold && has_size && has_tau && into.mainnet_setup != Some(false));
        // Some loaders take any number of G2 points, so that number must not let another τ through.
        if relations_hold && has_g1_size && !has_tau {
            into.concerns.push(Concern::NotMainnetSetup, "this setup has the size of Ethereum's, but another τ");
        }
    }
}

impl<C: PairingCurve> AnySetupSums for SetupSums<C> {
    fn add(&mut self, role: Role, chunk: &Chunk, options: &CheckOptions) -> Result<Refusals, Error> {
        match chunk.kind.group {
            Group::G1 => self.g1.add(role, chunk, options),
            _ => self.g2.add(role, chunk, options),
        }
    }

    fn conclude(
        &self,
        description: &SetupOutline,
        verification: &Verification,
        into: &mut Conclusions,
    ) -> Result<(), Error> {
        weakness::report(&self.g1, &self.g2, &mut into.concerns);
        let is_spoiled = description.has_flaws || self.g1.is_spoiled || self.g2.is_spoiled;
        into.met_invalid_point |= is_spoiled;
        let summed = Summed { kind: description.kind, g1: &self.g1, g2: &self.g2, verification };
        let mut relations_hold = true;
        for claim in SetupClaim::all(description.kind, &description.roles.keys().copied().collect()) {
            let chain = match (claim, &description.ceremony) {
                (SetupClaim::Contributions, Some(ceremony)) if !is_spoiled => Some(chain::snarkjs(ceremony, &summed)?),
                (SetupClaim::Witness, _) if !is_spoiled => Some(chain::ethereum(&summed)?),
                _ => None,
            };
            let outcome = summed.outcome(match &chain {
                _ if is_spoiled => Err("the setup has invalid points"),
                Some(chain) => follow(chain, into),
                None => summed.holds(claim),
            });
            // Only a prover uses β and δ in G1, and keys that were made for a verifier alone may have anything there.
            if claim == SetupClaim::BetaAndDelta && description.is_verifying_key && outcome == Outcome::Broken {
                let text = "β and δ in G1, which a verifier does not use, are not those in G2";
                into.concerns.push(Concern::BetaDeltaMismatch, text);
                continue;
            }
            let location = chain.and_then(|chain| chain.broken_at);
            relations_hold &= matches!(outcome, Outcome::Holds { .. });
            let (name, statement) = claim.name_and_statement();
            into.add(Relation { name, statement, outcome, location });
        }
        if self.g1.bases.values().any(|basis| basis.lacks_domain && basis.has_every_size()) {
            into.leave_unchecked("the largest Lagrange basis, for which the field has no roots of unity");
        }
        if description.kind == SetupKind::EthereumKzg {
            self.compare_with_mainnet(description, relations_hold, into);
        }
        Ok(())
    }
}

/// Whether the chain holds, once its remarks are passed on.
fn follow(chain: &Chain, into: &mut Conclusions) -> Result<bool, &'static str> {
    chain.not_checked.iter().for_each(|what| into.leave_unchecked(what));
    if chain.ends_early {
        let text = "the witness does not lead to these powers: it was cut short, or they are not its contributors'";
        into.concerns.push(Concern::IncompleteWitness, text);
        return Err("the witness ends elsewhere");
    }
    Ok(chain.broken_at.is_none())
}

//! The relations that make valid points a setup.
//!
//! Each relation is a family of equations dᵢ = 0 between discrete logarithms. It is checked as one pairing equation
//! for Σ cᵢdᵢ, where the cᵢ are independent, uniform on 2^(s+1) or more residues, and drawn from the operating system
//! after the points that they multiply were read. If some dᵢ ≠ 0 the sum vanishes with probability at most 2^-(s+1),
//! and the pairing check errs with at most as much again: 2^-s in all. This needs points of order r, so nothing is
//! concluded unless all of them were found valid.

mod algebra;
mod lagrange;
mod powers;

use crate::{
    Error, Options, Outcome, Relation,
    field::{Field, Role},
    scan::Point,
};
use algebra::Algebra;
use lagrange::LagrangeSums;
use pointgate_core::Group;
use powers::{PowerSums, Powers};
use std::collections::BTreeMap;

/// The points with a role, summed as they are read.
pub(crate) struct Setup<'a> {
    options: &'a Options,
    algebra: Option<Algebra>,
    sequences: BTreeMap<Role, Powers>,
    lagrange: Vec<Vec<u8>>,
    /// Set once a point could not be summed. The judge must then refuse it too.
    undecodable: bool,
}

impl<'a> Setup<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, algebra: None, sequences: BTreeMap::new(), lagrange: Vec::new(), undecodable: false }
    }

    pub fn push(&mut self, field: &Field, point: &Point<'_>) -> Result<(), Error> {
        let Some(role) = field.role else { return Ok(()) };
        let algebra = self.algebra.get_or_insert_with(|| Algebra::new(field.kind, self.options));
        self.undecodable |= point.flaw.is_some();
        if role == Role::LagrangeG1 {
            self.lagrange.push(point.bytes.to_vec());
            return Ok(());
        }
        let powers =
            self.sequences.entry(role).or_insert_with(|| Powers::new(field.kind, self.options.chunk_points.get()));
        if !self.undecodable {
            match powers.push(algebra, point.bytes) {
                Err(pointgate_core::Error::InvalidOperand { .. }) => self.undecodable = true,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    pub fn warning(&self) -> Option<String> {
        let [first, second] = self.sequences.get(&Role::TauG2)?.first_two()?;
        (first == second)
            .then(|| "τ = 1: the setup has had no contribution, and anyone can forge proofs with it".into())
    }

    /// `points_are_valid`: whether the judge passed every point that has a role.
    pub fn conclude(self, points_are_valid: bool) -> Result<Vec<Relation>, Error> {
        let Some(algebra) = self.algebra else { return Ok(Vec::new()) };
        let has = |role| self.sequences.contains_key(&role) || (role == Role::LagrangeG1 && !self.lagrange.is_empty());
        let claims: Vec<Claim> = Claim::ALL.into_iter().filter(|claim| has(claim.subject())).collect();
        if !points_are_valid {
            let outcome = Outcome::NotChecked("the setup has invalid points");
            return Ok(claims.into_iter().map(|claim| claim.with(outcome)).collect());
        }
        if self.undecodable {
            return Err(Error::Judge("a point that was judged valid does not decode".into()));
        }
        let lagrange = (!self.lagrange.is_empty()).then(|| LagrangeSums::new(&algebra, &self.lagrange)).transpose()?;
        let sequences = self.sequences.into_iter().map(|(role, powers)| Ok((role, powers.finish(&algebra)?)));
        let sums = Sums { sequences: sequences.collect::<Result<_, Error>>()?, lagrange, algebra };
        claims.into_iter().map(|claim| Ok(claim.with(sums.outcome(claim)?))).collect()
    }
}

#[derive(Clone, Copy)]
enum Claim {
    Generators,
    G1Powers,
    G2Powers,
    Lagrange,
    AlphaPowers,
    BetaPowers,
    BetaG2,
}

impl Claim {
    const ALL: [Self; 7] = [
        Self::Generators,
        Self::G1Powers,
        Self::G2Powers,
        Self::Lagrange,
        Self::AlphaPowers,
        Self::BetaPowers,
        Self::BetaG2,
    ];

    /// The claim applies to the files that have this role.
    fn subject(self) -> Role {
        match self {
            Self::Generators | Self::G2Powers => Role::TauG2,
            Self::G1Powers => Role::TauG1,
            Self::Lagrange => Role::LagrangeG1,
            Self::AlphaPowers => Role::AlphaTauG1,
            Self::BetaPowers => Role::BetaTauG1,
            Self::BetaG2 => Role::BetaG2,
        }
    }

    fn with(self, outcome: Outcome) -> Relation {
        let (name, statement) = match self {
            Self::Generators => ("generators", "the powers of τ start at the standard generators"),
            Self::G1Powers => ("g1_powers", "the G1 points are successive powers of τ"),
            Self::G2Powers => ("g2_powers", "the G2 points are successive powers of the same τ"),
            Self::Lagrange => ("g1_lagrange", "the Lagrange block is the Lagrange basis at the same τ"),
            Self::AlphaPowers => ("alpha_powers", "the α points are α times the powers of τ"),
            Self::BetaPowers => ("beta_powers", "the β points are β times the powers of τ"),
            Self::BetaG2 => ("beta_g2", "β is the same in G1 and G2"),
        };
        Relation { name, statement, outcome }
    }
}

/// Two points whose quotient is to be some secret: (P, [x]P).
type Ratio<'a> = [&'a [u8]; 2];

struct Sums {
    algebra: Algebra,
    sequences: BTreeMap<Role, PowerSums>,
    lagrange: Option<LagrangeSums>,
}

impl Sums {
    fn outcome(&self, claim: Claim) -> Result<Outcome, Error> {
        let shift = |role| self.sequences.get(&role).and_then(PowerSums::shift);
        let first = |role| self.sequences.get(&role).and_then(PowerSums::first);
        let tau_in = |role| self.sequences.get(&role).and_then(PowerSums::first_two);
        let from_lagrange = self.lagrange.as_ref().map(LagrangeSums::first_two_powers);
        let same_ratio = |g1: Option<Ratio>, g2: Option<Ratio>| {
            g1.zip(g2).map(|(g1, g2)| self.algebra.same_ratio(g1, g2)).transpose()
        };
        let pair = |left: Option<_>, right| left.zip(right).map(Ratio::from);

        let holds = match claim {
            Claim::Generators => {
                let g1 = self.algebra.generator(Group::G1)?;
                let g2 = self.algebra.generator(Group::G2)?;
                // Valid encodings are canonical, so equal points have equal bytes.
                let mut starts = first(Role::TauG1).into_iter().chain(from_lagrange.map(|[sum, _]| sum));
                Some(starts.all(|start| start == g1) && first(Role::TauG2) == Some(&g2))
            }
            Claim::G1Powers => same_ratio(shift(Role::TauG1), tau_in(Role::TauG2))?,
            Claim::G2Powers => match tau_in(Role::TauG1) {
                None if self.outcome(Claim::Lagrange)? == Outcome::Broken => {
                    return Ok(Outcome::NotChecked("the Lagrange block gives no τ to compare with"));
                }
                tau => same_ratio(tau.or(from_lagrange), shift(Role::TauG2))?,
            },
            Claim::Lagrange => same_ratio(self.lagrange.as_ref().map(LagrangeSums::shift), tau_in(Role::TauG2))?,
            Claim::AlphaPowers => same_ratio(shift(Role::AlphaTauG1), tau_in(Role::TauG2))?,
            Claim::BetaPowers => same_ratio(shift(Role::BetaTauG1), tau_in(Role::TauG2))?,
            Claim::BetaG2 => same_ratio(
                pair(first(Role::TauG1), first(Role::BetaTauG1)),
                pair(first(Role::TauG2), first(Role::BetaG2)),
            )?,
        };
        Ok(match holds {
            Some(true) => Outcome::Holds { soundness_bits: self.algebra.soundness_bits },
            Some(false) => Outcome::Broken,
            None => Outcome::NotChecked("the setup has only the zeroth power"),
        })
    }
}

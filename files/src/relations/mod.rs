//! The relations that make valid points a setup or a key.
//!
//! A point with a role is decoded once, here, and both its verdict and the sums come from that. Each relation is a
//! family of equations dᵢ = 0 between discrete logarithms. It is checked as one exact pairing equation for Σ cᵢdᵢ,
//! where the cᵢ are the core's weights: independent, uniform on 2^s or more residues, and seeded after the points that
//! they multiply were read. If some dᵢ ≠ 0, the sum vanishes with probability at most 2^-s. This needs points of
//! order r, so nothing is concluded unless all of them were found valid.

mod chain;
mod claims;
mod lagrange;
mod powers;
mod seeded;
mod setup;
mod sums;
mod weakness;

use crate::{
    CheckOptions, Error, Outcome, Refusals, Relation,
    chunk::Chunk,
    concern::Concerns,
    error::malformed,
    field::{IdentityRule, PointField},
    role::Role,
    scan::{Event, FoundPoint},
};
use pointgate_core::typed::{self, Verification};
use setup::{AnySetupSums, SetupOutline};
use std::collections::BTreeMap;

/// Bounds the memory of one multi-scalar multiplication: 65,536 compressed points of BLS12-381's G1.
const MAX_BATCH_BYTES: usize = 3 << 20;
/// One weight reaches this on every curve that setups use.
const MAX_SOUNDNESS_BITS: u32 = 247;
/// These points of a key are all held, to be compared.
const MAX_INPUT_BASES: u64 = 1 << 20;

/// Two points whose quotient is to be some secret: (P, \[x\]P).
type Ratio<P> = [P; 2];

/// What the relations add to a report.
#[derive(Default)]
pub(crate) struct Conclusions {
    /// One for each claim, however many setups make it.
    pub relations: Vec<Relation>,
    pub concerns: Concerns,
    pub not_checked: Vec<&'static str>,
    pub mainnet_setup: Option<bool>,
    pub met_invalid_point: bool,
}

impl Conclusions {
    /// Of two outcomes for one claim, the worse stands.
    fn add(&mut self, relation: Relation) {
        let severity = |relation: &Relation| match relation.outcome {
            Outcome::Holds { .. } => 0,
            Outcome::NotChecked(_) => 1,
            Outcome::Broken => 2,
        };
        match self.relations.iter_mut().find(|known| known.name == relation.name) {
            Some(known) if severity(known) < severity(&relation) => *known = relation,
            Some(_) => {}
            None => self.relations.push(relation),
        }
    }

    fn leave_unchecked(&mut self, what: &'static str) {
        if !self.not_checked.contains(&what) {
            self.not_checked.push(what);
        }
    }
}

/// Told the verdicts on each batch of points with a role.
pub(crate) type OnRefusals<'a> = &'a dyn Fn(&Chunk, &Refusals) -> Result<(), Error>;

/// Follows a file's events, and checks each setup in it.
pub(crate) struct Relations<'a> {
    options: &'a CheckOptions,
    on_refusals: OnRefusals<'a>,
    open: Option<OpenSetup>,
    pub conclusions: Conclusions,
}

struct OpenSetup {
    description: SetupOutline,
    /// From the first point with a role on.
    sums: Option<Box<dyn AnySetupSums>>,
    pending: BTreeMap<Role, Chunk>,
}

impl<'a> Relations<'a> {
    pub fn new(options: &'a CheckOptions, on_refusals: OnRefusals<'a>) -> Self {
        Self { options, on_refusals, open: None, conclusions: Conclusions::default() }
    }

    pub fn take(&mut self, event: Event<'_>) -> Result<(), Error> {
        match event {
            Event::Point(field, point) => field.role.map_or(Ok(()), |role| self.push(role, field, &point)),
            Event::SetupBegins(kind) => {
                let description = SetupOutline { kind, ..SetupOutline::default() };
                self.open = Some(OpenSetup { description, sums: None, pending: BTreeMap::new() });
                Ok(())
            }
            Event::Ceremony(ceremony) => {
                if let Some(open) = &mut self.open {
                    open.description.ceremony = Some(ceremony);
                }
                Ok(())
            }
            Event::SetupEnds => self.conclude(),
        }
    }

    fn push(&mut self, role: Role, field: &PointField, point: &FoundPoint<'_>) -> Result<(), Error> {
        // `check` refuses to report on a file in which some point got no verdict.
        let Some(open) = &mut self.open else { return Ok(()) };
        let count = open.description.roles.entry(role).or_default();
        *count += 1;
        if role == Role::InputBases && *count > MAX_INPUT_BASES {
            return Err(malformed!("{} has more than {MAX_INPUT_BASES} points, which is the limit", field.name));
        }
        open.description.is_verifying_key |= role == Role::BetaG1 && field.identity == IdentityRule::Unusual;
        let sums = match &mut open.sums {
            Some(sums) => sums,
            none => none.insert(setup::on(field.kind.curve)?),
        };
        if point.flaw.is_some() {
            open.description.has_flaws = true;
            return Ok(());
        }
        let chunk = open.pending.entry(role).or_insert_with(|| Chunk::new(field.kind));
        chunk.push(point.slot, point.bytes);
        if chunk.slots.len() == self.options.chunk_points.get() || chunk.bytes.len() >= MAX_BATCH_BYTES {
            let chunk = std::mem::replace(chunk, Chunk::new(field.kind));
            (self.on_refusals)(&chunk, &sums.add(role, &chunk, self.options)?)?;
        }
        Ok(())
    }

    fn conclude(&mut self) -> Result<(), Error> {
        let Some(OpenSetup { description, sums: Some(mut sums), pending }) = self.open.take() else { return Ok(()) };
        for (role, chunk) in pending.into_iter().filter(|(_, chunk)| !chunk.slots.is_empty()) {
            (self.on_refusals)(&chunk, &sums.add(role, &chunk, self.options)?)?;
        }
        sums.conclude(&description, &verification(self.options, MAX_SOUNDNESS_BITS)?, &mut self.conclusions)
    }
}

/// No point or claim is in two batches, so each batch has the whole error budget.
fn verification(options: &CheckOptions, most_bits: u32) -> Result<Verification, Error> {
    let options = typed::Options::new().soundness_bits(options.soundness_bits.min(most_bits)).backend(options.backend);
    Ok(Verification::new(options)?)
}

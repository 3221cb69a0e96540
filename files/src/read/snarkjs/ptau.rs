//! `.ptau`: the powers of τ from a ceremony's first phase.

use super::{Plan, SectionUse, contributions::CeremonyPhase, table::Sections};
use crate::{
    Error,
    error::malformed,
    field::{IdentityRule::Illegal, Part},
    input::Seekable,
    read::SECRET_IS_GONE,
    role::{
        Basis, Role,
        Series::{AlphaTauG1, BetaTauG1, TauG1, TauG2},
    },
};

/// BLS12-381's scalar field has no larger power-of-two domain.
const MAX_POWER: u32 = 32;
/// snarkjs derives its roots of unity from the least non-residue, which is the same in both its scalar fields.
const NON_RESIDUE: u8 = 5;

pub(super) fn plan(file: &mut dyn Seekable, table: Sections) -> Result<Plan, Error> {
    let mut header = table.header(file, 1)?;
    let curve = header.curve()?;
    let power = header.u32()?;
    let ceremony_power = header.u32()?;
    if power > MAX_POWER {
        return Err(malformed!("section 1 declares the power {power}; the limit is {MAX_POWER}"));
    }
    let prepared = (12..=15).any(|id| table.section(id).is_ok());
    let stage = if prepared { ", prepared for phase 2" } else { "" };
    let mut plan =
        Plan::start(table, curve, format!("snarkjs powers of tau, power {power} of {ceremony_power}{stage}"));
    plan.expect(1, SectionUse::Header(header.finish()?, Vec::new()))?;

    let size = 1u64 << power;
    let series = [
        (2, Part::g1("tauG1", Illegal), TauG1, "Lagrange tauG1"),
        (3, Part::g2("tauG2", Illegal), TauG2, "Lagrange tauG2"),
        (4, Part::g1("alphaTauG1", Illegal), AlphaTauG1, "Lagrange alphaTauG1"),
        (5, Part::g1("betaTauG1", Illegal), BetaTauG1, "Lagrange betaTauG1"),
    ];
    for (id, part, of, lagrange_name) in series {
        plan.expect_run(id, part.role(Role::Powers(of)), if of == TauG1 { 2 * size - 1 } else { size })?;
        if prepared {
            let count = if of == TauG1 { 4 * size - 1 } else { 2 * size - 1 };
            let basis = Basis { of, non_residue: Some(NON_RESIDUE), every_size: true, count };
            plan.expect_run(id + 10, Part { name: lagrange_name, ..part }.role(Role::Lagrange(basis)), count)?;
        }
    }
    plan.expect_run(6, Part::g2("betaG2", Illegal).role(Role::BetaG2), 1)?;
    plan.expect(7, SectionUse::Contributions(CeremonyPhase::PowersOfTau { power, ceremony_power }))?;
    plan.not_checked.push(SECRET_IS_GONE);
    Ok(plan)
}

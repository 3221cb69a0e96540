//! `.ptau`: the powers of τ from a ceremony's first phase.

use super::{
    Content, Plan, Points,
    contributions::{self, Transcript},
    table::Table,
};
use crate::{
    Error,
    error::malformed,
    field::{IdentityRule::Illegal, Role},
    input::Seekable,
    read::SECRET_IS_GONE,
};
use pointgate_core::Group::{G1, G2};

/// BLS12-381's scalar field has no larger power-of-two domain.
const MAX_POWER: u32 = 32;

const TRANSCRIPT: Transcript = Transcript {
    prefix_bytes: 0,
    points: &[G1, G2, G1, G1, G2, G1, G1, G1, G1, G1, G1, G2, G2, G2],
    hash_bytes: 216 + 64,
    warning_if_empty: "the setup records no contribution",
};

pub(super) fn plan(file: &mut dyn Seekable, table: Table) -> Result<Plan, Error> {
    let mut header = table.header(file, 1)?;
    let (curve, power, ceremony_power) = (header.curve()?, header.u32()?, header.u32()?);
    if power > MAX_POWER {
        return Err(malformed!("section 1 declares the power {power}; the limit is {MAX_POWER}"));
    }
    let prepared = (12..=15).any(|id| table.section(id).is_ok());
    let stage = if prepared { ", prepared for phase 2" } else { "" };
    let mut plan =
        Plan::start(table, curve, format!("snarkjs powers of tau, power {power} of {ceremony_power}{stage}"));
    plan.expect(1, Content::Header(header.finish()?, Vec::new()))?;

    let n = 1u64 << power;
    for (id, name, group, role, count) in [
        (2, "tauG1", G1, Role::TauG1, 2 * n - 1),
        (3, "tauG2", G2, Role::TauG2, n),
        (4, "alphaTauG1", G1, Role::AlphaTauG1, n),
        (5, "betaTauG1", G1, Role::BetaTauG1, n),
        (6, "betaG2", G2, Role::BetaG2, 1),
    ] {
        plan.expect_run(id, Points { role: Some(role), ..Points::new(name, group, Illegal) }, count)?;
    }
    plan.expect(7, Content::Contributions(&TRANSCRIPT))?;
    if prepared {
        for (id, name, group, count) in [
            (12, "Lagrange tauG1", G1, 4 * n - 1),
            (13, "Lagrange tauG2", G2, 2 * n - 1),
            (14, "Lagrange alphaTauG1", G1, 2 * n - 1),
            (15, "Lagrange betaTauG1", G1, 2 * n - 1),
        ] {
            plan.expect_run(id, Points::new(name, group, Illegal), count)?;
        }
        plan.not_checked.push("that the Lagrange sections, 12 to 15, agree with the powers");
    }
    plan.not_checked.extend([contributions::NOT_CHECKED, SECRET_IS_GONE]);
    Ok(plan)
}

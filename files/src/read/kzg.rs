//! What the text and JSON forms of a KZG setup share.

use super::{
    SECRET_IS_GONE,
    binary::layouts::{G1_LAGRANGE, G1_POWERS},
};
use crate::{
    Error,
    error::malformed,
    field::Part,
    role::{Role, Series},
    scan::Scan,
};

/// Setups are held in memory. Ethereum's has 2^12 points a block, and its ceremony's largest 2^15.
pub(super) const MAX_BLOCK_POINTS: usize = 1 << 18;

/// Refuses blocks, each given with its size, that cannot be a setup, and describes the others.
pub(super) fn describe(form: &str, blocks: &[(Part, usize)], scan: &mut Scan<'_>) -> Result<(), Error> {
    let size_of = |wanted: Part| blocks.iter().find(|(part, _)| part.role == wanted.role).map(|&(_, size)| size);
    let mut names = Vec::new();
    for &(part, size) in blocks {
        let name = match part.role {
            Some(Role::Lagrange(_)) => "G1 Lagrange",
            Some(Role::Powers(Series::TauG2)) => "G2 monomial",
            _ => "G1 monomial",
        };
        if !(2..=MAX_BLOCK_POINTS).contains(&size) {
            return Err(malformed!("the {name} block has {size} points; a setup's have 2 to {MAX_BLOCK_POINTS}"));
        }
        if part.role == G1_LAGRANGE.role && !size.is_power_of_two() {
            return Err(malformed!("the {name} block has {size} points, which is not a power of two"));
        }
        names.push(name);
    }
    match (size_of(G1_LAGRANGE), size_of(G1_POWERS)) {
        (None, None) => return Err(malformed!("the setup has no G1 block")),
        (Some(lagrange), Some(monomial)) if lagrange != monomial => {
            return Err(malformed!("the G1 blocks differ in size: {lagrange} Lagrange and {monomial} monomial points"));
        }
        _ => {}
    }
    scan.layout(format!("{form}: {}", names.join(", ")));
    scan.not_checked(SECRET_IS_GONE);
    Ok(())
}

//! `.zkey`: a Groth16, PLONK or FFLONK proving key.

use super::{
    Plan, SectionUse,
    contributions::CeremonyPhase,
    kind,
    table::{Header, Sections},
};
use crate::{
    Error,
    error::malformed,
    field::Part,
    input::Seekable,
    read::{KEY_MATCHES_CIRCUIT, binary::layouts::*},
};
use pointgate_formats::snark::json::layouts::{FFLONK_KEY, PLONK_KEY};

const SCALAR_BYTES: u64 = 32;
const POWERS: Part = Part { name: "powers of tau", ..G1_POWERS };

/// The circuit's sizes. Each is below 2^32, so their small multiples cannot overflow.
#[derive(Clone, Copy)]
struct Sizes {
    wires: u64,
    public: u64,
    domain: u64,
}

impl Sizes {
    /// A polynomial is stored as its coefficients, then its values on a domain four times as large.
    fn polynomial_bytes(self) -> u128 {
        (5 * self.domain * SCALAR_BYTES).into()
    }
}

type Protocol = fn(&mut Plan, Header, Sizes) -> Result<(), Error>;

pub(super) fn plan(file: &mut dyn Seekable, table: Sections) -> Result<Plan, Error> {
    let mut first = table.header(file, 1)?;
    let (name, protocol): (_, Protocol) = match first.u32()? {
        1 => ("Groth16", groth16),
        2 => ("PLONK", plonk),
        10 => ("FFLONK", fflonk),
        other => {
            return Err(malformed!(
                "section 1 names protocol {other}; 1 (Groth16), 2 (PLONK) and 10 (FFLONK) are known"
            ));
        }
    };
    let mut header = table.header(file, 2)?;
    let curve = header.curve()?;
    if header.prime()? != curve.order() {
        return Err(malformed!("section 2 has the base field of {curve}, but another scalar field"));
    }
    let sizes = Sizes { wires: header.u32()?.into(), public: header.u32()?.into(), domain: header.u32()?.into() };
    if !sizes.domain.is_power_of_two() {
        return Err(malformed!("section 2 declares the domain size {}, which is not a power of two", sizes.domain));
    }

    let mut plan = Plan::start(table, curve, format!("snarkjs {name} proving key"));
    plan.expect(1, SectionUse::Header(first.finish()?, Vec::new()))?;
    plan.not_checked.extend([KEY_MATCHES_CIRCUIT, "the sections of scalars that describe the circuit"]);
    protocol(&mut plan, header, sizes)?;
    Ok(plan)
}

fn groth16(plan: &mut Plan, header: Header, Sizes { wires, public, domain }: Sizes) -> Result<(), Error> {
    let parts = [
        ("alpha1", ALPHA),
        ("beta1", BETA_G1),
        ("beta2", BETA),
        ("gamma2", GAMMA),
        ("delta1", DELTA_G1),
        ("delta2", DELTA),
    ];
    end_header(plan, header, &parts.map(|(name, part)| Part { name, ..part }))?;
    let private = wires.checked_sub(public + 1);
    let private =
        private.ok_or_else(|| malformed!("section 2 declares {public} public inputs but only {wires} wires"))?;
    plan.expect_run(3, IC, public + 1)?;
    plan.expect_run(5, A_QUERY, wires)?;
    plan.expect_run(6, B1_QUERY, wires)?;
    plan.expect_run(7, B2_QUERY, wires)?;
    plan.expect_run(8, Part { name: "C", ..L_QUERY }, private)?;
    plan.expect_run(9, H_QUERY, domain)?;

    // A count, then a matrix, a row, a column and a scalar for each coefficient.
    let length = plan.expect(4, SectionUse::NoPoints)?.length;
    if length % (12 + SCALAR_BYTES) != 4 {
        return Err(malformed!("section 4 has {length} bytes, which is not a whole number of coefficients"));
    }
    plan.expect(10, SectionUse::Contributions(CeremonyPhase::Groth16)).map(drop)
}

fn plonk(plan: &mut Plan, mut header: Header, sizes: Sizes) -> Result<(), Error> {
    expect_gates(plan, &mut header, sizes)?;
    header.take(2 * SCALAR_BYTES as usize)?;
    end_header(plan, header, &PLONK_KEY)?;
    expect_scalars(plan, 12, 3 * sizes.polynomial_bytes())?;
    expect_scalars(plan, 13, u128::from(sizes.public.max(1)) * sizes.polynomial_bytes())?;
    plan.expect_run(14, POWERS, sizes.domain + 6)
}

fn fflonk(plan: &mut Plan, mut header: Header, sizes: Sizes) -> Result<(), Error> {
    expect_gates(plan, &mut header, sizes)?;
    header.take(6 * SCALAR_BYTES as usize)?;
    end_header(plan, header, &FFLONK_KEY)?;
    (12..=14).try_for_each(|id| expect_scalars(plan, id, sizes.polynomial_bytes()))?;
    expect_scalars(plan, 15, u128::from(sizes.public.max(1)) * sizes.polynomial_bytes())?;
    expect_scalars(plan, 17, (8 * sizes.domain * SCALAR_BYTES).into())?;
    plan.expect_run(16, POWERS, 9 * sizes.domain + 18)
}

/// What PLONK and FFLONK share: the additions, three maps of wires, and five selectors.
fn expect_gates(plan: &mut Plan, header: &mut Header, sizes: Sizes) -> Result<(), Error> {
    let additions = u64::from(header.u32()?);
    let constraints = u64::from(header.u32()?);
    expect_scalars(plan, 3, (additions * (8 + 2 * SCALAR_BYTES)).into())?;
    (4..=6).try_for_each(|id| expect_scalars(plan, id, (constraints * 4).into()))?;
    (7..=11).try_for_each(|id| expect_scalars(plan, id, sizes.polynomial_bytes()))
}

fn expect_scalars(plan: &mut Plan, id: u32, expected: u128) -> Result<(), Error> {
    match plan.expect(id, SectionUse::NoPoints)?.length {
        length if u128::from(length) == expected => Ok(()),
        length => Err(malformed!("section {id} has {length} bytes, but the header calls for {expected}")),
    }
}

/// Takes the points that end section 2.
fn end_header(plan: &mut Plan, mut header: Header, parts: &[Part]) -> Result<(), Error> {
    let mut offsets = Vec::new();
    for &part in parts {
        offsets.push((header.offset, part));
        header.take(kind(plan.curve, part.group)?.width)?;
    }
    plan.expect(2, SectionUse::Header(header.finish()?, offsets)).map(drop)
}

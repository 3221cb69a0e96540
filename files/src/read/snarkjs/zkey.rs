//! `.zkey`: a Groth16, PLONK or FFLONK proving key.

use super::{
    Content, Plan, Points,
    contributions::{self, Transcript},
    kind,
    table::{Header, Table},
};
use crate::{
    Error,
    error::malformed,
    field::IdentityRule::{Illegal, Legal, Unusual},
    input::Seekable,
    read::{KEY_MATCHES_CIRCUIT, SAME_GAMMA_AND_DELTA},
};
use pointgate_core::Group::{G1, G2};

const SCALAR_BYTES: u64 = 32;
const X_2: Points = Points::new("X_2", G2, Illegal);
const POWERS: Points = Points::new("powers of tau", G1, Illegal);

const TRANSCRIPT: Transcript = Transcript {
    prefix_bytes: 64,
    points: &[G1, G1, G1, G2],
    hash_bytes: 64,
    warning_if_empty: "the key records no phase-2 contribution",
};

/// The circuit's sizes. Each is below 2^32, so their small multiples cannot overflow.
#[derive(Clone, Copy)]
struct Sizes {
    wires: u64,
    public: u64,
    domain: u64,
}

type Protocol = fn(&mut Plan, Header, Sizes) -> Result<(), Error>;

pub(super) fn plan(file: &mut dyn Seekable, table: Table) -> Result<Plan, Error> {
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
    plan.expect(1, Content::Header(first.finish()?, Vec::new()))?;
    plan.not_checked.extend([KEY_MATCHES_CIRCUIT, "the sections of scalars that describe the circuit"]);
    protocol(&mut plan, header, sizes)?;
    Ok(plan)
}

fn groth16(plan: &mut Plan, header: Header, Sizes { wires, public, domain }: Sizes) -> Result<(), Error> {
    let names = [("alpha1", G1), ("beta1", G1), ("beta2", G2), ("gamma2", G2), ("delta1", G1), ("delta2", G2)];
    let points = end_header(plan, header, &names.map(|(name, group)| Points::new(name, group, Illegal)))?;
    if points[3] == points[5] {
        plan.warnings.push(SAME_GAMMA_AND_DELTA);
    }
    let private = wires.checked_sub(public + 1);
    let private =
        private.ok_or_else(|| malformed!("section 2 declares {public} public inputs but only {wires} wires"))?;
    plan.expect_run(3, Points::new("IC", G1, Unusual), public + 1)?;
    plan.expect_run(5, Points::new("A", G1, Legal), wires)?;
    plan.expect_run(6, Points::new("B1", G1, Legal), wires)?;
    plan.expect_run(7, Points::new("B2", G2, Legal), wires)?;
    plan.expect_run(8, Points::new("C", G1, Unusual), private)?;
    plan.expect_run(9, Points::new("H", G1, Unusual), domain)?;

    // A count, then a matrix, a row, a column and a scalar for each coefficient.
    let length = plan.expect(4, Content::NoPoints)?.length;
    if length % (12 + SCALAR_BYTES) != 4 {
        return Err(malformed!("section 4 has {length} bytes, which is not a whole number of coefficients"));
    }
    plan.expect(10, Content::Contributions(&TRANSCRIPT))?;
    plan.not_checked.push(contributions::NOT_CHECKED);
    Ok(())
}

fn plonk(plan: &mut Plan, mut header: Header, Sizes { public, domain, .. }: Sizes) -> Result<(), Error> {
    let (additions, constraints) = (u64::from(header.u32()?), u64::from(header.u32()?));
    header.take(2 * SCALAR_BYTES as usize)?;
    let selectors = ["Qm", "Ql", "Qr", "Qo", "Qc"].map(|name| Points::new(name, G1, Legal));
    let permutation = ["S1", "S2", "S3"].map(|name| Points::new(name, G1, Illegal));
    end_header(plan, header, &[&selectors[..], &permutation, &[X_2]].concat())?;

    // A polynomial is stored as its coefficients, then its values on a domain four times as large.
    let polynomial = 5 * domain * SCALAR_BYTES;
    for id in 3..=13 {
        let expected: u128 = match id {
            3 => (additions * (8 + 2 * SCALAR_BYTES)).into(),
            4..=6 => (constraints * 4).into(),
            7..=11 => polynomial.into(),
            12 => (3 * polynomial).into(),
            _ => u128::from(public.max(1)) * u128::from(polynomial),
        };
        let length = plan.expect(id, Content::NoPoints)?.length;
        if u128::from(length) != expected {
            return Err(malformed!("section {id} has {length} bytes, but the header calls for {expected}"));
        }
    }
    plan.expect_run(14, POWERS, domain + 6)
}

fn fflonk(plan: &mut Plan, mut header: Header, Sizes { domain, .. }: Sizes) -> Result<(), Error> {
    header.take(8 + 6 * SCALAR_BYTES as usize)?;
    end_header(plan, header, &[X_2, Points::new("C0", G1, Illegal)])?;
    plan.contents.extend((3..=15).chain([17]).map(|id| (id, Content::NoPoints)));
    plan.expect_run(16, POWERS, 9 * domain + 18)
}

/// Takes the points that end section 2, and gives their bytes.
fn end_header(plan: &mut Plan, mut header: Header, points: &[Points]) -> Result<Vec<Vec<u8>>, Error> {
    let mut offsets = Vec::new();
    let mut encodings = Vec::new();
    for &point in points {
        offsets.push((header.offset, point));
        encodings.push(header.take(kind(plan.curve, point.group)?.width)?.to_vec());
    }
    plan.expect(2, Content::Header(header.finish()?, offsets))?;
    Ok(encodings)
}

//! The record of a ceremony's contributions. Their sizes vary, so the section is parsed in the pass itself.

use super::{field, table::Section};
use crate::{
    Concern, Error,
    error::malformed,
    field::{IdentityRule::Illegal, Locator, Part},
    role::{Beacon, Ceremony, Contribution, Phase, Role},
    scan::Scan,
};
use pointgate_core::Curve;
use std::io::{Read, Take};

/// Contributions are held in memory. The largest ceremonies have had a few thousand.
const MAX_CONTRIBUTIONS: u32 = 1 << 14;
/// A name, a number and a seed, each with a tag and at most 255 bytes.
const MAX_PARAMETER_BYTES: u32 = 1024;
/// The state of BLAKE2b after the points of a response.
const PARTIAL_HASH_BYTES: usize = 216;
const BEACON_TYPE: u32 = 1;

const G1: Part = Part::g1("contributions, G1", Illegal).role(Role::ContributionG1);
const G2: Part = Part::g2("contributions, G2", Illegal).role(Role::ContributionG2);

/// A count, and for each contribution its points, hashes, type and parameters. A `.zkey` starts with the circuit's hash.
#[derive(Clone, Copy)]
pub(super) enum CeremonyPhase {
    PowersOfTau { power: u32, ceremony_power: u32 },
    Groth16,
}

impl CeremonyPhase {
    pub fn read(
        self,
        body: &mut Take<impl Read>,
        section: Section,
        curve: Curve,
        scan: &mut Scan,
    ) -> Result<(), Error> {
        let mut body = Body { bytes: body, section };
        let phase = match self {
            Self::PowersOfTau { power, ceremony_power } => Phase::PowersOfTau { power, ceremony_power },
            Self::Groth16 => Phase::Groth16 { circuit_hash: body.array()? },
        };
        let count = body.u32()?;
        let mut contributions = Vec::new();
        for index in 0..count {
            if index == MAX_CONTRIBUTIONS {
                return Err(malformed!("the file has {count} contributions; the limit is {MAX_CONTRIBUTIONS}"));
            }
            contributions.push(self.contribution(&mut body, index, curve, scan)?);
        }
        if let extra @ 1.. = body.bytes.limit() {
            return Err(malformed!("section {} has {extra} bytes after its {count} contributions", section.id));
        }
        if contributions.iter().all(|contribution| contribution.beacon.is_some()) {
            let detail = match self {
                _ if count > 0 => "every contribution is a beacon, whose secrets anyone can compute",
                Self::PowersOfTau { .. } => "the setup records no contribution",
                Self::Groth16 => "the key records no phase-2 contribution",
            };
            scan.raise(Concern::NoContribution, detail);
        }
        scan.ceremony(Ceremony { phase, contributions })
    }

    fn contribution(
        self,
        body: &mut Body<'_, impl Read>,
        index: u32,
        curve: Curve,
        scan: &mut Scan,
    ) -> Result<Contribution, Error> {
        let section = body.section;
        let parts: &[Part] = match self {
            Self::PowersOfTau { .. } => &[G1, G2, G1, G1, G2, G1, G1, G1, G1, G1, G1, G2, G2, G2],
            Self::Groth16 => &[G1, G1, G1, G2],
        };
        for &part in parts {
            let field = field(part, section.id, curve, Locator::IndexAndByte)?;
            let offset = section.start + section.length - body.bytes.limit();
            let point = body.take(field.kind.width)?;
            let field = scan.field(field)?;
            scan.bytes(field, [index.into(), offset], &point)?;
        }
        if matches!(self, Self::PowersOfTau { .. }) {
            body.take(PARTIAL_HASH_BYTES)?;
        }
        let hash = body.array()?;
        let is_beacon = body.u32()? == BEACON_TYPE;
        let unreadable =
            || malformed!("contribution {} in section {} has unreadable parameters", index + 1, section.id);
        let length = Some(body.u32()?).filter(|&length| length <= MAX_PARAMETER_BYTES).ok_or_else(unreadable)?;
        let parameters = body.take(length as usize)?;
        let beacon = is_beacon.then(|| beacon(&parameters).ok_or_else(unreadable)).transpose()?;
        Ok(Contribution { hash, beacon })
    }
}

/// Tag 1 is a name, which may be absent; 2 the number of hashes; and 3 the seed.
fn beacon(parameters: &[u8]) -> Option<Beacon> {
    let after_name = match parameters {
        [1, length, rest @ ..] => rest.get(usize::from(*length)..)?,
        unnamed => unnamed,
    };
    match *after_name {
        [2, log_iterations, 3, length, ref seed @ ..] if seed.len() == usize::from(length) => {
            Some(Beacon { seed: seed.into(), log_iterations })
        }
        _ => None,
    }
}

struct Body<'a, R> {
    bytes: &'a mut Take<R>,
    section: Section,
}

impl<R: Read> Body<'_, R> {
    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        if buffer.len() as u64 > self.bytes.limit() {
            return Err(malformed!("section {} is too short for the contributions that it declares", self.section.id));
        }
        Ok(self.bytes.read_exact(buffer)?)
    }

    fn take(&mut self, count: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; count];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn u32(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_le_bytes)
    }
}

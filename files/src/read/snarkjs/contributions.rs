//! The record of a ceremony's contributions. Their sizes vary, so the section is parsed in the pass itself.

use super::{Points, table::Section};
use crate::{
    Error,
    error::malformed,
    field::{IdentityRule, Locator},
    scan::Scan,
};
use pointgate_core::{Curve, Group};
use std::io::{self, Read, Take};

pub(super) const NOT_CHECKED: &str =
    "the contributions' hashes and proofs of knowledge, and that they lead to these points";

/// `prefix_bytes`, a count, and for each contribution: its points, `hash_bytes`, a type and sized parameters.
pub(super) struct Transcript {
    pub prefix_bytes: u64,
    pub points: &'static [Group],
    pub hash_bytes: u64,
    pub warning_if_empty: &'static str,
}

impl Transcript {
    pub fn read(
        &self,
        body: &mut Take<impl Read>,
        section: Section,
        curve: Curve,
        scan: &mut Scan,
    ) -> Result<(), Error> {
        let mut body = Body { bytes: body, section };
        body.skip(self.prefix_bytes)?;
        let count = body.u32()?;
        if count == 0 {
            scan.warn(self.warning_if_empty);
        }
        let mut point = Vec::new();
        for contribution in 0..count {
            for &group in self.points {
                let name = if group == Group::G1 { "contributions, G1" } else { "contributions, G2" };
                let field = Points::new(name, group, IdentityRule::Illegal);
                let field = field.field(section.id, curve, Locator::IndexAndByte)?;
                let offset = section.start + section.length - body.bytes.limit();
                point.resize(field.kind.width, 0);
                body.fill(&mut point)?;
                let field = scan.field(field)?;
                scan.bytes(field, [contribution.into(), offset], &point)?;
            }
            body.skip(self.hash_bytes + 4)?;
            let parameter_bytes = body.u32()?;
            body.skip(parameter_bytes.into())?;
        }
        match body.bytes.limit() {
            0 => Ok(()),
            extra => Err(malformed!("section {} has {extra} bytes after its {count} contributions", section.id)),
        }
    }
}

struct Body<'a, R> {
    bytes: &'a mut Take<R>,
    section: Section,
}

impl<R: Read> Body<'_, R> {
    fn require(&self, count: u64) -> Result<(), Error> {
        if count > self.bytes.limit() {
            return Err(malformed!("section {} is too short for the contributions that it declares", self.section.id));
        }
        Ok(())
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        self.require(buffer.len() as u64)?;
        Ok(self.bytes.read_exact(buffer)?)
    }

    fn u32(&mut self) -> Result<u32, Error> {
        let mut bytes = [0; 4];
        self.fill(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }

    fn skip(&mut self, count: u64) -> Result<(), Error> {
        self.require(count)?;
        io::copy(&mut self.bytes.take(count), &mut io::sink())?;
        Ok(())
    }
}

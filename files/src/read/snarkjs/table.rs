//! The table of sections, and the header sections' fields. All integers are little-endian.

use crate::{
    Error, Format,
    error::malformed,
    input::{Seekable, read_up_to},
};
use pointgate_core::Curve;
use std::io::SeekFrom;

const VERSION: u32 = 1;
/// The size of the file's preface, and of the entry before each section.
const FRAME_BYTES: usize = 12;
/// snarkjs writes at most 17.
const MAX_SECTIONS: u32 = 64;
const MAX_HEADER_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) struct Section {
    pub id: u32,
    /// The offset of its body.
    pub start: u64,
    pub length: u64,
}

impl Section {
    pub fn entry(&self) -> Vec<u8> {
        [&self.id.to_le_bytes()[..], &self.length.to_le_bytes()].concat()
    }
}

/// Sections with distinct ids that cover the file exactly, in its order.
pub(super) struct Sections {
    magic: &'static str,
    pub sections: Vec<Section>,
}

impl Sections {
    pub fn read(file: &mut dyn Seekable, length: u64, format: Format) -> Result<Self, Error> {
        let magic = format.name();
        let mut preface = Header::at(file, 0, FRAME_BYTES, "the file's first 12 bytes".into())?;
        if preface.take(4)? != magic.as_bytes() {
            return Err(malformed!("the file does not start with \"{magic}\""));
        }
        let version = preface.u32()?;
        let count = preface.u32()?;
        if version != VERSION {
            return Err(malformed!("the {magic} file has version {version}; only {VERSION} is known"));
        }
        if count > MAX_SECTIONS {
            return Err(malformed!("the file declares {count} sections; the limit is {MAX_SECTIONS}"));
        }

        let mut sections: Vec<Section> = Vec::new();
        let mut end = FRAME_BYTES as u64;
        for found in 0..count {
            let start = end + FRAME_BYTES as u64;
            if start > length {
                return Err(malformed!("the file is truncated: it ends after {found} of its {count} sections"));
            }
            let mut entry = Header::at(file, end, FRAME_BYTES, "the table of sections".into())?;
            let section = Section { id: entry.u32()?, start, length: entry.u64()? };
            if section.length > length - start {
                return Err(malformed!(
                    "the file is truncated: section {} declares {} bytes, but only {} follow",
                    section.id,
                    section.length,
                    length - start
                ));
            }
            if sections.iter().any(|earlier| earlier.id == section.id) {
                return Err(malformed!("section {} occurs twice", section.id));
            }
            end = start + section.length;
            sections.push(section);
        }
        if end < length {
            return Err(malformed!("{} trailing bytes follow the last section", length - end));
        }
        Ok(Self { magic, sections })
    }

    pub fn preface(&self) -> Vec<u8> {
        [self.magic.as_bytes(), &VERSION.to_le_bytes(), &(self.sections.len() as u32).to_le_bytes()].concat()
    }

    pub fn section(&self, id: u32) -> Result<Section, Error> {
        self.sections
            .iter()
            .find(|section| section.id == id)
            .copied()
            .ok_or_else(|| malformed!("section {id} is missing"))
    }

    pub fn header(&self, file: &mut dyn Seekable, id: u32) -> Result<Header, Error> {
        let section = self.section(id)?;
        if section.length > MAX_HEADER_BYTES {
            return Err(malformed!("section {id} has {} bytes, far too many for a header", section.length));
        }
        Header::at(file, section.start, section.length as usize, format!("section {id}"))
    }
}

/// A few bytes, taken apart from the front.
pub(super) struct Header {
    name: String,
    bytes: Vec<u8>,
    pub offset: usize,
}

impl Header {
    fn at(mut file: &mut dyn Seekable, start: u64, length: usize, name: String) -> Result<Self, Error> {
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        if read_up_to(&mut file, &mut bytes, length)? < length {
            return Err(malformed!("the file is truncated within {name}"));
        }
        Ok(Self { name, bytes, offset: 0 })
    }

    pub fn take(&mut self, count: usize) -> Result<&[u8], Error> {
        let taken = self.bytes[self.offset..].get(..count);
        let taken = taken.ok_or_else(|| malformed!("{} is too short for its fields", self.name))?;
        self.offset += count;
        Ok(taken)
    }

    fn integer(&mut self, size: usize) -> Result<u64, Error> {
        Ok(self.take(size)?.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
    }

    pub fn u32(&mut self) -> Result<u32, Error> {
        self.integer(4).map(|integer| integer as u32)
    }

    fn u64(&mut self) -> Result<u64, Error> {
        self.integer(8)
    }

    /// A size, then an integer of that size. Gives it big-endian.
    pub fn prime(&mut self) -> Result<Vec<u8>, Error> {
        let size = self.u32()?;
        Ok(self.take(size as usize)?.iter().rev().copied().collect())
    }

    /// The base field's prime is the file's only statement of its curve.
    pub fn curve(&mut self) -> Result<Curve, Error> {
        let prime = self.prime()?;
        let curve = [Curve::Bn254, Curve::Bls12_381].into_iter().find(|curve| curve.modulus() == prime);
        curve.ok_or_else(|| malformed!("the prime in {} is that of neither bn254 nor bls12-381", self.name))
    }

    /// All the bytes, which must have been taken.
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        match self.bytes.len() - self.offset {
            0 => Ok(self.bytes),
            extra => Err(malformed!("{} has {extra} bytes more than its fields", self.name)),
        }
    }
}
